/* Fourier symbols. An FFT of the taps loses everything under 1e-16, so closed forms are used
 * wherever there is one, and a zero is only reported when it is proven. */
#include "base/ball.h"
#include "base/logarithm.h"
#include "operator/filter.h"
#include "operator/op.h"

#include <float.h>

static const ckn_symbol ZERO = {CKN_LOG_ZERO, 1, 0};

/* sin(pi k W / n) / (W sin(pi k / n)); an even box is centred on 1/2. */
static ckn_symbol box(int width, int k, int n)
{
    if (k == 0)
        return (ckn_symbol){0, 1, 0};
    const double above = cimag(ckn_root((long)k * width, 2 * n));
    if (above == 0)
        return ZERO;
    const double value = above / (width * cimag(ckn_root(k, 2 * n)));
    const double complex centre = width % 2 ? 1 : ckn_root(-k, 2 * n);
    return (ckn_symbol){log(fabs(value)), copysign(1, value) * centre, 16 * DBL_EPSILON};
}

/* log sum_m exp(-2 pi^2 sigma^2 (f + m)^2), by Poisson summation */
static double log_theta(double sigma, double f)
{
    double sum = CKN_LOG_ZERO;
    for (int m = -6; m <= 6; m++)
        sum = ckn_log_add(sum, -2 * pow(M_PI * sigma * (f + m), 2));
    return sum;
}

static ckn_symbol gaussian(double sigma, double log_total, int k, int n)
{
    const double log_size = log_theta(sigma, (double)ckn_min(k, n - k) / n) - log_total;
    return (ckn_symbol){log_size, 1, (8 + 6 * fabs(log_size)) * DBL_EPSILON};
}

/* With whole taps, the values at the frequencies that share a gcd with n are conjugate algebraic
 * integers. Their product is whole, so if all are far below 1 they are all exactly 0. */
static void prove_zeros(ckn_ctx *ctx, ckn_symbol *symbol, int n)
{
    bool *visible = CKN_NEW(ctx, bool, n + 1);
    if (!visible)
        return;
    for (int k = 0; k < n; k++)
        visible[n_gcd((ulong)n, (ulong)k)] |= symbol[k].error < 1;
    for (int k = 0; k < n; k++)
        if (!visible[n_gcd((ulong)n, (ulong)k)])
            symbol[k] = ZERO;
}

static void transform(ckn_ctx *ctx, const ckn_filter *filter, int n, ckn_symbol *symbol)
{
    const ckn_cmat values = ckn_cmat_from(ctx, ckn_filter_values(ctx, filter, n));
    double mass = filter->taps ? 0 : 1;
    for (int i = 0; filter->taps && i < filter->width; i++)
        mass += fabs(filter->taps[i]);
    const double noise = (4 + log2(n) / 2) * DBL_EPSILON * mass;
    ckn_fft_rows(ctx, values, CKN_FORWARD, 1);
    for (int k = 0; k < values.cols; k++) {
        const double size = cabs(values.data[k]);
        symbol[k] = size > noise ? (ckn_symbol){log(size), values.data[k] / size, noise / size}
                                 : (ckn_symbol){log(noise), 1, 1};
    }
    if (ckn_filter_is_decimal(filter, 1e9))
        prove_zeros(ctx, symbol, n);
}

ckn_symbol *ckn_filter_symbol(ckn_ctx *ctx, const ckn_filter *filter, int n)
{
    if (!ckn_given(ctx, filter, "filter") || !ckn_length_check(ctx, n))
        return NULL;
    ckn_symbol *symbol = CKN_NEW(ctx, ckn_symbol, n);
    if (!symbol)
        return NULL;
    if (filter->kind == CKN_FILTER_BOX || filter->kind == CKN_FILTER_GLOBAL) {
        for (int k = 0; k < n; k++)
            symbol[k] = box(filter->kind == CKN_FILTER_BOX ? filter->width : n, k, n);
    } else if (filter->kind == CKN_FILTER_GAUSS && filter->sigma >= 0.4) {
        /* Below that width the symbol stays near 1 and Poisson's sum is the slow one. */
        const double log_total = log_theta(filter->sigma, 0);
        for (int k = 0; k < n; k++)
            symbol[k] = gaussian(filter->sigma, log_total, k, n);
    } else {
        transform(ctx, filter, n, symbol);
    }
    return ckn_ok(ctx) ? symbol : NULL;
}

double ckn_symbol_spread(const ckn_symbol *symbol, int n)
{
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (int k = 0; k < n; k++)
        if (!isinf(symbol[k].log_size)) {
            low = fmin(low, symbol[k].log_size);
            high = fmax(high, symbol[k].log_size);
        }
    return low <= high ? high - low : 0;
}

/* Adds a positive term, given by its logarithm and relative error, to a positive sum. */
static void accumulate(ckn_symbol *sum, double log_term, double error)
{
    if (isinf(log_term))
        return;
    const double total = ckn_log_add(sum->log_size, log_term);
    sum->error = sum->error * exp(sum->log_size - total) + error * exp(log_term - total);
    sum->log_size = total;
}

ckn_symbol *ckn_pool_energy(ckn_ctx *ctx, const ckn_symbol *symbol, int n, int stride)
{
    if (!ckn_stride_check(ctx, n, stride))
        return NULL;
    const int m = n / stride;
    ckn_symbol *energy = CKN_NEW(ctx, ckn_symbol, m);
    for (int j = 0; energy && j < m; j++) {
        energy[j] = ZERO;
        for (int k = j; k < n; k += m)
            accumulate(&energy[j], 2 * symbol[k].log_size - log(stride), 2 * symbol[k].error);
    }
    return energy;
}

ckn_mat ckn_filter_spectrum(ckn_ctx *ctx, const ckn_filter *filter, int n)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_symbol *symbol = ckn_filter_symbol(ctx, filter, n);
    const ckn_mat spectrum = ckn_mat_new(ctx, n / 2 + 1, 2);
    for (int k = 0; k < spectrum.rows; k++) {
        CKN_AT(spectrum, k, 0) = symbol[k].log_size / M_LN10;
        CKN_AT(spectrum, k, 1) = symbol[k].error;
    }
    return ckn_scope_keep(ctx, scope, spectrum);
}

/* E^T E is the entrywise square of A A^T, so its symbol is a convolution of positive terms. */
ckn_mat ckn_interaction_spectrum(ckn_ctx *ctx, const ckn_filter *filter, int n, int stride)
{
    enum { LONGEST = 2048 };
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_symbol *energy = ckn_pool_energy(ctx, ckn_filter_symbol(ctx, filter, n), n, stride);
    if (n > LONGEST)
        ckn_fail(ctx, CKN_ERR_LIMIT, "the length %d is past the limit for pairs; use at most %d", n,
                 LONGEST);
    if (!ckn_ok(ctx))
        return (ckn_mat){0};
    const int m = n / stride;
    const ckn_mat spectrum = ckn_mat_new(ctx, m / 2 + 1, 2);
    for (int j = 0; j < spectrum.rows; j++) {
        ckn_symbol square = ZERO;
        for (int k = 0; k < m; k++) {
            const ckn_symbol other = energy[ckn_wrap(j - k, m)];
            accumulate(&square, energy[k].log_size + other.log_size - log(m),
                       energy[k].error + other.error);
        }
        CKN_AT(spectrum, j, 0) = square.log_size / (2 * M_LN10);
        CKN_AT(spectrum, j, 1) = square.error / 2;
    }
    return ckn_scope_keep(ctx, scope, spectrum);
}
