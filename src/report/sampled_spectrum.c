/* Eigenvalues that were estimated from random signals. Its table, charts and array have the columns
 * of an exact spectrum, so that a comparison can hold both. */
#include "report/views.h"

#include <math.h>

enum { SHOWN_DIGITS = 3 };

/* How many stand above the noise of sampling. */
static int resolved(const ckn_spectrum *spectrum)
{
    int count = 0;
    while (count < spectrum->count &&
           spectrum->eigenvalues[count]->log10_value > spectrum->log10_hidden)
        count++;
    return count;
}

static ckn_value estimate(ckn_value value)
{
    value.caveats |= CKN_CAVEAT_ESTIMATE;
    return value;
}

/* Noise raises the largest eigenvalue, so where it hides them all, that one is shown as a limit. */
static void add_table(ckn_report *report, const ckn_spectrum *spectrum, bool has_function)
{
    const ckn_value none = ckn_no_value(0);
    report->table = CKN_TABLE(report->ctx, "rank", "eigenvalue", "times", "frequency", "degree",
                              "leading term");
    if (has_function) {
        ckn_table_add_column(report->table, "share of f");
        ckn_table_add_column(report->table, "share left");
    }

    const int clear = resolved(spectrum);
    double left = spectrum->energy > 0;
    for (int i = 0; i < ckn_min(ckn_max(clear, 1), spectrum->count); i++) {
        const ckn_eigenvalue *e = spectrum->eigenvalues[i];
        const double share = spectrum->energy > 0 ? e->energy / spectrum->energy : 0;
        ckn_value value = estimate(ckn_power_of_ten(e->log10_value, SHOWN_DIGITS));
        value.caveats |= clear == 0 ? CKN_CAVEAT_UPPER_BOUND : 0;
        left = fmax(0, left - share);
        CKN_PUT(report->table, ckn_whole(i + 1), value, none, none, none, none);
        if (has_function)
            CKN_PUT(report->table, estimate(ckn_fixed(share, SHOWN_DIGITS)),
                    estimate(ckn_fixed(left, SHOWN_DIGITS)));
    }
}

/* The columns of an exact spectrum, and then the caveats. */
enum { SAVED_VALUE, SAVED_LOG10, SAVED_ENERGY = 5, SAVED = 7 };

static ckn_mat saved_rows(ckn_ctx *ctx, const ckn_spectrum *spectrum)
{
    const ckn_mat rows = ckn_mat_new(ctx, spectrum->count, SAVED);
    const int clear = resolved(spectrum);
    for (int i = 0; i < rows.rows; i++) {
        const ckn_eigenvalue *e = spectrum->eigenvalues[i];
        const ckn_caveats caveats = CKN_CAVEAT_ESTIMATE | (i < clear ? 0 : CKN_CAVEAT_ROUNDING);
        double entries[SAVED] = {
            pow(10, e->log10_value), e->log10_value, 0, NAN, NAN, e->energy, caveats};
        ckn_mat_put(ctx, rows, i, 0, (ckn_mat){1, SAVED, entries});
    }
    return rows;
}

static void add_json(ckn_report *report, const ckn_spectrum *spectrum, bool has_function)
{
    ckn_ctx *ctx = report->ctx;
    const ckn_mat rows = report->saved;
    json_t *json = report->json;
    ckn_json_set(json, "eigenvalues",
                 ckn_json_row(ckn_mat_block(ctx, rows, 0, SAVED_VALUE, rows.rows, 1)));
    ckn_json_set(json, "log10_eigenvalues",
                 ckn_json_row(ckn_mat_block(ctx, rows, 0, SAVED_LOG10, rows.rows, 1)));
    ckn_json_set(json, "estimated", json_true());
    ckn_json_set(json, "resolved", json_integer(resolved(spectrum)));
    ckn_sampled_add_json(json, spectrum->sampled);
    ckn_json_set(json, "log10_trace", ckn_json_real(spectrum->log10_trace));
    ckn_json_set(json, "complete", json_false());
    ckn_json_set(json, "log10_hidden", ckn_json_real(spectrum->log10_hidden));
    ckn_json_set(json, "certified", json_false());
    ckn_json_set(json, "route", json_string("sampling"));
    ckn_json_set(json, "domain", json_string(spectrum->domain));
    ckn_json_set(json, "words", json_integer(spectrum->words));
    ckn_json_set(json, "bits", json_integer(spectrum->bits));
    if (has_function) {
        ckn_json_set(json, "energies",
                     ckn_json_row(ckn_mat_block(ctx, rows, 0, SAVED_ENERGY, rows.rows, 1)));
        ckn_json_set(json, "energy", ckn_json_real(spectrum->energy));
        ckn_json_set(json, "energy_outside", NULL);
    }
}

static const char *noise_words(ckn_ctx *ctx, const ckn_spectrum *spectrum)
{
    if (spectrum->sampled->whole)
        return "none on these signals, which were all used; for others of their kind, only the "
               "largest eigenvalues hold";
    return ckn_format(ctx,
                      "it hides the eigenvalues under %s, and %d stand above that. Sampling "
                      "spreads equal ones apart, and tends to raise the largest",
                      ckn_value_text(ctx, ckn_power_of_ten(spectrum->log10_hidden, 2)),
                      resolved(spectrum));
}

static void add_summary(ckn_report *report, const ckn_spectrum *spectrum, bool has_function)
{
    ckn_ctx *ctx = report->ctx;
    const int clear = resolved(spectrum);
    ckn_text_add(&report->text, "On %s: estimated eigenvalues, whose sum E K(x, x) is about %s\n",
                 spectrum->domain, ckn_sampled_trace_words(ctx, spectrum->sampled));
    ckn_say_item(report, "kind",
                 ckn_format(ctx, "estimates from %d signals, by the route \"sampling\"",
                            spectrum->sampled->samples));
    ckn_say_item(report, "noise", noise_words(ctx, spectrum));

    double held = 0;
    for (int i = 0; i < clear; i++)
        held += spectrum->eigenvalues[i]->energy;
    if (has_function && spectrum->energy > 0)
        ckn_say_item(
            report, "f",
            ckn_format(
                ctx,
                "its mean square is about %.3g, and the largest %d eigenvalues hold %.0f%% of it",
                spectrum->energy, clear, 100 * held / spectrum->energy));
    ckn_say_refusal(report, spectrum->sampled);
    ckn_text_add(&report->text, "\n");
}

void ckn_report_sampled_spectrum(ckn_report *report, const ckn_spectrum *spectrum,
                                 bool has_function)
{
    ckn_ctx *ctx = report->ctx;
    if (!ckn_ok(ctx))
        return;

    report->domain = spectrum->domain;
    report->saved = saved_rows(ctx, spectrum);
    report->array = ckn_array_of(report->saved);
    report->headline =
        ckn_format(ctx, "Trace about %s",
                   ckn_value_text(ctx, ckn_power_of_ten(spectrum->log10_trace, SHOWN_DIGITS)));
    if (!spectrum->sampled->whole)
        report->remark = "Estimates end where the noise of sampling hides the eigenvalues.\n";
    add_table(report, spectrum, has_function);
    ckn_add_spectrum_charts(report, spectrum, has_function);

    if (report->forms.json)
        add_json(report, spectrum, has_function);
    if (report->forms.text)
        add_summary(report, spectrum, has_function);
    ckn_report_say_table(report);
    ckn_report_draw_charts(report);
}
