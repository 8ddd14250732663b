/* One overall progress for work in several steps. */
#ifndef CKN_BASE_OVERALL_PROGRESS_H
#define CKN_BASE_OVERALL_PROGRESS_H

#include "base/context.h"

/* It stands in for the context's listener, and reports the progress within a step as that of the
 * whole. Steps nest. */
typedef struct {
    ckn_listener listener;
    ckn_listener *outer;
    ckn_ctx *ctx;
    const char *task;
    double total, done, step;
} ckn_steps;

/* The weights of the steps add up to the total. Every path must reach ckn_steps_end. */
void ckn_steps_begin(ckn_ctx *ctx, ckn_steps *steps, const char *task, double total);
/* Ends the step before, and starts one of this weight. */
void ckn_steps_next(ckn_steps *steps, double weight);
void ckn_steps_end(ckn_steps *steps);

#endif
