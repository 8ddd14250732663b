/* The kernel between the words of a window's top level. */
#ifndef CKN_ROUTES_WINDOW_WORD_KERNEL_H
#define CKN_ROUTES_WINDOW_WORD_KERNEL_H

#include "routes/window/window.h"

typedef struct {
    ckn_mat matrix;
    double log_unit;     /* it was divided by the exponential of this */
    double cancellation; /* the factor by which pooling magnifies its rounding errors */
    double step_slope;   /* for ckn_sensitivity */
} ckn_word_kernel;

/* The architecture and the letters are the window's own, or stand-ins for them. */
ckn_word_kernel ckn_word_kernel_of(ckn_ctx *ctx, const ckn_window *window, const ckn_arch *arch,
                                   ckn_mat letters);
arb_ptr ckn_ball_word_kernel(ckn_ctx *ctx, const ckn_window *window, ckn_precision precision);

#endif
