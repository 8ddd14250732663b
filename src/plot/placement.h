/* Where everything in a figure goes. gnuplot would let titles, legends and tics run into each other
 * in a small one. Places are in points from the lower left corner. */
#ifndef CKN_PLOT_PLACEMENT_H
#define CKN_PLOT_PLACEMENT_H

#include "plot/curves.h"

typedef struct {
    double left, bottom, right, top;
} ckn_box;

/* Lines of text, and the middle of the first. */
typedef struct {
    ckn_words lines;
    double x, y;
} ckn_caption;

typedef struct {
    ckn_legend legend;
    ckn_caption captions[CKN_MAX_ENTRIES]; /* x lies between the sample and the text */
    double height;
} ckn_placed_legend;

typedef struct {
    ckn_box frame;
    ckn_axis axes[2];
    ckn_caption title, x_label, y_label;
    bool shares_y; /* with the panel to its left, which has the tics' texts and the label */
    ckn_placed_legend legend;

    ckn_axis colours; /* of an image */
    bool has_bar;
    ckn_box bar;
    ckn_caption bar_label;
} ckn_placed_panel;

typedef struct {
    double width, height, em;
    ckn_placed_panel panels[CKN_MAX_PANELS];
    ckn_placed_legend legend; /* where all panels have the same */
} ckn_placement;

/* Fails, and gives NULL, where the figure's size leaves no room for its panels. */
const ckn_placement *ckn_placement_of(ckn_ctx *ctx, const ckn_figure *figure, ckn_picture picture);

/* legend.c: centres the entries in rows `room` points wide, with the top left corner at (0, 0). */
void ckn_legend_flow(ckn_ctx *ctx, ckn_placed_legend *placed, double room, double em);
void ckn_legend_move(ckn_placed_legend *placed, double left, double top);
/* One legend for all panels, or an empty one where their series differ. */
ckn_legend ckn_legend_shared(const ckn_legend *legends, int count);

#endif
