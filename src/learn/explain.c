/* Where a fitted model spends its norm. */
#include "kernel/split.h"
#include "learn/model.h"

#include <math.h>

/* The anchors' inner products at one offset of the patch. */
static ckn_mat offset_products(ckn_ctx *ctx, ckn_mat anchors, int index, int patch_size)
{
    const int width = anchors.cols / patch_size;
    const ckn_mat part = ckn_mat_block(ctx, anchors, 0, index * width, anchors.rows, width);
    return ckn_mul_nt(ctx, part, part);
}

/* At each position f = sum_a beta_a <z_a, .>^2, whose squared norm is
 * sum_ab beta_a beta_b (sum_p <z_a^p, z_b^p>)^2. */
static void add_distances(ckn_ctx *ctx, const ckn_arch *arch, ckn_mat anchors, ckn_mat moments,
                          ckn_mat by_distance)
{
    const ckn_layer last = ckn_arch_last(arch);
    for (int p = 0; p < last.patch.size; p++)
        for (int q = 0; q <= p; q++) {
            const ckn_scope scope = ckn_scope_begin(ctx);
            const ckn_mat first = offset_products(ctx, anchors, p, last.patch.size);
            const ckn_mat both = offset_products(ctx, anchors, q, last.patch.size);
            for (int i = 0; i < ckn_mat_size(both); i++)
                both.data[i] *= first.data[i];
            ckn_split_add_pair(by_distance, arch, p, q, ckn_mat_dot(both, moments));
            ckn_scope_end(ctx, scope);
        }
}

static ckn_split_parts split_nystrom(ckn_ctx *ctx, const ckn_model *model, const ckn_arch *arch)
{
    const ckn_split_parts parts = ckn_split_parts_new(ctx, arch);
    const int last = ckn_arch_depth(model->info.arch) - 1;
    const int size = model->nystrom.anchors[last].rows;
    const ckn_mat moments = ckn_mat_new(ctx, size, size);
    for (int w = 0; w < parts.by_position.rows; w++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_mat weights = ckn_mat_rows(model->coefficients, w * size, size);
        const ckn_mat beta = ckn_mul(ctx, model->nystrom.projections[last], weights);
        CKN_AT(parts.by_position, w, 1) = ckn_mat_dot(weights, weights);
        ckn_mat_add(ctx, moments, 1, ckn_mul_nt(ctx, beta, beta));
        ckn_scope_end(ctx, scope);
    }
    if (parts.by_distance.rows > 0)
        add_distances(ctx, arch, model->nystrom.anchors[last], moments, parts.by_distance);
    return parts;
}

/* The whole is within the range of a double, so a part that is not is negligible. */
static double unscaled_part(const ckn_model *model, double part)
{
    const double value = ckn_model_unscale(model, part);
    return isnan(value) ? 0 : value;
}

static ckn_mat unscaled(ckn_ctx *ctx, const ckn_model *model, ckn_mat parts)
{
    const ckn_mat copy = ckn_mat_copy(ctx, parts);
    for (int i = 0; i < copy.rows; i++)
        CKN_AT(copy, i, 1) = unscaled_part(model, CKN_AT(copy, i, 1));
    return copy;
}

ckn_explanation ckn_explain(ckn_ctx *ctx, const ckn_model *model)
{
    if (!ckn_given(ctx, model, "model"))
        return (ckn_explanation){0};
    ckn_note_singularity(ctx, model);
    if (isnan(model->info.norm_squared))
        ckn_fail(ctx, CKN_ERR_NUMERIC,
                 "the squared norm, near 1e%.0f, is past the range of float64, and so are its "
                 "parts; fit on rescaled signals or targets",
                 model->info.log10_norm_squared);

    const ckn_scope work = ckn_scope_begin(ctx);
    const ckn_arch *arch = ckn_prepared_arch(ctx, model);
    ckn_split_parts parts =
        ckn_model_is_exact(model)
            ? ckn_split_norm(ctx, arch, model->info.options.kind,
                             ckn_mat_signals(model->support, ckn_arch_length(arch)),
                             model->coefficients)
            : split_nystrom(ctx, model, arch);
    if (!ckn_ok(ctx))
        return (ckn_explanation){0};
    if (model->info.options.whiten && ckn_arch_depth(arch) == 1)
        parts.by_distance.rows = 0; /* whitening has mixed the offsets of the only patch */

    const ckn_scope results = ckn_scope_begin(ctx);
    const ckn_explanation out = {unscaled(ctx, model, parts.by_position),
                                 unscaled(ctx, model, parts.by_distance),
                                 unscaled_part(model, model->invariance_penalty)};
    ckn_scope_drop(ctx, work, results);
    return ckn_ok(ctx) ? out : (ckn_explanation){0};
}
