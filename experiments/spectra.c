/* The spectra of pooling filters, of E_pq and of patch kernels. */
#include "views.h"

enum { N = 64, DEGREES = 21 };

static void add_curves(ckn_ctx *ctx, experiment_output *out, spectrum_kind kind, const char *title,
                       const char *const *names, int count, int dimension)
{
    if (!out->table)
        out->table = ckn_table_new(
            ctx, kind == SPECTRUM_PATCH ? "panel\tkernel\tdegree 0\tdegree 10\tdegree 20"
                                        : "panel\tfilter\tfrequency 0\tfrequency 16\tfrequency 32");
    view_spectrum_panel(out->figure, kind, title);
    for (int i = 0; i < count; i++) {
        const char *layer =
            ckn_format(ctx, "%s=%s", kind == SPECTRUM_PATCH ? "kernel" : "pool", names[i]);
        const ckn_mat rows =
            view_spectrum(ctx, out->figure, kind, names[i],
                          ckn_arch_layer(layers(ctx, N, layer, NULL, NULL), 0), dimension, DEGREES);
        if (rows.data)
            ckn_table_add(out->table,
                          ckn_format(ctx, "%s\t%s\t%s\t%s\t%s", title, names[i],
                                     from_log10(ctx, CKN_AT(rows, 0, 1), 4),
                                     from_log10(ctx, CKN_AT(rows, rows.rows / 2, 1), 4),
                                     from_log10(ctx, CKN_AT(rows, rows.rows - 1, 1), 4)));
    }
}

static void pooling(ckn_ctx *ctx, experiment_output *out, spectrum_kind kind)
{
    static const char *const finite[] = {"dirac", "box:4", "ckn:2", "ckn:5"};
    static const char *const gaussian[] = {"gauss:0.5", "gauss:1", "gauss:1.5", "gauss:2"};
    add_curves(ctx, out, kind, "Short filters", finite, COUNT(finite), 0);
    add_curves(ctx, out, kind, "Gaussian filters", gaussian, COUNT(gaussian), 0);
}

static void run_filters(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    (void)in;
    pooling(ctx, out, SPECTRUM_FILTER);
}

static void run_interactions(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    (void)in;
    pooling(ctx, out, SPECTRUM_INTERACTION);
}

static void run_patches(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    static const char *const kernels[] = {"relu", "exp:0.6", "exp:0.3", "poly:4"};
    (void)in;
    add_curves(ctx, out, SPECTRUM_PATCH, "Patches of dimension 3", kernels, COUNT(kernels), 3);
    add_curves(ctx, out, SPECTRUM_PATCH, "Patches of dimension 9", kernels, COUNT(kernels), 9);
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
