/* A function on an alphabet against blocks whose rows are orbits of terms. */
#ifndef CKN_SOLVE_TERM_PROBLEM_H
#define CKN_SOLVE_TERM_PROBLEM_H

#include "solve/function_terms.h"
#include "solve/problem.h"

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

#endif
