/* Panels that an experiment and a command both draw. */
#ifndef VIEWS_H
#define VIEWS_H

#include "experiments.h"

/* E_pq of a Dirac at each place, a panel each, on one colour scale. Returns a response a row. */
ckn_mat view_responses(ckn_ctx *ctx, ckn_figure *figure, ckn_layer layer, const int pq[2],
                       int count, const int *places);
ckn_table *view_peaks(ckn_ctx *ctx, ckn_mat responses, int n, const int *places);

typedef enum { SPECTRUM_FILTER, SPECTRUM_INTERACTION, SPECTRUM_PATCH } spectrum_kind;

void view_spectrum_panel(ckn_figure *figure, spectrum_kind kind, const char *title);
/* Adds one layer's curve, and returns rows of index, log10 of the value, and its relative error or,
 * for a patch kernel, its multiplicity. The patch kernel takes the dimension and the degrees. */
ckn_mat view_spectrum(ckn_ctx *ctx, ckn_figure *figure, spectrum_kind kind, const char *label,
                      ckn_layer layer, int dimension, int degrees);
/* Adds the eigenvalues of a Gram matrix that are above rounding, over its trace, against their
 * rank. Returns all of them, unscaled. */
ckn_mat view_decay(ckn_ctx *ctx, ckn_figure *figure, const char *label, ckn_mat gram);

typedef struct {
    const ckn_arch *arch;
    ckn_mat signal, tau;
    ckn_sampling sampling;
    double invariance;
} stability_case;

/* Lemma 1 with tau multiplied by a factor, and representers from the signal's own shift. */
ckn_stability stability_at(ckn_ctx *ctx, stability_case c, double factor);
/* Two panels against the size of tau, and the same as a table. */
ckn_table *view_stability(ckn_ctx *ctx, ckn_figure *figure, stability_case c);
#define DEFAULT_SIGNAL "sin(2*pi*u/n)+0.6*cos(6*pi*u/n)"

#endif
