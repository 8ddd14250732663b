/* Labels as regression targets. */
#include "base/text.h"
#include "function/function.h"
#include "learn/model.h"

#include <gsl/gsl_statistics_double.h>
#include <string.h>

bool ckn_labels_check(ckn_ctx *ctx, ckn_dataset data)
{
    for (int i = 0; data.labels && i < data.signals.count && ckn_ok(ctx); i++)
        if (!data.labels[i])
            ckn_fail(ctx, CKN_ERR_INPUT, "signal %d has no label; give one for every signal",
                     i + 1);
    return ckn_ok(ctx);
}

ckn_mat ckn_numeric_labels(ckn_ctx *ctx, ckn_dataset data)
{
    const ckn_mat y = ckn_mat_new(ctx, data.signals.count, 1);
    for (int i = 0; i < y.rows; i++)
        if (!ckn_parse_real(data.labels[i], &y.data[i])) {
            ckn_advise(ctx, CKN_SETTING_TASK, "classification");
            ckn_fail(ctx, CKN_ERR_INPUT,
                     "signal %d has the label '%.40s', and regression needs numbers; correct it, "
                     "or fit a classifier",
                     i + 1, data.labels[i]);
        }
    return y;
}

int ckn_best_column(ckn_mat scores, int row)
{
    return (int)gsl_stats_max_index(ckn_mat_row(scores, row), 1, (size_t)scores.cols);
}

/* Numbers by value, then words by spelling. */
static int compare_names(const void *first, const void *second)
{
    const char *a = *(const char *const *)first;
    const char *b = *(const char *const *)second;
    double x = 0;
    double y = 0;
    const bool a_number = ckn_parse_real(a, &x);
    const bool b_number = ckn_parse_real(b, &y);
    if (a_number != b_number)
        return a_number ? -1 : 1;
    return a_number && x != y ? (x > y) - (x < y) : strcmp(a, b);
}

ckn_mat ckn_encode_classes(ckn_ctx *ctx, ckn_model *model, ckn_dataset train)
{
    const ckn_words labels = {train.signals.count, train.labels};
    const ckn_words classes = ckn_distinct_words(ctx, labels, compare_names);
    model->info.classes = classes.count;
    model->info.class_names = classes.items;
    if (classes.count == 1) {
        ckn_advise(ctx, CKN_SETTING_LABELS, "");
        ckn_fail(
            ctx, CKN_ERR_INPUT,
            "every training signal has the class '%.40s', so there is nothing to learn; give at "
            "least two classes, or check where the labels are",
            classes.items[0]);
    }

    model->class_counts = ckn_mat_new(ctx, 1, classes.count);
    const ckn_mat y = ckn_mat_new(ctx, labels.count, classes.count);
    for (int i = 0; i < y.rows; i++)
        for (int c = 0; c < y.cols; c++) {
            const bool own = strcmp(labels.items[i], classes.items[c]) == 0;
            CKN_AT(y, i, c) = own ? 0.9 : -0.1;
            model->class_counts.data[c] += own;
        }
    return y;
}

ckn_mat ckn_centre_targets(ckn_ctx *ctx, ckn_model *model, ckn_mat targets)
{
    const ckn_mat y = ckn_mat_copy(ctx, ckn_mat_as_column(targets));
    for (int i = 0; i < y.rows; i++)
        model->offset += y.data[i] / y.rows;
    for (int i = 0; i < y.rows; i++)
        y.data[i] -= model->offset;

    model->target_exponent = ckn_mat_excess(y, 2);
    return ckn_mat_ldexp(ctx, y, -model->target_exponent);
}

const ckn_function *ckn_function_of_labels(ckn_ctx *ctx, const ckn_alphabet *alphabet)
{
    if (ckn_given(ctx, alphabet, "alphabet") && !alphabet->given.labels) {
        ckn_advise(ctx, CKN_SETTING_LABELS, "");
        ckn_advise(ctx, CKN_SETTING_FUNCTION, "");
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the signals have no labels; say where those are, or give a function");
    }
    ckn_function *f = ckn_function_new(ctx, alphabet);
    if (!f || !ckn_labels_check(ctx, alphabet->given))
        return NULL;

    if (alphabet->given.task == CKN_REGRESSION) {
        f->labels = ckn_numeric_labels(ctx, alphabet->given);
        return ckn_ok(ctx) ? f : NULL;
    }

    const ckn_mat scores = ckn_encode_classes(ctx, &(ckn_model){0}, alphabet->given);
    const int first = scores.cols == 2; /* two classes need one output */
    f->labels = ckn_mat_block(ctx, scores, 0, first, scores.rows, scores.cols - first);
    for (int i = 0; i < ckn_mat_size(f->labels); i++)
        f->labels.data[i] = f->labels.data[i] > 0 ? 1 : -1;
    return ckn_ok(ctx) ? f : NULL;
}
