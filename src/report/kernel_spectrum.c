/* The kernel's Mercer spectrum. */
#include "norm/route.h"
#include "report/views.h"

#include <float.h>
#include <math.h>

enum { INDENT = 16, SHOWN_DIGITS = 8 };
enum { RANK, VALUE, TIMES, FREQUENCY, DEGREE, TERM, ENERGY, LEFT };

/* A smaller share of f's energy is rounding. */
static const double NO_ENERGY = 1e-24;

/* Past this number of rows, a table lists only ranks that grow by this factor. */
enum { MOST_ROWS = 200000 };
static const double THINNING = 1.005;

static double share_of(const ckn_spectrum *spectrum, double energy)
{
    return energy > NO_ENERGY * spectrum->energy ? energy / spectrum->energy : 0;
}

static void add_table(ckn_report *report, const ckn_spectrum *spectrum, bool has_function)
{
    ckn_ctx *ctx = report->ctx;
    report->table =
        CKN_TABLE(ctx, "rank", "eigenvalue", "times", "frequency", "degree", "leading term");
    if (has_function) {
        ckn_table_add_column(report->table, "share of f");
        ckn_table_add_column(report->table, "share left");
    }

    /* Summed from the smallest up, so that a small rest keeps its digits. */
    double *left = CKN_NEW(ctx, double, spectrum->count + 1.0);
    if (left)
        left[spectrum->count] = spectrum->energy_outside;
    for (int i = spectrum->count - 1; left && i >= 0; i--)
        left[i] = left[i + 1] + spectrum->eigenvalues[i]->energy;

    for (int i = 0, rank = 1, listed = 0; left && i < spectrum->count;
         rank += spectrum->eigenvalues[i++]->multiplicity) {
        const ckn_eigenvalue *e = spectrum->eigenvalues[i];
        if (spectrum->count > MOST_ROWS && rank < listed * THINNING && i + 1 < spectrum->count)
            continue;

        listed = rank;
        ckn_value value =
            ckn_power_of_ten(e->log10_value, ckn_max(1, ckn_min(e->digits, SHOWN_DIGITS)));
        value.caveats = e->digits == 0 ? CKN_CAVEAT_ROUNDING : 0;
        CKN_PUT(report->table, ckn_whole(rank), value, ckn_whole(e->multiplicity),
                ckn_whole(e->frequency), ckn_whole(e->degree), ckn_word(e->term));
        if (has_function)
            CKN_PUT(report->table, ckn_real(share_of(spectrum, e->energy), 4),
                    ckn_real(share_of(spectrum, left[i + 1]), 4));
    }
}

void ckn_add_spectrum_charts(ckn_report *report, const ckn_spectrum *spectrum, bool has_function)
{
    const char *title = isinf(spectrum->log10_hidden) || spectrum->sampled
                            ? "Eigenvalues by rank"
                            : "Eigenvalues above rounding, by rank";
    ckn_chart by_rank = ckn_chart_of(
        (ckn_axes){title, "rank", "eigenvalue", CKN_LOGARITHMIC, CKN_EXPONENTS}, RANK, VALUE);
    by_rank.curves[0].style = CKN_LINES;
    ckn_report_add_chart(report, by_rank);

    ckn_chart by_frequency =
        ckn_chart_of((ckn_axes){"Eigenvalues by frequency", "frequency (cycles per signal)",
                                "eigenvalue", CKN_LINEAR, CKN_EXPONENTS},
                     FREQUENCY, VALUE);
    by_frequency.curves[0].unjoined = true;
    ckn_report_add_chart(report, ckn_chart_grouped(by_frequency, DEGREE));

    ckn_chart left =
        ckn_chart_of((ckn_axes){"Where f lies", "rank", "share of f's energy beyond it",
                                CKN_LOGARITHMIC, CKN_LINEAR},
                     RANK, LEFT);
    left.curves[0].style = CKN_LINES;
    if (has_function)
        ckn_report_add_chart(report, left);
}

/* An eigenvalue a row, as often as its multiplicity. */
enum { SAVED_VALUE, SAVED_LOG10, SAVED_DIGITS, SAVED_FREQUENCY, SAVED_DEGREE, SAVED_ENERGY, SAVED };

static ckn_mat repeated_rows(ckn_ctx *ctx, const ckn_spectrum *spectrum, int rank)
{
    const ckn_mat rows = ckn_mat_new(ctx, rank, SAVED);
    for (int i = 0, row = 0; rows.data && i < spectrum->count; i++) {
        const ckn_eigenvalue *e = spectrum->eigenvalues[i];
        const double value = pow(10, e->log10_value);
        double entries[SAVED] = {isnormal(value) ? value : (double)NAN,
                                 e->log10_value,
                                 e->digits,
                                 e->frequency,
                                 e->degree,
                                 e->energy / e->multiplicity};
        for (int twin = 0; twin < e->multiplicity; twin++)
            ckn_mat_put(ctx, rows, row++, 0, (ckn_mat){1, SAVED, entries});
    }
    return rows;
}

static void add_json(ckn_report *report, const ckn_spectrum *spectrum, bool has_function)
{
    static const char *const keys[SAVED] = {"eigenvalues", "log10_eigenvalues", "digits",
                                            "frequencies", "degrees",           "energies"};
    const ckn_mat rows = report->saved;
    json_t *json = report->json;
    for (int column = 0; column < SAVED - !has_function; column++)
        ckn_json_set(json, keys[column],
                     ckn_json_row(ckn_mat_block(report->ctx, rows, 0, column, rows.rows, 1)));
    json_t *terms = json_array();
    for (int i = 0; i < spectrum->count; i++)
        for (int twin = 0; twin < spectrum->eigenvalues[i]->multiplicity; twin++)
            json_array_append_new(terms, json_string(spectrum->eigenvalues[i]->term));

    ckn_json_set(json, "terms", terms);
    ckn_json_set(json, "trace", ckn_json_power_of_ten(spectrum->log10_trace));
    ckn_json_set(json, "log10_trace", ckn_json_real(spectrum->log10_trace));
    ckn_json_set(json, "complete", json_boolean(isinf(spectrum->log10_hidden)));
    ckn_json_set(json, "log10_hidden", ckn_json_real(spectrum->log10_hidden));
    ckn_json_set(json, "certified", json_boolean(spectrum->certified));
    ckn_json_set(json, "route", json_string(ckn_route_name(spectrum->route)));
    ckn_json_set(json, "domain", json_string(spectrum->domain));
    ckn_json_set(json, "words", json_integer(spectrum->words));
    ckn_json_set(json, "bits", json_integer(spectrum->bits));
    if (spectrum->warped) {
        ckn_json_set(json, "warp", ckn_json_real(spectrum->warp));
        ckn_json_set(json, "plain_trace", ckn_json_power_of_ten(spectrum->log10_plain_trace));
    }
    if (has_function) {
        ckn_json_set(json, "energy", ckn_json_real(spectrum->energy));
        ckn_json_set(json, "energy_outside", ckn_json_real(spectrum->energy_outside));
    }
}

/* The fewest eigenvalues, from the largest on, that hold so much of f's energy. */
static int holding(ckn_mat rows, double energy)
{
    int count = 0;
    for (double sum = 0; count < rows.rows && sum < energy; count++)
        sum += CKN_AT(rows, count, SAVED_ENERGY);
    return count;
}

static void add_summary(ckn_report *report, const ckn_spectrum *spectrum, bool has_function)
{
    ckn_ctx *ctx = report->ctx;
    const double inside = spectrum->energy - spectrum->energy_outside;
    ckn_text_add(
        &report->text, "On %s: %s%d eigenvalues are not 0, and their sum E K(x, x) is %s\n",
        report->domain, isinf(spectrum->log10_hidden) ? "" : "at least ", report->saved.rows,
        ckn_value_text(ctx, ckn_power_of_ten(spectrum->log10_trace, SHOWN_DIGITS)));
    ckn_paragraph(&report->text, "  kind", INDENT,
                  ckn_format(ctx, "exact for independent samples, by the route \"%s\"%s",
                             ckn_route_name(spectrum->route),
                             spectrum->bits > DBL_MANT_DIG ? " in ball arithmetic" : ""));
    if (spectrum->warped)
        ckn_say_item(
            report, "warping",
            ckn_format(
                ctx, "at the weight %g; without it, E K(x, x) is %s", spectrum->warp,
                ckn_value_text(ctx, ckn_power_of_ten(spectrum->log10_plain_trace, SHOWN_DIGITS))));
    if (has_function && spectrum->energy > 0)
        ckn_paragraph(
            &report->text, "  f", INDENT,
            ckn_format(
                ctx,
                "its mean square is %.6g, of which %.4g%% is outside the space; the largest %d "
                "eigenvalues hold 90%% of the rest, and the largest %d hold 99%%",
                spectrum->energy, 100 * spectrum->energy_outside / spectrum->energy,
                holding(report->saved, 0.9 * inside), holding(report->saved, 0.99 * inside)));
    ckn_text_add(&report->text, "\n");
}

void ckn_report_kernel_spectrum(ckn_report *report, const ckn_spectrum *spectrum, bool has_function,
                                const char *remedy)
{
    ckn_ctx *ctx = report->ctx;
    if (!spectrum || !ckn_ok(ctx))
        return;

    int rank = 0;
    for (int i = 0; i < spectrum->count; i++)
        rank += spectrum->eigenvalues[i]->multiplicity;
    report->domain = ckn_warped_domain(ctx, spectrum->domain, spectrum->warped);
    report->saved = repeated_rows(ctx, spectrum, rank);
    report->array = ckn_array_of(report->saved);
    add_table(report, spectrum, has_function);
    ckn_add_spectrum_charts(report, spectrum, has_function);
    report->headline = ckn_format(ctx, "Trace %s",
                                  ckn_value_text(ctx, ckn_power_of_ten(spectrum->log10_trace, 4)));
    if (isfinite(spectrum->log10_hidden)) {
        report->remark = ckn_format(
            ctx,
            "Eigenvalues under %s may be wrong or missing; ball arithmetic would find them (%s).\n",
            ckn_value_text(ctx, ckn_power_of_ten(spectrum->log10_hidden, 2)),
            ckn_remedy_with_cost(ctx, remedy, spectrum->remedy_seconds));
    }

    if (spectrum->count > MOST_ROWS)
        report->remark = ckn_format(ctx,
                                    "The table lists only ranks that are 0.5%% apart; the JSON and "
                                    "the saved array have all.\n%s",
                                    report->remark ? report->remark : "");

    if (report->forms.json)
        add_json(report, spectrum, has_function);
    if (report->forms.text)
        add_summary(report, spectrum, has_function);
    ckn_report_say_table(report);
    ckn_report_draw_charts(report);
}
