#include "report/chart.h"

#include <math.h>
#include <string.h>

typedef struct {
    ckn_figure *figure;
    const ckn_chart *chart;
    const ckn_table *table;
    int first, end;
    ckn_panel *panel;
} drawing;

ckn_chart ckn_chart_of(ckn_axes axes, int x, int y)
{
    return (ckn_chart){
        .axes = axes, .x = x, .count = 1, .curves = {{.y = y, .style = CKN_MARKED_LINES}}};
}

ckn_chart ckn_chart_grouped(ckn_chart chart, int column)
{
    if (chart.group_count < CKN_MAX_GROUPS)
        chart.groups[chart.group_count++] = column;
    return chart;
}

static bool same_value(ckn_cell a, ckn_cell b)
{
    return a.kind == b.kind &&
           (a.kind == CKN_CELL_TEXT ? strcmp(a.text, b.text) == 0 : a.number == b.number);
}

static bool same_group(const drawing *d, int row, int other)
{
    bool same = true;
    for (int g = 0; g < d->chart->group_count; g++)
        same &= same_value(ckn_table_at(d->table, row, d->chart->groups[g]),
                           ckn_table_at(d->table, other, d->chart->groups[g]));
    return same;
}

/* Text speaks for itself, and a number needs its heading. */
static const char *series_label(const drawing *d, const ckn_curve *curve, int row)
{
    ckn_ctx *ctx = d->figure->ctx;
    ckn_text label = ckn_text_new(ctx);
    for (int g = 0; g < d->chart->group_count; g++) {
        const ckn_cell value = ckn_table_at(d->table, row, d->chart->groups[g]);
        ckn_text_add(&label, "%s", label.size > 0 ? ", " : "");
        if (value.kind != CKN_CELL_TEXT)
            ckn_text_add(&label, "%s = ", ckn_table_heading(d->table, d->chart->groups[g]));
        ckn_text_add(&label, "%s", ckn_cell_text(ctx, value));
    }
    if (curve->label)
        ckn_text_add(&label, "%s%s", label.size > 0 ? ": " : "", curve->label);
    return label.size > 0 && !curve->paired ? ckn_text_bytes(&label).data : NULL;
}

static int category_of(ckn_words categories, const char *text)
{
    int place = 0;
    while (place < categories.count && strcmp(categories.items[place], text) != 0)
        place++;
    return place;
}

static ckn_words find_categories(const drawing *d)
{
    ckn_ctx *ctx = d->figure->ctx;
    const char **names = CKN_NEW(ctx, const char *, d->end - d->first);
    ckn_words categories = {0, names};
    for (int row = d->first; names && row < d->end; row++) {
        const ckn_cell x = ckn_table_at(d->table, row, d->chart->x);
        if (x.kind == CKN_CELL_TEXT && category_of(categories, x.text) == categories.count)
            names[categories.count++] = ckn_format(ctx, "%s", x.text);
    }
    return categories;
}

static double on_axis(ckn_scale scale, ckn_cell value)
{
    return scale == CKN_EXPONENTS ? ckn_cell_log10(value) : ckn_cell_number(value);
}

static double x_at(const drawing *d, int row)
{
    const ckn_cell x = ckn_table_at(d->table, row, d->chart->x);
    return x.kind == CKN_CELL_TEXT ? category_of(d->panel->categories, x.text)
                                   : on_axis(d->chart->axes.x_scale, x);
}

static void add_series(const drawing *d, const ckn_curve *curve, int leader, int colour)
{
    ckn_ctx *ctx = d->figure->ctx;
    const bool unjoined = curve->unjoined || d->panel->categories.count > 0;

    /* A sweep may list its values in any order, and a line must join them from left to right. */
    int *rows = CKN_NEW(ctx, int, d->end - leader);
    int count = 0;
    for (int row = leader; rows && row < d->end; row++)
        if (same_group(d, row, leader)) {
            int i = count++;
            for (; !unjoined && i > 0 && x_at(d, row) < x_at(d, rows[i - 1]); i--)
                rows[i] = rows[i - 1];
            rows[i] = row;
        }

    const ckn_mat points = ckn_mat_new(ctx, count, 3);
    ckn_caveats *caveats = CKN_NEW(ctx, ckn_caveats, count);
    for (int i = 0; caveats && i < count; i++) {
        const ckn_cell y = ckn_table_at(d->table, rows[i], curve->y);
        CKN_AT(points, i, 0) = x_at(d, rows[i]);
        CKN_AT(points, i, 1) =
            y.caveats & CKN_CAVEAT_ROUNDING ? (double)NAN : on_axis(d->chart->axes.y_scale, y);
        if (curve->style == CKN_ERROR_BARS)
            CKN_AT(points, i, 2) = ckn_cell_number(ckn_table_at(d->table, rows[i], curve->y + 1));
        caveats[i] = y.caveats;
    }

    ckn_series *series =
        ckn_figure_series(d->figure, series_label(d, curve, leader), curve->style, points);
    if (series) {
        const ckn_curve named = {.label = ckn_table_heading(d->table, curve->y)};
        series->name = curve->paired ? series_label(d, &named, leader) : NULL;
        series->colour = colour;
        series->unjoined = unjoined;
        series->caveats = caveats;
    }
}

static bool is_blank(ckn_cell value)
{
    return value.kind == CKN_CELL_NONE && value.caveats == 0;
}

enum { EVERY_GROUP = -1 };

/* A route may leave a column blank, and a curve of blanks is not drawn. */
static bool is_absent(const drawing *d, const ckn_curve *curve, int leader)
{
    for (int row = d->first; row < d->end; row++)
        if ((leader == EVERY_GROUP || same_group(d, row, leader)) &&
            !is_blank(ckn_table_at(d->table, row, d->chart->x)) &&
            !is_blank(ckn_table_at(d->table, row, curve->y)))
            return false;
    return d->end > d->first;
}

static void add_group(const drawing *d, int leader, int *colour)
{
    for (int c = 0; c < d->chart->count; c++) {
        ckn_curve curve = d->chart->curves[c];
        *colour += !curve.paired;
        if (curve.paired && is_absent(d, &d->chart->curves[c - 1], leader))
            curve = (ckn_curve){
                .y = curve.y, .label = d->chart->curves[c - 1].label, .style = curve.style};
        if (!is_absent(d, &curve, leader))
            add_series(d, &curve, leader, *colour);
    }
}

/* The caveats that all values but 0 have. Returns whether any value is not 0, or is missing. */
static bool find_shared_caveats(const drawing *d, ckn_caveats *shared)
{
    bool numbers = false;
    bool missing = false;
    *shared = CKN_CAVEAT_UPPER_BOUND | CKN_CAVEAT_LOWER_BOUND | CKN_CAVEAT_ESTIMATE |
              CKN_CAVEAT_WITHIN_ROUNDING;
    for (int row = d->first; row < d->end; row++)
        for (int c = 0; c < d->chart->count; c++) {
            const ckn_cell y = ckn_table_at(d->table, row, d->chart->curves[c].y);
            missing |= y.kind == CKN_CELL_NONE && y.caveats;
            if (y.kind != CKN_CELL_NONE && ckn_cell_log10(y) != -HUGE_VAL) {
                numbers = true;
                *shared &= y.caveats;
            }
        }
    *shared = numbers ? *shared : 0;
    return numbers || missing;
}

void ckn_chart_draw_rows(ckn_figure *figure, const ckn_chart *chart, const ckn_table *table,
                         int first, int count)
{
    drawing d = {figure, chart, table, first, first + count, NULL};
    ckn_caveats shared = 0;
    if (!figure || !ckn_ok(figure->ctx) ||
        (!find_shared_caveats(&d, &shared) && chart->unless_zero))
        return;

    int present = 0;
    for (int c = 0; c < chart->count; c++)
        present += !is_absent(&d, &chart->curves[c], EVERY_GROUP);
    if (present == 0)
        return;

    ckn_axes axes = chart->axes;
    if (chart->title_of_paired && is_absent(&d, chart->curves, EVERY_GROUP))
        axes.title = chart->title_of_paired;
    if (chart->label_takes_heading)
        axes.y_label = ckn_format(figure->ctx, "%s %s", axes.y_label,
                                  ckn_table_heading(table, chart->curves[0].y));
    if (shared) {
        axes.y_label =
            ckn_format(figure->ctx, "%s (%s)", axes.y_label, ckn_caveats_text(figure->ctx, shared));
        axes.title = chart->title_of_bound ? chart->title_of_bound : axes.title;
    }
    if (*chart->domain)
        axes.title = ckn_format(figure->ctx, "%s, on %s", axes.title, chart->domain);
    d.panel = ckn_figure_panel(figure, axes);
    if (!d.panel)
        return;
    d.panel->in_label = shared;
    d.panel->categories = find_categories(&d);

    int leaders[CKN_MAX_SERIES];
    int groups = 0;
    for (int row = first, colour = -1; row < d.end && ckn_ok(figure->ctx); row++) {
        int known = 0;
        while (known < groups && !same_group(&d, row, leaders[known]))
            known++;
        if (known < groups)
            continue;
        if (d.panel->count + chart->count > CKN_MAX_SERIES) {
            ckn_note(figure->ctx, "the plot leaves curves out, because a panel holds at most %d",
                     CKN_MAX_SERIES);
            return;
        }

        leaders[groups++] = row;
        add_group(&d, row, &colour);
    }
}

void ckn_chart_draw(ckn_figure *figure, const ckn_chart *chart, const ckn_table *table)
{
    ckn_chart_draw_rows(figure, chart, table, 0, ckn_table_rows(table));
}

bool ckn_chart_has_numbers(const ckn_chart *chart, const ckn_table *table)
{
    for (int row = 0; row < ckn_table_rows(table); row++)
        for (int c = 0; c < chart->count; c++)
            if (ckn_table_at(table, row, chart->curves[c].y).kind != CKN_CELL_NONE)
                return true;
    return false;
}
