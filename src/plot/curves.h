/* How a panel's image, series and marks are drawn, as parts of gnuplot's plot command. */
#ifndef CKN_PLOT_CURVES_H
#define CKN_PLOT_CURVES_H

#include "plot/axis.h"
#include "plot/data.h"

/* The functions that those parts call. */
extern const char CKN_CURVE_FUNCTIONS[];

typedef struct {
    const char *label;
    const char *style; /* "with ..." */
} ckn_legend_entry;

enum { CKN_MAX_ENTRIES = CKN_MAX_SERIES + 8 };

typedef struct {
    int count, of_series; /* those of marks come last */
    ckn_legend_entry entries[CKN_MAX_ENTRIES];
} ckn_legend;

ckn_legend ckn_legend_of(ckn_ctx *ctx, const ckn_panel *panel, ckn_picture picture);

/* The plot command without its legend, and without the end of its line. */
void ckn_add_curves(ckn_text *script, const ckn_panel *panel, const ckn_panel_rows *rows,
                    const ckn_axis axes[2], ckn_picture picture);

#endif
