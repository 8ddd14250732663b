/* One space against another. */
#include "report/result.h"
#include "routes/route.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { SHOWN_DIGITS = 8, SUMMARY_DIGITS = 4, LONGEST_FORMULA = 400 };
enum { FIRST, SECOND, SHARED };

typedef struct {
    const ckn_inclusion *inclusion;
    const ckn_arch *second;
    ckn_inclusion_options options;
} inclusion_case;

static ckn_cell dimension_cell(int dimension)
{
    return dimension < 0 ? ckn_no_value(CKN_CAVEAT_UNDETERMINED) : ckn_whole(dimension);
}

static void add_headline(ckn_report *report, const ckn_inclusion *inclusion)
{
    static const struct {
        const char *summary, *headline;
    } words[][CKN_OUTSIDE + 1] = {
        [CKN_UNDETERMINED][CKN_UNDETERMINED] = {"Undetermined", "it is undetermined whether "
                                                                "either space lies in the other"},
        [CKN_UNDETERMINED][CKN_OUTSIDE] = {"Undetermined",
                                           "the second space does not lie in the first, and the "
                                           "converse is undetermined"},
        [CKN_OUTSIDE][CKN_UNDETERMINED] = {"Undetermined",
                                           "the first space does not lie in the second, and the "
                                           "converse is undetermined"},
        [CKN_INSIDE][CKN_UNDETERMINED] =
            {"The second holds the first",
             "the first space lies in the second, and the converse is undetermined"},
        [CKN_UNDETERMINED][CKN_INSIDE] =
            {"The first holds the second",
             "the second space lies in the first, and the converse is undetermined"},
        [CKN_INSIDE][CKN_INSIDE] = {"The same functions", "the two spaces hold the same functions"},
        [CKN_INSIDE][CKN_OUTSIDE] = {"The second is larger",
                                     "the first space lies in the second, which is larger"},
        [CKN_OUTSIDE][CKN_INSIDE] = {"The first is larger",
                                     "the second space lies in the first, which is larger"},
        [CKN_OUTSIDE][CKN_OUTSIDE] = {"Neither holds the other",
                                      "neither space lies in the other"}};
    report->summary = words[inclusion->first_in_second][inclusion->second_in_first].summary;
    report->headline = words[inclusion->first_in_second][inclusion->second_in_first].headline;
}

static void add_range(ckn_report *report, ckn_prominence prominence, const char *label,
                      ckn_value least, ckn_value most, const char *where)
{
    const char *low = ckn_value_words(report->ctx, least, SUMMARY_DIGITS);
    const char *high = ckn_value_words(report->ctx, most, SUMMARY_DIGITS);
    if (least.relation == CKN_UNKNOWN && most.relation == CKN_UNKNOWN)
        return;

    ckn_report_fact(report, prominence, label, "under the second, %s times those under the first%s",
                    strcmp(low, high) ? ckn_format(report->ctx, "%s to %s", low, high) : low,
                    where);
}

static void add_function(ckn_report *report, const char *label, const char *formula)
{
    if (formula && strlen(formula) <= LONGEST_FORMULA)
        ckn_report_fact(report, CKN_SUPPORTING, label, "%s", formula);
    else if (formula)
        ckn_report_fact(report, CKN_DETAIL, label,
                        "a formula of %zu characters, which the JSON has", strlen(formula));
}

/* Balls have proven what was asked, which may be more than a value holds. */
static int digits_of(const inclusion_case *c, ckn_value ratio)
{
    const bool proven = c->inclusion->bits > DBL_MANT_DIG && ratio.relation != CKN_UNKNOWN;
    return ckn_max(ratio.digits, proven ? c->options.digits : 0);
}

static void add_extreme(ckn_report *report, const inclusion_case *c, const char *label,
                        ckn_value ratio, const char *text)
{
    if (ratio.relation == CKN_UNKNOWN)
        return;

    const bool in_full = c->options.digits > SHOWN_DIGITS && ratio.relation == CKN_EXACT;
    ckn_report_fact(report, CKN_DETAIL, label, "%s (good to %d digits)",
                    in_full ? text : ckn_value_words(report->ctx, ratio, SHOWN_DIGITS),
                    digits_of(c, ratio));
}

static void add_facts(ckn_report *report, const inclusion_case *c)
{
    ckn_ctx *ctx = report->ctx;
    const ckn_inclusion *in = c->inclusion;
    const ckn_intersection *whole = &in->whole;
    const bool same = in->first_in_second == CKN_INSIDE && in->second_in_first == CKN_INSIDE;
    const char *where = same ? "" : ", for the functions that both hold";
    add_range(report, CKN_LEADING, "squared norms", whole->least, whole->most, where);
    add_range(report, CKN_SUPPORTING, "complexities", in->least_complexity_ratio,
              in->most_complexity_ratio, where);
    if (whole->dimensions[FIRST] >= 0)
        ckn_report_fact(report, CKN_LEADING, "dimensions",
                        "%d for the first, %d for the second, and %s for their intersection",
                        whole->dimensions[FIRST], whole->dimensions[SECOND],
                        ckn_cell_text(ctx, dimension_cell(whole->dimensions[SHARED])));

    const char *remedy = ckn_remedy_words(ctx, in->remedy);
    if (*in->doubt)
        ckn_report_fact(report, CKN_LEADING, "doubt", "%s; %s", in->doubt,
                        remedy ? ckn_remedy_with_cost(ctx, remedy, in->remedy_seconds)
                               : "use more moderate parameters");

    const char *too_near =
        "a function too near to the other space for a rounded formula to show it";
    add_extreme(report, c, "least ratio", whole->least, in->least_text);
    add_function(report, "least at", in->least_function);
    add_extreme(report, c, "most ratio", whole->most, in->most_text);
    add_function(report, "most at", in->most_function);
    if (in->first_in_second == CKN_OUTSIDE)
        add_function(report, "first only", in->only_in_first ? in->only_in_first : too_near);
    if (in->second_in_first == CKN_OUTSIDE)
        add_function(report, "second only", in->only_in_second ? in->only_in_second : too_near);
    if (in->least_function || in->only_in_first || in->only_in_second)
        ckn_report_fact(report, CKN_DETAIL, "formulas",
                        "their numbers are rounded, so where a space ties terms together, a norm "
                        "finds them a tiny distance outside it and prices the nearest member");

    const char *arithmetic = in->bits == DBL_MANT_DIG ? "float64"
                             : in->certified          ? "ball arithmetic"
                                             : "ball arithmetic, where a remainder that kept "
                                               "falling with the precision counts as 0";
    ckn_report_fact(report, CKN_DETAIL, "method",
                    "all functions at this length, by the routes \"%s\" and \"%s\" in %s",
                    ckn_route_name(in->routes[FIRST]), ckn_route_name(in->routes[SECOND]),
                    arithmetic);
}

/* Spaces that share only 0 have no ratio, which leaves nothing in doubt. */
static void put_intersection(ckn_table *table, const ckn_intersection *part)
{
    if (part->dimensions[SHARED] == 0)
        CKN_PUT(table, ckn_no_value(0), ckn_no_value(0));
    else
        CKN_PUT(table, ckn_value_cell(part->least, SHOWN_DIGITS),
                ckn_value_cell(part->most, SHOWN_DIGITS));
    for (int space = FIRST; space <= SHARED; space++)
        CKN_PUT(table, dimension_cell(part->dimensions[space]));
}

static ckn_table *frequency_table(ckn_ctx *ctx, const ckn_inclusion *inclusion)
{
    ckn_table *table =
        CKN_TABLE(ctx, "frequency", "least ratio", "most ratio", "first", "second", "shared");
    for (int j = 0; j < inclusion->frequencies; j++) {
        CKN_PUT(table, ckn_whole(j));
        put_intersection(table, &inclusion->by_frequency[j]);
    }
    return table;
}

/* For a table whose ratios start in this column, with the dimensions after them. */
static void add_charts(ckn_report *report, int x, const char *x_label, int ratios)
{
    ckn_report_add_chart(
        report,
        (ckn_chart){.axes = {"Ratios of the squared norms", x_label,
                             "under the second / under the first", CKN_LINEAR, CKN_EXPONENTS},
                    .x = x,
                    .count = 2,
                    .curves = {{.y = ratios + 1, .label = "most", .style = CKN_MARKED_LINES},
                               {.y = ratios, .label = "least", .style = CKN_MARKED_LINES}}});
    ckn_report_add_chart(
        report,
        (ckn_chart){
            .axes = {"Dimensions", x_label, "independent functions", CKN_LINEAR, CKN_LINEAR},
            .x = x,
            .count = 3,
            .curves = {{.y = ratios + 2, .label = "first space", .style = CKN_MARKED_LINES},
                       {.y = ratios + 3, .label = "second space", .style = CKN_MARKED_LINES},
                       {.y = ratios + 4, .label = "intersection", .style = CKN_MARKED_LINES}}});
}

/* With the logarithms of the two ratios, which may be past any double. */
static ckn_saved saved_table(const ckn_report *report, int ratios)
{
    const ckn_saved saved = ckn_saved_table(report->ctx, report->table);
    for (int row = 0; row < saved.rows.rows; row++)
        for (int column = ratios; column < ratios + 2; column++)
            CKN_AT(saved.rows, row, column) =
                ckn_cell_log10(ckn_table_at(report->table, row, column));
    return saved;
}

/* The one row that a comparison takes. */
static void add_row(ckn_report *report, const ckn_inclusion *in)
{
    enum { RATIOS = 2 };
    report->table = CKN_TABLE(report->ctx, "first in second", "second in first", "least ratio",
                              "most ratio", "first", "second", "shared");
    CKN_PUT(
        report->table,
        ckn_yes_or_no(in->first_in_second != CKN_UNDETERMINED, in->first_in_second == CKN_INSIDE),
        ckn_yes_or_no(in->second_in_first != CKN_UNDETERMINED, in->second_in_first == CKN_INSIDE));
    put_intersection(report->table, &in->whole);

    report->saved = saved_table(report, RATIOS);
    report->remark = ckn_format(report->ctx,
                                "On %s. A ratio is the squared norm under the second over that "
                                "under the first.\nThe last three columns are dimensions.\n",
                                in->domain);
    add_charts(report, CKN_NO_COLUMN, NULL, RATIOS);
}

static void set_value(ckn_report *report, const char *key, ckn_value value, int digits)
{
    ckn_ctx *ctx = report->ctx;
    ckn_json_set_power(ctx, report->json, key, value.log10_value);
    ckn_json_set(report->json, ckn_format(ctx, "%s_digits", key), json_integer(digits));
    ckn_json_set(report->json, ckn_format(ctx, "%s_relation", key),
                 json_string(ckn_relation_name(value.relation)));
}

static void add_json(ckn_report *report, const inclusion_case *c, const ckn_table *by_frequency)
{
    const ckn_inclusion *in = c->inclusion;
    json_t *dimensions = json_array();
    for (int i = FIRST; i <= SHARED; i++)
        json_array_append_new(dimensions, in->whole.dimensions[i] < 0
                                              ? json_null()
                                              : json_integer(in->whole.dimensions[i]));
    json_t *verdicts[] = {json_boolean(in->first_in_second == CKN_INSIDE),
                          json_boolean(in->second_in_first == CKN_INSIDE)};
    json_object_update_new(
        report->json,
        json_pack("{so so? so? ss ss ss? ss? ss? ss? si so s[ss] si sb ss ss so}", "dimensions",
                  dimensions, "first_in_second", in->first_in_second ? verdicts[FIRST] : NULL,
                  "second_in_first", in->second_in_first ? verdicts[SECOND] : NULL,
                  "least_ratio_text", in->least_text, "most_ratio_text", in->most_text,
                  "least_function", in->least_function, "most_function", in->most_function,
                  "only_in_first", in->only_in_first, "only_in_second", in->only_in_second, "step",
                  in->step, "by_frequency", ckn_table_json(report->ctx, by_frequency), "routes",
                  ckn_route_name(in->routes[FIRST]), ckn_route_name(in->routes[SECOND]), "bits",
                  in->bits, "certified", in->certified, "domain", in->domain, "doubt", in->doubt,
                  "other", ckn_json_layers(report->ctx, c->second)));

    set_value(report, "least_ratio", in->whole.least, digits_of(c, in->whole.least));
    set_value(report, "most_ratio", in->whole.most, digits_of(c, in->whole.most));
    set_value(report, "least_complexity_ratio", in->least_complexity_ratio,
              in->least_complexity_ratio.digits);
    set_value(report, "most_complexity_ratio", in->most_complexity_ratio,
              in->most_complexity_ratio.digits);
    set_value(report, "first_trace", in->traces[FIRST], in->traces[FIRST].digits);
    set_value(report, "second_trace", in->traces[SECOND], in->traces[SECOND].digits);
}

static void view_inclusion(ckn_report *report, const void *subject)
{
    enum { FREQUENCY, RATIOS };
    const inclusion_case *c = subject;
    const ckn_inclusion *in = c->inclusion;
    report->domain = in->domain;
    add_headline(report, in);
    add_facts(report, c);

    const int period = ckn_arch_length(c->second) / in->step;
    const char *modulo = in->step > 1 ? ckn_format(report->ctx, ", modulo %d", period) : "";
    report->table = frequency_table(report->ctx, in);
    add_charts(report, FREQUENCY,
               ckn_format(report->ctx, "frequency (cycles per signal%s)", modulo), RATIOS);
    ckn_report_draw_charts(report);
    ckn_report_save(report, saved_table(report, RATIOS));
    if (report->forms.json)
        add_json(report, c, report->table);

    report->chart_count = 0;
    add_row(report, in);
}

const ckn_result *ckn_result_of_inclusion(ckn_ctx *ctx, const ckn_arch *first,
                                          const ckn_arch *second, const ckn_alphabet *alphabet,
                                          const ckn_inclusion_options *options)
{
    const inclusion_case c = {ckn_inclusion_of(ctx, first, second, alphabet, options), second,
                              options ? *options : (ckn_inclusion_options){0}};
    return ckn_result_new(ctx, first, view_inclusion, &c, sizeof c);
}
