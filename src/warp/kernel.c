/* Warping from Gram matrices alone, and the representers that it takes. */
#include "base/overall_progress.h"
#include "kernel/cancellation.h"
#include "kernel/plain.h"
#include "warp/warping.h"

#include <math.h>

static const char TASK[] = "warped Gram matrix";

ckn_mat ckn_warp_gram(ckn_ctx *ctx, ckn_mat k, ckn_mat z_x, ckn_mat z_y, ckn_mat k_z)
{
    const ckn_mat given[] = {k, z_x, z_y, k_z};
    for (int i = 0; i < CKN_LENGTH(given); i++)
        if (!ckn_mat_check(ctx, given[i], "matrix of kernel values"))
            return (ckn_mat){0};

    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat correction = ckn_mul_tn(ctx, z_x, ckn_solve_shifted(ctx, k_z, z_y));
    return ckn_scope_keep(ctx, scope, ckn_mat_sum(ctx, k, -1, correction));
}

static double root_of_weight(ckn_ctx *ctx, double weight)
{
    if (!(weight >= 0 && isfinite(weight)))
        ckn_fail(ctx, CKN_ERR_INPUT, "the invariance weight %g is out of range; use 0 or more",
                 weight);
    return ckn_ok(ctx) ? sqrt(weight) : 0;
}

ckn_representers ckn_representers_move(ckn_ctx *ctx, ckn_signals x, const ckn_op *move,
                                       double weight)
{
    return (ckn_representers){ckn_op_apply_each(ctx, move, x), x, root_of_weight(ctx, weight)};
}

ckn_representers ckn_representers_shift(ckn_ctx *ctx, ckn_signals x, double weight,
                                        double mean_kernel)
{
    root_of_weight(ctx, weight);
    return ckn_representers_move(ctx, x, ckn_op_shift(ctx, x.length, 1),
                                 mean_kernel > 0 ? weight / mean_kernel : 0);
}

ckn_representers ckn_representers_relative(ckn_ctx *ctx, ckn_mat signal, const ckn_op *move,
                                           double invariance)
{
    const ckn_signals x = {1, signal.rows, signal.cols, signal.data};
    if (!ckn_signals_check(ctx, x, x.length))
        return (ckn_representers){0};

    const double size = ckn_mat_norm(signal);
    ckn_representers z = ckn_representers_move(ctx, x, move, invariance);
    z.scale = size > 0 ? z.scale / size : 0;
    return z;
}

ckn_signals ckn_representer_signals(ckn_ctx *ctx, ckn_representers z, ckn_signals x)
{
    ckn_signals_check(ctx, z.plus, x.length);
    if (!ckn_signals_check(ctx, z.minus, x.length))
        return (ckn_signals){0};
    if (z.plus.count != z.minus.count || z.plus.channels != x.channels ||
        z.minus.channels != x.channels)
        ckn_fail(
            ctx, CKN_ERR_INPUT,
            "the representers do not match; give as many plus as minus signals, shaped like x");
    return ckn_signals_join(ctx, z.plus, z.minus);
}

ckn_mat ckn_representer_rows(ckn_ctx *ctx, ckn_representers z, ckn_mat all)
{
    const int m = z.plus.count;
    return ckn_mat_scaled(ctx, z.scale,
                          ckn_mat_sum(ctx, ckn_mat_rows(all, all.rows - 2 * m, m), -1,
                                      ckn_mat_rows(all, all.rows - m, m)));
}

ckn_mat ckn_representers_at(ckn_ctx *ctx, const ckn_arch *arch, ckn_gram_kind kind,
                            ckn_representers z, ckn_signals x)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat all = ckn_gram_quietly(ctx, arch, kind, ckn_representer_signals(ctx, z, x), &x);
    return ckn_scope_keep(ctx, scope, ckn_representer_rows(ctx, z, all));
}

/* The same as a step, weighed by its entries. */
static ckn_mat values_at(ckn_steps *steps, const ckn_arch *arch, ckn_gram_kind kind,
                         ckn_representers z, ckn_signals x)
{
    ckn_steps_next(steps, 2.0 * z.plus.count * x.count);
    return ckn_representers_at(steps->ctx, arch, kind, z, x);
}

static double plain_entries(ckn_signals x, const ckn_signals *y)
{
    return x.count * (y ? y->count : x.count / 2.0);
}

static double warped_entries(double representers, ckn_signals x, const ckn_signals *y)
{
    return 2 * representers * (2 * representers + x.count + (y ? y->count : 0)) +
           plain_entries(x, y);
}

ckn_mat ckn_gram_warped(ckn_ctx *ctx, const ckn_arch *arch, ckn_gram_kind kind, ckn_representers z,
                        ckn_signals x, const ckn_signals *y)
{
    if (ckn_gram_check(ctx, arch, kind, x, y))
        ckn_note_cancellation(ctx, arch, x);

    const ckn_scope scope = ckn_scope_begin(ctx);
    ckn_steps steps;
    ckn_steps_begin(ctx, &steps, TASK, warped_entries(z.plus.count, x, y));
    const ckn_mat z_x = values_at(&steps, arch, kind, z, x);
    const ckn_mat z_y = y ? values_at(&steps, arch, kind, z, *y) : z_x;
    const ckn_mat k_z = ckn_mat_scaled(ctx, z.scale, values_at(&steps, arch, kind, z, z.plus));
    ckn_mat_add(ctx, k_z, -z.scale, values_at(&steps, arch, kind, z, z.minus));

    ckn_steps_next(&steps, plain_entries(x, y));
    const ckn_mat warped =
        ckn_warp_gram(ctx, ckn_gram_quietly(ctx, arch, kind, x, y), z_x, z_y, k_z);
    ckn_steps_end(&steps);

    for (int i = 0; !y && i < warped.rows; i++)
        for (int j = 0; j < i; j++)
            CKN_AT(warped, i, j) = CKN_AT(warped, j, i);
    return ckn_scope_keep(ctx, scope, warped);
}

ckn_mat ckn_gram_invariant(ckn_ctx *ctx, const ckn_arch *arch, ckn_gram_kind kind,
                           double invariance, ckn_signals x, const ckn_signals *y)
{
    if (invariance == 0)
        return ckn_gram(ctx, arch, kind, x, y);

    const double warping = warped_entries(x.count, x, y);
    ckn_steps steps;
    ckn_steps_begin(ctx, &steps, TASK, plain_entries(x, NULL) + warping);
    ckn_steps_next(&steps, plain_entries(x, NULL));
    const ckn_scope scope = ckn_scope_begin(ctx);
    const double trace = ckn_mat_trace(ckn_gram_quietly(ctx, arch, kind, x, NULL));
    ckn_scope_end(ctx, scope);

    const ckn_representers z =
        ckn_representers_shift(ctx, x, invariance, trace / ckn_max(x.count, 1));
    ckn_steps_next(&steps, warping);
    const ckn_mat warped = ckn_gram_warped(ctx, arch, kind, z, x, y);
    ckn_steps_end(&steps);
    return ckn_scope_keep(ctx, scope, warped);
}
