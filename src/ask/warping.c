#include "ask/warping.h"
#include "blocks/warped_modes.h"
#include "solve/approximation.h"
#include "solve/block_answer.h"
#include "solve/solve.h"
#include "solve/term_problem.h"
#include "solve/verdict.h"

#include <float.h>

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
                            isinf(log_trace) ? CKN_LOG_ZERO : log(options->warp) - log_trace,
                        .warp_error = problem->blocks->trace_error};
}

/* E (f(L x) - f(x))^2 over E f^2, from f's own terms. */
static double roughness_of_target(ckn_ctx *ctx, const ckn_problem *problem)
{
    const ckn_term_orbits *terms = &problem->terms->orbits;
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

double ckn_eigenvalue_error(const ckn_solution *solution, const ckn_mode *mode)
{
    return mode->error + 4 * (1 + fabs(2 * mode->log_sigma + solution->log_unit)) * DBL_EPSILON;
}

ckn_trace ckn_trace_of_modes(const ckn_solution *solution)
{
    const double most_hidden = (double)solution->layout->orbits * solution->layout->tail->length;
    double log_sum = CKN_LOG_ZERO;
    double log_error = 2 * solution->total.log_unresolved + log(most_hidden);
    for (int index = 0; index < solution->blocks; index++)
        for (int i = 0; i < solution->tallies[index].modes; i++) {
            const ckn_mode *mode = ckn_mode_at(solution, index, i);
            const double log_term = log(mode->twins) + 2 * mode->log_sigma;
            log_sum = ckn_log_add(log_sum, log_term);
            log_error =
                ckn_log_add(log_error, log_term + log(ckn_eigenvalue_error(solution, mode)));
        }
    return (ckn_trace){log_sum + solution->log_unit, isinf(log_sum) ? 0 : exp(log_error - log_sum)};
}

/* The penalty is a float64. Its error comes from the trace, and from that of the function which it
 * measures: f itself or, outside the space, the member that float64 finds. */
static void add_penalty(ckn_ctx *ctx, const ckn_problem *problem, const ckn_solution *modes,
                        ckn_answer *answer, ckn_warping *warping)
{
    const ckn_norm *norm = &answer->norm;
    const ckn_value plain = norm->nearest;
    const bool inside = ckn_is_known(norm->squared);
    const bool invariant = inside && problem->pieces->invariant;
    const double roughness = invariant ? 0
                             : inside  ? roughness_of_target(ctx, problem)
                                       : modes->total.roughness;
    const double log_unit = modes->wanted.log_warp + 2 * problem->target.log_size;
    const double log_penalty = log_unit + log(roughness);
    const double log_sum = ckn_log_add(plain.log10_value * M_LN10, log_penalty);

    double off = invariant ? 0 : problem->target.level + problem->rounding;
    for (int index = 0; !inside && index < modes->blocks; index++)
        for (int i = 0; i < modes->tallies[index].modes; i++) {
            const ckn_mode *mode = ckn_mode_at(modes, index, i);
            off += sqrt(mode->energy) * mode->error;
        }
    if (!inside && modes->total.log_unresolved > CKN_LOG_ZERO)
        off = 1;

    const double penalty_error =
        roughness * problem->blocks->trace_error + 4 * off * (sqrt(roughness) + off);
    const double rounding = 4 * (2 + fabs(log_sum)) * DBL_EPSILON;
    const double error = exp(log_unit + log(penalty_error) - log_sum) + rounding;
    warping->plain = warping->penalty = plain;
    warping->penalty.log10_value = log_penalty / M_LN10;
    if (isinf(log_unit) || invariant || isinf(log_sum))
        return;

    const ckn_value sum = {log_sum / M_LN10, plain.digits, plain.relation};
    ckn_set_nearest(ctx, answer, ckn_value_blurred(sum, error));
    answer->method.certified = false;
    warping->penalty.digits = norm->nearest.digits;
    if (!ckn_is_known(norm->nearest)) {
        warping->penalty = CKN_UNKNOWN_VALUE;
        ckn_leave_open(answer, "rounding leaves no digit of the warping's penalty");
    }
}

ckn_answer ckn_warped_answer(ckn_ctx *ctx, ckn_problem *problem, const ckn_question *question)
{
    ckn_question plain = *question;
    plain.options.curve = plain.options.decomposition = plain.options.picture = false;
    plain.options.within = 0;
    ckn_answer answer = ckn_answer_by_blocks(ctx, problem, &plain);
    ckn_warping *warping = CKN_NEW(ctx, ckn_warping, 1);
    if (!warping)
        return answer;

    *warping = (ckn_warping){question->options.warp, CKN_UNKNOWN_VALUE, CKN_UNKNOWN_VALUE};
    answer.warping = warping;
    if (!problem)
        return answer;

    /* A price needs the distance from these very modes, since their errors offset each other. */
    ckn_wanted wanted = ckn_all_modes(ctx, problem, &question->options);
    wanted.distance = true;
    const ckn_solution modes = ckn_solve(ctx, problem->blocks, &problem->target, wanted);
    if (!ckn_ok(ctx))
        return answer;

    const ckn_norm *norm = &answer.norm;
    if (!ckn_target_is_accurate(&problem->target)) {
        ckn_set_nearest(ctx, &answer, CKN_UNKNOWN_VALUE);
        ckn_leave_open(&answer,
                       "the function's parts cancel until rounding hides the warping's penalty");
    }
    if (ckn_is_known(norm->nearest))
        add_penalty(ctx, problem, &modes, &answer, warping);
    const ckn_trace trace = ckn_trace_of_modes(&modes);
    answer.complexity = ckn_value_times(norm->squared, trace.log_value, trace.error);
    answer.nearest_complexity = ckn_value_times(norm->nearest, trace.log_value, trace.error);

    ckn_ridge ridge =
        ckn_ridge_of(ctx, &modes, problem->target.level + problem->rounding, CKN_EXACT);
    if (!ckn_is_known(norm->nearest) || ridge.log_unresolved > CKN_LOG_ZERO)
        ridge.count = 0;

    bool cut_short = false;
    answer.within = ckn_prices_within(ctx, &ridge, &question->options);
    if (question->options.curve || question->options.picture)
        answer.curve = ckn_price_curve(ctx, &ridge, &cut_short);
    return answer;
}
