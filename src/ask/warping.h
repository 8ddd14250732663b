/* The space keeps its functions under warping, so the verdict is the plain one, and the norm gains
 * a penalty. */
#ifndef CKN_ASK_WARPING_H
#define CKN_ASK_WARPING_H

#include "solve/problem.h"

/* Every block's modes, warped if the options say so. Fails where the trace is not known. */
ckn_wanted ckn_all_modes(ckn_ctx *ctx, const ckn_problem *problem, const ckn_norm_options *options);
/* The warped kernel's answer to a problem of terms, which is NULL after an error. */
ckn_answer ckn_warped_answer(ckn_ctx *ctx, ckn_problem *problem, const ckn_question *question);

#endif
