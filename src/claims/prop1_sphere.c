#include "claims/table.h"

#include <gsl/gsl_integration.h>
#include <gsl/gsl_sf_gegenbauer.h>

enum { DEGREES = 48, NODES = 256, GRID = 4096 };

/* The zonal harmonic with P_k(1) = 1. GSL's Gegenbauer polynomials are wrong on the circle. */
static double zonal(int d, int k, double angle)
{
    const double index = 0.5 * d - 1;
    return d == 2 ? cos(k * angle)
                  : gsl_sf_gegenpoly_n(k, index, cos(angle)) / gsl_sf_gegenpoly_n(k, index, 1);
}

static void release(void *table)
{
    gsl_integration_glfixed_table_free(table);
}

/* The Funk-Hecke integrals, over the angle, in which even relu is smooth. */
static ckn_mat by_quadrature(ckn_ctx *ctx, const ckn_kernel *kernel, int d)
{
    gsl_integration_glfixed_table *table = gsl_integration_glfixed_table_alloc(NODES);
    ckn_adopt(ctx, table, release);
    const ckn_mat sums = ckn_mat_new(ctx, DEGREES, 1);
    double mass = 0;
    for (size_t i = 0; sums.data && i < NODES; i++) {
        double angle = 0;
        double weight = 0;
        gsl_integration_glfixed_point(0, M_PI, i, &angle, &weight, table);
        weight *= pow(sin(angle), d - 2);
        mass += weight;
        const double value = weight * ckn_defined_kappa(ctx, kernel, cos(angle));
        for (int k = 0; k < DEGREES; k++)
            sums.data[k] += value * zonal(d, k, angle);
    }
    return ckn_mat_scaled(ctx, mass > 0 ? 1 / mass : 0, sums);
}

static void check_eigenvalues(ckn_trial *t, const ckn_kernel *kernel, int d, ckn_mat integrals)
{
    const ckn_mat spectrum = ckn_kernel_spectrum(t->ctx, kernel, d, 120);
    ckn_record(t, ckn_mat_gap(ckn_mat_block(t->ctx, spectrum, 0, 0, DEGREES, 1), integrals));
    if (kernel->kind == CKN_KERNEL_RELU) /* whose series converges too slowly to sum */
        return;
    const double angle = ckn_rng_uniform(t->rng, 0.3, 1);
    double rebuilt = 0;
    double without_multiplicities = 0;
    for (int k = 0; k < spectrum.rows; k++) {
        rebuilt += CKN_AT(spectrum, k, 0) * CKN_AT(spectrum, k, 1) * zonal(d, k, angle);
        without_multiplicities += CKN_AT(spectrum, k, 0) * zonal(d, k, angle);
    }
    const double kappa = ckn_defined_kappa(t->ctx, kernel, cos(angle));
    ckn_record(t, fabs(rebuilt - kappa) / ckn_kappa(kernel, 1));
    ckn_record_control(t, 0, fabs(without_multiplicities - kappa) / ckn_kappa(kernel, 1));
}

static ckn_mat on_circle(ckn_ctx *ctx, int count, double step)
{
    const ckn_mat points = ckn_mat_new(ctx, count, 2);
    for (int i = 0; i < points.rows; i++) {
        CKN_AT(points, i, 0) = cos(i * step);
        CKN_AT(points, i, 1) = sin(i * step);
    }
    return points;
}

/* G[u] = sum_i c[u, i] k(z_i, .) for patches on the circle, whose harmonics an FFT gives. */
static void check_on_circle(ckn_trial *t, ckn_layer layer)
{
    ckn_ctx *ctx = t->ctx;
    const ckn_op *pool = ckn_layer_pool(ctx, layer);
    const ckn_mat centres = on_circle(ctx, 4, ckn_rng_uniform(t->rng, 0.5, 1.5));
    const ckn_mat f = ckn_mat_random(ctx, t->rng, ckn_layer_output(layer), centres.rows, 1);
    const ckn_mat c = ckn_op_apply_transpose(ctx, pool, f);
    const ckn_mat unpooled = ckn_mul_tn(ctx, ckn_pinv(ctx, ckn_op_dense(ctx, pool)), c);
    const double by_gram = ckn_mat_dot(
        unpooled, ckn_mul(ctx, unpooled, ckn_kernel_matrix(ctx, layer.kernel, centres, centres)));

    const ckn_mat g = ckn_mul(
        ctx, c,
        ckn_kernel_matrix(ctx, layer.kernel, centres, on_circle(ctx, GRID, 2 * M_PI / GRID)));
    const ckn_cmat harmonics =
        ckn_cmat_from(ctx, ckn_op_apply_transpose(ctx, ckn_op_pinv(ctx, pool), g));
    ckn_fft_rows(ctx, harmonics, CKN_FORWARD, 1.0 / GRID);
    const ckn_mat spectrum = ckn_kernel_spectrum(ctx, layer.kernel, 2, GRID / 4);
    double by_harmonics = 0;
    for (int k = 0; k < spectrum.rows; k++)
        for (int u = 0;
             u < harmonics.rows && CKN_AT(spectrum, k, 0) > 1e-13 * ckn_kappa(layer.kernel, 1); u++)
            by_harmonics +=
                CKN_AT(spectrum, k, 1) * ckn_abs2(CKN_AT(harmonics, u, k)) / CKN_AT(spectrum, k, 0);
    ckn_compare(t, "penalty from Gram matrices", by_gram, "from harmonics", by_harmonics);
}

/* The same G on the sphere in d dimensions. The harmonics of degree k of k(z, .) are its Funk-Hecke
 * integral times a zonal one, and two of those have a zonal one as their product. */
static void check_on_sphere(ckn_trial *t, ckn_layer layer, int d, ckn_mat integrals)
{
    const double negligible = 1e-12;
    const double most_left_out = 1e-9;
    ckn_ctx *ctx = t->ctx;
    const ckn_mat spectrum = ckn_kernel_spectrum(ctx, layer.kernel, d, DEGREES);
    const ckn_mat centres = ckn_mat_random(ctx, t->rng, 4, d, 1);
    const ckn_mat harmonic = ckn_mat_new(ctx, centres.rows, centres.rows);
    if (!harmonic.data)
        return;

    for (int i = 0; i < centres.rows; i++) {
        const double norm = ckn_mat_norm(ckn_mat_rows(centres, i, 1));
        for (int c = 0; c < d; c++)
            CKN_AT(centres, i, c) /= norm;
    }
    const ckn_mat cosines = ckn_mul_nt(ctx, centres, centres);
    const double top = ckn_defined_kappa(ctx, layer.kernel, 1);
    double left_out = top;
    for (int k = 0; k < DEGREES; k++) {
        const double eigenvalue = CKN_AT(spectrum, k, 0);
        if (eigenvalue < negligible * top)
            continue;
        left_out -= eigenvalue * CKN_AT(spectrum, k, 1);
        for (int i = 0; i < ckn_mat_size(cosines); i++)
            harmonic.data[i] += CKN_AT(spectrum, k, 1) * pow(integrals.data[k], 2) / eigenvalue *
                                zonal(d, k, acos(fmin(1, cosines.data[i])));
    }
    if (left_out > most_left_out * top) /* as for relu, which only the circle checks */
        return;

    const ckn_op *pool = ckn_layer_pool(ctx, layer);
    const ckn_mat c = ckn_op_apply_transpose(
        ctx, pool, ckn_mat_random(ctx, t->rng, ckn_layer_output(layer), centres.rows, 1));
    const ckn_mat dense = ckn_mul_tn(ctx, ckn_pinv(ctx, ckn_defined_pooling(ctx, layer)), c);
    const ckn_mat by_fft = ckn_op_apply_transpose(ctx, ckn_op_pinv(ctx, pool), c);
    ckn_compare(t, "penalty from Gram matrices",
                ckn_mat_dot(dense, ckn_mul(ctx, dense,
                                           ckn_kernel_matrix(ctx, layer.kernel, centres, centres))),
                "from harmonics", ckn_mat_dot(by_fft, ckn_mul(ctx, by_fft, harmonic)));
    ckn_measure(t, "largest dimension in which the penalty was compared", d);
}

static void check(ckn_trial *t, const ckn_arch *arch)
{
    const ckn_layer layer = arch->layers[0];
    if (!ckn_short_enough(t, arch, 128) ||
        !ckn_resolves(t, ckn_pool_conditioning(t->ctx, layer).log_ratio < log(1e5),
                      "the first filter is too ill-conditioned for a dense inverse") ||
        !ckn_resolves(t,
                      ckn_kappa_slope(layer.kernel) < 65 * ckn_kappa(layer.kernel, 1) &&
                          layer.patch.size <= 32,
                      "the kernel is too narrow, or the patch too large, for the quadrature"))
        return;

    const int d = ckn_max(2, layer.patch.size);
    const ckn_mat integrals = by_quadrature(t->ctx, layer.kernel, d);
    check_eigenvalues(t, layer.kernel, d, integrals);
    check_on_circle(t, layer);
    check_on_sphere(t, layer, d, integrals);
}

static void once(ckn_trial *t)
{
    static const double first[] = {3.0 / 8, 1.0 / 6, 3.0 / 128, 0};
    const ckn_mat relu = ckn_kernel_spectrum(t->ctx, ckn_kernel_parse(t->ctx, "relu"), 3, 1001);
    if (!relu.data)
        return;
    for (int k = 0; k < CKN_LENGTH(first); k++)
        ckn_record(t, fabs(CKN_AT(relu, k, 0) - first[k]));
    ckn_recompute(t, "decay exponent of relu for d = 3",
                  log2(CKN_AT(relu, 1000, 0) / CKN_AT(relu, 500, 0)), -5, 0.01);
}

const ckn_claim_def ckn_claim_prop1_sphere = {
    .claim =
        {.id = "prop1-sphere",
         .where = "Bietti, §2.3, §3.1",
         .statement =
             "The penalty of G factors as A⁻ᵀ ⊗ T^(−1/2): position and patch are smoothed apart.",
         .method = "The penalty from Gram matrices against the one from harmonics; closed-form "
                   "eigenvalues against Funk–Hecke quadrature; κ rebuilt from them; and relu's "
                   "eigenvalues 3/8, 1/6, 3/128, 0 with their decay k^(−d−2).",
         .control = "κ rebuilt without the multiplicities.",
         .scope =
             "Patches on the unit sphere, of the first layer's dimension d. Where the eigenvalues "
             "fall slowly, as relu's do, the penalty is compared for d = 2 alone.",
         .symbols = "T is the patch kernel's integral operator on the sphere, under the uniform "
                    "probability; otherwise as in prop1.",
         .addition = "The values of the eigenvalues.",
         .tolerance = 1e-7},
    .sharp_length = 5,
    .sharp = "patch=3,kernel=exp,pool=taps:1:2:4",
    .family = {.lengths = {4, 7}, .depths = {1, 1}, .patches = {"2 3 4 6"}},
    .check = check,
    .once = once,
};
