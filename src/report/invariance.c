/* What warping and the best filter add to the report of a norm. */
#include "report/views.h"

#include <math.h>
#include <string.h>

enum { TEXT_DIGITS = 6, TABLE_DIGITS = 5 };

const char *ckn_warped_domain(ckn_ctx *ctx, const char *domain, bool warped)
{
    return warped ? ckn_format(ctx, "%s, warped", domain) : domain;
}

static ckn_value part_of_norm(const ckn_answer *answer, double log10_value, int digits)
{
    return answer->norm.digits > 0
               ? ckn_power_of_ten(log10_value, ckn_min(answer->norm.digits, digits))
               : ckn_no_value(CKN_CAVEAT_UNDETERMINED);
}

static ckn_value best_value(const ckn_best_pool *best, int digits)
{
    if (best->membership == CKN_OUTSIDE)
        return ckn_no_value(CKN_CAVEAT_OUTSIDE);
    return best->membership == CKN_UNDETERMINED || isnan(best->log10_complexity)
               ? ckn_no_value(CKN_CAVEAT_UNDETERMINED)
               : ckn_power_of_ten(best->log10_complexity, ckn_min(best->digits, digits));
}

void ckn_invariance_add_json(json_t *json, const ckn_norm_case *c)
{
    const ckn_answer *answer = c->answer;
    if (c->warped) {
        const double unknown = answer->norm.digits > 0 ? 0 : (double)NAN;
        ckn_json_set(json, "warp", ckn_json_real(c->warp));
        ckn_json_set(json, "plain_norm_squared",
                     ckn_json_power_of_ten(answer->log10_plain_norm_squared + unknown));
        ckn_json_set(json, "warp_penalty",
                     ckn_json_power_of_ten(answer->log10_warp_penalty + unknown));
    }

    const ckn_best_pool *best = answer->best;
    if (!best)
        return;

    const bool found = !isnan(best->log10_complexity);
    const double of_f = best->membership == CKN_INSIDE ? best->log10_complexity : (double)NAN;
    ckn_json_set(json, "best_complexity", ckn_json_power_of_ten(of_f));
    ckn_json_set(json, "log10_best_complexity", ckn_json_real(of_f));
    ckn_json_set(json, "nearest_best_complexity", ckn_json_power_of_ten(best->log10_complexity));
    ckn_json_set(json, "best_digits", json_integer(best->digits));
    ckn_json_set(json, "best_gains", found ? ckn_json_row(best->gains) : NULL);
    ckn_json_set(json, "best_taps", found ? ckn_json_row(best->taps) : NULL);
    ckn_json_set(json, "best_pool", found ? json_string(best->pool) : NULL);
    ckn_json_set(json, "best_reason", *best->reason ? json_string(best->reason) : NULL);
}

static void say_gains(ckn_report *report, ckn_mat gains)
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
    ckn_say_item(report, "best gains", ckn_text_bytes(&text).data);
}

static void say_best(ckn_report *report, const ckn_answer *answer)
{
    enum { LONGEST_SHOWN = 1200 };
    ckn_ctx *ctx = report->ctx;
    const ckn_best_pool *best = answer->best;
    if (isnan(best->log10_complexity)) {
        const char *cause = best->membership == CKN_INSIDE
                                ? "f costs nothing, or rounding hides the trace"
                                : best->reason;
        ckn_say_item(
            report, "best filter",
            ckn_format(ctx, "none: without a last filter, %.*s", (int)strcspn(cause, "\n"), cause));
        return;
    }

    const char *least = ckn_value_text(
        ctx, ckn_power_of_ten(best->log10_complexity, ckn_min(best->digits, TEXT_DIGITS)));
    const double log_ratio = answer->log10_complexity - best->log10_complexity;
    const char *text = NULL;
    if (best->membership != CKN_INSIDE)
        text = ckn_format(ctx, "%s; for the member nearest to it, the least complexity is %s",
                          best->membership == CKN_OUTSIDE
                              ? "no last filter brings f into the space"
                              : "it is undetermined whether any last filter makes f a member",
                          least);
    else if (isnan(log_ratio))
        text = ckn_format(
            ctx, "complexity %s, the least of any last filter; under the given one, f is %s", least,
            answer->norm.membership == CKN_OUTSIDE ? "not in the RKHS" : "undetermined");
    else
        text = ckn_format(
            ctx, "complexity %s, the least of any last filter; the given one has %s times that",
            least, ckn_value_text(ctx, ckn_power_of_ten(fmax(0, log_ratio), 4)));
    ckn_say_item(report, "best filter", text);
    say_gains(report, best->gains);
    ckn_say_item(report, "best taps",
                 strlen(best->pool) > LONGEST_SHOWN
                     ? "too many to list; the JSON has them as best_pool"
                     : ckn_format(ctx, "pool=%s", best->pool));
}

void ckn_say_invariance(ckn_report *report, const ckn_norm_case *c)
{
    ckn_ctx *ctx = report->ctx;
    const ckn_answer *answer = c->answer;
    if (c->warped && answer->norm.digits > 0)
        ckn_say_item(
            report, "warping",
            ckn_format(
                ctx,
                "the plain squared norm %s, plus the penalty %s at the weight %g; the shares below "
                "are the plain norm's",
                ckn_value_text(ctx,
                               part_of_norm(answer, answer->log10_plain_norm_squared, TEXT_DIGITS)),
                ckn_value_text(ctx, part_of_norm(answer, answer->log10_warp_penalty, TEXT_DIGITS)),
                c->warp));
    if (answer->best)
        say_best(report, answer);
}

void ckn_add_invariance_columns(ckn_table *table, const ckn_norm_case *c)
{
    if (c->warped) {
        ckn_table_add_column(table, "plain norm");
        ckn_table_add_column(table, "warp penalty");
    }
    if (c->answer->best)
        ckn_table_add_column(table, "best complexity");
}

ckn_mat ckn_put_invariance(ckn_ctx *ctx, ckn_table *table, const ckn_norm_case *c)
{
    const ckn_answer *answer = c->answer;
    const bool inside = answer->norm.membership == CKN_INSIDE;
    ckn_value values[2] = {0};
    int count = 0;
    if (c->warped) {
        values[count++] = inside
                              ? part_of_norm(answer, answer->log10_plain_norm_squared, TABLE_DIGITS)
                              : ckn_norm_value(answer, 1);
        values[count++] = inside ? part_of_norm(answer, answer->log10_warp_penalty, TABLE_DIGITS)
                                 : ckn_norm_value(answer, 1);
    } else if (answer->best) {
        values[count++] = best_value(answer->best, TABLE_DIGITS);
    }

    const ckn_mat saved = ckn_mat_new(ctx, 1, count);
    for (int i = 0; i < saved.cols; i++)
        saved.data[i] = ckn_value_log10(values[i]);
    ckn_table_put(table, count, values);
    return saved;
}

/* Rows of a place and its value. */
static ckn_mat points_of(ckn_ctx *ctx, ckn_mat values, int first)
{
    const ckn_mat points = ckn_mat_new(ctx, values.cols, 2);
    for (int i = 0; i < points.rows; i++) {
        CKN_AT(points, i, 0) = first + i;
        CKN_AT(points, i, 1) = values.data[i];
    }
    return points;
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
    ckn_figure_series(figure, "f's cost without pooling", CKN_BARS, points_of(ctx, best->costs, 0));
    ckn_figure_series(figure, "best gain", CKN_MARKED_LINES, points_of(ctx, best->gains, 0));
    ckn_figure_series(figure, "given gain", CKN_LINES, points_of(ctx, best->given_gains, 0));

    ckn_figure_panel(
        figure,
        (ckn_axes){.title = "Taps of the best filter", .x_label = "offset", .y_label = "tap"});
    ckn_figure_series(figure, NULL, CKN_MARKED_LINES,
                      points_of(ctx, best->taps, -((best->taps.cols - 1) / 2)));
    figure->first_is_main = true;
}
