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
    double distance_error; /* an error that is no further beyond it may be out of reach */
    double level;          /* f's own relative error */
    double log_unresolved; /* modes up to here may be wrong or missing */
    /* Where modes that are not known count as too costly to use: their energy, and their largest
     * sigma. */
    ckn_mode rest;
    double log_unit;       /* of squared norms */
    ckn_relation relation; /* of the prices */
} ckn_ridge;

ckn_ridge ckn_ridge_of(ckn_ctx *ctx, const ckn_solution *solution, double level,
                       ckn_relation relation);

/* log rho of the ridge solution that has this error, which must exceed the distance. */
double ckn_ridge_penalty(const ckn_ridge *ridge, double error);
/* Unknown where rounding would decide it. */
ckn_error_price ckn_price_of_error(const ckn_ridge *ridge, double error);

/* What the verdict alone says: that no member is so near, or that f's own norm is enough. */
ckn_error_price ckn_price_from_norm(const ckn_norm *norm, double error);

enum { CKN_MOST_PRICES = 18 };
#define CKN_WIDEST_ERROR 0.1
#define CKN_USUAL_ERROR 0.01

typedef struct {
    int count;
    double items[CKN_MOST_PRICES];
} ckn_errors;

static inline bool ckn_wants_prices(const ckn_norm_options *options)
{
    return options->curve || options->within > 0 || options->prices || options->picture;
}

/* The one that the options ask for, or else 10%, 1% and 0.1%. */
ckn_errors ckn_errors_within(const ckn_norm_options *options);
/* From 90% of the way between the distance and 1, down towards the distance. */
ckn_errors ckn_errors_of_curve(double distance);

/* The usual errors end before the first that has no price. One that was asked for always stays. */
ckn_error_prices ckn_prices_within(ckn_ctx *ctx, const ckn_ridge *ridge,
                                   const ckn_norm_options *options);
/* It stops where rounding would decide the result, and says whether it had to. */
ckn_error_prices ckn_price_curve(ckn_ctx *ctx, const ckn_ridge *ridge, bool *cut_short);
/* A lower bound on the squared norm of every member that is within the ridge's level of f. */
ckn_value ckn_least_norm_within_level(const ckn_ridge *ridge);

#endif
