/* A lower bound on the RKHS norm from a function's values on any signals. */
#ifndef CKN_ROUTES_SAMPLING_BOUND_H
#define CKN_ROUTES_SAMPLING_BOUND_H

#include "kernel/gram_error.h"
#include "routes/sampling/sample.h"

typedef struct {
    /* Rows of a number of signals, which doubles up to the whole sample, and log10 of the bound on
     * the squared norm from them. */
    ckn_mat growth;
    bool limited_by_rounding;
    const ckn_signal_error *errors; /* of the Gram matrix */
} ckn_bounds;

/* No rounding of the kernel or of f can make a bound false. `corner` gets the Gram matrix of as
 * many of the first signals as it has rows. */
ckn_bounds ckn_sampling_bounds(ckn_ctx *ctx, const ckn_arch *arch, ckn_gram_kind kind,
                               ckn_sample sample, ckn_mat corner);

#endif
