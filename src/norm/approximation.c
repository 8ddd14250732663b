/* The least norm for each allowed error, from ridge solutions over a range of penalties. */
#include "norm/solution.h"

/* Penalties further from every mode, in logarithms, change nothing that a double holds. */
static const double MARGIN = 20;
/* A distance under this is rounding. */
static const double NO_DISTANCE = 1e-10;
/* A penalty must be so many times the largest mode that may be wrong or missing. */
enum { ABOVE_UNRESOLVED = 10 };

/* Rows of log sigma and energy, for the modes that have any. */
static ckn_mat used_modes(ckn_ctx *ctx, const ckn_solution *solution)
{
    ckn_mat modes = ckn_mat_new(ctx, solution->total.modes, 2);
    modes.rows = 0;
    for (int index = 0; modes.data && index < solution->blocks; index++)
        for (int i = 0; i < solution->tallies[index].modes; i++) {
            const ckn_mode *mode = &solution->modes[(long)index * solution->mode_room + i];
            if (mode->energy == 0 || !isfinite(mode->log_sigma))
                continue;
            CKN_AT(modes, modes.rows, 0) = mode->log_sigma;
            CKN_AT(modes, modes.rows++, 1) = mode->energy;
        }
    return modes;
}

/* With the penalty rho^2, each mode keeps the share rho^2 / (sigma^2 + rho^2) as error. */
static double misfit(ckn_mat modes, double log_rho)
{
    double sum = 0;
    for (int i = 0; i < modes.rows; i++) {
        const double kept = 1 / (1 + exp(2 * (CKN_AT(modes, i, 0) - log_rho)));
        sum += kept * kept * CKN_AT(modes, i, 1);
    }
    return sum;
}

static double log_cost(ckn_mat modes, double log_rho)
{
    double sum = CKN_LOG_ZERO;
    for (int i = 0; i < modes.rows; i++) {
        const double log_sigma = CKN_AT(modes, i, 0);
        const double log_factor = log_sigma - ckn_log_add(2 * log_sigma, 2 * log_rho);
        sum = ckn_log_add(sum, 2 * log_factor + log(CKN_AT(modes, i, 1)));
    }
    return sum;
}

static double penalty_for(ckn_mat modes, double wanted)
{
    const double resolution = 1e-11;
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (int i = 0; i < modes.rows; i++) {
        low = fmin(low, CKN_AT(modes, i, 0) - MARGIN);
        high = fmax(high, CKN_AT(modes, i, 0) + MARGIN);
    }

    while (high - low > resolution * fmax(1, fabs(low))) {
        const double middle = (low + high) / 2;
        if (misfit(modes, middle) > wanted)
            high = middle;
        else
            low = middle;
    }
    return low;
}

static double distance_of(const ckn_solution *solution)
{
    const double missed = exp(solution->total.log_residual / 2);
    return missed > NO_DISTANCE ? missed : 0;
}

/* log10 of the least squared norm at this error; NaN where rounding would decide it. */
static double cost_at(const ckn_solution *solution, ckn_mat modes, double error)
{
    const double distance = distance_of(solution);
    const double log_rho = penalty_for(modes, (error - distance) * (error + distance));
    if (log_rho < solution->total.log_unresolved + log(ABOVE_UNRESOLVED))
        return NAN;
    return (log_cost(modes, log_rho) + 2 * solution->log_size - solution->log_unit) / M_LN10;
}

ckn_mat ckn_costs_within(ckn_ctx *ctx, const ckn_solution *solution)
{
    static const double errors[] = {CKN_WIDEST_ERROR, 0.01, 0.001};
    const ckn_mat modes = used_modes(ctx, solution);
    ckn_mat table = ckn_mat_new(ctx, CKN_LENGTH(errors), 2);
    table.rows = 0;
    for (int i = 0; table.data && modes.rows > 0 && i < CKN_LENGTH(errors); i++) {
        const double cost =
            errors[i] > distance_of(solution) ? cost_at(solution, modes, errors[i]) : (double)NAN;
        if (isnan(cost))
            break;
        CKN_AT(table, i, 0) = errors[i];
        CKN_AT(table, table.rows++, 1) = cost;
    }
    return table;
}

ckn_mat ckn_curve_of(ckn_ctx *ctx, const ckn_solution *solution, bool *cut_short)
{
    static const double steps[] = {0.9,  0.8,  0.7,  0.6,  0.5,  0.4,  0.3,  0.2,  0.1,
                                   0.05, 0.02, 0.01, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8};
    const ckn_mat modes = used_modes(ctx, solution);
    const double distance = distance_of(solution);
    ckn_mat curve = ckn_mat_new(ctx, CKN_LENGTH(steps), 2);
    *cut_short = false;

    /* Outside the space, the same steps lead from an error of 1 down to the distance. */
    int rows = 0;
    for (;
         modes.rows > 0 && 1 - distance > 10 * NO_DISTANCE && rows < curve.rows && ckn_proceed(ctx);
         rows++) {
        const double error = distance + (1 - distance) * steps[rows];
        CKN_AT(curve, rows, 0) = error;
        CKN_AT(curve, rows, 1) = cost_at(solution, modes, error);
        *cut_short = isnan(CKN_AT(curve, rows, 1));
        if (*cut_short)
            break;
    }
    curve.rows = rows;
    return curve;
}
