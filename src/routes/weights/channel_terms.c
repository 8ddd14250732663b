/* The channels of the last feature map: their offsets, and the weights G_alpha = E_alpha F_alpha
 * that each stands for. */
#include "routes/weights/channels.h"
#include "routes/weights/decomposition.h"

#include <limits.h>

/* Relative to the terms' sum, an error is worth a note from the first on, and from the second on
 * leaves too little to hand over. */
static const double NOTABLE_ERROR = 1e-9;
static const double RUINOUS_ERROR = 1e-3;

/* How many offsets name a channel of layer l. */
static int offset_count(const ckn_arch *arch, int l)
{
    int count = 0;
    for (int i = 1; i <= l; i++)
        count = arch->layers[i].kernel->degree * (1 + count);
    return count;
}

/* Each factor's offset, and then those of its own channel. Returns their end. */
static double *list_offsets(const ckn_arch *arch, int l, int channel, double *offsets)
{
    for (int i = 0; l > 0 && i < arch->layers[l].kernel->degree; i++) {
        const ckn_channel_factor factor = ckn_factor_of(arch, l, channel, i);
        *offsets = factor.offset;
        offsets = list_offsets(arch, l - 1, factor.channel, offsets + 1);
    }
    return offsets;
}

ckn_mat ckn_channel_offsets(ckn_ctx *ctx, const ckn_arch *arch)
{
    if (ckn_weights_order(ctx, arch) == 0 || arch->depth == 1)
        return (ckn_mat){0};

    const ckn_mat offsets = ckn_mat_new(ctx, ckn_count(ctx, ckn_channel_count(arch, arch->depth)),
                                        offset_count(arch, arch->depth - 1));
    for (int channel = 0; channel < offsets.rows; channel++)
        list_offsets(arch, arch->depth - 1, channel, ckn_mat_row(offsets, channel));
    return offsets;
}

int ckn_explicit_layers(const ckn_arch *arch, int channels)
{
    for (int l = 0; l < ckn_arch_depth(arch); l++) {
        const ckn_layer layer = arch->layers[l];
        const double entries = fmin((double)channels * layer.patch.size, INT_MAX);
        const double features = ckn_kernel_dimension(layer.kernel, (int)entries);
        if (features > CKN_MAX_TENSOR_FEATURES)
            return l;
        channels = (int)features;
    }
    return ckn_arch_depth(arch);
}

/* A tensor of weights on products of channels, with one channel for each axis. */
typedef struct {
    int order;
    int channels[CKN_MAX_ORDER];
    ckn_mat weights; /* a column */
} tensor;

/* A^T along every axis. */
static ckn_mat unpooled(ckn_ctx *ctx, const ckn_op *pool, tensor t)
{
    const ckn_op *all = pool;
    for (int axis = 1; axis < t.order; axis++)
        all = ckn_op_tensor(ctx, all, pool);
    return ckn_op_apply(ctx, ckn_op_transpose(ctx, all), t.weights);
}

/* Each axis becomes one for each factor of its channel, which reads position u + offset. */
static tensor factored(ckn_ctx *ctx, const ckn_arch *arch, int l, tensor t)
{
    const int n = arch->layers[l].length;
    const int degree = arch->layers[l].kernel->degree;
    tensor below = {.order = t.order * degree};
    int offsets[CKN_MAX_ORDER] = {0};
    for (int i = 0; i < below.order; i++) {
        const ckn_channel_factor part = ckn_factor_of(arch, l, t.channels[i / degree], i % degree);
        below.channels[i] = part.channel;
        offsets[i] = part.offset;
    }

    below.weights = ckn_mat_new(ctx, ckn_count(ctx, pow(n, below.order)), 1);
    for (int entry = 0; below.weights.data && entry < t.weights.rows; entry++) {
        const ckn_monomial positions = ckn_monomial_at(entry, t.order, n);
        int index = 0;
        for (int i = 0; i < below.order; i++)
            index = index * n + ckn_wrap((long)positions.at[i / degree] + offsets[i], n);
        below.weights.data[index] = t.weights.data[entry];
    }
    return below;
}

static ckn_mat term_of(ckn_ctx *ctx, const ckn_arch *arch, const ckn_op *const *pools, ckn_mat f,
                       int channel)
{
    tensor t = {1, {channel}, ckn_mat_as_column(ckn_mat_rows(f, channel, 1))};
    for (int l = arch->depth - 1; l >= 0; l--) {
        t.weights = unpooled(ctx, pools[l], t);
        if (l > 0)
            t = factored(ctx, arch, l, t);
    }
    return ckn_mat_as_row(t.weights);
}

/* The norm of the terms' sum, averaged over the orders of its indices. */
static double norm_of_sum(ckn_ctx *ctx, ckn_mat terms, int order, int n)
{
    const ckn_mat sum = ckn_mat_new(ctx, 1, terms.cols);
    const ckn_mat symmetric = ckn_mat_new(ctx, 1, terms.cols);
    for (int channel = 0; channel < terms.rows; channel++)
        ckn_mat_add(ctx, sum, 1, ckn_mat_rows(terms, channel, 1));

    for (int i = 0; i < symmetric.cols; i++) {
        const int key = ckn_monomial_key(ckn_monomial_at(i, order, n), 0, n);
        const int orderings = ckn_monomial_orderings(ckn_monomial_at(key, order, n));
        symmetric.data[key] += sum.data[i] / sqrt(orderings);
    }
    return ckn_mat_norm(symmetric);
}

/* A bound on the norm of every E_alpha, from |A| <= |h|_1, or 1 / sqrt(n) for the mean. */
static double largest_gain(ckn_ctx *ctx, const ckn_arch *arch)
{
    double gain = 1;
    for (int l = 0; l < arch->depth; l++) {
        const ckn_layer layer = arch->layers[l];
        const ckn_mat h = ckn_filter_values(ctx, layer.pool, layer.length);
        double sum = 0;
        for (int u = 0; u < h.cols; u++)
            sum += fabs(h.data[u]);
        if (layer.pool->kind == CKN_FILTER_GLOBAL)
            sum /= sqrt(layer.length);
        gain = sum * (l > 0 ? pow(gain, layer.kernel->degree) : 1);
    }
    return gain;
}

/* The rounding of F passes the filters whole, however little of F itself does. */
static void check_rounding(ckn_ctx *ctx, const ckn_arch *arch, ckn_mat f, ckn_mat terms, int order)
{
    const int n = ckn_arch_length(arch);
    const double error = ckn_rounding_of_length(n) * largest_gain(ctx, arch) * ckn_mat_norm(f);
    const double size = norm_of_sum(ctx, terms, order, n);
    if (!ckn_ok(ctx))
        return;

    if (!ckn_mat_finite(terms))
        ckn_fail(ctx, CKN_ERR_NUMERIC, "the terms overflow float64; rescale the function");
    else if (error > RUINOUS_ERROR * size)
        ckn_fail(ctx, CKN_ERR_NUMERIC,
                 "the terms cannot be given: so much of the decomposition cancels that its "
                 "rounding in float64 hides their sum; use narrower filters or smoother weights");
    else if (error > NOTABLE_ERROR * size)
        ckn_note(ctx,
                 "much of the decomposition cancels, so rounding may leave the terms and their sum "
                 "only %d digits",
                 (int)-log10(error / size));
}

ckn_mat ckn_decomposition_terms(ckn_ctx *ctx, const ckn_arch *arch, ckn_mat decomposition)
{
    static const char remedy[] = "use a shorter length or smaller patches";
    const ckn_mat f = ckn_decomposition_checked(ctx, arch, decomposition);
    if (!f.data)
        return (ckn_mat){0};

    const int order = ckn_weights_order(ctx, arch);
    const double entries = pow(ckn_arch_length(arch), order);
    if (f.rows * entries > INT_MAX)
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "%d terms of %.0f weights each are past the limit of %d entries in one array; %s",
                 f.rows, entries, INT_MAX, remedy);
    ckn_fits(ctx, sizeof(double) * entries * f.rows, "the array of terms", remedy);

    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat terms = ckn_mat_new(ctx, f.rows, (int)entries);
    const ckn_op *pools[CKN_MAX_LAYERS] = {0};
    for (int l = 0; l < arch->depth; l++)
        pools[l] = ckn_layer_pool(ctx, arch->layers[l]);
    for (int channel = 0; channel < f.rows && ckn_ok(ctx); channel++) {
        const ckn_scope step = ckn_scope_begin(ctx);
        ckn_mat_put(ctx, terms, channel, 0, term_of(ctx, arch, pools, f, channel));
        ckn_scope_end(ctx, step);
        ckn_progress(ctx, "terms", (channel + 1.0) / f.rows);
    }

    check_rounding(ctx, arch, f, terms, order);
    return ckn_scope_keep(ctx, scope, terms);
}
