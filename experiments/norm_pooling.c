#include "experiments.h"

static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    enum { N = 64, WIDTHS = 12 };
    static const char *const weights[][2] = {{"one position", "u==0"},
                                             {"8 cycles", "cos(2*pi*8*u/n)*sqrt(2/n)"},
                                             {"2 cycles", "cos(2*pi*2*u/n)*sqrt(2/n)"}};
    (void)in;
    out->table = CKN_TABLE(ctx, "weights", "sigma", "squared norm");
    ckn_table *points = CKN_TABLE(ctx, "weights", "sigma", "squared norm");
    for (int w = 0; w < CKN_LENGTH(weights); w++)
        for (int i = 0; i < WIDTHS; i++) {
            const double sigma = 0.25 * (i + 1);
            const ckn_arch *arch =
                layers(ctx, N, ckn_format(ctx, "pool=gauss:%g", sigma), NULL, NULL);
            const ckn_cell row[] = {
                ckn_word(weights[w][0]), ckn_real(sigma, 6),
                norm_cell(ctx, arch, ckn_function_of_weight_formula(ctx, weights[w][1]))};
            ckn_table_put(points, CKN_LENGTH(row), row);
            if (sigma == floor(sigma))
                ckn_table_put(out->table, CKN_LENGTH(row), row);
        }

    const ckn_axes axes = {"Rough weights, ‖W‖ = 1", "pooling width σ (samples)", "squared norm",
                           CKN_LINEAR, CKN_EXPONENTS};
    ckn_chart chart = ckn_chart_grouped(ckn_chart_of(axes, 1, 2), 0);
    ckn_chart_draw_rows(out->figure, &chart, points, 0, WIDTHS);
    chart.axes.title = "Sinusoidal weights, ‖W‖ = 1";
    ckn_chart_draw_rows(out->figure, &chart, points, WIDTHS, 2 * WIDTHS);
}

const experiment norm_pooling = {.name = "norm-pooling",
                                 .summary =
                                     "Norm against pooling width, for rough and for smooth weights",
                                 .run = run};
