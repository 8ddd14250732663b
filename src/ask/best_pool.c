#include "ask/best_pool.h"
#include "base/text.h"
#include "routes/route.h"
#include "solve/block_answer.h"
#include "solve/value.h"

#include <float.h>

/* The taps give no frequency a smaller gain. It adds nothing that shows to the trace, and keeps the
 * taps' own rounding from deciding what f costs there. */
static const double LEAST_GAIN = 1e-7;
/* A smaller share of the norm is rounding, or would ask for less than that gain. */
static const double NO_SHARE = 1e-28;

enum { TAP_DIGITS = 9 };

typedef struct {
    double log_value, error; /* the latter is relative */
} trace_part;

static double squared_norm_of_block(ckn_ctx *ctx, const ckn_blocks *blocks, int k, int sector,
                                    double *error)
{
    if (!blocks->gram) {
        const double size = ckn_cmat_norm(blocks->factor(ctx, blocks, k, sector));
        *error += 2 * size * blocks->noise;
        return size * size;
    }

    const ckn_rows rows = ckn_block_rows(ctx, &blocks->layout, k, sector);
    const ckn_cmat gram = blocks->gram(ctx, blocks, k, k, sector);
    double trace = 0;
    for (int i = 0; i < gram.rows && ckn_ok(ctx); i++) {
        trace += creal(CKN_AT(gram, i, i));
        *error +=
            blocks->noise * (blocks->row_sizes ? pow(blocks->row_sizes[rows.orbits[i]], 2) : 1);
    }
    return trace;
}

/* t_j, with that of -j. */
static trace_part trace_at(ckn_ctx *ctx, const ckn_blocks *blocks, int j)
{
    const ckn_layout *layout = &blocks->layout;
    const int twins = ckn_block_at(layout, j * layout->sectors).twins;
    double log_sum = CKN_LOG_ZERO;
    double log_error = CKN_LOG_ZERO;
    for (int k = j; k < layout->tail->length; k += ckn_tail_outputs(layout->tail))
        for (int sector = 0; sector < layout->sectors && ckn_proceed(ctx); sector++) {
            const ckn_scope scope = ckn_scope_begin(ctx);
            const ckn_symbol gain = layout->tail->gains[k];
            double error = 0;
            const double size = fmax(0, squared_norm_of_block(ctx, blocks, k, sector, &error));
            log_sum = ckn_log_add(log_sum, 2 * gain.log_size + log(size));
            log_error =
                ckn_log_add(log_error, 2 * gain.log_size + log(error + 2 * gain.error * size));
            ckn_scope_end(ctx, scope);
        }
    return (trace_part){log_sum + log(twins) + blocks->log_unit, exp(log_error - log_sum)};
}

static ckn_mat taps_of(ckn_ctx *ctx, ckn_mat gains, int length)
{
    const ckn_cmat symbol = ckn_cmat_new(ctx, 1, length);
    const ckn_mat taps = ckn_mat_new(ctx, 1, length);
    if (!taps.data || !symbol.data || !gains.data)
        return taps;

    for (int k = 0; k < length; k++)
        symbol.data[k] = fmax(gains.data[ckn_distance(k, 0, length)], LEAST_GAIN);
    ckn_fft_rows(ctx, symbol, CKN_BACKWARD, 1.0 / length);
    for (int i = 0; i < length; i++)
        taps.data[i] = creal(symbol.data[ckn_distance(i - (length - 1) / 2, 0, length)]);
    return taps;
}

/* The two ends have names, whose gains are exact. */
static const char *pool_text(ckn_ctx *ctx, const ckn_best_pool *best)
{
    const double same = 1e-9;
    bool flat = true;
    bool mean = true;
    for (int j = 0; j < best->gains.cols; j++) {
        flat &= best->gains.data[j] > 1 - same;
        mean &= j == 0 || best->gains.data[j] == 0;
    }
    if (flat || mean)
        return flat ? "dirac" : ckn_format(ctx, "box:%d", best->taps.cols);

    ckn_text text = ckn_text_new(ctx);
    for (int i = 0; i < best->taps.cols; i++)
        ckn_text_add(&text, "%s:%.*g", i == 0 ? "taps" : "", TAP_DIGITS, best->taps.data[i]);
    return ckn_text_bytes(&text).data;
}

/* Sets the gains and the complexity. The shares c_j add up to 1. */
static void find_gains(ckn_ctx *ctx, const ckn_problem *problem, const ckn_answer *answer,
                       ckn_best_pool *best)
{
    const ckn_mat shares = answer->shares.by_frequency;
    double log_sum = CKN_LOG_ZERO;
    double log_error = CKN_LOG_ZERO;
    double log_largest = CKN_LOG_ZERO;
    for (int j = 0; j < best->gains.cols; j++) {
        const double share = j < shares.rows ? CKN_AT(shares, j, 1) : 0;
        best->costs.data[j] = share;
        best->gains.data[j] = CKN_LOG_ZERO;
        if (share < NO_SHARE)
            continue;

        const trace_part trace = trace_at(ctx, problem->blocks, j);
        const double log_root = (log(share) + trace.log_value) / 2;
        best->gains.data[j] = (log(share) - trace.log_value) / 4;
        log_largest = fmax(log_largest, best->gains.data[j]);
        log_sum = ckn_log_add(log_sum, log_root);
        log_error = ckn_log_add(log_error, log_root + log(trace.error));
    }

    for (int j = 0; j < best->gains.cols; j++)
        best->gains.data[j] = exp(best->gains.data[j] - log_largest);
    const double of_shares = 1e-12;
    best->complexity =
        ckn_value_times(answer->norm.nearest, 2 * log_sum, exp(log_error - log_sum) + of_shares);
}

/* From the answer without a last filter, and its blocks. */
static ckn_best_pool best_for(ckn_ctx *ctx, const ckn_problem *problem, const ckn_answer *answer)
{
    const ckn_best_pool none = {.membership = answer->norm.membership,
                                .reason = answer->norm.reason,
                                .complexity = CKN_UNKNOWN_VALUE,
                                .pool = ""};
    if (!problem || !isfinite(answer->norm.nearest.log10_value))
        return none;

    const int length = ckn_arch_last(problem->arch).length;
    ckn_best_pool best = none;
    best.gains = ckn_mat_new(ctx, 1, length / 2 + 1);
    best.costs = ckn_mat_new(ctx, 1, length / 2 + 1);
    if (ckn_ok(ctx))
        find_gains(ctx, problem, answer, &best);
    if (!ckn_is_known(best.complexity))
        return none;

    best.taps = taps_of(ctx, best.gains, length);
    best.pool = pool_text(ctx, &best);
    return best;
}

static ckn_mat gains_of(ckn_ctx *ctx, ckn_layer layer)
{
    const ckn_symbol *symbol = ckn_filter_symbol(ctx, layer.pool, layer.length);
    const ckn_mat gains = ckn_mat_new(ctx, 1, layer.length / 2 + 1);
    double log_largest = CKN_LOG_ZERO;
    for (int j = 0; j < gains.cols; j++)
        log_largest = fmax(log_largest, symbol[j].log_size);
    for (int j = 0; j < gains.cols && isfinite(log_largest); j++)
        gains.data[j] = exp(symbol[j].log_size - log_largest);
    return gains;
}

ckn_best_pool *ckn_find_best_pool(ckn_ctx *ctx, ckn_question question)
{
    ckn_arch bare = *question.arch;
    const ckn_layer given = ckn_arch_last(&bare);
    bare.layers[bare.depth - 1].pool = ckn_filter_parse(ctx, "dirac");
    bare.layers[bare.depth - 1].stride = 1;
    question.arch = ckn_arch_of(ctx, ckn_arch_length(&bare), bare.depth, bare.layers);
    question.options.curve = question.options.decomposition = question.options.picture = false;
    question.options.within = 0;

    ckn_best_pool *best = CKN_NEW(ctx, ckn_best_pool, 1);
    ckn_route_choice choice = ckn_routes_for(ctx, &question);
    for (const ckn_route_def *route; best && (route = ckn_next_route(ctx, &choice, &question));) {
        ckn_problem *problem = route->pose(ctx, &question);
        const ckn_answer answer = ckn_answer_by_blocks(ctx, problem, &question);
        *best = best_for(ctx, problem, &answer);
    }
    if (!best || !ckn_ok(ctx))
        return NULL;

    best->given_gains = gains_of(ctx, given);
    return best;
}
