/* Solves one block for a target in float64. bound.h says how far each step can be off. */
#ifndef CKN_SOLVE_SOLVE_BLOCK_H
#define CKN_SOLVE_SOLVE_BLOCK_H

#include "solve/solution.h"

typedef struct {
    const ckn_blocks *blocks;
    const ckn_target *target;
    const double
        *beyond_reach; /* at each frequency, the norm of the target's part that no row holds */
    ckn_solution *solution;
} ckn_solver;

/* Fills in the block's tally, and its part of what else the solution keeps. */
void ckn_solve_block(ckn_ctx *ctx, const ckn_solver *s, int index);

#endif
