/* Each kind of result, put into a report. */
#ifndef CKN_REPORT_VIEWS_H
#define CKN_REPORT_VIEWS_H

#include "report/report.h"

#include <cknlab/report.h>

/* `remedy` is the front end's way to lift the budget. */
void ckn_report_kernel_spectrum(ckn_report *report, const ckn_spectrum *spectrum, bool has_function,
                                const char *remedy);
void ckn_report_learning_curve(ckn_report *report, const ckn_learning_curve *curve);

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
void ckn_report_layer_spectra(ckn_report *report, int count, const ckn_layer *layers,
                              ckn_spectrum_request request);

/* Adds the eigenvalues that are above rounding to the last panel, over their sum, against their
 * rank. */
void ckn_draw_decay(ckn_figure *figure, const char *label, ckn_mat eigenvalues);
void ckn_report_gram_spectrum(ckn_report *report, ckn_mat gram);

/* E_pq of a Dirac at each place, a panel each, on one colour scale. The table has their peaks. */
void ckn_report_responses(ckn_report *report, ckn_layer layer, const int pq[2], int count,
                          const int *places);

typedef struct {
    const ckn_arch *arch;
    ckn_mat signal, tau;
    ckn_sampling sampling;
    double invariance;
    ckn_mat against; /* the displacement that W damps; without data, a shift by one sample */
} ckn_stability_case;

#define CKN_DEFAULT_SIGNAL "sin(2*pi*u/n)+0.6*cos(6*pi*u/n)"

void ckn_report_stability(ckn_report *report, ckn_stability_case c);
/* Two panels against the size of tau, and the same as a table. */
ckn_table *ckn_draw_stability(ckn_figure *figure, ckn_stability_case c);

typedef struct {
    ckn_verify_options options;
    bool explained; /* otherwise a claim takes two lines */
    int counts[CKN_VERDICT_UNDETERMINED + 1];
} ckn_verification;

/* Checks one more claim, and counts its verdict. */
void ckn_report_claim(ckn_report *report, ckn_verification *run, const ckn_claim *claim);
/* The last line, which ends in the front end's hint. */
void ckn_report_verdicts(ckn_report *report, const ckn_verification *run, const char *hint);

#endif
