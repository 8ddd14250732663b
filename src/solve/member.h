/* The member that a picture shows. */
#ifndef CKN_SOLVE_MEMBER_H
#define CKN_SOLVE_MEMBER_H

#include "solve/approximation.h"
#include "solve/problem.h"

/* The one within the error that was asked for. Otherwise it is f's cheapest, or the one within 1%,
 * or the nearest that float64 can find. Empty where the problem has no map. */
ckn_member_map ckn_member_of(ckn_ctx *ctx, const ckn_problem *problem, const ckn_ridge *ridge,
                             const ckn_norm *norm, const ckn_norm_options *options);

#endif
