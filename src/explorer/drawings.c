/* Pictures for the page: an SVG for each panel, at the size that it is shown in. */
#include "explorer/replies.h"
#include "plot/placement.h"

#include <math.h>

static const double POINTS_PER_PIXEL = 0.75;
/* In pixels. */
enum { NARROWEST_PANEL = 210, WIDEST_PANEL = 385, SMALL_FONT_UNDER = 280 };
enum { FILTER_WIDTH = 280, FILTER_HEIGHT = 72 };

ckn_drawings ckn_drawings_new(ckn_ctx *ctx)
{
    return (ckn_drawings){ctx, ckn_json_adopt(ctx, json_array())};
}

void ckn_drawings_check_size(ckn_ctx *ctx, const ckn_figure *figure)
{
    enum { MOST_POINTS = 100000 };
    double points = 0;
    for (int p = 0; figure && p < figure->count; p++)
        for (int s = 0; s < figure->panels[p].count; s++)
            points += figure->panels[p].series[s].points.rows;

    if (points > MOST_POINTS)
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "the figure has %.0f points, and the explorer draws up to %d; ask a smaller "
                 "question, or run its command in a shell",
                 points, MOST_POINTS);
}

/* The frame's left, top, right and bottom as fractions of the picture, for the page's handles. */
static json_t *frame_of(ckn_ctx *ctx, const ckn_figure *single)
{
    const ckn_placement *placed = ckn_placement_of(ctx, single, CKN_SVG);
    if (!placed)
        return NULL;

    const ckn_box box = placed->panels[0].frame;
    return json_pack("[ffff]", box.left / placed->width, 1 - box.top / placed->height,
                     box.right / placed->width, 1 - box.bottom / placed->height);
}

static json_t *add_picture(ckn_drawings *drawings, const ckn_panel *panel, ckn_look look)
{
    ckn_ctx *ctx = drawings->ctx;
    const ckn_scope scope = ckn_scope_begin(ctx);
    ckn_figure single = {.ctx = ctx, .count = 1, .panels = {*panel}, .look = look};
    if (panel->topic) /* the page has the result that its title gives */
        single.panels[0].axes.title = panel->topic;

    json_t *picture = ckn_picture_data(ctx, &single);
    if (panel->image.data)
        ckn_json_set(picture, "frame", frame_of(ctx, &single));

    if (ckn_ok(ctx))
        json_array_append(drawings->pending, picture);
    ckn_scope_end(ctx, scope);
    return picture;
}

json_t *ckn_drawings_add_panels(ckn_drawings *drawings, const ckn_figure *figure, int room)
{
    json_t *pictures = json_array();
    ckn_drawings_check_size(drawings->ctx, figure);
    if (!ckn_ok(drawings->ctx) || !figure || figure->count == 0)
        return pictures;

    const int most_columns = ckn_max(1, room / NARROWEST_PANEL);
    const int rows = (figure->count + most_columns - 1) / most_columns;
    const int columns = (figure->count + rows - 1) / rows;
    const int width = ckn_max(NARROWEST_PANEL, ckn_min(WIDEST_PANEL, room / columns));
    const ckn_look look = {.width = POINTS_PER_PIXEL * width,
                           .font_size = width < SMALL_FONT_UNDER ? 8.5 : 10,
                           .transparent = true};
    for (int p = 0; p < figure->count; p++)
        json_array_append_new(pictures, add_picture(drawings, &figure->panels[p], look));
    return pictures;
}

/* Rows of an offset and its tap. The range is fixed for short filters, so that one is seen to widen
 * as its slider moves. */
static ckn_mat taps_of(ckn_ctx *ctx, ckn_layer layer)
{
    enum { LEAST_RADIUS = 8, MOST_RADIUS = 256 };
    const double visible = 0.01; /* of the largest tap */
    const int n = layer.length;
    const ckn_mat h = ckn_filter_values(ctx, layer.pool, n);
    const double threshold = visible * ckn_mat_max(h);
    int radius = LEAST_RADIUS;
    for (int u = 0; u < h.cols; u++)
        if (fabs(h.data[u]) > threshold)
            radius = ckn_max(radius, ckn_min(MOST_RADIUS, ckn_distance(u, 0, n)));

    const int first = -ckn_min(radius, (n - 1) / 2);
    const ckn_mat points = ckn_mat_new(ctx, ckn_min(radius, n / 2) - first + 1, 2);
    for (int i = 0; i < points.rows; i++) {
        CKN_AT(points, i, 0) = first + i;
        CKN_AT(points, i, 1) = h.data[ckn_wrap(first + i, n)];
    }
    return points;
}

json_t *ckn_drawings_add_filters(ckn_drawings *drawings, const ckn_arch *arch)
{
    ckn_ctx *ctx = drawings->ctx;
    const ckn_look look = {.width = POINTS_PER_PIXEL * FILTER_WIDTH,
                           .height = POINTS_PER_PIXEL * FILTER_HEIGHT,
                           .font_size = 8,
                           .transparent = true};
    json_t *pictures = json_array();
    for (int l = 0; l < ckn_arch_depth(arch); l++) {
        ckn_figure *figure = ckn_figure_new(ctx);
        ckn_figure_panel(figure, (ckn_axes){.y_label = "tap h"});
        ckn_figure_series(figure, NULL, CKN_BARS, taps_of(ctx, ckn_arch_layer(arch, l)));
        if (ckn_ok(ctx))
            json_array_append_new(pictures, add_picture(drawings, &figure->panels[0], look));
    }
    return pictures;
}

void ckn_drawings_finish(ckn_drawings *drawings)
{
    ckn_draw_scripts(drawings->ctx, drawings->pending);
}
