#include "scoring.h"

#include <string.h>

/* The same patches, kernels and strides, with dirac for every filter. */
static const ckn_arch *without_filters(ckn_ctx *ctx, const ckn_arch *arch)
{
    ckn_layer plain[CKN_MAX_LAYERS];
    for (int l = 0; l < ckn_arch_depth(arch); l++) {
        plain[l] = ckn_arch_layer(arch, l);
        plain[l].pool = NULL;
    }
    return ckn_arch_new(ctx, ckn_arch_length(arch), ckn_arch_depth(arch), plain);
}

static bool has_filters(const ckn_arch *arch)
{
    bool found = false;
    for (int l = 0; l < ckn_arch_depth(arch); l++)
        found |= strcmp(ckn_filter_text(ckn_arch_layer(arch, l).pool), "dirac") != 0;
    return found;
}

static const char *filters_of(ckn_ctx *ctx, const ckn_arch *arch)
{
    ckn_text text = ckn_text_new(ctx);
    for (int l = 0; l < ckn_arch_depth(arch); l++)
        ckn_text_add(&text, "%s%s", l > 0 ? ", then " : "",
                     ckn_filter_text(ckn_arch_layer(arch, l).pool));
    return ckn_text_bytes(&text).data;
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
    if (ckn_ok(ctx) && !has_filters(arch))
        ckn_note(ctx, "no layer has a filter, so the two curves are the same; give one a pool");

    int sizes = 1;
    while (sizes < MOST_SIZES && all >> sizes >= FEWEST)
        sizes++;

    out->table = CKN_TABLE(ctx, "examples", "with pooling", "without");
    out->caption = score_name(in);
    for (int i = 0; i < sizes; i++) {
        const int examples = all >> (sizes - 1 - i);
        CKN_PUT(out->table, ckn_whole(examples));
        for (int a = 0; a < CKN_LENGTH(archs); a++)
            CKN_PUT(out->table,
                    score_cell(in, score(ctx, in, archs[a], examples, (ckn_fit_options){0})));
    }

    const ckn_chart chart = {
        .axes = {"Learning with and without pooling", "training examples", score_name(in),
                 CKN_LOGARITHMIC, CKN_LINEAR},
        .count = 2,
        .curves = {{.y = 1, .label = filters_of(ctx, arch), .style = CKN_MARKED_LINES},
                   {.y = 2, .label = "no pooling filter", .style = CKN_MARKED_LINES}}};
    ckn_chart_draw(out->figure, &chart, out->table);
}

const experiment learning_curves = {
    .name = "learning-curves",
    .summary = "Accuracy against the number of examples, with and without pooling",
    .run = run,
    .needs = NEEDS_LABELS,
    .takes_layers = true};
