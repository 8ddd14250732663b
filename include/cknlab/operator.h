/* Linear operators on the circle Z/n, and the filters and patch shapes that define them.
 *
 * An operator maps a matrix with a position a row to another, column by column, so columns serve
 * as channels. Sums, products and tensor products are lazy. Pairs flatten as u * n + v. */
#ifndef CKNLAB_OPERATOR_H
#define CKNLAB_OPERATOR_H

#include <cknlab/base.h>

enum { CKN_MAX_LENGTH = 65536 };

typedef struct {
    int size;
    const int *offsets; /* distinct */
} ckn_patch;

/* A size, "3", or offsets, "0:1:3". Size k stands for -floor((k - 1) / 2) ... floor(k / 2).
 * A single offset ends in a colon, "2:". */
CKN_API ckn_patch ckn_patch_parse(ckn_ctx *ctx, const char *text);

typedef struct ckn_filter ckn_filter;

/* dirac, box:W, gauss:SIGMA, gauss:SIGMA:R, ckn:R, global or taps:a:b:... */
CKN_API const ckn_filter *ckn_filter_parse(ckn_ctx *ctx, const char *text);
/* The text that it was parsed from; "" for NULL. */
CKN_API const char *ckn_filter_text(const ckn_filter *filter);
/* h[0] ... h[n - 1] as a row. */
CKN_API ckn_mat ckn_filter_values(ckn_ctx *ctx, const ckn_filter *filter, int n);

typedef struct ckn_op ckn_op;

/* L_c x[u] = x[u - c] */
CKN_API const ckn_op *ckn_op_shift(ckn_ctx *ctx, int n, int by);
/* P x[u * size + i] = x[u + offsets[i]] */
CKN_API const ckn_op *ckn_op_patch(ckn_ctx *ctx, int n, ckn_patch patch);
/* A x[u] = sum_v h[stride * u - v] x[v]. The stride divides n; global pooling has stride n. */
CKN_API const ckn_op *ckn_op_pool(ckn_ctx *ctx, int n, const ckn_filter *filter, int stride);
/* Puts x on the diagonal of a tensor of this order; order 2 is the paper's diag. */
CKN_API const ckn_op *ckn_op_diag(ckn_ctx *ctx, int n, int order);
/* diag_2 M [u, u, v, v] = M[u, v] */
CKN_API const ckn_op *ckn_op_diag2(ckn_ctx *ctx, int n);
/* (L_p A (x) L_q A (x) ...)^T diag, one factor for each shift: E_pq for two. */
CKN_API const ckn_op *ckn_op_interaction(ckn_ctx *ctx, const ckn_op *pool, int order,
                                         const int *shifts);
/* E_alpha of Proposition 3, for the poolings A_1, A_2, A_3 and alpha = (p, q, r, p', q', r'). */
CKN_API const ckn_op *ckn_op_nested_interaction(ckn_ctx *ctx, const ckn_op *const pools[3],
                                                const int alpha[6]);
/* The matrix is not copied. */
CKN_API const ckn_op *ckn_op_matrix(ckn_ctx *ctx, ckn_mat matrix);

CKN_API const ckn_op *ckn_op_transpose(ckn_ctx *ctx, const ckn_op *op);
/* a b: b is applied first. */
CKN_API const ckn_op *ckn_op_compose(ckn_ctx *ctx, const ckn_op *a, const ckn_op *b);
/* a + factor * b */
CKN_API const ckn_op *ckn_op_sum(ckn_ctx *ctx, const ckn_op *a, double factor, const ckn_op *b);
CKN_API const ckn_op *ckn_op_tensor(ckn_ctx *ctx, const ckn_op *a, const ckn_op *b);
/* The Moore-Penrose inverse: in closed form for L, P and diag, by FFT for A, factor by factor for
 * a tensor product, and by a dense SVD otherwise. Fails where rounding hides the rank. */
CKN_API const ckn_op *ckn_op_pinv(ckn_ctx *ctx, const ckn_op *op);

/* 0 for NULL. */
CKN_API int ckn_op_rows(const ckn_op *op);
CKN_API int ckn_op_cols(const ckn_op *op);
CKN_API ckn_mat ckn_op_apply(ckn_ctx *ctx, const ckn_op *op, ckn_mat columns);
/* Applies the operator to the positions of every signal. */
CKN_API ckn_signals ckn_op_apply_each(ckn_ctx *ctx, const ckn_op *op, ckn_signals x);
CKN_API ckn_mat ckn_op_dense(ckn_ctx *ctx, const ckn_op *op);

#endif
