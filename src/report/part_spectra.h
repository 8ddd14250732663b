/* The spectra of filters, of E_pq, of patch kernels and of Gram matrices. */
#ifndef CKN_REPORT_PART_SPECTRA_H
#define CKN_REPORT_PART_SPECTRA_H

#include "report/result.h"

typedef struct {
    ckn_spectrum_kind kind;
    int dimension; /* of a patch; 0 for its size */
    int degrees;
} ckn_spectrum_request;

/* A table of the index, the value and, for a patch kernel, the multiplicity. */
ckn_table *ckn_layer_spectrum(ckn_ctx *ctx, ckn_layer layer, ckn_spectrum_request request);
ckn_axes ckn_spectrum_axes(ckn_spectrum_kind kind, const char *title);
/* Adds such a table to the last panel. */
void ckn_draw_layer_spectrum(ckn_figure *figure, const ckn_table *spectrum, ckn_spectrum_kind kind,
                             const char *label);

/* Adds the eigenvalues that are above rounding to the last panel, over their sum, against their
 * rank. */
void ckn_draw_decay(ckn_figure *figure, const char *label, ckn_mat eigenvalues);

#endif
