#include "plot/curves.h"

#include <math.h>

/* Okabe and Ito's colours, which colour-blind readers can tell apart; open markers, as gnuplot
 * numbers them; and dashes. Curves that coincide show through each other's gaps. */
static const struct {
    const char *colour;
    int marker;
    const char *dashes;
} PENS[] = {{"#0072B2", 6, "solid"},      {"#D55E00", 4, "(5,3)"},  {"#009E73", 8, "(1,2)"},
            {"#CC79A7", 12, "(6,2,1,2)"}, {"#E69F00", 10, "(3,5)"}, {"#56B4E9", 1, "(2,2)"},
            {"#000000", 14, "(1,4)"}};
static const char GREY[] = "#555555", LIGHT_GREY[] = "#bbbbbb", ON_IMAGES[] = "#E69F00";

enum { MOST_MARKS = 70 }; /* more would run together */

const char CKN_CURVE_FUNCTIONS[] = "cell(c) = valid(c) ? column(c) : NaN\n"
                                   "decades(c) = cell(c) > 0 ? log10(cell(c)) : NaN\n"
                                   "spread(c) = valid(c) ? column(c) : 0\n"
                                   "foot(y, d) = y - d > y / 10 ? y - d : y / 10\n"
                                   "only(caveat, y) = strstrt(strcol(7), caveat) ? y : NaN\n";

typedef struct {
    ckn_text *script;
    const ckn_panel *panel;
    const ckn_panel_rows *rows;
    const ckn_axis *axes;
    ckn_picture picture;
    const char *x, *y; /* a point's places, as expressions */
    int parts;
} plot;

static const char *colour_of(const ckn_series *series)
{
    return PENS[series->colour % CKN_LENGTH(PENS)].colour;
}

static const char *series_style(ckn_ctx *ctx, const ckn_panel *panel, int s, ckn_picture picture)
{
    const ckn_series *series = &panel->series[s];
    if (series->background)
        return ckn_format(ctx, "with lines lw 1.1 lc rgb '%s'", LIGHT_GREY);
    if (series->style == CKN_GUIDE)
        return ckn_format(ctx, "with lines dt (5,4) lw 1.4 lc rgb '%s'",
                          panel->image.data ? ON_IMAGES : GREY);
    if (series->style == CKN_BARS)
        return ckn_format(ctx, "with boxes fs solid 1 noborder lc rgb '%s'", colour_of(series));

    /* Once the pens are used up, each colour takes the marker and the dashes of the next. */
    const int pen = (series->colour + series->colour / CKN_LENGTH(PENS)) % CKN_LENGTH(PENS);
    const bool letters = picture == CKN_TERMINAL;
    const bool few = series->points.rows <= MOST_MARKS;
    const bool marked = (series->style == CKN_MARKED_LINES && few) || series->points.rows == 1;
    const char *kind = series->unjoined ? "points" : marked || letters ? "linespoints" : NULL;
    if (series->style == CKN_ERROR_BARS)
        kind = series->unjoined ? "yerrorbars" : "yerrorlines";

    const char *line =
        ckn_format(ctx, "lw 1.4 dt %s lc rgb '%s'",
                   series->style == CKN_ERROR_BARS ? "solid" : PENS[pen].dashes, colour_of(series));
    if (!kind)
        return ckn_format(ctx, "with lines %s", line);
    return ckn_format(ctx, "with %s %s pt %d ps %g", kind, line, letters ? s + 1 : PENS[pen].marker,
                      few ? 0.55 : 0.35);
}

static const char *mark_style(ckn_ctx *ctx, const ckn_mark *mark, const char *colour,
                              ckn_picture picture)
{
    if (picture == CKN_TERMINAL)
        return ckn_format(ctx, "with points pt '%c'", mark->letter);
    return ckn_format(ctx, "with points pt %d ps %g lw 1.5 lc rgb '%s'", mark->shape,
                      mark->place == CKN_AT_POINT ? 0.75 : 0.6, colour);
}

ckn_legend ckn_legend_of(ckn_ctx *ctx, const ckn_panel *panel, ckn_picture picture)
{
    ckn_legend legend = {0};
    if (picture == CKN_TERMINAL && panel->image.data)
        return legend;

    for (int s = 0; s < panel->count; s++)
        if (panel->series[s].label && *panel->series[s].label)
            legend.entries[legend.count++] =
                (ckn_legend_entry){panel->series[s].label, series_style(ctx, panel, s, picture)};
    legend.of_series = legend.count;

    for (const ckn_mark *mark = CKN_MARKS; mark->caveat; mark++) {
        bool used = false;
        for (int s = 0; s < panel->count; s++)
            used |= ckn_series_has_mark(panel, s, mark);
        if (used)
            legend.entries[legend.count++] =
                (ckn_legend_entry){mark->label, mark_style(ctx, mark, GREY, picture)};
    }
    return legend;
}

static void add_part(plot *p, ckn_csv_rows rows, const char *columns, const char *style)
{
    ckn_text_add(p->script, "%s data skip 1 every ::%d::%d using %s %s notitle",
                 p->parts++ > 0 ? ", \\\n    " : "plot", rows.first, rows.first + rows.count - 1,
                 columns, style);
}

static void add_image(plot *p)
{
    ckn_ctx *ctx = p->script->ctx;
    const ckn_mat image = p->panel->image;
    const ckn_panel_rows *rows = p->rows;
    if (p->picture == CKN_TERMINAL)
        add_part(p, rows->image, "3:4:(shade(cell(5)))", "with labels noenhanced");
    else if (image.rows > 1 && image.cols > 1)
        add_part(p, rows->image, "3:4:(cell(5))", "with image");
    else /* gnuplot needs two rows and two columns to find the size of a pixel */
        add_part(p, rows->image,
                 ckn_format(ctx, "3:4:(%g):(%g):(cell(5))", rows->pixel_width / 2.0,
                            rows->pixel_height / 2.0),
                 "with boxxyerror fs solid 1 lc palette");
}

/* gnuplot gives a lone bar no width. Of several series, each is narrower than the one behind it. */
static double bar_width(const plot *p, int s)
{
    enum { FEW_BARS = 12 };
    const ckn_mat points = p->panel->series[s].points;
    const ckn_scale scale = p->panel->axes.x_scale;

    /* A few bars at whole numbers must not spread over those between them. */
    double gap = fmax(1, (p->axes[CKN_X].high - p->axes[CKN_X].low) / FEW_BARS);
    for (int i = 1; i < points.rows; i++)
        gap = fmin(gap, fabs(ckn_axis_place(scale, CKN_AT(points, i, 0)) -
                             ckn_axis_place(scale, CKN_AT(points, i - 1, 0))));

    int bars = 0;
    int from_here = 0;
    for (int other = 0; other < p->panel->count; other++) {
        bars += p->panel->series[other].style == CKN_BARS;
        from_here += p->panel->series[other].style == CKN_BARS && other >= s;
    }
    return 0.8 * gap * from_here / bars;
}

static const char *series_columns(const plot *p, int s)
{
    ckn_ctx *ctx = p->script->ctx;
    const ckn_style style = p->panel->series[s].style;
    const char *point = ckn_format(ctx, "(%s):(%s)", p->x, p->y);
    if (style == CKN_BARS)
        return ckn_format(ctx, "%s:(%g)", point, bar_width(p, s));
    if (style != CKN_ERROR_BARS)
        return point;
    if (p->panel->axes.y_scale != CKN_LOGARITHMIC)
        return ckn_format(ctx, "%s:(spread(5))", point);
    return ckn_format(ctx, "%s:(log10(foot(cell(4), spread(5)))):(log10(cell(4) + spread(5)))",
                      point);
}

static bool has_place(const plot *p, int s, int point)
{
    const ckn_mat points = p->panel->series[s].points;
    return point >= 0 && point < points.rows &&
           isfinite(ckn_axis_place(p->panel->axes.y_scale, CKN_AT(points, point, 1)));
}

/* A line cannot show a point between two gaps, so that gets a dash. */
static void add_lone_points(plot *p, int s)
{
    ckn_ctx *ctx = p->script->ctx;
    const ckn_series *series = &p->panel->series[s];
    const double width = (p->axes[CKN_X].high - p->axes[CKN_X].low) / 16;
    if (series->style != CKN_LINES || series->points.rows == 1 || p->picture == CKN_TERMINAL)
        return;

    for (int i = 0; i < series->points.rows; i++)
        if (has_place(p, s, i) && !has_place(p, s, i - 1) && !has_place(p, s, i + 1))
            add_part(p, (ckn_csv_rows){p->rows->series[s].first + i, 1},
                     ckn_format(ctx, "(%s - %g):(%s):(%g):(0)", p->x, width / 2, p->y, width),
                     ckn_format(ctx, "with vectors nohead lw 1.4 lc rgb '%s'", colour_of(series)));
}

static const char *mark_height(const plot *p, int s, const ckn_mark *mark)
{
    const ckn_axis *y = &p->axes[CKN_Y];
    if (mark->place == CKN_AT_POINT)
        return p->y;

    const double inward = (ckn_mark_lanes(p->panel, s, mark->place) + 0.75) * y->lane;
    return ckn_format(p->script->ctx, "%.10g",
                      mark->place == CKN_ABOVE ? y->high - inward : y->low + inward);
}

static void add_marks(plot *p, int s)
{
    ckn_ctx *ctx = p->script->ctx;
    for (const ckn_mark *mark = CKN_MARKS; mark->caveat; mark++)
        if (ckn_series_has_mark(p->panel, s, mark))
            add_part(
                p, p->rows->series[s],
                ckn_format(ctx, "(%s):(only('%s', %s))", p->x, mark->name, mark_height(p, s, mark)),
                mark_style(ctx, mark, colour_of(&p->panel->series[s]), p->picture));
}

static void add_ring(plot *p, int s)
{
    const int point = p->panel->series[s].ringed - 1;
    const char *height = p->y;
    for (const ckn_mark *mark = CKN_MARKS; mark->caveat; mark++)
        if (mark->place != CKN_AT_POINT && ckn_point_has_mark(p->panel, s, point, mark))
            height = mark_height(p, s, mark);

    add_part(p, (ckn_csv_rows){p->rows->series[s].first + point, 1},
             ckn_format(p->script->ctx, "(%s):(%s)", p->x, height),
             "with points pt 6 ps 1.8 lw 2.5 lc rgb '#000000'");
}

void ckn_add_curves(ckn_text *script, const ckn_panel *panel, const ckn_panel_rows *rows,
                    const ckn_axis axes[2], ckn_picture picture)
{
    ckn_ctx *ctx = script->ctx;
    plot p = {.script = script,
              .panel = panel,
              .rows = rows,
              .axes = axes,
              .picture = picture,
              .x = panel->axes.x_scale == CKN_LOGARITHMIC ? "decades(3)" : "cell(3)",
              .y = panel->axes.y_scale == CKN_LOGARITHMIC ? "decades(4)" : "cell(4)"};
    if (panel->image.data && picture == CKN_TERMINAL)
        ckn_text_add(script,
                     "shade(z) = (i = z == z ? ceil(8 * abs(z) / %.6e - 0.2) : 0, i < 1 ? '' : "
                     "z < 0 ? '-' : '.:+=o*O##'[i:i])\n",
                     panel->limit > 0 ? panel->limit : 1);

    if (panel->image.data)
        add_image(&p);
    const int count = picture == CKN_TERMINAL && panel->image.data ? 0 : panel->count;
    for (int s = 0; s < count; s++)
        add_part(&p, rows->series[s], series_columns(&p, s), series_style(ctx, panel, s, picture));
    for (int s = 0; s < count; s++) {
        add_lone_points(&p, s);
        add_marks(&p, s);
    }
    for (int s = 0; s < count; s++)
        if (panel->series[s].ringed > 0)
            add_ring(&p, s);
    if (p.parts == 0)
        ckn_text_add(script, "plot NaN notitle");
}
