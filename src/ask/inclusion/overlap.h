/* The intersection of two spaces within a common block, and the ratios of their norms on it.
 *
 * Let the rows of A and B be orthonormal functions of the smaller space and of the larger, and
 * write A = X B + R with R orthogonal to B. The intersection holds the functions z A with z R = 0.
 * Such a function has the norm |z| in the smaller space, and |z X| in the larger. */
#ifndef CKN_ASK_INCLUSION_OVERLAP_H
#define CKN_ASK_INCLUSION_OVERLAP_H

#include "ask/inclusion/pair.h"

/* How well the dimensions are known. A sum of blocks has the last that any has. */
typedef enum {
    CKN_DIMENSIONS_PROVEN,
    CKN_DIMENSIONS_OBSERVED, /* a remainder that the arithmetic cannot tell from 0 counts as 0 */
    CKN_INTERSECTION_OPEN,
    CKN_RANKS_OPEN
} ckn_certainty;

typedef struct {
    ckn_certainty certainty;
    int shared; /* the intersection's dimension; an upper bound unless it is proven */
    /* For each side: the logarithm of the most that a function costs there, over what it costs on
     * the other side. It is indeterminate where it was not found. */
    arb_ptr log_ratios;
    acb_ptr functions; /* a row for each side, which attains that; NULL unless they are wanted */
} ckn_overlap;

/* The side whose span is A. */
static inline int ckn_smaller_side(const ckn_common_block *block)
{
    return block->spans[CKN_SECOND].rank < block->spans[CKN_FIRST].rank ? CKN_SECOND : CKN_FIRST;
}

/* What structure says, before any arithmetic. */
ckn_overlap ckn_overlap_new(ckn_ctx *ctx, const ckn_common_block *block, bool with_functions);
/* Completes it in float64, for resolved or proportional spans whose ranks are not 0. */
void ckn_find_overlap(ckn_ctx *ctx, const ckn_common_block *block, ckn_overlap *overlap);
/* What is left of each row of `a` beside the orthonormal rows of `basis`. */
ckn_cmat ckn_residual_of(ckn_ctx *ctx, ckn_cmat a, ckn_cmat basis);

#endif
