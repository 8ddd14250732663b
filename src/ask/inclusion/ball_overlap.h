/* The same as overlap.h, in ball arithmetic. */
#ifndef CKN_ASK_INCLUSION_BALL_OVERLAP_H
#define CKN_ASK_INCLUSION_BALL_OVERLAP_H

#include "ask/inclusion/overlap.h"

typedef struct {
    ckn_precision precision;
    slong ratio_bits;  /* that the ratios should have */
    double angle_bits; /* an angle between the spaces that has fallen so far is believed to be 0 */
} ckn_ball_demands;

/* For resolved spans whose ranks are not 0. Too low a precision leaves things open. */
void ckn_find_ball_overlap(ckn_ctx *ctx, const ckn_common_block *block, ckn_ball_demands demands,
                           ckn_overlap *overlap);

#endif
