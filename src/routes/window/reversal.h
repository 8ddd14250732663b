/* Whether reversing the signals leaves a window's kernel as it is. */
#ifndef CKN_ROUTES_WINDOW_REVERSAL_H
#define CKN_ROUTES_WINDOW_REVERSAL_H

#include "blocks/mirror.h"
#include "routes/window/window.h"

/* Both are NULL where it does not. */
typedef struct {
    const int *words; /* each word, reversed */
    const ckn_mirror_image *orbits;
} ckn_reversal;

/* `terms` is the kernel between the words' terms. Its distance from a symmetric one, in
 * Frobenius's norm, may be up to the tolerance. */
ckn_reversal ckn_reversal_of(ckn_ctx *ctx, const ckn_window *window, ckn_mat terms,
                             double tolerance);

#endif
