/* A norm's report, and its row or curve in a comparison. */
#ifndef CKN_REPORT_NORM_REPORT_H
#define CKN_REPORT_NORM_REPORT_H

#include "report/norm/case.h"

void ckn_report_norm(ckn_report *report, const ckn_norm_case *c);

#endif
