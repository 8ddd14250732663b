/* A norm as text: the verdict, how far to trust it, and where the cost lies. */
#include "norm/route.h"
#include "report/views.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { INDENT = 16, HEADLINE_DIGITS = 12, DISTANCE_DIGITS = 9, MOST_SHARES = 6 };
/* Shares are listed until they add up to this. */
static const double NEARLY_ALL = 0.9995;

static const char *remedy_of(ckn_ctx *ctx, const ckn_norm_case *c)
{
    return ckn_remedy_with_cost(ctx, c->remedy, c->answer->remedy_seconds);
}

const char *ckn_norm_reason(ckn_ctx *ctx, const ckn_norm_case *c)
{
    const ckn_norm *norm = &c->answer->norm;
    const bool open = c->remedy && norm->membership == CKN_UNDETERMINED;
    return open ? ckn_format(ctx, "%s (%s)", norm->reason, remedy_of(ctx, c)) : norm->reason;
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

void ckn_say_item(ckn_report *report, const char *label, const char *text)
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
        ckn_say_item(report, ckn_format(report->ctx, "by %s", name), ckn_text_bytes(&text).data);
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
        ckn_say_item(report, "real signals",
                     ckn_format(report->ctx, "not in the RKHS: %s", answer->real_reason));
    else if (answer->norm.membership == CKN_INSIDE)
        ckn_say_item(report, "real signals",
                     "not decided; if f is a member there, it costs at least as much");
}

static void say_within(ckn_report *report, const ckn_answer *answer)
{
    enum { DIGITS = 4 };
    for (int i = 0; i < answer->within.rows; i++)
        ckn_say_item(
            report, ckn_format(report->ctx, "within %g%%", 100 * CKN_AT(answer->within, i, 0)),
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
            ckn_say_item(report, "distance", "0 to within rounding");
        return;
    }

    if (ckn_expansion_is_open(answer)) {
        ckn_text_add(&report->text, "On %s: %s\n", answer->domain,
                     ckn_open_expansion_headline(ctx, answer));
        ckn_say_item(report, "reason", answer->norm.reason);
        ckn_say_item(report, "trend", ckn_trend_words(answer));
        return;
    }

    const ckn_value distance = ckn_distance_value(answer, DISTANCE_DIGITS);
    const char *reason = ckn_norm_reason(ctx, c);
    const int first_line = (int)strcspn(reason, "\n");
    ckn_text_add(&report->text, "On %s: %s\n", answer->domain,
                 answer->norm.membership == CKN_OUTSIDE ? "not in the RKHS" : "undetermined");
    ckn_say_item(report, "reason", ckn_format(ctx, "%.*s", first_line, reason));
    if (reason[first_line]) { /* the place in a formula that has no values */
        ckn_text_add(&report->text, "%s\n", reason + first_line + 1);
        return;
    }

    if (distance.kind != CKN_VALUE_NONE)
        ckn_say_item(report, "distance",
                     ckn_format(ctx, "%s%s, relative to f",
                                distance.caveats ? "at most about " : "",
                                ckn_value_text(ctx, distance)));
    say_within(report, answer);
    if (answer->norm.digits > 0)
        ckn_say_item(report, "nearest", ckn_format(ctx, "a member with %s", norm_words(ctx, c)));
}

static const char *kind_words(ckn_ctx *ctx, const ckn_answer *answer)
{
    if (answer->function_kind == CKN_FUNCTION_ON_ALPHABET)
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
    ckn_say_item(
        report, "digits",
        ckn_expansion_is_open(answer)
            ? "those shown, as estimated from two rules of quadrature; more cannot be asked for"
            : ckn_text_bytes(&digits).data);

    if (norm->zeroed > 0)
        ckn_say_item(
            report, "zeroed",
            ckn_format(
                ctx, "%d Fourier coefficients under rounding level%s", norm->zeroed,
                norm->zeroed_matter
                    ? ". Warning: the filter magnifies those frequencies so much that, unless "
                      "they are truly 0, they change the norm; the approximation curve does not "
                      "depend on them"
                    : ""));
}

void ckn_say_norm(ckn_report *report, const ckn_norm_case *c)
{
    enum { COMPLEXITY_DIGITS = 6 };
    ckn_ctx *ctx = report->ctx;
    const ckn_answer *answer = c->answer;
    if (c->penalty)
        ckn_say_match(report, c);
    say_verdict(report, c);
    ckn_say_invariance(report, c);
    if (answer->function_kind == CKN_FUNCTION_ON_ALPHABET && answer->norm.by_frequency.rows > 0)
        say_real_signals(report, answer);
    if (c->penalty && c->penalty->match == CKN_MATCH_YES)
        ckn_say_penalty(report, c);
    if (answer->norm.by_frequency.rows == 0)
        return;

    if (answer->function_kind != CKN_FUNCTION_WEIGHTS && *answer->formula)
        ckn_say_item(report, "function", answer->formula);
    ckn_say_item(report, "kind", kind_words(ctx, answer));
    say_trust(report, c);
    if (isfinite(answer->log10_complexity))
        ckn_say_item(report, "complexity",
                     ckn_format(ctx, "%s, the squared norm times E K(x, x)",
                                ckn_value_text(ctx, ckn_power_of_ten(answer->log10_complexity,
                                                                     ckn_min(answer->norm.digits,
                                                                             COMPLEXITY_DIGITS)))));
    say_shares(report, "frequency", answer->norm.by_frequency);
    say_shares(report, "distance", answer->norm.by_distance);
    if (ckn_terms_cancel(answer)) {
        ckn_say_item(
            report, "by term",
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
