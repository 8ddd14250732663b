#include "report/kernel_spectrum.h"
#include "report/sampled.h"
#include "routes/route.h"

#include <float.h>
#include <math.h>

enum { SHOWN_DIGITS = 8, SUMMARY_DIGITS = 4, SHARE_DIGITS = 4 };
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

/* How many eigenvalues stand above the noise of sampling; all, by an exact route. */
static int resolved(const ckn_spectrum *spectrum)
{
    int count = 0;
    while (
        count < spectrum->count &&
        (!spectrum->sampled || spectrum->eigenvalues[count]->log10_value > spectrum->log10_hidden))
        count++;
    return count;
}

static ckn_cell cell_of(const ckn_spectrum *spectrum, const ckn_eigenvalue *e)
{
    ckn_cell cell =
        ckn_value_cell((ckn_value){e->log10_value, e->digits, e->relation}, SHOWN_DIGITS);
    if (e->digits == 0 || (spectrum->sampled && e->log10_value <= spectrum->log10_hidden))
        cell.caveats |= CKN_CAVEAT_ROUNDING;
    return cell;
}

static ckn_cell share_cell(const ckn_spectrum *spectrum, double energy)
{
    const double share = share_of(spectrum, energy);
    if (!spectrum->sampled)
        return ckn_real(share, SHARE_DIGITS);

    ckn_cell cell = ckn_fixed(share, spectrum->trace.digits);
    cell.caveats = CKN_CAVEAT_ESTIMATE;
    return cell;
}

static void put_row(ckn_table *table, const ckn_spectrum *spectrum, int rank,
                    const ckn_eigenvalue *e)
{
    const ckn_cell blank = ckn_no_value(0);
    ckn_cell value = cell_of(spectrum, e);
    if (!spectrum->sampled) {
        CKN_PUT(table, ckn_whole(rank), value, ckn_whole(e->multiplicity), ckn_whole(e->frequency),
                ckn_whole(e->degree), ckn_word(e->term));
        return;
    }

    /* Noise raises the largest eigenvalue, so where it hides them all, that one is a limit. */
    if (value.caveats & CKN_CAVEAT_ROUNDING)
        value.caveats = CKN_CAVEAT_ESTIMATE | CKN_CAVEAT_UPPER_BOUND;
    CKN_PUT(table, ckn_whole(rank), value, blank, blank, blank, blank);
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
    if (!left)
        return;
    for (int i = spectrum->count - 1; i >= 0; i--)
        left[i] = left[i + 1] + spectrum->eigenvalues[i]->energy;
    const double beyond = spectrum->sampled ? spectrum->energy - left[0] : spectrum->energy_outside;

    const int count = ckn_min(ckn_max(resolved(spectrum), 1), spectrum->count);
    for (int i = 0, rank = 1, listed = 0; i < count;
         rank += spectrum->eigenvalues[i++]->multiplicity) {
        if (count > MOST_ROWS && rank < listed * THINNING && i + 1 < count)
            continue;

        listed = rank;
        put_row(report->table, spectrum, rank, spectrum->eigenvalues[i]);
        if (has_function)
            CKN_PUT(report->table, share_cell(spectrum, spectrum->eigenvalues[i]->energy),
                    share_cell(spectrum, beyond + left[i + 1]));
    }
}

static void add_charts(ckn_report *report, const ckn_spectrum *spectrum, bool has_function)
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

/* An eigenvalue a row, as often as its multiplicity. Only sampling saves the caveats' codes. */
enum {
    SAVED_VALUE,
    SAVED_LOG10,
    SAVED_DIGITS,
    SAVED_FREQUENCY,
    SAVED_DEGREE,
    SAVED_ENERGY,
    SAVED_CAVEATS
};

static int rank_of(const ckn_spectrum *spectrum)
{
    int rank = 0;
    for (int i = 0; i < spectrum->count; i++)
        rank += spectrum->eigenvalues[i]->multiplicity;
    return rank;
}

static ckn_saved saved_rows(ckn_ctx *ctx, const ckn_spectrum *spectrum)
{
    const bool sampled = spectrum->sampled;
    ckn_saved saved = ckn_saved_new(ctx, rank_of(spectrum), SAVED_CAVEATS + sampled);
    ckn_caveats any = 0;
    for (int i = 0, row = 0; saved.caveats && i < spectrum->count; i++) {
        const ckn_eigenvalue *e = spectrum->eigenvalues[i];
        const ckn_caveats caveats = cell_of(spectrum, e).caveats;
        double entries[] = {ckn_cell_saved(ckn_power_of_ten(e->log10_value, 1)),
                            e->log10_value,
                            sampled ? 0 : e->digits,
                            sampled ? (double)NAN : e->frequency,
                            sampled ? (double)NAN : e->degree,
                            e->energy / e->multiplicity,
                            caveats};
        any |= caveats;
        for (int twin = 0; twin < e->multiplicity; twin++, row++) {
            ckn_mat_put(ctx, saved.rows, row, 0, (ckn_mat){1, saved.rows.cols, entries});
            saved.caveats[row] = caveats;
        }
    }
    saved.caveats = any ? saved.caveats : NULL;
    return saved;
}

static void set_column(ckn_report *report, const char *key, int column)
{
    const ckn_mat rows = report->saved.rows;
    ckn_json_set(report->json, key,
                 ckn_json_row(ckn_mat_block(report->ctx, rows, 0, column, rows.rows, 1)));
}

static void add_exact_json(ckn_report *report, const ckn_spectrum *spectrum)
{
    json_t *terms = json_array();
    for (int i = 0; i < spectrum->count; i++)
        for (int twin = 0; twin < spectrum->eigenvalues[i]->multiplicity; twin++)
            json_array_append_new(terms, json_string(spectrum->eigenvalues[i]->term));

    set_column(report, "digits", SAVED_DIGITS);
    set_column(report, "frequencies", SAVED_FREQUENCY);
    set_column(report, "degrees", SAVED_DEGREE);
    ckn_json_set(report->json, "terms", terms);
}

static void add_json(ckn_report *report, const ckn_spectrum *spectrum, bool has_function)
{
    json_t *json = report->json;
    set_column(report, "eigenvalues", SAVED_VALUE);
    set_column(report, "log10_eigenvalues", SAVED_LOG10);
    if (spectrum->sampled) {
        ckn_json_set(json, "estimated", json_true());
        ckn_json_set(json, "resolved", json_integer(resolved(spectrum)));
        ckn_add_sampled_json(json, spectrum->sampled);
    } else {
        add_exact_json(report, spectrum);
    }

    ckn_json_set_power(report->ctx, json, "trace", spectrum->trace.log10_value);
    ckn_json_set(json, "complete",
                 json_boolean(isinf(spectrum->log10_hidden) && !spectrum->sampled));
    ckn_json_set(json, "log10_hidden", ckn_json_real(spectrum->log10_hidden));
    ckn_json_set(json, "certified", json_boolean(spectrum->method.certified));
    ckn_json_set(json, "route", json_string(ckn_route_name(spectrum->method.route)));
    ckn_json_set(json, "domain", json_string(spectrum->domain));
    ckn_json_set(json, "words", json_integer(spectrum->method.words));
    ckn_json_set(json, "bits", json_integer(spectrum->method.bits));
    if (spectrum->warped) {
        ckn_json_set(json, "warp", ckn_json_real(spectrum->warp));
        ckn_json_set(json, "plain_trace", ckn_json_power_of_ten(spectrum->log10_plain_trace));
    }
    if (has_function) {
        set_column(report, "energies", SAVED_ENERGY);
        ckn_json_set(json, "energy", ckn_json_real(spectrum->energy));
        ckn_json_set(json, "energy_outside", ckn_json_real(spectrum->energy_outside));
    }
}

/* The fewest eigenvalues, from the largest on, that hold so much of f's energy. */
static int holding(const ckn_spectrum *spectrum, double energy)
{
    int count = 0;
    double sum = 0;
    for (int i = 0; i < spectrum->count; i++) {
        const ckn_eigenvalue *e = spectrum->eigenvalues[i];
        for (int twin = 0; twin < e->multiplicity && sum < energy; twin++, count++)
            sum += e->energy / e->multiplicity;
    }
    return count;
}

static void add_exact_facts(ckn_report *report, const ckn_spectrum *spectrum, const char *remedy)
{
    ckn_ctx *ctx = report->ctx;
    const char *trace = ckn_value_words(ctx, spectrum->trace, SHOWN_DIGITS);
    const double inside = spectrum->energy - spectrum->energy_outside;
    report->headline =
        ckn_format(ctx, "%s%d eigenvalues are not 0, and their sum E K(x, x) is %s",
                   isinf(spectrum->log10_hidden) ? "" : "at least ", rank_of(spectrum), trace);
    ckn_report_fact(report, CKN_SUPPORTING, "kind",
                    "exact for independent samples, by the route \"%s\"%s",
                    ckn_route_name(spectrum->method.route),
                    spectrum->method.bits > DBL_MANT_DIG ? " in ball arithmetic" : "");
    ckn_report_fact(report, CKN_DETAIL, "trace", "%s", trace);
    if (spectrum->warped)
        ckn_report_fact(
            report, CKN_SUPPORTING, "warping", "at the weight %g; without it, E K(x, x) is %s",
            spectrum->warp,
            ckn_cell_text(ctx, ckn_power_of_ten(spectrum->log10_plain_trace, SHOWN_DIGITS)));
    if (spectrum->energy > 0)
        ckn_report_fact(
            report, CKN_LEADING, "f",
            "its mean square is %.6g, of which %.4g%% is outside the space; the largest %d "
            "eigenvalues hold 90%% of the rest, and the largest %d hold 99%%",
            spectrum->energy, 100 * spectrum->energy_outside / spectrum->energy,
            holding(spectrum, 0.9 * inside), holding(spectrum, 0.99 * inside));

    if (isfinite(spectrum->log10_hidden))
        report->remark = ckn_format(
            ctx,
            "Eigenvalues under %s may be wrong or missing; ball arithmetic would find them (%s).\n",
            ckn_cell_text(ctx, ckn_power_of_ten(spectrum->log10_hidden, 2)),
            ckn_remedy_with_cost(ctx, remedy, spectrum->remedy_seconds));
    if (spectrum->count > MOST_ROWS)
        report->remark = ckn_format(ctx,
                                    "The table lists only ranks that are 0.5%% apart; the JSON and "
                                    "the saved array have all.\n%s",
                                    report->remark ? report->remark : "");
}

static void add_sampled_facts(ckn_report *report, const ckn_spectrum *spectrum)
{
    ckn_ctx *ctx = report->ctx;
    const int clear = resolved(spectrum);
    report->headline = ckn_format(ctx, "estimated eigenvalues, whose sum E K(x, x) is %s",
                                  ckn_value_words(ctx, spectrum->trace, SHOWN_DIGITS));
    ckn_report_fact(report, CKN_SUPPORTING, "kind",
                    "estimates from %d signals, by the route \"sampling\"",
                    spectrum->sampled->samples);
    if (spectrum->sampled->whole) {
        ckn_report_fact(
            report, CKN_SUPPORTING, "noise",
            "none on these signals, which were all used; for others of their kind, only "
            "the largest eigenvalues hold");
    } else {
        ckn_report_fact(report, CKN_SUPPORTING, "noise",
                        "it hides the eigenvalues under %s, and %d stand above that. Sampling "
                        "spreads equal ones apart, and tends to raise the largest",
                        ckn_cell_text(ctx, ckn_power_of_ten(spectrum->log10_hidden, 2)), clear);
        report->remark = "Estimates end where the noise of sampling hides the eigenvalues.\n";
    }

    double held = 0;
    for (int i = 0; i < clear; i++)
        held += spectrum->eigenvalues[i]->energy;
    if (spectrum->energy > 0)
        ckn_report_fact(
            report, CKN_LEADING, "f",
            "its mean square is about %.3g, and the largest %d eigenvalues hold %.0f%% of it",
            spectrum->energy, clear, 100 * held / spectrum->energy);
    ckn_add_sampling_facts(report, spectrum->sampled);
}

void ckn_report_kernel_spectrum(ckn_report *report, const ckn_spectrum *spectrum, bool has_function,
                                const char *remedy)
{
    ckn_ctx *ctx = report->ctx;
    if (!spectrum || !ckn_ok(ctx))
        return;

    report->domain = ckn_warped_domain(ctx, spectrum->domain, spectrum->warped);
    report->summary =
        ckn_format(ctx, "Trace %s", ckn_value_words(ctx, spectrum->trace, SUMMARY_DIGITS));
    report->compared = "trace";
    if (report->forms.json || !report->forms.without_array)
        report->saved = saved_rows(ctx, spectrum);
    ckn_report_save(report, report->saved);
    if (spectrum->sampled)
        add_sampled_facts(report, spectrum);
    else
        add_exact_facts(report, spectrum, remedy);
    if (report->forms.json)
        add_json(report, spectrum, has_function);

    add_table(report, spectrum, has_function);
    add_charts(report, spectrum, has_function);
    ckn_report_say_table(report);
    ckn_report_draw_charts(report);
}
