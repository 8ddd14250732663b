#ifndef CKN_LESSONS_CLAIMS_HTML_H
#define CKN_LESSONS_CLAIMS_HTML_H

#include "report/report.h"

/* HTML for a list of checked claims, as `cknlab verify` has it in JSON. */
const char *ckn_claims_html(ckn_ctx *ctx, const json_t *claims);

#endif
