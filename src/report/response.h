/* The responses of E_pq and E_alpha to Diracs. */
#ifndef CKN_REPORT_RESPONSE_H
#define CKN_REPORT_RESPONSE_H

#include "report/report.h"

/* E_pq of a Dirac at each place, a panel each, on one colour scale. The table has their peaks. */
void ckn_report_responses(ckn_report *report, ckn_layer layer, const int pq[2], int count,
                          const int *places);
/* A response of E_alpha has four positions, and is shown as a map for each of its two pairs. */
void ckn_report_nested_responses(ckn_report *report, const ckn_arch *arch, const int alpha[6],
                                 int count, const int *places);

#endif
