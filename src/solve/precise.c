#include "solve/precise.h"
#include "blocks/rank.h"
#include "solve/ball_solve.h"

#include <float.h>

/* In seconds of one reference core. */
static const double BUDGET = 4;
static const double TARGET_BUDGET = 1;
static const double BUDGET_BESIDE_A_PRICE = 0.25;
/* Blocks that take this share of the budget in one pass are worth a look at f's frequencies. */
static const double COSTLY = 0.125;

enum {
    DOUBLE_BITS = DBL_MANT_DIG + 3, /* fill a double */
    SHARE_BITS = 44, /* of the distance, and of the parts that the norm is split into */
    GUARD_BITS = 64,
    MOST_SPAN = 4096, /* of a formula's numbers past which nothing is taken for 0 */
    MOST_BITS = 1 << 21,
    /* Balls lose a few times the bits of a block's condition number. Past PATIENCE times those
     * bits, stop: more precision will not help. */
    PATIENCE = 16
};

/* What a pass must reach. A quantity that may be 0 is believed to be once it has fallen under all
 * that the architecture's own ranges could give. */
typedef struct {
    slong norm_bits;
    double rank_bits;
    double zero_bits;     /* for an energy */
    double log_norm_unit; /* that a norm of 0 must also fall under; may be infinite */
    bool checked;         /* a primal or dual solution is wanted */
    int ranks_before;
} demands;

/* log of the least penalty that one entry of a decomposition F adds; infinite without any but 0.
 * Smoothing can take B F under any level, so only a norm far under this one shows that f is 0. */
static double log_grain(ckn_mat f)
{
    double least = HUGE_VAL;
    for (int i = 0; i < ckn_mat_size(f); i++)
        if (f.data[i] != 0)
            least = fmin(least, fabs(f.data[i]));
    return 2 * log(least);
}

static demands demands_of(ckn_ctx *ctx, const ckn_problem *problem, const ckn_tail *tail,
                          ckn_wanted wanted, int digits)
{
    const double range = ckn_range_bits(ctx, problem->arch, tail, problem->alphabet);
    /* A stride sets gains against each other, so a misfit can be as small as their ratio. */
    const double gains =
        tail->stride > 1 ? 2 * ckn_symbol_spread(tail->gains, tail->length) / M_LN2 : 0;
    const slong norm_bits = FLINT_MAX(DOUBLE_BITS, (slong)(digits * log2(10)) + 4);
    return (demands){.norm_bits = norm_bits,
                     .rank_bits = GUARD_BITS + range,
                     .zero_bits = 2.0 * (double)(GUARD_BITS + norm_bits) + range + gains,
                     .log_norm_unit = log_grain(problem->decomposition),
                     .checked = wanted.primal || wanted.dual,
                     .ranks_before = -1};
}

static bool has_bits(const arb_t ball, slong bits)
{
    return arb_is_zero(ball) || (arb_is_positive(ball) && arb_rel_accuracy_bits(ball) >= bits);
}

static bool has_fallen(const ckn_pass *pass, ckn_sum sum, double bits)
{
    arb_srcptr ball = pass->sums + sum;
    return arb_contains_zero(ball) &&
           ckn_ball_log_upper(ball) - 2 * pass->solution.log_size <= -bits * M_LN2;
}

static bool has_miss(const ckn_tally *total)
{
    bool found = false;
    for (ckn_miss_kind kind = CKN_MISS_REACH; kind < CKN_MISS_KINDS; kind++)
        found |= isfinite(total->misses[kind].log_energy);
    return found;
}

static bool check_agrees(const ckn_pass *pass)
{
    const double log_norm = ckn_ball_log(pass->sums + CKN_SUM_NORM);
    return ckn_bound_log(arb_radref(pass->sums + CKN_SUM_CHECK)) <= log_norm - SHARE_BITS * M_LN2;
}

/* Completes the pass's solution when it is good enough. */
static bool settle(ckn_pass *pass, const demands *d, double span)
{
    ckn_solution *solution = &pass->solution;
    ckn_tally *total = &solution->total;
    arb_ptr norm = pass->sums + CKN_SUM_NORM;
    arb_ptr residual = pass->sums + CKN_SUM_RESIDUAL;
    const double zero_bits = d->zero_bits + 2 * fmin(span, MOST_SPAN);
    if (!pass->resolved)
        return false;

    const bool ranks = !total->rank_unproven || (total->ranks == d->ranks_before &&
                                                 total->log_rest <= -d->rank_bits * M_LN2);
    const bool inside = span < MOST_SPAN && !arb_is_zero(residual) && !has_miss(total) &&
                        has_fallen(pass, CKN_SUM_RESIDUAL, zero_bits);
    const bool nothing = !arb_is_zero(norm) && has_fallen(pass, CKN_SUM_PROJECTED, zero_bits) &&
                         ckn_ball_log_upper(norm) <= d->log_norm_unit - zero_bits * M_LN2;
    const bool measured = solution->wanted.every_block
                              ? has_bits(pass->energy, SHARE_BITS)
                              : has_bits(norm, d->norm_bits) &&
                                    (!d->checked || arb_is_zero(norm) || check_agrees(pass));
    if (!ranks || !(inside || has_bits(residual, SHARE_BITS)) || !(nothing || measured))
        return false;

    if (inside) {
        arb_zero(residual);
        ckn_tally_residual(total, CKN_RESIDUAL_ROUNDING);
    }
    if (nothing)
        arb_zero(norm);
    total->rank_unproven |= nothing;
    total->projection_ignored |= nothing;
    total->log_residual = ckn_ball_log(residual) - 2 * solution->log_size;
    total->log_norm = ckn_ball_log(norm) - 2 * solution->log_size;
    solution->log_data_error =
        arb_is_zero(norm) ? CKN_LOG_ZERO : total->log_error - total->log_norm;
    solution->norm = norm;
    return true;
}

/* The frequencies at which f has fallen under all that the weakest gain could bring back, as all
 * but two have for the weights cos(2 pi u / n). f alone is cheap at such a precision. NULL on
 * failure. */
static const bool *absent_frequencies(ckn_ctx *ctx, const ckn_problem *problem, ckn_wanted wanted,
                                      ckn_budget *budget)
{
    const ckn_target_shape shape = problem->target.shape;
    const ckn_tail tail = ckn_tail_of(ctx, problem->arch);
    const double span =
        problem->ball_target(ctx, problem, (ckn_precision){GUARD_BITS, budget}).span;
    if (!ckn_ok(ctx) || span >= MOST_SPAN)
        return NULL;

    const double bits = demands_of(ctx, problem, &tail, wanted, 0).zero_bits / 2 + span +
                        ckn_symbol_spread(tail.gains, tail.length) / M_LN2;
    const ckn_precision precision = {(slong)fmin(MOST_BITS, bits + span) + GUARD_BITS, budget};
    const ckn_ball_target target = problem->ball_target(ctx, problem, precision);
    bool *absent = CKN_NEW(ctx, bool, shape.frequencies);
    for (int k = 0; absent && k < shape.frequencies; k++) {
        absent[k] = true;
        for (int row = 0; row < shape.rows; row++) {
            acb_srcptr entry = target.spectrum + (slong)row * shape.frequencies + k;
            const double log_size = fmax(ckn_ball_log_upper(acb_realref(entry)),
                                         ckn_ball_log_upper(acb_imagref(entry)));
            absent[k] &=
                acb_contains_zero(entry) && log_size <= problem->target.log_size - bits * M_LN2;
        }
    }
    return absent;
}

/* Returns whether that took a ball for 0 which was not exactly so. */
static bool clear_absent(const ckn_ball_target *target, const bool *absent)
{
    const ckn_target_shape shape = target->shape;
    bool believed = false;
    for (slong i = 0; absent && target->spectrum && i < (slong)shape.rows * shape.frequencies; i++)
        if (absent[i % shape.frequencies]) {
            believed |= !acb_is_zero(target->spectrum + i);
            acb_zero(target->spectrum + i);
        }
    return believed;
}

typedef struct {
    double least_work;  /* of one pass, in multiplications */
    const bool *absent; /* NULL where no frequency is left out */
} pass_plan;

/* A pass repeats the work of the pass before, so none is begun that the budget cannot see through.
 */
static bool raise_precision(ckn_ctx *ctx, const ckn_problem *problem, ckn_wanted wanted, int digits,
                            pass_plan plan, ckn_budget *budget, ckn_solution *solution)
{
    const ckn_tail tail = ckn_tail_of(ctx, problem->arch);
    if (!ckn_ok(ctx))
        return false;

    demands d = demands_of(ctx, problem, &tail, wanted, digits);
    const double gain_bits = ckn_symbol_spread(tail.gains, tail.length) / M_LN2;
    const double most = fmin(MOST_BITS, PATIENCE * (d.zero_bits + gain_bits) + 4.0 * MOST_SPAN);

    slong bits = (d.norm_bits + GUARD_BITS + FLINT_BITS - 1) / FLINT_BITS * FLINT_BITS;

    for (; (double)bits <= most && ckn_ok(ctx); bits *= 2) {
        const ckn_precision precision = {bits, budget};
        if (!ckn_afford(ctx, precision, plan.least_work))
            return false;

        const ckn_scope scope = ckn_scope_begin(ctx);
        const double left_before = budget->left;
        const ckn_ball_blocks *blocks = problem->ball_blocks(ctx, problem, precision);
        const ckn_ball_target target =
            blocks ? problem->ball_target(ctx, problem, precision) : (ckn_ball_target){0};
        const bool believed = ckn_ok(ctx) && clear_absent(&target, plan.absent);
        ckn_pass pass = ckn_solve_in_balls(ctx, blocks, &target, wanted);
        if (ckn_ok(ctx) && settle(&pass, &d, target.span)) {
            *solution = pass.solution;
            if (believed) {
                ckn_tally_residual(&solution->total, CKN_RESIDUAL_ROUNDING);
                solution->total.rank_unproven = solution->total.projection_ignored = true;
            }
            return true;
        }
        if (isfinite(left_before) && !wanted.modes) /* whose work is in float64 */
            plan.least_work = (left_before - budget->left) / ckn_ball_seconds(bits, 1);
        d.ranks_before = pass.resolved ? pass.solution.total.ranks : -1;
        ckn_scope_end(ctx, scope);
    }

    return false;
}

/* The multiplications that one pass takes at least, since balls have float64's rows and ranks or
 * more. Only rows that are terms are split into the same sectors in both. */
static double least_work_of(ckn_ctx *ctx, const ckn_problem *problem, const ckn_solution *rough,
                            const bool *absent)
{
    const ckn_layout *layout = &problem->blocks->layout;
    const int stride = layout->tail->stride;
    double work = 0;
    for (int index = 0; problem->rows && index < rough->blocks; index++) {
        const ckn_block_id id = ckn_block_at(layout, index);
        bool present = !absent;
        for (int k = id.j; absent && k < layout->tail->length; k += ckn_tail_outputs(layout->tail))
            present |= !absent[k];
        if (!rough->wanted.every_block &&
            !(present && ckn_target_uses(ctx, problem->target.shape, layout, id)))
            continue;

        const ckn_scope scope = ckn_scope_begin(ctx);
        const int ranks = rough->tallies[index].ranks;
        const int rows =
            stride > 1 ? ranks / 2 : ckn_block_rows(ctx, layout, id.j, id.sector).count;
        work += ckn_ball_block_least_cost(rows, ranks / (stride + 1), !problem->blocks->gram);
        ckn_scope_end(ctx, scope);
    }
    return work;
}

/* Only where it must does a plan rest on frequencies that are believed to be absent. */
static pass_plan plan_of(ckn_ctx *ctx, const ckn_problem *problem, const ckn_problem *precise,
                         const ckn_solution *rough, ckn_wanted wanted, ckn_budget *budget)
{
    const double work = least_work_of(ctx, problem, rough, NULL);
    if (!problem->exact || wanted.every_block || rough->total.zeroed == 0 ||
        ckn_ball_seconds(2 * GUARD_BITS, work) <= COSTLY * budget->left)
        return (pass_plan){work, NULL};

    const bool *absent = absent_frequencies(ctx, precise, wanted, budget);
    return (pass_plan){least_work_of(ctx, problem, rough, absent), absent};
}

/* The factorisations of two passes, by the sizes of the blocks in float64. */
static double seconds_for_blocks(ckn_ctx *ctx, const ckn_problem *problem, ckn_wanted wanted)
{
    enum { USUAL_BITS = 256, PASSES = 2, OPERATIONS = 3 };
    const ckn_layout *layout = &problem->blocks->layout;
    const bool first_only = problem->target.shape.frequencies == 1 && !wanted.every_block;
    const double most_rank = ckn_largest_rank(layout);
    double steps = 0;
    for (int index = 0; index < (first_only ? layout->sectors : ckn_block_count(layout)); index++) {
        const ckn_block_id id = ckn_block_at(layout, index);
        const double rows =
            (double)ckn_group_size(layout->by_sector, id.sector) * layout->tail->stride;
        if (wanted.every_block || ckn_target_uses(ctx, problem->target.shape, layout, id))
            steps += rows * pow(fmin(rows, most_rank), 2);
    }
    return PASSES * ckn_ball_seconds(USUAL_BITS, OPERATIONS * steps);
}

ckn_precise_result ckn_solve_precisely(ckn_ctx *ctx, const ckn_problem *problem, ckn_wanted wanted,
                                       const ckn_norm_options *options, const ckn_solution *rough)
{
    ckn_precise_result result = {.end = CKN_PRECISE_OPEN};
    if (!ckn_ok(ctx))
        return result;

    const ckn_scope scope = ckn_scope_begin(ctx);
    const int digits = options->digits;
    const double usual = options->within > 0 ? BUDGET_BESIDE_A_PRICE : BUDGET;
    const double allowed = digits > 0 ? HUGE_VAL : options->only_float64 ? 0 : usual;
    ckn_budget budget = {allowed};
    const ckn_problem *precise =
        problem->in_balls ? problem->in_balls(ctx, problem, &budget) : problem;
    if (digits > 0)
        ckn_announce(ctx, "ball arithmetic", seconds_for_blocks(ctx, problem, wanted));
    if (precise && precise->ball_blocks &&
        raise_precision(ctx, precise, wanted, digits,
                        plan_of(ctx, problem, precise, rough, wanted, &budget), &budget,
                        &result.solution))
        return (ckn_precise_result){CKN_PRECISE_SOLVED, precise, result.solution, 0};

    ckn_scope_end(ctx, scope);
    if (digits > 0 || ckn_ctx_status(ctx) != CKN_ERR_LIMIT)
        return result;

    /* The step that overdrew the budget would be taken again at twice the precision. */
    ckn_forget_error(ctx);
    result.end = budget.left < 0 ? CKN_PRECISE_PAST_BUDGET : CKN_PRECISE_PAST_MEMORY;
    if (budget.left < 0)
        result.seconds_needed =
            2 * (allowed - budget.left) + seconds_for_blocks(ctx, problem, wanted);
    return result;
}

/* Overwrites the target and returns true, once the balls' radii are rounding beside its size. */
static bool round_target(ckn_ctx *ctx, const ckn_ball_target *balls, int length, ckn_target *target)
{
    const slong count = (slong)balls->shape.rows * balls->shape.frequencies;
    double log_largest = CKN_LOG_ZERO;
    double log_radii = CKN_LOG_ZERO;
    for (slong i = 0; i < count && ckn_ok(ctx); i++) {
        arb_srcptr parts[] = {acb_realref(balls->spectrum + i), acb_imagref(balls->spectrum + i)};
        for (int part = 0; part < CKN_LENGTH(parts); part++) {
            if (!arb_is_finite(parts[part]))
                return false;
            log_largest = fmax(log_largest, ckn_ball_log(parts[part]));
            log_radii = ckn_log_add(log_radii, ckn_bound_log(arb_radref(parts[part])));
        }
    }
    if (!ckn_ok(ctx) || log_radii > log_largest + log(DBL_EPSILON))
        return false;

    /* Scaling by an exponential rounds in proportion to its argument. */
    const double log_unit = isinf(log_largest) ? 0 : log_largest;
    const ckn_target rough = *target;
    for (slong i = 0; i < count; i++)
        target->spectrum.data[i] = ckn_complex_ball_value(balls->spectrum + i, log_unit);
    const double error = fabs(log_unit) * DBL_EPSILON * ckn_cmat_norm(target->spectrum);
    *target = ckn_target_of(balls->shape, target->spectrum, log_unit, error, length);
    target->unreached = rough.unreached;
    target->vanishing = rough.vanishing;
    target->vanishes_at_zero = rough.vanishes_at_zero;
    return true;
}

void ckn_sharpen_target(ckn_ctx *ctx, ckn_problem *problem)
{
    enum { FIRST_BITS = 128, LAST_BITS = 1 << 15 };
    ckn_target *target = &problem->target;
    if (!ckn_ok(ctx) || !problem->formula || !problem->ball_target ||
        (!target->cancelled_out && target->level <= CKN_VAGUE_SHARE))
        return;

    ckn_budget budget = {TARGET_BUDGET};
    bool done = false;
    for (slong bits = FIRST_BITS; bits <= LAST_BITS && !done && ckn_ok(ctx); bits *= 2) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_ball_target balls =
            problem->ball_target(ctx, problem, (ckn_precision){bits, &budget});
        done = ckn_ok(ctx) && round_target(ctx, &balls, ckn_arch_length(problem->arch), target);
        ckn_scope_end(ctx, scope);
    }
    if (ckn_ctx_status(ctx) == CKN_ERR_LIMIT)
        ckn_forget_error(ctx);
}
