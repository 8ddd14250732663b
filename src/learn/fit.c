#include "base/overall_progress.h"
#include "kernel/cancellation.h"
#include "learn/model.h"
#include "warp/warping.h"

#include <math.h>

const ckn_arch *ckn_arch_default_for(ckn_ctx *ctx, int length, ckn_gram_kind kind)
{
    /* About four positions are left at the top. The cap keeps the cost linear in the length. */
    enum { WIDEST = 16 };
    const int first = length % 2 ? 1 : 2;
    const int radius = ckn_max(1, ckn_min(WIDEST, length / first / 4));
    int second = radius;
    while (length / first % second != 0)
        second--;

    const char *kernel = kind == CKN_GRAM_TANGENT ? "relu" : "exp:0.6";
    return ckn_arch_from_line(ctx, length,
                              ckn_format(ctx,
                                         "patch=3,kernel=%s,pool=ckn:2,stride=%d "
                                         "patch=3,kernel=%s,pool=ckn:%d,stride=%d",
                                         kernel, first, kernel, radius, second));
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
    const double half_gram = ckn_gram_cost(ctx, arch, kind, x.channels) * x.count * x.count / 2;
    const double solving = 1.5 * ckn_eigen_cost(x.count);
    ckn_steps steps;
    ckn_steps_begin(ctx, &steps, "fit", 4 * half_gram + solving);

    ckn_steps_next(&steps, half_gram);
    const ckn_mat k = ckn_gram_quietly(ctx, arch, kind, x, NULL);
    const ckn_representers z =
        ckn_representers_shift(ctx, x, model->info.options.invariance, ckn_mat_trace(k) / x.count);
    ckn_steps_next(&steps, 2 * half_gram);
    const ckn_mat z_x = ckn_gram_quietly(ctx, arch, kind, z.plus, &x);
    ckn_steps_next(&steps, half_gram);
    const ckn_mat k_z = ckn_gram_quietly(ctx, arch, kind, z.plus, NULL);

    ckn_steps_next(&steps, solving);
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
    ckn_steps_end(&steps);
}

static void fit_exact(ckn_ctx *ctx, ckn_model *model, const ckn_arch *arch, ckn_signals x,
                      ckn_mat y)
{
    enum { MOST_SIGNALS = 26000 };
    const char *remedy =
        "use the Nystrom approximation, whose cost is linear in the number of signals";
    const bool warped = model->info.options.invariance != 0;
    const double bytes = (warped ? 52.0 : 25.0) * x.count * x.count;
    if (x.count > MOST_SIGNALS || bytes > ckn_bytes_left(ctx))
        ckn_advise(ctx, CKN_SETTING_NYSTROM, "");
    if (x.count > MOST_SIGNALS)
        ckn_fail(ctx, CKN_ERR_LIMIT, "%d signals are past the exact kernel's limit of %d; %s",
                 x.count, MOST_SIGNALS, remedy);
    if (!ckn_fits(ctx, bytes, "the exact kernel", remedy))
        return;
    if (warped) {
        fit_warped(ctx, model, arch, x, y);
        return;
    }

    const ckn_gram_kind kind = model->info.options.kind;
    const double half_gram = ckn_gram_cost(ctx, arch, kind, x.channels) * x.count * x.count / 2;
    ckn_steps steps;
    ckn_steps_begin(ctx, &steps, "fit", half_gram + ckn_eigen_cost(x.count));

    model->support = ckn_signals_mat(x);
    ckn_steps_next(&steps, half_gram);
    const ckn_mat gram = ckn_gram_quietly(ctx, arch, kind, x, NULL);
    ckn_steps_next(&steps, ckn_eigen_cost(x.count));
    model->coefficients = ckn_ridge_dual(ctx, gram, y, &model->info);
    ckn_steps_end(&steps);
}

/* The representers as features, a row each. */
static ckn_mat shift_features(ckn_ctx *ctx, const ckn_model *model, const ckn_arch *arch,
                              ckn_signals x, ckn_mat features)
{
    const ckn_representers shifts = ckn_representers_shift(
        ctx, x, model->info.options.invariance, ckn_mat_dot(features, features) / x.count);
    const ckn_mat z = ckn_nystrom_features(ctx, arch, &model->nystrom, shifts.plus);
    for (int i = 0; i < ckn_mat_size(z); i++)
        z.data[i] = shifts.scale * (z.data[i] - features.data[i]);
    return z;
}

static ckn_mat solve_warped(ckn_ctx *ctx, ckn_model *model, ckn_mat features, ckn_mat z, ckn_mat y)
{
    /* The triangle has the same Z Z^T, and no more rows than there are features. */
    const ckn_op *warp = ckn_op_warp(ctx, ckn_qr_triangle(ctx, z));
    const ckn_mat weights = ckn_op_apply(
        ctx, warp, ckn_ridge_primal(ctx, ckn_warp_rows(ctx, warp, features), y, &model->info));
    model->invariance_penalty = pow(ckn_mat_norm(ckn_mul(ctx, z, weights)), 2);
    return weights;
}

static void fit_nystrom(ckn_ctx *ctx, ckn_model *model, const ckn_arch *arch, ckn_signals x,
                        ckn_mat y)
{
    const ckn_fit_options options = model->info.options;
    const bool warped = options.invariance != 0;
    const double width =
        (double)ckn_layer_output(ckn_arch_last(arch)) * options.nystrom[arch->depth - 1];
    const double side = fmin(width, x.count);
    const double anchoring = ckn_nystrom_fit_cost(arch, x, options.nystrom);
    const double mapping = ckn_nystrom_features_cost(arch, x, options.nystrom);
    const double solving = (warped ? 4 : 1) * (side * width * x.count + ckn_eigen_cost(side));
    ckn_steps steps;
    ckn_steps_begin(ctx, &steps, "fit", anchoring + (warped ? 2 : 1) * mapping + solving);

    ckn_steps_next(&steps, anchoring);
    model->nystrom = ckn_nystrom_fit(ctx, arch, x, options.nystrom, options.seed);

    ckn_steps_next(&steps, mapping);
    const ckn_mat features = ckn_nystrom_features(ctx, arch, &model->nystrom, x);
    ckn_steps_next(&steps, warped ? mapping : 0);
    const ckn_mat z = warped ? shift_features(ctx, model, arch, x, features) : (ckn_mat){0};

    ckn_steps_next(&steps, solving);
    model->coefficients = warped ? solve_warped(ctx, model, features, z, y)
                                 : ckn_ridge_primal(ctx, features, y, &model->info);
    ckn_steps_end(&steps);
}

static void report_in_users_units(ckn_model *model)
{
    ckn_model_info *info = &model->info;
    model->norm_squared = info->norm_squared;
    ckn_model_state_norm(model);
    if (model->target_exponent == 0)
        return;

    const double error = ldexp(info->loo_error, 2 * model->target_exponent);
    info->loo_error = isnormal(error) ? error : (double)NAN;
    info->loo_score = ldexp(info->loo_score, model->target_exponent);
}

/* Fills in a model whose targets are encoded. */
static void fit(ckn_ctx *ctx, ckn_model *model, ckn_signals signals, ckn_mat y)
{
    model->signal_exponent =
        ckn_mat_excess(ckn_signals_mat(signals), 2 * fmax(ckn_model_degree(model), 1));
    if (model->info.options.whiten)
        ckn_fit_whitening(ctx, model, ckn_prepare(ctx, model, signals));
    const ckn_signals x = ckn_prepare(ctx, model, signals);
    const ckn_arch *prepared = ckn_prepared_arch(ctx, model);
    ckn_note_cancellation(ctx, prepared, x);
    if (!ckn_ok(ctx))
        return;

    if (ckn_model_is_exact(model))
        fit_exact(ctx, model, prepared, x, y);
    else
        fit_nystrom(ctx, model, prepared, x, y);
    report_in_users_units(model);
    ckn_note_singularity(ctx, model);
}

static ckn_model start(ckn_ctx *ctx, const ckn_arch *arch, ckn_signals x, ckn_task task,
                       ckn_fit_options options)
{
    if (ckn_given(ctx, arch, "architecture") && ckn_signals_check(ctx, x, x.length)) {
        if (x.count < 2)
            ckn_fail(ctx, CKN_ERR_INPUT, "one signal is too few to learn from; give at least two");
        check_options(ctx, arch, options);
    }
    return (ckn_model){.info = {.arch = arch,
                                .options = options,
                                .task = task,
                                .examples = x.count,
                                .channels = x.channels}};
}

const ckn_model *ckn_fit(ckn_ctx *ctx, const ckn_arch *arch, ckn_dataset train,
                         ckn_fit_options options)
{
    if (ckn_signals_check(ctx, train.signals, train.signals.length) && !train.labels) {
        ckn_advise(ctx, CKN_SETTING_LABELS, "");
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the training signals have no labels; say where they are, or give signals that "
                 "have them");
    }
    ckn_model model = start(ctx, arch, train.signals, train.task, options);
    if (!ckn_labels_check(ctx, train))
        return NULL;

    const ckn_scope work = ckn_scope_begin(ctx);
    const ckn_mat y = train.task == CKN_CLASSIFICATION
                          ? ckn_encode_classes(ctx, &model, train)
                          : ckn_centre_targets(ctx, &model, ckn_numeric_labels(ctx, train));
    fit(ctx, &model, train.signals, y);
    return ckn_model_keep(ctx, work, &model);
}

const ckn_model *ckn_fit_values(ckn_ctx *ctx, const ckn_arch *arch, ckn_signals x, ckn_mat targets,
                                ckn_fit_options options)
{
    ckn_model model = start(ctx, arch, x, CKN_REGRESSION, options);
    if (ckn_mat_check(ctx, targets, "matrix of targets") &&
        (ckn_mat_size(targets) != x.count || !ckn_mat_finite(targets)))
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the %d targets do not fit; give a finite number for each of the %d signals",
                 ckn_mat_size(targets), x.count);
    if (!ckn_ok(ctx))
        return NULL;

    const ckn_scope work = ckn_scope_begin(ctx);
    fit(ctx, &model, x, ckn_centre_targets(ctx, &model, targets));
    return ckn_model_keep(ctx, work, &model);
}
