/* Chooses the arithmetic for a problem of blocks. */
#include "norm/invariance.h"

#include <float.h>

/* With fewer digits than this, float64 is not the last word. */
enum { ENOUGH_DIGITS = 6 };

const ckn_problem *ckn_problem_itself(ckn_ctx *ctx, const ckn_problem *self, ckn_budget *budget)
{
    (void)budget;
    (void)ctx;
    return self;
}

static ckn_answer answer_of(ckn_ctx *ctx, const ckn_problem *problem, const ckn_solution *solution,
                            const ckn_norm_options *options, bool *curve_cut_short)
{
    if (!ckn_ok(ctx))
        return (ckn_answer){0};

    ckn_answer answer =
        ckn_verdict_of(ctx, problem, solution, solution->norm ? options->digits : 0);
    if (answer.norm.digits > 0)
        problem->describe(ctx, problem, solution, options->decomposition, &answer);
    if (!ckn_mat_finite(answer.norm.decomposition))
        answer.norm.decomposition = (ckn_mat){0};
    if (options->curve)
        answer.norm.curve = ckn_curve_of(ctx, solution, curve_cut_short);
    return answer;
}

/* What float64 takes for rounding may be a formula's own value, however small. */
static bool is_in_doubt(const ckn_problem *problem, const ckn_solution *solution,
                        const ckn_answer *answer)
{
    const ckn_tally *total = &solution->total;
    const ckn_norm *norm = &answer->norm;
    const bool inside = norm->membership == CKN_INSIDE;
    const bool ignored = norm->zeroed_matter || answer->nearest_within_rounding ||
                         (inside && total->tiny_term_out_of_reach);
    return norm->digits < ENOUGH_DIGITS || (ignored && ckn_problem_is_exact(problem)) ||
           (total->rank_unproven && (!inside || ckn_tail_is_deep(solution->layout->tail)));
}

/* What float64 said stands as far as it is true. */
static void give_up(ckn_ctx *ctx, const ckn_problem *problem, ckn_precise_end end,
                    ckn_answer *answer)
{
    static const char *const endings[] = {
        [CKN_PRECISE_PAST_BUDGET] =
            "ball arithmetic would decide it, and needs more than its few seconds",
        [CKN_PRECISE_PAST_MEMORY] =
            "ball arithmetic would decide it, and needs more memory than there is",
        [CKN_PRECISE_OPEN] =
            "no precision within reach decides it, and narrower filters or fewer letters may"};
    ckn_norm *norm = &answer->norm;
    if (end == CKN_PRECISE_PAST_BUDGET)
        answer->remedy = CKN_SETTING_DIGITS;

    if (norm->zeroed_matter && ckn_problem_is_exact(problem))
        ckn_withdraw_norm(answer,
                          "the norm may come from coefficients of f that are under rounding level");
    if (norm->membership == CKN_UNDETERMINED)
        norm->reason = ckn_format(ctx, "%s; %s", norm->reason, endings[end]);
}

/* Ridge solutions need only the modes that are far above rounding, so float64 always serves. The
 * solution has no tallies where float64 has not run. */
static ckn_mat costs_within(ckn_ctx *ctx, const ckn_problem *problem, ckn_solution solution,
                            const ckn_norm *norm)
{

    const bool near = norm->membership != CKN_INSIDE && norm->distance < CKN_WIDEST_ERROR;
    if (!ckn_target_is_accurate(&problem->target) || !(near || solution.modes))
        return (ckn_mat){0};

    if (!solution.modes)
        solution = ckn_solve(ctx, problem->blocks, &problem->target, (ckn_wanted){.modes = true});
    return ckn_ok(ctx) ? ckn_costs_within(ctx, &solution) : (ckn_mat){0};
}

static ckn_answer solve(ckn_ctx *ctx, const ckn_problem *problem, const ckn_norm_options *options)
{
    ckn_wanted wanted = problem->wanted;
    ckn_wanted in_float64 = problem->wanted;
    wanted.modes = options->curve;
    in_float64.modes = options->curve || problem->has_cheap_modes;

    bool cut_short = false;
    ckn_solution first = {0};
    ckn_answer answer = {0};
    if (options->digits == 0) {
        first = ckn_solve(ctx, problem->blocks, &problem->target, in_float64);
        answer = answer_of(ctx, problem, &first, options, &cut_short);
    }

    if (options->digits > 0 ||
        (ckn_ok(ctx) && (cut_short || is_in_doubt(problem, &first, &answer)))) {
        const ckn_precise_result precise = ckn_solve_precisely(ctx, problem, wanted, options);
        if (precise.end == CKN_PRECISE_SOLVED) {
            answer = answer_of(ctx, precise.problem, &precise.solution, options, &cut_short);
            if (answer.norm.membership == CKN_UNDETERMINED)
                answer.norm.reason = "the rounding of the given numbers leaves no digit of the "
                                     "norm; a formula has none";
        } else {
            if (options->digits > 0) {
                first = ckn_solve(ctx, problem->blocks, &problem->target, in_float64);
                answer = answer_of(ctx, problem, &first, options, &cut_short);
            }
            give_up(ctx, problem, precise.end, &answer);
            answer.remedy_seconds = precise.seconds_needed;
        }
    }

    answer.within = costs_within(ctx, problem, first, &answer.norm);
    return answer;
}

/* A formula with a step that cannot be decided has no known values, which is an answer. */
static ckn_answer undecided(ckn_ctx *ctx, const ckn_function *f)
{
    char cause[1024];
    ckn_take_error(ctx, cause, sizeof cause);
    return (ckn_answer){
        .norm = {.exact = true, .distance = 1, .reason = ckn_format(ctx, "%s", cause)},
        .norm_squared_text = "",
        .bits = DBL_MANT_DIG,
        .formula = f->formula,
        .log10_nearest_complexity = NAN};
}

ckn_answer ckn_answer_by_blocks(ckn_ctx *ctx, ckn_problem *problem, const ckn_question *question)
{
    if (ckn_is_undecided(ctx))
        return undecided(ctx, question->f);
    if (!problem || !ckn_ok(ctx))
        return (ckn_answer){0};

    ckn_sharpen_target(ctx, problem);
    ckn_norm_options plain = question->options;
    plain.curve &= !plain.warped;
    ckn_answer answer = solve(ctx, problem, &plain);
    const double complexity = answer.norm.log10_norm_squared + problem->blocks->log_trace / M_LN10;
    answer.formula = problem->formula ? problem->formula->understood : "";
    answer.log10_nearest_complexity = answer.norm.digits > 0 ? complexity : (double)NAN;
    if (question->options.warped)
        ckn_warp_answer(ctx, problem, &question->options, &answer);
    if (question->without_last_filter && ckn_ok(ctx))
        answer.best = ckn_best_pool_of(ctx, problem, &answer);
    return answer;
}
