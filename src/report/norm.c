/* A norm as text, as JSON, and as a row of a comparison. */
#include "norm/route.h"
#include "report/views.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { INDENT = 16, HEADLINE_DIGITS = 12, DISTANCE_DIGITS = 9, TABLE_DIGITS = 5, MOST_SHARES = 6 };
/* Shares are listed until they add up to this. */
static const double NEARLY_ALL = 0.9995;

static bool is_on_alphabet(const ckn_answer *answer)
{
    return answer->function_kind == CKN_FUNCTION_ON_ALPHABET;
}

static const char *remedy_of(ckn_ctx *ctx, const ckn_norm_case *c)
{
    return ckn_remedy_with_cost(ctx, c->remedy, c->answer->remedy_seconds);
}

static const char *reason_of(ckn_ctx *ctx, const ckn_norm_case *c)
{
    const ckn_norm *norm = &c->answer->norm;
    const bool open = c->remedy && norm->membership == CKN_UNDETERMINED;
    return open ? ckn_format(ctx, "%s (%s)", norm->reason, remedy_of(ctx, c)) : norm->reason;
}

/* A ball's decimals are more exact than the power of its logarithm. */
static json_t *norm_json(const ckn_answer *answer)
{
    double value = 0;
    if (answer->bits > DBL_MANT_DIG && answer->norm.digits >= DBL_DIG - 3 &&
        ckn_parse_real(answer->norm_squared_text, &value) && isnormal(value))
        return json_real(value);
    return ckn_json_power_of_ten(answer->norm.digits > 0 ? answer->norm.log10_norm_squared
                                                         : (double)NAN);
}

bool ckn_terms_cancel(const ckn_answer *answer)
{
    const double more_than_all = 1.05;
    const ckn_mat tables[] = {answer->by_degree, answer->by_span};
    bool cancel = ckn_mat_max(answer->term_shares) > more_than_all;
    for (int t = 0; t < CKN_LENGTH(tables); t++)
        for (int i = 0; i < tables[t].rows; i++)
            cancel |= fabs(CKN_AT(tables[t], i, 1)) > more_than_all;
    return cancel;
}

static void add_function_json(ckn_ctx *ctx, json_t *json, const ckn_answer *answer)
{
    json_t *terms = json_array();
    for (int i = 0; i < answer->term_shares.cols; i++)
        json_array_append_new(terms, json_pack("{ss sf}", "term", answer->term_names[i], "share",
                                               answer->term_shares.data[i]));

    ckn_json_set(json, "words", json_integer(answer->words));
    ckn_json_set(json, "complexity", ckn_json_power_of_ten(answer->log10_complexity));
    ckn_json_set(json, "log10_complexity", ckn_json_real(answer->log10_complexity));
    ckn_json_set(json, "nearest_complexity",
                 ckn_json_power_of_ten(answer->log10_nearest_complexity));
    ckn_json_set(json, "log10_nearest_complexity", ckn_json_real(answer->log10_nearest_complexity));
    ckn_json_set(json, "in_rkhs_on_real_signals", *answer->real_reason ? json_false() : NULL);
    ckn_json_set(json, "real_reason",
                 *answer->real_reason ? json_string(answer->real_reason) : NULL);
    ckn_json_set(json, "by_degree", ckn_json_records(ctx, answer->by_degree, "degree share"));
    ckn_json_set(json, "by_span", ckn_json_records(ctx, answer->by_span, "span share"));
    ckn_json_set(json, "dearest_terms", terms);
    ckn_json_set(json, "terms_cancel", json_boolean(ckn_terms_cancel(answer)));
}

static json_t *curve_json(ckn_ctx *ctx, ckn_mat rows)
{
    json_t *curve = ckn_json_records(ctx, rows, "error log10_norm_squared");
    for (int i = 0; i < rows.rows; i++)
        ckn_json_set(json_array_get(curve, (size_t)i), "norm_squared",
                     ckn_json_power_of_ten(CKN_AT(rows, i, 1)));
    return curve;
}

static void add_json(ckn_ctx *ctx, json_t *json, const ckn_norm_case *c)
{

    static const char *const bounds[] = {NULL, "lower", "upper"};
    const ckn_answer *answer = c->answer;
    const ckn_norm *norm = &answer->norm;
    const bool inside = norm->membership == CKN_INSIDE;
    const double nearest = norm->digits > 0 ? norm->log10_norm_squared : (double)NAN;

    ckn_json_set(json, "in_rkhs",
                 norm->membership == CKN_UNDETERMINED ? NULL : json_boolean(inside));
    ckn_json_set(json, "norm_squared", inside ? norm_json(answer) : NULL);
    ckn_json_set(json, "log10_norm_squared", inside ? ckn_json_real(nearest) : NULL);
    ckn_json_set(json, "distance", ckn_json_real(norm->distance));
    ckn_json_set(json, "log10_distance", ckn_json_real(answer->log10_distance));
    ckn_json_set(json, "kind",
                 json_string(answer->sampled ? "lower-bound"
                             : norm->exact   ? "exact"
                                             : "upper-bound"));
    ckn_json_set(json, "bound", json_string(bounds[answer->bound]));
    ckn_json_set(json, "digits", json_integer(norm->digits));
    ckn_json_set(json, "certified", json_boolean(answer->certified));
    ckn_json_set(json, "within_rounding", json_boolean(answer->within_rounding));
    ckn_json_set(json, "nearest_within_rounding", json_boolean(answer->nearest_within_rounding));
    ckn_json_set(json, "domain", json_string(answer->domain));
    ckn_json_set(json, "zeroed", json_integer(norm->zeroed));
    ckn_json_set(json, "zeroed_could_matter", json_boolean(norm->zeroed_matter));
    ckn_json_set(json, "nearest_norm_squared", norm_json(answer));
    ckn_json_set(json, "log10_nearest_norm_squared", ckn_json_real(nearest));
    ckn_json_set(json, "nearest_norm_squared_text",
                 norm->digits > 0 ? json_string(answer->norm_squared_text) : NULL);
    ckn_json_set(json, "reason", inside ? NULL : json_string(reason_of(ctx, c)));
    ckn_json_set(json, "order", json_integer(answer->order));
    ckn_json_set(json, "route", json_string(ckn_route_name(answer->route)));
    ckn_json_set(json, "bits", json_integer(answer->bits));
    ckn_json_set(json, "formula", *answer->formula ? json_string(answer->formula) : NULL);
    if (is_on_alphabet(answer))
        add_function_json(ctx, json, answer);
    if (answer->route == CKN_ROUTE_HARMONICS)
        ckn_harmonics_add_json(ctx, json, answer);
    if (answer->sampled)
        ckn_sampled_norm_add_json(ctx, json, answer);
    ckn_invariance_add_json(json, c);
    if (c->penalty)
        ckn_penalty_add_json(json, c->penalty);
    ckn_json_set(json, "by_frequency",
                 ckn_json_records(ctx, norm->by_frequency, "frequency share energy"));
    ckn_json_set(json, "by_distance", ckn_json_records(ctx, norm->by_distance, "distance share"));
    ckn_json_set(json, "within", curve_json(ctx, answer->within));
    if (norm->curve.data)
        ckn_json_set(json, "curve", curve_json(ctx, norm->curve));
}

static void say(ckn_report *report, const char *label, const char *text)
{
    ckn_paragraph(&report->text, ckn_format(report->ctx, "  %s", label), INDENT, text);
}

/* The largest shares first, until nearly all is told. */
static void say_shares(ckn_report *report, const char *name, ckn_mat rows)
{
    const double clearly_more = 1 + 1e-9;
    const ckn_mat left = ckn_mat_copy(report->ctx, rows);
    ckn_text text = ckn_text_new(report->ctx);
    double untold = 0;
    double rest = 1;
    for (int i = 0; i < left.rows; i++)
        untold += fabs(CKN_AT(left, i, 1));

    for (int shown = 0; shown < ckn_min(MOST_SHARES, left.rows) && untold > 1 - NEARLY_ALL;
         shown++) {
        int best = 0;
        for (int i = 1; i < left.rows; i++)
            best = fabs(CKN_AT(left, i, 1)) > fabs(CKN_AT(left, best, 1)) * clearly_more ? i : best;
        const double share = CKN_AT(left, best, 1);
        ckn_text_add(&text, "%s%.3g%% at %s%s%g", shown ? ", " : "", 100 * share, shown ? "" : name,
                     shown ? "" : " ", CKN_AT(left, best, 0));
        untold -= fabs(share);
        rest -= share;
        CKN_AT(left, best, 1) = 0;
    }
    if (untold > 1 - NEARLY_ALL)
        ckn_text_add(&text, ", %.3g%% elsewhere", 100 * rest);
    if (text.size > 0)
        say(report, ckn_format(report->ctx, "by %s", name), ckn_text_bytes(&text).data);
}

static void say_costliest(ckn_report *report, const ckn_answer *answer)
{
    for (int i = 0; i < ckn_min(MOST_SHARES, answer->term_shares.cols); i++) {
        const double share = answer->term_shares.data[i];
        if (share > 1 - NEARLY_ALL)
            ckn_text_add(&report->text, "%-*s%-8s %s\n", INDENT, i == 0 ? "  costliest" : "",
                         ckn_format(report->ctx, "%.3g%%", 100 * share), answer->term_names[i]);
    }
}

/* Without the zeros at the end of its fraction. */
static const char *trimmed(ckn_ctx *ctx, const char *decimal)
{
    const size_t end = strcspn(decimal, "e");
    size_t size = end;
    while (strchr(decimal, '.') && decimal[size - 1] == '0')
        size--;
    return ckn_format(ctx, "%.*s%s", (int)(size - (decimal[size - 1] == '.')), decimal,
                      decimal + end);
}

/* A stride ties frequencies together, so that zeroing one can also raise the norm. */
static bool has_stride(const ckn_arch *arch)
{
    bool found = false;
    for (int l = 0; l < ckn_arch_depth(arch); l++)
        found |= ckn_arch_layer(arch, l).stride > 1;
    return found;
}

/* The nearest member's squared norm, and what kind of number that is. */
static const char *norm_words(ckn_ctx *ctx, const ckn_norm_case *c)
{
    const ckn_answer *answer = c->answer;
    const bool zeroed = answer->norm.zeroed_matter;
    const char *number = c->digits > HEADLINE_DIGITS
                             ? trimmed(ctx, answer->norm_squared_text)
                             : ckn_value_text(ctx, ckn_nearest_value(answer, HEADLINE_DIGITS));
    if (answer->bound == CKN_BOUND_UPPER)
        return ckn_format(ctx, "squared norm at most %s%s", number,
                          zeroed ? " without the zeroed coefficients" : "");
    if (zeroed && has_stride(c->arch))
        return ckn_format(ctx, "squared norm %s without the zeroed coefficients", number);
    if (zeroed)
        return ckn_format(ctx, "squared norm at least %s", number);
    return ckn_format(ctx, "%ssquared norm %s%s", c->warped ? "warped " : "", number,
                      answer->nearest_within_rounding ? " to within rounding" : "");
}

/* What an answer on an alphabet means for real signals. */
static void say_real_signals(ckn_report *report, const ckn_answer *answer)
{
    if (*answer->real_reason)
        say(report, "real signals",
            ckn_format(report->ctx, "not in the RKHS: %s", answer->real_reason));
    else if (answer->norm.membership == CKN_INSIDE)
        say(report, "real signals",
            "not decided; if f is a member there, it costs at least as much");
}

static void say_within(ckn_report *report, const ckn_answer *answer)
{
    enum { DIGITS = 4 };
    for (int i = 0; i < answer->within.rows; i++)
        say(report, ckn_format(report->ctx, "within %g%%", 100 * CKN_AT(answer->within, i, 0)),
            ckn_format(report->ctx, "a member with squared norm %s%s",
                       answer->bound == CKN_BOUND_UPPER ? "at most " : "",
                       ckn_value_text(report->ctx,
                                      ckn_power_of_ten(CKN_AT(answer->within, i, 1), DIGITS))));
}

static void say_verdict(ckn_report *report, const ckn_norm_case *c)
{
    ckn_ctx *ctx = report->ctx;
    const ckn_answer *answer = c->answer;
    if (answer->norm.membership == CKN_INSIDE) {
        ckn_text_add(&report->text, "On %s: in the RKHS, with %s\n", answer->domain,
                     norm_words(ctx, c));
        if (answer->within_rounding)
            say(report, "distance", "0 to within rounding");
        return;
    }

    if (ckn_expansion_is_open(answer)) {
        ckn_text_add(&report->text, "On %s: %s\n", answer->domain,
                     ckn_open_expansion_headline(ctx, answer));
        say(report, "reason", answer->norm.reason);
        say(report, "trend", ckn_trend_words(answer));
        return;
    }

    const ckn_value distance = ckn_distance_value(answer, DISTANCE_DIGITS);
    const char *reason = reason_of(ctx, c);
    const int first_line = (int)strcspn(reason, "\n");
    ckn_text_add(&report->text, "On %s: %s\n", answer->domain,
                 answer->norm.membership == CKN_OUTSIDE ? "not in the RKHS" : "undetermined");
    say(report, "reason", ckn_format(ctx, "%.*s", first_line, reason));
    if (reason[first_line]) { /* the place in a formula that has no values */
        ckn_text_add(&report->text, "%s\n", reason + first_line + 1);
        return;
    }

    if (distance.kind != CKN_VALUE_NONE)
        say(report, "distance",
            ckn_format(ctx, "%s%s, relative to f", distance.caveats ? "at most about " : "",
                       ckn_value_text(ctx, distance)));
    say_within(report, answer);
    if (answer->norm.digits > 0)
        say(report, "nearest", ckn_format(ctx, "a member with %s", norm_words(ctx, c)));
}

static const char *kind_words(ckn_ctx *ctx, const ckn_answer *answer)
{
    if (is_on_alphabet(answer))
        return ckn_format(ctx, "exact on these signals, by the route \"%s\"",
                          ckn_route_name(answer->route));
    if (answer->route == CKN_ROUTE_HARMONICS)
        return ckn_expansion_is_open(answer)
                   ? "by the route \"harmonics\", with quadrature; the shares are the last member's"
                   : "exact, by the route \"harmonics\": f's spherical harmonics end";
    if (answer->norm.exact && answer->norm.zeroed_matter)
        return "the minimum over all decompositions of f without its zeroed coefficients";
    if (answer->norm.exact)
        return "exact: the minimum over all decompositions";
    return ckn_format(
        ctx,
        "upper bound: this prices Σ W %s for a g of norm 1 in the first layer's patch "
        "kernel, not Σ W %s, and overlapping patches may offer cheaper decompositions",
        answer->order == 1 ? "g(x_u)" : "g(x_u) g(x_v) …",
        answer->order == 1 ? "x[u]" : "x[u] x[v] …");
}

static void say_trust(ckn_report *report, const ckn_norm_case *c)
{
    ckn_ctx *ctx = report->ctx;
    const ckn_answer *answer = c->answer;
    const ckn_norm *norm = &answer->norm;
    ckn_text digits = ckn_text_new(ctx);
    ckn_text_add(&digits, "%d can be trusted%s", norm->digits,
                 answer->nearest_within_rounding ? " in the distance, and none in a norm of 0"
                                                 : "");
    if (answer->bits > DBL_MANT_DIG)
        ckn_text_add(&digits, ", from ball arithmetic at %d bits; %scertified", answer->bits,
                     answer->certified ? "" : "not ");
    if (norm->digits < c->digits)
        ckn_text_add(&digits, "; %s",
                     c->warped ? "the warping's penalty is a float64"
                     : answer->bits > DBL_MANT_DIG
                         ? "the rounding of the given numbers allows no more"
                         : "no precision within reach gave more");
    if (c->remedy && norm->membership != CKN_UNDETERMINED)
        ckn_text_add(&digits, "; ball arithmetic needs more than its few seconds (%s)",
                     remedy_of(ctx, c));
    say(report, "digits",
        ckn_expansion_is_open(answer)
            ? "those shown, as estimated from two rules of quadrature; more cannot be asked for"
            : ckn_text_bytes(&digits).data);

    if (norm->zeroed > 0)
        say(report, "zeroed",
            ckn_format(
                ctx, "%d Fourier coefficients under rounding level%s", norm->zeroed,
                norm->zeroed_matter
                    ? ". Warning: the filter magnifies those frequencies so much that, unless "
                      "they are truly 0, they change the norm; the approximation curve does not "
                      "depend on them"
                    : ""));
}

static void add_text(ckn_report *report, const ckn_norm_case *c)
{
    enum { COMPLEXITY_DIGITS = 6 };
    ckn_ctx *ctx = report->ctx;
    const ckn_answer *answer = c->answer;
    if (c->penalty)
        ckn_say_match(report, c);
    say_verdict(report, c);
    ckn_say_invariance(report, c);
    if (is_on_alphabet(answer) && answer->norm.by_frequency.rows > 0)
        say_real_signals(report, answer);
    if (c->penalty && c->penalty->match == CKN_MATCH_YES)
        ckn_say_penalty(report, c);
    if (answer->norm.by_frequency.rows == 0)
        return;

    if (answer->function_kind != CKN_FUNCTION_WEIGHTS && *answer->formula)
        say(report, "function", answer->formula);
    say(report, "kind", kind_words(ctx, answer));
    say_trust(report, c);
    if (isfinite(answer->log10_complexity))
        say(report, "complexity",
            ckn_format(ctx, "%s, the squared norm times E K(x, x)",
                       ckn_value_text(ctx, ckn_power_of_ten(
                                               answer->log10_complexity,
                                               ckn_min(answer->norm.digits, COMPLEXITY_DIGITS)))));
    say_shares(report, "frequency", answer->norm.by_frequency);
    say_shares(report, "distance", answer->norm.by_distance);
    if (ckn_terms_cancel(answer)) {
        say(report, "by term",
            "no split is shown: the kernel couples f's terms, and their shares of the norm cancel");
    } else {
        say_shares(report, "degree", answer->by_degree);
        say_shares(report, "span", answer->by_span);
        say_costliest(report, answer);
    }
    if (c->names_rows && answer->function_kind == CKN_FUNCTION_WEIGHTS)
        ckn_say_rows(report, c);
    if (ckn_expansion_is_open(answer))
        ckn_text_add(&report->text, "\n%s", ckn_up_to_degree_text(ctx, answer));

    if (answer->norm.curve.data)
        ckn_text_add(
            &report->text, "\n%s",
            answer->norm.curve.rows > 0
                ? ckn_table_text(ctx, report->table)
                : "There is no curve: no member that can be trusted is nearer to f than 0 is.\n");
}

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
        CKN_PUT(report->table, ckn_real(CKN_AT(curve, i, 0), DISTANCE_DIGITS), cost);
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
        ckn_chart_of((ckn_axes){.title = "Distance from the space", .y_label = "relative distance"},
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
        report->reason = reason_of(report->ctx, c);
    if (is_on_alphabet(c->answer) && c->answer->norm.digits > 0)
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
        add_json(report->ctx, report->json, c);
    if (report->forms.text)
        (c->answer->sampled ? ckn_say_sampled_norm : add_text)(report, c);
    if (c->answer->sampled && report->forms.figure)
        ckn_draw_sampled_norm(report->figure, c->answer);
    else if (c->curve)
        ckn_report_draw_charts(report);
    else if (report->forms.figure && c->answer->best && c->answer->best->gains.data)
        ckn_draw_best_pool(report->figure, c->answer);
    else if (report->forms.figure)
        ckn_draw_norm(report->figure, c);
}
