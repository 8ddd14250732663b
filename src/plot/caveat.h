/* What must be said with a value, wherever it is shown. */
#ifndef CKN_PLOT_CAVEAT_H
#define CKN_PLOT_CAVEAT_H

#include "base/context.h"

/* Saved arrays hold the sum of these, so their values stay. */
typedef enum {
    CKN_CAVEAT_UNDETERMINED = 1, /* there is no value */
    CKN_CAVEAT_OUTSIDE = 2,      /* nor is there outside the space */
    CKN_CAVEAT_UPPER_BOUND = 4,
    /* Exact on an alphabet, which text and plots name, and so a lower bound for real signals. */
    CKN_CAVEAT_ON_ALPHABET = 8,
    CKN_CAVEAT_ZEROED = 16,    /* it leaves out coefficients that could change it */
    CKN_CAVEAT_ROUNDING = 32,  /* it is no larger than its own error */
    CKN_CAVEAT_OFF_SCALE = 64, /* only in a plot: it is 0, and the axis is logarithmic */
    CKN_CAVEAT_LOWER_BOUND = 128
} ckn_caveat;

typedef unsigned ckn_caveats;

const char *ckn_caveat_name(ckn_caveat caveat);
/* Their names with semicolons between them; "" for none. */
const char *ckn_caveats_text(ckn_ctx *ctx, ckn_caveats caveats);

#endif
