/* A lower bound on a norm, and how it grows with the number of signals. */
#ifndef CKN_REPORT_NORM_SAMPLED_H
#define CKN_REPORT_NORM_SAMPLED_H

#include "report/norm/case.h"

void ckn_add_sampled_facts(ckn_report *report, const ckn_norm_case *c);
void ckn_add_sampled_norm_json(ckn_ctx *ctx, json_t *json, const ckn_answer *answer);
void ckn_draw_growth(ckn_figure *figure, const char *title, const ckn_sampled *sampled);

#endif
