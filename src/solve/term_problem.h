/* A function on an alphabet against blocks whose rows are orbits of terms. */
#ifndef CKN_SOLVE_TERM_PROBLEM_H
#define CKN_SOLVE_TERM_PROBLEM_H

#include "solve/function_terms.h"

/* With all but the route, its words, and its blocks in either arithmetic. */
ckn_problem ckn_term_problem(ckn_ctx *ctx, const ckn_arch *arch, const ckn_pieces *pieces,
                             const ckn_term_orbits *rows);
/* Its `describe`, for a route that adds to it. */
void ckn_describe_terms(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *solution,
                        bool decomposition, ckn_answer *answer);

#endif
