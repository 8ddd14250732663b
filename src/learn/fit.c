#include "kernel/cancellation.h"
#include "learn/model.h"
#include "warp/warping.h"

#include <math.h>

const ckn_arch *ckn_arch_default(ckn_ctx *ctx, int length)
{
    /* About four positions are left at the top. The cap keeps the cost linear in the length. */
    enum { WIDEST = 16 };
    const int first = length % 2 ? 1 : 2;
    const int radius = ckn_max(1, ckn_min(WIDEST, length / first / 4));
    int second = radius;
    while (length / first % second != 0)
        second--;
    return ckn_arch_from_line(ctx, length,
                              ckn_format(ctx,
                                         "patch=3,kernel=exp:0.6,pool=ckn:2,stride=%d "
                                         "patch=3,kernel=exp:0.6,pool=ckn:%d,stride=%d",
                                         first, radius, second));
}

static void check_options(ckn_ctx *ctx, const ckn_arch *arch, ckn_fit_options options)
{
    enum { MOST_ANCHORS = 16384 };
    if (options.fixed_lambda && !(options.lambda >= 0 && options.lambda <= 1e12))
        ckn_fail(ctx, CKN_ERR_INPUT, "lambda %g is out of range; use auto, or 0 to 1e12",
                 options.lambda);
    for (int l = 0; l < CKN_MAX_LAYERS; l++) {
        const bool wanted = options.nystrom[0] != 0 && l < arch->depth;
        if (options.nystrom[l] < wanted || options.nystrom[l] > (wanted ? MOST_ANCHORS : 0))
            ckn_fail(
                ctx, CKN_ERR_INPUT,
                "the Nystrom sizes do not fit; give one from 1 to %d for each of the %d layers",
                MOST_ANCHORS, arch->depth);
    }
    if (options.nystrom[0] != 0 && options.kind == CKN_GRAM_TANGENT)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the Nystrom approximation has no form for the neural tangent kernel; drop one of "
                 "the two");
}

/* f = sum_i alpha_i k_warped(x_i, .) = sum_i alpha_i k(x_i, .) - sum_j gamma_j z_j, where
 * gamma_j = <z_j, f>. That is a plain kernel model on the signals and their shifts. */
static void fit_warped(ckn_ctx *ctx, ckn_model *model, const ckn_arch *arch, ckn_signals x,
                       ckn_mat y)
{
    const ckn_gram_kind kind = model->info.options.kind;
    const ckn_mat k = ckn_gram(ctx, arch, kind, x, NULL);
    const ckn_representers z =
        ckn_representers_shift(ctx, x, model->info.options.invariance, ckn_mat_trace(k) / x.count);
    const ckn_mat z_x = ckn_gram(ctx, arch, kind, z.plus, &x);
    const ckn_mat k_z = ckn_gram(ctx, arch, kind, z.plus, NULL);
    for (int i = 0; i < k_z.rows; i++)
        for (int j = 0; j < k_z.cols; j++)
            CKN_AT(k_z, i, j) =
                z.scale * z.scale *
                (CKN_AT(k_z, i, j) - CKN_AT(z_x, i, j) - CKN_AT(z_x, j, i) + CKN_AT(k, i, j));
    for (int i = 0; k_z.data && i < ckn_mat_size(k); i++)
        z_x.data[i] = z.scale * (z_x.data[i] - k.data[i]);
    const ckn_mat alpha =
        ckn_ridge_dual(ctx, ckn_warp_gram(ctx, k, z_x, z_x, k_z), y, &model->info);
    const ckn_mat gamma = ckn_solve_shifted(ctx, k_z, ckn_mul(ctx, z_x, alpha));
    model->invariance_penalty = ckn_mat_dot(gamma, gamma);
    model->support = ckn_signals_mat(ckn_signals_join(ctx, x, z.plus));
    model->coefficients = ckn_mat_stack(ctx, ckn_mat_sum(ctx, alpha, z.scale, gamma),
                                        ckn_mat_scaled(ctx, -z.scale, gamma));
}

static void fit_exact(ckn_ctx *ctx, ckn_model *model, const ckn_arch *arch, ckn_signals x,
                      ckn_mat y)
{
    enum { MOST_SIGNALS = 26000 };
    const char *remedy = "use --nystrom, whose cost is linear in the number of signals";
    const bool warped = model->info.options.invariance != 0;
    if (x.count > MOST_SIGNALS)
        ckn_fail(ctx, CKN_ERR_LIMIT, "%d signals are past the exact kernel's limit of %d; %s",
                 x.count, MOST_SIGNALS, remedy);
    if (!ckn_fits(ctx, (warped ? 52.0 : 25.0) * x.count * x.count, "the exact kernel", remedy))
        return;
    if (warped) {
        fit_warped(ctx, model, arch, x, y);
        return;
    }
    model->support = ckn_mat_scaled(ctx, 1, ckn_signals_mat(x));
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat gram = ckn_gram(ctx, arch, model->info.options.kind, x, NULL);
    model->coefficients = ckn_scope_keep(ctx, scope, ckn_ridge_dual(ctx, gram, y, &model->info));
}

static void fit_nystrom(ckn_ctx *ctx, ckn_model *model, const ckn_arch *arch, ckn_signals x,
                        ckn_mat y)
{
    const ckn_fit_options options = model->info.options;
    model->nystrom = ckn_nystrom_fit(ctx, arch, x, options.nystrom, options.seed);
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat features = ckn_nystrom_features(ctx, arch, &model->nystrom, x);
    if (options.invariance == 0) {
        model->coefficients =
            ckn_scope_keep(ctx, scope, ckn_ridge_primal(ctx, features, y, &model->info));
        return;
    }
    const ckn_representers shifts = ckn_representers_shift(
        ctx, x, options.invariance, ckn_mat_dot(features, features) / x.count);
    const ckn_mat z = ckn_nystrom_features(ctx, arch, &model->nystrom, shifts.plus);
    for (int i = 0; i < ckn_mat_size(z); i++)
        z.data[i] = shifts.scale * (z.data[i] - features.data[i]);
    /* The triangle has the same Z Z^T, and no more rows than there are features. */
    const ckn_op *warp = ckn_op_warp(ctx, ckn_qr_triangle(ctx, z));
    const ckn_mat weights = ckn_op_apply(
        ctx, warp, ckn_ridge_primal(ctx, ckn_warp_rows(ctx, warp, features), y, &model->info));
    model->invariance_penalty = pow(ckn_mat_norm(ckn_mul(ctx, z, weights)), 2);
    model->coefficients = ckn_scope_keep(ctx, scope, weights);
}

const ckn_model *ckn_fit(ckn_ctx *ctx, const ckn_arch *arch, ckn_dataset train,
                         ckn_fit_options options)
{
    if (!ckn_given(ctx, arch, "architecture") ||
        !ckn_signals_check(ctx, train.signals, train.signals.length))
        return NULL;
    if (!train.labels)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the training signals have no labels; say where they are with --labels, or give a "
                 "file that has them");
    if (train.signals.count < 2)
        ckn_fail(ctx, CKN_ERR_INPUT, "one signal is too few to learn from; give at least two");
    check_options(ctx, arch, options);
    ckn_model *model = CKN_NEW(ctx, ckn_model, 1);
    if (!model)
        return NULL;
    model->info = (ckn_model_info){.arch = arch,
                                   .options = options,
                                   .task = train.task,
                                   .examples = train.signals.count,
                                   .channels = train.signals.channels};
    const ckn_mat y = ckn_encode_targets(ctx, model, train);
    if (options.whiten)
        ckn_fit_whitening(ctx, model, ckn_prepare(ctx, model, train.signals));
    const ckn_signals x = ckn_prepare(ctx, model, train.signals);
    const ckn_arch *prepared = ckn_prepared_arch(ctx, model);
    ckn_note_cancellation(ctx, prepared, x);
    if (ckn_ok(ctx))
        (ckn_model_is_exact(model) ? fit_exact : fit_nystrom)(ctx, model, prepared, x, y);
    return ckn_ok(ctx) ? model : NULL;
}

ckn_model_info ckn_model_describe(const ckn_model *model)
{
    return model ? model->info : (ckn_model_info){0};
}
