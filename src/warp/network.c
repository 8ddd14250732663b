/* The multi-layer warped CKN. The signals of the representers travel through the layers in the same
 * batch as x, so that all share one basis of features. */
#include "warp/warping.h"

ckn_signals ckn_warp_maps(ckn_ctx *ctx, ckn_mat z, ckn_signals maps)
{
    return ckn_mat_signals(ckn_warp_rows(ctx, ckn_op_warp(ctx, z), ckn_signals_mat(maps)),
                           maps.length);
}

ckn_signals ckn_warped_feature_map(ckn_ctx *ctx, const ckn_arch *arch, ckn_representers z,
                                   ckn_signals x)
{
    if (!ckn_given(ctx, arch, "architecture") || !ckn_signals_check(ctx, x, ckn_arch_length(arch)))
        return (ckn_signals){0};
    const ckn_scope scope = ckn_scope_begin(ctx);
    ckn_signals maps = ckn_signals_join(ctx, x, ckn_representer_signals(ctx, z, x));
    for (int l = 0; l < arch->depth; l++) {
        const ckn_layer layer = arch->layers[l];
        maps = ckn_map_positions(ctx, layer.kernel, ckn_patches(ctx, layer.patch, maps));
        if (l + 1 < arch->depth)
            maps = ckn_warp_maps(ctx, ckn_representer_rows(ctx, z, ckn_signals_mat(maps)), maps);
        maps = ckn_op_apply_each(ctx, ckn_layer_pool(ctx, layer), maps);
        ckn_progress(ctx, "features", (l + 1.0) / arch->depth);
    }
    const ckn_mat own = ckn_mat_rows(ckn_signals_mat(maps), 0, x.count);
    return ckn_mat_signals(ckn_scope_keep(ctx, scope, ckn_mat_copy(ctx, own)), maps.length);
}
