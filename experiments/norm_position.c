#include "experiments.h"

enum { N = 16, WIDTHS = 7 };

/* The second patch spans every distance, so that both functions are always in the space. */
static void sweep(ckn_ctx *ctx, experiment_output *out, int layer, const char *name,
                  const char *formula)
{
    const ckn_mat weights = ckn_formula_on_grid(ctx, formula, N, 2);
    const ckn_mat points = ckn_mat_new(ctx, WIDTHS, 2);
    for (int i = 0; i < WIDTHS; i++) {
        const double sigma = 0.3 + 0.2 * i;
        const char *filter = ckn_format(ctx, "pool=gauss:%g", sigma);
        const ckn_arch *arch = layers(
            ctx, N, layer == 1 ? filter : "pool=dirac",
            ckn_format(ctx, "patch=9,kernel=power:2,%s", layer == 2 ? filter : "pool=dirac"), NULL);
        const char *cell = norm_point(
            ctx, points, i, sigma, ckn_norm_of_weights(ctx, arch, weights, (ckn_norm_request){0}));
        if (i % (WIDTHS - 1) == 0)
            ckn_table_add(out->table, ckn_format(ctx, "A%d\t%s\t%g\t%s", layer, name, sigma, cell));
    }
    ckn_figure_series(out->figure, name, CKN_MARKED_LINES, points);
}

static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    (void)in;
    out->table = ckn_table_new(ctx, "pooling\tweights\tsigma\tsquared norm");
    for (int layer = 1; layer <= 2; layer++) {
        ckn_figure_panel(out->figure,
                         (ckn_axes){layer == 1 ? "A₁, before the product: both cost alike"
                                               : "A₂, after the product: only one pays",
                                    "pooling width σ (samples)", "squared norm", CKN_LINEAR,
                                    CKN_EXPONENTS});
        sweep(ctx, out, layer, "varies with u − v (relative)", "cos(2*pi*3*(u-v)/n)");
        sweep(ctx, out, layer, "varies with u + v (global)", "cos(2*pi*3*(u+v)/n)");
    }
}

const experiment norm_position = {
    .name = "norm-position",
    .summary = "Relative against global position: A₁ prices both, A₂ only the global one",
    .run = run};
