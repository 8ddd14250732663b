/* The panels, the title and the ranges that a user has asked for. */
#include "plot/figure.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* In points. A narrower figure is one column of a paper, and has no room for several panels. */
static const double WIDEST_COLUMN = 4.5 * 72;

const char *ckn_panel_name(const ckn_panel *panel)
{
    return panel->topic ? panel->topic : panel->axes.title ? panel->axes.title : "";
}

/* A name is a panel's number, the start of its title, or else any part of its title. */
static void add_named(ckn_figure *shown, const ckn_figure *figure, const char *name)
{
    const int before = shown->count;
    int number = 0;
    ckn_parse_int(name, &number);
    for (int anywhere = 0; anywhere < 2 && shown->count == before && *name; anywhere++)
        for (int p = 0; p < figure->count && shown->count < CKN_MAX_PANELS; p++) {
            const char *title = ckn_panel_name(&figure->panels[p]);
            const char *found = strcasestr(title, name);
            if ((strcmp(name, "all") == 0 && !figure->panels[p].spare) || number == p + 1 ||
                (number == 0 && found && (anywhere || found == title)))
                shown->panels[shown->count++] = figure->panels[p];
        }

    ckn_text names = ckn_text_new(shown->ctx);
    for (int p = 0; p < figure->count; p++)
        ckn_text_add(&names, "%d '%s', ", p + 1, ckn_panel_name(&figure->panels[p]));
    if (shown->count == before)
        ckn_fail(shown->ctx, CKN_ERR_INPUT,
                 "the plot has no panel '%.40s'; give the number or a word of %sor all", name,
                 ckn_text_bytes(&names).data);
}

ckn_axis_range ckn_axis_range_parse(ckn_ctx *ctx, const char *text)
{
    ckn_axis_range range = {text != NULL, -HUGE_VAL, HUGE_VAL};
    const ckn_words ends = ckn_split(ctx, text ? text : ":", ':');
    if (ends.count != 2 || (*ends.items[0] && !ckn_parse_real(ends.items[0], &range.low)) ||
        (*ends.items[1] && !ckn_parse_real(ends.items[1], &range.high)) || range.low >= range.high)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "'%.40s' is not a range; write the lower end, a colon and the upper end, as in "
                 "0.1:100, or leave one end out",
                 text ? text : "");
    return range;
}

static void set_range(ckn_ctx *ctx, ckn_panel *panel, ckn_dimension dimension, const char *text)
{
    ckn_axis_range range = ckn_axis_range_parse(ctx, text);
    const bool logarithmic =
        (dimension == CKN_X ? panel->axes.x_scale : panel->axes.y_scale) != CKN_LINEAR;
    const bool has_names = dimension == CKN_X && panel->categories.count > 0;
    if (text && (has_names || (logarithmic && (isinf(range.low) ? range.high : range.low) <= 0)))
        ckn_fail(ctx, CKN_ERR_INPUT, "the %c axis of '%s' cannot span %.40s, because it %s",
                 "xy"[dimension], ckn_panel_name(panel), text,
                 has_names ? "shows names; choose other panels"
                           : "is logarithmic; give ends above 0, or leave the lower one out");
    if (logarithmic)
        range = (ckn_axis_range){range.given, log10(fmax(0, range.low)), log10(range.high)};
    if (panel->image.data) /* gnuplot cannot cut a pixel */
        range = (ckn_axis_range){range.given, round(range.low) - 0.499, round(range.high) + 0.499};
    if (text)
        panel->ranges[dimension] = range;
}

void ckn_figure_put_spares_last(ckn_figure *figure)
{
    for (int next = 1; next < figure->count; next++)
        for (ckn_panel *p = figure->panels + next; p > figure->panels && p[-1].spare && !p->spare;
             p--) {
            const ckn_panel moved = *p;
            *p = p[-1];
            p[-1] = moved;
        }
    figure->panels[0].spare = false;
}

const ckn_figure *ckn_figure_shown(ckn_ctx *ctx, const ckn_figure *figure)
{
    if (!figure || figure->count == 0)
        ckn_fail(ctx, CKN_ERR_INPUT, "the figure is empty; add a panel");
    ckn_figure *shown = ckn_figure_new(ctx);
    if (!shown || !figure)
        return NULL;

    const ckn_figure_view view = figure->view;
    const bool column = figure->look.width > 0 && figure->look.width < WIDEST_COLUMN;
    const char *usual = column && figure->first_is_main ? "1" : "all";
    const ckn_words names = ckn_split(ctx, view.panels ? view.panels : usual, ',');
    for (int i = 0; i < names.count; i++)
        add_named(shown, figure, names.items[i]);

    shown->look = figure->look;
    for (ckn_panel *panel = shown->panels; panel < shown->panels + shown->count; panel++) {
        panel->spare = false;
        set_range(ctx, panel, CKN_X, view.x_range);
        set_range(ctx, panel, CKN_Y, view.y_range);
        if (view.title && *view.title && shown->count > 1 && panel->axes.title)
            panel->axes.title = ckn_format(ctx, "%s: %s", view.title, panel->axes.title);
        else if (view.title)
            panel->axes.title = view.title;
    }
    return ckn_ok(ctx) ? shown : NULL;
}

void ckn_figure_set_view(ckn_figure *figure, const char *panels, const char *title,
                         const char *x_range, const char *y_range)
{
    if (figure)
        figure->view = (ckn_figure_view){panels, title, x_range, y_range};
}
