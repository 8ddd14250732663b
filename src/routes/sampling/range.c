#include "routes/sampling/range.h"
#include "base/linalg.h"

/* Each end of a range allows for so many standard errors. */
static const double STANDARD_ERRORS = 2.5;
/* The fits' errors fall from the first of these towards the second, beyond the distance. */
static const double LARGEST_ERROR = 0.97;
static const double LEAST_ERROR = 2e-4;

enum { DIGITS_OF_AN_END = 3 };

ckn_ridge_path ckn_ridge_path_new(const ckn_ridge *ridge, double least_log_rho)
{
    ckn_ridge_path path = {.log_unit = ridge->log_unit};
    const double first = log(LARGEST_ERROR / (1 - LARGEST_ERROR));
    const double step = (log(LEAST_ERROR) - first) / (CKN_RIDGE_FITS - 1);
    for (double log_rho = HUGE_VAL;
         ridge->count > 0 && path.count < CKN_RIDGE_FITS && log_rho > least_log_rho;) {
        const double share = 1 / (1 + exp(-first - step * path.count));
        log_rho = ckn_ridge_penalty(ridge, ridge->distance + (1 - ridge->distance) * share);
        path.fits[path.count++].log_rho = fmax(log_rho, least_log_rho);
    }
    return path;
}

void ckn_set_unseen_error(ckn_ridge_fit *fit, ckn_mat squared_residuals, ckn_mat squared_values)
{
    if (!squared_residuals.data || !squared_values.data)
        return;

    double missed = 0;
    double energy = 0;
    for (int i = 0; i < squared_values.cols; i++) {
        missed += squared_residuals.data[i];
        energy += squared_values.data[i];
    }

    double scatter = 0;
    for (int i = 0; i < squared_values.cols; i++)
        scatter += pow(squared_residuals.data[i] / missed - squared_values.data[i] / energy, 2);
    fit->error = sqrt(missed / energy);
    fit->noise = missed > 0 ? sqrt(scatter) / 2 : 0;
}

/* The cheapest member's error is taken to be as noisy as that of the first fit which is so near. */
static double log_low_end(const ckn_ridge_path *path, double error)
{
    double noise = 0;
    for (int t = 0; t < path->count && (t == 0 || path->fits[t - 1].error > error); t++)
        noise = path->fits[t].noise;

    double best = CKN_LOG_ZERO;
    for (const ckn_ridge_fit *fit = path->fits; fit < path->fits + path->count; fit++) {
        const double margin = fit->overlap - error * (1 + STANDARD_ERRORS * noise) * fit->residual;
        if (margin > 0)
            best = fmax(best, 2 * log(margin) - fit->log_reach);
    }
    return best;
}

/* A mixture of two fits has at most the same mixture of their errors and of their norms. */
static double log_high_end(const ckn_ridge_path *path, double error)
{
    double error_before = 1;
    double log_before = CKN_LOG_ZERO;
    for (const ckn_ridge_fit *fit = path->fits; fit < path->fits + path->count; fit++) {
        const double own = fit->error * (1 + STANDARD_ERRORS * fit->noise);
        if (own <= error) {
            const double share = (error_before - error) / (error_before - own);
            return 2 * ckn_log_add(log(share) + fit->log_norm / 2, log1p(-share) + log_before / 2);
        }
        if (own < error_before) {
            error_before = own;
            log_before = fit->log_norm;
        }
    }
    return NAN;
}

static ckn_value end_of(const ckn_ridge_path *path, double log_value)
{
    if (!isfinite(log_value))
        return CKN_UNKNOWN_VALUE;
    return (ckn_value){(log_value + path->log_unit) / M_LN10, DIGITS_OF_AN_END, CKN_ESTIMATED};
}

/* The list ends with the first range that has no upper end. */
static ckn_error_prices ranges_at(ckn_ctx *ctx, const ckn_ridge_path *path, ckn_errors errors)
{
    ckn_error_prices prices = {.items = CKN_NEW(ctx, ckn_error_price, errors.count)};
    for (int i = 0; prices.items && i < errors.count; i++) {
        const double high = log_high_end(path, errors.items[i]);
        const double low = log_low_end(path, errors.items[i]);
        if (isfinite(low) || isfinite(high))
            prices.items[prices.count++] = (ckn_error_price){
                errors.items[i], end_of(path, fmin(low, high)), end_of(path, high)};
        if (isnan(high))
            break;
    }
    return prices;
}

void ckn_add_price_ranges(ckn_ctx *ctx, const ckn_ridge_path *path, const ckn_norm_options *options,
                          ckn_answer *answer)
{
    answer->within = ranges_at(ctx, path, ckn_errors_within(options));
    answer->curve = ranges_at(ctx, path, ckn_errors_of_curve(0));
}

/* The residual of fit t has rho^2 / (lambda_i + rho^2) of y's part along eigenvector i. */
static ckn_mat shares_left(ckn_ctx *ctx, const ckn_ridge *ridge, ckn_ridge_path *path)
{
    const ckn_mat shares = ckn_mat_new(ctx, path->count, ridge->count);
    for (int t = 0; t < shares.rows; t++) {
        ckn_ridge_fit *fit = &path->fits[t];
        const double penalty = exp(2 * fit->log_rho);
        double reach = 0;
        for (int i = 0; i < ridge->count; i++) {
            const double value = exp(2 * ridge->modes[i].log_sigma);
            const double share = CKN_AT(shares, t, i) = penalty / (value + penalty);
            fit->overlap += share * ridge->modes[i].energy;
            fit->residual += share * share * ridge->modes[i].energy;
            reach += value * share * share * ridge->modes[i].energy;
        }
        fit->error = fit->residual = sqrt(fit->residual);
        fit->log_reach = log(reach);
        fit->log_norm = log(reach) - 4 * fit->log_rho;
    }
    return shares;
}

/* Left out, signal i has its residual over the entry (i, i) of rho^2 (K + rho^2)^-1. */
static void leave_one_out(ckn_ctx *ctx, ckn_mat vectors, ckn_mat parts, ckn_mat y, ckn_mat shares,
                          ckn_ridge_path *path)
{
    const ckn_mat weighted = ckn_mat_copy(ctx, shares);
    for (int i = 0; i < ckn_mat_size(weighted); i++)
        weighted.data[i] *= parts.data[i % weighted.cols];
    const ckn_mat residuals = ckn_mul(ctx, weighted, vectors);

    for (int i = 0; i < ckn_mat_size(vectors); i++)
        vectors.data[i] *= vectors.data[i];
    const ckn_mat diagonals = ckn_mul(ctx, shares, vectors);
    for (int i = 0; i < ckn_mat_size(diagonals); i++)
        residuals.data[i] = pow(residuals.data[i] / diagonals.data[i], 2);
    for (int i = 0; i < y.rows; i++)
        y.data[i] *= y.data[i];
    for (int t = 0; t < diagonals.rows; t++)
        ckn_set_unseen_error(&path->fits[t], ckn_mat_rows(residuals, t, 1), ckn_mat_as_row(y));
}

/* The most by which its entries' errors move an eigenvalue of the weighted Gram matrix. */
static double error_of_gram(const ckn_signal_error *errors, ckn_mat roots, double unit)
{
    double size = 0;
    double error = 0;
    for (int i = 0; i < roots.cols; i++) {
        size = hypot(size, ldexp(errors[i].size, errors[i].exponent) * roots.data[i]);
        error = hypot(error, ldexp(errors[i].error, errors[i].exponent) * roots.data[i]);
    }
    return 2 * size / unit * error;
}

ckn_ridge_path ckn_ridge_path_of_gram(ckn_ctx *ctx, ckn_mat gram, const ckn_signal_error *errors,
                                      ckn_mat y, ckn_mat probabilities)
{
    const int count = gram.rows;
    const double unit = ckn_mat_max(gram);
    const ckn_mat roots = ckn_mat_new(ctx, 1, count);
    y = ckn_mat_copy(ctx, y);
    if (!ckn_ok(ctx) || !isnormal(unit) || !isnormal(ckn_mat_max(y)))
        return (ckn_ridge_path){0};

    for (int i = 0; i < count; i++)
        roots.data[i] = sqrt(probabilities.data ? probabilities.data[i] : 1.0 / count);
    const double of_entries = error_of_gram(errors, roots, unit);
    if (!isfinite(of_entries))
        return (ckn_ridge_path){0};

    for (int i = 0; i < count * count; i++)
        gram.data[i] *= roots.data[i / count] * roots.data[i % count] / unit;
    ckn_scale_rows(y, roots.data);
    const double size = ckn_mat_norm(y);
    y = ckn_mat_scaled(ctx, 1 / size, y);

    ckn_progress(ctx, "prices", 0);
    const ckn_eigen eigen = ckn_eigen_in_place(ctx, gram);
    const ckn_mat parts = ckn_mul(ctx, eigen.vectors, y);
    const ckn_ridge ridge = {.count = count,
                             .modes = CKN_NEW(ctx, ckn_mode, count),
                             .log_unit = 2 * log(size) - log(unit)};
    ckn_progress(ctx, "prices", 1);
    if (!ckn_ok(ctx))
        return (ckn_ridge_path){0};

    /* Rounding may hide eigenvalues up to the level and the entries' error, so no fit uses them and
     * the low end allows for them. */
    const double level = ckn_rounding_level(count, count) * eigen.values.data[0];
    for (int i = 0; i < count; i++)
        ridge.modes[i] = (ckn_mode){.log_sigma = log(fmax(eigen.values.data[i], level)) / 2,
                                    .energy = pow(parts.data[i], 2)};
    const double above_rounding = 1e3; /* the entries' error is a worst case, and needs no margin */
    const double least_penalty = fmax(above_rounding * level, of_entries);
    ckn_ridge_path path = ckn_ridge_path_new(&ridge, log(least_penalty) / 2);

    const ckn_mat shares = shares_left(ctx, &ridge, &path);
    for (ckn_ridge_fit *fit = path.fits; fit < path.fits + path.count; fit++)
        fit->log_reach = ckn_log_add(fit->log_reach, log(of_entries) + 2 * log(fit->residual));
    if (!probabilities.data)
        leave_one_out(ctx, eigen.vectors, parts, y, shares, &path);
    return path;
}
