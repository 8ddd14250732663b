/* Functions of a common block, as formulas. */
#ifndef CKN_ASK_INCLUSION_WITNESS_H
#define CKN_ASK_INCLUSION_WITNESS_H

#include "ask/inclusion/pair.h"

/* The real part of the function with these coefficients, scaled so that the largest is 1. They are
 * rounded to so many digits of that one. NULL for the function 0. */
const char *ckn_witness_formula(ckn_ctx *ctx, const ckn_pair *pair, const ckn_common_block *block,
                                acb_srcptr coefficients, int digits);
/* A function that only this side holds. NULL where the rounding of a formula would hide that. */
const char *ckn_outsider_formula(ckn_ctx *ctx, const ckn_pair *pair, const ckn_common_block *block,
                                 int side);

#endif
