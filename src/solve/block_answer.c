#include "solve/block_answer.h"
#include "solve/approximation.h"
#include "solve/precise.h"
#include "solve/rounding.h"
#include "solve/solve.h"
#include "solve/verdict.h"

/* With fewer digits than this, float64 is not the last word. */
enum { ENOUGH_DIGITS = 6 };
/* The ridge solution with this error stands for f in a picture, if it has nearly all of f's squared
 * norm. */
static const double NEARLY_F = 1e-6;
static const double NEARLY_ALL = 0.99;
/* Under this share of the largest mode, a penalty leaves the map to rounding. */
static const double LEAST_PENALTY = 1e-11;

/* One arithmetic's result. */
typedef struct {
    ckn_solution solution;
    ckn_answer answer;
    bool lacks_prices;
} attempt;

static ckn_ridge ridge_of(ckn_ctx *ctx, const ckn_problem *problem, const ckn_solution *solution)
{
    const bool enclosed = solution->norm && problem->exact;
    const double level = enclosed ? ckn_rounding_of_length(1) : problem->target.level;
    ckn_ridge ridge = ckn_ridge_of(ctx, solution, level + problem->rounding,
                                   problem->upper_bound ? CKN_AT_MOST : CKN_EXACT);
    ridge.distance_error *= enclosed ? ridge.distance : 1;
    return ridge;
}

static attempt attempt_of(ckn_ctx *ctx, const ckn_problem *problem, ckn_solution solution,
                          const ckn_norm_options *options)
{
    attempt a = {.solution = solution};
    if (!ckn_ok(ctx))
        return a;

    a.answer = ckn_verdict_of(ctx, problem, &solution, solution.norm ? options->digits : 0);
    if (ckn_is_known(a.answer.norm.nearest))
        problem->describe(ctx, problem, &solution, options->decomposition, &a.answer);
    if (!ckn_mat_finite(a.answer.norm.decomposition))
        a.answer.norm.decomposition = (ckn_mat){0};
    if (!options->curve && options->within == 0)
        return a;

    const ckn_ridge ridge = ridge_of(ctx, problem, &solution);
    if (options->curve)
        a.answer.curve = ckn_price_curve(ctx, &ridge, &a.lacks_prices);
    if (options->within > 0) {
        a.answer.within = ckn_prices_within(ctx, &ridge, options);
        a.lacks_prices |= a.answer.within.count > 0 && !ckn_is_known(a.answer.within.items->high) &&
                          !ckn_is_out_of_reach(&a.answer.norm, options->within);
    }
    a.lacks_prices &= problem->rounding == 0;
    return a;
}

static attempt in_float64(ckn_ctx *ctx, const ckn_problem *problem, const ckn_norm_options *options)
{
    ckn_wanted wanted = problem->wanted;
    wanted.idle_modes = problem->rounding > 0;
    wanted.modes = ckn_wants_prices(options) || problem->has_cheap_modes || wanted.idle_modes;
    return attempt_of(ctx, problem, ckn_solve(ctx, problem->blocks, &problem->target, wanted),
                      options);
}

/* What float64 takes for rounding may be an exact function's own value, however small. */
static bool rests_on_rounding(const ckn_problem *problem, const attempt *a)
{
    const ckn_norm *norm = &a->answer.norm;
    const bool dismissed = norm->membership == CKN_INSIDE
                               ? a->solution.total.residual == CKN_RESIDUAL_UNCHECKED
                               : norm->nearest.relation == CKN_WITHIN_ROUNDING;
    const bool exact_weights = problem->pieces && problem->pieces->exact_weights;
    return (problem->exact && dismissed) ||
           ((problem->exact || exact_weights) && a->answer.method.zeroed_matter);
}

static bool is_in_doubt(const ckn_problem *problem, const attempt *a)
{
    const ckn_norm *norm = &a->answer.norm;
    const bool few_digits = norm->nearest.digits < ENOUGH_DIGITS && !a->answer.method.zeroed_matter;
    const bool hidden_rank =
        a->solution.total.rank_unproven &&
        (norm->membership != CKN_INSIDE || ckn_tail_is_deep(a->solution.layout->tail));
    return few_digits || hidden_rank || rests_on_rounding(problem, a) || a->lacks_prices;
}

/* What float64 said stands as far as it is true. */
static void give_up(ckn_ctx *ctx, const ckn_problem *problem, const ckn_precise_result *precise,
                    attempt *a)
{
    static const char *const endings[] = {
        [CKN_PRECISE_PAST_BUDGET] =
            "ball arithmetic would decide it, and needs more than its few seconds",
        [CKN_PRECISE_PAST_MEMORY] =
            "ball arithmetic would decide it, and needs more memory than there is",
        [CKN_PRECISE_OPEN] =
            "no precision within reach decides it, and narrower filters or fewer letters may"};
    ckn_answer *answer = &a->answer;
    ckn_norm *norm = &answer->norm;
    if (problem->exact && norm->membership == CKN_INSIDE) {
        if (!ckn_is_known(norm->nearest))
            ckn_leave_open(
                answer, "the norm may come from coefficients of f that are under rounding level");
        else if (a->solution.total.residual == CKN_RESIDUAL_UNCHECKED)
            ckn_leave_open(answer,
                           "f's distance from the space is 0 or under the rounding of float64");
    }
    if (answer->remedy != CKN_SETTING_NONE)
        return;

    if (norm->membership == CKN_UNDETERMINED)
        norm->reason = ckn_format(ctx, "%s; %s", norm->reason, endings[precise->end]);
    if (precise->end == CKN_PRECISE_PAST_BUDGET) {
        answer->remedy = CKN_SETTING_DIGITS;
        answer->remedy_seconds = precise->seconds_needed;
    }
}

/* Ridge solutions need only the modes that are far above rounding, so float64 always serves. */
static const ckn_solution *with_modes(ckn_ctx *ctx, const ckn_problem *problem,
                                      ckn_solution *solution)
{
    const ckn_wanted wanted = {.modes = true, .idle_modes = problem->rounding > 0};
    if (!solution->modes)
        *solution = ckn_solve(ctx, problem->blocks, &problem->target, wanted);
    return ckn_ok(ctx) ? solution : NULL;
}

static bool can_be_drawn(const ckn_ridge *ridge, double error)
{
    double log_largest = CKN_LOG_ZERO;
    for (int i = 0; i < ridge->count; i++)
        log_largest = fmax(log_largest, ridge->modes[i].log_sigma);
    return ckn_is_known(ckn_price_of_error(ridge, error).high) &&
           ckn_ridge_penalty(ridge, error) > log_largest + log(LEAST_PENALTY);
}

/* NaN for none. */
static double error_to_draw(const ckn_ridge *ridge, const ckn_norm *norm,
                            const ckn_norm_options *options)
{
    const double share =
        pow(10, ckn_price_of_error(ridge, NEARLY_F).high.log10_value - norm->squared.log10_value);
    if (options->within == 0 && norm->membership == CKN_INSIDE && share > NEARLY_ALL &&
        can_be_drawn(ridge, NEARLY_F))
        return NEARLY_F;

    const double nearest = ridge->distance + CKN_USUAL_ERROR * (1 - ridge->distance);
    const double errors[] = {options->within > 0 ? options->within : CKN_USUAL_ERROR, nearest,
                             CKN_WIDEST_ERROR};
    for (int i = 0; i < CKN_LENGTH(errors); i++)
        if (errors[i] < 1 && can_be_drawn(ridge, errors[i]))
            return errors[i];
    return NAN;
}

/* The member within the error that was asked for. Otherwise it is f's cheapest, or the one within
 * 1%, or the nearest that float64 can find. Empty where the problem has no map. */
static ckn_member_map member_of(ckn_ctx *ctx, const ckn_problem *problem, const ckn_ridge *ridge,
                                const ckn_norm *norm, const ckn_norm_options *options)
{
    const double error = problem->map ? error_to_draw(ridge, norm, options) : (double)NAN;
    if (isnan(error))
        return (ckn_member_map){0};

    const ckn_wanted wanted = {
        .modes = true, .ridge = true, .log_rho = ckn_ridge_penalty(ridge, error)};
    const ckn_solution solution = ckn_solve(ctx, problem->blocks, &problem->target, wanted);
    const ckn_mat map = ckn_ok(ctx) ? problem->map(ctx, problem, &solution) : (ckn_mat){0};
    if (!ckn_mat_finite(map))
        return (ckn_member_map){0};
    return (ckn_member_map){error == NEARLY_F && options->within == 0 ? 0 : error, map};
}

/* `rough` is the solution in float64, which is all zeros where that has not run. */
static void add_prices(ckn_ctx *ctx, const ckn_problem *problem, const ckn_norm_options *options,
                       ckn_solution *rough, ckn_answer *answer)
{
    const ckn_norm *norm = &answer->norm;
    const bool member = norm->membership == CKN_INSIDE && ckn_is_known(norm->nearest);
    const bool near = norm->distance.log10_value < log10(CKN_WIDEST_ERROR);
    const bool listed = (near && !member) || options->prices || options->curve ||
                        problem->has_cheap_modes || problem->rounding > 0;
    if (!(listed || options->picture) || !ckn_target_is_accurate(&problem->target) ||
        !with_modes(ctx, problem, rough))
        return;

    const ckn_ridge ridge = ridge_of(ctx, problem, rough);
    bool cut_short = false;
    if (listed && options->within == 0)
        answer->within = ckn_prices_within(ctx, &ridge, options);
    if (options->picture && !options->curve)
        answer->curve = ckn_price_curve(ctx, &ridge, &cut_short);
    if (options->picture)
        answer->member = member_of(ctx, problem, &ridge, norm, options);
}

static ckn_answer solve(ckn_ctx *ctx, const ckn_problem *problem, const ckn_norm_options *options)
{
    attempt rough = options->digits == 0 ? in_float64(ctx, problem, options) : (attempt){0};
    ckn_answer answer = rough.answer;
    if (ckn_ok(ctx) && (options->digits > 0 || is_in_doubt(problem, &rough))) {
        ckn_wanted wanted = problem->wanted;
        wanted.modes = options->curve || options->within > 0;
        ckn_norm_options asked = *options;
        asked.within = rough.lacks_prices ? 0 : options->within; /* the whole budget for a price */
        const ckn_precise_result precise =
            ckn_solve_precisely(ctx, problem, wanted, &asked, &rough.solution);
        if (precise.end == CKN_PRECISE_SOLVED) {
            answer = attempt_of(ctx, precise.problem, precise.solution, options).answer;
            if (answer.norm.membership == CKN_UNDETERMINED && answer.remedy == CKN_SETTING_NONE)
                answer.norm.reason = "the rounding of the given numbers leaves no digit of the "
                                     "norm; a formula has none";
        } else {
            if (options->digits > 0)
                rough = in_float64(ctx, problem, options);
            give_up(ctx, problem, &precise, &rough);
            answer = rough.answer;
        }
    }

    const bool blurred = problem->rounding > 0 || !ckn_is_known(answer.norm.nearest);
    if (!problem->exact && blurred && with_modes(ctx, problem, &rough.solution))
        ckn_allow_for_rounding(ctx, problem, &rough.solution, &answer);
    add_prices(ctx, problem, options, &rough.solution, &answer);
    return answer;
}

/* A formula with a step that cannot be decided has no known values, which is an answer. */
static ckn_answer undecided(ckn_ctx *ctx, const ckn_function *f)
{
    char cause[1024];
    ckn_take_error(ctx, cause, sizeof cause);
    ckn_answer answer = ckn_open_answer(CKN_EXACT, ckn_format(ctx, "%s", cause));
    answer.formula = f->formula ? f->formula : "";
    return answer;
}

ckn_answer ckn_answer_by_blocks(ckn_ctx *ctx, ckn_problem *problem, const ckn_question *question)
{
    if (ckn_is_undecided(ctx))
        return undecided(ctx, question->f);
    if (!problem || !ckn_ok(ctx))
        return (ckn_answer){0};

    ckn_sharpen_target(ctx, problem);
    ckn_answer answer = solve(ctx, problem, &question->options);
    const ckn_blocks *blocks = problem->blocks;
    answer.formula = problem->formula ? problem->formula->understood : "";
    answer.complexity =
        ckn_value_times(answer.norm.squared, blocks->log_trace, blocks->trace_error);
    answer.nearest_complexity =
        ckn_value_times(answer.norm.nearest, blocks->log_trace, blocks->trace_error);
    return answer;
}
