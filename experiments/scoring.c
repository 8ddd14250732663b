#include "scoring.h"

#include <string.h>

int fitting_length(ckn_ctx *ctx, ckn_signals x, int stride)
{
    const int length = (x.length + stride - 1) / stride * stride;
    if (length != x.length)
        ckn_note(
            ctx,
            "the total stride %d does not divide the length %d, so the signals are resampled to %d",
            stride, x.length, length);
    return length;
}

ckn_dataset subset(ckn_ctx *ctx, ckn_dataset data, int count, const char **labels)
{
    const int total = data.signals.count;
    const int width = data.signals.length * data.signals.channels;
    if (count >= total)
        return data;
    const ckn_mat rows = ckn_mat_new(ctx, count, width);
    for (int i = 0; i < rows.rows; i++) {
        /* One from each of `count` runs, at a place that no period of the classes follows. */
        const int first = (int)((long)i * total / count);
        const int run = (int)((i + 1L) * total / count) - first;
        const int pick = first + (int)(run * fmod(M_SQRT2 * i * i, 1));
        memcpy(&CKN_AT(rows, i, 0), data.signals.data + pick * width,
               (size_t)width * sizeof *rows.data);
        if (labels)
            labels[i] = data.labels[pick];
    }
    return (ckn_dataset){
        {rows.rows, data.signals.length, data.signals.channels, rows.data}, labels, data.task};
}

static bool has_two_classes(ckn_dataset data)
{
    for (int i = 1; data.labels && i < data.signals.count; i++)
        if (strcmp(data.labels[i], data.labels[0]) != 0)
            return true;
    return false;
}

double score(ckn_ctx *ctx, const experiment_input *in, const ckn_arch *arch, int examples,
             ckn_fit_options options)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_dataset train =
        subset(ctx, in->train, examples, CKN_NEW(ctx, const char *, examples));
    double value = NAN;
    options.resample = true;
    options.seed = in->seed;
    if (examples >= in->train.signals.count || has_two_classes(train)) {
        const ckn_model *model = ckn_fit(ctx, arch, train, options);
        value = in->test.labels ? ckn_predict(ctx, model, in->test).score
                                : ckn_model_describe(model).loo_score;
    }
    ckn_scope_end(ctx, scope);
    return in->train.task == CKN_CLASSIFICATION ? 100 * value : value;
}

const char *score_name(const experiment_input *in)
{
    if (in->train.task == CKN_REGRESSION)
        return in->test.labels ? "test RMSE" : "leave-one-out RMSE";
    return in->test.labels ? "test accuracy (%)" : "leave-one-out accuracy (%)";
}

ckn_cell score_cell(const experiment_input *in, double value)
{
    return in->train.task == CKN_REGRESSION ? ckn_real(value, 4) : ckn_fixed(value, 1);
}
