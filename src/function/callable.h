/* Functions of real signals whose parts are callables. Only their values are known. */
#ifndef CKN_FUNCTION_CALLABLE_H
#define CKN_FUNCTION_CALLABLE_H

#include "function/function.h"

int ckn_callable_offset(const ckn_function *f, const ckn_given_part *part, int index);
/* A row of n, or one weight for all positions. */
ckn_mat ckn_callable_weights(ckn_ctx *ctx, const ckn_function *f, const ckn_given_part *part,
                             int n);
/* The part's g on each row of samples, as a row. */
ckn_mat ckn_callable_on_rows(ckn_ctx *ctx, const ckn_given_part *part, ckn_mat samples);
/* A generous measure of the rounding in one value of g near these rows. It is taken from
 * differences along lines, as by J. Moré and S. Wild, Estimating Computational Noise. */
double ckn_callable_noise(ckn_ctx *ctx, const ckn_given_part *part, ckn_mat samples);
/* f on each signal. The error allows for the noise of each g. */
ckn_values ckn_callables_on_signals(ckn_ctx *ctx, const ckn_function *f, ckn_signals x);

#endif
