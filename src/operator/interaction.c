/* E_pq and E_alpha, as Bietti's Propositions 2 and 3 define them. */
#include "operator/op.h"

static const ckn_op *shifted(ckn_ctx *ctx, const ckn_op *pool, int by)
{
    return ckn_op_compose(ctx, ckn_op_shift(ctx, ckn_op_rows(pool), by), pool);
}

const ckn_op *ckn_op_shifted_product(ckn_ctx *ctx, const ckn_op *pool, int order, const int *shifts)
{
    if (!ckn_given(ctx, pool, "pooling operator") || !ckn_given(ctx, shifts, "list of shifts"))
        return NULL;
    const ckn_op *product = shifted(ctx, pool, shifts[0]);
    for (int i = 1; i < order; i++)
        product = ckn_op_tensor(ctx, product, shifted(ctx, pool, shifts[i]));
    return product;
}

/* E_pq = (L_p A (x) L_q A)^T diag */
const ckn_op *ckn_op_interaction(ckn_ctx *ctx, const ckn_op *pool, int order, const int *shifts)
{
    ckn_given(ctx, pool, "pooling operator");
    const ckn_op *diag = ckn_op_diag(ctx, ckn_op_rows(pool), order);
    const ckn_op *product = ckn_op_shifted_product(ctx, pool, order, shifts);
    return ckn_op_compose(ctx, ckn_op_transpose(ctx, product), diag);
}

/* E_alpha = A_(1,alpha)^T diag_2 A_(2,alpha)^T diag A_3^T */
const ckn_op *ckn_op_nested_interaction(ckn_ctx *ctx, const ckn_op *const pools[3],
                                        const int alpha[6])
{
    if (!ckn_given(ctx, pools, "list of poolings") || !ckn_given(ctx, alpha, "index alpha"))
        return NULL;
    const int outer[] = {alpha[0], alpha[3]};
    const int inner[] = {alpha[1], alpha[2], alpha[4], alpha[5]};
    const ckn_op *first = ckn_op_transpose(ctx, ckn_op_shifted_product(ctx, pools[0], 4, inner));
    const ckn_op *upper = ckn_op_compose(ctx, ckn_op_interaction(ctx, pools[1], 2, outer),
                                         ckn_op_transpose(ctx, pools[2]));
    return ckn_op_compose(ctx, first,
                          ckn_op_compose(ctx, ckn_op_diag2(ctx, ckn_op_rows(pools[0])), upper));
}
