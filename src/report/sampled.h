/* What every result of sampling says. */
#ifndef CKN_REPORT_SAMPLED_H
#define CKN_REPORT_SAMPLED_H

#include "report/report.h"

/* NULL adds nothing. */
void ckn_add_sampled_json(json_t *json, const ckn_sampled *sampled);
/* The trace with its standard error, and why no exact route fits. */
void ckn_add_sampling_facts(ckn_report *report, const ckn_sampled *sampled);

#endif
