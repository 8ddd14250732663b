/* A figure's numbers as CSV, and where a script finds them. */
#ifndef CKN_PLOT_DATA_H
#define CKN_PLOT_DATA_H

#include "plot/figure.h"

/* The first row after the header is 0. */
typedef struct {
    int first, count;
} ckn_csv_rows;

typedef struct {
    ckn_csv_rows image;
    int pixel_width, pixel_height; /* in entries; a large image is drawn in blocks */
    ckn_csv_rows series[CKN_MAX_SERIES];
} ckn_panel_rows;

/* Where ckn_figure_data has what each panel draws. */
void ckn_find_rows(const ckn_figure *figure, ckn_picture picture, ckn_panel_rows *rows);
/* The same rows without the panels' and series' text. */
ckn_bytes ckn_bare_data(ckn_ctx *ctx, const ckn_figure *figure, ckn_picture picture,
                        ckn_panel_rows rows[CKN_MAX_PANELS]);

#endif
