/* Eigenvalues of patch kernels on the sphere. Closed forms keep their relative accuracy far below
 * the level at which quadrature gives only rounding. */
#include "base/logarithm.h"
#include "kernel/ball_kernel.h"

#include <gsl/gsl_sf_gamma.h>
#include <math.h>

/* log |E[t^j P_k(t)]|, for t a coordinate of a uniform point and j - k even. The same expression
 * with j = 1 gives twice the coefficient of max(t, 0) for every even k. */
static double log_moment(int d, int j, int k)
{
    return gsl_sf_lngamma(0.5 * d) + gsl_sf_lngamma(j + 1) - j * M_LN2 -
           gsl_sf_lngamma(0.5 * (j - k) + 1) - gsl_sf_lngamma(0.5 * (j + k + d));
}

static double log_eigenvalue(const ckn_kernel *kernel, int d, int k)
{
    /* kappa = 2 d E[max(<w, z>, 0) max(<w, z'>, 0)] over w on the sphere */
    if (kernel->kind == CKN_KERNEL_RELU)
        return k > 1 && k % 2 ? CKN_LOG_ZERO : log(0.5 * d) + 2 * log_moment(d, 1, k);
    /* The coefficients of exp are Poisson probabilities, negligible far above their mean. */
    const int last = kernel->kind == CKN_KERNEL_EXP
                         ? k + 60 + (int)(kernel->rate + 12 * sqrt(kernel->rate))
                         : kernel->degree;
    double sum = CKN_LOG_ZERO;
    for (int j = k; j <= last; j += 2)
        sum = ckn_log_add(sum, ckn_kappa_log_coefficient(kernel, j) + log_moment(d, j, k));
    return sum;
}

/* The homogeneous polynomials of degree k, less those of degree k - 2. Exact up to 2^53. */
static double multiplicity(int d, int k)
{
    fmpz_t all;
    fmpz_t lower;
    fmpz_init(all);
    fmpz_init(lower);
    fmpz_bin_uiui(all, (ulong)(k + d - 1), (ulong)k);
    if (k >= 2)
        fmpz_bin_uiui(lower, (ulong)(k + d - 3), (ulong)(k - 2));
    fmpz_sub(all, all, lower);

    const double count = fmpz_get_d(all);
    fmpz_clear(all);
    fmpz_clear(lower);
    return count;
}

ckn_mat ckn_kernel_spectrum(ckn_ctx *ctx, const ckn_kernel *kernel, int dimension, int degrees)
{
    enum { MOST_DIMENSIONS = 256, MOST_DEGREES = 1024 };
    ckn_given(ctx, kernel, "kernel");
    if (dimension < 1 || dimension > MOST_DIMENSIONS || degrees < 1 || degrees > MOST_DEGREES)
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "%d degrees in dimension %d are out of range; use 1 to %d degrees and a dimension "
                 "from 1 to %d",
                 degrees, dimension, MOST_DEGREES, MOST_DIMENSIONS);
    const ckn_mat spectrum = ckn_mat_new(ctx, degrees, CKN_SPHERE_LOG10 + 1);
    for (int k = 0; k < spectrum.rows; k++) {
        double *row = ckn_mat_row(spectrum, k);
        row[CKN_SPHERE_MULTIPLICITY] = multiplicity(dimension, k);
        row[CKN_SPHERE_LOG10] = row[CKN_SPHERE_MULTIPLICITY] > 0
                                    ? log_eigenvalue(kernel, dimension, k) / M_LN10
                                    : CKN_LOG_ZERO;
        row[CKN_SPHERE_EIGENVALUE] = pow(10, row[CKN_SPHERE_LOG10]);
    }
    return spectrum;
}

/* Gamma(halves / 2), also below 0 for an odd number of halves. */
static void gamma_of_halves(arb_t out, int halves, slong bits)
{
    fmpq_t argument;
    fmpq_init(argument);
    fmpq_set_si(argument, halves, 2);
    arb_gamma_fmpq(out, argument, bits);
    fmpq_clear(argument);
}

/* The moment of log_moment itself. */
static void ball_moment(arb_t out, arb_t scratch, int d, int j, int k, slong bits)
{
    gamma_of_halves(out, d, bits);
    gamma_of_halves(scratch, 2 * j + 2, bits);
    arb_mul(out, out, scratch, bits);
    gamma_of_halves(scratch, j - k + 2, bits);
    arb_div(out, out, scratch, bits);
    gamma_of_halves(scratch, j + k + d, bits);
    arb_div(out, out, scratch, bits);
    arb_mul_2exp_si(out, out, -j);
}

/* Summed over the series of exp, with c its rate, the moments give a Bessel function:
 * exp(-c) c^k / k! 0F1(; k + d / 2; c^2 / 4) times the moment of j = k. */
static void ball_exp_eigenvalue(arb_t out, arb_ptr scratch, arb_srcptr rate, int d, int k,
                                slong bits)
{
    arb_set_d(scratch, k + 0.5 * d);
    arb_sqr(scratch + 1, rate, bits);
    arb_mul_2exp_si(scratch + 1, scratch + 1, -2);
    arb_hypgeom_0f1(out, scratch, scratch + 1, 0, bits);

    arb_exp(scratch, rate, bits);
    arb_div(out, out, scratch, bits);
    arb_pow_ui(scratch, rate, (ulong)k, bits);
    arb_mul(out, out, scratch, bits);
    arb_fac_ui(scratch, (ulong)k, bits);
    arb_div(out, out, scratch, bits);
    ball_moment(scratch, scratch + 1, d, k, k, bits);
    arb_mul(out, out, scratch, bits);
}

static void ball_eigenvalue(arb_t out, arb_ptr scratch, const ckn_ball_kernel *balls, int d, int k)
{
    const ckn_kernel *kernel = balls->kernel;
    const slong bits = balls->bits;
    if (kernel->kind == CKN_KERNEL_EXP)
        ball_exp_eigenvalue(out, scratch, balls->parameters, d, k, bits);

    if (kernel->kind == CKN_KERNEL_RELU && (k == 1 || k % 2 == 0)) {
        ball_moment(out, scratch, d, 1, k, bits);
        arb_sqr(out, out, bits);
        arb_mul_si(out, out, d, bits);
        arb_mul_2exp_si(out, out, -1);
    }

    for (int j = k; j <= kernel->degree; j += 2) {
        if (!kernel->series && j < kernel->degree)
            continue;
        ball_moment(scratch, scratch + 1, d, j, k, bits);
        if (kernel->series)
            arb_mul(scratch, scratch, balls->parameters + j, bits);
        arb_add(out, out, scratch, bits);
    }
}

arb_ptr ckn_ball_kernel_spectrum(ckn_ctx *ctx, const ckn_kernel *kernel, int dimension, int first,
                                 int last, slong bits)
{
    const ckn_ball_kernel balls = ckn_ball_kernel_of(ctx, kernel, bits);
    arb_ptr eigenvalues = ckn_balls(ctx, last + 1, bits);
    arb_ptr scratch = ckn_balls(ctx, 2, bits);
    for (int k = first; k <= last && ckn_proceed(ctx); k++)
        ball_eigenvalue(eigenvalues + k, scratch, &balls, dimension, k);
    return ckn_ok(ctx) ? eigenvalues : NULL;
}
