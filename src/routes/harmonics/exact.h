/* The harmonics of polynomials on the unit sphere of R^k, in balls. */
#ifndef CKN_ROUTES_HARMONICS_EXACT_H
#define CKN_ROUTES_HARMONICS_EXACT_H

#include "routes/harmonics/parts.h"

typedef struct {
    arb_srcptr coefficients[CKN_MAX_HARMONIC_DEGREES];
    double span;
} ckn_ball_expansion;

/* For a sum that ends. The second has the rows of the first. */
ckn_expansion ckn_exact_expansion_of(ckn_ctx *ctx, const ckn_patch_sum *sum);
ckn_ball_expansion ckn_ball_expansion_of(ckn_ctx *ctx, const ckn_patch_sum *sum,
                                         const ckn_expansion *shape, ckn_precision precision);

#endif
