/* One pass over the blocks in ball arithmetic. */
#ifndef CKN_SOLVE_BALL_SOLVE_H
#define CKN_SOLVE_BALL_SOLVE_H

#include "solve/solution.h"

/* The sums that decide whether the precision was enough. They are not divided by the energy. */
typedef enum {
    CKN_SUM_NORM,
    CKN_SUM_RESIDUAL,
    CKN_SUM_PROJECTED, /* is 0 exactly when the nearest member is */
    CKN_SUM_CHECK,     /* the norm once more, from the primal or the dual solution */
    CKN_SUMS
} ckn_sum;

typedef struct {
    ckn_solution solution;
    arb_ptr sums;
    arb_ptr energy;
    bool resolved; /* every block could be solved, and its modes found */
} ckn_pass;

ckn_pass ckn_solve_in_balls(ckn_ctx *ctx, const ckn_ball_blocks *blocks,
                            const ckn_ball_target *target, ckn_wanted wanted);

#endif
