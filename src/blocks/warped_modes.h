/* Warping in expectation. Ma's kernel with a representer for every signal has the squared norm
 *
 *   |f|^2 + w E (f(L x) - f(x))^2,
 *
 * where L shifts by one sample. The penalty commutes with translation, so it acts within each
 * block: K = U Lambda U^H becomes U (1 / Lambda + w H)^-1 U^H, with H the penalty between the
 * modes. */
#ifndef CKN_BLOCKS_WARPED_MODES_H
#define CKN_BLOCKS_WARPED_MODES_H

#include "blocks/modes.h"
#include "blocks/terms.h"

/* Each row of `vectors` holds a function's conjugated coefficients, listed as a block's modes list
 * theirs. The rows of the result have the inner products of those functions' f(L x) - f(x). */
ckn_cmat ckn_shift_differences(ckn_ctx *ctx, const ckn_term_orbits *terms, ckn_cmat vectors,
                               const int *orbits, const int *frequencies);

/* Replaces the modes by the warped kernel's. w is exp(log_weight), in the modes' own unit. `graded`
 * keeps the relative accuracy of the smallest, at a much higher cost. */
void ckn_warp_modes(ckn_ctx *ctx, const ckn_term_orbits *terms, double log_weight, bool graded,
                    ckn_block_modes *modes);

#endif
