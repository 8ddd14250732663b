#include "claims/warp_setting.h"
#include "kernel/cancellation.h"
#include "warp/warping.h"

typedef enum { SHIFT, DEFORMATION, DERIVATIVE } invariance;

/* L x by its definition, between the two samples around u - tau[u]; a signal a row. */
static ckn_mat displaced(ckn_ctx *ctx, ckn_mat x, ckn_mat tau)
{
    const int n = x.cols;
    const ckn_mat moved = ckn_mat_new(ctx, x.rows, n);
    for (int i = 0; i < moved.rows; i++)
        for (int u = 0; u < n; u++) {
            const double from = u - tau.data[u];
            const long left = lround(floor(from));
            const double beyond = from - floor(from);
            CKN_AT(moved, i, u) = (1 - beyond) * CKN_AT(x, i, ckn_wrap(left, n)) +
                                  beyond * CKN_AT(x, i, ckn_wrap(left + 1, n));
        }
    return moved;
}

/* Gives the library's warped Gram matrix, and the same representers from their definitions. */
static ckn_representers warp_by(ckn_trial *t, const ckn_arch *arch, invariance kind,
                                ckn_warp_setting *s)
{
    enum { REPRESENTERS = 2 };
    const double step = 0.1;
    ckn_ctx *ctx = t->ctx;
    const int n = s->x.length;
    const double relative = ckn_rng_uniform(t->rng, 1, 9);
    if (kind == SHIFT) {
        const ckn_mat x = ckn_signals_mat(s->x);
        const ckn_mat one = ckn_mat_new(ctx, 1, n);
        for (int u = 0; u < one.cols; u++)
            one.data[u] = 1;
        s->warped = ckn_gram_invariant(ctx, arch, CKN_GRAM_KERNEL, relative, s->x, NULL);
        return (ckn_representers){ckn_mat_signals(displaced(ctx, x, one), n), s->x,
                                  sqrt(relative * x.rows / ckn_mat_trace(s->gram))};
    }

    const double weight = relative / ckn_mat_max(s->gram);
    const ckn_signals at = ckn_signals_slice(s->x, 0, REPRESENTERS);
    const ckn_mat x = ckn_signals_mat(at);
    if (kind == DEFORMATION) {
        const ckn_mat tau = ckn_mat_random(ctx, t->rng, 1, n, 0.7);
        const ckn_representers z =
            ckn_representers_move(ctx, at, ckn_op_deform(ctx, tau, CKN_INTERPOLATED), weight);
        s->warped = ckn_gram_warped(ctx, arch, CKN_GRAM_KERNEL, z, s->x, NULL);
        return (ckn_representers){ckn_mat_signals(displaced(ctx, x, tau), n), at, sqrt(weight)};
    }

    const ckn_mat along = ckn_mat_random(ctx, t->rng, REPRESENTERS, n, 1);
    const ckn_representers z = {ckn_mat_signals(ckn_mat_sum(ctx, x, step, along), n),
                                ckn_mat_signals(ckn_mat_sum(ctx, x, -step, along), n),
                                sqrt(weight) / (2 * step)};
    s->warped = ckn_gram_warped(ctx, arch, CKN_GRAM_KERNEL, z, s->x, NULL);
    return z;
}

/* How far the routes are apart before any warping. More than half the digits is not rounding, and
 * excuses nothing. */
static double rounding_in_kernel(ckn_ctx *ctx, const ckn_arch *arch, ckn_signals x, ckn_mat psi)
{
    const ckn_mat gram = ckn_gram_quietly(ctx, arch, CKN_GRAM_KERNEL, x, NULL);
    const double gap = ckn_mat_gap(gram, ckn_mul_nt(ctx, psi, psi));
    if (gap > sqrt(DBL_EPSILON) * ckn_sensitivity(arch, 0))
        return 0;
    return gap * ckn_mat_max(gram);
}

/* The cases take the kinds of invariance in turn. */
bool ckn_draw_warping(ckn_trial *t, const ckn_arch *arch, ckn_warp_setting *s)
{
    enum { SIGNALS = 5 };
    ckn_ctx *ctx = t->ctx;
    if (!ckn_short_enough(t, arch, 128))
        return false;

    /* Psi(2 x) is a multiple of Psi(x), so the last signal makes the Gram matrix singular. */
    const int n = ckn_arch_length(arch);
    const ckn_mat x = ckn_mat_random(ctx, t->rng, SIGNALS, n, 1);
    s->x = ckn_mat_signals(ckn_mat_stack(ctx, x, ckn_mat_scaled(ctx, 2, ckn_mat_rows(x, 0, 1))), n);
    s->gram = ckn_gram_plain(ctx, arch, CKN_GRAM_KERNEL, s->x, NULL);
    if (!ckn_resolves(t, ckn_mat_max(s->gram) > DBL_MIN / DBL_EPSILON,
                      "the kernel is 0 or underflows"))
        return false;

    const ckn_representers z =
        warp_by(t, arch, (invariance)(t->result.trials % (DERIVATIVE + 1)), s);
    const ckn_signals batch = ckn_signals_join(ctx, s->x, ckn_signals_join(ctx, z.plus, z.minus));
    const ckn_mat all = ckn_signals_mat(ckn_feature_map(ctx, arch, batch));
    const int m = z.plus.count;
    s->scale = z.scale;
    s->rounding = rounding_in_kernel(ctx, arch, batch, all);
    s->psi = ckn_mat_rows(all, 0, s->x.count);
    s->z = ckn_mat_scaled(ctx, z.scale,
                          ckn_mat_sum(ctx, ckn_mat_rows(all, s->x.count, m), -1,
                                      ckn_mat_rows(all, s->x.count + m, m)));
    return ckn_ok(ctx);
}
