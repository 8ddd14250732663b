#include "experiments.h"

static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    enum { N = 64, WIDTHS = 12 };
    static const char *const weights[][2] = {{"one position", "u==0"},
                                             {"8 cycles", "cos(2*pi*8*u/n)*sqrt(2/n)"},
                                             {"2 cycles", "cos(2*pi*2*u/n)*sqrt(2/n)"}};
    (void)in;
    out->table = ckn_table_new(ctx, "weights\tsigma\tsquared norm");
    for (int w = 0; w < COUNT(weights); w++) {
        const ckn_mat values = ckn_formula_on_grid(ctx, weights[w][1], N, 1);
        const ckn_mat points = ckn_mat_new(ctx, WIDTHS, 2);
        for (int i = 0; i < WIDTHS; i++) {
            const double sigma = 0.25 * (i + 1);
            const ckn_arch *arch =
                layers(ctx, N, ckn_format(ctx, "pool=gauss:%g", sigma), NULL, NULL);
            const char *cell =
                norm_point(ctx, points, i, sigma,
                           ckn_norm_of_weights(ctx, arch, values, (ckn_norm_request){0}));
            if (i % 4 == 3)
                ckn_table_add(out->table,
                              ckn_format(ctx, "%s\t%g\t%s", weights[w][0], sigma, cell));
        }
        if (w < 2)
            ckn_figure_panel(out->figure,
                             (ckn_axes){w ? "Smooth weights of size 1" : "Rough weights of size 1",
                                        "pooling width σ (samples)", "squared norm", CKN_LINEAR,
                                        CKN_EXPONENTS});
        ckn_figure_series(out->figure, weights[w][0], CKN_MARKED_LINES, points);
    }
}

const experiment norm_pooling = {.name = "norm-pooling",
                                 .summary =
                                     "Norm against pooling width, for rough and for smooth weights",
                                 .run = run};
