/* A running bound on the rounding errors of ckn_gram. It also covers one rounding of each sample,
 * tap and parameter, so it holds for the decimals that the user typed. */
#ifndef CKN_KERNEL_GRAM_ERROR_H
#define CKN_KERNEL_GRAM_ERROR_H

#include "kernel/arch.h"

/* K(x, y) is off by at most error(x) size(y) + size(x) error(y). A signal's size is what the norm
 * of its features would be if pooling cancelled nothing. Both are in units of 2^exponent, and may
 * be infinite. */
typedef struct {
    double size, error;
    int exponent;
} ckn_signal_error;

/* One for each signal. NULL on failure. */
const ckn_signal_error *ckn_gram_errors(ckn_ctx *ctx, const ckn_arch *arch, ckn_gram_kind kind,
                                        ckn_signals x);

#endif
