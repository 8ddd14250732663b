/* The response of E_pq to Diracs. */
#ifndef CKN_REPORT_RESPONSE_H
#define CKN_REPORT_RESPONSE_H

#include "report/report.h"

/* E_pq of a Dirac at each place, a panel each, on one colour scale. The table has their peaks. */
void ckn_report_responses(ckn_report *report, ckn_layer layer, const int pq[2], int count,
                          const int *places);

#endif
