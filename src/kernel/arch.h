/* Architectures, as the rest of the library sees them. */
#ifndef CKN_KERNEL_ARCH_H
#define CKN_KERNEL_ARCH_H

#include "kernel/patch_kernel.h"
#include "operator/filter.h"
#include "operator/op.h"

struct ckn_arch {
    int depth;
    ckn_layer layers[CKN_MAX_LAYERS];
};

/* A layer that is not yet bound to a length. */
ckn_layer ckn_layer_parse(ckn_ctx *ctx, const char *text);
/* Binds layers to a length, whatever lengths they had. */
const ckn_arch *ckn_arch_of(ckn_ctx *ctx, int length, int depth, const ckn_layer *layers);
/* Layers in one text, with blanks between them. */
const ckn_arch *ckn_arch_from_line(ckn_ctx *ctx, int length, const char *layers);

static inline ckn_layer ckn_arch_last(const ckn_arch *arch)
{
    return ckn_arch_layer(arch, ckn_arch_depth(arch) - 1);
}

static inline int ckn_layer_output(ckn_layer layer)
{
    return layer.stride > 0 ? layer.length / layer.stride : 0;
}

/* P on every signal: the patches become the channels. */
ckn_signals ckn_patches(ckn_ctx *ctx, ckn_patch patch, ckn_signals x);
/* M on every position of every signal. */
ckn_signals ckn_map_positions(ckn_ctx *ctx, const ckn_kernel *kernel, ckn_signals patches);

/* A position a row, through all the signals. */
static inline ckn_mat ckn_positions(ckn_signals x)
{
    return (ckn_mat){x.count * x.length, x.channels, x.data};
}

#endif
