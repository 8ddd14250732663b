#include "report/stability.h"
#include "kernel/patch_kernel.h"
#include "warp/warping.h"

#include <math.h>

enum { CHANGE, BOUND, PATCH_TERMS, WARP_TERMS, MAP_TERMS, POOLING_TERM, SIDES };

static const char *const HEADINGS[SIDES] = {"change", "bound", "[PA, L]", "[W, L]", "e", "AL − A"};
static const char *const LABELS[SIDES] = {"change ‖Ψ(Lx) − Ψ(x)‖", "bound", "Σ ‖[PA, L]‖ ‖x‖",
                                          "Σ ‖[W, L]‖ ‖x‖",        "Σ e",   "‖AL − A‖ ‖x‖"};

static ckn_representers representers_of(ckn_ctx *ctx, ckn_stability_case c)
{
    const ckn_op *damped = c.against.data ? ckn_op_deform(ctx, c.against, c.sampling)
                                          : ckn_op_shift(ctx, c.signal.rows, 1);
    return ckn_representers_relative(ctx, c.signal, damped, c.invariance);
}

static void clear_under(double level, double *value)
{
    *value = *value > level ? *value : 0;
}

/* A side or a term that is only rounding becomes 0, where the features scale with the signal. */
static ckn_stability sides_at(ckn_ctx *ctx, ckn_stability_case c, double factor)
{
    const ckn_op *move = ckn_op_deform(ctx, ckn_mat_scaled(ctx, factor, c.tau), c.sampling);
    ckn_stability s = ckn_stability_of(ctx, c.arch, representers_of(ctx, c), c.signal, move);
    for (int l = 0; l < ckn_arch_depth(c.arch); l++)
        if (ckn_kernel_homogeneity(ckn_arch_layer(c.arch, l).kernel) != 1)
            return s;

    const double rounding = fmax(1e-12 * s.bound, 1e-14 * ckn_mat_norm(c.signal));
    clear_under(rounding, &s.change);
    clear_under(rounding, &s.bound);
    clear_under(rounding, &s.pooling_term);
    for (int i = 0; i < ckn_mat_size(s.terms); i++)
        clear_under(rounding, &s.terms.data[i]);
    return s;
}

/* Each kind of term, summed over the layers. */
static void put_sides(ckn_table *table, ckn_stability s)
{
    double sides[SIDES] = {[CHANGE] = s.change, [BOUND] = s.bound, [POOLING_TERM] = s.pooling_term};
    for (int i = 0; i < ckn_mat_size(s.terms); i++)
        sides[PATCH_TERMS + i % CKN_TERMS] += s.terms.data[i];
    for (int side = 0; side < SIDES; side++)
        CKN_PUT(table, ckn_real(sides[side], 4));
}

/* The sides start at the column `first`. */
static void make_charts(ckn_chart charts[2], ckn_axes axes, int x, int first)
{
    for (int i = 0; i < 2; i++) {
        charts[i] = (ckn_chart){.axes = axes, .x = x};
        charts[i].axes.title = i == 0 ? "The two sides of Lemma 1" : "The terms of the bound";
    }
    for (int side = 0; side < SIDES; side++) {
        ckn_chart *chart = &charts[side > BOUND];
        chart->curves[chart->count++] =
            (ckn_curve){.y = first + side, .label = LABELS[side], .style = CKN_MARKED_LINES};
    }
}

ckn_table *ckn_draw_stability(ckn_figure *figure, ckn_stability_case c)
{
    enum { SMALLEST = -5, LARGEST = 1 }; /* powers of two times tau */
    ckn_table *table = CKN_TABLE(figure->ctx, "largest τ");
    for (int side = 0; side < SIDES; side++)
        ckn_table_add_column(table, HEADINGS[side]);
    for (int power = SMALLEST; power <= LARGEST; power++) {
        CKN_PUT(table, ckn_real(ldexp(ckn_mat_max(c.tau), power), 4));
        put_sides(table, sides_at(figure->ctx, c, ldexp(1, power)));
    }

    ckn_chart charts[2];
    make_charts(charts,
                (ckn_axes){NULL, "largest displacement τ (samples)", "norm", CKN_LOGARITHMIC,
                           CKN_LOGARITHMIC},
                0, 1);
    for (int i = 0; i < CKN_LENGTH(charts); i++)
        ckn_chart_draw(figure, &charts[i], table);
    return table;
}

static void say_terms(ckn_report *report, ckn_stability s)
{
    static const char *const names[CKN_TERMS] = {"‖[PA, L]‖ ‖x‖", "‖[W, L]‖ ‖x‖",
                                                 "e = ‖MLy − LMy‖"};
    const ckn_cell right = ckn_word("right");
    ckn_table *table = CKN_TABLE(report->ctx, "side", "layer", "term", "value");
    CKN_PUT(table, ckn_word("left"), ckn_word(""), ckn_word("‖Ψ(Lx) − Ψ(x)‖"),
            ckn_real(s.change, 6));
    for (int l = 0; l < s.terms.rows; l++)
        for (int term = 0; term < CKN_TERMS; term++)
            if (term != CKN_TERM_WARP || l + 1 < s.terms.rows)
                CKN_PUT(table, right, ckn_whole(l + 1), ckn_word(names[term]),
                        ckn_real(CKN_AT(s.terms, l, term), 6));
    CKN_PUT(table, right, ckn_whole(s.terms.rows), ckn_word("‖AL − A‖ ‖x‖"),
            ckn_real(s.pooling_term, 6));
    CKN_PUT(table, right, ckn_word(""), ckn_word("sum"), ckn_real(s.bound, 6));
    ckn_text_add(&report->text, "%s", ckn_table_text(report->ctx, table));
}

/* Returns whether the lemma applies. */
static bool add_hypotheses(ckn_report *report, const ckn_arch *arch)
{
    bool covered = false;
    const char *broken = ckn_stability_hypotheses(report->ctx, arch, &covered);
    const ckn_words lines = ckn_split(report->ctx, broken, '\n');
    json_t *list = json_array();
    for (int i = 0; i + 1 < lines.count; i++)
        json_array_append_new(list, json_string(lines.items[i]));

    if (*broken)
        ckn_report_fact(report, covered ? CKN_SUPPORTING : CKN_LEADING, "hypotheses",
                        "the architecture breaks these:\n%s%s", broken,
                        covered ? "With these changes the lemma applies."
                                : "So the lemma does not promise this bound.");
    else
        ckn_report_fact(report, CKN_SUPPORTING, "hypotheses", "the architecture meets them all");

    ckn_json_set(report->json, "lemma_applies", json_boolean(covered));
    ckn_json_set(report->json, "broken_hypotheses", list);
    return covered;
}

static void add_row(ckn_report *report, ckn_stability s, bool covered)
{
    report->table = ckn_table_of(report->ctx, SIDES, HEADINGS);
    ckn_table_add_column(report->table, "lemma applies");
    put_sides(report->table, s);
    CKN_PUT(report->table, ckn_yes_or_no(true, covered));
    report->saved = ckn_saved_table(report->ctx, report->table);

    make_charts(report->charts, (ckn_axes){.y_label = "norm", .y_scale = CKN_LOGARITHMIC},
                CKN_NO_COLUMN, 0);
    report->chart_count = 2;
}

static void add_verdict(ckn_report *report, ckn_stability_case c, ckn_stability s)
{
    ckn_ctx *ctx = report->ctx;
    const bool within = ckn_stability_holds(s, c.signal);
    const char *kind = c.against.data ? "deformation" : "shift";
    report->headline = ckn_format(ctx, "The change is %s the bound of Lemma 1 of Ma et al.",
                                  within ? "within" : "ABOVE");
    report->summary = ckn_format(ctx, "change %s, bound %s",
                                 ckn_cell_text(ctx, ckn_table_at(report->table, 0, CHANGE)),
                                 ckn_cell_text(ctx, ckn_table_at(report->table, 0, BOUND)));
    ckn_report_fact(report, CKN_DETAIL, "signal", "‖x‖ = %.6g", ckn_mat_norm(c.signal));
    if (ckn_arch_depth(c.arch) > 1)
        ckn_report_fact(report, CKN_SUPPORTING, "warping", "%s representers of weight %g", kind,
                        c.invariance);
    else
        ckn_report_fact(report, CKN_SUPPORTING, "warping",
                        "W lies between layers, so with one layer there is no W and the invariance "
                        "has no effect");

    ckn_json_set(report->json, "within_bound", json_boolean(within));
    ckn_json_set(report->json, "invariance",
                 json_pack("{ss sf}", "kind", kind, "weight", c.invariance));
}

static json_t *commutator_json(const double *row)
{
    const double bound = row[CKN_COMMUTATOR_BOUND];
    json_t *json = json_object();
    ckn_json_set(json, "commutator", ckn_json_real(row[CKN_COMMUTATOR_NORM]));
    ckn_json_set(json, "bound", ckn_json_real(bound));
    ckn_json_set(json, "within_bound",
                 isfinite(bound) ? json_boolean(row[CKN_COMMUTATOR_WITHIN] != 0) : NULL);
    ckn_json_set(json, "grid_bound", ckn_json_real(row[CKN_COMMUTATOR_GRID_BOUND]));
    ckn_json_set(json, "r_norm", ckn_json_real(row[CKN_COMMUTATOR_R_NORM]));
    ckn_json_set(json, "lipschitz", ckn_json_real(row[CKN_COMMUTATOR_LIPSCHITZ]));
    return json;
}

static const char *commutator_verdict(ckn_sampling sampling, bool applies, bool within)
{
    if (!applies && sampling == CKN_ROUNDED)
        return "A rounded τ jumps, so it is outside the theorem. The grid bound holds for every τ.";
    if (!applies)
        return "This τ is outside the theorem, which needs ‖τ′‖∞ < 1 all around the circle.\n"
               "The grid bound holds for every τ.";
    if (!within)
        return "‖[W, L]‖ is ABOVE the theorem's bound. That is for a continuum, and interpolation "
               "can\n"
               "exceed it; the grid bound is the one that is proven for samples.";
    return "‖[W, L]‖ is within the theorem's bound.";
}

static void add_commutators(ckn_report *report, ckn_stability_case c)
{
    ckn_ctx *ctx = report->ctx;
    const double slope = ckn_deform_slope(ctx, c.tau, c.sampling);
    const ckn_mat rows =
        ckn_commutator_bounds(ctx, c.arch, representers_of(ctx, c), c.tau, c.sampling);

    ckn_table *table = CKN_TABLE(ctx, "layer", "‖[W, L]‖", "bound", "grid bound", "‖R‖", "L_w");
    json_t *list = json_array();
    bool applies = rows.rows > 0;
    bool within = true;
    for (int l = 0; l < rows.rows; l++) {
        const double *row = ckn_mat_row(rows, l);
        applies &= isfinite(row[CKN_COMMUTATOR_BOUND]) != 0;
        within &= row[CKN_COMMUTATOR_WITHIN] != 0;
        CKN_PUT(table, ckn_whole(l + 1), ckn_real(row[CKN_COMMUTATOR_NORM], 6),
                applies ? ckn_real(row[CKN_COMMUTATOR_BOUND], 6) : ckn_word("none"),
                ckn_real(row[CKN_COMMUTATOR_GRID_BOUND], 6),
                ckn_real(row[CKN_COMMUTATOR_R_NORM], 6),
                ckn_real(row[CKN_COMMUTATOR_LIPSCHITZ], 6));
        json_array_append_new(list, commutator_json(row));
    }
    ckn_json_set(report->json, "tau_slope", ckn_json_real(slope));
    ckn_json_set(report->json, "theorem4_applies", json_boolean(applies));
    ckn_json_set(report->json, "theorem4", list);

    ckn_text_add(&report->text, "\nTheorem 4, for a %sdisplacement with g = ‖τ′‖∞ = %.6g\n",
                 c.sampling == CKN_ROUNDED ? "rounded " : "", slope);
    if (rows.rows == 0)
        ckn_text_add(&report->text, "There is no W for it to bound.\n");
    else
        ckn_text_add(&report->text,
                     "‖[W, L]‖ ≤ ‖R‖ g/√(1 − g) + 2 L_w ‖τ‖∞/n, with R = W − I\n\n%s\n%s\n",
                     ckn_table_text(ctx, table), commutator_verdict(c.sampling, applies, within));
}

static void view_stability(ckn_report *report, const void *subject)
{
    ckn_ctx *ctx = report->ctx;
    const ckn_stability_case c = *(const ckn_stability_case *)subject;
    const ckn_stability s = sides_at(ctx, c, 1);
    if (!ckn_ok(ctx))
        return;

    add_row(report, s, add_hypotheses(report, c.arch));
    add_verdict(report, c, s);
    say_terms(report, s);
    ckn_json_set(report->json, "change", ckn_json_real(s.change));
    ckn_json_set(report->json, "bound", ckn_json_real(s.bound));
    add_commutators(report, c);
    ckn_json_set(report->json, "signal_norm", ckn_json_real(ckn_mat_norm(c.signal)));
    ckn_json_set(report->json, "pooling_term", ckn_json_real(s.pooling_term));
    ckn_json_set(report->json, "layers",
                 ckn_json_records(ctx, s.terms, "patch_term warp_term map_term"));
    ckn_json_set(report->json, "architecture", ckn_json_layers(ctx, c.arch));
    report->array = ckn_array_of(s.terms);
    if (!report->forms.figure)
        return;

    const ckn_table *table = ckn_draw_stability(report->figure, c);
    ckn_text_add(&report->text, "\n%s", ckn_table_text(ctx, table));
    ckn_json_set(report->json, "by_size", ckn_table_json(ctx, table));
}

static void check_displacement(ckn_ctx *ctx, ckn_mat displacement, int n)
{
    if (ckn_mat_check(ctx, displacement, "displacement") && ckn_mat_size(displacement) != n)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "a displacement has %d values and the length is %d; give one for each position",
                 ckn_mat_size(displacement), n);
}

const ckn_result *ckn_result_of_stability(ckn_ctx *ctx, const ckn_arch *arch, ckn_mat signal,
                                          ckn_mat tau, ckn_sampling sampling, ckn_mat against,
                                          double invariance)
{
    if (!ckn_given(ctx, arch, "architecture"))
        return NULL;

    const int n = ckn_arch_length(arch);
    if (signal.rows == 0)
        signal = ckn_mat_as_column(ckn_formula_on_grid(ctx, CKN_DEFAULT_SIGNAL, n, 1));
    ckn_signals_check(ctx, (ckn_signals){1, signal.rows, signal.cols, signal.data}, n);
    check_displacement(ctx, tau, n);
    if (against.data)
        check_displacement(ctx, against, n);

    const ckn_stability_case c = {arch, signal, tau, sampling, invariance, against};
    return ckn_result_new(ctx, arch, view_stability, &c, sizeof c);
}
