#include "report/comparison.h"
#include "report/result.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <string.h>

/* How many digits keep different numbers apart. */
static int digits_apart(int count, const ckn_cell *values)
{
    double ratio = 1;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++)
            if (values[i].number != values[j].number)
                ratio = fmax(ratio, fabs(values[i].number / (values[i].number - values[j].number)));
    return ckn_min(DBL_DECIMAL_DIG, 2 + (int)log10(ratio));
}

const ckn_cell *ckn_comparison_labels(ckn_ctx *ctx, ckn_words labels, int digits)
{
    ckn_cell *values = CKN_NEW(ctx, ckn_cell, labels.count);
    bool numbers = true;
    for (int i = 0; values && i < labels.count; i++)
        numbers &= ckn_parse_real(labels.items[i], &values[i].number);

    digits = values && numbers ? ckn_max(digits, digits_apart(labels.count, values)) : digits;
    for (int i = 0; values && i < labels.count; i++)
        values[i] = numbers
                        ? ckn_real(values[i].number, digits)
                        : (ckn_cell){.kind = CKN_CELL_TEXT, .text = labels.items[i], .number = i};
    return values;
}

ckn_comparison ckn_comparison_new(ckn_ctx *ctx, int varied, const char *const *names)
{
    return (ckn_comparison){.ctx = ctx,
                            .varied = varied,
                            .table = ckn_table_of(ctx, varied, names),
                            .saved = ckn_table_of(ctx, varied, names),
                            .facts = ckn_table_of(ctx, varied, names),
                            .remark = ckn_text_new(ctx)};
}

/* A case by sampling may have more columns than an exact one. The first of the widest cases gives
 * the columns and the charts. */
static void take_form(ckn_comparison *c, const ckn_report *report)
{
    const bool first = c->cases++ == 0;
    const int known = ckn_table_columns(c->table) - c->varied;
    for (int column = known; column < ckn_table_columns(report->table); column++)
        ckn_table_add_column(c->table, ckn_table_heading(report->table, column));
    for (int column = ckn_table_columns(c->saved) - c->varied; column < report->saved.rows.cols;
         column++)
        ckn_table_add_column(c->saved, "");

    /* A price's heading names its error, which may be the thing that is varied. */
    for (int column = 0; column < known && ckn_ok(c->ctx); column++)
        if (report->extra_columns >> column & 1 &&
            strcmp(ckn_table_heading(c->table, c->varied + column),
                   ckn_table_heading(report->table, column)) != 0) {
            ckn_table_set_heading(c->table, c->varied + column, "within its error");
            c->mixes_errors = true;
        }

    c->extra_columns = report->extra_columns;
    c->spare_columns = report->spare_columns & (first ? ~0U : c->spare_columns);
    c->mixes_domains |= !first && strcmp(c->charts[0].domain, report->charts[0].domain) != 0;
    if (first || known < ckn_table_columns(report->table)) {
        c->chart_count = report->chart_count;
        memcpy(c->charts, report->charts, sizeof c->charts);
    }
    for (int i = 0; i < report->chart_count; i++)
        c->needed[i] |= !report->charts[i].spare;
    for (int i = 0; c->mixes_domains && i < c->chart_count; i++)
        snprintf(c->charts[i].domain, sizeof c->charts[i].domain, "each case's signals");
}

void ckn_comparison_add(ckn_comparison *c, const ckn_cell *values, const ckn_report *report)
{
    if (!ckn_ok(c->ctx))
        return;

    take_form(c, report);
    if (report->remark && !strstr(c->remark.data, report->remark))
        ckn_text_add(&c->remark, "%s", report->remark);
    if (!strstr(c->remark.data, report->charts[0].domain))
        ckn_text_add(&c->remark, "On %s.\n", report->charts[0].domain);

    const ckn_cell blank = ckn_no_value(0);
    const int columns = ckn_table_columns(report->table);
    for (int row = 0; row < ckn_table_rows(report->table); row++) {
        ckn_table_put(c->table, c->varied, values);
        for (int column = 0; column < ckn_table_columns(c->table) - c->varied; column++)
            CKN_PUT(c->table, column < columns ? ckn_table_at(report->table, row, column) : blank);
    }
    for (int row = 0; row < report->saved.rows.rows; row++) {
        ckn_table_put(c->saved, c->varied, values);
        ckn_put_saved_row(c->saved, report->saved, row, ckn_table_columns(c->saved) - c->varied);
    }

    for (const ckn_fact *fact = report->facts; fact < report->facts + report->fact_count; fact++)
        if (report->compared && strcmp(fact->label, report->compared) == 0) {
            if (ckn_table_columns(c->facts) == c->varied)
                ckn_table_add_column(c->facts, fact->label);
            ckn_table_put(c->facts, c->varied, values);
            CKN_PUT(c->facts, ckn_word(fact->text));
        }
}

static bool has_bit(const ckn_comparison *c, unsigned bits, int column)
{
    const int own = column - c->varied;
    return own >= 0 && own < CHAR_BIT * (int)sizeof bits && bits >> own & 1;
}

/* Without the spare columns. */
static ckn_table *shown_table(const ckn_comparison *c)
{
    ckn_table *shown = ckn_table_of(c->ctx, 0, NULL);
    const int columns = ckn_table_columns(c->table);
    for (int column = 0; column < columns; column++)
        if (!has_bit(c, c->spare_columns, column))
            ckn_table_add_column(shown, ckn_table_heading(c->table, column));
    for (int i = 0; i < ckn_table_rows(c->table) * columns; i++)
        if (!has_bit(c, c->spare_columns, i % columns))
            CKN_PUT(shown, ckn_table_at(c->table, i / columns, i % columns));
    return shown;
}

ckn_table *ckn_comparison_saved(const ckn_comparison *c)
{
    const unsigned added = c->extra_columns & ~c->spare_columns;
    ckn_table *all =
        ckn_table_of(c->ctx, ckn_table_columns(c->saved) + 2 * __builtin_popcount(added), NULL);
    for (int row = 0; row < ckn_table_rows(c->saved); row++) {
        for (int column = 0; column < ckn_table_columns(c->saved); column++)
            CKN_PUT(all, ckn_table_at(c->saved, row, column));
        for (int column = 0; column < ckn_table_columns(c->table); column++)
            if (has_bit(c, added, column)) {
                const ckn_cell cell = ckn_table_at(c->table, row, column);
                ckn_cell logarithm = ckn_real(ckn_cell_log10(cell), DBL_DIG);
                logarithm.caveats = cell.caveats;
                CKN_PUT(all, logarithm, ckn_whole(cell.caveats));
            }
    }
    return all;
}

/* One line where all cases agree, and otherwise a table. */
static const char *facts_text(const ckn_comparison *c)
{
    if (ckn_table_rows(c->facts) == 0)
        return "";

    const char *first = ckn_table_at(c->facts, 0, c->varied).text;
    for (int row = 1; row < ckn_table_rows(c->facts); row++)
        if (strcmp(ckn_table_at(c->facts, row, c->varied).text, first) != 0)
            return ckn_format(c->ctx, "\n%s", ckn_table_text(c->ctx, c->facts));
    return ckn_format(c->ctx, "The %s is %s.\n", ckn_table_heading(c->facts, c->varied), first);
}

const char *ckn_comparison_text(const ckn_comparison *c)
{
    return ckn_format(c->ctx, "%s%s%s", ckn_table_text(c->ctx, shown_table(c)),
                      ckn_text_bytes(&c->remark).data, facts_text(c));
}

/* What is varied tells the curves apart, but for the one thing that is their x. Rows that a case
 * splits into clouds of points, as a spectrum does by degree, go together here. */
static ckn_chart overlaid(const ckn_comparison *c, const ckn_chart *own)
{
    const bool against_first = own->x == CKN_NO_COLUMN;
    ckn_chart chart = *own;
    chart.x = against_first ? 0 : own->x + c->varied;
    chart.axes.x_label = against_first ? ckn_table_heading(c->table, 0) : own->axes.x_label;
    chart.count = 0;
    for (int i = 0; i < own->count; i++)
        if (!has_bit(c, c->spare_columns, own->curves[i].y + c->varied)) {
            chart.curves[chart.count] = own->curves[i];
            chart.curves[chart.count++].y += c->varied;
        }

    chart.group_count = 0;
    for (int column = against_first; column < c->varied; column++)
        chart = ckn_chart_grouped(chart, column);
    for (int g = 0; g < own->group_count && !own->curves[0].unjoined; g++)
        chart = ckn_chart_grouped(chart, own->groups[g] + c->varied);
    return chart;
}

void ckn_comparison_draw(const ckn_comparison *c, ckn_figure *figure)
{
    for (int i = 0; i < c->chart_count; i++) {
        const int before = figure->count;
        const ckn_chart chart = overlaid(c, &c->charts[i]);
        ckn_chart_draw(figure, &chart, c->table);
        if (figure->count > before)
            figure->panels[before].spare =
                !c->needed[i] || !ckn_chart_has_numbers(&chart, c->table);
    }
    ckn_figure_put_spares_last(figure);
    figure->first_is_main = true;
}

typedef struct {
    const char *name;
    int count;
    const char *const *labels;
    const ckn_result *const *results;
} comparison_case;

static void view_comparison(ckn_report *report, const void *subject)
{
    enum { LABEL_DIGITS = 10 };
    const comparison_case *c = subject;
    ckn_ctx *ctx = report->ctx;
    const ckn_cell *labels =
        ckn_comparison_labels(ctx, (ckn_words){c->count, c->labels}, LABEL_DIGITS);

    ckn_comparison comparison = ckn_comparison_new(ctx, 1, &c->name);
    for (int i = 0; labels && i < c->count; i++) {
        ckn_report part = c->results[i]->report;
        part.saved = (ckn_saved){0};
        ckn_comparison_add(&comparison, &labels[i], &part);
    }
    if (!ckn_ok(ctx))
        return;

    ckn_text_add(&report->text, "%s", ckn_comparison_text(&comparison));
    ckn_table *rows = shown_table(&comparison);
    for (int column = 1; column < ckn_table_columns(rows); column++)
        if (strcmp(ckn_table_heading(rows, column), c->name) == 0) /* a record has each key once */
            ckn_table_set_heading(rows, column, ckn_format(ctx, "%s of the result", c->name));
    ckn_json_set(report->json, "rows", ckn_table_json(ctx, rows));
    if (report->forms.figure)
        ckn_comparison_draw(&comparison, report->figure);
}

static bool are_alike(const ckn_result *a, const ckn_result *b)
{
    const int columns = ckn_table_columns(a->report.table);
    const int others = ckn_table_columns(b->report.table);
    bool alike = a->view == b->view && (columns == others || a->report.columns_vary);
    for (int i = 0; alike && i < ckn_min(columns, others); i++)
        alike = (a->report.extra_columns & b->report.extra_columns) >> i & 1 ||
                strcmp(ckn_table_heading(a->report.table, i),
                       ckn_table_heading(b->report.table, i)) == 0;
    return alike;
}

const ckn_result *ckn_result_of_comparison(ckn_ctx *ctx, const char *name, int count,
                                           const char *const *labels,
                                           const ckn_result *const *results)
{
    if (!ckn_given(ctx, name, "name") || count < 1 || !labels || !results) {
        ckn_fail(ctx, CKN_ERR_INPUT, "there is nothing to compare; give results and their labels");
        return NULL;
    }

    for (int i = 0; i < count && ckn_ok(ctx); i++) {
        if (!ckn_given(ctx, labels[i], "label") || !ckn_given(ctx, results[i], "result"))
            return NULL;
        if (results[i]->report.chart_count == 0)
            ckn_fail(ctx, CKN_ERR_INPUT,
                     "the result '%.40s' cannot be compared; give norms, spectra, learning curves "
                     "or stability",
                     labels[i]);
        if (!are_alike(results[0], results[i]))
            ckn_fail(ctx, CKN_ERR_INPUT,
                     "the results '%.40s' and '%.40s' have different columns; ask the same "
                     "question of each",
                     labels[0], labels[i]);
    }

    const comparison_case c = {name, count, labels, results};
    return ckn_result_new(ctx, NULL, view_comparison, &c, sizeof c);
}
