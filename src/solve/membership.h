/* Proofs of membership that need no precision. */
#ifndef CKN_SOLVE_MEMBERSHIP_H
#define CKN_SOLVE_MEMBERSHIP_H

#include "solve/solution.h"

/* Whether the block's ranks show that the target's part on it is exactly in its range. */
bool ckn_ranks_prove_member(ckn_ctx *ctx, const ckn_blocks *blocks, const ckn_target *target,
                            const ckn_block *block);

#endif
