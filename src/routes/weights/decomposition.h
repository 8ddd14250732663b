/* A decomposition F: its shape, and the function that it defines as a target for the solver. */
#ifndef CKN_ROUTES_WEIGHTS_DECOMPOSITION_H
#define CKN_ROUTES_WEIGHTS_DECOMPOSITION_H

#include "routes/weights/blocks.h"
#include "solve/solution.h"

/* A caller's F, checked, with a row for each channel and a column for each position. */
ckn_mat ckn_decomposition_checked(ckn_ctx *ctx, const ckn_arch *arch, ckn_mat decomposition);

typedef struct {
    ckn_target target;
    double log_error; /* of the product's rounding, also where all of it cancels */
} ckn_decomposed;

/* B F, for a checked F. */
ckn_decomposed ckn_decomposed_target(ckn_ctx *ctx, const ckn_weight_blocks *blocks, ckn_mat f);
/* The same with F's numbers taken as exact, so that no coefficient is zeroed. */
ckn_ball_target ckn_decomposed_ball_target(ckn_ctx *ctx, const ckn_ball_weight_blocks *blocks,
                                           ckn_mat f);

#endif
