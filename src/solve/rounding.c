#include "solve/rounding.h"
#include "solve/approximation.h"
#include "solve/verdict.h"

/* Relative to the nearest member's squared norm. */
static double change_of_norm(const ckn_solution *solution, double rounding, ckn_value nearest)
{
    double log_dual = CKN_LOG_ZERO;
    double log_least = HUGE_VAL;
    for (int index = 0; index < solution->blocks; index++)
        for (int i = 0; i < solution->tallies[index].modes; i++) {
            const ckn_mode *mode = ckn_mode_at(solution, index, i);
            log_dual = ckn_log_add(log_dual, log(mode->energy) - 4 * mode->log_sigma);
            log_least = fmin(log_least, mode->log_sigma);
        }
    if (solution->total.log_unresolved > CKN_LOG_ZERO)
        return HUGE_VAL;

    const double log_change =
        ckn_log_add(log(2 * rounding) + log_dual / 2, 2 * (log(rounding) - log_least));
    const double log_unit = 2 * solution->log_size - solution->log_unit;
    return exp(log_change + log_unit - nearest.log10_value * M_LN10);
}

/* Only a distance beyond the rounding proves that f is outside. A smaller one does not show that
 * any member rounds to the numbers. */
static void judge_distance(ckn_ctx *ctx, double rounding, ckn_answer *answer)
{
    enum { DIGITS_OF_A_BOUND = 3 };
    ckn_norm *norm = &answer->norm;
    const ckn_value written = norm->distance;
    const double distance = pow(10, written.log10_value);
    if (norm->membership == CKN_INSIDE) {
        norm->distance.relation = CKN_WITHIN_ROUNDING;
        return;
    }

    norm->distance = ckn_value_blurred(written, rounding / distance + rounding);
    if (!ckn_is_known(norm->distance) || written.relation == CKN_AT_MOST) {
        const double most = rounding < 1 ? fmin(1, (distance + rounding) / (1 - rounding)) : 1;
        norm->distance = (ckn_value){log10(most), DIGITS_OF_A_BOUND, CKN_AT_MOST};
    }

    const double least =
        written.relation == CKN_EXACT ? distance * (1 - pow(10, -written.digits)) : 0;
    if (norm->membership == CKN_OUTSIDE && least <= rounding) {
        norm->membership = CKN_UNDETERMINED;
        norm->reason = ckn_format(
            ctx, "the numbers are outside as they are written (%s), by no more than their rounding",
            norm->reason);
    }
}

void ckn_allow_for_rounding(ckn_ctx *ctx, const ckn_problem *problem, const ckn_solution *solution,
                            ckn_answer *answer)
{
    ckn_norm *norm = &answer->norm;
    if (problem->rounding > 0) {
        judge_distance(ctx, problem->rounding, answer);
        ckn_value nearest = ckn_value_blurred(
            norm->nearest, change_of_norm(solution, problem->rounding, norm->nearest));
        if (nearest.relation == CKN_EXACT && norm->membership != CKN_OUTSIDE)
            nearest.relation = CKN_WITHIN_ROUNDING;
        ckn_set_nearest(ctx, answer, nearest);
        if (answer->remedy == CKN_SETTING_NONE)
            answer->remedy = CKN_SETTING_EXACT;
    }
    if (ckn_is_known(norm->nearest) || norm->membership == CKN_OUTSIDE)
        return;

    if (!problem->upper_bound) {
        const double level = problem->target.level + problem->rounding;
        const ckn_ridge ridge = ckn_ridge_of(ctx, solution, level, CKN_AT_LEAST);
        norm->squared = ckn_least_norm_within_level(&ridge);
    }
    if (!ckn_is_known(norm->squared) && norm->membership == CKN_INSIDE)
        ckn_leave_open(answer, "the rounding of the given numbers leaves no digit of the norm");
}
