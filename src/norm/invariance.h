/* Two ways to invariance, for a function on an alphabet: warping, and the best last filter. */
#ifndef CKN_NORM_INVARIANCE_H
#define CKN_NORM_INVARIANCE_H

#include "norm/problem.h"

/* warped_norm.c. Fails unless the options that ask for either suit the question. */
void ckn_invariance_check(ckn_ctx *ctx, const ckn_question *question);
/* Every block's modes, warped if the options say so. Fails where the trace is not known. */
ckn_wanted ckn_all_modes(ckn_ctx *ctx, const ckn_problem *problem, const ckn_norm_options *options);
/* Turns the plain answer to a problem of terms into the warped kernel's. */
void ckn_warp_answer(ckn_ctx *ctx, const ckn_problem *problem, const ckn_norm_options *options,
                     ckn_answer *answer);

/* best_pool.c. It asks the question again without a last filter. */
const ckn_best_pool *ckn_find_best_pool(ckn_ctx *ctx, ckn_question question);
/* That second question's part: the best filter, from its answer and its blocks. */
const ckn_best_pool *ckn_best_pool_of(ckn_ctx *ctx, const ckn_problem *problem,
                                      const ckn_answer *answer);
/* NULL for NULL. */
const ckn_best_pool *ckn_best_pool_copy(ckn_ctx *ctx, const ckn_best_pool *best);

#endif
