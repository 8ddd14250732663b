/* Patch kernels in ball arithmetic, from the decimals that define them. */
#ifndef CKN_KERNEL_BALL_KERNEL_H
#define CKN_KERNEL_BALL_KERNEL_H

#include "base/ball.h"
#include "kernel/patch_kernel.h"

typedef struct {
    const ckn_kernel *kernel;
    arb_srcptr parameters; /* the rate of exp, or the series */
    slong bits;
} ckn_ball_kernel;

ckn_ball_kernel ckn_ball_kernel_of(ckn_ctx *ctx, const ckn_kernel *kernel, slong bits);
/* The multiplications that one value takes. */
double ckn_ball_kernel_cost(const ckn_kernel *kernel);
/* Replaces an inner product by k(z, z'), given |z| |z'|; `parallel` says that z is z'. For relu,
 * `step` becomes 1 - acos(t) / pi unless it is NULL. */
void ckn_ball_kernel_map(const ckn_ball_kernel *kernel, arb_t dot, const arb_t sizes, bool parallel,
                         arb_ptr step);

/* sphere.c: the eigenvalues of ckn_kernel_spectrum, by their degree. Only the degrees from `first`
 * to `last` are set. One that is 0 is exactly 0. */
arb_ptr ckn_ball_kernel_spectrum(ckn_ctx *ctx, const ckn_kernel *kernel, int dimension, int first,
                                 int last, slong bits);

#endif
