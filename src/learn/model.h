/* What a fitted model holds. */
#ifndef CKN_LEARN_MODEL_H
#define CKN_LEARN_MODEL_H

#include "base/linalg.h"
#include "base/source.h"
#include "kernel/arch.h"

#include <cknlab/learn.h>

/* Mairal's approximation: each layer projects its features on those of a few unit patches. */
typedef struct {
    ckn_mat anchors[CKN_MAX_LAYERS];     /* an anchor a row */
    ckn_mat projections[CKN_MAX_LAYERS]; /* k(anchors, anchors)^(-1/2) */
} ckn_nystrom;

struct ckn_model {
    ckn_model_info info;
    ckn_source source;
    ckn_mat class_counts; /* a row: the training signals of each class; empty before format 3 */
    double offset;        /* the mean target of a regression */
    /* The fit sees signals and centred targets divided by these powers of two, and the arrays and
     * the next two numbers are in its units. Kernels are homogeneous, so predictions do not change.
     */
    int signal_exponent, target_exponent;
    double norm_squared;
    double invariance_penalty; /* its part of that */
    ckn_mat patch_mean, whitening;
    ckn_nystrom nystrom;
    ckn_mat support;      /* the prepared signals of an exact model, one a row */
    ckn_mat coefficients; /* a row for each of them, or for each Nystrom feature */
};

static inline bool ckn_model_is_exact(const ckn_model *model)
{
    return model->info.options.nystrom[0] == 0;
}

enum { CKN_MAX_MODEL_ARRAYS = 4 + 2 * CKN_MAX_LAYERS };

/* The model's arrays in the order of its file; returns their number. */
int ckn_model_arrays(ckn_model *model, ckn_mat *arrays[CKN_MAX_MODEL_ARRAYS]);
/* Ends the scope, and returns a copy of the model that owns all its parts. */
const ckn_model *ckn_model_keep(ckn_ctx *ctx, ckn_scope work, const ckn_model *model);
void ckn_note_singularity(ckn_ctx *ctx, const ckn_model *model);

/* Turns a squared norm in the fit's units into the user's; NaN past the range of a double. */
double ckn_model_unscale(const ckn_model *model, double norm_squared);
/* Fills in what the info says of the norm, from that in the fit's units and the condition. */
void ckn_model_state_norm(ckn_model *model);
/* The power of the signals' size that the features grow with. */
double ckn_model_degree(const ckn_model *model);

/* Scaling, resampling, differences and, once it is fitted, whitening. */
ckn_signals ckn_prepare(ckn_ctx *ctx, const ckn_model *model, ckn_signals x);
void ckn_fit_whitening(ckn_ctx *ctx, ckn_model *model, ckn_signals x);
/* The architecture that prepared signals go through: whitened patches are its channels. */
const ckn_arch *ckn_prepared_arch(ckn_ctx *ctx, const ckn_model *model);

ckn_nystrom ckn_nystrom_fit(ckn_ctx *ctx, const ckn_arch *arch, ckn_signals x, const int *sizes,
                            unsigned long seed);
/* A row for each signal; the anchors run fastest within a position. */
ckn_mat ckn_nystrom_features(ckn_ctx *ctx, const ckn_arch *arch, const ckn_nystrom *nystrom,
                             ckn_signals x);

/* True when the context is sound and no label is NULL; fails otherwise. */
bool ckn_labels_check(ckn_ctx *ctx, ckn_dataset data);
/* Y with 0.9 for a signal's class and -0.1 for the others. Sets the classes and their counts. */
ckn_mat ckn_encode_classes(ckn_ctx *ctx, ckn_model *model, ckn_dataset train);
/* Y as a column less its mean, in the fit's units. Sets the offset and the target's exponent. */
ckn_mat ckn_centre_targets(ckn_ctx *ctx, ckn_model *model, ckn_mat targets);
/* The labels of a regression, as a column. */
ckn_mat ckn_numeric_labels(ckn_ctx *ctx, ckn_dataset data);
/* The column of a row's largest entry. */
int ckn_best_column(ckn_mat scores, int row);

/* Roughly, in multiplications of a product of matrices. */
double ckn_eigen_cost(double size);
double ckn_nystrom_fit_cost(const ckn_arch *arch, ckn_signals x, const int *sizes);
double ckn_nystrom_features_cost(const ckn_arch *arch, ckn_signals x, const int *sizes);

/* Both set lambda, the norm, the leave-one-out figures and the condition in `info`. */
/* alpha, from a Gram matrix, which is overwritten. */
ckn_mat ckn_ridge_dual(ckn_ctx *ctx, ckn_mat gram, ckn_mat y, ckn_model_info *info);
/* The weights of explicit features, through the smaller of the two systems. */
ckn_mat ckn_ridge_primal(ckn_ctx *ctx, ckn_mat features, ckn_mat y, ckn_model_info *info);

#endif
