/* Chooses the precision, and decides when a pass in ball arithmetic has settled the question. */
#ifndef CKN_SOLVE_PRECISE_H
#define CKN_SOLVE_PRECISE_H

#include "solve/problem.h"

typedef enum {
    CKN_PRECISE_SOLVED,
    CKN_PRECISE_PAST_BUDGET,
    CKN_PRECISE_PAST_MEMORY,
    CKN_PRECISE_OPEN /* no precision within reach decides it */
} ckn_precise_end;

typedef struct {
    ckn_precise_end end;
    const ckn_problem *problem; /* as it was posed for balls */
    ckn_solution solution;
    double seconds_needed; /* past the budget: roughly what it would take without one */
} ckn_precise_result;

/* Doubles the precision until the options' digits are proven; with 0, as many as fill a double,
 * within the budget. Unless it is solved, it leaves nothing behind and, with 0 digits, no error but
 * a cancellation. `rough` is the solution in float64, or all zeros. */
ckn_precise_result ckn_solve_precisely(ckn_ctx *ctx, const ckn_problem *problem, ckn_wanted wanted,
                                       const ckn_norm_options *options, const ckn_solution *rough);
/* Where a formula cancels in float64, takes its target from balls, which costs far less than to
 * solve in them. */
void ckn_sharpen_target(ckn_ctx *ctx, ckn_problem *problem);

#endif
