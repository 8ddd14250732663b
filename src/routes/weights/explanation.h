/* What a solution says of weights: why they miss the space, their shares and their decomposition.
 * These are the `explain` and `describe` of their problem. */
#ifndef CKN_ROUTES_WEIGHTS_EXPLANATION_H
#define CKN_ROUTES_WEIGHTS_EXPLANATION_H

#include "solve/problem.h"

const char *ckn_explain_weights(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *solution,
                                ckn_miss_kind kind);
void ckn_describe_weights(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *solution,
                          bool decomposition, ckn_answer *answer);

#endif
