#include "ask/inclusion/overlap.h"

#include <float.h>

/* A value is proven not to be 0 at this multiple of its first-order error. */
enum { CLEAR = 100 };

ckn_overlap ckn_overlap_new(ckn_ctx *ctx, const ckn_common_block *block, bool with_functions)
{
    const ckn_span *spans = block->spans;
    ckn_overlap overlap = {.shared = spans[ckn_smaller_side(block)].rank,
                           .log_ratios = ckn_balls(ctx, CKN_SIDES, DBL_MANT_DIG)};
    if (with_functions)
        overlap.functions = ckn_complex_balls(ctx, (double)CKN_SIDES * block->rows, DBL_MANT_DIG);
    if (overlap.log_ratios)
        _arb_vec_indeterminate(overlap.log_ratios, CKN_SIDES);

    if (!spans[CKN_FIRST].resolved || !spans[CKN_SECOND].resolved)
        overlap.certainty = CKN_RANKS_OPEN;
    else if (block->least_shared != overlap.shared)
        overlap.certainty = CKN_INTERSECTION_OPEN;
    return overlap;
}

ckn_cmat ckn_residual_of(ckn_ctx *ctx, ckn_cmat a, ckn_cmat basis)
{
    const ckn_cmat residual = ckn_cmul(ctx, ckn_cmul_nh(ctx, a, basis), basis);
    for (int i = 0; i < residual.rows * residual.cols; i++)
        residual.data[i] = a.data[i] - residual.data[i];
    return residual;
}

/* Keeps the function z A for one side, with a ratio that has this relative error. */
static void keep(ckn_ctx *ctx, ckn_overlap *overlap, int side, double log_ratio, double error,
                 ckn_cmat z, ckn_cmat a)
{
    arb_ptr ball = overlap->log_ratios + side;
    if (error < 1) {
        arb_set_d(ball, log_ratio);
        mag_set_d(arb_radref(ball), 4 * (1 + fabs(log_ratio)) * DBL_EPSILON - log1p(-error));
    }

    const ckn_cmat function = overlap->functions ? ckn_cmul(ctx, z, a) : (ckn_cmat){0};
    for (int i = 0; i < function.cols; i++)
        acb_set_d_d(overlap->functions + side * function.cols + i, creal(function.data[i]),
                    cimag(function.data[i]));
}

/* The largest functions of the two are then the same, and are known best. */
static void keep_one_ratio(ckn_ctx *ctx, const ckn_span *spans, ckn_overlap *overlap)
{
    double error = 0;
    for (int s = 0; s < CKN_SIDES; s++)
        error += 2 * exp(spans[s].log_noise - spans[s].log_largest);
    for (int s = 0; s < CKN_SIDES; s++)
        keep(ctx, overlap, s, 2 * (spans[1 - s].log_largest - spans[s].log_largest), error,
             (ckn_cmat){1, 1, &(double complex){1}}, ckn_cmat_rows(spans->basis, 0, 1));
}

/* Returns orthonormal rows z with z R = 0, and the angle by which they may be off. */
static ckn_cmat find_intersection(ckn_ctx *ctx, const ckn_common_block *block, ckn_cmat residual,
                                  double noise, ckn_overlap *overlap, double *angle)
{
    const ckn_csvd svd = ckn_csvd_of(ctx, residual);
    const double *values = svd.values.data;
    int apart = 0;
    while (apart < svd.values.cols && values[apart] > CLEAR * noise)
        apart++;
    if (!values)
        return (ckn_cmat){0};

    overlap->shared -= apart;
    if (overlap->shared == block->least_shared)
        overlap->certainty = CKN_DIMENSIONS_PROVEN;
    else if (overlap->shared > block->least_shared && values[apart] <= noise)
        overlap->certainty = CKN_DIMENSIONS_OBSERVED;
    *angle = apart > 0 ? noise / values[apart - 1] : 0;
    return ckn_cmat_rows(svd.left, apart, overlap->shared);
}

/* The eigenvalues of X X^H take half the time, and serve where its condition is moderate. Sets the
 * error that rounding leaves in the squares of the values. */
static ckn_csvd left_singular(ckn_ctx *ctx, ckn_cmat x, double *square_error)
{
    const double least_share = 1e-5;
    const ckn_csvd eigen = x.rows > 0 ? ckn_ceigen_of(ctx, ckn_cmul_nh(ctx, x, x)) : (ckn_csvd){0};
    double *values = eigen.values.data;
    if (!values || !(values[x.rows - 1] > least_share * values[0]))
        return ckn_csvd_of(ctx, x);

    *square_error = 2 * x.cols * DBL_EPSILON * values[0];
    for (int i = 0; i < x.rows; i++)
        values[i] = sqrt(values[i]);
    return eigen;
}

void ckn_find_overlap(ckn_ctx *ctx, const ckn_common_block *block, ckn_overlap *overlap)
{
    const int small = ckn_smaller_side(block);
    const ckn_span *a = &block->spans[small];
    const ckn_span *b = &block->spans[1 - small];
    if (block->proportional) {
        keep_one_ratio(ctx, block->spans, overlap);
        return;
    }
    if (b->log_noise + log(CLEAR) > b->log_smallest)
        return;

    /* Each of the two is divided by its largest size. */
    const double noise_a = exp(a->log_noise - a->log_largest) + block->rows * DBL_EPSILON;
    const double noise_b = exp(b->log_noise - b->log_largest) + block->rows * DBL_EPSILON;
    ckn_cmat functions = ckn_cmat_new(ctx, a->rank, block->rows);
    for (int i = 0; i < functions.rows; i++)
        ckn_cmat_put(functions, i, 0, exp(a->log_sizes[i] - a->log_largest),
                     ckn_cmat_rows(a->basis, i, 1));
    ckn_cmat x = ckn_cmul_nh(ctx, functions, b->basis);
    for (int j = 0; j < x.cols; j++) {
        const double inverse = exp(b->log_largest - b->log_sizes[j]);
        for (int i = 0; i < x.rows; i++)
            CKN_AT(x, i, j) *= inverse;
    }

    const double size = ckn_cmat_norm(x);
    double angle = 0;
    if (overlap->certainty == CKN_INTERSECTION_OPEN) {
        const ckn_cmat z = find_intersection(ctx, block, ckn_residual_of(ctx, functions, b->basis),
                                             noise_a + noise_b * size, overlap, &angle);
        x = ckn_cmul(ctx, z, x);
        functions = ckn_cmul(ctx, z, functions);
    }
    double square_error = 0;
    const ckn_csvd svd = left_singular(ctx, x, &square_error);
    if (svd.values.cols == 0 || overlap->certainty == CKN_INTERSECTION_OPEN)
        return;

    for (int s = 0; s < CKN_SIDES; s++) {
        const int i = s == small ? overlap->shared - 1 : 0;
        const double value = svd.values.data[i];
        const double shift = (noise_a + noise_b * value) * exp(b->log_largest - b->log_smallest) +
                             size * (angle + 2 * DBL_EPSILON);
        const double log_ratio = 2 * (log(value) + a->log_largest - b->log_largest);
        keep(ctx, overlap, s, s == small ? -log_ratio : log_ratio,
             (2 * shift + square_error / value) / value, ckn_cmat_rows(svd.left, i, 1), functions);
    }
}
