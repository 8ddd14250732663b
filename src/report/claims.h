/* The checks of the claims, and their verdicts. */
#ifndef CKN_REPORT_CLAIMS_H
#define CKN_REPORT_CLAIMS_H

#include "report/result.h"

typedef struct {
    const char *label, *text;
} ckn_claim_section;

enum { CKN_CLAIM_SECTIONS = 8 };

/* What explains a claim's statement, wherever it is shown. Returns how many it has. */
int ckn_claim_sections(const ckn_claim *claim, ckn_claim_section sections[CKN_CLAIM_SECTIONS]);

#endif
