/* The feature map of signals, laid out as a decomposition is. */
#include "report/result.h"

typedef struct {
    ckn_array features;
    bool is_explicit;
} features_case;

static void view_features(ckn_report *report, const void *subject)
{
    const features_case *c = subject;
    const int *shape = c->features.shape;
    report->array = c->features;
    ckn_json_set(report->json, "explicit", json_boolean(c->is_explicit));
    ckn_text_add(&report->text, "Features of %d signals, with %d channels and %d positions\n",
                 shape[0], shape[1], shape[2]);

    ckn_figure_image(report->figure,
                     (ckn_axes){.title = "The features",
                                .x_label = "channel after channel, position fastest",
                                .y_label = "row of the file"},
                     "value", (ckn_mat){shape[0], shape[1] * shape[2], c->features.data}, 0);
}

const ckn_result *ckn_result_of_features(ckn_ctx *ctx, const ckn_arch *arch, ckn_signals x)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_signals y = ckn_feature_map(ctx, arch, x);
    const ckn_mat features = ckn_mat_new(ctx, y.count, y.channels * y.length);
    for (int i = 0; i < features.rows; i++)
        for (int w = 0; w < y.length; w++)
            for (int c = 0; c < y.channels; c++)
                CKN_AT(features, i, c * y.length + w) = CKN_AT(ckn_signal(y, i), w, c);
    if (!ckn_scope_keep(ctx, scope, features).data)
        return NULL;

    const int layer = ckn_explicit_layers(arch, x.channels);
    const features_case c = {{3, {y.count, y.channels, y.length}, features.data, NULL},
                             layer == ckn_arch_depth(arch)};
    if (!c.is_explicit)
        ckn_note(ctx,
                 "%s in layer %d has too many features to list, so these only factor the kernel on "
                 "the given signals: their inner products are K, but they pair neither with those "
                 "of another run nor with a decomposition",
                 ckn_kernel_text(ckn_arch_layer(arch, layer).kernel), layer + 1);
    return ckn_result_new(ctx, arch, view_features, &c, sizeof c);
}
