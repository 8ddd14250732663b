/* Each kind of public result: its computation, and the view that shows it. */
#include "base/overall_progress.h"
#include "report/claims.h"
#include "report/comparison.h"
#include "report/kernel_spectrum.h"
#include "report/learning_curve.h"
#include "report/norm/report.h"
#include "report/part_spectra.h"
#include "report/response.h"
#include "report/result.h"
#include "report/stability.h"

#include <string.h>

/* A figure shows more than an exact route finds unasked. */
static void view_norm(ckn_report *report, const void *subject)
{
    ckn_norm_case c = *(const ckn_norm_case *)subject;
    if (report->forms.figure && !c.options.picture && !c.options.curve && !c.answer->sampled) {
        c.options.picture = true;
        c.answer = ckn_norm_solve(report->ctx, c.arch, c.f, &c.options);
    }
    if (c.answer)
        ckn_report_norm(report, &c);
}

const ckn_result *ckn_result_of_norm(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f,
                                     ckn_mat decomposition, const ckn_norm_options *options)
{
    const ckn_presentation *presentation = ckn_ctx_presentation(ctx);
    ckn_norm_case c = {.arch = arch,
                       .f = f,
                       .options = options ? *options : (ckn_norm_options){0},
                       .given = decomposition,
                       .has_weights = f != NULL,
                       .names_rows =
                           decomposition.data || (presentation && presentation->names_rows)};
    if (decomposition.data)
        c.penalty = ckn_price_of(ctx, arch, decomposition, NULL, NULL); /* checks its shape early */
    if (decomposition.data && !f)
        c.f = ckn_function_of_decomposition(ctx, decomposition);

    c.answer = ckn_norm_solve(ctx, arch, c.f, options);
    if (!c.answer)
        return NULL;

    c.order = c.answer->function_kind == CKN_FUNCTION_WEIGHTS ? ckn_weights_order(ctx, arch) : 0;
    c.remedy = ckn_remedy_with_cost(ctx, ckn_remedy_words(ctx, c.answer->remedy),
                                    c.answer->remedy_seconds);
    if (decomposition.data && f)
        c.penalty = ckn_price_of(ctx, arch, decomposition, f, c.answer);
    return ckn_result_new(ctx, arch, view_norm, &c, sizeof c);
}

typedef struct {
    const ckn_spectrum *spectrum;
    bool has_function;
} spectrum_case;

static void view_spectrum(ckn_report *report, const void *subject)
{
    const spectrum_case *c = subject;
    ckn_report_kernel_spectrum(report, c->spectrum, c->has_function,
                               ckn_remedy_words(report->ctx, CKN_SETTING_DIGITS));
}

const ckn_result *ckn_result_of_spectrum(ckn_ctx *ctx, const ckn_arch *arch,
                                         const ckn_alphabet *alphabet, const ckn_function *f,
                                         const ckn_norm_options *options)
{
    const spectrum_case c = {ckn_spectrum_of(ctx, arch, alphabet, f, options), f != NULL};
    return ckn_result_new(ctx, arch, view_spectrum, &c, sizeof c);
}

typedef struct {
    int count;
    ckn_layer layers[CKN_MAX_LAYERS];
    ckn_spectrum_request request;
} layers_case;

static void view_layer_spectra(ckn_report *report, const void *subject)
{
    const layers_case *c = subject;
    ckn_report_layer_spectra(report, c->count, c->layers, c->request);
}

const ckn_result *ckn_result_of_layer_spectra(ckn_ctx *ctx, const ckn_arch *arch,
                                              ckn_spectrum_kind kind, int dimension, int degrees)
{
    if (ckn_given(ctx, arch, "architecture") && (unsigned)kind > CKN_SPECTRUM_PATCH)
        ckn_fail(ctx, CKN_ERR_INPUT, "there is no spectrum of kind %d; use a ckn_spectrum_kind",
                 (int)kind);

    layers_case c = {.count = ckn_arch_depth(arch), .request = {kind, dimension, degrees}};
    for (int l = 0; l < c.count; l++)
        c.layers[l] = ckn_arch_layer(arch, l);
    return ckn_result_new(ctx, arch, view_layer_spectra, &c, sizeof c);
}

const ckn_result *ckn_result_of_patch_spectra(ckn_ctx *ctx, int count, const ckn_layer *layers,
                                              int dimension, int degrees)
{
    layers_case c = {.count = count, .request = {CKN_SPECTRUM_PATCH, dimension, degrees}};
    for (int l = 0; l < count; l++)
        c.layers[l] = layers[l];
    return ckn_result_new(ctx, NULL, view_layer_spectra, &c, sizeof c);
}

static void view_learning_curve(ckn_report *report, const void *subject)
{
    ckn_report_learning_curve(report, subject);
}

const ckn_result *ckn_result_of_learning_curve(ckn_ctx *ctx, const ckn_arch *arch,
                                               const ckn_function *f,
                                               const ckn_learning_options *options)
{
    const ckn_learning_curve *curve = ckn_learning_curve_of(ctx, arch, f, options);
    return ckn_result_new(ctx, arch, view_learning_curve, curve, sizeof *curve);
}

typedef struct {
    const ckn_arch *arch;
    int indices[6]; /* p and q, or alpha */
    int count;
    const int *places;
} responses_case;

static void view_responses(ckn_report *report, const void *subject)
{
    const responses_case *c = subject;
    ckn_report_responses(report, ckn_arch_layer(c->arch, 0), c->indices, c->count, c->places);
}

static void view_nested_responses(ckn_report *report, const void *subject)
{
    const responses_case *c = subject;
    ckn_report_nested_responses(report, c->arch, c->indices, c->count, c->places);
}

static responses_case diracs_at(ckn_ctx *ctx, const ckn_arch *arch, int count, const int *places)
{
    if (ckn_given(ctx, arch, "architecture") && (count < 1 || !places))
        ckn_fail(ctx, CKN_ERR_INPUT, "there is no Dirac; give at least one position");
    return (responses_case){.arch = arch, .count = count, .places = places};
}

const ckn_result *ckn_result_of_nested_responses(ckn_ctx *ctx, const ckn_arch *arch,
                                                 const int alpha[6], int count, const int *places)
{
    responses_case c = diracs_at(ctx, arch, count, places);
    if (ckn_given(ctx, alpha, "index alpha"))
        memcpy(c.indices, alpha, sizeof c.indices);
    return ckn_result_new(ctx, arch, view_nested_responses, &c, sizeof c);
}

const ckn_result *ckn_result_of_responses(ckn_ctx *ctx, const ckn_arch *arch, int p, int q,
                                          int count, const int *places)
{
    responses_case c = diracs_at(ctx, arch, count, places);
    c.indices[0] = p;
    c.indices[1] = q;
    return ckn_result_new(ctx, arch, view_responses, &c, sizeof c);
}

static void view_stability(ckn_report *report, const void *subject)
{
    ckn_report_stability(report, *(const ckn_stability_case *)subject);
}

static void check_displacement(ckn_ctx *ctx, ckn_mat displacement, int n)
{
    if (ckn_mat_check(ctx, displacement, "displacement") && ckn_mat_size(displacement) != n)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "a displacement has %d values and the length is %d; give one for each position",
                 ckn_mat_size(displacement), n);
}

const ckn_result *ckn_result_of_stability(ckn_ctx *ctx, const ckn_arch *arch, ckn_mat signal,
                                          ckn_mat tau, ckn_sampling sampling, ckn_mat against,
                                          double invariance)
{
    if (!ckn_given(ctx, arch, "architecture"))
        return NULL;

    const int n = ckn_arch_length(arch);
    if (signal.rows == 0)
        signal = ckn_mat_as_column(ckn_formula_on_grid(ctx, CKN_DEFAULT_SIGNAL, n, 1));
    ckn_signals_check(ctx, (ckn_signals){1, signal.rows, signal.cols, signal.data}, n);
    check_displacement(ctx, tau, n);
    if (against.data)
        check_displacement(ctx, against, n);

    const ckn_stability_case c = {arch, signal, tau, sampling, invariance, against};
    return ckn_result_new(ctx, arch, view_stability, &c, sizeof c);
}

typedef struct {
    int count;
    const char *const *ids;
    ckn_verify_options options;
} claims_case;

static void view_claims(ckn_report *report, const void *subject)
{
    const claims_case *c = subject;
    ckn_ctx *ctx = report->ctx;
    ckn_verification run = {.options = c->options, .explained = c->count > 0};
    int count = c->count;
    while (!run.explained && ckn_claim_at(count))
        count++;

    ckn_steps steps;
    ckn_steps_begin(ctx, &steps, "verify", count);
    for (int i = 0; i < count && ckn_ok(ctx); i++) {
        ckn_steps_next(&steps, 1);
        ckn_report_claim(report, &run,
                         run.explained ? ckn_claim_find(ctx, c->ids[i]) : ckn_claim_at(i));
        ckn_report_flush(report);
    }
    ckn_steps_end(&steps);

    const ckn_presentation *presentation = ckn_ctx_presentation(ctx);
    ckn_report_verdicts(report, &run,
                        presentation && !run.explained ? presentation->claims_hint : "");
}

const ckn_result *ckn_result_of_claims(ckn_ctx *ctx, int count, const char *const *ids,
                                       ckn_verify_options options)
{
    if (count < 0 || (count > 0 && !ids)) {
        ckn_fail(ctx, CKN_ERR_INPUT, "the claims are missing; give their ids, or a count of 0");
        return NULL;
    }
    for (int i = 0; i < count && ckn_ok(ctx); i++)
        ckn_claim_find(ctx, ids[i]);

    const claims_case c = {count, ids, options};
    return ckn_result_new(ctx, options.arch, view_claims, &c, 0);
}

typedef struct {
    const char *name;
    int count;
    const char *const *labels;
    const ckn_result *const *results;
} comparison_case;

static void view_comparison(ckn_report *report, const void *subject)
{
    enum { LABEL_DIGITS = 10 };
    const comparison_case *c = subject;
    ckn_ctx *ctx = report->ctx;
    const ckn_cell *labels =
        ckn_comparison_labels(ctx, (ckn_words){c->count, c->labels}, LABEL_DIGITS);

    ckn_comparison comparison = ckn_comparison_new(ctx, 1, &c->name);
    for (int i = 0; labels && i < c->count; i++) {
        ckn_report part = c->results[i]->report;
        part.json = ckn_json_adopt(ctx, json_object()); /* the comparison writes to it */
        part.saved = (ckn_saved){0};
        ckn_comparison_add(&comparison, &labels[i], &part);
    }
    if (!ckn_ok(ctx))
        return;

    ckn_text_add(&report->text, "%s", ckn_comparison_text(&comparison));
    ckn_json_set(report->json, "rows", ckn_table_json(ctx, ckn_comparison_table(&comparison)));
    if (report->forms.figure)
        ckn_comparison_draw(&comparison, report->figure);
}

static bool are_alike(const ckn_result *a, const ckn_result *b)
{
    const int columns = ckn_table_columns(a->report.table);
    const int others = ckn_table_columns(b->report.table);
    bool alike = a->view == b->view && (columns == others || a->view == view_learning_curve);
    for (int i = 0; alike && i < ckn_min(columns, others); i++)
        alike = strcmp(ckn_table_heading(a->report.table, i),
                       ckn_table_heading(b->report.table, i)) == 0;
    return alike;
}

const ckn_result *ckn_result_of_comparison(ckn_ctx *ctx, const char *name, int count,
                                           const char *const *labels,
                                           const ckn_result *const *results)
{
    if (!ckn_given(ctx, name, "name") || count < 1 || !labels || !results) {
        ckn_fail(ctx, CKN_ERR_INPUT, "there is nothing to compare; give results and their labels");
        return NULL;
    }

    for (int i = 0; i < count && ckn_ok(ctx); i++) {
        if (!ckn_given(ctx, labels[i], "label") || !ckn_given(ctx, results[i], "result"))
            return NULL;
        if (results[i]->report.chart_count == 0)
            ckn_fail(ctx, CKN_ERR_INPUT,
                     "the result '%.40s' cannot be compared; give norms, spectra, learning curves "
                     "or stability",
                     labels[i]);
        if (!are_alike(results[0], results[i]))
            ckn_fail(ctx, CKN_ERR_INPUT,
                     "the results '%.40s' and '%.40s' have different columns; ask the same "
                     "question of each",
                     labels[0], labels[i]);
    }

    const comparison_case c = {name, count, labels, results};
    return ckn_result_new(ctx, NULL, view_comparison, &c, sizeof c);
}
