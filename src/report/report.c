#include "report/report.h"

#include <float.h>

ckn_report ckn_report_new(ckn_ctx *ctx, ckn_forms forms)
{
    return (ckn_report){.ctx = ctx,
                        .forms = forms,
                        .text = ckn_text_new(ctx),
                        .json = ckn_json_adopt(ctx, json_object()),
                        .figure = ckn_figure_new(ctx)};
}

void ckn_report_fact(ckn_report *report, ckn_prominence prominence, const char *label,
                     const char *format, ...)
{
    ckn_text text = ckn_text_new(report->ctx);
    va_list arguments;
    va_start(arguments, format);
    ckn_text_add_list(&text, format, arguments);
    va_end(arguments);

    if (ckn_ok(report->ctx) && report->fact_count < CKN_MAX_FACTS)
        report->facts[report->fact_count++] = (ckn_fact){label, text.data, prominence};
}

const char *ckn_report_text(const ckn_report *report)
{
    enum { INDENT = 16 };
    ckn_ctx *ctx = report->ctx;
    if (!report->headline)
        return report->text.data;

    ckn_text text = ckn_text_new(ctx);
    if (report->domain)
        ckn_text_add(&text, "On %s: ", report->domain);
    ckn_text_add(&text, "%s\n", report->headline);
    for (const ckn_fact *fact = report->facts; fact < report->facts + report->fact_count; fact++) {
        const ckn_words lines = ckn_split(ctx, fact->text, '\n');
        for (int i = 0; i < lines.count; i++)
            ckn_paragraph(&text, i == 0 ? ckn_format(ctx, "  %s", fact->label) : "", INDENT,
                          lines.items[i]);
    }
    if (report->text.size > 0)
        ckn_text_add(&text, "\n%s", report->text.data);
    return ckn_text_bytes(&text).data;
}

json_t *ckn_report_data(const ckn_report *report)
{
    static const char *const prominences[] = {
        [CKN_LEADING] = "leading", [CKN_SUPPORTING] = "supporting", [CKN_DETAIL] = "detail"};
    json_t *facts = json_array();
    for (const ckn_fact *fact = report->facts; fact < report->facts + report->fact_count; fact++)
        json_array_append_new(facts,
                              json_pack("{ss ss ss}", "label", fact->label, "text", fact->text,
                                        "prominence", prominences[fact->prominence]));
    return json_pack("{ss? ss? ss? so sO?}", "domain", report->domain, "headline", report->headline,
                     "summary", report->summary, "facts", facts, "claims", report->claims);
}

ckn_saved ckn_saved_new(ckn_ctx *ctx, int rows, int columns)
{
    const ckn_saved saved = {ckn_mat_new(ctx, rows, columns), CKN_NEW(ctx, ckn_caveats, rows)};
    return ckn_ok(ctx) ? saved : (ckn_saved){0};
}

ckn_saved ckn_saved_table(ckn_ctx *ctx, const ckn_table *table)
{
    const ckn_saved saved = {ckn_table_matrix(ctx, table),
                             CKN_NEW(ctx, ckn_caveats, ckn_table_rows(table))};
    for (int row = 0; saved.caveats && row < saved.rows.rows; row++)
        saved.caveats[row] = ckn_row_caveats(table, row);
    return saved;
}

void ckn_report_save(ckn_report *report, ckn_saved saved)
{
    report->array = ckn_array_of(saved.rows);
    report->array_caveats = saved.caveats;
}

void ckn_put_saved_row(ckn_table *table, ckn_saved saved, int row, int columns)
{
    for (int column = 0; column < columns; column++) {
        ckn_cell cell = column < saved.rows.cols
                            ? ckn_real(CKN_AT(saved.rows, row, column), DBL_DIG)
                            : ckn_no_value(0);
        cell.caveats = saved.caveats ? saved.caveats[row] : 0;
        CKN_PUT(table, cell);
    }
}

ckn_bytes ckn_report_csv(const ckn_report *report)
{
    const ckn_saved saved = {ckn_array_rows(report->array), report->array_caveats};
    ckn_table *table = ckn_table_of(report->ctx, saved.rows.cols, NULL);
    for (int row = 0; row < saved.rows.rows; row++)
        ckn_put_saved_row(table, saved, row, saved.rows.cols);
    return ckn_table_bare_csv(report->ctx, table);
}

void ckn_report_add_chart(ckn_report *report, ckn_chart chart)
{
    snprintf(chart.domain, sizeof chart.domain, "%s", report->domain ? report->domain : "");
    if (report->chart_count < CKN_MAX_CHARTS)
        report->charts[report->chart_count++] = chart;
}

void ckn_report_draw_charts(const ckn_report *report)
{
    for (int i = 0; report->forms.figure && i < report->chart_count; i++)
        ckn_chart_draw(report->figure, &report->charts[i], report->table);
}

void ckn_report_say_table(ckn_report *report)
{
    if (report->forms.text)
        ckn_text_add(&report->text, "%s%s", ckn_table_text(report->ctx, report->table),
                     report->remark ? report->remark : "");
}

void ckn_paragraph(ckn_text *out, const char *label, int indent, const char *text)
{
    enum { WIDTH = 96 };
    const ckn_words words = ckn_split(out->ctx, text, ' ');
    int column = ckn_text_width(label);
    ckn_text_add(out, "%s", label);
    for (int i = 0; i < words.count; i++) {
        const int width = ckn_text_width(words.items[i]);
        if (i == 0 ? column > 0 && column >= indent : column + 1 + width > WIDTH) {
            ckn_text_add(out, "\n");
            column = 0;
        }
        const int gap = column == 0 || i == 0 ? indent - column : 1;
        ckn_text_add(out, "%*s%s", gap, "", words.items[i]);
        column += gap + width;
    }
    ckn_text_add(out, "\n");
}

const char *ckn_warped_domain(ckn_ctx *ctx, const char *domain, bool warped)
{
    return warped ? ckn_format(ctx, "%s, warped", domain) : domain;
}

const char *ckn_remedy_with_cost(ckn_ctx *ctx, const char *remedy, double seconds)
{
    return seconds > 0
               ? ckn_format(ctx, "%s, which takes roughly %s", remedy, ckn_duration_words(seconds))
               : remedy;
}

ckn_array ckn_array_of(ckn_mat matrix)
{
    return (ckn_array){2, {matrix.rows, matrix.cols}, matrix.data, NULL};
}
