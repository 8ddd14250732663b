#include "norm/curve.h"
#include "base/logarithm.h"

ckn_modes ckn_modes_new(ckn_ctx *ctx, double capacity)
{
    return (ckn_modes){0, ckn_mat_new(ctx, ckn_count(ctx, capacity), 2), CKN_LOG_ZERO};
}

void ckn_modes_add(ckn_modes *modes, double log_sigma, double energy)
{
    if (energy == 0 || modes->count == modes->values.rows)
        return;
    CKN_AT(modes->values, modes->count, 0) = log_sigma;
    CKN_AT(modes->values, modes->count++, 1) = energy;
}

/* With the penalty rho^2, each mode keeps the share rho^2 / (sigma^2 + rho^2) as error. */
static double misfit(const ckn_modes *modes, double log_rho)
{
    double sum = 0;
    for (int i = 0; i < modes->count; i++) {
        const double kept = 1 / (1 + exp(2 * (CKN_AT(modes->values, i, 0) - log_rho)));
        sum += kept * kept * CKN_AT(modes->values, i, 1);
    }
    return sum;
}

static double log_cost(const ckn_modes *modes, double log_rho)
{
    double sum = CKN_LOG_ZERO;
    for (int i = 0; i < modes->count; i++) {
        const double log_sigma = CKN_AT(modes->values, i, 0);
        const double log_factor = log_sigma - ckn_log_add(2 * log_sigma, 2 * log_rho);
        sum = ckn_log_add(sum, 2 * log_factor + log(CKN_AT(modes->values, i, 1)));
    }
    return sum;
}

static double penalty_for(const ckn_modes *modes, double wanted)
{
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (int i = 0; i < modes->count; i++)
        if (isfinite(CKN_AT(modes->values, i, 0))) {
            low = fmin(low, CKN_AT(modes->values, i, 0) - 20);
            high = fmax(high, CKN_AT(modes->values, i, 0) + 20);
        }
    while (high - low > 1e-11 * fmax(1, fabs(low))) {
        const double middle = (low + high) / 2;
        *(misfit(modes, middle) > wanted ? &high : &low) = middle;
    }
    return low;
}

ckn_mat ckn_modes_curve(ckn_ctx *ctx, const ckn_modes *modes, double residual, double log_size)
{
    static const double steps[] = {0.9,  0.8,  0.7,  0.6,  0.5,  0.4,  0.3,  0.2,  0.1,
                                   0.05, 0.02, 0.01, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8};
    ckn_mat curve = ckn_mat_new(ctx, CKN_LENGTH(steps), 2);
    const double distance = residual > 1e-20 ? sqrt(residual) : 0;
    int rows = 0;
    /* Outside the space, the same steps lead from an error of 1 down to the distance. */
    for (; modes->count > 0 && distance < 1 - 1e-9 && rows < curve.rows; rows++) {
        const double error = distance + (1 - distance) * steps[rows];
        const double log_rho = penalty_for(modes, (error - distance) * (error + distance));
        if (!isfinite(log_rho) || log_rho < modes->log_hidden + log(10))
            break;
        CKN_AT(curve, rows, 0) = error;
        CKN_AT(curve, rows, 1) = (log_cost(modes, log_rho) + 2 * log_size) / M_LN10;
    }
    curve.rows = rows;
    return curve;
}
