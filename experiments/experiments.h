/* The figures and tables of `cknlab reproduce`. They compute through the public interface, so each
 * also serves as an example of it. */
#ifndef EXPERIMENTS_H
#define EXPERIMENTS_H

#include "report/norm/prices.h"

#include <cknlab/cknlab.h>

#include <math.h>

typedef struct {
    ckn_dataset train, test; /* the test set may be empty */
    int depth;               /* of the user's architecture, or 0 */
    const char *const *layers;
    unsigned long seed;
} experiment_input;

typedef struct {
    ckn_figure *figure; /* comes empty, and may stay so */
    ckn_table *table;
    const char *caption; /* what the table's numbers are; may stay NULL */
} experiment_output;

typedef enum { NEEDS_NOTHING, NEEDS_SIGNALS, NEEDS_LABELS } experiment_needs;

typedef struct {
    const char *name, *summary;
    void (*run)(ckn_ctx *ctx, const experiment_input *in, experiment_output *out);
    experiment_needs needs;
    bool takes_layers;
    bool table_only; /* it draws nothing */
    bool slow;       /* it runs only where it is named */
} experiment;

extern const experiment figure2, filter_spectra, interaction_spectra, patch_spectra, norm_pooling,
    norm_distance, norm_position, norm_depth, motif_pairs, pair_distance, two_invariances,
    pooling_buys, inclusions, five_kernels, table1_costs, figure3_exact, warp_spectrum,
    warp_stability, warp_gradient, warp_learning, figure3, table1, table2, table3, table4, table5,
    table6, learning_curves, smoothness;

/* NULL past the last. */
const experiment *experiment_at(int index);

/* Up to three layers; the last ones may be NULL. */
const ckn_arch *layers(ckn_ctx *ctx, int length, const char *first, const char *second,
                       const char *third);
/* The squared norm, as a cell of a table. */
ckn_cell norm_cell(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f);
/* The least squared norm within a relative error of f, or the ends of its range. */
ckn_price_cells price_cells(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f,
                            double error);
/* A layer of the paper: Gaussian pooling whose size follows its stride. */
const char *paper_layer(ckn_ctx *ctx, int patch, const char *kernel, int pooling);

#endif
