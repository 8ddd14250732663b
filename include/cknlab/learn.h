/* Kernel ridge classification and regression. */
#ifndef CKNLAB_LEARN_H
#define CKNLAB_LEARN_H

#include <cknlab/kernel.h>
#include <cknlab/norm.h>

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
    double norm_squared; /* summed over the classes; NaN past the range of a double */
    double log10_norm_squared;
    /* Exact leave-one-out: the mean squared error of the outputs, and the accuracy or the root mean
     * squared error. Both are NaN for a singular system, and the first also past the range of a
     * double. */
    double loo_error, loo_score;
    double condition;   /* of the system; infinite when a pseudo-inverse was used */
    bool near_singular; /* rounding leaves the norm fewer than about six digits */
} ckn_model_info;

/* Two exp layers with Gaussian pooling, whose strides divide this length. The neural tangent kernel
 * has relu in place of exp. */
CKN_API const ckn_arch *ckn_arch_default_for(ckn_ctx *ctx, int length, ckn_gram_kind kind);
/* The model keeps its own copy of the architecture and of all else that it needs. A regression fits
 * the targets less their mean, and the norm is that function's. A system that is near singular
 * gives a note. */
CKN_API const ckn_model *ckn_fit(ckn_ctx *ctx, const ckn_arch *arch, ckn_dataset train,
                                 ckn_fit_options options);
/* A regression on numbers, one for each signal. */
CKN_API const ckn_model *ckn_fit_values(ckn_ctx *ctx, const ckn_arch *arch, ckn_signals x,
                                        ckn_mat targets, ckn_fit_options options);
/* The model with a memory of its training file, which is saved with it. It borrows both. */
CKN_API const ckn_model *ckn_model_remember(ckn_ctx *ctx, const ckn_model *model,
                                            const ckn_source *source);
/* What the model knows of the files that suit it, for ckn_dataset_load. It borrows the model. */
CKN_API const ckn_source *ckn_model_source(ckn_ctx *ctx, const ckn_model *model);

/* What a caller that fits on arrays wants a model file to keep. What does not apply is 0. */
typedef struct {
    ckn_arrangement arrangement;
    int columns;                 /* the number of headings */
    const char *const *headings; /* one for each value of a signal, in the order of a row */
    const char *label_type;      /* the caller's name for it, such as NumPy's "bool" */
} ckn_source_info;

/* A source for ckn_model_remember, with its own copy of the texts. */
CKN_API const ckn_source *ckn_source_new(ckn_ctx *ctx, const ckn_source_info *info);
/* The same of any source, which it borrows. A file's source has no label type. NULL on failure. */
CKN_API const ckn_source_info *ckn_source_describe(ckn_ctx *ctx, const ckn_source *source);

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

/* All zeros gives the defaults, and so does NULL. */
typedef struct {
    ckn_gram_kind kind;
    int count; /* of the numbers of examples; 0 for 8, 16, ... 1024 */
    const int *examples;
    bool fixed_lambda; /* otherwise it is 1e-6 */
    double lambda;     /* the system is (K + lambda N E K(x, x) I) alpha = y, with no centring */
    double noise;      /* the labels' standard deviation */
    int repeats;       /* of real fits, for each number of examples; 0 lets a budget choose */
    unsigned long seed;
    int samples; /* above 0, nothing is predicted, and the fits are tested on this many signals */
    /* As in ckn_norm_options. Real fits warp the kernel on further, unlabelled signals. */
    bool warped;
    double warp;
} ckn_learning_options;

/* Each matrix is a row, with an entry for each number of examples. The errors are mean squares
 * against noisy labels. */
typedef struct {
    ckn_mat examples;
    /* An approximation. It is infinite where a fit without a ridge has no margin, and NaN where it
     * is withheld: fits contradict it, or it is in doubt and they would take too long. */
    ckn_mat predicted;
    ckn_mat degrees_of_freedom;
    ckn_mat measured, measured_error; /* the fits' mean and its standard error; empty without any */
    double lambda;
    double energy, energy_outside; /* the mean square of f, and of its part outside the space */
    double log10_trace;
    ckn_route route;
    const char *domain; /* the signals that are drawn, such as "signals of −1 and 1" */

    /* NULL with an exact spectrum. Without one, the curve is only measured, the energy is an
     * estimate, and the prediction, the degrees of freedom and the energy outside are NaN. */
    const ckn_sampled *sampled;
    int repeats, tests; /* the fits for each number of examples, and the signals that test each */
    ckn_mat misclassified; /* the mean share of those, where f stands for classes; or empty */
    bool warped;
    double warp;
    /* Fits checked the predictions up to so many examples, and `measured` is NaN beyond. Unless
     * they were asked for, they are kept only on rare letters or beside a withheld prediction. */
    int checked_up_to;
} ckn_learning_curve;

/* The labels of the signals of ckn_alphabet_of_data. Two classes count as -1 and 1. More give an
 * output for each, which is 1 for the signal's class and -1 otherwise, and they have no norm. */
CKN_API const ckn_function *ckn_function_of_labels(ckn_ctx *ctx, const ckn_alphabet *alphabet);

/* The error of ridge regression on f, from the kernel's exact spectrum, by the estimate of J. Simon
 * et al., The Eigenlearning Framework. Where there is no exact spectrum it is measured, with the
 * default examples and repeats cut to a few seconds. NULL on failure. */
CKN_API const ckn_learning_curve *ckn_learning_curve_of(ckn_ctx *ctx, const ckn_arch *arch,
                                                        const ckn_function *f,
                                                        const ckn_learning_options *options);

#endif
