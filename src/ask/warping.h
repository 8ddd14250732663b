/* The space keeps its functions under warping, so the verdict is the plain one, and the norm gains
 * a penalty. */
#ifndef CKN_ASK_WARPING_H
#define CKN_ASK_WARPING_H

#include "solve/problem.h"

/* Every block's modes, warped if the options say so. Fails where the trace is not known. */
ckn_wanted ckn_all_modes(ckn_ctx *ctx, const ckn_problem *problem, const ckn_norm_options *options);

typedef struct {
    double log_value, error; /* the error is relative */
} ckn_trace;

/* Relative, with the rounding of its logarithm. */
double ckn_eigenvalue_error(const ckn_solution *solution, const ckn_mode *mode);
/* The sum of all eigenvalues, of which rounding may hide some. */
ckn_trace ckn_trace_of_modes(const ckn_solution *solution);

/* The warped kernel's answer to a problem of terms, which is NULL after an error. */
ckn_answer ckn_warped_answer(ckn_ctx *ctx, ckn_problem *problem, const ckn_question *question);

#endif
