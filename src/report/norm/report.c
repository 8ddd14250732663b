/* A norm's report, and its row or curve in a comparison. */
#include "report/norm/facts.h"
#include "report/norm/harmonics.h"
#include "report/norm/invariance.h"
#include "report/norm/prices.h"
#include "report/result.h"

#include <math.h>

enum { TABLE_DIGITS = 5, DISTANCE_DIGITS = 3 };

/* A case's row, as it is shown and as it is saved. */
enum { MOST_COLUMNS = 14, SAVED_CAVEATS = 1 };
typedef struct {
    int count, saved_count;
    const char *headings[MOST_COLUMNS];
    ckn_cell cells[MOST_COLUMNS];
    double saved[MOST_COLUMNS];
    ckn_caveats caveats;
} row;

/* Returns the column. */
static int show(row *r, const char *heading, ckn_cell cell)
{
    r->headings[r->count] = heading;
    r->cells[r->count] = cell;
    r->caveats |= cell.caveats;
    return r->count++;
}

static void save(row *r, double number)
{
    r->saved[r->saved_count++] = number;
}

static int show_and_save_logarithm(row *r, const char *heading, ckn_cell cell)
{
    save(r, ckn_cell_log10(cell));
    return show(r, heading, cell);
}

static void add_penalty(row *r, const ckn_price *penalty)
{
    const ckn_cell decomposes =
        ckn_yes_or_no(penalty->match != CKN_MATCH_UNDETERMINED, penalty->match == CKN_MATCH_YES);
    show_and_save_logarithm(r, "penalty", ckn_power_of_ten(penalty->log10_penalty, TABLE_DIGITS));
    show(r, "decomposes", decomposes);
    save(r, decomposes.number);
}

static void add_invariance(row *r, const ckn_answer *answer)
{
    const ckn_warping *warping = answer->warping;
    if (warping) {
        show_and_save_logarithm(r, "plain norm",
                                ckn_member_cell(answer, warping->plain, TABLE_DIGITS));
        show_and_save_logarithm(r, "warp penalty",
                                ckn_member_cell(answer, warping->penalty, TABLE_DIGITS));
    }
    if (answer->best) {
        const ckn_answer unfiltered = {.norm.membership = answer->best->membership};
        show_and_save_logarithm(
            r, "best complexity",
            ckn_member_cell(&unfiltered, answer->best->complexity, TABLE_DIGITS));
    }
}

/* Returns the column of the last member's squared norm. A route without degrees leaves both blank.
 */
static int add_last_degree(row *r, const ckn_answer *answer)
{
    int last = -1;
    ckn_cell squared = ckn_no_value(0);
    if (answer->harmonics && answer->harmonics->degrees > 0) {
        last = answer->harmonics->degrees - 1;
        squared = ckn_truncation_cell(answer->harmonics, last);
    } else if (answer->features && ckn_is_known(answer->features->upper_bound)) {
        last = answer->features->degrees - 1;
        squared = ckn_value_cell(answer->features->upper_bound, TABLE_DIGITS);
    }

    show(r, "up to degree", last < 0 ? ckn_no_value(0) : ckn_whole(last));
    save(r, last < 0 ? (double)NAN : last);
    return show_and_save_logarithm(r, "squared norm up to it", squared);
}

/* The price leads where it was asked for, and where a case has no norm. */
static void add_price(ckn_report *report, row *r, const ckn_norm_case *c)
{
    const ckn_error_price price = ckn_main_price(c->answer, c->options.within);
    const ckn_price_cells cells = ckn_cells_of_price(price, TABLE_DIGITS);
    const int column = show(r, ckn_error_words(report->ctx, price.error),
                            ckn_with_measure(c->answer, cells.first));
    const int up_to = show(r, "up to", ckn_with_measure(c->answer, cells.up_to));
    r->caveats = 0; /* they are saved with the price */

    const bool has_norm = c->answer->norm.membership == CKN_INSIDE && c->options.within == 0;
    report->extra_columns = 1U << column | 1U << up_to;
    report->spare_columns = (has_norm ? 1U << column : 0) | (c->answer->sampled ? 0 : 1U << up_to);

    const ckn_axes axes = {c->answer->harmonics ? "The price of an error on the unit sphere"
                                                : "The price of an error",
                           NULL, "squared norm", CKN_LINEAR, CKN_EXPONENTS};
    ckn_chart chart = ckn_price_chart(axes, CKN_NO_COLUMN, column);
    chart.label_takes_heading = true;
    chart.spare = c->options.within == 0 && (has_norm || cells.first.kind == CKN_CELL_NONE);
    ckn_report_add_chart(report, chart);
}

static void chart_row(ckn_report *report, const char *title, const char *label, int column)
{
    const ckn_axes axes = {title, NULL, label, CKN_LINEAR, CKN_EXPONENTS};
    ckn_report_add_chart(report, ckn_chart_of(axes, CKN_NO_COLUMN, column));
}

static void add_row(ckn_report *report, const ckn_norm_case *c)
{
    const ckn_answer *answer = c->answer;
    const ckn_norm *norm = &answer->norm;
    const ckn_cell distance = ckn_is_known(norm->distance)
                                  ? ckn_value_cell(norm->distance, DISTANCE_DIGITS)
                                  : ckn_no_value(0);
    row r = {0};
    add_price(report, &r, c);
    const int norms = show_and_save_logarithm(&r, "squared norm",
                                              ckn_member_cell(answer, norm->squared, TABLE_DIGITS));
    save(&r, 0); /* the caveats, once all are known */
    save(&r, norm->nearest.digits);
    save(&r, ckn_cell_saved(distance));
    show(&r, "digits", ckn_whole(norm->nearest.digits));
    const int distances = show(&r, "distance", ckn_with_measure(answer, distance));
    show(&r, "zeroed", ckn_whole(answer->method.zeroed));

    int complexities = CKN_NO_COLUMN;
    if (answer->function_kind != CKN_FUNCTION_WEIGHTS) {
        ckn_cell complexity = ckn_member_cell(answer, answer->complexity, TABLE_DIGITS);
        if (answer->sampled && complexity.kind != CKN_CELL_NONE)
            complexity.caveats |= CKN_CAVEAT_ESTIMATE; /* of E K(x, x) */
        if (answer->harmonics && norm->membership == CKN_INSIDE)
            complexity = ckn_no_value(0);
        complexities = show_and_save_logarithm(&r, "complexity", complexity);
    }
    const int truncated = answer->function_kind == CKN_FUNCTION_ON_REALS
                              ? add_last_degree(&r, answer)
                              : CKN_NO_COLUMN;
    if (c->penalty)
        add_penalty(&r, c->penalty);
    add_invariance(&r, answer);

    if (answer->function_kind == CKN_FUNCTION_ON_ALPHABET && norm->membership == CKN_INSIDE)
        r.caveats |= CKN_CAVEAT_ON_ALPHABET;
    if (answer->harmonics)
        r.caveats |= CKN_CAVEAT_ON_SPHERE;
    if (answer->method.zeroed_matter)
        r.caveats |= CKN_CAVEAT_ZEROED;
    r.saved[SAVED_CAVEATS] = r.caveats;
    report->table = ckn_table_of(report->ctx, r.count, r.headings);
    ckn_table_put(report->table, r.count, r.cells);
    report->saved = ckn_saved_new(report->ctx, 1, r.saved_count);
    if (!report->saved.caveats)
        return;

    ckn_mat_put(report->ctx, report->saved.rows, 0, 0, (ckn_mat){1, r.saved_count, r.saved});
    *report->saved.caveats = r.caveats;

    if (ckn_expansion_is_open(answer))
        chart_row(report, "No verdict: the member up to the last degree", "squared norm",
                  truncated);
    else
        chart_row(report, answer->sampled ? "Norm, if f is a member" : "Norm in the RKHS",
                  "squared norm", norms);
    if (complexities != CKN_NO_COLUMN && !answer->harmonics)
        chart_row(report, "Complexity", "squared norm × E K(x, x)", complexities);

    ckn_chart chart =
        ckn_chart_of((ckn_axes){.title = "Distance from the RKHS", .y_label = "relative distance"},
                     CKN_NO_COLUMN, distances);
    chart.title_of_bound = "Upper bound on the distance";
    chart.unless_zero = true;
    ckn_report_add_chart(report, chart);
}

/* NULL for the usual reason. */
static const char *why_unsaved(const ckn_answer *answer)
{
    if (answer->method.route == CKN_ROUTE_HARMONICS)
        return "f has no costs by degree";
    if (answer->sampled)
        return "sampling finds no decomposition; its bounds are in the JSON";
    if (answer->warping)
        return "a decomposition is found only without warping";
    if (answer->function_kind == CKN_FUNCTION_ON_ALPHABET && ckn_is_known(answer->norm.nearest))
        return "a function's decomposition has a coefficient for each signal, and is given only "
               "for up to 8192 signals and within the range of float64";
    return NULL;
}

static void report_norm(ckn_report *report, const ckn_norm_case *c)
{
    const ckn_answer *answer = c->answer;
    const char *domain = ckn_warped_domain(report->ctx, answer->domain, answer->warping);
    report->domain = answer->domain;
    ckn_add_norm_facts(report, c);
    if (report->forms.json)
        ckn_add_norm_json(report, c);
    const char *of_headline = report->domain;

    /* Weights are on real signals whatever was asked, so their charts do not say so. */
    report->domain = answer->function_kind == CKN_FUNCTION_WEIGHTS ? NULL : domain;
    report->remark =
        report->domain
            ? ckn_format(report->ctx, "On %s%s.\n", domain,
                         answer->harmonics ? ", with errors measured on the patch's unit sphere"
                                           : "")
            : NULL;
    report->compared = answer->function_kind == CKN_FUNCTION_WEIGHTS ? "weight" : "function";
    if (c->options.curve)
        ckn_report_price_curve(report, answer);
    else
        add_row(report, c);
    report->domain = of_headline;

    report->array = ckn_array_of(answer->norm.decomposition);
    if (answer->harmonics)
        ckn_report_save(report, ckn_saved_truncations(report->ctx, answer->harmonics));
    report->unsaved = why_unsaved(answer);

    if (c->options.curve)
        ckn_report_draw_charts(report);
    if (report->forms.figure && answer->best && ckn_is_known(answer->best->complexity))
        ckn_draw_best_pool(report->figure, answer);
    else if (report->forms.figure && !c->options.curve)
        ckn_draw_norm(report->figure, c);
}

/* A figure shows more than an exact route finds unasked. */
static void view_norm(ckn_report *report, const void *subject)
{
    ckn_norm_case c = *(const ckn_norm_case *)subject;
    if (report->forms.figure && !c.options.picture && !c.options.curve && !c.answer->sampled) {
        c.options.picture = true;
        c.answer = ckn_norm_solve(report->ctx, c.arch, c.f, &c.options);
    }
    if (c.answer)
        report_norm(report, &c);
}

const ckn_result *ckn_result_of_norm(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f,
                                     ckn_mat decomposition, const ckn_norm_options *options)
{
    const ckn_presentation *presentation = ckn_ctx_presentation(ctx);
    ckn_norm_case c = {.arch = arch,
                       .f = f,
                       .options = options ? *options : (ckn_norm_options){0},
                       .given = decomposition,
                       .has_weights = f != NULL,
                       .names_rows =
                           decomposition.data || (presentation && presentation->names_rows)};
    if (decomposition.data)
        c.penalty = ckn_price_of(ctx, arch, decomposition, NULL, NULL); /* checks its shape early */
    if (decomposition.data && !f)
        c.f = ckn_function_of_decomposition(ctx, decomposition);

    c.answer = ckn_norm_solve(ctx, arch, c.f, options);
    if (!c.answer)
        return NULL;

    c.order = c.answer->function_kind == CKN_FUNCTION_WEIGHTS ? ckn_weights_order(ctx, arch) : 0;
    c.remedy = ckn_remedy_with_cost(ctx, ckn_remedy_words(ctx, c.answer->remedy),
                                    c.answer->remedy_seconds);
    if (decomposition.data && f)
        c.penalty = ckn_price_of(ctx, arch, decomposition, f, c.answer);
    return ckn_result_new(ctx, arch, view_norm, &c, sizeof c);
}
