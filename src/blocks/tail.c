#include "blocks/tail.h"

#include "operator/ball_filter.h"

#include <math.h>

/* Each linear layer's patch copies every channel to its offsets. */
static double *count_copies(ckn_ctx *ctx, const ckn_arch *arch, const ckn_tail *tail)
{
    double *copies = CKN_NEW(ctx, double, tail->stride);
    if (copies)
        copies[0] = 1;

    for (int l = tail->first + 1; copies && l < arch->depth; l++) {
        const ckn_layer layer = arch->layers[l];
        const long spacing = tail->length / layer.length;
        double *next = CKN_NEW(ctx, double, tail->stride);
        for (int offset = 0; next && offset < tail->stride; offset++)
            for (int i = 0; copies[offset] > 0 && i < layer.patch.size; i++)
                next[ckn_wrap(offset + spacing * layer.patch.offsets[i], tail->stride)] +=
                    copies[offset];
        copies = next;
    }
    return copies;
}

int ckn_tail_first(const ckn_arch *arch)
{
    int first = arch->depth - 1;
    while (first > 0 && ckn_kernel_is_linear(arch->layers[first].kernel))
        first--;
    return first;
}

ckn_tail ckn_tail_of(ckn_ctx *ctx, const ckn_arch *arch)
{
    if (!ckn_ok(ctx))
        return (ckn_tail){0};
    const int first = ckn_tail_first(arch);
    const int m = arch->layers[first].length;
    ckn_tail tail = {.first = first,
                     .length = m,
                     .stride = m / ckn_max(1, ckn_layer_output(ckn_arch_last(arch))),
                     .idle_stride = 1,
                     .gains = ckn_filter_symbol(ctx, arch->layers[first].pool, m)};
    tail.copies = count_copies(ctx, arch, &tail);

    for (int l = first + 1; l < arch->depth; l++) {
        const ckn_layer layer = arch->layers[l];
        const ckn_symbol *symbol = ckn_filter_symbol(ctx, layer.pool, layer.length);
        for (int k = 0; symbol && k < m; k++) {
            const ckn_symbol factor = symbol[k % layer.length];
            tail.gains[k].log_size += factor.log_size;
            tail.gains[k].phase *= factor.phase;
            tail.gains[k].error += factor.error;
        }
    }
    return ckn_ok(ctx) ? tail : (ckn_tail){0};
}

int ckn_tail_offsets(const ckn_tail *tail)
{
    int offsets = 0;
    for (int offset = 0; offset < tail->stride; offset++)
        offsets += tail->copies[offset] > 0;
    return offsets;
}

double ckn_tail_log_gain(const ckn_tail *tail)
{
    double top = -HUGE_VAL;
    for (int k = 0; k < tail->length; k++)
        top = fmax(top, tail->gains[k].log_size);
    return isinf(top) ? 0 : top;
}

ckn_tail ckn_reduced_tail_of(ckn_ctx *ctx, const ckn_arch *arch)
{
    ckn_tail tail = ckn_tail_of(ctx, arch);
    bool idle = tail.copies && tail.stride > 1;
    for (int k = 1; k < tail.length; k++)
        idle &= isinf(tail.gains[k].log_size) != 0;
    if (!idle)
        return tail;

    for (int offset = 1; offset < tail.stride; offset++)
        tail.copies[0] += tail.copies[offset];
    tail.gains[0].log_size -= log(tail.stride) / 2;
    tail.idle_stride = tail.stride;
    tail.stride = 1;
    return tail;
}

acb_srcptr ckn_tail_ball_gains(ckn_ctx *ctx, const ckn_arch *arch, const ckn_tail *tail,
                               ckn_precision precision)
{
    const int m = tail->length;
    acb_ptr gains = ckn_complex_balls(ctx, m, precision.bits);
    if (!gains)
        return NULL;

    arb_rsqrt_ui(acb_realref(gains), (ulong)tail->idle_stride, precision.bits);
    for (int k = 1; k < m; k++)
        acb_one(gains + k);
    for (int l = tail->first; l < arch->depth; l++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_layer layer = arch->layers[l];
        acb_srcptr symbol = ckn_ball_symbol(ctx, layer.pool, layer.length, precision);
        for (int k = 0; symbol && k < m; k++)
            acb_mul(gains + k, gains + k, symbol + k % layer.length, precision.bits);
        ckn_scope_end(ctx, scope);
    }
    return ckn_ok(ctx) ? gains : NULL;
}

ckn_tail_correlation ckn_tail_correlation_of(ckn_ctx *ctx, const ckn_tail *tail)
{
    const double top = ckn_tail_log_gain(tail);
    const ckn_cmat squares = ckn_cmat_new(ctx, 1, tail->length);
    double error = 0;
    for (int k = 0; k < squares.cols; k++) {
        const ckn_symbol gain = tail->gains[k];
        squares.data[k] = exp(2 * (gain.log_size - top));
        error += creal(squares.data[k]) * gain.error * (2 + gain.error);
    }
    ckn_fft_rows(ctx, squares, CKN_FORWARD, 1);
    return (ckn_tail_correlation){ckn_cmat_real(ctx, squares).data, error, 2 * top};
}

const ckn_arch *ckn_without_tail_filters(ckn_ctx *ctx, const ckn_arch *arch, const ckn_tail *tail)
{
    ckn_arch bare = *arch;
    for (int l = tail->first; l < bare.depth; l++) {
        bare.layers[l].pool = ckn_filter_parse(ctx, "dirac");
        if (tail->stride == 1)
            bare.layers[l].stride = 1;
    }
    return ckn_arch_of(ctx, ckn_arch_length(arch), bare.depth, bare.layers);
}
