/* A decomposition in a norm's report: the penalty of a given one, and the names of its rows. */
#ifndef CKN_REPORT_NORM_DECOMPOSITION_H
#define CKN_REPORT_NORM_DECOMPOSITION_H

#include "report/norm/case.h"

/* These need a penalty. */
void ckn_add_penalty_json(json_t *json, const ckn_price *penalty);
void ckn_add_penalty_facts(ckn_report *report, const ckn_norm_case *c);
/* For an F that does not decompose the weights, or may not. That becomes the headline. */
void ckn_add_mismatch(ckn_report *report, const ckn_norm_case *c);

void ckn_add_row_names(ckn_report *report, const ckn_norm_case *c);
/* What a channel is called in general, such as (p,q), and one of ckn_channel_offsets. */
const char *ckn_channel_symbol(const ckn_arch *arch, int order);
const char *ckn_channel_name(ckn_ctx *ctx, ckn_mat offsets, int channel);

#endif
