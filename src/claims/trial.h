/* What a claim is made of, and what its checks report to. */
#ifndef CKN_CLAIMS_TRIAL_H
#define CKN_CLAIMS_TRIAL_H

#include "base/linalg.h"
#include "base/random.h"
#include "kernel/plain.h"

#include <cknlab/claims.h>
#include <math.h>

enum { CKN_MAX_CONTROLS = 2 };

typedef struct ckn_claim_def ckn_claim_def;

/* Why a case cannot be judged; `why` is empty where it can. */
typedef struct {
    ckn_verdict verdict;
    char why[400];
} ckn_excuse;

typedef struct {
    ckn_ctx *ctx;
    const ckn_claim_def *def;
    ckn_rng *rng;
    bool sharp; /* this is the fixed case that must reject the controls */
    double residual, printed_gap, controls[CKN_MAX_CONTROLS];
    ckn_measurement compared[2];
    double closeness; /* of that pair to breaking the claim */
    const char *failure;
    ckn_excuse excuse;
    ckn_claim_result result;
} ckn_trial;

/* Random architectures: asymmetric filters, even and gapped patches, strides and prime lengths. */
typedef struct {
    int lengths[2], depths[2]; /* least and most */
    const char *kernels[3];    /* for each layer, choices with blanks between them; NULL for any */
    const char *patches[3];
    const char *filters;
    bool unit_strides;
} ckn_family;

#define CKN_WHOLE_FILTERS "dirac taps:1:2 taps:2:-1 taps:1:-1:2 taps:2:1:1"
#define CKN_AVERAGING_FILTERS "dirac box:2 box:3 gauss:1 ckn:2 taps:0.5:0.3:0.2 taps:0.2:0.8"

struct ckn_claim_def {
    ckn_claim claim;

    bool two_controls; /* and otherwise one */
    int sharp_length;
    const char *sharp; /* layers with blanks between them; NULL for a claim without any */
    ckn_family family;
    void (*check)(ckn_trial *t, const ckn_arch *arch);
    void (*once)(ckn_trial *t); /* counterexamples and exact runs; may be NULL */
};

const ckn_arch *ckn_draw_arch(ckn_trial *t, ckn_family family);
ckn_signals ckn_draw_signals(ckn_trial *t, int count, int length, int channels);
ckn_signals ckn_draw_integer_signals(ckn_trial *t, int count, int length);
/* All signals of 1 and -1 when they are at most so many, and a random sample otherwise. */
ckn_signals ckn_draw_signs(ckn_trial *t, int most, int length);

/* Relative differences; infinite for NaN. */
double ckn_gap(double a, double b);
/* By how much a exceeds b. */
double ckn_excess(double a, double b);

void ckn_record(ckn_trial *t, double residual);
/* These record that two routes agree, or that a is at most b, and keep the pair to be shown. Of
 * matrices, the entry that differs most is shown. The names must be static. */
void ckn_compare(ckn_trial *t, const char *name_a, double a, const char *name_b, double b);
void ckn_compare_matrices(ckn_trial *t, const char *name_a, ckn_mat a, const char *name_b,
                          ckn_mat b);
void ckn_compare_to_bound(ckn_trial *t, const char *name_a, double a, const char *name_b, double b);
/* Keeps the pair alone, for a residual that is measured otherwise. */
void ckn_show(ckn_trial *t, ckn_measurement a, ckn_measurement b, double closeness);
/* Two routes on small whole numbers, which must agree in every bit. */
void ckn_record_exact(ckn_trial *t, ckn_mat a, ckn_mat b);
/* The residual of a wrong variant. */
void ckn_record_control(ckn_trial *t, int control, double residual);
/* By how much the statement fails as printed. */
void ckn_record_printed(ckn_trial *t, double gap);
/* A figure to show; of equal names, the largest is kept. */
void ckn_measure(ckn_trial *t, const char *name, double value);
/* The same, for a figure that must round to a known one. Returns the value. */
double ckn_recompute(ckn_trial *t, const char *name, double value, double known, double within);

/* Both return the condition. Where it is false, the case is set aside with that reason. */
bool ckn_applies(ckn_trial *t, bool condition, const char *otherwise);
bool ckn_resolves(ckn_trial *t, bool condition, const char *otherwise);
/* Turns the context's error into such a reason. */
void ckn_excuse_error(ckn_trial *t);
/* ckn_applies, for a check that is explicit and so limited in length. */
bool ckn_short_enough(ckn_trial *t, const ckn_arch *arch, int longest);

/* definitions.c: A, kappa and the Gram matrix, with no tap or formula of the library's. */
ckn_mat ckn_defined_pooling(ckn_ctx *ctx, ckn_layer layer);
double ckn_defined_kappa(ckn_ctx *ctx, const ckn_kernel *kernel, double t);
ckn_mat ckn_defined_gram(ckn_ctx *ctx, const ckn_arch *arch, ckn_signals x);

/* solver.c: a random function of up to six signs, by each route of the norm solver. */
void ckn_check_solver(ckn_trial *t, int length, const char *layers);

/* f^T K^+ f; with `distance`, also f's relative squared distance from the range. */
double ckn_gram_norm(ckn_ctx *ctx, ckn_mat gram, ckn_mat f, double *distance);

/* Random coefficients F for a matrix with a row of features for each signal. */
typedef struct {
    ckn_mat least;    /* the least F that gives its function, in well-conditioned directions */
    ckn_mat wasteful; /* another F with the same function */
    ckn_mat values;
} ckn_decompositions;
ckn_decompositions ckn_draw_function(ckn_trial *t, ckn_mat features);

/* The pseudo-inverse without the singular values under this share of the largest. */
ckn_mat ckn_cut_inverse(ckn_ctx *ctx, ckn_mat a, double level);
/* The part of f along the right singular vectors above that share. */
ckn_mat ckn_projected(ckn_ctx *ctx, ckn_svd svd, double level, ckn_mat f);

typedef struct {
    double log_ratio; /* of A's largest singular value to its smallest that is not a proven 0 */
    bool full_row_rank;
} ckn_conditioning;
ckn_conditioning ckn_pool_conditioning(ckn_ctx *ctx, ckn_layer layer);

/* W = (I + Z Z^T)^(-1/2) from its definition, for a representer a row. */
ckn_mat ckn_dense_warp(ckn_ctx *ctx, ckn_mat z);

#endif
