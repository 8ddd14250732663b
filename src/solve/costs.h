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

/* From coefficients by orbit and frequency, which it overwrites, to those of all signals. */
typedef ckn_mat (*ckn_to_signals)(ckn_ctx *ctx, const ckn_problem *problem, ckn_cmat spectrum);
/* Where the signals are few: the alpha of f = sum_i alpha_i K(x_i, .) if the decomposition is asked
 * for, and the shares by distance unless the solution's x gives them. */
void ckn_describe_on_signals(ckn_ctx *ctx, const ckn_problem *problem, const ckn_solution *solution,
                             bool decomposition, ckn_to_signals to_signals, ckn_answer *answer);

/* The share of each of the layout's columns, for a solution that has kept its x. */
const double *ckn_column_shares(ckn_ctx *ctx, const ckn_solution *solution);

#endif
