/* RKHS norms, with the digits that can be trusted. */
#ifndef CKNLAB_NORM_H
#define CKNLAB_NORM_H

#include <cknlab/kernel.h>

typedef enum {
    CKN_UNDETERMINED, /* rounding hides the answer, or only an upper bound was sought */
    CKN_INSIDE,
    CKN_OUTSIDE
} ckn_membership;

/* What to compute beside the norm. */
typedef struct {
    bool decomposition, curve;
} ckn_norm_request;

typedef struct {
    ckn_membership membership;
    bool exact; /* otherwise an upper bound */
    /* Of f when it is inside, and otherwise of the nearest member; -inf for the zero function.
     * It means nothing when digits is 0. */
    double log10_norm_squared;
    int digits;      /* the squared norm's relative error is below 10^-digits */
    double distance; /* from the nearest member, relative to f */
    /* Fourier coefficients under rounding level count as 0. The answer describes f without them,
     * and zeroed_matter says that they could have changed its trusted digits. */
    int zeroed;
    bool zeroed_matter;
    const char *reason;   /* why f is not inside; "" when it is */
    ckn_mat by_frequency; /* rows: cycles per signal, share of the norm, share of f's energy */
    ckn_mat by_distance;  /* rows: distance in samples, share of the norm; may be empty */
    /* For weights, the least F with f = <F, Psi>: a row for each channel of the last feature map.
     * For a function, a row alpha with f = sum_i alpha_i K(x_i, .). Empty when it overflows. */
    ckn_mat decomposition;
    ckn_mat curve; /* rows: allowed relative error, log10 of the least squared norm */
} ckn_norm;

/* The order r of the weights that an architecture takes: the product of its degrees above the
 * first layer. Fails unless those layers are linear or power:D and the size is within the limits.
 */
CKN_API int ckn_weights_order(ckn_ctx *ctx, const ckn_arch *arch);
/* The norm of f(x) = sum W[u_1, ..., u_r] g(x_u1) ... g(x_ur) with |g| = 1, as the minimum over all
 * decompositions. The weights have length^r entries, in any shape. */
CKN_API ckn_norm ckn_norm_of_weights(ckn_ctx *ctx, const ckn_arch *arch, ckn_mat weights,
                                     ckn_norm_request request);
/* The norm of the function with these values on ckn_signals_enumerate(length, alphabet). */
CKN_API ckn_norm ckn_norm_of_function(ckn_ctx *ctx, const ckn_arch *arch, ckn_mat alphabet,
                                      ckn_mat values, ckn_norm_request request);

#endif
