#include "scoring.h"

/* The same patches, kernels and strides, with dirac for every filter. */
static const ckn_arch *without_filters(ckn_ctx *ctx, const ckn_arch *arch)
{
    const char *texts[CKN_MAX_LAYERS] = {0};
    for (int l = 0; l < ckn_arch_depth(arch); l++) {
        ckn_layer layer = ckn_arch_layer(arch, l);
        layer.pool = ckn_filter_parse(ctx, "dirac");
        texts[l] = ckn_layer_text(ctx, layer);
    }
    return ckn_arch_parse(ctx, ckn_arch_length(arch), ckn_arch_depth(arch), texts);
}

static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    enum { MOST_SIZES = 8, FEWEST = 12 };
    const int all = in->train.signals.count;
    const ckn_arch *arch =
        in->depth ? ckn_arch_parse(ctx, in->train.signals.length, in->depth, in->layers)
                  : layers(ctx, fitting_length(ctx, in->train.signals, 10),
                           paper_layer(ctx, 3, "exp", 2), paper_layer(ctx, 3, "exp", 5), NULL);
    const ckn_arch *archs[] = {arch, without_filters(ctx, arch)};
    int sizes = 1;
    while (sizes < MOST_SIZES && all >> sizes >= FEWEST)
        sizes++;
    const ckn_mat curves[] = {ckn_mat_new(ctx, sizes, 2), ckn_mat_new(ctx, sizes, 2)};
    out->table = ckn_table_new(ctx, "examples\twith pooling\twithout");
    out->caption = score_name(in);
    for (int i = 0; i < sizes; i++) {
        const int examples = all >> (sizes - 1 - i);
        const char *row = ckn_format(ctx, "%d", examples);
        for (int a = 0; a < COUNT(archs); a++) {
            const double value = score(ctx, in, archs[a], examples, (ckn_fit_options){0});
            set_point(curves[a], i, examples, value);
            row = ckn_format(ctx, "%s\t%s", row, score_cell(ctx, in, value));
        }
        ckn_table_add(out->table, row);
    }
    ckn_figure_panel(out->figure,
                     (ckn_axes){"Learning with and without pooling", "training examples",
                                score_name(in), CKN_LOGARITHMIC, CKN_LINEAR});
    ckn_figure_series(out->figure, "with pooling", CKN_MARKED_LINES, curves[0]);
    ckn_figure_series(out->figure, "dirac filters", CKN_MARKED_LINES, curves[1]);
}

const experiment learning_curves = {
    "learning-curves", "Accuracy against the number of examples, with and without pooling", run,
    NEEDS_LABELS, true};
