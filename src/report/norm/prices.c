#include "report/norm/prices.h"
#include "solve/approximation.h"

#include <math.h>
#include <string.h>

enum { ERROR_DIGITS = 9, PRICE_DIGITS = 4 };
enum { ERROR, NORM, UP_TO }; /* the columns of the curve */

static bool is_out_of_reach(ckn_error_price price)
{
    return price.low.log10_value == HUGE_VAL;
}

static bool is_range(ckn_error_price price)
{
    return ckn_is_known(price.low) && price.low.log10_value != price.high.log10_value;
}

ckn_error_price ckn_main_price(const ckn_answer *answer, double asked)
{
    const double error = asked > 0 ? asked : CKN_USUAL_ERROR;
    const ckn_error_prices lists[] = {answer->within, answer->curve};
    for (int l = 0; l < CKN_LENGTH(lists); l++)
        for (int i = 0; i < lists[l].count; i++)
            if (lists[l].items[i].error == error)
                return lists[l].items[i];
    return ckn_price_from_norm(&answer->norm, error);
}

const char *ckn_error_words(ckn_ctx *ctx, double error)
{
    return ckn_format(ctx, "within %g%%", 100 * error);
}

ckn_cell ckn_with_measure(const ckn_answer *answer, ckn_cell cell)
{
    if (answer->harmonics && cell.kind != CKN_CELL_NONE)
        cell.caveats |= CKN_CAVEAT_ON_SPHERE;
    return cell;
}

ckn_price_cells ckn_cells_of_price(ckn_error_price price, int digits)
{
    if (is_out_of_reach(price))
        return (ckn_price_cells){.first = ckn_no_value(CKN_CAVEAT_OUT_OF_REACH)};

    ckn_price_cells cells = {ckn_value_cell(price.low, digits), ckn_value_cell(price.high, digits)};
    if (ckn_is_known(price.high) && (is_range(price) || !ckn_is_known(price.low)))
        cells.up_to.caveats |= CKN_CAVEAT_UPPER_BOUND;
    if (!is_range(price))
        return (ckn_price_cells){.first = cells.up_to};

    cells.first.caveats |= CKN_CAVEAT_LOWER_BOUND;
    cells.up_to = ckn_is_known(price.high) ? cells.up_to : ckn_no_value(0);
    return cells;
}

const char *ckn_price_words(ckn_ctx *ctx, ckn_error_price price, int digits)
{
    const ckn_price_cells cells = ckn_cells_of_price(price, digits);
    if (cells.first.kind == CKN_CELL_NONE)
        return is_out_of_reach(price) ? "no member is so near" : "the price is undetermined";
    if (!is_range(price))
        return ckn_format(ctx, "squared norm %s", ckn_cell_words(ctx, cells.first));

    const char *about = cells.first.caveats & CKN_CAVEAT_ESTIMATE ? "about " : "";
    const char *low = ckn_cell_text(ctx, cells.first);
    const char *high = ckn_cell_text(ctx, cells.up_to);
    if (cells.up_to.kind == CKN_CELL_NONE)
        return ckn_format(ctx, "squared norm %s%s or more", about, low);
    return ckn_format(ctx, "squared norm %s%s", about,
                      strcmp(low, high) == 0 ? low : ckn_format(ctx, "%s to %s", low, high));
}

ckn_chart ckn_price_chart(ckn_axes axes, int x, int column)
{
    ckn_chart chart = ckn_chart_of(axes, x, column);
    chart.curves[chart.count++] =
        (ckn_curve){.y = column + 1, .style = CKN_MARKED_LINES, .paired = true};
    return chart;
}

void ckn_add_price_facts(ckn_report *report, ckn_error_prices prices)
{
    ckn_ctx *ctx = report->ctx;
    for (const ckn_error_price *price = prices.items; price < prices.items + prices.count; price++)
        ckn_report_fact(report, CKN_LEADING, ckn_error_words(ctx, price->error), "%s %s",
                        ckn_is_known(price->high) ? "a member with" : "any member would have",
                        ckn_price_words(ctx, *price, PRICE_DIGITS));
}

/* The price itself is given only where it is one value. */
json_t *ckn_prices_json(ckn_ctx *ctx, ckn_error_prices prices)
{
    json_t *list = json_array();
    for (const ckn_error_price *price = prices.items; price < prices.items + prices.count;
         price++) {
        const ckn_value shown = ckn_is_known(price->high) ? price->high : price->low;
        json_t *entry =
            json_pack("{sf si ss sb}", "error", price->error, "digits",
                      is_out_of_reach(*price) ? 0 : shown.digits, "relation",
                      ckn_relation_name(shown.relation), "out_of_reach", is_out_of_reach(*price));
        const bool single =
            shown.relation == CKN_AT_MOST || price->low.log10_value == price->high.log10_value;
        ckn_json_set_power(ctx, entry, "norm_squared",
                           single ? price->high.log10_value : (double)NAN);
        ckn_json_set_power(ctx, entry, "low", price->low.log10_value);
        ckn_json_set_power(ctx, entry, "high", price->high.log10_value);
        json_array_append_new(list, entry);
    }
    return list;
}

static ckn_table *curve_table(ckn_ctx *ctx, const ckn_answer *answer, bool with_ranges)
{
    const ckn_error_prices curve = answer->curve;
    ckn_table *table = CKN_TABLE(ctx, "allowed error", "least squared norm");
    if (with_ranges)
        ckn_table_add_column(table, "up to");
    for (int i = 0; i < curve.count; i++) {
        const ckn_price_cells cells = ckn_cells_of_price(curve.items[i], PRICE_DIGITS);
        const ckn_cell row[] = {ckn_real(curve.items[i].error, ERROR_DIGITS),
                                ckn_with_measure(answer, cells.first),
                                ckn_with_measure(answer, cells.up_to)};
        ckn_table_put(table, ckn_table_columns(table), row);
    }
    return table;
}

static ckn_chart curve_chart(const char *title, const ckn_answer *answer)
{
    const ckn_axes axes = {title,
                           answer->harmonics ? "allowed relative error, on the unit sphere"
                                             : "allowed relative error",
                           "least squared norm", CKN_LOGARITHMIC, CKN_EXPONENTS};
    return ckn_price_chart(axes, ERROR, NORM);
}

static const char CURVE_TITLE[] = "The price of accuracy";

void ckn_report_price_curve(ckn_report *report, const ckn_answer *answer)
{
    enum { CAVEATS = NORM + 1, SAVED_COLUMNS };
    ckn_ctx *ctx = report->ctx;
    report->table = curve_table(ctx, answer, true);
    report->extra_columns = 1U << UP_TO;
    report->spare_columns = answer->sampled ? 0 : report->extra_columns;
    ckn_report_add_chart(report, curve_chart(CURVE_TITLE, answer));

    if (answer->curve.count > 0) {
        ckn_text_add(&report->text, "%s%s", report->text.size > 0 ? "\n" : "",
                     ckn_table_text(ctx, curve_table(ctx, answer, answer->sampled)));
    } else {
        const ckn_cell cost =
            answer->norm.membership == CKN_OUTSIDE
                ? ckn_no_value(CKN_CAVEAT_OUTSIDE)
                : ckn_cells_of_price(ckn_price_from_norm(&answer->norm, 1), PRICE_DIGITS).first;
        CKN_PUT(report->table, ckn_real(1, 1), cost, ckn_no_value(0));
        ckn_report_fact(report, CKN_SUPPORTING, "curve",
                        "none: no member that can be trusted is nearer to f than 0 is");
    }

    report->saved = ckn_saved_new(ctx, ckn_table_rows(report->table), SAVED_COLUMNS);
    for (int i = 0; i < report->saved.rows.rows; i++) {
        const ckn_cell cost = ckn_table_at(report->table, i, NORM);
        CKN_AT(report->saved.rows, i, ERROR) = ckn_table_at(report->table, i, ERROR).number;
        CKN_AT(report->saved.rows, i, NORM) = ckn_cell_log10(cost);
        CKN_AT(report->saved.rows, i, CAVEATS) = report->saved.caveats[i] = cost.caveats;
    }
}

bool ckn_draw_price_curve(ckn_figure *figure, const char *title, const ckn_answer *answer)
{
    const ckn_chart chart = curve_chart(title, answer);
    if (answer->curve.count == 0)
        return false;

    ckn_chart_draw(figure, &chart, curve_table(figure->ctx, answer, true));
    ckn_panel *panel = ckn_figure_last_panel(figure);
    if (panel)
        panel->topic = CURVE_TITLE;
    return true;
}
