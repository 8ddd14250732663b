/* The price A(e) of an error: the least squared norm of a member within the relative error e of f.
 * Ridge solutions give it from the modes. With the penalty rho^2, the mode sigma_i keeps the share
 * rho^2 / (sigma_i^2 + rho^2) of its part of f as error. */
#ifndef CKN_SOLVE_APPROXIMATION_H
#define CKN_SOLVE_APPROXIMATION_H

#include "solve/solution.h"
#include "solve/value.h"

/* What ridge solutions need of a solution that has its modes. */
typedef struct {
    int count;
    ckn_mode *modes;       /* on which f has any energy; f has norm 1 */
    double distance;       /* of f from all of them */
    double level;          /* f's own relative error */
    double log_unresolved; /* modes up to here may be wrong or missing */
    double log_unit;       /* of squared norms */
    ckn_relation relation; /* of the prices */
} ckn_ridge;

ckn_ridge ckn_ridge_of(ckn_ctx *ctx, const ckn_solution *solution, double level,
                       ckn_relation relation);

#define CKN_WIDEST_ERROR 0.1
/* At the errors 10%, 1% and 0.1%, as far as a member comes so near and a digit is left. */
ckn_error_prices ckn_prices_within(ckn_ctx *ctx, const ckn_ridge *ridge);
/* From an error of 90% down. It stops where rounding would decide the result, and says whether it
 * had to. */
ckn_error_prices ckn_price_curve(ckn_ctx *ctx, const ckn_ridge *ridge, bool *cut_short);
/* A lower bound on the squared norm of every member that is within the ridge's level of f. */
ckn_value ckn_least_norm_within_level(const ckn_ridge *ridge);

#endif
