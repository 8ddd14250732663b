/* A learning curve, predicted and perhaps measured. */
#ifndef CKN_REPORT_LEARNING_CURVE_H
#define CKN_REPORT_LEARNING_CURVE_H

#include "report/report.h"

#include <cknlab/report.h>

void ckn_report_learning_curve(ckn_report *report, const ckn_learning_curve *curve);

#endif
