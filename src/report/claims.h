/* The checks of the claims, and their verdicts. */
#ifndef CKN_REPORT_CLAIMS_H
#define CKN_REPORT_CLAIMS_H

#include "report/report.h"

#include <cknlab/report.h>

typedef struct {
    const char *label, *text;
} ckn_claim_section;

enum { CKN_CLAIM_SECTIONS = 8 };

/* What explains a claim's statement, wherever it is shown. Returns how many it has. */
int ckn_claim_sections(const ckn_claim *claim, ckn_claim_section sections[CKN_CLAIM_SECTIONS]);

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
