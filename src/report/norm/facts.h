/* A norm in words: the verdict, how far to trust it, and where the cost lies. */
#ifndef CKN_REPORT_NORM_FACTS_H
#define CKN_REPORT_NORM_FACTS_H

#include "report/norm/case.h"

/* The headline, the summary and the facts. */
void ckn_add_norm_facts(ckn_report *report, const ckn_norm_case *c);
/* The verdict in a few words, or the price that was asked for. */
const char *ckn_norm_summary(ckn_ctx *ctx, const ckn_norm_case *c);
/* Why f is outside or undetermined, with the remedy where there is one. */
const char *ckn_norm_reason(ckn_ctx *ctx, const ckn_norm_case *c);
/* True where a share of the norm by degree, span or term is more than all of it. */
bool ckn_terms_cancel(const ckn_shares *shares);

#endif
