#include "solve/approximation.h"

/* Penalties further from every mode, in logarithms, change nothing that a double holds. */
static const double MARGIN = 20;
/* A distance under this does not move the errors of a curve. */
static const double NO_DISTANCE = 1e-10;
/* Of the search for a penalty, relative to its logarithm. */
static const double RESOLUTION = 1e-11;
/* A penalty must be so many times the largest mode that may be wrong or missing. */
enum { ABOVE_UNRESOLVED = 10 };

ckn_ridge ckn_ridge_of(ckn_ctx *ctx, const ckn_solution *solution, double level,
                       ckn_relation relation)
{
    const ckn_tally *total = &solution->total;
    const bool member = total->residual == CKN_RESIDUAL_ZERO && isinf(total->log_residual);
    ckn_ridge ridge = {.modes = CKN_NEW(ctx, ckn_mode, total->modes),
                       .distance = exp(total->log_residual / 2),
                       .distance_error = member ? 0 : level,
                       .level = level,
                       .log_unresolved = total->log_unresolved,
                       .log_unit = 2 * solution->log_size - solution->log_unit,
                       .relation = relation};
    for (int index = 0; ridge.modes && index < solution->blocks; index++)
        for (int i = 0; i < solution->tallies[index].modes; i++) {
            const ckn_mode *mode = ckn_mode_at(solution, index, i);
            if (mode->energy > 0 && isfinite(mode->log_sigma))
                ridge.modes[ridge.count++] = *mode;
        }
    return ridge;
}

/* The squared error of a ridge solution, within the space. */
static double misfit(const ckn_ridge *ridge, double log_rho)
{
    double sum = 0;
    for (const ckn_mode *mode = ridge->modes; mode < ridge->modes + ridge->count; mode++) {
        const double kept = 1 / (1 + exp(2 * (mode->log_sigma - log_rho)));
        sum += kept * kept * mode->energy;
    }
    return sum;
}

static double penalty_for(const ckn_ridge *ridge, double wanted_misfit)
{
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (const ckn_mode *mode = ridge->modes; mode < ridge->modes + ridge->count; mode++) {
        low = fmin(low, mode->log_sigma - MARGIN);
        high = fmax(high, mode->log_sigma + MARGIN);
    }

    while (high - low > RESOLUTION * fmax(1, fabs(low))) {
        const double middle = (low + high) / 2;
        if (misfit(ridge, middle) > wanted_misfit)
            high = middle;
        else
            low = middle;
    }
    return low;
}

typedef struct {
    double log_value;
    double error; /* relative, from that of the modes */
} ridge_norm;

/* A(e) is the maximum over rho of sum_i energy_i / (sigma_i^2 + rho^2) - e^2 / rho^2. So each
 * mode's error enters with its share of the norm, and hidden modes by at most their size times e^2
 * / rho^4. The noise eta_i that makes a mode's error also turns it towards what lies outside, which
 * adds 2 distance eta_i x_i / rho^2 for the solution x. Those count as independent. */
static ridge_norm norm_at(const ckn_ridge *ridge, double log_rho, double error)
{
    double log_norm = CKN_LOG_ZERO;
    double log_turned = CKN_LOG_ZERO;
    double log_error = 2 * (ridge->log_unresolved + log(error)) - 4 * log_rho;
    for (const ckn_mode *mode = ridge->modes; mode < ridge->modes + ridge->count; mode++) {
        const double log_factor = mode->log_sigma - ckn_log_add(2 * mode->log_sigma, 2 * log_rho);
        const double log_share = 2 * log_factor + log(mode->energy);
        log_norm = ckn_log_add(log_norm, log_share);
        log_error = ckn_log_add(log_error, log_share + log(mode->error));
        log_turned = ckn_log_add(log_turned, log_share + 2 * (log(mode->error) + mode->log_sigma));
    }
    log_error = ckn_log_add(log_error, log(2 * ridge->distance) + log_turned / 2 - 2 * log_rho);

    /* Using the rest would save up to energy (1 / rho^2 - 1 / (sigma^2 + rho^2)). */
    const double log_usable = -ckn_log_add(0, 2 * (log_rho - ridge->rest.log_sigma));
    log_error = ckn_log_add(log_error, log(ridge->rest.energy) + log_usable - 2 * log_rho);

    const double of_search = 4 * RESOLUTION * fmax(1, fabs(log_rho));
    return (ridge_norm){log_norm, exp(log_error - log_norm) + of_search};
}

double ckn_ridge_penalty(const ckn_ridge *ridge, double error)
{
    return penalty_for(ridge, (error - ridge->distance) * (error + ridge->distance));
}

/* The slope of A is -2 e / rho^2, by which f's own error enters. */
static ckn_value price_at(const ckn_ridge *ridge, double error)
{
    if (ridge->count == 0 || error <= ridge->distance + ridge->distance_error)
        return CKN_UNKNOWN_VALUE;

    const double log_rho = ckn_ridge_penalty(ridge, error);
    if (log_rho < ridge->log_unresolved + log(ABOVE_UNRESOLVED))
        return CKN_UNKNOWN_VALUE;

    const ridge_norm norm = norm_at(ridge, log_rho, error);
    const double of_target = exp(log(4 * error * ridge->level) - 2 * log_rho - norm.log_value);
    return ckn_value_of(norm.log_value + ridge->log_unit, norm.error + of_target, ridge->relation);
}

ckn_error_price ckn_price_of_error(const ckn_ridge *ridge, double error)
{
    const ckn_value price = price_at(ridge, error);
    return (ckn_error_price){error, price.relation == CKN_AT_MOST ? CKN_UNKNOWN_VALUE : price,
                             price};
}

ckn_error_price ckn_price_from_norm(const ckn_norm *norm, double error)
{
    ckn_error_price price = {error, CKN_UNKNOWN_VALUE, CKN_UNKNOWN_VALUE};
    const ckn_value own = norm->squared;
    if (ckn_is_out_of_reach(norm, error))
        price.low = price.high = (ckn_value){HUGE_VAL, 1, CKN_EXACT};
    else if (norm->membership == CKN_INSIDE && ckn_is_known(own) && own.relation != CKN_AT_LEAST)
        price.high = (ckn_value){own.log10_value, own.digits,
                                 isinf(own.log10_value) ? own.relation : CKN_AT_MOST};
    if (price.high.relation == CKN_EXACT)
        price.low = price.high;
    return price;
}

ckn_errors ckn_errors_within(const ckn_norm_options *options)
{
    if (options->within > 0)
        return (ckn_errors){1, {options->within}};
    return (ckn_errors){3, {CKN_WIDEST_ERROR, CKN_USUAL_ERROR, 0.001}};
}

ckn_errors ckn_errors_of_curve(double distance)
{
    ckn_errors errors = {1 - distance > 10 * NO_DISTANCE ? CKN_MOST_PRICES : 0,
                         {0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01, 1e-3, 1e-4,
                          1e-5, 1e-6, 1e-7, 1e-8}};
    for (int i = 0; distance > NO_DISTANCE && i < errors.count; i++)
        errors.items[i] = distance + (1 - distance) * errors.items[i];
    return errors;
}

static ckn_error_prices prices_at(ckn_ctx *ctx, const ckn_ridge *ridge, ckn_errors errors)
{
    ckn_error_prices prices = {.items = CKN_NEW(ctx, ckn_error_price, errors.count)};
    for (; prices.count < errors.count && ckn_proceed(ctx); prices.count++) {
        prices.items[prices.count] = ckn_price_of_error(ridge, errors.items[prices.count]);
        if (!isfinite(prices.items[prices.count].high.log10_value))
            break;
    }
    return prices;
}

ckn_error_prices ckn_prices_within(ckn_ctx *ctx, const ckn_ridge *ridge,
                                   const ckn_norm_options *options)
{
    ckn_error_prices prices = prices_at(ctx, ridge, ckn_errors_within(options));
    if (options->within > 0 && ckn_ok(ctx))
        prices.count = 1;
    return prices;
}

ckn_error_prices ckn_price_curve(ckn_ctx *ctx, const ckn_ridge *ridge, bool *cut_short)
{
    const ckn_errors errors = ckn_errors_of_curve(ridge->count > 0 ? ridge->distance : 1);
    const ckn_error_prices curve = prices_at(ctx, ridge, errors);
    *cut_short = curve.count < errors.count;
    return curve;
}

/* A larger penalty gives the price of a larger error, which is a lower bound too. */
ckn_value ckn_least_norm_within_level(const ckn_ridge *ridge)
{
    enum { SHOWN_DIGITS = 6 };
    const double allowed = ridge->level * ridge->level;
    if (!(misfit(ridge, HUGE_VAL) > allowed))
        return CKN_UNKNOWN_VALUE;

    const double log_rho =
        fmax(penalty_for(ridge, allowed), ridge->log_unresolved + 2 * log(ABOVE_UNRESOLVED));
    const ridge_norm norm =
        norm_at(ridge, log_rho, hypot(ridge->distance, sqrt(misfit(ridge, log_rho))));
    if (!(norm.error < 1))
        return CKN_UNKNOWN_VALUE;

    const double log_bound = norm.log_value + log1p(-norm.error) + ridge->log_unit;
    return (ckn_value){log_bound / M_LN10, SHOWN_DIGITS, CKN_AT_LEAST};
}
