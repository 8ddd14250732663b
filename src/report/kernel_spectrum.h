/* The kernel's Mercer spectrum. */
#ifndef CKN_REPORT_KERNEL_SPECTRUM_H
#define CKN_REPORT_KERNEL_SPECTRUM_H

#include "report/report.h"

#include <cknlab/report.h>

/* `remedy` is the front end's way to lift the budget. */
void ckn_report_kernel_spectrum(ckn_report *report, const ckn_spectrum *spectrum, bool has_function,
                                const char *remedy);

#endif
