/* Under power:2, the features of a signal at the frequency j of the output are
 *
 *     Z[a, b, d] = sqrt(copies) sum_w T_j[w] Psi_a[w] Psi_b[w + d],
 *
 * for the pooled channels Psi and each distance d within the second patch. T_j carries the last
 * filter. The features split into blocks by j and by the parity of the two degrees, as f does. */
#ifndef CKN_ROUTES_FEATURES_COLUMNS_H
#define CKN_ROUTES_FEATURES_COLUMNS_H

#include "blocks/tail.h"
#include "routes/features/channels.h"
#include "routes/sampling/sample.h"
#include "solve/interactions.h"

/* The pairs of the second patch whose features are translates of each other by whole strides. */
typedef struct {
    int offset, distance, copies;
} ckn_pair_class;

typedef struct {
    const ckn_arch *arch;
    ckn_cut_layer first;
    ckn_tail tail;
    int class_count;
    const ckn_pair_class *classes;
} ckn_quadratic_features;

ckn_quadratic_features ckn_quadratic_features_of(ckn_ctx *ctx, const ckn_arch *arch);

/* A complex block is held as a real one of twice the size: each feature has two columns, and each
 * signal two equations. */
typedef struct {
    int j, parity;
    int twins;       /* 2 where it is complex, and stands for -j too */
    double log_gain; /* factored out of its columns; -inf where the filter removes it */
} ckn_feature_block;

/* The index is 2 j + parity, for the output's frequencies j from 0 to the middle. */
ckn_feature_block ckn_feature_block_at(const ckn_quadratic_features *features, int index);

double ckn_column_count(const ckn_quadratic_features *features, ckn_feature_block block,
                        int degree);
/* A row for each column of the block, with an entry for each equation. Those of a lower degree come
 * first. */
ckn_mat ckn_columns_on(ckn_ctx *ctx, const ckn_quadratic_features *features,
                       ckn_feature_block block, int degree, ckn_signals x);
/* f's part in each block, a row each, with two entries for each signal. A real block has only the
 * first half of its row, and a complex one the real and imaginary parts in turn. */
ckn_mat ckn_parts_on(ckn_ctx *ctx, const ckn_quadratic_features *features,
                     const ckn_sampler *sampler, ckn_signals x);

/* Adds the member that has these coefficients on the block's columns. */
void ckn_add_interactions(ckn_ctx *ctx, const ckn_quadratic_features *features,
                          ckn_feature_block block, int degree, const double *coefficients,
                          const ckn_interactions *all);

#endif
