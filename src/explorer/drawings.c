/* Pictures for the page, at the size that they are shown in. */
#include "explorer/cases.h"
#include "plot/placement.h"

#include <math.h>

static const double POINTS_PER_PIXEL = 0.75;
/* In pixels. */
enum { NARROWEST_PANEL = 210, WIDEST_PANEL = 385, SMALL_FONT_UNDER = 280 };
enum { FILTER_WIDTH = 280, FILTER_HEIGHT = 72 };

void ckn_check_points(ckn_ctx *ctx, const ckn_figure *figure)
{
    enum { MOST_POINTS = 100000 };
    double points = 0;
    for (int p = 0; p < figure->count; p++)
        for (int s = 0; s < figure->panels[p].count; s++)
            points += figure->panels[p].series[s].points.rows;

    if (points > MOST_POINTS)
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "the figure has %.0f points, and the explorer draws up to %d; ask a smaller "
                 "question, or run its command in a shell",
                 points, MOST_POINTS);
}

/* For the page's handles: a value v of x or y lies at a + b v, as a fraction of the picture from
 * its top left corner. A new list of the two pairs. */
static json_t *axes_of(ckn_ctx *ctx, const ckn_figure *single)
{
    const ckn_placement *placed = ckn_placement_of(ctx, single, CKN_SVG);
    if (!placed)
        return NULL;

    const ckn_box box = placed->panels[0].frame;
    const ckn_axis *x = &placed->panels[0].axes[CKN_X];
    const ckn_axis *y = &placed->panels[0].axes[CKN_Y];
    const double right = (box.right - box.left) / (x->high - x->low) / placed->width;
    const double down = (box.bottom - box.top) / (y->high - y->low) / placed->height;
    return json_pack("[[ff][ff]]", box.left / placed->width - right * x->low, right,
                     1 - box.bottom / placed->height - down * y->low, down);
}

json_t *ckn_draw_panels(ckn_ctx *ctx, const ckn_cases *cases, int room)
{
    const ckn_figure *figure = &cases->figure;
    const int most_columns = ckn_max(
        1, ckn_min(room / NARROWEST_PANEL, cases->side_by_side ? cases->count : figure->count));
    const int rows = ckn_max(1, (figure->count + most_columns - 1) / most_columns);
    const int columns = ckn_max(1, (figure->count + rows - 1) / rows);
    const int width = ckn_max(NARROWEST_PANEL, ckn_min(WIDEST_PANEL, room / columns));
    const ckn_look look = {.width = POINTS_PER_PIXEL * width,
                           .font_size = width < SMALL_FONT_UNDER ? 8.5 : 10,
                           .transparent = true};
    ckn_check_points(ctx, figure);

    json_t *pictures = ckn_json_adopt(ctx, json_array());
    for (int p = 0; p < figure->count && ckn_ok(ctx); p++) {
        ckn_figure single = {.ctx = ctx, .count = 1, .panels = {figure->panels[p]}, .look = look};
        single.panels[0].axes.title =
            ckn_shown_title(single.panels, &cases->outcomes[cases->origins[p][0]]);

        json_t *picture = ckn_picture_data(ctx, &single);
        ckn_json_set(picture, "axes", axes_of(ctx, &single));
        ckn_json_set(picture, "origin",
                     json_pack("[ii]", cases->origins[p][0], cases->origins[p][1]));
        json_array_append_new(pictures, picture);
    }
    ckn_draw_scripts(ctx, pictures);
    return ckn_ok(ctx) ? pictures : NULL;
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

json_t *ckn_draw_filters(ckn_ctx *ctx, const ckn_arch *arch)
{
    const ckn_look look = {.width = POINTS_PER_PIXEL * FILTER_WIDTH,
                           .height = POINTS_PER_PIXEL * FILTER_HEIGHT,
                           .font_size = 8,
                           .transparent = true};
    json_t *pictures = ckn_json_adopt(ctx, json_array());
    for (int l = 0; l < ckn_arch_depth(arch) && ckn_ok(ctx); l++) {
        ckn_figure figure = {.ctx = ctx, .look = look};
        ckn_figure_panel(&figure, (ckn_axes){.y_label = "tap h"});
        ckn_figure_series(&figure, NULL, CKN_BARS, taps_of(ctx, ckn_arch_layer(arch, l)));
        json_array_append_new(pictures, ckn_picture_data(ctx, &figure));
    }
    ckn_draw_scripts(ctx, pictures);
    return ckn_ok(ctx) ? pictures : NULL;
}
