/* Kernel ridge classification and regression. */
#ifndef CKNLAB_LEARN_H
#define CKNLAB_LEARN_H

#include <cknlab/kernel.h>

/* All zeros gives the exact kernel, with lambda chosen by leave-one-out. */
typedef struct {
    ckn_gram_kind kind;
    bool fixed_lambda;
    bool resample;     /* signals of another length are resampled, now and in prediction */
    bool difference;   /* x[u + 1] - x[u], after resampling */
    bool whiten;       /* centring and ZCA of the first layer's patches */
    double lambda;     /* the system is (K + lambda trace(K) I) alpha = Y */
    double invariance; /* the weight of the shift representers */
    int nystrom[CKN_MAX_LAYERS]; /* anchors for every layer, or all 0 */
    unsigned long seed;          /* of the anchors */
} ckn_fit_options;

typedef struct ckn_model ckn_model;

typedef struct {
    const ckn_arch *arch;
    ckn_fit_options options; /* with the lambda that was used */
    ckn_task task;
    int examples, channels;
    int classes; /* 0 for regression */
    const char *const *class_names;
    double norm_squared; /* summed over the classes */
    /* Exact leave-one-out: the mean squared error of the outputs, and the accuracy or the root mean
     * squared error. Both are NaN for a singular system. */
    double loo_error, loo_score;
    double condition; /* of the system; infinite when a pseudo-inverse was used */
} ckn_model_info;

/* Two exp layers with Gaussian pooling, whose strides divide this length. */
CKN_API const ckn_arch *ckn_arch_default(ckn_ctx *ctx, int length);
CKN_API const ckn_model *ckn_fit(ckn_ctx *ctx, const ckn_arch *arch, ckn_dataset train,
                                 ckn_fit_options options);
/* All zeros for NULL. */
CKN_API ckn_model_info ckn_model_describe(const ckn_model *model);

typedef struct {
    ckn_mat outputs;           /* a row for each signal: a score for each class, or the value */
    const char *const *labels; /* the predicted classes; NULL for regression */
    double score;              /* accuracy or root mean squared error; NaN without true labels */
} ckn_prediction;

/* A true label that the model has never seen counts as an error, with a note. */
CKN_API ckn_prediction ckn_predict(ckn_ctx *ctx, const ckn_model *model, ckn_dataset data);

/* Each table has rows of a place in samples and its part of the squared norm. With the invariance
 * penalty, each table adds up to the model's squared norm. */
typedef struct {
    ckn_mat by_position;
    ckn_mat by_distance; /* no rows unless the last layer is quadratic */
    double invariance_penalty;
} ckn_explanation;

CKN_API ckn_explanation ckn_explain(ckn_ctx *ctx, const ckn_model *model);

/* The contents of a model file. Decoding refuses a damaged file or a newer format. */
CKN_API ckn_bytes ckn_model_encode(ckn_ctx *ctx, const ckn_model *model);
CKN_API const ckn_model *ckn_model_decode(ckn_ctx *ctx, ckn_bytes bytes);

/* A task that needs interactions and rewards pooling: two motifs in noise, anywhere on the circle,
 * at a distance that is the class. The length is at least 24. */
CKN_API ckn_dataset ckn_dataset_motifs(ckn_ctx *ctx, ckn_rng *rng, int count, int length);

#endif
