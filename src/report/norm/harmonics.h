/* What the route by harmonics adds to a norm: the member that stops at each degree. */
#ifndef CKN_REPORT_NORM_HARMONICS_H
#define CKN_REPORT_NORM_HARMONICS_H

#include "report/norm/case.h"

/* An expansion is open unless it is proven to end. */
bool ckn_expansion_is_open(const ckn_answer *answer);
ckn_cell ckn_truncation_cell(const ckn_harmonics *harmonics, int degree);
ckn_saved ckn_saved_truncations(ckn_ctx *ctx, const ckn_harmonics *harmonics);
/* NULL stands for a function that was not expanded. */
json_t *ckn_truncations_json(ckn_ctx *ctx, int degrees, const ckn_truncation *members);
void ckn_add_harmonics_json(ckn_ctx *ctx, json_t *json, const ckn_harmonics *harmonics);

/* These need an open expansion. */
const char *ckn_open_expansion_words(ckn_ctx *ctx, const ckn_harmonics *harmonics);
void ckn_add_expansion_facts(ckn_report *report, const ckn_harmonics *harmonics);
void ckn_draw_up_to_degree(ckn_figure *figure, const ckn_harmonics *harmonics);

/* For a formula that is outside because it does not scale as members do. */
void ckn_draw_scaling(ckn_figure *figure, const ckn_norm_case *c);

#endif
