#include "plot/figure.h"

#include <math.h>

ckn_figure *ckn_figure_new(ckn_ctx *ctx)
{
    ckn_figure *figure = CKN_NEW(ctx, ckn_figure, 1);
    if (figure)
        figure->ctx = ctx;
    return figure;
}

ckn_panel *ckn_figure_panel(ckn_figure *figure, ckn_axes axes)
{
    if (figure && figure->count == CKN_MAX_PANELS)
        ckn_fail(figure->ctx, CKN_ERR_LIMIT, "a figure holds %d panels; draw fewer",
                 CKN_MAX_PANELS);
    else if (figure)
        figure->panels[figure->count++].axes = axes;
    return ckn_figure_last_panel(figure);
}

ckn_panel *ckn_figure_last_panel(ckn_figure *figure)
{
    if (figure && figure->count == 0)
        ckn_fail(figure->ctx, CKN_ERR_INPUT,
                 "the figure has no panel; call ckn_figure_panel first");
    return figure && ckn_ok(figure->ctx) ? &figure->panels[figure->count - 1] : NULL;
}

ckn_series *ckn_figure_series(ckn_figure *figure, const char *label, ckn_style style,
                              ckn_mat points)
{
    ckn_panel *panel = ckn_figure_last_panel(figure);
    if (!panel || !ckn_mat_check(figure->ctx, points, "matrix of points") || points.rows == 0)
        return NULL;
    if (panel->count == CKN_MAX_SERIES || points.cols < 2 + (style == CKN_ERROR_BARS)) {
        ckn_fail(figure->ctx, CKN_ERR_LIMIT,
                 "the series cannot be added; a panel holds %d, and each needs columns for x and "
                 "y, and for error bars a third",
                 CKN_MAX_SERIES);
        return NULL;
    }

    panel->series[panel->count] =
        (ckn_series){.label = label, .style = style, .points = points, .colour = panel->count};
    return &panel->series[panel->count++];
}

ckn_series *ckn_figure_values(ckn_figure *figure, const char *label, ckn_style style,
                              ckn_mat values, int first)
{
    const ckn_mat points = ckn_mat_new(figure->ctx, ckn_mat_size(values), 2);
    for (int i = 0; i < points.rows; i++) {
        CKN_AT(points, i, 0) = first + i;
        CKN_AT(points, i, 1) = values.data[i];
    }
    return ckn_figure_series(figure, label, style, points);
}

ckn_panel *ckn_figure_image(ckn_figure *figure, ckn_axes axes, const char *label, ckn_mat values,
                            double limit)
{
    ckn_panel *panel = ckn_figure_panel(figure, axes);
    if (!panel || !ckn_mat_check(figure->ctx, values, "image"))
        return NULL;
    panel->image_label = label;
    panel->image = values;
    panel->limit = limit > 0 ? limit : ckn_mat_max(values);
    return panel;
}

ckn_caveats ckn_point_caveats(const ckn_panel *panel, const ckn_series *series, int point)
{
    const double place = ckn_axis_place(panel->axes.y_scale, CKN_AT(series->points, point, 1));
    const bool zero = panel->axes.y_scale != CKN_LINEAR && place == -HUGE_VAL;
    return (series->caveats ? series->caveats[point] : 0) | (zero ? CKN_CAVEAT_OFF_SCALE : 0);
}

bool ckn_point_has_mark(const ckn_panel *panel, int series, int point, const ckn_mark *mark)
{
    return mark->label && !panel->series[series].background &&
           ckn_point_caveats(panel, &panel->series[series], point) & mark->caveat &
               ~panel->in_label;
}

bool ckn_series_has_mark(const ckn_panel *panel, int series, const ckn_mark *mark)
{
    for (int i = 0; i < panel->series[series].points.rows; i++)
        if (ckn_point_has_mark(panel, series, i, mark))
            return true;
    return false;
}

int ckn_mark_lanes(const ckn_panel *panel, int series, ckn_mark_place place)
{
    int lanes = 0;
    for (int s = 0; s < series; s++) {
        bool used = false;
        for (const ckn_mark *mark = CKN_MARKS; mark->caveat; mark++)
            used |= mark->place == place && ckn_series_has_mark(panel, s, mark);
        lanes += used;
    }
    return lanes;
}
