#include "solve/verdict.h"
#include "function/homogeneity.h"

#include <float.h>

/* A smaller cause is named when it holds this share of the largest. */
static const double WORTH_NAMING = 0.1;
/* Beside a norm of 0, what zeroing hides matters from this share of f's energy on. */
static const double MORE_THAN_NOTHING = 1e-12;

/* What zeroing may hide is worth ball arithmetic from this share of the norm on. */
static const double SLIGHT = 1e-9;

enum { DIGITS_OF_A_BOUND = 3 };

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
    if (!problem->explain)
        return "f has terms that the layers cannot form: an interaction beyond the reach of patch "
               "and filter, " CKN_GENERAL_CAUSES;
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

/* A logarithm's own rounding is a relative error of the value. */
static double rounding_of_logarithms(const ckn_solution *solution)
{
    const double sizes =
        fabs(solution->total.log_norm) + 2 * fabs(solution->log_size) + fabs(solution->log_unit);
    return (8 + 4 * sizes) * DBL_EPSILON;
}

static int trusted_digits(const ckn_solution *solution, int asked)
{
    const ckn_tally *total = &solution->total;
    if (total->directions_hidden || total->residual == CKN_RESIDUAL_UNDECIDED ||
        isnan(total->log_norm))
        return 0;
    if (isinf(total->log_norm))
        return total->log_norm > 0 ? 0 : ckn_max(asked, DBL_DIG);

    const double error =
        exp(solution->norm ? solution->log_data_error : total->log_error - total->log_norm);
    if (asked > 0)
        return ckn_min(asked, ckn_digits_within(2 * error));
    return ckn_digits_within(error + rounding_of_logarithms(solution));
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
    if (total->residual == CKN_RESIDUAL_UNDECIDED)
        return "f's distance from the space is as large as the rounding error in it";
    return "rounding leaves no digit of the norm";
}

/* Returns the digits that are left once the zeroed coefficients count as an error. */
static int count_zeroed(const ckn_problem *problem, const ckn_tally *total, int digits,
                        ckn_method *method)
{
    const double share = exp(total->log_zeroed - total->log_norm);
    int left = digits;
    if (isfinite(total->log_norm))
        left = ckn_min(digits, ckn_digits_within(2 * share));
    else if (problem->exact && (total->log_zeroed > log(MORE_THAN_NOTHING) ||
                                (total->zeroed > 0 && isfinite(total->log_zeroed))))
        left = 0;
    if (total->zeroed_at_unproven_rank)
        left = 0;

    /* Rounding can also hit 0 exactly. That is only worth telling where it matters. */
    method->zeroed_matter = left == 0 || (left < digits && share > SLIGHT);
    method->zeroed += method->zeroed_matter ? total->vanished : 0;
    return left;
}

/* Where float64 leaves no digit, the distance is given as a bound, which must allow for f's error.
 */
static ckn_value distance_of(const ckn_problem *problem, const ckn_solution *solution, bool missed,
                             int digits)
{
    const double log_distance = fmin(0, solution->total.log_residual / 2);
    if (digits > 0 && !missed)
        return (ckn_value){CKN_LOG_ZERO, DBL_DIG,
                           solution->total.residual == CKN_RESIDUAL_ZERO ? CKN_EXACT
                                                                         : CKN_WITHIN_ROUNDING};

    const double level = solution->norm && problem->exact ? 0 : problem->target.level;
    const int own_digits = ckn_min(digits, ckn_digits_within(level / exp(log_distance)));
    if (digits > 0 && (own_digits > 0 || level == 0))
        return (ckn_value){log_distance / M_LN10, level == 0 ? digits : own_digits,
                           problem->upper_bound ? CKN_AT_MOST : CKN_EXACT};

    const double log_bound = problem->target.cancelled_out && !solution->norm
                                 ? 0
                                 : fmin(0, ckn_log_add(log_distance, log(level)));
    return (ckn_value){log_bound / M_LN10, DIGITS_OF_A_BOUND, CKN_AT_MOST};
}

static ckn_value nearest_of(const ckn_problem *problem, const ckn_solution *solution, bool missed,
                            int digits)
{
    const ckn_tally *total = &solution->total;
    if (digits == 0)
        return CKN_UNKNOWN_VALUE;

    const bool rounded = missed ? isinf(total->log_norm) && total->projection_ignored
                                : total->residual != CKN_RESIDUAL_ZERO;
    const ckn_relation relation = problem->upper_bound ? CKN_AT_MOST
                                  : rounded            ? CKN_WITHIN_ROUNDING
                                                       : CKN_EXACT;
    const double log_norm = total->log_norm + 2 * solution->log_size - solution->log_unit;
    return (ckn_value){log_norm / M_LN10, digits, relation};
}

void ckn_set_nearest(ckn_ctx *ctx, ckn_answer *answer, ckn_value nearest)
{
    ckn_norm *norm = &answer->norm;
    const bool apart = norm->membership == CKN_OUTSIDE ||
                       (nearest.relation == CKN_AT_MOST && norm->membership != CKN_INSIDE);
    norm->nearest = nearest;
    norm->squared = apart ? CKN_UNKNOWN_VALUE : nearest;
    answer->nearest_text = ckn_value_decimal(ctx, nearest);
    if (ckn_is_known(nearest))
        return;

    const ckn_mat by_frequency = answer->shares.by_frequency;
    for (int j = 0; j < by_frequency.rows; j++)
        CKN_AT(by_frequency, j, 1) = 0;
    answer->shares = (ckn_shares){.by_frequency = by_frequency};
    norm->decomposition = (ckn_mat){0};
}

void ckn_leave_open(ckn_answer *answer, const char *reason)
{
    if (answer->norm.membership == CKN_OUTSIDE)
        return;

    answer->norm.membership = CKN_UNDETERMINED;
    answer->norm.reason = reason;
    answer->method.certified = false;
}

/* g(x) stands for x[u] only under a plain first layer. Otherwise overlapping patches may offer
 * decompositions that the weights cannot express. */
static void doubt_miss(ckn_ctx *ctx, const char *miss, ckn_answer *answer)
{
    ckn_leave_open(answer, ckn_format(ctx,
                                      "these weights have no decomposition (%s), but with this "
                                      "first layer the same function may have another; its values "
                                      "on an alphabet decide it",
                                      miss));
    answer->remedy = CKN_SETTING_FUNCTION;
}

ckn_answer ckn_verdict_of(ckn_ctx *ctx, const ckn_problem *problem, const ckn_solution *solution,
                          int digits)
{
    const ckn_tally *total = &solution->total;
    const char *miss = explain_misses(ctx, problem, solution);
    const int solved = trusted_digits(solution, digits);
    ckn_answer answer =
        ckn_open_answer(problem->upper_bound ? CKN_AT_MOST : CKN_EXACT, why_undetermined(total));
    answer.method.words = problem->words;
    answer.method.bits = solution->bits;
    answer.method.zeroed = total->zeroed;
    answer.method.certified = solution->norm && !solution->edge_assumed && problem->exact &&
                              !total->rank_unproven &&
                              (miss || total->residual == CKN_RESIDUAL_ZERO);

    ckn_norm *norm = &answer.norm;
    if (miss && problem->upper_bound) {
        doubt_miss(ctx, miss, &answer);
    } else if (miss || solved > 0) {
        norm->membership = miss ? CKN_OUTSIDE : CKN_INSIDE;
        norm->reason = miss ? miss : "";
    }
    norm->distance = distance_of(problem, solution, miss, solved);

    const int left = solved > 0 ? count_zeroed(problem, total, solved, &answer.method) : 0;
    answer.shares.by_frequency = by_frequency(ctx, solution, isfinite(total->log_norm));
    ckn_set_nearest(ctx, &answer, nearest_of(problem, solution, miss, left));
    if (solution->norm && isfinite(norm->nearest.log10_value))
        answer.nearest_text = ckn_ball_text(ctx, solution->norm, left + 1);
    return answer;
}
