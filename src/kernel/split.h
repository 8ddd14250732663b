/* Splits the squared norm of f = sum_i alpha_i K(x_i, .) among the last layer's features. */
#ifndef CKN_KERNEL_SPLIT_H
#define CKN_KERNEL_SPLIT_H

#include "kernel/arch.h"

typedef struct {
    ckn_mat by_position; /* a row for each output: its first sample, and its part */
    ckn_mat
        by_distance; /* a row for each |p - q| in samples; empty unless the layer is quadratic */
} ckn_split_parts;

/* A row for each key that occurs, rising: the key, and the sum of its parts. NULL parts are 0. */
ckn_mat ckn_sum_by_key(ckn_ctx *ctx, int count, const int *keys, const double *parts);

/* The table for these parts, with all of them still 0. */
ckn_split_parts ckn_split_parts_new(ckn_ctx *ctx, const ckn_arch *arch);
/* Adds the part of the last patch's entries p and q, which counts for q and p too. */
void ckn_split_add_pair(ckn_mat by_distance, const ckn_arch *arch, int p, int q, double part);
/* alpha has a row for each signal. The parts of its columns are added up. */
ckn_split_parts ckn_split_norm(ckn_ctx *ctx, const ckn_arch *arch, ckn_gram_kind kind,
                               ckn_signals x, ckn_mat alpha);

#endif
