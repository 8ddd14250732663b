/* A caller's question, checked. */
#ifndef CKN_ASK_QUESTION_H
#define CKN_ASK_QUESTION_H

#include "solve/problem.h"

/* Fails unless the options, which may be NULL, suit the architecture and the function. */
ckn_question ckn_question_of(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f,
                             const ckn_norm_options *options);

#endif
