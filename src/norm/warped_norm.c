/* The space keeps its functions under warping, so the verdict is the plain one, and the norm gains
 * a penalty. */
#include "norm/invariance.h"
#include "norm/term_problem.h"
#include "spectral/warped_modes.h"

#include <float.h>

/* Past this weight, the penalty's rounding would show in the eigenvalues that it should leave. */
static const double LARGEST_WARP = 1e10;

void ckn_invariance_check(ckn_ctx *ctx, const ckn_question *question)
{
    const ckn_norm_options *options = &question->options;
    if (!(options->warp >= 0 && options->warp <= LARGEST_WARP))
        ckn_fail(ctx, CKN_ERR_INPUT, "the warping's weight %g is out of range; use 0 to %g",
                 options->warp, LARGEST_WARP);
    if (!options->warped && !options->best_pool)
        return;

    const char *what = options->warped ? "warping" : "the best filter";
    if (options->warped && options->best_pool)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the best filter is that of a kernel without warping; ask for one at a time");
    if (question->f->kind == CKN_FUNCTION_WEIGHTS)
        ckn_advise(ctx, CKN_SETTING_FUNCTION, "");
    if (question->f->kind != CKN_FUNCTION_ON_ALPHABET || options->route == CKN_ROUTE_SAMPLING)
        ckn_fail(
            ctx, CKN_ERR_INPUT,
            "%s is found only by the exact routes on a finite alphabet; give a function of samples "
            "from one, such as normal:4, and ask for no sampling",
            what);
    if (options->best_pool && ckn_ok(ctx)) {
        const ckn_layer last = ckn_arch_last(question->arch);
        if (last.stride > 1 && last.pool->kind != CKN_FILTER_GLOBAL)
            ckn_fail(ctx, CKN_ERR_INPUT,
                     "the last stride %d ties frequencies together, and the best filter is known "
                     "only where "
                     "each has a gain of its own; give the last layer the stride 1",
                     last.stride);
    }
}

ckn_wanted ckn_all_modes(ckn_ctx *ctx, const ckn_problem *problem, const ckn_norm_options *options)
{
    const double log_trace = problem->blocks->log_trace;
    if (options->warped && isnan(log_trace))
        ckn_fail(ctx, CKN_ERR_NUMERIC,
                 "the filters cancel E K(x, x) down to its rounding, and the warping's weight is "
                 "relative "
                 "to it; use filters whose taps cancel less");
    return (ckn_wanted){.modes = true,
                        .every_block = true,
                        .warped = options->warped,
                        .log_warp =
                            isinf(log_trace) ? CKN_LOG_ZERO : log(options->warp) - log_trace};
}

/* E (f(L x) - f(x))^2 over E f^2, from f's own terms. */
static double roughness_of_target(ckn_ctx *ctx, const ckn_problem *problem)
{
    const ckn_term_orbits *terms = &((const ckn_term_problem *)problem)->terms->orbits;
    const ckn_cmat spectrum = problem->target.spectrum;
    const ckn_cmat row = ckn_cmat_new(ctx, 1, spectrum.rows);
    int *orbits = CKN_NEW(ctx, int, spectrum.rows);
    int *frequencies = CKN_NEW(ctx, int, spectrum.rows);

    double size = 0;
    for (int k = 0; k < spectrum.cols && ckn_ok(ctx); k++) {
        for (int o = 0; o < spectrum.rows; o++) {
            row.data[o] = conj(CKN_AT(spectrum, o, k));
            orbits[o] = o;
            frequencies[o] = k;
        }
        const ckn_scope scope = ckn_scope_begin(ctx);
        size =
            hypot(size, ckn_cmat_norm(ckn_shift_differences(ctx, terms, row, orbits, frequencies)));
        ckn_scope_end(ctx, scope);
    }
    return size * size;
}

static double log_trace_of(const ckn_solution *solution)
{
    double log_sum = CKN_LOG_ZERO;
    for (int index = 0; index < solution->blocks; index++)
        for (int i = 0; i < solution->tallies[index].modes; i++) {
            const ckn_mode *mode = &solution->modes[(long)index * solution->mode_room + i];
            log_sum = ckn_log_add(log_sum, log(mode->twins) + 2 * mode->log_sigma);
        }
    return log_sum + solution->log_unit;
}

/* The penalty is a float64. Its error comes from the trace, and from that of the function which it
 * measures: f itself or, outside the space, the member that float64 finds. */
static void add_penalty(ckn_ctx *ctx, const ckn_problem *problem, const ckn_solution *modes,
                        ckn_answer *answer)
{
    ckn_norm *norm = &answer->norm;
    const bool inside = norm->membership == CKN_INSIDE;
    const bool invariant = inside && problem->pieces->invariant;
    const double roughness = invariant ? 0
                             : inside  ? roughness_of_target(ctx, problem)
                                       : modes->total.roughness;
    const double log_unit = modes->wanted.log_warp + 2 * problem->target.log_size;
    const double log_penalty = log_unit + log(roughness);
    const double log_sum = ckn_log_add(norm->log10_norm_squared * M_LN10, log_penalty);

    double off = invariant ? 0 : problem->target.level;
    for (int index = 0; !inside && index < modes->blocks; index++)
        for (int i = 0; i < modes->tallies[index].modes; i++) {
            const ckn_mode *mode = &modes->modes[(long)index * modes->mode_room + i];
            off += sqrt(mode->energy) * mode->error;
        }
    if (!inside && modes->total.modes_unresolved)
        off = 1;

    const double penalty_error =
        roughness * problem->blocks->trace_error + 4 * off * (sqrt(roughness) + off);
    const double rounding = 4 * (2 + fabs(log_sum)) * DBL_EPSILON;
    const double error =
        exp(log_unit + log(penalty_error) - log_sum) + pow(10, -norm->digits) + rounding;
    answer->log10_plain_norm_squared = norm->log10_norm_squared;
    answer->log10_warp_penalty = log_penalty / M_LN10;
    if (isinf(log_unit) || invariant || isinf(log_sum))
        return;

    norm->log10_norm_squared = log_sum / M_LN10;
    norm->digits = (int)fmax(0, -log10(error));
    answer->certified = false;
    answer->norm_squared_text =
        ckn_power_of_ten_text(ctx, norm->log10_norm_squared, norm->digits + 1);
    if (norm->digits == 0)
        ckn_withdraw_norm(answer, "rounding leaves no digit of the warping's penalty");
}

void ckn_warp_answer(ckn_ctx *ctx, const ckn_problem *problem, const ckn_norm_options *options,
                     ckn_answer *answer)
{
    const ckn_wanted wanted = ckn_all_modes(ctx, problem, options);
    ckn_solution modes = ckn_solve(ctx, problem->blocks, &problem->target, wanted);
    if (!ckn_ok(ctx))
        return;

    ckn_norm *norm = &answer->norm;
    if (!ckn_target_is_accurate(&problem->target))
        ckn_withdraw_norm(answer,
                          "the function's parts cancel until rounding hides the warping's penalty");
    if (norm->digits > 0)
        add_penalty(ctx, problem, &modes, answer);
    answer->log10_nearest_complexity =
        norm->digits > 0 ? norm->log10_norm_squared + log_trace_of(&modes) / M_LN10 : (double)NAN;
    norm->decomposition = (ckn_mat){0};

    /* Ridge solutions start from the plain distance, which all modes together do not give. */
    bool cut_short = false;
    const bool known = norm->digits > 0 && !modes.total.modes_unresolved;
    const ckn_mat nothing = ckn_mat_rows(ckn_mat_new(ctx, 1, 2), 0, 0);
    modes.total.log_residual = 2 * answer->log10_distance * M_LN10;
    answer->within = known ? ckn_costs_within(ctx, &modes) : (ckn_mat){0};
    if (options->curve)
        norm->curve = known ? ckn_curve_of(ctx, &modes, &cut_short) : nothing;
}
