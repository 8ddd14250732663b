/* Negative taps can cancel a smooth feature map down to its rounding errors. Those errors have the
 * size that they would have without the signs. */
#ifndef CKN_KERNEL_CANCELLATION_H
#define CKN_KERNEL_CANCELLATION_H

#include "kernel/arch.h"

/* The architecture with the magnitudes of its taps; arch itself when none is negative. */
const ckn_arch *ckn_arch_unsigned(ckn_ctx *ctx, const ckn_arch *arch);
/* The factor, 1 or more, by which cancellation magnifies the kernel's relative error, judged on a
 * few of the signals. It is at most 1 / DBL_EPSILON. */
double ckn_cancellation(ckn_ctx *ctx, const ckn_arch *arch, ckn_signals x);
/* Sends a note when that costs more than a few digits. */
void ckn_note_cancellation(ckn_ctx *ctx, const ckn_arch *arch, ckn_signals x);

/* How much the layers magnify a rounding error in a cosine, with one more rounding for each. The
 * slope is the step kernel's steepest at the cosines that occur, or 0 without a tangent kernel. */
double ckn_sensitivity(const ckn_arch *arch, double step_slope);

/* The error of a Gram matrix's entry beyond plain rounding, relative to the root of K(x, x) K(y,
 * y). In each layer of a tangent kernel, the step kernel's error is the root of its cosine's. */
double ckn_entry_error(const ckn_arch *arch, ckn_gram_kind kind);

/* A layer's squared patch norms, beside what they would be if pooling cancelled nothing. */
typedef struct {
    double net, gross;
    double worst; /* the largest ratio of the two for one patch */
} ckn_patch_sizes;

void ckn_patch_sizes_add(ckn_patch_sizes *sizes, double net, double gross);
/* The factor, 1 or more, by which that magnifies the layer's rounding errors. */
double ckn_patch_sizes_loss(ckn_patch_sizes sizes, const ckn_kernel *kernel);

#endif
