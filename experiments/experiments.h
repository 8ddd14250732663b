/* The figures and tables of `cknlab reproduce`. They use only the public interface, so each also
 * serves as an example of it. */
#ifndef EXPERIMENTS_H
#define EXPERIMENTS_H

#include <cknlab/cknlab.h>

#include <math.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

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
} experiment;

extern const experiment figure2, filter_spectra, interaction_spectra, patch_spectra, norm_pooling,
    norm_distance, norm_position, norm_depth, warp_spectrum, warp_stability, warp_gradient,
    warp_learning, figure3, table1, table2, table3, table4, table5, table6, learning_curves;

/* NULL past the last. */
const experiment *experiment_at(int index);

/* Up to three layers; the last ones may be NULL. */
const ckn_arch *layers(ckn_ctx *ctx, int length, const char *first, const char *second,
                       const char *third);
/* Sets a row of x and y, if the matrix is there. */
void set_point(ckn_mat points, int row, double x, double y);
/* Puts log10 of the squared norm in a row of points, or NaN unless f is inside, and returns a cell
 * for a table. */
const char *norm_point(ckn_ctx *ctx, ckn_mat points, int row, double x, ckn_norm norm);
/* A value from its log10, which may be past the range of a double. */
const char *from_log10(ckn_ctx *ctx, double exponent, int digits);

#endif
