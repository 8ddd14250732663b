/* What must be said with a value, wherever it is shown, and the mark that says it in a plot. */
#ifndef CKN_PLOT_CAVEAT_H
#define CKN_PLOT_CAVEAT_H

#include "base/context.h"

/* Saved arrays hold the sum of these, so their values stay. */
typedef enum {
    CKN_CAVEAT_UNDETERMINED = 1, /* there is no value, or it holds only if f is a member */
    CKN_CAVEAT_OUTSIDE = 2,      /* there is none, as f is not in the RKHS */
    CKN_CAVEAT_UPPER_BOUND = 4,
    /* Exact on an alphabet, which text and plots name, and so a lower bound for real signals. */
    CKN_CAVEAT_ON_ALPHABET = 8,
    CKN_CAVEAT_ZEROED = 16,    /* only in a saved row: zeroed coefficients cost digits */
    CKN_CAVEAT_ROUNDING = 32,  /* it is no larger than its own error */
    CKN_CAVEAT_OFF_SCALE = 64, /* only in a plot: it is 0, and the axis is logarithmic */
    CKN_CAVEAT_LOWER_BOUND = 128,
    CKN_CAVEAT_ESTIMATE = 256,
    CKN_CAVEAT_WITHIN_ROUNDING =
        512,                        /* it is that of a function which rounding cannot tell from f */
    CKN_CAVEAT_WITHHELD = 1024,     /* a prediction that real fits do not bear out */
    CKN_CAVEAT_OUT_OF_REACH = 2048, /* there is no price, as no member is so near */
    CKN_CAVEAT_ON_SPHERE = 4096     /* errors are measured on the unit sphere, not over signals */
} ckn_caveat;

typedef unsigned ckn_caveats;

/* A point without a place is marked in a lane along the frame: above for an infinite value, and
 * otherwise below. */
typedef enum { CKN_AT_POINT, CKN_BELOW, CKN_ABOVE } ckn_mark_place;

typedef struct {
    ckn_caveat caveat;
    int shape;   /* as gnuplot numbers them; never an open one, which curves have */
    char letter; /* in the terminal */
    ckn_mark_place place;
    const char *name, *label; /* in tables and files; in a legend, or NULL for no mark */
} ckn_mark;

/* The list ends in zeros. */
extern const ckn_mark CKN_MARKS[];
/* Their names with semicolons between them; "" for none. */
const char *ckn_caveats_text(ckn_ctx *ctx, ckn_caveats caveats);

#endif
