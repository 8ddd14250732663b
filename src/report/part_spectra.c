#include "report/part_spectra.h"
#include "kernel/cancellation.h"
#include "operator/filter.h"
#include "report/kernel_spectrum.h"

#include <float.h>
#include <math.h>

enum { INDEX, VALUE, EXTRA }; /* a layer's table; the last is a multiplicity or a relative error */
enum { SHOWN_DIGITS = 8, GRAM_DIGITS = 10 };

static const char *const INDICES[] = {"frequency", "frequency", "degree"};
static const char *const VALUES[] = {"gain", "singular value", "eigenvalue"};

static ckn_mat rows_of(ckn_ctx *ctx, ckn_layer layer, ckn_spectrum_request request)
{
    if (request.kind == CKN_SPECTRUM_PATCH)
        return ckn_kernel_spectrum(ctx, layer.kernel,
                                   request.dimension ? request.dimension : layer.patch.size,
                                   request.degrees);
    if (request.kind == CKN_SPECTRUM_FILTER)
        return ckn_filter_spectrum(ctx, layer.pool, layer.length);
    return ckn_interaction_spectrum(ctx, layer.pool, layer.length, layer.stride);
}

ckn_table *ckn_layer_spectrum(ckn_ctx *ctx, ckn_layer layer, ckn_spectrum_request request)
{
    const bool patch = request.kind == CKN_SPECTRUM_PATCH;
    const ckn_mat rows = rows_of(ctx, layer, request);
    ckn_table *table = CKN_TABLE(ctx, INDICES[request.kind], VALUES[request.kind],
                                 patch ? "multiplicity" : "relative error");
    for (int k = 0; k < rows.rows; k++) {
        const double error = patch ? 0 : CKN_AT(rows, k, 1);
        const int digits = (int)fmax(1, fmin(SHOWN_DIGITS, -log10(error)));
        CKN_PUT(table, ckn_whole(k),
                error < 1 ? ckn_power_of_ten(CKN_AT(rows, k, patch ? CKN_SPHERE_LOG10 : 0), digits)
                          : ckn_no_value(CKN_CAVEAT_ROUNDING),
                ckn_whole(CKN_AT(rows, k, 1)));
    }
    return table;
}

ckn_axes ckn_spectrum_axes(ckn_spectrum_kind kind, const char *title)
{
    static const char *const labels[] = {"gain |ĥ|", "singular value of E", "eigenvalue"};
    return (ckn_axes){title,
                      kind == CKN_SPECTRUM_PATCH ? "degree of the harmonic"
                                                 : "frequency (cycles per signal)",
                      labels[kind], CKN_LINEAR, CKN_EXPONENTS};
}

/* A filter's zero is a gap in its curve. A kernel may lack every other degree. */
void ckn_draw_layer_spectrum(ckn_figure *figure, const ckn_table *spectrum, ckn_spectrum_kind kind,
                             const char *label)
{
    ckn_mat points = ckn_mat_new(figure->ctx, ckn_table_rows(spectrum), 2);
    ckn_caveats *caveats = CKN_NEW(figure->ctx, ckn_caveats, points.rows);
    points.rows = 0;
    for (int k = 0; caveats && k < ckn_table_rows(spectrum); k++) {
        const ckn_cell value = ckn_table_at(spectrum, k, VALUE);
        if (kind == CKN_SPECTRUM_PATCH && isinf(value.number))
            continue;
        CKN_AT(points, points.rows, 0) = k;
        CKN_AT(points, points.rows, 1) = ckn_cell_log10(value);
        caveats[points.rows++] = value.caveats;
    }

    ckn_series *series = ckn_figure_series(figure, label, CKN_MARKED_LINES, points);
    if (series)
        series->caveats = caveats;
}

static json_t *layer_json(const ckn_table *spectrum, ckn_spectrum_kind kind)
{
    json_t *entries = json_array();
    for (int k = 0; k < ckn_table_rows(spectrum); k++) {
        const double exponent = ckn_cell_log10(ckn_table_at(spectrum, k, VALUE));
        json_array_append_new(
            entries,
            json_pack("{si so so so}", INDICES[kind], k, "value", ckn_json_power_of_ten(exponent),
                      "log10_value", ckn_json_real(exponent),
                      kind == CKN_SPECTRUM_PATCH ? "multiplicity" : "relative_error",
                      ckn_json_real(ckn_table_at(spectrum, k, EXTRA).number)));
    }
    return entries;
}

/* Returns rows of layer, index, value and its log10. A value under rounding is 0 there, without a
 * logarithm. */
static ckn_mat add_layer(ckn_report *report, const ckn_table *spectrum, int number)
{
    const ckn_mat rows = ckn_mat_new(report->ctx, ckn_table_rows(spectrum), 4);
    for (int k = 0; k < rows.rows; k++) {
        const ckn_cell value = ckn_table_at(spectrum, k, VALUE);
        const ckn_cell cells[] = {ckn_whole(number), ckn_whole(k), value,
                                  ckn_table_at(spectrum, k, EXTRA)};
        double saved[] = {number, k, value.kind == CKN_CELL_NONE ? 0 : ckn_cell_saved(value),
                          ckn_cell_log10(value)};
        ckn_table_put(report->table, ckn_table_columns(report->table), cells);
        ckn_mat_put(report->ctx, rows, k, 0, (ckn_mat){1, CKN_LENGTH(saved), saved});
    }
    return rows;
}

typedef struct {
    int count;
    ckn_layer layers[CKN_MAX_LAYERS];
    ckn_spectrum_request request;
} layers_case;

static void view_layer_spectra(ckn_report *report, const void *subject)
{
    static const char *const titles[] = {"Spectrum of the pooling", "Singular values of E",
                                         "Spectrum on the sphere"};
    ckn_ctx *ctx = report->ctx;
    const layers_case *c = subject;
    const ckn_spectrum_kind kind = c->request.kind;
    const ckn_axes axes = ckn_spectrum_axes(kind, titles[kind]);
    json_t *list = json_array();
    ckn_json_set(report->json, "spectra", list);
    report->table = CKN_TABLE(ctx, "layer", INDICES[kind], VALUES[kind]);
    if (kind == CKN_SPECTRUM_PATCH)
        ckn_table_add_column(report->table, "multiplicity");
    const ckn_chart chart = ckn_chart_of(axes, 1 + INDEX, 1 + VALUE);
    ckn_report_add_chart(report, c->count > 1 ? ckn_chart_grouped(chart, 0) : chart);

    ckn_figure_panel(report->figure, axes);
    for (int l = 0; l < c->count && ckn_ok(ctx); l++) {
        const char *name = kind == CKN_SPECTRUM_PATCH ? ckn_kernel_text(c->layers[l].kernel)
                                                      : ckn_filter_text(c->layers[l].pool);
        const ckn_table *spectrum = ckn_layer_spectrum(ctx, c->layers[l], c->request);
        report->saved.rows =
            ckn_mat_stack(ctx, report->saved.rows, add_layer(report, spectrum, l + 1));
        ckn_draw_layer_spectrum(report->figure, spectrum, kind,
                                ckn_format(ctx, "layer %d: %s", l + 1, name));
        json_array_append_new(list, json_pack("{si ss so}", "layer", l + 1, "name", name, "values",
                                              layer_json(spectrum, kind)));
    }
    ckn_report_save(report, report->saved);
    ckn_report_say_table(report);
}

const ckn_result *ckn_result_of_layer_spectra(ckn_ctx *ctx, const ckn_arch *arch,
                                              ckn_spectrum_kind kind, int dimension, int degrees)
{
    if (ckn_given(ctx, arch, "architecture") && (unsigned)kind > CKN_SPECTRUM_PATCH)
        ckn_fail(ctx, CKN_ERR_INPUT, "there is no spectrum of kind %d; use a ckn_spectrum_kind",
                 (int)kind);

    layers_case c = {.count = ckn_arch_depth(arch), .request = {kind, dimension, degrees}};
    for (int l = 0; l < c.count; l++)
        c.layers[l] = ckn_arch_layer(arch, l);
    return ckn_result_new(ctx, arch, view_layer_spectra, &c, sizeof c);
}

const ckn_result *ckn_result_of_patch_spectra(ckn_ctx *ctx, int count, const ckn_layer *layers,
                                              int dimension, int degrees)
{
    layers_case c = {.count = count, .request = {CKN_SPECTRUM_PATCH, dimension, degrees}};
    for (int l = 0; l < count; l++)
        c.layers[l] = layers[l];
    return ckn_result_new(ctx, NULL, view_layer_spectra, &c, sizeof c);
}

static double rounding_level(ckn_mat eigenvalues)
{
    return eigenvalues.cols * DBL_EPSILON * ckn_mat_max(eigenvalues);
}

static void draw_above(ckn_figure *figure, const char *label, ckn_mat eigenvalues, double level)
{
    const ckn_mat shares = ckn_mat_copy(figure->ctx, eigenvalues);
    double trace = 0;
    for (int i = 0; i < shares.cols; i++)
        trace += shares.data[i];

    int shown = 0;
    while (shown < shares.cols && shares.data[shown] > level)
        shares.data[shown++] /= trace;
    ckn_figure_values(figure, label, CKN_LINES, (ckn_mat){1, shown, shares.data}, 1);
}

void ckn_draw_decay(ckn_figure *figure, const char *label, ckn_mat eigenvalues)
{
    draw_above(figure, label, eigenvalues, rounding_level(eigenvalues));
}

typedef struct {
    ckn_mat gram;
    double entry_error; /* beyond plain rounding, relative to the root of K(x, x) K(y, y) */
} gram_case;

static void view_gram_spectrum(ckn_report *report, const void *subject)
{
    const gram_case *c = subject;
    const ckn_mat values = ckn_mat_eigenvalues(report->ctx, c->gram);

    /* Such errors have a Frobenius norm of at most that share of the trace, and by Weyl's
     * inequality move no eigenvalue further. */
    double level = rounding_level(values);
    for (int i = 0; i < values.cols; i++)
        level += c->entry_error * values.data[i];

    report->table = CKN_TABLE(report->ctx, "rank", "eigenvalue");
    for (int i = 0; i < values.cols; i++) {
        const double digits = log10(fabs(values.data[i]) / level);
        ckn_cell value = ckn_real(values.data[i], (int)fmax(1, fmin(GRAM_DIGITS, digits)));
        value.caveats = values.data[i] > level ? 0 : CKN_CAVEAT_ROUNDING;
        CKN_PUT(report->table, ckn_whole(i + 1), value);
    }
    report->saved = ckn_saved_table(report->ctx, report->table);
    report->array = (ckn_array){1, {values.cols}, values.data, NULL};
    ckn_json_set(report->json, "instruction_set", json_string(ckn_instruction_set()));
    ckn_json_set(report->json, "eigenvalues", ckn_json_row(values));
    ckn_json_set(report->json, "rounding_level", ckn_json_real(level));
    ckn_report_say_table(report);

    ckn_axes axes = {"Spectrum of the Gram matrix", "rank", "eigenvalue", CKN_LOGARITHMIC,
                     CKN_LOGARITHMIC};
    ckn_report_add_chart(report, ckn_chart_of(axes, 0, 1));
    axes.y_label = "eigenvalue / trace";
    ckn_figure_panel(report->figure, axes);
    draw_above(report->figure, NULL, values, level);
}

const ckn_result *ckn_result_of_gram_spectrum(ckn_ctx *ctx, const ckn_arch *arch, ckn_mat gram)
{
    const gram_case c = {gram, 0};
    return ckn_result_new(ctx, arch, view_gram_spectrum, &c, sizeof c);
}

const ckn_result *ckn_result_of_ntk_spectrum(ckn_ctx *ctx, const ckn_arch *arch, ckn_mat gram)
{
    ckn_given(ctx, arch, "architecture");
    const gram_case c = {gram, ckn_entry_error(arch, CKN_GRAM_TANGENT)};
    return ckn_result_new(ctx, arch, view_gram_spectrum, &c, sizeof c);
}

typedef struct {
    const ckn_spectrum *spectrum;
    bool has_function;
} spectrum_case;

static void view_spectrum(ckn_report *report, const void *subject)
{
    const spectrum_case *c = subject;
    ckn_report_kernel_spectrum(report, c->spectrum, c->has_function,
                               ckn_remedy_words(report->ctx, CKN_SETTING_DIGITS));
}

const ckn_result *ckn_result_of_spectrum(ckn_ctx *ctx, const ckn_arch *arch,
                                         const ckn_alphabet *alphabet, const ckn_function *f,
                                         const ckn_norm_options *options)
{
    const spectrum_case c = {ckn_spectrum_of(ctx, arch, alphabet, f, options), f != NULL};
    return ckn_result_new(ctx, arch, view_spectrum, &c, sizeof c);
}
