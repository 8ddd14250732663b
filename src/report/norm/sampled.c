#include "report/norm/sampled.h"
#include "report/norm/harmonics.h"
#include "report/sampled.h"

#include <math.h>
#include <string.h>

enum { BOUND_DIGITS = 6 };

void ckn_add_sampled_norm_json(ckn_ctx *ctx, json_t *json, const ckn_answer *answer)
{
    const ckn_sampled *sampled = answer->sampled;
    json_t *growth = json_array();
    for (int i = 0; i < sampled->growth.rows; i++) {
        json_t *entry = json_pack("{sf}", "samples", CKN_AT(sampled->growth, i, 0));
        ckn_json_set_power(ctx, entry, "lower_bound", CKN_AT(sampled->growth, i, 1));
        json_array_append_new(growth, entry);
    }

    ckn_add_sampled_json(json, sampled);
    ckn_json_set_power(ctx, json, "lower_bound", sampled->lower_bound.log10_value);
    ckn_json_set(json, "growth", growth);
    ckn_json_set(json, "shifts", json_integer(sampled->shifts));
    ckn_json_set(json, "limited_by_rounding", json_boolean(sampled->limited_by_rounding));

    const ckn_features_fit *fit = answer->features;
    if (!fit)
        return;
    ckn_json_set_power(ctx, json, "upper_bound", fit->upper_bound.log10_value);
    ckn_json_set(json, "up_to_degree", ckn_truncations_json(ctx, fit->degrees, fit->up_to_degree));
    ckn_json_set(json, "features",
                 json_pack("{si si si ss}", "degree", fit->degree, "columns", fit->columns,
                           "samples", fit->samples, "limit", fit->limit));
}

static ckn_table *growth_table(ckn_ctx *ctx, const ckn_sampled *sampled)
{
    ckn_table *table = CKN_TABLE(ctx, "signals", "squared norm");
    ckn_value bound = sampled->lower_bound;
    for (int i = 0; i < sampled->growth.rows; i++) {
        bound.log10_value = CKN_AT(sampled->growth, i, 1);
        CKN_PUT(table, ckn_whole(CKN_AT(sampled->growth, i, 0)),
                ckn_value_cell(bound, BOUND_DIGITS));
    }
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

static void add_growth(ckn_report *report, const ckn_answer *answer)
{
    const ckn_sampled *sampled = answer->sampled;
    if (sampled->limited_by_rounding)
        ckn_report_fact(report, CKN_LEADING, "growth",
                        "the ridge against rounding holds the bound down, so it may stop rising. "
                        "That is what a function outside the space gives, and also a member whose "
                        "norm is too large for float64");
    else if (sampled->whole)
        ckn_report_fact(
            report, CKN_SUPPORTING, "growth",
            "every signal of the domain was used. The ridge against rounding still holds "
            "the bound down by the cost of any part of f that is too small for float64");
    else if (sampled->growth.rows > 1 && answer->norm.membership != CKN_OUTSIDE)
        ckn_report_fact(report, CKN_SUPPORTING, "growth",
                        "the second half of the signals %s. It rises to the norm of a member and "
                        "without end otherwise, and its trend proves neither",
                        trend_words(report->ctx, sampled->growth));
}

static void add_upper_bound(ckn_report *report, const ckn_features_fit *fit)
{
    ckn_text text = ckn_text_new(report->ctx);
    const char *before = "";
    for (int l = 0; l < fit->degrees; l++) {
        const ckn_value bound = fit->up_to_degree[l].squared;
        const char *shown = ckn_cell_text(report->ctx, ckn_value_cell(bound, BOUND_DIGITS));
        if (ckn_is_known(bound) && (strcmp(shown, before) != 0 || l + 1 == fit->degrees))
            ckn_text_add(&text, "%s%s up to degree %d", text.size > 0 ? ", " : "", shown, l);
        before = shown;
    }
    if (text.size == 0)
        return;

    ckn_report_fact(report, CKN_SUPPORTING, "upper bound",
                    "%s. These members agree with f on random signals to within rounding, which is "
                    "evidence and no proof",
                    text.data);
}

static void add_kind(ckn_report *report, const ckn_answer *answer)
{
    const ckn_sampled *sampled = answer->sampled;
    const ckn_features_fit *fit = answer->features;
    const char *shifts =
        sampled->shifts > 1
            ? ckn_format(report->ctx, "; f is shift-invariant, so each stands for %d",
                         sampled->shifts)
            : "";
    if (!fit) {
        ckn_report_fact(report, CKN_SUPPORTING, "kind",
                        "a bound and estimates from %d signals, by the route \"sampling\"%s",
                        sampled->samples, shifts);
        return;
    }

    add_upper_bound(report, fit);
    ckn_report_fact(report, CKN_SUPPORTING, "kind",
                    "estimates by the route \"features\", from %d columns up to degree %d on %d "
                    "signals; %s. The lower bound is from %d signals",
                    fit->columns, fit->degree, fit->samples, fit->limit, sampled->samples);
}

void ckn_add_sampled_facts(ckn_report *report, const ckn_norm_case *c)
{
    ckn_ctx *ctx = report->ctx;
    const ckn_sampled *sampled = c->answer->sampled;
    if (c->answer->norm.membership == CKN_OUTSIDE)
        ckn_report_fact(
            report, CKN_SUPPORTING, "lower bound",
            "a member that agrees with f on the sampled signals%s has a squared norm of %s",
            sampled->shifts > 1 ? " and their shifts" : "",
            ckn_value_words(ctx, sampled->lower_bound, BOUND_DIGITS));

    add_kind(report, c->answer);
    add_growth(report, c->answer);
    ckn_add_sampling_facts(report, sampled);
}

void ckn_draw_growth(ckn_figure *figure, const char *title, const ckn_sampled *sampled)
{
    enum { SIGNALS, BOUND };
    if (sampled->limited_by_rounding)
        title = ckn_format(figure->ctx, "%s, held down by rounding", title);
    const ckn_axes axes = {title, "sampled signals", "squared norm", CKN_LOGARITHMIC,
                           CKN_EXPONENTS};
    const ckn_chart chart = ckn_chart_of(axes, SIGNALS, BOUND);
    ckn_chart_draw(figure, &chart, growth_table(figure->ctx, sampled));
}
