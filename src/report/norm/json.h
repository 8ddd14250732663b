/* A norm as JSON. */
#ifndef CKN_REPORT_NORM_JSON_H
#define CKN_REPORT_NORM_JSON_H

#include "report/norm/case.h"

void ckn_add_norm_json(ckn_report *report, const ckn_norm_case *c);

#endif
