/* What the route by harmonics adds to a norm: the member that stops at each degree. */
#include "base/logarithm.h"
#include "base/random.h"
#include "report/views.h"

#include <cknlab/formula.h>
#include <math.h>

enum { NORM_DIGITS = 7, DISTANCE_DIGITS = 3 };
enum { DEGREE, NORM, DISTANCE }; /* the columns of the table */

bool ckn_expansion_is_open(const ckn_answer *answer)
{
    return answer->trend != CKN_TREND_NONE && answer->trend != CKN_TREND_ENDS;
}

static ckn_value norm_up_to(const ckn_answer *answer, int row)
{
    const double *values = ckn_mat_row(answer->up_to_degree, row);
    const int digits = (int)values[CKN_UP_TO_DIGITS];
    ckn_value norm = ckn_power_of_ten(values[CKN_UP_TO_LOG10_NORM_SQUARED],
                                      ckn_max(1, ckn_min(digits, NORM_DIGITS)));
    norm.caveats = (digits == 0 ? CKN_CAVEAT_ROUNDING : 0U) |
                   (answer->norm.zeroed_matter ? CKN_CAVEAT_ZEROED : 0U);
    return norm;
}

/* A degree that changes neither figure, as every other one does by parity, is left out. */
static ckn_table *degree_table(ckn_ctx *ctx, const ckn_answer *answer)
{
    const ckn_mat rows = answer->up_to_degree;
    ckn_table *table = CKN_TABLE(ctx, "up to degree", "squared norm", "distance");
    double before = CKN_LOG_ZERO;
    for (int i = 0; i < rows.rows; i++) {
        const double norm = CKN_AT(rows, i, CKN_UP_TO_LOG10_NORM_SQUARED);
        const double distance = CKN_AT(rows, i, CKN_UP_TO_DISTANCE);
        const bool nearer = i > 0 && distance < CKN_AT(rows, i - 1, CKN_UP_TO_DISTANCE);
        if (norm > before || nearer || i + 1 == rows.rows)
            CKN_PUT(table, ckn_whole(i), norm_up_to(answer, i),
                    ckn_real(distance, DISTANCE_DIGITS));
        before = norm;
    }
    return table;
}

void ckn_harmonics_add_json(ckn_ctx *ctx, json_t *json, const ckn_answer *answer)
{
    static const char *const trends[] = {
        [CKN_TREND_ENDS] = "ends",       [CKN_TREND_FALLING] = "falling",
        [CKN_TREND_LEVEL] = "level",     [CKN_TREND_RISING] = "rising",
        [CKN_TREND_NO_COST] = "no-cost", [CKN_TREND_TOO_SHORT] = "too-short"};
    const ckn_mat rows = answer->up_to_degree;
    json_t *list = ckn_json_records(ctx, rows, "degree log10_norm_squared distance digits");
    for (int i = 0; i < rows.rows; i++) {
        json_t *entry = json_array_get(list, (size_t)i);
        ckn_json_set(entry, "degree", json_integer(i));
        ckn_json_set(entry, "digits", json_integer((int)CKN_AT(rows, i, CKN_UP_TO_DIGITS)));
        ckn_json_set(entry, "norm_squared",
                     ckn_json_power_of_ten(CKN_AT(rows, i, CKN_UP_TO_LOG10_NORM_SQUARED)));
    }

    ckn_json_set(json, "up_to_degree", list);
    ckn_json_set(json, "trend", json_string(trends[answer->trend]));
    ckn_json_set(json, "by_degree", ckn_json_records(ctx, answer->by_degree, "degree share"));
}

const char *ckn_open_expansion_headline(ckn_ctx *ctx, const ckn_answer *answer)
{
    const int last = answer->up_to_degree.rows - 1;
    return ckn_format(ctx,
                      "no verdict; up to degree %d, a member at distance %s has squared norm %s",
                      last, ckn_value_text(ctx, ckn_real(answer->norm.distance, DISTANCE_DIGITS)),
                      ckn_value_text(ctx, norm_up_to(answer, last)));
}

const char *ckn_trend_words(const ckn_answer *answer)
{
    switch (answer->trend) {
    case CKN_TREND_FALLING:
        return "the cost of each further degree is falling, as for a member; it can still rise "
               "later";
    case CKN_TREND_LEVEL:
        return "the cost of each further degree is level or uneven; if that goes on, f is not a "
               "member";
    case CKN_TREND_RISING:
        return "the cost of each further degree is rising; if that goes on, f is not a member";
    case CKN_TREND_NO_COST:
        return "the last degrees add no cost, since f or the kernel lacks them; only the distance "
               "says how well f is met";
    default:
        return "too few degrees stand above the error of the quadrature to show one";
    }
}

const char *ckn_up_to_degree_text(ckn_ctx *ctx, const ckn_answer *answer)
{
    return ckn_table_text(ctx, degree_table(ctx, answer));
}

void ckn_add_up_to_degree_columns(ckn_table *table)
{
    ckn_table_add_column(table, "up to degree");
    ckn_table_add_column(table, "squared norm up to it");
}

ckn_mat ckn_put_up_to_degree(ckn_ctx *ctx, ckn_table *table, const ckn_answer *answer)
{
    const int last = answer->up_to_degree.rows - 1;
    const ckn_value degree = last < 0 ? ckn_no_value(0) : ckn_whole(last);
    const ckn_value norm = last < 0 ? ckn_no_value(0) : norm_up_to(answer, last);
    CKN_PUT(table, degree, norm);
    return ckn_mat_of(ctx, 1, 2, (const double[]){ckn_value_number(degree), ckn_value_log10(norm)});
}

void ckn_draw_scaling(ckn_figure *figure, const ckn_norm_case *c)
{
    enum { SEED = 1, SCALES = 25, A_DOUBLING = 4 };
    ckn_ctx *ctx = figure->ctx;
    const int n = ckn_arch_length(c->arch);
    const ckn_mat x = ckn_mat_random(ctx, ckn_rng_new(ctx, SEED), 1, n, 1);
    const ckn_mat points = ckn_mat_new(ctx, SCALES, 2);
    for (int i = 0; i < points.rows && ckn_ok(ctx); i++) {
        const double scale = exp2((i - (SCALES - 1) / 2.0) / A_DOUBLING);
        const ckn_mat value = ckn_formula_on_signals(
            ctx, c->answer->formula, ckn_mat_signals(ckn_mat_scaled(ctx, scale, x), n));
        CKN_AT(points, i, 0) = scale;
        CKN_AT(points, i, 1) = value.data ? value.data[0] / scale : (double)NAN;
        if (ckn_ctx_status(ctx) == CKN_ERR_INPUT ||
            ckn_is_undecided(ctx)) /* f has no value there */
            ckn_forget_error(ctx);
    }

    ckn_figure_panel(figure,
                     (ckn_axes){"On real signals: not in the space", "factor c on one signal x",
                                "f(cx) / c, constant for a member", CKN_LOGARITHMIC, CKN_LINEAR});
    ckn_figure_series(figure, NULL, CKN_MARKED_LINES, points);
}

void ckn_draw_up_to_degree(ckn_figure *figure, const ckn_answer *answer)
{
    const ckn_table *table = degree_table(figure->ctx, answer);
    const ckn_axes norms = {"On real signals: no verdict", "highest degree of the member",
                            "its squared norm", CKN_LINEAR, CKN_EXPONENTS};
    const ckn_axes distances = {"Distance from f", "highest degree of the member",
                                "relative distance", CKN_LINEAR, CKN_LOGARITHMIC};
    const ckn_chart charts[] = {ckn_chart_of(norms, DEGREE, NORM),
                                ckn_chart_of(distances, DEGREE, DISTANCE)};
    for (int i = 0; i < CKN_LENGTH(charts); i++)
        ckn_chart_draw(figure, &charts[i], table);
}
