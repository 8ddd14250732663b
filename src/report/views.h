/* Each kind of result, put into a report. */
#ifndef CKN_REPORT_VIEWS_H
#define CKN_REPORT_VIEWS_H

#include "report/report.h"

#include <cknlab/report.h>

typedef struct {
    const ckn_arch *arch;
    const ckn_function *f;
    const ckn_answer *answer;
    int digits; /* that were asked for, or 0 */
    bool curve; /* was asked for */
    bool warped;
    double warp;
    const char *remedy; /* the front end's way to follow the answer's; may be NULL */

    const ckn_price *penalty; /* of a decomposition that was given; may be NULL */
    ckn_mat given;            /* that one */
    bool has_weights;         /* to compare it with */
    bool names_rows;          /* say which row of a decomposition is which */
} ckn_norm_case;

void ckn_report_norm(ckn_report *report, const ckn_norm_case *c);
void ckn_norm_add_json(ckn_ctx *ctx, json_t *json, const ckn_norm_case *c);
void ckn_say_norm(ckn_report *report, const ckn_norm_case *c);
/* A labelled paragraph under a headline. */
void ckn_say_item(ckn_report *report, const char *label, const char *text);
/* Why f is outside or undetermined, with the remedy where there is one. */
const char *ckn_norm_reason(ckn_ctx *ctx, const ckn_norm_case *c);
/* True where a share of the norm by degree, span or term is more than all of it. */
bool ckn_terms_cancel(const ckn_answer *answer);
/* The function, its optimal decomposition, and where the cost lies. */
void ckn_draw_norm(ckn_figure *figure, const ckn_norm_case *c);

/* sampled_norm.c: what takes the place of the text and the figure, and what the JSON gains. */
void ckn_say_sampled_norm(ckn_report *report, const ckn_norm_case *c);
void ckn_draw_sampled_norm(ckn_figure *figure, const ckn_answer *answer);
void ckn_sampled_norm_add_json(ckn_ctx *ctx, json_t *json, const ckn_answer *answer);
/* The bound times the estimate of E K(x, x). */
ckn_value ckn_sampled_complexity(const ckn_answer *answer);

/* sampled.c: what every result of sampling says. NULL adds nothing to the JSON. */
void ckn_sampled_add_json(json_t *json, const ckn_sampled *sampled);
/* Such as "6.21 ± 0.02". */
const char *ckn_sampled_trace_words(ckn_ctx *ctx, const ckn_sampled *sampled);
void ckn_say_refusal(ckn_report *report, const ckn_sampled *sampled);

/* invariance.c: more parts, which add nothing unless warping or the best filter was asked for. */
void ckn_invariance_add_json(json_t *json, const ckn_norm_case *c);
void ckn_say_invariance(ckn_report *report, const ckn_norm_case *c);
void ckn_add_invariance_columns(ckn_table *table, const ckn_norm_case *c);
/* Fills those columns, and returns their logarithms as a row. */
ckn_mat ckn_put_invariance(ckn_ctx *ctx, ckn_table *table, const ckn_norm_case *c);
/* For an answer whose best filter was found. */
void ckn_draw_best_pool(ckn_figure *figure, const ckn_answer *answer);
/* Such as "signals of −1 and 1, warped". */
const char *ckn_warped_domain(ckn_ctx *ctx, const char *domain, bool warped);

/* decomposition.c: parts of those two. The first three need a penalty. */
void ckn_penalty_add_json(json_t *json, const ckn_price *penalty);
void ckn_say_penalty(ckn_report *report, const ckn_norm_case *c);
/* Says nothing where F decomposes the weights, and otherwise also the penalty. */
void ckn_say_match(ckn_report *report, const ckn_norm_case *c);
void ckn_say_rows(ckn_report *report, const ckn_norm_case *c);
/* What a channel is called in general, such as (p,q), and one of ckn_channel_offsets. */
const char *ckn_channel_symbol(const ckn_arch *arch, int order);
const char *ckn_channel_name(ckn_ctx *ctx, ckn_mat offsets, int channel);

/* harmonics.c: more parts of those two. An expansion is open unless it is proven to end. */
bool ckn_expansion_is_open(const ckn_answer *answer);
void ckn_harmonics_add_json(ckn_ctx *ctx, json_t *json, const ckn_answer *answer);
/* Two columns for the last degree, and then their values, which it returns as a row to save.
 * Another route leaves them empty. */
void ckn_add_up_to_degree_columns(ckn_table *table);
ckn_mat ckn_put_up_to_degree(ckn_ctx *ctx, ckn_table *table, const ckn_answer *answer);
/* For a formula that is outside because it does not scale as members do. */
void ckn_draw_scaling(ckn_figure *figure, const ckn_norm_case *c);
/* These need an open expansion. */
const char *ckn_open_expansion_headline(ckn_ctx *ctx, const ckn_answer *answer);
const char *ckn_trend_words(const ckn_answer *answer);
const char *ckn_up_to_degree_text(ckn_ctx *ctx, const ckn_answer *answer);
void ckn_draw_up_to_degree(ckn_figure *figure, const ckn_answer *answer);

/* `remedy` is the front end's way to lift the budget. */
void ckn_report_kernel_spectrum(ckn_report *report, const ckn_spectrum *spectrum, bool has_function,
                                const char *remedy);
/* The part of it that sampled_spectrum.c shares. */
void ckn_add_spectrum_charts(ckn_report *report, const ckn_spectrum *spectrum, bool has_function);
void ckn_report_sampled_spectrum(ckn_report *report, const ckn_spectrum *spectrum,
                                 bool has_function);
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
