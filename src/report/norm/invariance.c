#include "report/norm/invariance.h"

#include <math.h>
#include <string.h>

enum { TEXT_DIGITS = 6 };

void ckn_add_invariance_json(ckn_ctx *ctx, json_t *json, const ckn_answer *answer)
{
    const ckn_warping *warping = answer->warping;
    if (warping) {
        ckn_json_set(json, "warp", ckn_json_real(warping->weight));
        ckn_json_set(json, "plain_norm_squared", ckn_json_power_of_ten(warping->plain.log10_value));
        ckn_json_set(json, "warp_penalty", ckn_json_power_of_ten(warping->penalty.log10_value));
    }

    const ckn_best_pool *best = answer->best;
    if (!best)
        return;

    const bool found = ckn_is_known(best->complexity);
    const double least = best->complexity.log10_value;
    ckn_json_set_power(ctx, json, "best_complexity",
                       best->membership == CKN_INSIDE ? least : (double)NAN);
    ckn_json_set(json, "nearest_best_complexity", ckn_json_power_of_ten(least));
    ckn_json_set(json, "best_digits", json_integer(best->complexity.digits));
    ckn_json_set(json, "best_gains", found ? ckn_json_row(best->gains) : NULL);
    ckn_json_set(json, "best_taps", found ? ckn_json_row(best->taps) : NULL);
    ckn_json_set(json, "best_pool", found ? json_string(best->pool) : NULL);
    ckn_json_set(json, "best_reason", *best->reason ? json_string(best->reason) : NULL);
}

static void add_gains(ckn_report *report, ckn_mat gains)
{
    enum { MOST_LISTED = 8 };
    ckn_text text = ckn_text_new(report->ctx);
    int listed = 0;
    int others = 0;
    for (int j = 0; j < gains.cols; j++)
        if (gains.data[j] > 0 && listed < MOST_LISTED)
            ckn_text_add(&text, listed++ ? ", %.4g at %d" : "%.4g at frequency %d", gains.data[j],
                         j);
        else
            others += gains.data[j] > 0;

    if (listed < gains.cols)
        ckn_text_add(&text, "%s", others > 0 ? "; the JSON has the rest" : ", and 0 elsewhere");
    ckn_report_fact(report, CKN_SUPPORTING, "best gains", "%s", ckn_text_bytes(&text).data);
}

static void add_best(ckn_report *report, const ckn_answer *answer)
{
    enum { LONGEST_SHOWN = 160 };
    ckn_ctx *ctx = report->ctx;
    const ckn_best_pool *best = answer->best;
    if (!ckn_is_known(best->complexity)) {
        const char *cause = best->membership == CKN_INSIDE
                                ? "f costs nothing, or rounding hides the trace"
                                : best->reason;
        ckn_report_fact(report, CKN_LEADING, "best filter", "none: without a last filter, %.*s",
                        (int)strcspn(cause, "\n"), cause);
        return;
    }

    const char *least = ckn_value_words(ctx, best->complexity, TEXT_DIGITS);
    const double log_ratio = answer->complexity.log10_value - best->complexity.log10_value;
    const char *text = NULL;
    if (best->membership != CKN_INSIDE)
        text = ckn_format(ctx, "%s; for the member nearest to it, the least complexity is %s",
                          best->membership == CKN_OUTSIDE
                              ? "no last filter brings f into the space"
                              : "it is undetermined whether any last filter makes f a member",
                          least);
    else if (isnan(log_ratio) || answer->norm.membership != CKN_INSIDE)
        text = ckn_format(
            ctx, "complexity %s, the least of any last filter; under the given one, f is %s", least,
            answer->norm.membership == CKN_OUTSIDE ? "not in the RKHS" : "undetermined");
    else
        text = ckn_format(
            ctx, "complexity %s, the least of any last filter; the given one has %s times that",
            least, ckn_cell_text(ctx, ckn_power_of_ten(fmax(0, log_ratio), 4)));
    ckn_report_fact(report, CKN_LEADING, "best filter", "%s", text);
    add_gains(report, best->gains);
    if (strlen(best->pool) > LONGEST_SHOWN)
        ckn_report_fact(report, CKN_DETAIL, "best taps",
                        "too many to list; the JSON has them as best_pool");
    else
        ckn_report_fact(report, CKN_DETAIL, "best taps", "pool=%s", best->pool);
}

void ckn_add_invariance_facts(ckn_report *report, const ckn_answer *answer)
{
    ckn_ctx *ctx = report->ctx;
    const ckn_warping *warping = answer->warping;
    if (warping && ckn_is_known(warping->penalty))
        ckn_report_fact(
            report, CKN_LEADING, "warping",
            "the plain squared norm %s, plus the penalty %s at the weight %g; the shares "
            "below are the plain norm's",
            ckn_cell_text(ctx, ckn_value_cell(warping->plain, TEXT_DIGITS)),
            ckn_cell_text(ctx, ckn_value_cell(warping->penalty, TEXT_DIGITS)), warping->weight);
    if (answer->best)
        add_best(report, answer);
}

void ckn_draw_best_pool(ckn_figure *figure, const ckn_answer *answer)
{
    ckn_ctx *ctx = figure->ctx;
    const ckn_best_pool *best = answer->best;
    const char *title =
        ckn_format(ctx, "Best filter%s, on %s",
                   best->membership == CKN_INSIDE ? "" : " for the nearest member", answer->domain);
    ckn_figure_panel(figure, (ckn_axes){.title = title,
                                        .x_label = "frequency (cycles per signal)",
                                        .y_label = "share, or gain"});
    ckn_figure_values(figure, "f's cost without pooling", CKN_BARS, best->costs, 0);
    ckn_figure_values(figure, "best gain", CKN_MARKED_LINES, best->gains, 0);
    ckn_figure_values(figure, "given gain", CKN_LINES, best->given_gains, 0);

    ckn_figure_panel(
        figure,
        (ckn_axes){.title = "Taps of the best filter", .x_label = "offset", .y_label = "tap"});
    ckn_figure_values(figure, NULL, CKN_MARKED_LINES, best->taps, -((best->taps.cols - 1) / 2));
    figure->first_is_main = true;
}
