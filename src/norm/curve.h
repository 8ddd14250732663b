/* The least norm for each allowed error, from ridge solutions over a range of penalties. */
#ifndef CKN_NORM_CURVE_H
#define CKN_NORM_CURVE_H

#include "base/matrix.h"

/* The problem's singular values, with the target's energy along each. */
typedef struct {
    int count;
    ckn_mat values;    /* rows: log sigma, energy */
    double log_hidden; /* singular values up to this one may be wrong or missing */
} ckn_modes;

ckn_modes ckn_modes_new(ckn_ctx *ctx, double capacity);
void ckn_modes_add(ckn_modes *modes, double log_sigma, double energy);
/* Rows of error and log10 squared norm, for a target of size exp(log_size) whose share `residual`
 * of the energy no mode holds. It stops where rounding would decide the result. */
ckn_mat ckn_modes_curve(ckn_ctx *ctx, const ckn_modes *modes, double residual, double log_size);

#endif
