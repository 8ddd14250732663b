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

/* ckn_arch_new for complete layers, whose parts it borrows. */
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

/* The time of one entry of a Gram matrix, roughly, in multiplications of a product of matrices. */
double ckn_gram_cost(ckn_ctx *ctx, const ckn_arch *arch, ckn_gram_kind kind, int channels);
/* ckn_gram without its note, for matrices that are only a step of another result. */
ckn_mat ckn_gram_quietly(ckn_ctx *ctx, const ckn_arch *arch, ckn_gram_kind kind, ckn_signals x,
                         const ckn_signals *y);

/* K(x_i, x_i), as a row. */
ckn_mat ckn_gram_diagonal(ckn_ctx *ctx, const ckn_arch *arch, ckn_gram_kind kind, ckn_signals x);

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
