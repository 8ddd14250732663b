/* With c_j and t_j the parts of the squared norm and of the trace at frequency j without a last
 * filter, the gains g_j give the complexity (sum c_j / g_j^2) (sum t_j g_j^2). By Cauchy-Schwarz
 * that is at least (sum sqrt(c_j t_j))^2, which g_j^4 = c_j / t_j attains. */
#ifndef CKN_ASK_BEST_POOL_H
#define CKN_ASK_BEST_POOL_H

#include "solve/problem.h"

/* Asks the question again without a last filter. NULL on failure. */
ckn_best_pool *ckn_find_best_pool(ckn_ctx *ctx, ckn_question question);

#endif
