/* Chooses the arithmetic for a problem of blocks. */
#ifndef CKN_SOLVE_BLOCK_ANSWER_H
#define CKN_SOLVE_BLOCK_ANSWER_H

#include "solve/problem.h"

/* Solves in float64 and, where that leaves a doubt, in balls. The problem is NULL after an error. A
 * formula that could not be decided gives the answer "undetermined". */
ckn_answer ckn_answer_by_blocks(ckn_ctx *ctx, ckn_problem *problem, const ckn_question *question);

#endif
