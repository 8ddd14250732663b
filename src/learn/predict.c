#include "base/overall_progress.h"
#include "learn/model.h"

#include <math.h>
#include <string.h>

static ckn_mat outputs(ckn_ctx *ctx, const ckn_model *model, ckn_signals raw)
{
    enum { BATCH = 4096 };
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_signals x = ckn_prepare(ctx, model, raw);
    const ckn_arch *arch = ckn_prepared_arch(ctx, model);
    const ckn_signals support = ckn_mat_signals(model->support, x.length);
    const ckn_mat out = ckn_mat_new(ctx, x.count, model->coefficients.cols);

    ckn_steps steps;
    ckn_steps_begin(ctx, &steps, "predictions", out.rows);
    for (int first = 0; first < out.rows; first += BATCH) {
        const ckn_scope inner = ckn_scope_begin(ctx);
        const ckn_signals batch = ckn_signals_slice(x, first, ckn_min(BATCH, x.count - first));
        ckn_steps_next(&steps, batch.count);
        const ckn_mat design =
            ckn_model_is_exact(model)
                ? ckn_gram_quietly(ctx, arch, model->info.options.kind, batch, &support)
                : ckn_nystrom_features(ctx, arch, &model->nystrom, batch);
        ckn_mat_put(ctx, out, first, 0, ckn_mul(ctx, design, model->coefficients));
        ckn_scope_end(ctx, inner);
    }
    ckn_steps_end(&steps);

    for (int i = 0; i < ckn_mat_size(out); i++)
        out.data[i] = ldexp(out.data[i], model->target_exponent) + model->offset;
    if (!ckn_mat_finite(out))
        ckn_fail(ctx, CKN_ERR_NUMERIC,
                 "the predictions overflow; scale the signals as in training");
    return ckn_scope_keep(ctx, scope, out);
}

static double accuracy(ckn_ctx *ctx, const ckn_model_info *info, const char *const *predicted,
                       ckn_dataset data)
{
    int right = 0;
    int unseen = 0;
    const char *example = NULL;
    for (int i = 0; i < data.signals.count; i++) {
        const int c = ckn_class_of((ckn_words){info->classes, info->class_names}, data.labels[i]);
        if (c < 0 && unseen++ == 0)
            example = data.labels[i];
        right += c >= 0 && strcmp(info->class_names[c], predicted[i]) == 0;
    }
    if (example && unseen == data.signals.count) {
        ckn_advise(ctx, CKN_SETTING_LABELS, "");
        ckn_advise(ctx, CKN_SETTING_DROP, "");
        ckn_fail(
            ctx, CKN_ERR_INPUT,
            "no signal has a class of the training set, so there is nothing to score: the first "
            "has '%.40s', and a class is '%.40s'; check where the labels are, or leave them out",
            example, info->class_names[0]);
    }
    if (example && ckn_ok(ctx))
        ckn_note(ctx,
                 "%d of %d signals have a label that was not in the training set, such as '%.40s'; "
                 "they count as errors",
                 unseen, data.signals.count, example);
    return (double)right / data.signals.count;
}

ckn_prediction ckn_predict(ckn_ctx *ctx, const ckn_model *model, ckn_dataset data)
{
    if (!ckn_given(ctx, model, "model") || !ckn_labels_check(ctx, data))
        return (ckn_prediction){0};
    ckn_prediction out = {.outputs = outputs(ctx, model, data.signals), .score = NAN};
    const char **labels = CKN_NEW(ctx, const char *, out.outputs.rows);
    if (!labels)
        return (ckn_prediction){0};
    if (model->info.task == CKN_CLASSIFICATION) {
        for (int i = 0; i < out.outputs.rows; i++)
            labels[i] = model->info.class_names[ckn_best_column(out.outputs, i)];
        out.labels = labels;
        if (data.labels)
            out.score = accuracy(ctx, &model->info, labels, data);
    } else if (data.labels) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        out.score = ckn_mat_norm(ckn_mat_sum(ctx, out.outputs, -1, ckn_numeric_labels(ctx, data))) /
                    sqrt(data.signals.count);
        ckn_scope_end(ctx, scope);
    }
    return ckn_ok(ctx) ? out : (ckn_prediction){0};
}
