#include "plot/placement.h"
#include "plot/lettering.h"

#include <math.h>
#include <string.h>

/* In points. */
static const double USUAL_PANEL = 308, PRINT_FONT = 8, SMALLEST_FONT = 5;
/* In ems: around each panel, from the frame to the tics' texts, and the colour bar and its gap. */
static const double PADDING = 0.35, TIC_GAP = 0.9, TIC_DROP = 0.4, BAR = 0.8, BAR_GAP = 0.6;
/* In ems: a panel's usual width; and a frame's side that is comfortable, and the least of use. */
static const double PANEL_EMS = 30, ROOMY = 6.5, CRAMPED = 2;
/* A frame's height over its width, where that is free. */
static const double ASPECT = 0.78;

/* Margins depend on how the texts fold, and that on the margins. */
enum { PASSES = 4 };

/* All frames have one size. Each column and each row has the widest margins of its panels. */
typedef struct {
    ckn_ctx *ctx;
    const ckn_figure *figure;
    ckn_placement *layout;
    int columns, rows;
    bool one_bar, squares;
    double frame_width, frame_height;
    double left[CKN_MAX_PANELS], right[CKN_MAX_PANELS];
    double top[CKN_MAX_PANELS], bottom[CKN_MAX_PANELS], legends[CKN_MAX_PANELS];
} grid;

static bool same_text(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "") == 0;
}

static bool is_square(const ckn_panel *panel)
{
    return panel->image.data && panel->image.rows == panel->image.cols &&
           panel->categories.count == 0;
}

static bool have_one_scale(ckn_ctx *ctx, const ckn_figure *figure)
{
    const ckn_panel *first = figure->panels;
    bool same = true;
    for (const ckn_panel *panel = first; panel < first + figure->count; panel++)
        same &= panel->image.data && panel->limit == first->limit &&
                same_text(panel->image_label, first->image_label) &&
                ckn_colour_axis(ctx, panel, ROOMY).low == ckn_colour_axis(ctx, first, ROOMY).low;
    return same;
}

static double depth_of(const grid *g, const ckn_caption *caption)
{
    return caption->lines.count * CKN_LEADING * g->layout->em;
}

static double cell_width(const grid *g, int p)
{
    return g->left[p % g->columns] + g->frame_width + g->right[p % g->columns];
}

/* How far the tics' texts reach from the frame. */
static double reach_beside(const ckn_axis *axis, double em)
{
    return (TIC_GAP + axis->widest) * em;
}

static double reach_below(const ckn_axis *axis, double em)
{
    const double slant = CKN_SLANT_DEGREES * M_PI / 180;
    const double text = axis->slanted ? axis->widest * sin(slant) + CKN_LEADING
                                      : ckn_max(1, axis->most_lines) * CKN_LEADING;
    return (TIC_DROP + text) * em;
}

/* How far the texts of the x axis stick out beyond its low (-1) or high (1) end. */
static double overhang(const ckn_axis *axis, int side, double width, double em)
{
    if (axis->count == 0 || (axis->slanted && side > 0))
        return 0;

    const ckn_tic *tic = &axis->tics[side < 0 ? 0 : axis->count - 1];
    const double inside = fabs(tic->place - (side < 0 ? axis->low : axis->high));
    const double text =
        axis->slanted ? axis->widest * cos(CKN_SLANT_DEGREES * M_PI / 180) : axis->widest / 2;
    return fmax(0, text * em - inside / (axis->high - axis->low) * width);
}

static void set_texts(const grid *g, int p, double width, double height)
{
    ckn_ctx *ctx = g->ctx;
    const ckn_panel *panel = &g->figure->panels[p];
    ckn_placed_panel *placed = &g->layout->panels[p];
    const double em = g->layout->em;
    const int row = p / g->columns;
    const double across = cell_width(g, p) / em - 2 * PADDING;
    const double along = (height + fmin(g->top[row], g->bottom[row]) + g->bottom[row]) / em - 1;

    placed->axes[CKN_X] = ckn_axis_of(ctx, panel, CKN_X, width / em);
    placed->axes[CKN_Y] = ckn_axis_of(ctx, panel, CKN_Y, height / em);
    placed->shares_y = p % g->columns > 0 && g->one_bar &&
                       panel->image.rows == panel[-1].image.rows &&
                       same_text(panel->axes.y_label, panel[-1].axes.y_label);
    placed->has_bar = panel->image.data && (!g->one_bar || p == g->columns - 1);
    if (panel->image.data)
        placed->colours = ckn_colour_axis(ctx, panel, height / em);

    placed->title.lines = ckn_fold(ctx, panel->axes.title, across);
    placed->x_label.lines = ckn_fold(ctx, panel->axes.x_label, across);
    placed->y_label.lines = ckn_fold(ctx, placed->shares_y ? NULL : panel->axes.y_label, along);
    placed->bar_label.lines = ckn_fold(ctx, placed->has_bar ? panel->image_label : NULL, along);
    ckn_legend_flow(ctx, &placed->legend, across * em, em);
}

/* A square image keeps its shape in the middle of its place. */
static ckn_box frame_in(const grid *g, int p, double left, double top)
{
    const bool square = is_square(&g->figure->panels[p]);
    const double side = fmin(g->frame_width, g->frame_height);
    const double width = square ? side : g->frame_width;
    const double height = square ? side : g->frame_height;

    /* Cairo moves a frame to whole points, and leaves an image where it is. */
    left = round(left + (g->frame_width - width) / 2);
    top = round(top);
    return (ckn_box){left, top - floor(height), left + floor(width), top};
}

static void raise_to(double *margin, double least)
{
    *margin = fmax(*margin, least);
}

static void widen_margins(grid *g, int p)
{
    const ckn_placed_panel *placed = &g->layout->panels[p];
    const double em = g->layout->em;
    const double padding = PADDING * em;
    const ckn_axis *x = &placed->axes[CKN_X];
    const int column = p % g->columns;
    const int row = p / g->columns;

    raise_to(&g->left[column], padding + overhang(x, -1, g->frame_width, em));
    if (!placed->shares_y)
        raise_to(&g->left[column],
                 padding + depth_of(g, &placed->y_label) + reach_beside(&placed->axes[CKN_Y], em));
    raise_to(&g->right[column], padding + overhang(x, 1, g->frame_width, em));
    if (placed->has_bar)
        raise_to(&g->right[column], padding + depth_of(g, &placed->bar_label) +
                                        (BAR_GAP + BAR) * em + reach_beside(&placed->colours, em));

    raise_to(&g->top[row], 2 * padding + depth_of(g, &placed->title));
    raise_to(&g->bottom[row], padding + reach_below(x, em) + depth_of(g, &placed->x_label));
    raise_to(&g->legends[row], placed->legend.height);
}

static double margins_across(const grid *g)
{
    double sum = 0;
    for (int column = 0; column < g->columns; column++)
        sum += g->left[column] + g->right[column];
    return sum;
}

static double margins_along(const grid *g)
{
    double sum = g->layout->legend.height;
    for (int row = 0; row < g->rows; row++)
        sum += g->top[row] + g->bottom[row] + g->legends[row];
    return sum;
}

static void size_frames(grid *g)
{
    const double given = g->figure->look.height;
    g->frame_width = (g->layout->width - margins_across(g)) / g->columns;
    g->frame_height = given > 0 ? (given - margins_along(g)) / g->rows
                                : g->frame_width * (g->squares ? 1 : ASPECT);
    if (g->squares)
        g->frame_width = g->frame_height = fmin(g->frame_width, g->frame_height);
    g->layout->height = given > 0 ? given : ceil(margins_along(g) + g->rows * g->frame_height);
}

static void fit(grid *g, int columns, double em)
{
    ckn_placement *layout = g->layout;
    g->columns = columns;
    g->rows = (g->figure->count + columns - 1) / columns;
    layout->em = em;
    ckn_legend_flow(g->ctx, &layout->legend, layout->width - 2 * PADDING * em, em);
    for (int i = 0; i < CKN_MAX_PANELS; i++) {
        g->left[i] = g->right[i] = g->top[i] = g->bottom[i] = 2 * em;
        g->legends[i] = 0;
    }
    size_frames(g);

    for (int pass = 0; pass < PASSES; pass++) {
        for (int p = 0; p < g->figure->count; p++) {
            const ckn_box frame = frame_in(g, p, 0, 0);
            set_texts(g, p, fmax(em, frame.right - frame.left), fmax(em, -frame.bottom));
        }
        for (int i = 0; i < CKN_MAX_PANELS; i++)
            g->left[i] = g->right[i] = g->top[i] = g->bottom[i] = g->legends[i] = 0;
        for (int p = 0; p < g->figure->count; p++)
            widen_margins(g, p);
        size_frames(g);
    }
}

/* In ems. */
static double room_of(const grid *g)
{
    return fmin(g->frame_width * (g->squares ? 1 : ASPECT), g->frame_height) / g->layout->em;
}

static int usual_columns(int panels)
{
    return panels == 4 ? 2 : ckn_min(panels, 3);
}

/* In a given height, the grid with the largest frames. Otherwise the widest that is roomy. */
static void fit_best(grid *g, double em)
{
    const bool fixed = g->figure->look.height > 0;
    int best = 1;
    double most = -HUGE_VAL;
    for (int columns = fixed ? g->figure->count : usual_columns(g->figure->count);
         columns > 0 && (fixed || most < ROOMY); columns--) {
        fit(g, columns, em);
        if (room_of(g) > most) {
            most = room_of(g);
            best = columns;
        }
    }
    if (best != g->columns)
        fit(g, best, em);
}

/* The font suits the area of a panel, and shrinks while that leaves the frames too small. */
static void fit_with_any_font(grid *g)
{
    const double width = g->layout->width;
    const double height = g->figure->look.height;
    const int count = g->figure->count;
    const double panel = height > 0 ? sqrt(width * height / count) : width / usual_columns(count);

    double em = fmax(PRINT_FONT, round(panel / PANEL_EMS));
    fit_best(g, em);
    while (room_of(g) < ROOMY && em > SMALLEST_FONT && ckn_ok(g->ctx)) {
        em = floor(0.9 * em);
        fit_best(g, em);
    }
}

/* The middle of a text that would rather be at `middle`, but must stay between two ends. */
static double kept_within(const grid *g, const ckn_caption *caption, double middle, double low,
                          double high)
{
    const double half = (ckn_lines_width(caption->lines) / 2 + PADDING) * g->layout->em;
    return 2 * half > high - low ? (low + high) / 2 : fmin(high - half, fmax(low + half, middle));
}

static void place_panel(const grid *g, int p, double left, double top)
{
    ckn_placed_panel *placed = &g->layout->panels[p];
    const int row = p / g->columns;
    const double em = g->layout->em;
    const double half_line = CKN_LEADING * em / 2;
    const double right = left + cell_width(g, p);
    const double bottom = top - g->top[row] - g->frame_height - g->bottom[row];
    const ckn_box frame = frame_in(g, p, left + g->left[p % g->columns], top - g->top[row]);
    const double x = (frame.left + frame.right) / 2;
    const double y = (frame.bottom + frame.top) / 2;
    placed->frame = frame;

    placed->title.x = kept_within(g, &placed->title, x, left, right);
    placed->title.y = frame.top + PADDING * em + depth_of(g, &placed->title) - half_line;
    placed->x_label.x = kept_within(g, &placed->x_label, x, left, right);
    placed->x_label.y = frame.bottom - reach_below(&placed->axes[CKN_X], em) - half_line;
    placed->y_label.x = frame.left - reach_beside(&placed->axes[CKN_Y], em) -
                        depth_of(g, &placed->y_label) + half_line;
    placed->y_label.y = kept_within(g, &placed->y_label, y, bottom, frame.top + em / 2);
    ckn_legend_move(&placed->legend, left + PADDING * em, bottom + PADDING * em);

    placed->bar = (ckn_box){frame.right + BAR_GAP * em, frame.bottom,
                            frame.right + (BAR_GAP + BAR) * em, frame.top};
    placed->bar_label.x = placed->bar.right + reach_beside(&placed->colours, em) + half_line;
    placed->bar_label.y = kept_within(g, &placed->bar_label, y, bottom, frame.top + em / 2);
}

/* Square frames can leave room over, which goes around the whole. */
static void place_all(const grid *g)
{
    ckn_placement *layout = g->layout;
    const double spare_width = layout->width - margins_across(g) - g->columns * g->frame_width;
    const double spare_height = layout->height - margins_along(g) - g->rows * g->frame_height;

    double top = layout->height - spare_height / 2;
    for (int row = 0; row < g->rows; row++) {
        double left = spare_width / 2;
        for (int p = row * g->columns; p < ckn_min((row + 1) * g->columns, g->figure->count); p++) {
            place_panel(g, p, left, top);
            left += cell_width(g, p);
        }
        top -= g->top[row] + g->frame_height + g->bottom[row] + g->legends[row];
    }
    ckn_legend_move(&layout->legend, PADDING * layout->em, top + PADDING * layout->em);
}

static void find_legends(const grid *g, ckn_picture picture)
{
    ckn_legend legends[CKN_MAX_PANELS];
    for (int p = 0; p < g->figure->count; p++)
        legends[p] = ckn_legend_of(g->ctx, &g->figure->panels[p], picture);

    g->layout->legend.legend = ckn_legend_shared(legends, g->figure->count);
    for (int p = 0; p < g->figure->count && g->layout->legend.legend.count == 0; p++)
        g->layout->panels[p].legend.legend = legends[p];
}

const ckn_placement *ckn_placement_of(ckn_ctx *ctx, const ckn_figure *figure, ckn_picture picture)
{
    const ckn_look *look = &figure->look;
    grid g = {.ctx = ctx,
              .figure = figure,
              .layout = CKN_NEW(ctx, ckn_placement, 1),
              .one_bar = have_one_scale(ctx, figure),
              .squares = true};
    if (!g.layout)
        return NULL;

    for (int p = 0; p < figure->count; p++)
        g.squares &= is_square(&figure->panels[p]);
    g.layout->width = look->width > 0 ? look->width : USUAL_PANEL * usual_columns(figure->count);
    find_legends(&g, picture);
    if (look->font_size > 0)
        fit_best(&g, look->font_size);
    else
        fit_with_any_font(&g);

    if (room_of(&g) < CRAMPED)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "text of %g points leaves no room for %d panel%s in a plot %.3g inches wide; make "
                 "the plot larger, give its width alone, or use a smaller font",
                 g.layout->em, figure->count, figure->count > 1 ? "s" : "", g.layout->width / 72);
    place_all(&g);
    return ckn_ok(ctx) ? g.layout : NULL;
}
