/* A model as its owner sees it. */
#include "learn/model.h"

#include <math.h>

/* The norm loses a digit with each power of ten in the condition, from about 15. */
static const double NEAR_SINGULAR = 1e9;

const ckn_model *ckn_model_keep(ckn_ctx *ctx, ckn_scope work, const ckn_model *model)
{
    const ckn_scope results = ckn_scope_begin(ctx);
    ckn_model *copy = CKN_NEW(ctx, ckn_model, 1);
    if (copy) {
        const ckn_arch *arch = model->info.arch;
        *copy = *model;
        copy->info.arch = ckn_arch_new(ctx, ckn_arch_length(arch), arch->depth, arch->layers);
        copy->source = ckn_source_copy(ctx, &model->source);
        copy->class_counts = ckn_mat_copy(ctx, model->class_counts);
        copy->info.class_names =
            ckn_words_copy(ctx, (ckn_words){model->info.classes, model->info.class_names});

        ckn_mat *arrays[CKN_MAX_MODEL_ARRAYS];
        for (int a = 0, count = ckn_model_arrays(copy, arrays); a < count; a++)
            *arrays[a] = ckn_mat_copy(ctx, *arrays[a]);
    }

    ckn_scope_drop(ctx, work, results);
    return ckn_ok(ctx) ? copy : NULL;
}

int ckn_model_arrays(ckn_model *model, ckn_mat *arrays[CKN_MAX_MODEL_ARRAYS])
{
    int count = 0;
    arrays[count++] = &model->coefficients;
    if (model->info.options.whiten) {
        arrays[count++] = &model->patch_mean;
        arrays[count++] = &model->whitening;
    }
    if (ckn_model_is_exact(model))
        arrays[count++] = &model->support;
    for (int l = 0; !ckn_model_is_exact(model) && l < ckn_arch_depth(model->info.arch); l++) {
        arrays[count++] = &model->nystrom.anchors[l];
        arrays[count++] = &model->nystrom.projections[l];
    }
    return count;
}

ckn_model_info ckn_model_describe(const ckn_model *model)
{
    return model ? model->info : (ckn_model_info){0};
}

const ckn_model *ckn_model_remember(ckn_ctx *ctx, const ckn_model *model, const ckn_source *source)
{
    ckn_given(ctx, model, "model");
    ckn_given(ctx, source, "source");
    ckn_model *copy = CKN_NEW(ctx, ckn_model, 1);
    if (!copy || !model || !source)
        return NULL;

    *copy = *model;
    copy->source = *source;
    return copy;
}

const ckn_source *ckn_model_source(ckn_ctx *ctx, const ckn_model *model)
{
    ckn_given(ctx, model, "model");
    ckn_source *source = CKN_NEW(ctx, ckn_source, 1);
    if (!source || !model)
        return NULL;

    const ckn_model_info *info = &model->info;
    const int length = ckn_arch_length(info->arch);
    *source = model->source;
    source->channels = info->channels;
    source->resample = info->options.resample ? length : 0;
    if (!info->options.resample)
        source->values = length * info->channels;

    source->classes = (ckn_words){info->classes, info->class_names};
    return source;
}

double ckn_model_degree(const ckn_model *model)
{
    const ckn_arch *arch = model->info.arch;
    double degree = model->info.options.whiten ? 0 : 1;
    for (int l = 0; l < arch->depth; l++)
        degree *= ckn_kernel_homogeneity(arch->layers[l].kernel);
    return degree;
}

/* The power of two between a squared norm in the fit's units and in the user's. */
static double norm_exponent(const ckn_model *model)
{
    return 2 * (model->target_exponent - ckn_model_degree(model) * model->signal_exponent);
}

double ckn_model_unscale(const ckn_model *model, double norm_squared)
{
    const double past_any_double = 4 * DBL_MAX_EXP;
    const double exponent = fmin(fmax(norm_exponent(model), -past_any_double), past_any_double);
    const double unscaled = ldexp(norm_squared, (int)exponent);
    return exponent == 0 || norm_squared == 0 || isnormal(unscaled) ? unscaled : (double)NAN;
}

void ckn_model_state_norm(ckn_model *model)
{
    ckn_model_info *info = &model->info;
    info->norm_squared = ckn_model_unscale(model, model->norm_squared);
    info->log10_norm_squared = log10(model->norm_squared) + norm_exponent(model) * log10(2);
    info->near_singular = info->condition > NEAR_SINGULAR;
}

void ckn_note_singularity(ckn_ctx *ctx, const ckn_model *model)
{
    if (!model->info.near_singular)
        return;

    const double condition = model->info.condition;
    ckn_advise(ctx, CKN_SETTING_LAMBDA, "");
    if (isinf(condition))
        ckn_note(ctx,
                 "the system is singular, from duplicate signals or a kernel of low rank; this "
                 "is its least-norm solution, which has no leave-one-out figures. A larger "
                 "lambda avoids it");
    else
        ckn_note(ctx,
                 "the system is near singular (condition %.1e), so the norm has about %d good "
                 "digits; a larger lambda gives more",
                 condition, ckn_max(0, (int)(DBL_DIG - log10(condition))));
}
