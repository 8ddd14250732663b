#include "solve/member.h"
#include "solve/solve.h"

/* The ridge solution with this error stands for f, if it has nearly all of f's squared norm. */
static const double NEARLY_F = 1e-6;
static const double NEARLY_ALL = 0.99;
/* Under this share of the largest mode, a penalty leaves the map to rounding. */
static const double LEAST_PENALTY = 1e-11;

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

ckn_member_map ckn_member_of(ckn_ctx *ctx, const ckn_problem *problem, const ckn_ridge *ridge,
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
