/* A norm's report, and its row or curve in a comparison. */
#include "report/views.h"

#include <math.h>

enum { ERROR_DIGITS = 9, TABLE_DIGITS = 5 };

static void add_curve(ckn_report *report, const ckn_answer *answer)
{
    enum { ERROR, NORM, CAVEATS, COLUMNS };
    const ckn_mat curve = answer->norm.curve;
    report->table = CKN_TABLE(report->ctx, "allowed error", "least squared norm");
    report->saved = ckn_mat_new(report->ctx, curve.rows, COLUMNS);
    for (int i = 0; i < report->saved.rows; i++) {
        ckn_value cost = ckn_power_of_ten(CKN_AT(curve, i, 1), 4);
        if (answer->bound == CKN_BOUND_UPPER)
            cost.caveats = CKN_CAVEAT_UPPER_BOUND;
        CKN_PUT(report->table, ckn_real(CKN_AT(curve, i, 0), ERROR_DIGITS), cost);
        ckn_mat_put(report->ctx, report->saved, i, ERROR, ckn_mat_rows(curve, i, 1));
        CKN_AT(report->saved, i, CAVEATS) = cost.caveats;
    }
    if (curve.rows == 0)
        CKN_PUT(report->table, ckn_real(1, 1),
                ckn_no_value(answer->norm.membership == CKN_OUTSIDE ? CKN_CAVEAT_OUTSIDE
                                                                    : CKN_CAVEAT_UNDETERMINED));

    const ckn_axes axes = {"The price of accuracy", "allowed relative error", "least squared norm",
                           CKN_LOGARITHMIC, CKN_EXPONENTS};
    ckn_report_add_chart(report, ckn_chart_of(axes, ERROR, NORM));
}

static void save_more(ckn_report *report, ckn_mat more)
{
    const ckn_mat row = ckn_mat_new(report->ctx, 1, report->saved.cols + more.cols);
    ckn_mat_put(report->ctx, row, 0, 0, report->saved);
    ckn_mat_put(report->ctx, row, 0, report->saved.cols, more);
    report->saved = row;
}

/* Two more columns: the penalty's logarithm, and whether F decomposes the weights. */
static void save_penalty(ckn_report *report, const ckn_price *penalty)
{
    const double matches[] = {NAN, 1, 0};
    double more[] = {penalty->log10_penalty, matches[penalty->match]};
    save_more(report, (ckn_mat){1, CKN_LENGTH(more), more});
}

static void add_row(ckn_report *report, const ckn_norm_case *c)
{
    enum { NORM, DIGITS, DISTANCE, ZEROED, COMPLEXITY, UP_TO_DEGREE, UP_TO_NORM };
    static const char *const matches[] = {"undetermined", "yes", "no"};
    ckn_ctx *ctx = report->ctx;
    const ckn_answer *answer = c->answer;
    const ckn_value norm = ckn_norm_value(answer, TABLE_DIGITS);
    const ckn_value distance = ckn_distance_value(answer, 3);
    const ckn_value complexity = norm.kind == CKN_VALUE_NONE ? norm
                                 : answer->sampled
                                     ? ckn_sampled_complexity(answer)
                                     : ckn_power_of_ten(answer->log10_complexity, norm.digits);
    const bool on_alphabet = answer->function_kind != CKN_FUNCTION_WEIGHTS;
    report->table = CKN_TABLE(ctx, "squared norm", "digits", "distance", "zeroed");
    if (on_alphabet)
        ckn_table_add_column(report->table, "complexity");
    if (answer->function_kind == CKN_FUNCTION_ON_REALS)
        ckn_add_up_to_degree_columns(report->table);
    if (c->penalty) {
        ckn_table_add_column(report->table, "penalty");
        ckn_table_add_column(report->table, "decomposes");
    }
    ckn_add_invariance_columns(report->table, c);
    CKN_PUT(report->table, norm, ckn_whole(answer->norm.digits), distance,
            ckn_whole(answer->norm.zeroed));
    ckn_table_put(report->table, on_alphabet, &complexity);
    if (c->penalty)
        CKN_PUT(report->table, ckn_power_of_ten(c->penalty->log10_penalty, TABLE_DIGITS),
                ckn_word(matches[c->penalty->match]));

    const double saved[] = {
        ckn_value_log10(norm), norm.caveats | distance.caveats | complexity.caveats,
        answer->norm.digits, ckn_value_number(distance), ckn_value_log10(complexity)};
    report->saved = ckn_mat_of(ctx, 1, CKN_LENGTH(saved) - !on_alphabet, saved);
    if (c->penalty)
        save_penalty(report, c->penalty);
    if (c->warped || answer->best)
        save_more(report, ckn_put_invariance(ctx, report->table, c));
    if (answer->function_kind == CKN_FUNCTION_ON_REALS)
        save_more(report, ckn_put_up_to_degree(ctx, report->table, answer));

    const bool open = ckn_expansion_is_open(answer);
    const char *title = answer->sampled ? "Norm, if f is a member" : "Norm in the RKHS";
    ckn_axes axes = {open ? "No verdict: the member up to the last degree" : title, NULL,
                     "squared norm", CKN_LINEAR, CKN_EXPONENTS};
    ckn_report_add_chart(report, ckn_chart_of(axes, CKN_NO_COLUMN, open ? UP_TO_NORM : NORM));
    axes = (ckn_axes){"Complexity", NULL, "squared norm × E K(x, x)", CKN_LINEAR, CKN_EXPONENTS};
    if (on_alphabet && answer->route != CKN_ROUTE_HARMONICS)
        ckn_report_add_chart(report, ckn_chart_of(axes, CKN_NO_COLUMN, COMPLEXITY));
    ckn_chart distances =
        ckn_chart_of((ckn_axes){.title = "Distance from the RKHS", .y_label = "relative distance"},
                     CKN_NO_COLUMN, DISTANCE);
    distances.title_of_bound = "Upper bound on the distance";
    distances.unless_zero = true;
    ckn_report_add_chart(report, distances);
}

void ckn_report_norm(ckn_report *report, const ckn_norm_case *c)
{
    if (!c->answer || !ckn_ok(report->ctx))
        return;

    if (c->answer->function_kind != CKN_FUNCTION_WEIGHTS) {
        report->domain = ckn_warped_domain(report->ctx, c->answer->domain, c->warped);
        report->remark = ckn_format(report->ctx, "On %s.\n", report->domain);
    }
    if (c->curve)
        add_curve(report, c->answer);
    else
        add_row(report, c);
    report->array = ckn_array_of(c->answer->norm.decomposition);
    if (c->answer->norm.membership != CKN_INSIDE)
        report->reason = ckn_norm_reason(report->ctx, c);
    if (c->answer->function_kind == CKN_FUNCTION_ON_ALPHABET && c->answer->norm.digits > 0)
        report->unsaved = "a function's decomposition has a coefficient for each signal, and is "
                          "given only for up to 8192 signals and within the range of float64";
    if (c->warped)
        report->unsaved = "a decomposition is found only without warping";
    if (c->answer->sampled)
        report->unsaved = "sampling finds no decomposition; its bounds are in the JSON";
    if (c->answer->route == CKN_ROUTE_HARMONICS) {
        report->array = ckn_array_of(c->answer->up_to_degree);
        report->unsaved = "f has no costs by degree";
    }

    if (report->forms.json)
        ckn_norm_add_json(report->ctx, report->json, c);
    if (report->forms.text)
        (c->answer->sampled ? ckn_say_sampled_norm : ckn_say_norm)(report, c);
    if (c->answer->sampled && report->forms.figure)
        ckn_draw_sampled_norm(report->figure, c->answer);
    else if (c->curve)
        ckn_report_draw_charts(report);
    else if (report->forms.figure && c->answer->best && c->answer->best->gains.data)
        ckn_draw_best_pool(report->figure, c->answer);
    else if (report->forms.figure)
        ckn_draw_norm(report->figure, c);
}
