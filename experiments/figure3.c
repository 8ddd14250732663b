#include "report/part_spectra.h"
#include "scoring.h"

static void add_decay(ckn_ctx *ctx, experiment_output *out, ckn_signals x, const char *name,
                      int stride, const char *first, const char *second, const char *third)
{
    const int length = fitting_length(ctx, x, stride);
    const ckn_mat gram = ckn_gram(ctx, layers(ctx, length, first, second, third), CKN_GRAM_KERNEL,
                                  ckn_signals_resample(ctx, x, length), NULL);
    const ckn_mat values = ckn_mat_eigenvalues(ctx, gram);
    ckn_draw_decay(out->figure, name, values);

    double trace = 0;
    for (int i = 0; i < values.cols; i++)
        trace += values.data[i];
    int needed = 0;
    for (double sum = 0; needed < values.cols && sum < 0.99 * trace; needed++)
        sum += values.data[needed];
    CKN_PUT(out->table, ckn_word(name), ckn_whole(needed), ckn_whole(values.cols));
}

static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    enum { MOST_SIGNALS = 1000 }; /* as in the paper */
    const ckn_signals x = subset(ctx, in->train, MOST_SIGNALS, NULL).signals;
    const char *by_two = paper_layer(ctx, 3, "exp:0.6", 2);
    const char *by_five = paper_layer(ctx, 3, "exp:0.6", 5);
    ckn_axes axes = {"By depth [and pooling sizes]", "rank", "eigenvalue / trace", CKN_LOGARITHMIC,
                     CKN_LOGARITHMIC};
    out->table =
        CKN_TABLE(ctx, "architecture", "eigenvalues that hold 99% of the trace", "signals");
    ckn_figure_panel(out->figure, axes);
    add_decay(ctx, out, x, "1 layer [8]", 8, paper_layer(ctx, 3, "exp:0.6", 8), NULL, NULL);
    add_decay(ctx, out, x, "2 layers [2, 5]", 10, by_two, by_five, NULL);
    add_decay(ctx, out, x, "2 layers, patch 5", 10, by_two, paper_layer(ctx, 5, "exp:0.6", 5),
              NULL);
    add_decay(ctx, out, x, "3 layers [2, 2, 2]", 8, by_two, by_two, by_two);
    axes.title = "Two layers, with and without a filter";
    ckn_figure_panel(out->figure, axes);
    add_decay(ctx, out, x, "Gaussian pooling", 10, by_two, by_five, NULL);
    add_decay(ctx, out, x, "strided pooling", 10, "patch=3,kernel=exp:0.6,stride=2",
              "patch=3,kernel=exp:0.6,stride=5", NULL);
}

const experiment figure3 = {
    .name = "figure3",
    .summary =
        "Bietti's Figure 3 in 1D: eigenvalue decay by depth, and Gaussian against strided pooling",
    .run = run,
    .needs = NEEDS_SIGNALS};
