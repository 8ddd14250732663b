/* Appendix C: a CNN with a smooth activation, and its place in the CKN's space. */
#include "kernel/plain.h"
#include "warp/warping.h"

#include <gsl/gsl_poly.h>
#include <math.h>

static bool check(ckn_ctx *ctx, const ckn_arch *arch, const ckn_cnn *cnn)
{
    if (!ckn_given(ctx, arch, "architecture") || !ckn_given(ctx, cnn, "network"))
        return false;
    ckn_mat_check(ctx, cnn->activation, "activation");
    ckn_mat_check(ctx, cnn->output, "matrix of output weights");
    for (int l = 0; l < arch->depth; l++)
        if (!ckn_mat_check(ctx, cnn->filters[l], "matrix of filters"))
            return false;

    int channels = cnn->filters[0].cols / arch->layers[0].patch.size;
    for (int l = 0; l < arch->depth; l++) {
        const ckn_layer layer = arch->layers[l];
        if (channels < 1 || cnn->filters[l].cols != channels * layer.patch.size)
            ckn_fail(ctx, CKN_ERR_INPUT,
                     "layer %d's filters do not fit; give each a weight for every offset and input "
                     "channel",
                     l + 1);
        for (int j = 0; j < ckn_mat_size(cnn->activation); j++)
            if (ckn_kernel_homogeneity(layer.kernel) > 1 ||
                (cnn->activation.data[j] != 0 && ckn_kappa_coefficient(layer.kernel, j) == 0))
                ckn_fail(ctx, CKN_ERR_INPUT,
                         "layer %d's kernel cannot hold the activation; use a homogeneous kernel "
                         "with a term of every degree that the activation has",
                         l + 1);
        channels = cnn->filters[l].rows;
    }
    if (cnn->output.rows != ckn_layer_output(ckn_arch_last(arch)) || cnn->output.cols != channels)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the output weights do not fit; give one for every last position and channel");
    return ckn_ok(ctx);
}

static double activate(ckn_mat a, double t)
{
    return ckn_mat_size(a) > 0 ? gsl_poly_eval(a.data, ckn_mat_size(a), t) : 0;
}

double ckn_cnn_value(ckn_ctx *ctx, const ckn_arch *arch, const ckn_cnn *cnn, ckn_cnn_norms norms,
                     ckn_mat signal)
{
    if (!check(ctx, arch, cnn))
        return 0;
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat kernel_norms = ckn_patch_norms(ctx, arch, signal);
    ckn_mat z = signal;
    for (int l = 0; l < arch->depth; l++) {
        const ckn_layer layer = arch->layers[l];
        const ckn_mat patches =
            ckn_signal(ckn_patches(ctx, layer.patch, (ckn_signals){1, z.rows, z.cols, z.data}), 0);
        z = ckn_mul_nt(ctx, patches, cnn->filters[l]);
        for (int u = 0; u < z.rows; u++) {
            const double n = norms == CKN_CNN_OWN_NORMS ? ckn_mat_norm(ckn_mat_rows(patches, u, 1))
                                                        : CKN_AT(kernel_norms, l, u);
            for (int i = 0; i < z.cols; i++)
                CKN_AT(z, u, i) = n > 0 ? n * activate(cnn->activation, CKN_AT(z, u, i) / n) : 0;
        }
        z = ckn_op_apply(ctx, ckn_layer_pool(ctx, layer), z);
    }
    const double value = ckn_ok(ctx) ? ckn_mat_dot(cnn->output, z) : 0;
    ckn_scope_end(ctx, scope);
    return value;
}

/* |z| sigma(<g, z> / |z|) has the coordinates a_j / sqrt(b_j) g (x) ... (x) g. A row for each g. */
static ckn_mat embed_units(ckn_ctx *ctx, const ckn_kernel *kernel, ckn_mat a, ckn_mat g)
{
    const double size = ckn_kernel_dimension(kernel, g.cols);
    if (size > CKN_MAX_TENSOR_FEATURES)
        ckn_fail(
            ctx, CKN_ERR_LIMIT,
            "%s has more than %d tensor features here; use a series of lower degree or smaller "
            "patches",
            kernel->text, CKN_MAX_TENSOR_FEATURES);
    const ckn_mat f = ckn_mat_new(ctx, g.rows, ckn_count(ctx, size));
    double weights[CKN_MAX_DEGREE + 1] = {0};
    for (int j = 0; j <= kernel->degree && j < ckn_mat_size(a); j++)
        if (a.data[j] != 0)
            weights[j] = a.data[j] / sqrt(ckn_kappa_coefficient(kernel, j));
    for (int i = 0; i < f.rows; i++)
        ckn_tensor_powers(kernel, ckn_mat_row(g, i), g.cols, weights, ckn_mat_row(f, i));
    return f;
}

ckn_mat ckn_cnn_embed(ckn_ctx *ctx, const ckn_arch *arch, const ckn_cnn *cnn)
{
    if (!check(ctx, arch, cnn))
        return (ckn_mat){0};
    const ckn_scope scope = ckn_scope_begin(ctx);
    ckn_mat f = ckn_mat_identity(ctx, cnn->filters[0].cols / arch->layers[0].patch.size);
    for (int l = 0; l < arch->depth; l++) {
        const int size = arch->layers[l].patch.size;
        const ckn_mat w = cnn->filters[l];
        /* g^i(v) = sum_j w^ij(v) f^j */
        const ckn_mat g = ckn_mul(ctx, ckn_mat_reshape(w, w.rows * size, w.cols / size), f);
        f = embed_units(ctx, arch->layers[l].kernel, cnn->activation,
                        ckn_mat_reshape(g, w.rows, size * f.cols));
    }
    return ckn_scope_keep(ctx, scope, ckn_mul(ctx, cnn->output, f));
}

/* C_sigma^2(t) = sum_j a_j^2 t^j / b_j */
static double unit_cost(const ckn_kernel *kernel, ckn_mat a, double t)
{
    double sum = 0;
    for (int j = 0; j < ckn_mat_size(a); j++)
        if (a.data[j] != 0)
            sum += a.data[j] * a.data[j] * pow(t, j) / ckn_kappa_coefficient(kernel, j);
    return sum;
}

/* p sum_j |w^j|^2 |f^j|^2, for weights in which the channel j runs fastest */
static double mixing_cost(ckn_mat w, ckn_mat below)
{
    double sum = 0;
    for (int i = 0; below.cols > 0 && i < ckn_mat_size(w); i++)
        sum += w.data[i] * w.data[i] * below.data[i % below.cols];
    return below.cols * sum;
}

double ckn_cnn_bound(ckn_ctx *ctx, const ckn_arch *arch, const ckn_cnn *cnn)
{
    if (!check(ctx, arch, cnn))
        return 0;
    const ckn_scope scope = ckn_scope_begin(ctx);
    ckn_mat below = {0};
    for (int l = 0; l < arch->depth; l++) {
        const ckn_mat costs = ckn_mat_new(ctx, 1, cnn->filters[l].rows);
        for (int i = 0; i < costs.cols; i++) {
            const ckn_mat w = ckn_mat_rows(cnn->filters[l], i, 1);
            costs.data[i] = unit_cost(arch->layers[l].kernel, cnn->activation,
                                      l == 0 ? ckn_mat_dot(w, w) : mixing_cost(w, below));
        }
        below = costs;
    }
    const double bound = mixing_cost(cnn->output, below);
    ckn_scope_end(ctx, scope);
    return bound;
}
