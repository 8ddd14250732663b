#include "ask/inclusion/ball_overlap.h"

#include <float.h>

typedef struct {
    int rows, cols;
    acb_ptr data;
} matrix;

static matrix matrix_new(ckn_ctx *ctx, int rows, int cols, ckn_precision p)
{
    acb_ptr data = ckn_complex_balls(ctx, (double)rows * cols, p.bits);
    return data ? (matrix){rows, cols, data} : (matrix){0};
}

static acb_ptr row_of(matrix a, int row)
{
    return a.data + (slong)row * a.cols;
}

static matrix adjoint(ckn_ctx *ctx, matrix a, ckn_precision p)
{
    const matrix out = matrix_new(ctx, a.cols, a.rows, p);
    for (int i = 0; i < out.rows; i++)
        for (int j = 0; j < out.cols; j++)
            acb_conj(row_of(out, i) + j, row_of(a, j) + i);
    return out;
}

static matrix product(ckn_ctx *ctx, matrix a, matrix b, ckn_precision p)
{
    enum { DOT_COST = 2 };
    ckn_spend(ctx, p, (double)DOT_COST * a.rows * a.cols * b.cols);
    const matrix out = matrix_new(ctx, a.rows, b.cols, p);
    for (int i = 0; i < out.rows && ckn_proceed(ctx); i++)
        for (int j = 0; j < out.cols; j++)
            acb_dot(row_of(out, i) + j, NULL, 0, row_of(a, i), 1, b.data + j, b.cols, a.cols,
                    p.bits);
    return out;
}

/* a a^H */
static matrix gram_of(ckn_ctx *ctx, matrix a, ckn_precision p)
{
    return product(ctx, a, adjoint(ctx, a, p), p);
}

/* A triangular W for which W G W^H is the identity on the first `rank` rows, which are as many as
 * can be proven. The others span what may be the null space of G. */
static matrix whitening(ckn_ctx *ctx, matrix gram, int most, int *rank, ckn_precision p)
{
    const ckn_cholesky c = ckn_hermitian_cholesky(ctx, gram.data, gram.rows, most, p);
    ckn_spend(ctx, p, (double)c.rows * c.rows * c.rank);
    arb_ptr scale = ckn_balls(ctx, 1, p.bits);
    const matrix w = matrix_new(ctx, c.rows, c.rows, p);
    *rank = w.data ? c.rank : -1;

    for (int t = 0; t < w.rows; t++) {
        acb_one(row_of(w, t) + c.order[t]);
        for (int s = 0; s < ckn_min(t, c.rank); s++)
            _acb_vec_scalar_submul(row_of(w, t), row_of(w, s), w.cols,
                                   c.lower + (slong)c.order[t] * c.width + s, p.bits);
    }
    for (int t = 0; t < *rank; t++) {
        arb_rsqrt(scale, c.pivots + t, p.bits);
        _acb_vec_scalar_mul_arb(row_of(w, t), row_of(w, t), w.cols, scale, p.bits);
    }
    return w;
}

/* The largest z P z^H / z Q z^H, to the digits of a double, and a row z that attains it. LAPACK has
 * those digits for the largest eigenvalue whatever the condition, by Weyl's inequality. The row is
 * empty unless Q is proven positive definite. */
static matrix roughly_largest(ckn_ctx *ctx, matrix above, matrix below, arb_t largest,
                              ckn_precision p)
{
    int rank = 0;
    const matrix w = whitening(ctx, below, below.rows, &rank, p);
    const matrix t = product(ctx, product(ctx, w, above, p), adjoint(ctx, w, p), p);
    const ckn_cmat rounded = ckn_cmat_new(ctx, t.rows, t.cols);
    const matrix y = matrix_new(ctx, 1, t.rows, p);
    const slong entries = (slong)t.rows * t.cols;
    arb_indeterminate(largest);
    if (!y.data || rank < below.rows)
        return (matrix){0};

    slong exponent = -ARF_PREC_EXACT;
    for (slong i = 0; i < entries; i++) {
        if (!acb_is_finite(t.data + i))
            return (matrix){0};
        exponent = FLINT_MAX(exponent, arf_abs_bound_lt_2exp_si(arb_midref(&t.data[i].real)));
    }
    double radii = 0;
    for (slong i = 0; i < entries; i++) {
        acb_mul_2exp_si(t.data + i, t.data + i, -exponent);
        rounded.data[i] = ckn_complex_ball_value(t.data + i, 0);
        radii += mag_get_d(arb_radref(&t.data[i].real)) + mag_get_d(arb_radref(&t.data[i].imag));
    }
    const ckn_csvd eigen = radii < 1 ? ckn_ceigen_of(ctx, rounded) : (ckn_csvd){0};
    if (eigen.values.cols == 0)
        return (matrix){0};

    arb_set_d(largest, eigen.values.data[0]);
    mag_set_d(arb_radref(largest), radii + 4 * t.rows * DBL_EPSILON * eigen.values.data[0]);
    arb_mul_2exp_si(largest, largest, exponent);
    for (int i = 0; i < y.cols; i++)
        acb_set_d_d(y.data + i, creal(eigen.left.data[i]), cimag(eigen.left.data[i]));
    return product(ctx, y, w, p);
}

/* With m just above the largest ratio r, that of Q over m Q - P is 1 / (m - r). So each round adds
 * the digits of a double, however near the next ratio lies. */
static matrix find_largest(ckn_ctx *ctx, matrix above, matrix below, arb_t largest,
                           ckn_ball_demands demands)
{
    const ckn_precision p = demands.precision;
    const matrix z = roughly_largest(ctx, above, below, largest, p);
    const matrix shifted = matrix_new(ctx, below.rows, below.cols, p);
    arb_ptr shift = ckn_balls(ctx, 2, p.bits);
    for (slong had = 0; z.data && ckn_ok(ctx);) {
        const slong has = arb_rel_accuracy_bits(largest);
        if (has >= demands.ratio_bits || has <= had)
            break;
        had = has;

        arf_set_mag(arb_midref(shift), arb_radref(largest));
        arf_mul_2exp_si(arb_midref(shift), arb_midref(shift), 1);
        arf_add(arb_midref(shift), arb_midref(shift), arb_midref(largest), p.bits, ARF_RND_CEIL);
        const slong entries = (slong)below.rows * below.cols;
        _acb_vec_scalar_mul_arb(shifted.data, below.data, entries, shift, p.bits);
        _acb_vec_sub(shifted.data, shifted.data, above.data, entries, p.bits);

        const ckn_scope scope = ckn_scope_begin(ctx);
        const matrix better = roughly_largest(ctx, below, shifted, shift + 1, p);
        _acb_vec_set(z.data, better.data, better.cols);
        arb_inv(shift + 1, shift + 1, p.bits);
        arb_sub(largest, shift, shift + 1, p.bits);
        ckn_scope_end(ctx, scope);
    }
    return z;
}

/* Returns rows z that span those with z R = 0. */
static matrix find_intersection(ckn_ctx *ctx, const ckn_common_block *block, matrix residual,
                                ckn_ball_demands demands, ckn_overlap *overlap)
{
    const ckn_precision p = demands.precision;
    int apart = 0;
    const matrix w = whitening(ctx, gram_of(ctx, residual, p),
                               ckn_max(0, overlap->shared - block->least_shared), &apart, p);
    if (!w.data)
        return w;

    overlap->shared -= apart;
    const matrix z = {overlap->shared, w.cols, row_of(w, apart)};
    const matrix rest = product(ctx, z, residual, p);
    const double log_zero =
        block->spans[ckn_smaller_side(block)].log_smallest - demands.angle_bits * M_LN2;
    bool fallen = true;
    for (slong i = 0; i < (slong)rest.rows * rest.cols; i++)
        fallen &= ckn_ball_log_upper(acb_realref(rest.data + i)) <= log_zero &&
                  ckn_ball_log_upper(acb_imagref(rest.data + i)) <= log_zero;

    if (overlap->shared == block->least_shared)
        overlap->certainty = CKN_DIMENSIONS_PROVEN;
    else if (fallen)
        overlap->certainty = CKN_DIMENSIONS_OBSERVED;
    return z;
}

void ckn_find_ball_overlap(ckn_ctx *ctx, const ckn_common_block *block, ckn_ball_demands demands,
                           ckn_overlap *overlap)
{
    const ckn_precision p = demands.precision;
    const int small = ckn_smaller_side(block);
    matrix a = {block->spans[small].rank, block->rows, block->spans[small].balls};
    const matrix b = {block->spans[1 - small].rank, block->rows, block->spans[1 - small].balls};

    int rank = 0;
    const matrix w = whitening(ctx, gram_of(ctx, b, p), b.rows, &rank, p);
    if (rank < b.rows)
        return;
    const matrix orthonormal = product(ctx, w, b, p);
    matrix x = product(ctx, product(ctx, a, adjoint(ctx, orthonormal, p), p), w, p);

    matrix z = matrix_new(ctx, a.rows, a.rows, p);
    for (int i = 0; i < z.rows; i++)
        acb_one(row_of(z, i) + i);
    if (overlap->certainty == CKN_INTERSECTION_OPEN) {
        const matrix residual = product(ctx, x, b, p);
        _acb_vec_sub(residual.data, a.data, residual.data, (slong)residual.rows * a.cols, p.bits);
        z = find_intersection(ctx, block, residual, demands, overlap);
        x = product(ctx, z, x, p);
        a = product(ctx, z, a, p);
    }
    if (overlap->shared == 0 || overlap->certainty == CKN_INTERSECTION_OPEN)
        return;

    matrix norms[CKN_SIDES];
    norms[small] = gram_of(ctx, z, p);
    norms[1 - small] = gram_of(ctx, x, p);
    for (int s = 0; s < CKN_SIDES; s++) {
        arb_ptr ratio = overlap->log_ratios + s;
        const matrix best = find_largest(ctx, norms[s], norms[1 - s], ratio, demands);
        arb_log(ratio, ratio, p.bits);
        if (overlap->functions && best.data) {
            const matrix function = product(ctx, best, a, p);
            _acb_vec_set(overlap->functions + s * block->rows, function.data, function.cols);
        }
    }
}
