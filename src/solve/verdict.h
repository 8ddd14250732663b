/* Turns a solution into the verdict and its values. */
#ifndef CKN_SOLVE_VERDICT_H
#define CKN_SOLVE_VERDICT_H

#include "solve/problem.h"
#include "solve/value.h"

/* All of the answer but what the route describes. `digits` are those asked of ball arithmetic. */
ckn_answer ckn_verdict_of(ckn_ctx *ctx, const ckn_problem *problem, const ckn_solution *solution,
                          int digits);
/* Sets the nearest member's squared norm, and f's own where f may be that member. An unknown one
 * takes the shares and the decomposition with it. */
void ckn_set_nearest(ckn_ctx *ctx, ckn_answer *answer, ckn_value nearest);
/* Leaves a verdict only if f is proven outside. */
void ckn_leave_open(ckn_answer *answer, const char *reason);

#endif
