/* A test of membership at any depth. Every member has f(c x) = c^r f(x) for c > 0, where r is the
 * product of the degrees of the power:D layers. So one signal can prove that f is no member. */
#ifndef CKN_FUNCTION_HOMOGENEITY_H
#define CKN_FUNCTION_HOMOGENEITY_H

#include "function/pieces.h"

/* Tries a formula or callables on a few real signals. NULL where they pass, and for numbers. */
const char *ckn_why_not_homogeneous(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f);
/* The same on the alphabet's own signals, among which x and c x may both be. */
const char *ckn_why_not_homogeneous_on_alphabet(ckn_ctx *ctx, const ckn_arch *arch,
                                                const ckn_pieces *pieces);

#endif
