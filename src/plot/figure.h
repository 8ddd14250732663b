/* What a figure holds, and the ways to get it out. */
#ifndef CKN_PLOT_FIGURE_H
#define CKN_PLOT_FIGURE_H

#include "base/matrix.h"
#include "io/file.h"
#include "plot/caveat.h"

#include <cknlab/plot.h>

enum { CKN_MAX_PANELS = 32, CKN_MAX_SERIES = 16, CKN_MAX_FONT_NAME = 64 };

typedef enum {
    CKN_LINEAR,
    CKN_LOGARITHMIC,
    CKN_EXPONENTS /* a logarithmic axis, for values that are given as their log10 */
} ckn_scale;

typedef struct {
    const char *title, *x_label, *y_label;
    ckn_scale x_scale, y_scale;
} ckn_axes;

typedef enum {
    CKN_LINES,
    CKN_MARKED_LINES,
    CKN_BARS,
    CKN_ERROR_BARS, /* marked lines; a third column holds the spread */
    CKN_GUIDE       /* a dashed line */
} ckn_style;

typedef struct {
    const char *label;
    const char *name; /* in the data, for one that shares another's label; may be NULL */
    ckn_style style;
    ckn_mat points;
    int colour;                 /* its place in the palette */
    bool unjoined;              /* marks without lines */
    bool background;            /* a thin grey line behind the others */
    int ringed;                 /* a point to single out, counted from 1; 0 for none */
    const ckn_caveats *caveats; /* for each point; may be NULL */
} ckn_series;

/* What an axis must hold, as places on it. */
typedef struct {
    bool found;
    double low, high;
    bool fractions;            /* not all places are whole numbers */
    double bar_gap;            /* between bars; 0 without them */
    int lanes_low, lanes_high; /* of marks along the frame, for points without a place */
} ckn_extent;

typedef enum { CKN_X, CKN_Y } ckn_dimension;

typedef struct {
    bool given;
    double low, high; /* infinite at an end that is left to the points */
} ckn_axis_range;

typedef struct {
    ckn_axes axes;
    const char *topic; /* to choose it by, where its title gives a result; may be NULL */
    bool spare;        /* it says little, and is drawn only where it is chosen */
    int count;
    ckn_series series[CKN_MAX_SERIES];
    const char *image_label;
    ckn_mat image;
    double limit;
    bool signed_colours;      /* also where the image has no negative value */
    ckn_words categories;     /* in place of x = 0, 1, ... */
    ckn_caveats in_label;     /* those that its axis label states, so that they need no marks */
    ckn_extent also_holds[2]; /* what the x and y axes span besides its own points */
    ckn_axis_range ranges[2]; /* of the x and y axes, as places on them */
} ckn_panel;

/* Lengths are in points, 72 to the inch. What is 0 or empty is chosen to suit the figure. */
typedef struct {
    double width, height;
    bool pixels; /* the size was given in them */
    char font[CKN_MAX_FONT_NAME];
    double font_size;
    bool transparent; /* an SVG without a background */
} ckn_look;

typedef struct {
    const char *panels, *title, *x_range, *y_range;
} ckn_figure_view;

struct ckn_figure {
    ckn_ctx *ctx;
    int count;
    ckn_panel panels[CKN_MAX_PANELS];
    ckn_look look;
    ckn_figure_view view;
    bool first_is_main; /* and is drawn alone at the width of a paper's column */
};

/* NULL, and a failure, when there is none. */
ckn_panel *ckn_figure_last_panel(ckn_figure *figure);
ckn_caveats ckn_point_caveats(const ckn_panel *panel, const ckn_series *series, int point);
bool ckn_point_has_mark(const ckn_panel *panel, int series, int point, const ckn_mark *mark);
bool ckn_series_has_mark(const ckn_panel *panel, int series, const ckn_mark *mark);
/* Each series has a lane of its own for marks. This counts the lanes of those before `series`. */
int ckn_mark_lanes(const ckn_panel *panel, int series, ckn_mark_place place);

/* look.c: the arguments of ckn_figure_set_look. */
ckn_look ckn_look_parse(ckn_ctx *ctx, const char *size, const char *font);

/* view.c: a copy with the view applied, which is what gets drawn. NULL on failure. */
const ckn_figure *ckn_figure_shown(ckn_ctx *ctx, const ckn_figure *figure);
/* So that the numbers of the others are those seen. One panel always stays. */
void ckn_figure_put_spares_last(ckn_figure *figure);
ckn_axis_range ckn_axis_range_parse(ckn_ctx *ctx, const char *text);
const char *ckn_panel_name(const ckn_panel *panel);

/* axis.c: the place of a value on an axis, which is its log10 on a logarithmic one. */
double ckn_axis_place(ckn_scale scale, double value);
void ckn_panels_share_colours(ckn_panel *a, ckn_panel *b);
/* Gives the first panel axes and colours that would hold the second too. */
void ckn_panel_widen(ckn_panel *panel, const ckn_panel *other);

typedef enum { CKN_PNG, CKN_SVG, CKN_PDF, CKN_EPS, CKN_TEX, CKN_TERMINAL } ckn_picture;

/* By the ending, or CKN_TERMINAL for "-". Fails for any other. */
ckn_picture ckn_picture_of(ckn_ctx *ctx, const char *path);
/* Without its folder. */
const char *ckn_picture_name(const char *path);
/* A picture's path with another ending. */
const char *ckn_picture_beside(ckn_ctx *ctx, const char *path, const char *ending);
/* The file that a .tex picture includes. Fails for a name that LaTeX could not read. */
const char *ckn_picture_drawing(ckn_ctx *ctx, const char *path);

#define CKN_DATA_ENDING ".data.csv"

/* CSV with a header and a line for each point. */
ckn_bytes ckn_figure_data(ckn_ctx *ctx, const ckn_figure *figure);
/* A script that reads that CSV beside the picture `name`, and draws the picture. */
ckn_bytes ckn_figure_script(ckn_ctx *ctx, const ckn_figure *figure, ckn_picture picture,
                            const char *name);
/* A script with the data in it. It writes to `output`, or for NULL to standard output. */
ckn_bytes ckn_figure_whole_script(ckn_ctx *ctx, const ckn_figure *figure, ckn_picture picture,
                                  const char *output);

/* Any picture but CKN_TEX, which is two files. */
ckn_bytes ckn_figure_render(ckn_ctx *ctx, const ckn_figure *figure, ckn_picture picture);
/* The SVG picture of each whole script, from one run of gnuplot. */
ckn_words ckn_render_svgs(ckn_ctx *ctx, ckn_words scripts);

/* gnuplot.c: runs a script, and returns its standard output. */
ckn_bytes ckn_gnuplot(ckn_ctx *ctx, ckn_bytes script);
void ckn_gnuplot_failed(ckn_ctx *ctx, const char *complaint);

ckn_figure *ckn_figure_new(ckn_ctx *ctx);
/* Starts a panel, to the right of the one before. This and the next three return what they add, or
 * NULL. Neither the text nor the data is copied. */
ckn_panel *ckn_figure_panel(ckn_figure *figure, ckn_axes axes);
/* A panel with an image: rows along y, columns along x. The colours span magnitudes up to `limit`,
 * or up to the largest for 0. */
ckn_panel *ckn_figure_image(ckn_figure *figure, ckn_axes axes, const char *label, ckn_mat values,
                            double limit);
/* Adds rows of x and y to the last panel, which holds up to 16 series. A NULL label stays out of
 * the legend. Points that the axes cannot show leave a gap. */
ckn_series *ckn_figure_series(ckn_figure *figure, const char *label, ckn_style style,
                              ckn_mat points);
/* The same for values at x = first, first + 1, ... */
ckn_series *ckn_figure_values(ckn_figure *figure, const char *label, ckn_style style,
                              ckn_mat values, int first);

#endif
