/* A window's blocks, as Gram matrices in either arithmetic. */
#ifndef CKN_ROUTES_WINDOW_BLOCKS_H
#define CKN_ROUTES_WINDOW_BLOCKS_H

#include "blocks/ball_blocks.h"
#include "routes/window/window.h"

const ckn_blocks *ckn_window_blocks(ckn_ctx *ctx, const ckn_window *window);
const ckn_ball_blocks *ckn_ball_window_blocks(ckn_ctx *ctx, const ckn_window *window,
                                              ckn_precision precision);

/* M: the kernel between the words, in the basis of terms. */
arb_ptr ckn_ball_term_kernel(ckn_ctx *ctx, const ckn_window *window, ckn_precision precision);

#endif
