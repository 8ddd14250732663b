/* Some degrees of an expansion as a problem of blocks. Each row is an orbit of its own. */
#ifndef CKN_ROUTES_HARMONICS_PROBLEM_H
#define CKN_ROUTES_HARMONICS_PROBLEM_H

#include "routes/harmonics/parts.h"
#include "solve/problem.h"

/* The degrees from `first` to `last` of f, for the solver. Fails with
 * CKN_ERR_LIMIT where the rows are too many. */
ckn_problem *ckn_harmonic_problem(ckn_ctx *ctx, const ckn_patch_sum *sum,
                                  const ckn_expansion *expansion, int first, int last);
/* What the solver found for it; empty unless that left a digit of the norm. */
const ckn_solution *ckn_harmonic_solution(const ckn_problem *problem);

#endif
