/* What stands behind a public result. */
#ifndef CKN_REPORT_RESULT_H
#define CKN_REPORT_RESULT_H

#include "report/report.h"

#include <cknlab/report.h>

/* What a front end of our own asks of the results that a context makes. Without one, a result has
 * its text and its JSON as text, draws on request, and words its remedies for any front end. */
typedef struct ckn_presentation ckn_presentation;
struct ckn_presentation {
    ckn_forms forms;          /* all are made at once, and stay in the result's report */
    bool names_rows;          /* a norm says which row of its decomposition is which */
    const char *claims_hint;  /* ends a brief list of claims */
    const char *before_layer; /* stands before each layer of a model */
    /* The words that say how to follow a remedy, such as an option to pass; NULL for none. */
    const char *(*remedy)(ckn_ctx *ctx, ckn_setting setting);
    /* Takes the text that is ready before a long step, which the result then leaves out. */
    void (*print)(const ckn_presentation *self, const char *text);
};

/* Puts its subject into a report, in the forms that the report asks for. */
typedef void ckn_view(ckn_report *report, const void *subject);

struct ckn_result {
    ckn_view *view;
    const void *subject; /* NULL when there is nothing to draw */
    ckn_report report;
    const char *text;
    const char *json; /* "" under a presentation, and otherwise in place of the report's */
};

/* Runs the view, and keeps a copy of the subject's bytes to draw it later. A size of 0 says that
 * there is no figure. */
const ckn_result *ckn_result_new(ckn_ctx *ctx, const ckn_arch *arch, ckn_view *view,
                                 const void *subject, size_t size);
/* How to follow a remedy, in the front end's words; NULL where there is nothing to say. */
const char *ckn_remedy_words(ckn_ctx *ctx, ckn_setting setting);
/* Hands the text so far to a front end that prints as the work goes on. */
void ckn_report_flush(ckn_report *report);

/* Results that only the command gives. The first is ckn_result_of_layer_spectra for patch kernels,
 * which need no length and so no architecture. */
const ckn_result *ckn_result_of_patch_spectra(ckn_ctx *ctx, int count, const ckn_layer *layers,
                                              int dimension, int degrees);
/* A signal of one channel, and what the first layer's P, M and A make of it in turn. */
const ckn_result *ckn_result_of_steps(ckn_ctx *ctx, const ckn_arch *arch, ckn_mat signal);

#endif
