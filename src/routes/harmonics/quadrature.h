/* The harmonics of any function on the unit sphere of R^k, by a Gauss rule for each sample.
 *
 * A point of the sphere of R^d is (t, sqrt(1 - t^2) y), with y on that of R^(d-1). A harmonic of
 * degree j in y, times (1 - t^2)^(j/2) and a Gegenbauer polynomial of degree l - j in t, is one of
 * degree l. So the transform takes one axis at a time, the innermost first. The samples that no
 * part depends on need no axis. */
#ifndef CKN_ROUTES_HARMONICS_QUADRATURE_H
#define CKN_ROUTES_HARMONICS_QUADRATURE_H

#include "routes/harmonics/parts.h"

typedef struct {
    ckn_expansion expansion;
    ckn_mat errors;   /* estimated, of each part's coefficients; a row for each degree */
    double remainder; /* the size of what f has in the degrees after these */
    double rounding;  /* a share of f of this size may be only the rounding of its values */
} ckn_quadrature;

/* Fails with CKN_ERR_LIMIT where the parts are too many. */
ckn_quadrature ckn_quadrature_of(ckn_ctx *ctx, const ckn_patch_sum *sum);

#endif
