/* Proofs of membership that need no precision. */
#ifndef CKN_SOLVE_MEMBERSHIP_H
#define CKN_SOLVE_MEMBERSHIP_H

#include "solve/solution.h"

/* What the target's part on the block can leave outside its range; unchecked where nothing is
 * proven. */
ckn_residual ckn_residual_by_structure(ckn_ctx *ctx, const ckn_blocks *blocks,
                                       const ckn_target *target, const ckn_block *block);

#endif
