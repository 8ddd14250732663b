/* What a kind of operator provides. Its struct starts with a ckn_op. */
#ifndef CKN_OPERATOR_OP_H
#define CKN_OPERATOR_OP_H

#include "base/matrix.h"

#include <cknlab/operator.h>

typedef struct {
    /* Adds op in, or op^T in, to out. */
    void (*apply)(ckn_ctx *ctx, const ckn_op *op, bool transposed, ckn_mat in, ckn_mat out);
    /* NULL leaves the pseudo-inverse to a dense SVD. */
    const ckn_op *(*pinv)(ckn_ctx *ctx, const ckn_op *op);
    /* The logarithm of the ratio by which its filters can spread the singular values that are not
     * 0. NULL stands for 0. */
    double (*spread)(ckn_ctx *ctx, const ckn_op *op);
} ckn_op_kind;

struct ckn_op {
    const ckn_op_kind *kind;
    int rows, cols;
};

/* Copies the struct of this size that the operator starts. NULL on failure. */
const ckn_op *ckn_op_keep(ckn_ctx *ctx, const ckn_op *op, size_t size);

/* True for a length from 1 to CKN_MAX_LENGTH; fails otherwise. */
bool ckn_length_check(ckn_ctx *ctx, int n);
/* True when the stride divides n; fails otherwise. */
bool ckn_stride_check(ckn_ctx *ctx, int n, int stride);

/* out[i] = weights[i] * in[sources[i]]. The arrays are not copied; NULL weights are all 1. */
const ckn_op *ckn_op_gather(ckn_ctx *ctx, int rows, int cols, const int *sources,
                            const double *weights);
/* L_p A (x) L_q A (x) ..., one factor for each shift. */
const ckn_op *ckn_op_shifted_product(ckn_ctx *ctx, const ckn_op *pool, int order,
                                     const int *shifts);
ckn_mat ckn_op_apply_transpose(ckn_ctx *ctx, const ckn_op *op, ckn_mat columns);

#endif
