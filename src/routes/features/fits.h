/* Ridge fits of f by the cut features, on random signals. The cut kernel lies below the whole one,
 * so every fit is a true member, of at most its penalty. */
#ifndef CKN_ROUTES_FEATURES_FITS_H
#define CKN_ROUTES_FEATURES_FITS_H

#include "routes/features/columns.h"
#include "routes/sampling/range.h"

/* Signals with f's parts on them, as ckn_parts_on gives those. */
typedef struct {
    ckn_signals x;
    ckn_mat parts;
} ckn_split_sample;

typedef struct {
    const ckn_quadratic_features *features;
    int degree;
    int block_count;
    const ckn_feature_block *blocks; /* those that f uses */
    ckn_split_sample seen, unseen;
} ckn_fit_plan;

typedef struct {
    ckn_ridge_path path;
    ckn_mat *coefficients; /* for each of the plan's blocks, with a row for each fit */
    double distance;       /* of f from all the columns, on the signals that were seen */
} ckn_feature_fits;

/* The next degree that has channels, up to which the low end follows the features; or this one. */
int ckn_next_degree(const ckn_cut_layer *first, int degree);
ckn_feature_fits ckn_fit_features(ckn_ctx *ctx, const ckn_fit_plan *plan);
ckn_interactions ckn_interactions_of_fit(ckn_ctx *ctx, const ckn_fit_plan *plan,
                                         const ckn_feature_fits *fits, int fit);

/* The least-norm fit up to a degree. Its squared norm is unknown unless it meets f on the unseen
 * signals to within rounding. */
ckn_truncation ckn_interpolate_features(ckn_ctx *ctx, const ckn_fit_plan *plan, int degree);

#endif
