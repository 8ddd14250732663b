#include "kernel/cancellation.h"

#include <math.h>

/* Five of the sixteen digits are gone. */
static const double WORTH_A_NOTE = 1e5;

static const ckn_filter *without_signs(ckn_ctx *ctx, const ckn_filter *filter)
{
    bool negative = false;
    for (int i = 0; filter->taps && i < filter->width; i++)
        negative |= filter->taps[i] < 0;
    double *taps = negative ? CKN_NEW(ctx, double, filter->width) : NULL;
    ckn_filter *copy = taps ? CKN_NEW(ctx, ckn_filter, 1) : NULL;
    if (!copy)
        return filter;
    for (int i = 0; i < filter->width; i++)
        taps[i] = fabs(filter->taps[i]);
    *copy = *filter;
    copy->taps = taps;
    return copy;
}

const ckn_arch *ckn_arch_unsigned(ckn_ctx *ctx, const ckn_arch *arch)
{
    if (!ckn_given(ctx, arch, "architecture"))
        return arch;
    ckn_arch copy = *arch;
    bool changed = false;
    for (int l = 0; l < arch->depth; l++) {
        copy.layers[l].pool = without_signs(ctx, arch->layers[l].pool);
        changed |= copy.layers[l].pool != arch->layers[l].pool;
    }
    return changed ? ckn_arch_of(ctx, ckn_arch_length(arch), copy.depth, copy.layers) : arch;
}

double ckn_cancellation(ckn_ctx *ctx, const ckn_arch *arch, ckn_signals x)
{
    enum { SAMPLE = 8 };
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_arch *gross = ckn_arch_unsigned(ctx, arch);
    double ratio = 1;
    if (gross != arch) {
        const int count = ckn_min(x.count, SAMPLE);
        x = ckn_signals_slice(x, (x.count - count) / 3, count);
        const double size = ckn_mat_trace(ckn_gram_quietly(ctx, gross, CKN_GRAM_KERNEL, x, NULL));
        const double left = ckn_mat_trace(ckn_gram_quietly(ctx, arch, CKN_GRAM_KERNEL, x, NULL));
        if (size > 0)
            ratio = fmax(1, size / fmax(left, DBL_EPSILON * size));
    }
    ckn_scope_end(ctx, scope);
    return ratio;
}

void ckn_note_cancellation(ckn_ctx *ctx, const ckn_arch *arch, ckn_signals x)
{
    const double ratio = ckn_cancellation(ctx, arch, x);
    if (ratio > WORTH_A_NOTE)
        ckn_note(
            ctx,
            "the negative taps cancel most of the kernel on these signals, so it may have only %d "
            "good digits; smooth less before them",
            (int)fmax(0, -log10(ratio * DBL_EPSILON) - 1));
}

double ckn_entry_error(const ckn_arch *arch, ckn_gram_kind kind)
{
    return kind == CKN_GRAM_TANGENT ? ckn_arch_depth(arch) * sqrt(CKN_PARALLEL) : 0;
}

double ckn_sensitivity(const ckn_arch *arch, double step_slope)
{
    double factor = fmax(1, step_slope);
    for (int l = 0; l < arch->depth; l++) {
        const ckn_kernel *kernel = arch->layers[l].kernel;
        factor *= fmax(1, ckn_kappa_slope(kernel) / ckn_kappa(kernel, 1));
    }
    return factor + arch->depth;
}

void ckn_patch_sizes_add(ckn_patch_sizes *sizes, double net, double gross)
{
    sizes->net += fmax(net, 0);
    sizes->gross += gross;
    if (gross > 0)
        sizes->worst = fmax(sizes->worst, gross / fmax(net, DBL_EPSILON * gross));
}

/* A homogeneous kernel takes the root of a squared norm, and with it of that norm's error. */
double ckn_patch_sizes_loss(ckn_patch_sizes sizes, const ckn_kernel *kernel)
{
    if (sizes.gross == 0)
        return 1;

    const double overall = fmax(1, sizes.gross / fmax(sizes.net, DBL_EPSILON * sizes.gross));
    return kernel->kind == CKN_KERNEL_POWER ? overall : fmax(overall, sqrt(overall * sizes.worst));
}
