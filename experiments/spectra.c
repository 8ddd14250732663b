/* The spectra of pooling filters, of E_pq and of patch kernels. */
#include "experiments.h"
#include "report/part_spectra.h"

#include <string.h>

enum { N = 64, DEGREES = 21 };

static void add_curves(ckn_ctx *ctx, experiment_output *out, ckn_spectrum_kind kind,
                       const char *title, const char *const *names, int count, int dimension)
{
    const bool patch = kind == CKN_SPECTRUM_PATCH;
    if (!out->table)
        out->table = patch ? CKN_TABLE(ctx, "panel", "kernel", "degree 0", "degree 10", "degree 20")
                           : CKN_TABLE(ctx, "panel", "filter", "frequency 0", "frequency 16",
                                       "frequency 32");

    ckn_figure_panel(out->figure, ckn_spectrum_axes(kind, title));
    for (int i = 0; i < count; i++) {
        const ckn_arch *arch = layers(
            ctx, N, ckn_format(ctx, "%s=%s", patch ? "kernel" : "pool", names[i]), NULL, NULL);
        const ckn_table *spectrum = ckn_layer_spectrum(
            ctx, ckn_arch_layer(arch, 0), (ckn_spectrum_request){kind, dimension, DEGREES});
        const bool gaussian = strncmp(names[i], "gauss:", strlen("gauss:")) == 0;
        const char *label =
            gaussian ? ckn_format(ctx, "σ = %s", names[i] + strlen("gauss:")) : names[i];
        ckn_draw_layer_spectrum(out->figure, spectrum, kind, label);

        CKN_PUT(out->table, ckn_word(title), ckn_word(names[i]));
        for (int half = 0; half <= 2 && ckn_ok(ctx); half++) {
            ckn_cell value = ckn_table_at(spectrum, half * (ckn_table_rows(spectrum) - 1) / 2, 1);
            value.digits = ckn_min(value.digits, 4);
            CKN_PUT(out->table, value);
        }
    }
}

static void pooling(ckn_ctx *ctx, experiment_output *out, ckn_spectrum_kind kind)
{
    static const char *const finite[] = {"dirac", "box:4", "ckn:2", "ckn:5"};
    static const char *const gaussian[] = {"gauss:0.5", "gauss:1", "gauss:1.5", "gauss:2"};
    add_curves(ctx, out, kind, "Short filters", finite, CKN_LENGTH(finite), 0);
    add_curves(ctx, out, kind, "Gaussian filters", gaussian, CKN_LENGTH(gaussian), 0);
}

static void run_filters(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    (void)in;
    pooling(ctx, out, CKN_SPECTRUM_FILTER);
}

static void run_interactions(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    (void)in;
    pooling(ctx, out, CKN_SPECTRUM_INTERACTION);
}

static void run_patches(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    static const char *const kernels[] = {"relu", "exp:0.6", "exp:0.3", "poly:4"};
    (void)in;
    add_curves(ctx, out, CKN_SPECTRUM_PATCH, "Patches of dimension 3", kernels, CKN_LENGTH(kernels),
               3);
    add_curves(ctx, out, CKN_SPECTRUM_PATCH, "Patches of dimension 9", kernels, CKN_LENGTH(kernels),
               9);
}

const experiment filter_spectra = {
    .name = "filter-spectra",
    .summary = "The symbols of pooling filters, whose inverse squares price each frequency",
    .run = run_filters};
const experiment interaction_spectra = {
    .name = "interaction-spectra",
    .summary = "The singular values of E_pq, which fall far more slowly than those of A ⊗ A",
    .run = run_interactions};
const experiment patch_spectra = {.name = "patch-spectra",
                                  .summary = "The eigenvalues of patch kernels on the sphere",
                                  .run = run_patches};
