/* W on explicit features. With the thin SVD Z = U diag(s) V^T and mu = sqrt(1 + s^2),
 * W = I + U diag(1 / mu - 1) U^T. The rows of `basis` are the columns of U. */
#include "warp/warping.h"

#include <math.h>

static void apply(ckn_ctx *ctx, const ckn_op *op, bool transposed, ckn_mat in, ckn_mat out)
{
    (void)transposed;
    const ckn_warp_op *self = (const ckn_warp_op *)op;
    ckn_mat_add(ctx, out, 1, in);
    ckn_mat_add(ctx, out, 1, ckn_mul_tn(ctx, self->basis, ckn_mul(ctx, self->shrunk, in)));
}

const ckn_op *ckn_op_warp(ckn_ctx *ctx, ckn_mat z)
{
    static const ckn_op_kind kind = {.apply = apply};
    if (!ckn_given(ctx, z.cols > 0 ? z.data : NULL, "matrix of representers") ||
        !ckn_mat_check(ctx, z, "matrix of representers"))
        return NULL;

    const ckn_scope work = ckn_scope_begin(ctx);
    const ckn_svd svd = ckn_svd_of(ctx, z);
    const ckn_scope results = ckn_scope_begin(ctx);
    const ckn_mat basis = ckn_mat_copy(ctx, svd.right);
    const ckn_mat shrunk = ckn_mat_copy(ctx, svd.right);
    for (int i = 0; i < svd.values.cols; i++)
        svd.values.data[i] = expm1(-log1p(pow(svd.values.data[i], 2)) / 2);
    ckn_scale_rows(shrunk, svd.values.data);

    const ckn_warp_op self = {{&kind, z.cols, z.cols}, basis, shrunk};
    const ckn_op *op = ckn_op_keep(ctx, &self.op, sizeof self);
    ckn_scope_drop(ctx, work, results);
    return op;
}

ckn_mat ckn_warp_rows(ckn_ctx *ctx, const ckn_op *warp, ckn_mat rows)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    return ckn_scope_keep(
        ctx, scope, ckn_mat_transpose(ctx, ckn_op_apply(ctx, warp, ckn_mat_transpose(ctx, rows))));
}

static ckn_mat moved(ckn_ctx *ctx, const ckn_op *move, ckn_mat maps)
{
    return ckn_signals_mat(ckn_op_apply_each(ctx, move, ckn_mat_signals(maps, ckn_op_cols(move))));
}

/* [R, L] = [U, L U] [L^T G, -G]^T with G = shrunk^T. It has rank 2 m at most, and the triangles of
 * the two thin factors have its norm. */
double ckn_warp_commutator(ckn_ctx *ctx, ckn_mat z, const ckn_op *move)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_warp_op *w = (const ckn_warp_op *)ckn_op_warp(ctx, z);
    double norm = 0;
    if (w && z.rows > 0) {
        const ckn_mat left = ckn_mat_stack(ctx, w->basis, moved(ctx, move, w->basis));
        const ckn_mat right = ckn_mat_stack(ctx, moved(ctx, ckn_op_transpose(ctx, move), w->shrunk),
                                            ckn_mat_scaled(ctx, -1, w->shrunk));
        norm = ckn_operator_norm(ctx,
                                 ckn_mul_nt(ctx, ckn_qr_triangle(ctx, ckn_mat_transpose(ctx, left)),
                                            ckn_qr_triangle(ctx, ckn_mat_transpose(ctx, right))));
    }
    ckn_scope_end(ctx, scope);
    return norm;
}

/* Minus the divided difference of m^(-1/2) between m = a^2 and b^2. The printed rule takes the
 * geometric mean of the two derivatives, which agrees only where a = b. */
static double gamma_weight(ckn_gradient_rule rule, double a, double b)
{
    return rule == CKN_GRADIENT_PRINTED ? 0.5 * pow(a * b, -1.5) : 1 / (a * b * (a + b));
}

/* -F / 2 = -[U (Gamma o U^T E U) + (I - U U^T) E U diag(Gamma(mu, 1))] diag(s) V^T, transposed.
 * E = left^T right + right^T left is never formed. */
ckn_mat ckn_warp_pullback(ckn_ctx *ctx, ckn_mat z, ckn_mat left, ckn_mat right,
                          ckn_gradient_rule rule)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_svd svd = ckn_svd_of(ctx, z);
    const ckn_mat basis = svd.right;
    const ckn_mat f = ckn_mul_tn(ctx, ckn_mul_nt(ctx, left, basis), right);
    ckn_mat_add(ctx, f, 1, ckn_mul_tn(ctx, ckn_mul_nt(ctx, right, basis), left));
    const ckn_mat core = ckn_mul_nt(ctx, f, basis);
    ckn_mat_add(ctx, f, -1, ckn_mul(ctx, core, basis));
    const double *s = svd.values.data;
    for (int i = 0; i < core.rows; i++) {
        for (int j = 0; j < core.cols; j++)
            CKN_AT(core, i, j) *= -s[i] * gamma_weight(rule, hypot(1, s[i]), hypot(1, s[j]));
        const double outside = -s[i] * gamma_weight(rule, hypot(1, s[i]), 1);
        ckn_scale_rows(ckn_mat_rows(f, i, 1), &outside);
    }
    ckn_mat_add(ctx, f, 1, ckn_mul(ctx, core, basis));
    return ckn_scope_keep(ctx, scope, ckn_mul(ctx, svd.left, f));
}
