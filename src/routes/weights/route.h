/* The norm of weights: |B^+ Sym W|^2. */
#ifndef CKN_ROUTES_WEIGHTS_ROUTE_H
#define CKN_ROUTES_WEIGHTS_ROUTE_H

#include "routes/route.h"

ckn_problem *ckn_weight_problem(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f);

#endif
