/* A norm as a figure: the function, its optimal decomposition, and where the cost lies. */
#ifndef CKN_REPORT_NORM_PLOT_H
#define CKN_REPORT_NORM_PLOT_H

#include "report/norm/case.h"

void ckn_draw_norm(ckn_figure *figure, const ckn_norm_case *c);

#endif
