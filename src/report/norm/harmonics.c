#include "report/norm/harmonics.h"
#include "base/logarithm.h"
#include "base/random.h"

#include <cknlab/formula.h>
#include <math.h>

enum { NORM_DIGITS = 7, DISTANCE_DIGITS = 3 };
enum { DEGREE, NORM, DISTANCE }; /* the columns of the table */

static const struct {
    const char *name, *words;
} TRENDS[] = {
    [CKN_TREND_ENDS] = {"ends", ""},
    [CKN_TREND_FALLING] =
        {"falling",
         "the cost of each further degree is falling, as for a member; it can still rise later"},
    [CKN_TREND_LEVEL] =
        {"level",
         "the cost of each further degree is level or uneven; if that goes on, f is not a member"},
    [CKN_TREND_RISING] =
        {"rising", "the cost of each further degree is rising; if that goes on, f is not a member"},
    [CKN_TREND_NO_COST] = {"no-cost", "the last degrees add no cost, since f or the kernel lacks "
                                      "them; only the distance says how well f is met"},
    [CKN_TREND_TOO_SHORT] = {
        "too-short", "too few degrees stand above the error of the quadrature to show one"}};

bool ckn_expansion_is_open(const ckn_answer *answer)
{
    return answer->harmonics && answer->harmonics->trend != CKN_TREND_ENDS;
}

ckn_cell ckn_truncation_cell(const ckn_harmonics *harmonics, int degree)
{
    return ckn_value_cell(harmonics->up_to_degree[degree].squared, NORM_DIGITS);
}

/* A degree that changes neither figure, as every other one does by parity, is left out. */
static ckn_table *degree_table(ckn_ctx *ctx, const ckn_harmonics *harmonics)
{
    ckn_table *table = CKN_TABLE(ctx, "up to degree", "squared norm", "distance");
    ckn_truncation before = {.squared.log10_value = CKN_LOG_ZERO};
    for (int l = 0; l < harmonics->degrees; l++) {
        const ckn_truncation member = harmonics->up_to_degree[l];
        if (!(member.squared.log10_value <= before.squared.log10_value) ||
            member.distance < before.distance || l + 1 == harmonics->degrees)
            CKN_PUT(table, ckn_whole(l), ckn_truncation_cell(harmonics, l),
                    ckn_real(member.distance, DISTANCE_DIGITS));
        before = member;
    }
    return table;
}

ckn_saved ckn_saved_truncations(ckn_ctx *ctx, const ckn_harmonics *harmonics)
{
    enum { SAVED_COLUMNS = 5 };
    const ckn_saved saved = ckn_saved_new(ctx, harmonics->degrees, SAVED_COLUMNS);
    for (int l = 0; l < saved.rows.rows; l++) {
        const ckn_truncation member = harmonics->up_to_degree[l];
        saved.caveats[l] = ckn_truncation_cell(harmonics, l).caveats | CKN_CAVEAT_ON_SPHERE;
        double row[SAVED_COLUMNS] = {l, member.squared.log10_value, member.distance,
                                     member.squared.digits, saved.caveats[l]};
        ckn_mat_put(ctx, saved.rows, l, 0, (ckn_mat){1, SAVED_COLUMNS, row});
    }
    return harmonics->degrees > 0 ? saved : (ckn_saved){0};
}

json_t *ckn_truncations_json(ckn_ctx *ctx, int degrees, const ckn_truncation *members)
{
    json_t *list = json_array();
    for (int l = 0; l < degrees; l++) {
        const ckn_truncation member = members[l];
        json_t *entry = json_pack("{si so si ss}", "degree", l, "distance",
                                  ckn_json_power_of_ten(log10(member.distance)), "digits",
                                  member.squared.digits, "relation",
                                  ckn_relation_name(member.squared.relation));
        ckn_json_set_power(ctx, entry, "norm_squared", member.squared.log10_value);
        json_array_append_new(list, entry);
    }
    return list;
}

void ckn_add_harmonics_json(ckn_ctx *ctx, json_t *json, const ckn_harmonics *harmonics)
{
    ckn_json_set(json, "up_to_degree",
                 harmonics ? ckn_truncations_json(ctx, harmonics->degrees, harmonics->up_to_degree)
                           : json_array());
    ckn_json_set(json, "trend", harmonics ? json_string(TRENDS[harmonics->trend].name) : NULL);
}

const char *ckn_open_expansion_words(ckn_ctx *ctx, const ckn_harmonics *harmonics)
{
    const int last = harmonics->degrees - 1;
    const ckn_cell distance = ckn_real(harmonics->up_to_degree[last].distance, DISTANCE_DIGITS);
    return ckn_format(
        ctx, "no verdict; up to degree %d, a member at distance %s has squared norm %s", last,
        ckn_cell_text(ctx, distance), ckn_cell_words(ctx, ckn_truncation_cell(harmonics, last)));
}

void ckn_add_expansion_facts(ckn_report *report, const ckn_harmonics *harmonics)
{
    ckn_report_fact(report, CKN_LEADING, "trend", "%s", TRENDS[harmonics->trend].words);
    ckn_text_add(&report->text, "%s",
                 ckn_table_text(report->ctx, degree_table(report->ctx, harmonics)));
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
                     (ckn_axes){"On real signals: not in the RKHS", "factor c on one signal x",
                                "f(cx) / c, constant for a member", CKN_LOGARITHMIC, CKN_LINEAR});
    ckn_figure_series(figure, NULL, CKN_MARKED_LINES, points);
}

void ckn_draw_up_to_degree(ckn_figure *figure, const ckn_harmonics *harmonics)
{
    const ckn_table *table = degree_table(figure->ctx, harmonics);
    const ckn_axes norms = {"On real signals: no verdict", "highest degree of the member",
                            "its squared norm", CKN_LINEAR, CKN_EXPONENTS};
    const ckn_axes distances = {"Distance from f", "highest degree of the member",
                                "relative distance", CKN_LINEAR, CKN_LOGARITHMIC};
    const ckn_chart charts[] = {ckn_chart_of(norms, DEGREE, NORM),
                                ckn_chart_of(distances, DEGREE, DISTANCE)};
    for (int i = 0; i < CKN_LENGTH(charts); i++)
        ckn_chart_draw(figure, &charts[i], table);
}
