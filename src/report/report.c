#include "report/report.h"

#include <math.h>

static void release_json(void *value)
{
    json_decref(value);
}

json_t *ckn_json_adopt(ckn_ctx *ctx, json_t *value)
{
    return ckn_adopt(ctx, value, release_json) ? value : NULL;
}

ckn_report ckn_report_new(ckn_ctx *ctx, ckn_forms forms)
{
    return (ckn_report){.ctx = ctx,
                        .forms = forms,
                        .text = ckn_text_new(ctx),
                        .json = ckn_json_adopt(ctx, json_object()),
                        .figure = ckn_figure_new(ctx)};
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

const char *ckn_remedy_with_cost(ckn_ctx *ctx, const char *remedy, double seconds)
{
    static const struct {
        double seconds;
        const char *words;
    } orders[] = {{30, "ten seconds"},
                  {200, "a minute"},
                  {1500, "ten minutes"},
                  {1e4, "an hour"},
                  {HUGE_VAL, "a day or more"}};
    int order = 0;
    while (seconds > orders[order].seconds)
        order++;
    return seconds > 0 ? ckn_format(ctx, "%s, which takes roughly %s", remedy, orders[order].words)
                       : remedy;
}

ckn_array ckn_array_of(ckn_mat matrix)
{
    return (ckn_array){2, {matrix.rows, matrix.cols}, matrix.data, NULL};
}

void ckn_json_set(json_t *object, const char *key, json_t *value)
{
    json_object_set_new(object, key, value ? value : json_null());
}

json_t *ckn_json_real(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *ckn_json_power_of_ten(double exponent)
{
    const double value = pow(10, exponent);
    return isnormal(value) || exponent == -HUGE_VAL ? json_real(value) : json_null();
}

json_t *ckn_json_row(ckn_mat values)
{
    json_t *list = json_array();
    for (int i = 0; i < ckn_mat_size(values); i++)
        json_array_append_new(list, ckn_json_real(values.data[i]));
    return list;
}

json_t *ckn_json_records(ckn_ctx *ctx, ckn_mat rows, const char *keys)
{
    const ckn_words names = ckn_split(ctx, keys, ' ');
    json_t *list = json_array();
    for (int i = 0; i < rows.rows; i++) {
        json_t *record = json_object();
        for (int c = 0; c < names.count; c++)
            ckn_json_set(record, names.items[c], ckn_json_real(CKN_AT(rows, i, c)));
        json_array_append_new(list, record);
    }
    return list;
}

json_t *ckn_json_layers(ckn_ctx *ctx, const ckn_arch *arch)
{
    json_t *list = json_array();
    for (int l = 0; l < ckn_arch_depth(arch); l++)
        json_array_append_new(list, json_string(ckn_layer_text(ctx, ckn_arch_layer(arch, l))));
    return list;
}

void ckn_json_sign(ckn_ctx *ctx, json_t *object, const ckn_arch *arch)
{
    ckn_json_set(object, "version", json_string(ckn_version()));
    if (arch && !json_object_get(object, "length"))
        ckn_json_set(object, "length", json_integer(ckn_arch_length(arch)));
    if (arch && !json_object_get(object, "layers"))
        ckn_json_set(object, "layers", ckn_json_layers(ctx, arch));
}
