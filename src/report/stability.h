/* Both sides of Ma's Lemma 1 and Theorem 4. */
#ifndef CKN_REPORT_STABILITY_H
#define CKN_REPORT_STABILITY_H

#include "report/result.h"

typedef struct {
    const ckn_arch *arch;
    ckn_mat signal, tau;
    ckn_sampling sampling;
    double invariance;
    ckn_mat against; /* the displacement that W damps; without data, a shift by one sample */
} ckn_stability_case;

#define CKN_DEFAULT_SIGNAL "sin(2*pi*u/n)+0.6*cos(6*pi*u/n)"

/* Two panels against the size of tau, and the same as a table. */
ckn_table *ckn_draw_stability(ckn_figure *figure, ckn_stability_case c);

#endif
