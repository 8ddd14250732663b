/* Where a function on an alphabet spends its norm. */
#ifndef CKN_SOLVE_COSTS_H
#define CKN_SOLVE_COSTS_H

#include "solve/problem.h"

/* The shares of the norm by term, from which those by degree and by span follow. */
typedef struct {
    ckn_term_orbits shapes;
    double *shares;
} ckn_costs;

ckn_costs ckn_costs_new(ckn_ctx *ctx, int n, int most_terms);
void ckn_costs_add(ckn_ctx *ctx, ckn_costs *costs, ckn_term term, double share);
void ckn_costs_describe(ckn_ctx *ctx, const ckn_costs *costs, ckn_shares *out);
/* The shares by distance of a quadratic last layer, from the ungained coefficients of all signals.
 * It takes a pass over all their pairs, so ckn_has_distances is false for many. */
bool ckn_has_distances(ckn_ctx *ctx, const ckn_arch *arch, const ckn_alphabet *alphabet);
ckn_mat ckn_costs_by_distance(ckn_ctx *ctx, const ckn_problem *problem, const ckn_tail *tail,
                              ckn_mat alpha);

#endif
