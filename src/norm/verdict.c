/* Turns a solution into the answer that users read. */
#include "norm/homogeneity.h"
#include "norm/problem.h"

#include <float.h>

/* A smaller cause is named when it holds this share of the largest. */
static const double WORTH_NAMING = 0.1;
/* With a larger relative error, not one digit is left. */
static const double NO_DIGIT = 0.09;
/* Beside a norm of 0, what zeroing hides matters from this share of f's energy on. */
static const double MORE_THAN_NOTHING = 1e-12;

/* What zeroing may hide costs digits up to this share of the norm, and is a warning beyond. */
static const double SLIGHT = 1e-9;

static const char *explain_miss(ckn_ctx *ctx, const ckn_problem *problem,
                                const ckn_solution *solution, ckn_miss_kind kind)
{
    const ckn_tail *tail = solution->layout->tail;
    const int k = solution->total.misses[kind].frequency;
    if (kind == CKN_MISS_ZERO)
        return ckn_format(ctx, "the pooling filter has a zero at frequency %d, which f uses", k);
    if (kind == CKN_MISS_ALIASING && tail->length == tail->stride)
        return ckn_format(ctx,
                          "aliasing by the stride %d ties all frequencies together, and f does not "
                          "keep their proportions",
                          tail->stride);
    if (kind == CKN_MISS_ALIASING)
        return ckn_format(ctx,
                          "aliasing by the stride %d ties frequency %d to those a multiple of %d "
                          "away, and f does not keep their proportions",
                          tail->stride, k, ckn_tail_outputs(tail));
    return problem->explain(ctx, problem, solution, kind);
}

/* NULL when nothing is proven to be missed. */
static const char *explain_misses(ckn_ctx *ctx, const ckn_problem *problem,
                                  const ckn_solution *solution)
{
    const ckn_miss *misses = solution->total.misses;
    ckn_miss_kind worst = CKN_MISS_REACH;
    for (ckn_miss_kind kind = worst; kind < CKN_MISS_KINDS; kind++)
        worst = misses[kind].log_energy > misses[worst].log_energy ? kind : worst;
    if (isinf(misses[worst].log_energy))
        return NULL;

    /* A miss by shape has only a general explanation, and the test of homogeneity may know better.
     */
    const char *scaling =
        problem->pieces ? ckn_why_not_homogeneous_on_alphabet(ctx, problem->arch, problem->pieces)
                        : NULL;
    const char *text = scaling ? scaling : explain_miss(ctx, problem, solution, worst);
    for (ckn_miss_kind kind = CKN_MISS_REACH; kind < CKN_MISS_KINDS; kind++) {
        const bool said =
            scaling ? kind == CKN_MISS_SHAPE || kind == CKN_MISS_ALIASING : kind == worst;
        if (!said && misses[kind].log_energy > misses[worst].log_energy + log(WORTH_NAMING))
            text =
                ckn_format(ctx, "%s; also, %s", text, explain_miss(ctx, problem, solution, kind));
    }
    return text;
}

/* The bound is relative to the computed value; the true one may be smaller. */
static int digits_within(double error)
{
    return error < NO_DIGIT ? (int)fmin(CKN_MAX_DIGITS, -log10(error / (1 - error))) : 0;
}

/* (N11): a logarithm's own rounding is a relative error of the value. */
static double rounding_of_logarithms(const ckn_solution *solution)
{
    const double sizes =
        fabs(solution->total.log_norm) + 2 * fabs(solution->log_size) + fabs(solution->log_unit);
    return (8 + 4 * sizes) * DBL_EPSILON;
}

static int trusted_digits(const ckn_solution *solution, int asked)
{
    const ckn_tally *total = &solution->total;
    if (total->directions_hidden || total->residual_undecided || isnan(total->log_norm))
        return 0;
    if (isinf(total->log_norm))
        return total->log_norm > 0 ? 0 : ckn_max(asked, DBL_DIG);

    const double error =
        exp(solution->norm ? solution->log_data_error : total->log_error - total->log_norm);
    if (asked > 0)
        return ckn_min(asked, digits_within(2 * error));
    return digits_within(error + rounding_of_logarithms(solution));
}

const char *ckn_power_of_ten_text(ckn_ctx *ctx, double exponent, int digits)
{
    const slong bits = 2 * DBL_MANT_DIG;
    arb_ptr value = ckn_balls(ctx, 2, bits);
    if (!value)
        return "";
    arb_set_si(value, 10);
    arb_set_d(value + 1, exponent);
    arb_pow(value, value, value + 1, bits);
    return ckn_ball_text(ctx, value, digits);
}

static const char *decimal_text(ckn_ctx *ctx, const ckn_solution *solution, const ckn_norm *norm)
{
    if (isinf(norm->log10_norm_squared))
        return "0";
    if (solution->norm)
        return ckn_ball_text(ctx, solution->norm, norm->digits + 1);

    return ckn_power_of_ten_text(ctx, norm->log10_norm_squared, norm->digits + 1);
}

static ckn_mat by_frequency(ckn_ctx *ctx, const ckn_solution *solution, bool trusted)
{
    const ckn_mat table = ckn_mat_new(ctx, ckn_tail_outputs(solution->layout->tail) / 2 + 1, 3);
    for (int j = 0; j < table.rows; j++)
        CKN_AT(table, j, 0) = j;
    for (int index = 0; table.data && index < solution->blocks; index++) {
        const int j = ckn_block_at(solution->layout, index).j;
        CKN_AT(table, j, 1) +=
            trusted ? exp(solution->tallies[index].log_norm - solution->total.log_norm) : 0;
        CKN_AT(table, j, 2) += solution->tallies[index].energy;
    }
    return table;
}

static const char *why_undetermined(const ckn_tally *total)
{
    if (total->directions_hidden || total->rank_unproven)
        return "rounding hides directions of the space that f may use";
    if (total->residual_undecided)
        return "f's distance from the space is as large as the rounding error in it";
    return "rounding leaves no digit of the norm";
}

static void count_zeroed(const ckn_problem *problem, const ckn_tally *total, ckn_norm *norm)
{
    const double share = exp(total->log_zeroed - total->log_norm);
    if (share <= SLIGHT)
        norm->digits = ckn_min(norm->digits, digits_within(2 * share));
    else if (isfinite(total->log_norm))
        norm->zeroed_matter = share > pow(10, -norm->digits);
    else
        norm->zeroed_matter =
            ckn_problem_is_exact(problem) && (total->log_zeroed > log(MORE_THAN_NOTHING) ||
                                              (total->zeroed > 0 && isfinite(total->log_zeroed)));

    norm->zeroed_matter |= total->zeroed_at_unproven_rank;

    /* Rounding can also hit 0 exactly. That is only worth telling where it could matter. */
    norm->zeroed += norm->zeroed_matter ? total->vanished : 0;
}

/* Where float64 leaves no digit, the distance is given as a bound, which must allow for f's error.
 */
static double log_distance_of(const ckn_problem *problem, const ckn_solution *solution)
{
    const double log_distance = solution->total.log_residual / 2;
    if (solution->norm || trusted_digits(solution, 0) > 0)
        return fmin(0, log_distance);
    if (problem->target.cancelled_out)
        return 0;
    return fmin(0, ckn_log_add(log_distance, log(problem->target.level)));
}

ckn_answer ckn_verdict_of(ckn_ctx *ctx, const ckn_problem *problem, const ckn_solution *solution,
                          int digits)
{
    const ckn_tally *total = &solution->total;
    const double log_distance = log_distance_of(problem, solution);
    ckn_answer answer = {.norm = {.exact = true,
                                  .digits = trusted_digits(solution, digits),
                                  .distance = exp(log_distance),
                                  .zeroed = total->zeroed,
                                  .reason = explain_misses(ctx, problem, solution)},
                         .norm_squared_text = "",
                         .log10_distance = log_distance / M_LN10,
                         .route = problem->route,
                         .words = problem->words,
                         .bits = solution->bits};
    ckn_norm *norm = &answer.norm;
    if (norm->digits > 0) {
        norm->log10_norm_squared =
            (total->log_norm + 2 * solution->log_size - solution->log_unit) / M_LN10;
        count_zeroed(problem, total, norm);
        answer.norm_squared_text = decimal_text(ctx, solution, norm);
    }

    if (norm->reason) {
        norm->membership = CKN_OUTSIDE;
    } else {
        norm->membership = norm->digits > 0 ? CKN_INSIDE : CKN_UNDETERMINED;
        norm->reason = norm->digits > 0 ? "" : why_undetermined(total);
    }
    answer.within_rounding = norm->membership == CKN_INSIDE && total->residual_ignored;
    answer.nearest_within_rounding = norm->membership == CKN_OUTSIDE && norm->digits > 0 &&
                                     isinf(total->log_norm) && total->projection_ignored;
    answer.certified = solution->norm && !solution->edge_assumed && ckn_problem_is_exact(problem) &&
                       !total->rank_unproven && !answer.within_rounding;
    norm->by_frequency = by_frequency(ctx, solution, norm->digits > 0 && isfinite(total->log_norm));
    return answer;
}

void ckn_withdraw_norm(ckn_answer *answer, const char *reason)
{
    ckn_norm *norm = &answer->norm;
    if (norm->membership != CKN_OUTSIDE) {
        norm->membership = CKN_UNDETERMINED;
        norm->reason = reason;
    }

    norm->digits = 0;
    norm->log10_norm_squared = 0;
    norm->by_distance = norm->decomposition = (ckn_mat){0};
    for (int j = 0; j < norm->by_frequency.rows; j++)
        CKN_AT(norm->by_frequency, j, 1) = 0;
    answer->norm_squared_text = "";
    answer->within_rounding = answer->nearest_within_rounding = false;
    answer->by_degree = answer->by_span = answer->term_shares = (ckn_mat){0};
}
