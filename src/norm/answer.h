/* Turns a solution into the answer that users read. */
#ifndef CKN_NORM_ANSWER_H
#define CKN_NORM_ANSWER_H

#include "norm/solve.h"

/* A target scaled to norm 1, or left at 0. */
typedef struct {
    ckn_cmat spectrum;
    double log_size;
    double level; /* under which its coefficients are rounding */
} ckn_target;

/* `values` were divided by `unit`. Their rounding errors scale with `gross`, the norm that they had
 * before any cancellation. */
ckn_target ckn_target_of(ckn_ctx *ctx, const ckn_orbits *orbits, ckn_mat values, double unit,
                         double gross, int length);
/* Fails unless there are so many values and all are finite. */
bool ckn_values_check(ckn_ctx *ctx, ckn_mat values, double count, const char *name);

/* All but by_distance and the decomposition. `reach` says which interactions are out of reach. */
ckn_norm ckn_answer(ckn_ctx *ctx, const ckn_blocks *blocks, const ckn_solution *solution,
                    ckn_target target, const char *reach);
/* The matrix times exp(log_size), or an empty one when that overflows. */
ckn_mat ckn_rescaled(ckn_mat values, double log_size);

#endif
