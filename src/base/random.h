/* Seeded random numbers. A NULL generator, as a failed context returns, gives the lowest value. */
#ifndef CKN_BASE_RANDOM_H
#define CKN_BASE_RANDOM_H

#include "base/context.h"

/* From low to high, both included. */
int ckn_rng_int(ckn_rng *rng, int low, int high);
double ckn_rng_uniform(ckn_rng *rng, double low, double high);
ckn_mat ckn_mat_random_integers(ckn_ctx *ctx, ckn_rng *rng, int rows, int cols, int bound);
#define CKN_PICK(rng, array) ((array)[ckn_rng_int(rng, 0, CKN_LENGTH(array) - 1)])

#endif
