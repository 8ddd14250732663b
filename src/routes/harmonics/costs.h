/* What each degree of an expansion costs, and the members that stop at a degree. */
#ifndef CKN_ROUTES_HARMONICS_COSTS_H
#define CKN_ROUTES_HARMONICS_COSTS_H

#include "routes/harmonics/parts.h"
#include "solve/problem.h"

/* The answer for a sum that ends, and the one without a verdict. */
ckn_answer ckn_answer_by_exact_expansion(ckn_ctx *ctx, const ckn_question *question,
                                         const ckn_patch_sum *sum);
ckn_answer ckn_answer_by_quadrature(ckn_ctx *ctx, const ckn_question *question,
                                    const ckn_patch_sum *sum, const char *reason);

#endif
