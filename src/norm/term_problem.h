/* A function on an alphabet against blocks whose rows are orbits of terms. */
#ifndef CKN_NORM_TERM_PROBLEM_H
#define CKN_NORM_TERM_PROBLEM_H

#include "norm/function_terms.h"
#include "norm/problem.h"

/* A route's struct starts with this one. */
typedef struct {
    ckn_problem problem;
    const ckn_function_terms *terms;
} ckn_term_problem;

/* Sets all but the route, its words, and its blocks in either arithmetic. */
void ckn_term_problem_fill(ckn_ctx *ctx, ckn_term_problem *p, const ckn_arch *arch,
                           const ckn_pieces *pieces, const ckn_term_orbits *rows);
/* Its `describe`, for a route that adds to it. */
void ckn_describe_terms(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *solution,
                        bool decomposition, ckn_answer *answer);

/* window_route.c: the problem for ball arithmetic alone, without blocks in float64. */
ckn_problem *ckn_window_problem(ckn_ctx *ctx, const ckn_window *window, const ckn_pieces *pieces);

/* What a route by Gram matrices should allow for ball arithmetic. They square the condition of the
 * inner filters, so above one layer float64 often fails. */
double ckn_retry_seconds(ckn_ctx *ctx, const ckn_arch *arch);

#endif
