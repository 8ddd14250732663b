/* Symmetrised weights as a target for the solver. */
#ifndef CKN_ROUTES_WEIGHTS_TARGET_H
#define CKN_ROUTES_WEIGHTS_TARGET_H

#include "routes/weights/blocks.h"
#include "solve/problem.h"

typedef struct {
    ckn_problem problem;
    const ckn_weight_space *space;
    bool by_form;    /* the formula is invariant by its form */
    ckn_mat weights; /* of such a formula, only those whose first position is 0 */
} ckn_weighted;

/* Sets the weights: the formula's, or else those that are given. */
ckn_target ckn_weights_target(ckn_ctx *ctx, ckn_weighted *w, ckn_mat given);
/* The way back, for the `map` of orders 1 and 2: a ridge solution's symmetrised weights. */
ckn_mat ckn_fitted_weights(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *ridge);
ckn_ball_target ckn_weights_ball_target(ckn_ctx *ctx, const ckn_problem *self,
                                        ckn_precision precision);

#endif
