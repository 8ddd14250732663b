/* A range for the price A(e) of an error, from ridge fits to random signals.
 *
 * A fit is a member, so its squared norm is above A at the error that it has on signals which it
 * has not seen. And the cheapest member within e has about that error on the sample too, so for the
 * residual r of any fit, Cauchy-Schwarz gives
 *
 *     A(e) >= (r . y - e |r| |y|)^2 / (r . K r).
 *
 * Both errors carry the sample's noise, by which the range is widened. */
#ifndef CKN_ROUTES_SAMPLING_RANGE_H
#define CKN_ROUTES_SAMPLING_RANGE_H

#include "kernel/gram_error.h"
#include "routes/sampling/sample.h"
#include "solve/approximation.h"

enum { CKN_RIDGE_FITS = 32 };

/* Here y has norm 1, and K is the Gram matrix over the number of signals. */
typedef struct {
    double log_rho, log_norm;
    double error, noise; /* on unseen signals, and its relative standard error */
    double overlap;      /* r . y */
    double residual;     /* |r| */
    double log_reach;    /* of r . K r */
} ckn_ridge_fit;

typedef struct {
    int count;
    ckn_ridge_fit fits[CKN_RIDGE_FITS]; /* by falling penalty */
    double log_unit;                    /* of squared norms */
} ckn_ridge_path;

/* With penalties that spread the fits' errors on their own signals, down to this one. */
ckn_ridge_path ckn_ridge_path_new(const ckn_ridge *ridge, double least_log_rho);
/* Sets a fit's error and its noise, from the squares of its residuals and of y on unseen signals.
 */
void ckn_set_unseen_error(ckn_ridge_fit *fit, ckn_mat squared_residuals, ckn_mat squared_values);
/* Gives the answer its prices and its curve. */
void ckn_add_price_ranges(ckn_ctx *ctx, const ckn_ridge_path *path, const ckn_norm_options *options,
                          ckn_answer *answer);

/* From one Gram matrix, which is overwritten, with leave-one-out for the unseen signals. Where the
 * signals are the whole domain, `probabilities` has theirs, and there is no noise. */
ckn_ridge_path ckn_ridge_path_of_gram(ckn_ctx *ctx, ckn_mat gram, const ckn_signal_error *errors,
                                      ckn_mat y, ckn_mat probabilities);

#endif
