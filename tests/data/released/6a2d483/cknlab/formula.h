/* The values of users' formulas. Decimals in them are exact, and so is every comparison and
 * rounding: one that cannot be decided fails with CKN_ERR_NUMERIC. */
#ifndef CKNLAB_FORMULA_H
#define CKNLAB_FORMULA_H

#include <cknlab/base.h>

/* A formula in u1 ... u_order (or u, v) on all of (Z/n)^order: n^(order - 1) rows of n. */
CKN_API ckn_mat ckn_formula_on_grid(ckn_ctx *ctx, const char *formula, int n, int order);
/* A formula in x(i) on signals of one channel, summed over u where u is free: a row of values. */
CKN_API ckn_mat ckn_formula_on_signals(ckn_ctx *ctx, const char *formula, ckn_signals x);

#endif
