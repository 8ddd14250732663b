#include "report/norm/facts.h"
#include "report/norm/decomposition.h"
#include "report/norm/harmonics.h"
#include "report/norm/invariance.h"
#include "report/norm/prices.h"
#include "report/norm/sampled.h"
#include "routes/route.h"
#include "solve/approximation.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { HEADLINE_DIGITS = 12, DISTANCE_DIGITS = 9, SUMMARY_DIGITS = 4, MOST_SHARES = 6 };
/* Shares are listed until they add up to this. */
static const double NEARLY_ALL = 0.9995;

const char *ckn_norm_reason(ckn_ctx *ctx, const ckn_norm_case *c)
{
    const ckn_norm *norm = &c->answer->norm;
    const bool helps = c->remedy && norm->membership == CKN_UNDETERMINED;
    return helps ? ckn_format(ctx, "%s (%s)", norm->reason, c->remedy) : norm->reason;
}

bool ckn_terms_cancel(const ckn_shares *shares)
{
    const double more_than_all = 1.05;
    const ckn_mat tables[] = {shares->by_degree, shares->by_span};
    bool cancel = ckn_mat_max(shares->by_term) > more_than_all;
    for (int t = 0; t < CKN_LENGTH(tables); t++)
        for (int i = 0; i < tables[t].rows; i++)
            cancel |= fabs(CKN_AT(tables[t], i, 1)) > more_than_all;
    return cancel;
}

/* The largest shares first, until nearly all is told. */
static void add_shares(ckn_report *report, const char *name, ckn_mat rows)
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
        ckn_report_fact(report, CKN_DETAIL, ckn_format(report->ctx, "by %s", name), "%s",
                        text.data);
}

static void add_costliest(ckn_report *report, const ckn_shares *shares)
{
    ckn_text text = ckn_text_new(report->ctx);
    for (int i = 0; i < ckn_min(MOST_SHARES, shares->by_term.cols); i++)
        if (shares->by_term.data[i] > 1 - NEARLY_ALL)
            ckn_text_add(&text, "%s%.3g%% %s", i > 0 ? "\n" : "", 100 * shares->by_term.data[i],
                         shares->term_names[i]);
    if (text.size > 0)
        ckn_report_fact(report, CKN_DETAIL, "costliest", "%s", text.data);
}

static void add_all_shares(ckn_report *report, const ckn_shares *shares)
{
    add_shares(report, "frequency", shares->by_frequency);
    add_shares(report, "distance", shares->by_distance);
    if (ckn_terms_cancel(shares)) {
        ckn_report_fact(report, CKN_DETAIL, "by term",
                        "no split is shown: the kernel couples f's terms, and their shares of the "
                        "norm cancel");
        return;
    }

    add_shares(report, "degree", shares->by_degree);
    add_shares(report, "span", shares->by_span);
    add_costliest(report, shares);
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

/* Such as "squared norm at most 3". With more digits than a double has, it is the nearest member's.
 */
static const char *norm_words(ckn_ctx *ctx, const ckn_answer *answer, ckn_value value, int digits)
{
    ckn_cell cell = ckn_value_cell(value, digits);
    if (digits > HEADLINE_DIGITS && *answer->nearest_text) {
        cell.kind = CKN_CELL_TEXT;
        cell.text = trimmed(ctx, answer->nearest_text);
    }
    return ckn_format(ctx, "%ssquared norm %s", answer->warping ? "warped " : "",
                      ckn_cell_words(ctx, cell));
}

/* Every form of an answer takes its verdict from here. */
static const char *verdict_words(ckn_ctx *ctx, const ckn_answer *answer, int digits)
{
    const ckn_norm *norm = &answer->norm;
    if (norm->membership == CKN_OUTSIDE)
        return "not in the RKHS";
    if (ckn_expansion_is_open(answer))
        return ckn_open_expansion_words(ctx, answer->harmonics);
    if (!ckn_is_known(norm->squared))
        return "undetermined";
    if (answer->features && ckn_is_known(answer->features->upper_bound))
        return ckn_format(
            ctx, "a member fits f to within rounding; if it is f, %s",
            ckn_price_words(ctx, (ckn_error_price){0, norm->squared, answer->features->upper_bound},
                            digits));

    const char *words = norm_words(ctx, answer, norm->squared, digits);
    if (norm->membership == CKN_INSIDE)
        return ckn_format(ctx, "in the RKHS, with %s", words);
    return ckn_format(ctx,
                      answer->sampled ? "membership not decided; a lower bound from sampling: %s"
                                      : "undetermined; if f is a member, it has %s",
                      words);
}

static const char *price_words(ckn_ctx *ctx, const ckn_answer *answer, ckn_error_price price,
                               int digits)
{
    return ckn_format(ctx, "%s of f%s, %s%s", ckn_error_words(ctx, price.error),
                      answer->harmonics ? " on the unit sphere" : "",
                      answer->warping ? "after warping, " : "",
                      ckn_price_words(ctx, price, digits));
}

static const char *asked_price_words(ckn_ctx *ctx, const ckn_norm_case *c, int digits)
{
    return price_words(ctx, c->answer, ckn_main_price(c->answer, c->options.within), digits);
}

/* Where the verdict is open and nothing bounds f's own norm from above: the price of the usual
 * error, or else of a wider one. */
static const ckn_error_price *leading_price(const ckn_answer *answer)
{
    const ckn_norm *norm = &answer->norm;
    const bool only_from_below = norm->membership == CKN_UNDETERMINED &&
                                 norm->squared.relation == CKN_AT_LEAST &&
                                 !(answer->features && ckn_is_known(answer->features->upper_bound));
    if (norm->membership == CKN_OUTSIDE || (ckn_is_known(norm->squared) && !only_from_below))
        return NULL;

    const ckn_error_price *chosen = NULL;
    for (int i = 0; i < answer->within.count; i++) {
        const ckn_error_price *price = &answer->within.items[i];
        if (price->error >= CKN_USUAL_ERROR &&
            (isfinite(price->high.log10_value) || (!chosen && isfinite(price->low.log10_value))))
            chosen = price;
    }
    return chosen;
}

const char *ckn_norm_summary(ckn_ctx *ctx, const ckn_norm_case *c)
{
    const ckn_answer *answer = c->answer;
    const ckn_norm *norm = &answer->norm;
    if (c->options.within > 0)
        return asked_price_words(ctx, c, SUMMARY_DIGITS);
    if (norm->membership == CKN_INSIDE)
        return norm_words(ctx, answer, norm->squared, SUMMARY_DIGITS);
    if (norm->membership == CKN_OUTSIDE && ckn_is_known(norm->distance))
        return ckn_format(ctx, "not in the RKHS, at distance %s",
                          ckn_value_words(ctx, norm->distance, SUMMARY_DIGITS - 1));
    return verdict_words(ctx, answer, SUMMARY_DIGITS);
}

/* Why f is not inside, and how near the space comes. */
static void add_miss(ckn_report *report, const ckn_norm_case *c, int digits)
{
    ckn_ctx *ctx = report->ctx;
    const ckn_answer *answer = c->answer;
    const ckn_norm *norm = &answer->norm;
    const char *reason = ckn_norm_reason(ctx, c);
    const int first_line = (int)strcspn(reason, "\n");
    if (!answer->sampled || norm->membership == CKN_OUTSIDE)
        ckn_report_fact(report, CKN_LEADING, "reason", "%.*s", first_line, reason);
    if (reason[first_line]) /* the place in a formula that has no values */
        ckn_text_add(&report->text, "%s\n", reason + first_line + 1);

    if (ckn_is_known(norm->distance) && !ckn_expansion_is_open(answer))
        ckn_report_fact(report, CKN_SUPPORTING, "distance", "%s, relative to f",
                        ckn_value_words(ctx, norm->distance, DISTANCE_DIGITS));
    if (c->options.within == 0)
        ckn_add_price_facts(report, answer->within);
    if (ckn_is_known(norm->nearest) && !ckn_is_known(norm->squared))
        ckn_report_fact(report, CKN_SUPPORTING, "nearest", "a member with %s",
                        norm_words(ctx, answer, norm->nearest, digits));
}

static void add_verdict(ckn_report *report, const ckn_norm_case *c)
{
    ckn_ctx *ctx = report->ctx;
    const ckn_answer *answer = c->answer;
    const ckn_norm *norm = &answer->norm;
    const int digits = ckn_max(HEADLINE_DIGITS, c->options.digits);
    const char *verdict = verdict_words(ctx, answer, digits);
    const ckn_error_price *price = leading_price(answer);
    report->headline = verdict;
    report->summary = ckn_norm_summary(ctx, c);
    if (c->options.within > 0) {
        report->headline = asked_price_words(ctx, c, digits);
        ckn_report_fact(report, CKN_LEADING, "f itself", "%s", verdict);
    } else if (price) {
        report->headline = ckn_format(ctx, "%s; no verdict on f itself",
                                      price_words(ctx, answer, *price, SUMMARY_DIGITS));
        ckn_report_fact(report, CKN_LEADING, "f itself", "%s", verdict);
    }
    if (c->penalty && c->penalty->match != CKN_MATCH_YES) {
        ckn_add_mismatch(report, c);
        ckn_report_fact(report, CKN_LEADING, "the weights", "%s", verdict);
    }

    if (norm->membership != CKN_INSIDE)
        add_miss(report, c, digits);
    else if (!ckn_is_known(norm->nearest) && c->options.within == 0)
        ckn_add_price_facts(report, answer->within);
    else if (ckn_is_known(norm->nearest) && norm->distance.relation != CKN_EXACT)
        ckn_report_fact(report, CKN_SUPPORTING, "distance", "%s",
                        ckn_value_words(ctx, norm->distance, 1));

    if (*answer->real_reason)
        ckn_report_fact(report, CKN_SUPPORTING, "real signals", "not in the RKHS: %s",
                        answer->real_reason);
    else if (answer->function_kind == CKN_FUNCTION_ON_ALPHABET && norm->membership == CKN_INSIDE)
        ckn_report_fact(report, CKN_SUPPORTING, "real signals",
                        "not decided; if f is a member there, it costs at least as much");
}

static const char *kind_words(ckn_ctx *ctx, const ckn_norm_case *c)
{
    const ckn_answer *answer = c->answer;
    const char *route = ckn_route_name(answer->method.route);
    if (answer->method.relation == CKN_AT_MOST)
        return ckn_format(
            ctx,
            "upper bound: this prices Σ W %s for a g of norm 1 in the first layer's patch "
            "kernel, not Σ W %s, and overlapping patches may offer cheaper decompositions",
            c->order == 1 ? "g(x_u)" : "g(x_u) g(x_v) …", c->order == 1 ? "x[u]" : "x[u] x[v] …");
    if (answer->norm.squared.relation == CKN_AT_LEAST)
        return "lower bound: every function whose values round to these numbers costs as much";
    if (ckn_expansion_is_open(answer))
        return "estimates by the route \"harmonics\", with quadrature; the shares are the last "
               "member's";
    if (answer->harmonics)
        return "exact, by the route \"harmonics\": f's spherical harmonics end";
    if (answer->function_kind == CKN_FUNCTION_ON_ALPHABET)
        return ckn_format(ctx, "exact on these signals, by the route \"%s\"", route);
    return "exact: the minimum over all decompositions";
}

static const char *digits_words(ckn_ctx *ctx, const ckn_norm_case *c)
{
    const ckn_answer *answer = c->answer;
    const ckn_norm *norm = &answer->norm;
    const bool in_balls = answer->method.bits > DBL_MANT_DIG;
    if (ckn_expansion_is_open(answer))
        return "those shown, as estimated from the quadrature's own values; more cannot be asked "
               "for";

    ckn_text text = ckn_text_new(ctx);
    const bool has_prices =
        c->options.within > 0 || (!ckn_is_known(norm->nearest) && answer->within.count > 0);
    ckn_text_add(&text, "%d can be trusted%s", norm->nearest.digits,
                 has_prices ? " in the norm" : "");
    if (norm->membership == CKN_OUTSIDE && norm->nearest.relation == CKN_WITHIN_ROUNDING)
        ckn_text_add(&text, " in the distance, and none in a norm of 0");
    if (in_balls && ckn_is_known(norm->nearest))
        ckn_text_add(&text, ", from ball arithmetic at %d bits; %scertified", answer->method.bits,
                     answer->method.certified ? "" : "not ");
    if (has_prices)
        ckn_text_add(&text, "; each price shows its own");

    if (answer->remedy == CKN_SETTING_EXACT)
        ckn_text_add(&text, "; the given numbers count as rounded (unless you %s)", c->remedy);
    else if (norm->nearest.digits < c->options.digits)
        ckn_text_add(&text, "; %s",
                     answer->warping ? "the warping's penalty is a float64"
                     : in_balls      ? "the rounding of the given numbers allows no more"
                                     : "no precision within reach gave more");
    else if (answer->remedy == CKN_SETTING_DIGITS && norm->membership != CKN_UNDETERMINED)
        ckn_text_add(&text, "; ball arithmetic needs more than its few seconds (%s)", c->remedy);
    return ckn_text_bytes(&text).data;
}

static void add_trust(ckn_report *report, const ckn_norm_case *c)
{
    enum { COMPLEXITY_DIGITS = 6 };
    ckn_ctx *ctx = report->ctx;
    const ckn_answer *answer = c->answer;
    ckn_report_fact(report, CKN_SUPPORTING, "kind", "%s", kind_words(ctx, c));
    ckn_report_fact(report, CKN_SUPPORTING, "digits", "%s", digits_words(ctx, c));
    if (answer->harmonics && (answer->norm.membership != CKN_INSIDE || c->options.curve))
        ckn_report_fact(
            report, CKN_SUPPORTING, "errors",
            "measured on the patch's unit sphere, as distances are, and not over signals");
    if (answer->method.zeroed > 0)
        ckn_report_fact(report, CKN_DETAIL, "zeroed",
                        "%d Fourier coefficients under rounding level%s", answer->method.zeroed,
                        answer->method.zeroed_matter
                            ? ", which the filter magnifies; the digits allow for them"
                            : "");
    if (answer->norm.membership == CKN_INSIDE && ckn_is_known(answer->complexity))
        ckn_report_fact(report, CKN_SUPPORTING, "complexity",
                        "%s, the squared norm times E K(x, x)",
                        ckn_value_words(ctx, answer->complexity, COMPLEXITY_DIGITS));
}

void ckn_add_norm_facts(ckn_report *report, const ckn_norm_case *c)
{
    const ckn_answer *answer = c->answer;
    add_verdict(report, c);
    ckn_add_invariance_facts(report, answer);
    if (c->penalty && c->penalty->match == CKN_MATCH_YES)
        ckn_add_penalty_facts(report, c);
    if (ckn_expansion_is_open(answer))
        ckn_add_expansion_facts(report, answer->harmonics);
    if (*answer->formula)
        ckn_report_fact(report, CKN_SUPPORTING,
                        answer->function_kind == CKN_FUNCTION_WEIGHTS ? "weight" : "function", "%s",
                        answer->formula);

    if (answer->sampled) {
        ckn_add_sampled_facts(report, c);
    } else if (answer->shares.by_frequency.rows > 0) { /* otherwise no solver has seen f */
        add_trust(report, c);
        add_all_shares(report, &answer->shares);
    }
    if (c->names_rows && c->order > 0)
        ckn_add_row_names(report, c);
}
