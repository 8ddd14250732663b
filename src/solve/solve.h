/* Chooses the blocks that a target needs in float64, and the order in which they are solved. */
#ifndef CKN_SOLVE_SOLVE_H
#define CKN_SOLVE_SOLVE_H

#include "solve/solution.h"

/* With every block wanted, it finds the modes and no norm. */
ckn_solution ckn_solve(ckn_ctx *ctx, const ckn_blocks *blocks, const ckn_target *target,
                       ckn_wanted wanted);

#endif
