/* Ranges and tics. Logarithmic axes are linear ones in the exponent, so that they reach past the
 * range of a double. */
#ifndef CKN_PLOT_AXIS_H
#define CKN_PLOT_AXIS_H

#include "plot/figure.h"

/* The angle of names that do not fit side by side. */
enum { CKN_SLANT_DEGREES = 35 };

typedef struct {
    double place;
    ckn_words lines;
    const char *exponent; /* to raise after the text; may be NULL */
} ckn_tic;

typedef struct {
    double low, high;
    double lane; /* from one lane of marks to the next */
    int count;
    ckn_tic *tics;
    bool named, slanted;
    double widest; /* of the tics' texts, in ems */
    int most_lines;
} ckn_axis;

/* For a frame whose side has a length of `ems`. */
ckn_axis ckn_axis_of(ckn_ctx *ctx, const ckn_panel *panel, ckn_dimension dimension, double ems);
/* The axis of an image's colours. */
ckn_axis ckn_colour_axis(ckn_ctx *ctx, const ckn_panel *panel, double ems);

#endif
