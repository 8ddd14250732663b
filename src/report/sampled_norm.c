/* A lower bound on a norm, and how it grows with the number of signals. */
#include "report/views.h"

#include <math.h>

enum { BOUND_DIGITS = 6, COMPLEXITY_DIGITS = 3 };

ckn_value ckn_sampled_complexity(const ckn_answer *answer)
{
    const ckn_sampled *sampled = answer->sampled;
    ckn_value value =
        ckn_at_least(sampled->log10_lower_bound + sampled->log10_trace, COMPLEXITY_DIGITS);
    value.caveats |= CKN_CAVEAT_ESTIMATE;
    return value;
}

void ckn_sampled_norm_add_json(ckn_ctx *ctx, json_t *json, const ckn_answer *answer)
{
    const ckn_sampled *sampled = answer->sampled;
    json_t *growth = ckn_json_records(ctx, sampled->growth, "samples log10_lower_bound");
    for (int i = 0; i < sampled->growth.rows; i++)
        ckn_json_set(json_array_get(growth, (size_t)i), "lower_bound",
                     ckn_json_power_of_ten(CKN_AT(sampled->growth, i, 1)));

    ckn_sampled_add_json(json, sampled);
    ckn_json_set(json, "lower_bound", ckn_json_power_of_ten(sampled->log10_lower_bound));
    ckn_json_set(json, "log10_lower_bound", ckn_json_real(sampled->log10_lower_bound));
    ckn_json_set(json, "growth", growth);
    ckn_json_set(json, "shifts", json_integer(sampled->shifts));
    ckn_json_set(json, "limited_by_rounding", json_boolean(sampled->limited_by_rounding));
    if (answer->function_kind == CKN_FUNCTION_ON_DATA)
        ckn_json_set(json, "in_rkhs_on_real_signals", *answer->real_reason ? json_false() : NULL);
}

static ckn_table *growth_table(ckn_ctx *ctx, ckn_mat growth)
{
    ckn_table *table = CKN_TABLE(ctx, "signals", "squared norm");
    for (int i = 0; i < growth.rows; i++)
        CKN_PUT(table, ckn_whole(CKN_AT(growth, i, 0)),
                ckn_at_least(CKN_AT(growth, i, 1), BOUND_DIGITS));
    return table;
}

static const char *trend_words(ckn_ctx *ctx, ckn_mat growth)
{
    const double settled = 1e-6;
    const double rise =
        pow(10, CKN_AT(growth, growth.rows - 1, 1) - CKN_AT(growth, growth.rows - 2, 1));
    if (!(rise > 1 + settled))
        return "did not raise the bound";
    if (!isfinite(rise))
        return "raised the bound from next to nothing";
    return rise < 2 ? ckn_format(ctx, "raised the bound by %.2g%%", 100 * (rise - 1))
                    : ckn_format(ctx, "multiplied the bound by %.3g", rise);
}

static void say_headline(ckn_report *report, const ckn_answer *answer)
{
    ckn_ctx *ctx = report->ctx;
    const char *bound =
        ckn_value_text(ctx, ckn_at_least(answer->sampled->log10_lower_bound, BOUND_DIGITS));
    if (answer->norm.membership != CKN_OUTSIDE) {
        ckn_text_add(&report->text,
                     "On %s: membership not decided; a lower bound from sampling: squared norm at "
                     "least %s\n",
                     answer->domain, bound);
        return;
    }

    ckn_text_add(&report->text, "On %s: not in the RKHS\n", answer->domain);
    ckn_say_item(report, "reason", answer->norm.reason);
    ckn_say_item(report, "lower bound",
                 ckn_format(ctx,
                            "a member that agrees with f on the sampled signals%s has a squared "
                            "norm of at least %s",
                            answer->sampled->shifts > 1 ? " and their shifts" : "", bound));
}

void ckn_say_sampled_norm(ckn_report *report, const ckn_norm_case *c)
{
    ckn_ctx *ctx = report->ctx;
    const ckn_answer *answer = c->answer;
    const ckn_sampled *sampled = answer->sampled;
    say_headline(report, answer);
    if (*answer->real_reason)
        ckn_say_item(report, "real signals",
                     ckn_format(ctx, "not in the RKHS: %s", answer->real_reason));
    if (*answer->formula)
        ckn_say_item(report, "function", answer->formula);

    const char *shifts =
        sampled->shifts > 1
            ? ckn_format(ctx, "; f is shift-invariant, so each stands for %d", sampled->shifts)
            : "";
    ckn_say_item(report, "kind",
                 ckn_format(ctx, "a bound from %d signals, by the route \"sampling\"%s",
                            sampled->samples, shifts));
    if (sampled->limited_by_rounding)
        ckn_say_item(
            report, "growth",
            "rounding holds the bound down, so it may stop rising. That is what a function outside "
            "the space gives, and also a member whose norm is too large for float64");
    else if (sampled->whole)
        ckn_say_item(report, "growth", "none is left, since every signal of the domain was used");
    else if (sampled->growth.rows > 1 && answer->norm.membership != CKN_OUTSIDE)
        ckn_say_item(report, "growth",
                     ckn_format(ctx,
                                "the second half of the signals %s. It rises to the norm of a "
                                "member and without end otherwise, and its trend proves neither",
                                trend_words(ctx, sampled->growth)));
    ckn_say_item(report, "E K(x, x)", ckn_sampled_trace_words(ctx, sampled));
    ckn_say_refusal(report, sampled);
    if (c->curve)
        ckn_say_item(report, "curve", "none: the least norm for each error needs an exact route");
    ckn_text_add(&report->text, "\n%s", ckn_table_text(ctx, growth_table(ctx, sampled->growth)));
}

void ckn_draw_sampled_norm(ckn_figure *figure, const ckn_answer *answer)
{
    enum { SIGNALS, BOUND };
    const char *title =
        ckn_format(figure->ctx, "On %s: %s", answer->domain,
                   answer->norm.membership == CKN_OUTSIDE ? "not in the space"
                   : answer->sampled->limited_by_rounding ? "a lower bound, held down by rounding"
                                                          : "a lower bound from sampling");
    const ckn_axes axes = {title, "sampled signals", "squared norm", CKN_LOGARITHMIC,
                           CKN_EXPONENTS};
    const ckn_chart chart = ckn_chart_of(axes, SIGNALS, BOUND);
    ckn_chart_draw(figure, &chart, growth_table(figure->ctx, answer->sampled->growth));
}
