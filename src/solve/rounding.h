/* Given numbers stand for every f whose values round to them. With e a bound on that rounding and s
 * the least singular value of the blocks, the nearest member's squared norm moves by at most
 *
 *     2 e |K^+ f| + e^2 / s^2,
 *
 * and a member's is at least the price of the error e. */
#ifndef CKN_SOLVE_ROUNDING_H
#define CKN_SOLVE_ROUNDING_H

#include "solve/problem.h"

/* Turns the answer for the numbers as they are written into the one for all that round to them. The
 * solution has the modes of every block that such a function may use. */
void ckn_allow_for_rounding(ckn_ctx *ctx, const ckn_problem *problem, const ckn_solution *solution,
                            ckn_answer *answer);

#endif
