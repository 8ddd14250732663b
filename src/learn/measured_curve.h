/* The side of a learning curve that real fits measure. */
#ifndef CKN_LEARN_MEASURED_CURVE_H
#define CKN_LEARN_MEASURED_CURVE_H

#include "routes/sampling/sample.h"

#include <cknlab/learn.h>

enum {
    CKN_MOST_MEASURED = 8192, /* examples */
    CKN_UNLABELLED = 1024     /* signals, whose shifts warp the kernel of the fits */
};

/* Under this lambda, Cholesky cannot tell the ridge from rounding. */
#define CKN_LEAST_RIDGE 1e-11

typedef struct {
    const ckn_arch *arch;
    ckn_sampler sampler;
    ckn_learning_options options; /* with the examples and repeats that are run */
    int largest;                  /* no fit has more examples */
    int tests;                    /* signals, for each repeat */
    double warp_weight;           /* W / E K(x, x) of the plain kernel; 0 without warping */
} ckn_fits_plan;

/* These two complete a plan's sizes. Beside a prediction, the fits are those that the options ask
 * for. Where they ask for none, the budget sets the repeats and the largest fit, and it is larger
 * up to `doubtful` examples. */
void ckn_plan_checks(ckn_ctx *ctx, ckn_fits_plan *plan, int doubtful);
/* Without one, the budget sets the repeats unless they are given, and `may_cut` lets it drop the
 * largest numbers of examples. */
void ckn_plan_fits(ckn_ctx *ctx, ckn_fits_plan *plan, bool may_cut);

/* Fills the curve's measured rows, which it must have, with its trace as the unit of the ridge. */
void ckn_measure_curve(ckn_ctx *ctx, const ckn_fits_plan *plan, const ckn_learning_curve *curve);

#endif
