/* What warping and the best filter add to the report of a norm. */
#ifndef CKN_REPORT_NORM_INVARIANCE_H
#define CKN_REPORT_NORM_INVARIANCE_H

#include "report/norm/case.h"

/* These add nothing unless one of the two was asked for. */
void ckn_add_invariance_json(ckn_ctx *ctx, json_t *json, const ckn_answer *answer);
void ckn_add_invariance_facts(ckn_report *report, const ckn_answer *answer);
/* For an answer whose best filter was found. */
void ckn_draw_best_pool(ckn_figure *figure, const ckn_answer *answer);

#endif
