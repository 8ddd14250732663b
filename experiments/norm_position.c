#include "experiments.h"

enum { N = 16, WIDTHS = 7 };

/* The second patch spans every distance, so that both functions are always in the space. */
static void sweep(ckn_ctx *ctx, experiment_output *out, ckn_table *points, int layer,
                  const char *name, const char *formula)
{
    const ckn_function *f = ckn_function_of_weight_formula(ctx, formula);
    for (int i = 0; i < WIDTHS; i++) {
        const double sigma = (3 + 2 * i) / 10.0;
        const char *filter = ckn_format(ctx, "pool=gauss:%g", sigma);
        const ckn_arch *arch = layers(
            ctx, N, layer == 1 ? filter : "pool=dirac",
            ckn_format(ctx, "patch=9,kernel=power:2,%s", layer == 2 ? filter : "pool=dirac"), NULL);
        const ckn_cell norm = norm_cell(ctx, arch, f);
        CKN_PUT(points, ckn_word(name), ckn_real(sigma, 6), norm);
        if (i % (WIDTHS - 1) == 0)
            CKN_PUT(out->table, ckn_word(layer == 1 ? "A1" : "A2"), ckn_word(name),
                    ckn_real(sigma, 6), norm);
    }
}

static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    (void)in;
    out->table = CKN_TABLE(ctx, "pooling", "weights", "sigma", "squared norm");
    for (int layer = 1; layer <= 2; layer++) {
        ckn_table *points = CKN_TABLE(ctx, "weights", "sigma", "squared norm");
        sweep(ctx, out, points, layer, "varies with u − v (relative)", "cos(2*pi*3*(u-v)/n)");
        sweep(ctx, out, points, layer, "varies with u + v (global)", "cos(2*pi*3*(u+v)/n)");

        const ckn_axes axes = {
            layer == 1 ? "Pooling A₁, before the product" : "Pooling A₂, after the product",
            "pooling width σ (samples)", "squared norm", CKN_LINEAR, CKN_EXPONENTS};
        const ckn_chart chart = ckn_chart_grouped(ckn_chart_of(axes, 1, 2), 0);
        ckn_chart_draw(out->figure, &chart, points);
    }
}

const experiment norm_position = {
    .name = "norm-position",
    .summary = "Relative against global position: A₁ prices both, A₂ only the global one",
    .run = run};
