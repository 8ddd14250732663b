/* What is said of a fitted model: its summary, its predictions, and where its norm lies. */
#include "learn/model.h"
#include "report/result.h"

#include <math.h>

/* Adds the score to the JSON, and returns it in words. */
static const char *add_score(ckn_report *report, const ckn_model *model, ckn_prediction prediction)
{
    const bool classes = ckn_model_describe(model).task == CKN_CLASSIFICATION;
    const int count = prediction.outputs.rows;
    ckn_json_set(report->json, classes ? "test_accuracy" : "test_rmse",
                 ckn_json_real(prediction.score));
    return classes ? ckn_format(report->ctx, "accuracy %.2f%% on %d signals",
                                100 * prediction.score, count)
                   : ckn_format(report->ctx, "RMSE %.6g on %d signals", prediction.score, count);
}

static void add_model_json(ckn_report *report, const ckn_model *model)
{
    const ckn_model_info info = ckn_model_describe(model);
    const bool classes = info.task == CKN_CLASSIFICATION;
    json_t *names = json_array();
    for (int c = 0; c < info.classes; c++)
        json_array_append_new(names, json_string(info.class_names[c]));

    json_t *counts = json_array();
    for (int c = 0; c < ckn_mat_size(model->class_counts); c++)
        json_array_append_new(counts, json_integer((json_int_t)model->class_counts.data[c]));

    json_t *json = report->json;
    ckn_json_set(json, "lambda", ckn_json_real(info.options.lambda));
    ckn_json_set(json, "norm_squared", ckn_json_real(info.norm_squared));
    ckn_json_set(json, "log10_norm_squared", ckn_json_real(info.log10_norm_squared));
    ckn_json_set(json, "task", json_string(classes ? "classification" : "regression"));
    ckn_json_set(json, "classes", names);
    ckn_json_set(json, "class_counts", counts);
    ckn_json_set(json, "layers", ckn_json_layers(report->ctx, info.arch));
    ckn_json_set(json, "examples", json_integer(info.examples));
    ckn_json_set(json, "loo_error", ckn_json_real(info.loo_error));
    ckn_json_set(json, classes ? "loo_accuracy" : "loo_rmse", ckn_json_real(info.loo_score));
    ckn_json_set(json, "condition", ckn_json_real(info.condition));
    ckn_json_set(json, "near_singular", json_boolean(info.near_singular));
}

/* A control character in a name would act on the terminal, and not be seen. */
static void add_visible(ckn_text *text, const char *name)
{
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        ckn_text_add(text, *c < ' ' || *c == 0x7F ? "\\x%02X" : "%c", *c);
}

/* A misspelt label shows here as a class of its own. */
static void add_class_list(ckn_text *text, const ckn_model *model)
{
    enum { MOST_LISTED = 30 };
    const ckn_mat counts = model->class_counts;
    const int listed = ckn_min(ckn_mat_size(counts), MOST_LISTED);
    for (int c = 0; c < listed; c++) {
        ckn_text_add(text, "%s", c == 0 ? "classes        " : ", ");
        add_visible(text, model->info.class_names[c]);
        ckn_text_add(text, " (%.0f)", counts.data[c]);
    }

    if (listed < ckn_mat_size(counts))
        ckn_text_add(text, " and %d more, which the JSON lists", ckn_mat_size(counts) - listed);
    if (listed > 0)
        ckn_text_add(text, "\n");
}

static void add_model_text(ckn_text *text, const ckn_model *model)
{
    enum { SHOWN_DIGITS = 6 };
    ckn_ctx *ctx = text->ctx;
    const ckn_model_info info = ckn_model_describe(model);
    const bool classes = info.task == CKN_CLASSIFICATION;
    const ckn_cell norm = isnan(info.norm_squared)
                              ? ckn_power_of_ten(info.log10_norm_squared, SHOWN_DIGITS)
                              : ckn_real(info.norm_squared, SHOWN_DIGITS);

    ckn_text_add(text, "task           %s, from %d signals of length %d\n",
                 classes ? ckn_format(ctx, "classification into %d classes", info.classes)
                         : "regression",
                 info.examples, ckn_arch_length(info.arch));
    add_class_list(text, model);

    ckn_text_add(text, "architecture  ");
    const ckn_presentation *presentation = ckn_ctx_presentation(ctx);
    for (int l = 0; l < ckn_arch_depth(info.arch); l++)
        ckn_text_add(text, " %s%s", presentation ? presentation->before_layer : "",
                     ckn_layer_text(ctx, ckn_arch_layer(info.arch, l)));

    ckn_text_add(text, "\nlambda         %g%s\nsquared norm   %s, %s\n", info.options.lambda,
                 info.options.fixed_lambda ? "" : ", by leave-one-out", ckn_cell_text(ctx, norm),
                 classes ? "of the fit to the targets 0.9 and -0.1, summed over the classes"
                         : "of the fit to the centred target, without its mean");
    if (isfinite(info.loo_error) && classes)
        ckn_text_add(text, "leave-one-out  accuracy %.2f%%, squared error %.5g\n",
                     100 * info.loo_score, info.loo_error);
    else if (isfinite(info.loo_score))
        ckn_text_add(text, "leave-one-out  RMSE %.6g\n", info.loo_score);
}

typedef struct {
    const ckn_model *model;
    const ckn_dataset *data;
} model_case;

static void view_fit(ckn_report *report, const void *subject)
{
    const model_case *c = subject;
    add_model_json(report, c->model);
    add_model_text(&report->text, c->model);
    if (!c->data)
        return;

    ckn_report_flush(report);
    const char *score = add_score(report, c->model, ckn_predict(report->ctx, c->model, *c->data));
    ckn_text_add(&report->text, "test           %s\n", score);
}

const ckn_result *ckn_result_of_fit(ckn_ctx *ctx, const ckn_model *model, const ckn_dataset *test)
{
    if (ckn_given(ctx, model, "model") && test && !test->labels)
        ckn_fail(ctx, CKN_ERR_INPUT, "the test signals have no labels; give each one its label");

    const model_case c = {model, test};
    return ckn_result_new(ctx, ckn_model_describe(model).arch, view_fit, &c, 0);
}

/* The array holds the classes only if all are numbers. */
static void add_classes(ckn_report *report, ckn_prediction prediction)
{
    const ckn_mat numbers = ckn_mat_new(report->ctx, prediction.outputs.rows, 1);
    json_t *names = json_array();
    json_t *scores = json_array();
    for (int i = 0; i < numbers.rows; i++) {
        const char *label = prediction.labels[i];
        if (!ckn_parse_real(label, &numbers.data[i]) && !report->unsaved)
            report->unsaved = ckn_format(report->ctx, "the class '%.40s' is not a number", label);
        ckn_csv_add_text(&report->text, label);
        ckn_text_add(&report->text, "\n");
        json_array_append_new(names, json_string(label));
        json_array_append_new(scores, ckn_json_row(ckn_mat_rows(prediction.outputs, i, 1)));
    }

    ckn_json_set(report->json, "predictions", names);
    ckn_json_set(report->json, "scores", scores);
    if (!report->unsaved)
        report->array = (ckn_array){1, {numbers.rows}, numbers.data, NULL};
}

static void view_prediction(ckn_report *report, const void *subject)
{
    const model_case *c = subject;
    ckn_ctx *ctx = report->ctx;
    const ckn_prediction prediction = ckn_predict(ctx, c->model, *c->data);
    if (!ckn_ok(ctx))
        return;

    if (prediction.labels) {
        add_classes(report, prediction);
    } else {
        ckn_json_set(report->json, "predictions", ckn_json_row(prediction.outputs));
        ckn_text_add(&report->text, "%s",
                     ckn_array_csv(ctx, ckn_array_of(prediction.outputs)).data);
        report->array = (ckn_array){1, {prediction.outputs.rows}, prediction.outputs.data, NULL};
    }
    if (!isnan(prediction.score))
        report->remark = add_score(report, c->model, prediction);
}

const ckn_result *ckn_result_of_prediction(ckn_ctx *ctx, const ckn_model *model, ckn_dataset data)
{
    ckn_given(ctx, model, "model");
    const model_case c = {model, &data};
    return ckn_result_new(ctx, ckn_model_describe(model).arch, view_prediction, &c, 0);
}

static void add_parts(ckn_report *report, const char *name, const char *axis, ckn_mat parts,
                      double total)
{
    ckn_ctx *ctx = report->ctx;
    ckn_json_set(report->json, ckn_format(ctx, "by_%s", name),
                 ckn_json_records(ctx, parts, ckn_format(ctx, "%s norm_squared", name)));
    if (parts.rows == 0)
        return;

    ckn_table *table = CKN_TABLE(ctx, name, "squared norm", "share");
    for (int i = 0; i < parts.rows; i++) {
        const double percent = total > 0 ? 100 * CKN_AT(parts, i, 1) / total : 0;
        CKN_PUT(table, ckn_whole(CKN_AT(parts, i, 0)), ckn_real(CKN_AT(parts, i, 1), 6),
                ckn_word(ckn_format(ctx, "%.1f%%", percent)));
    }
    ckn_text_add(&report->text, "\n%s", ckn_table_text(ctx, table));

    ckn_figure_panel(report->figure, (ckn_axes){.title = ckn_format(ctx, "Norm by %s", name),
                                                .x_label = axis,
                                                .y_label = "part of the squared norm"});
    ckn_figure_series(report->figure, NULL, CKN_BARS, parts);
}

/* Rows of the kind (0 for a position, 1 for a distance), the place and the part. */
static ckn_mat all_parts(ckn_ctx *ctx, const ckn_explanation *parts)
{
    const ckn_mat all = ckn_mat_new(ctx, parts->by_position.rows + parts->by_distance.rows, 3);
    ckn_mat_put(ctx, all, 0, 1, ckn_mat_stack(ctx, parts->by_position, parts->by_distance));
    for (int i = parts->by_position.rows; i < all.rows; i++)
        CKN_AT(all, i, 0) = 1;
    return all;
}

typedef struct {
    ckn_model_info info;
    ckn_explanation parts;
} explanation_case;

static const char *distance_caveats(ckn_ctx *ctx, const explanation_case *c)
{
    if (c->parts.by_distance.rows == 0)
        return "\nA split by interaction distance needs power:2 or poly:2 in the last layer, on "
               "patches that are not whitened.\n";

    const ckn_arch *arch = c->info.arch;
    bool blurred = false;
    for (const ckn_layer *layer = arch->layers; layer < arch->layers + arch->depth - 1; layer++)
        blurred |= layer->patch.size > 1 || layer->pool->width != 1;
    const bool divided = ckn_arch_last(arch).kernel->kind != CKN_KERNEL_POWER;
    return ckn_format(ctx, "%s%s%s", blurred || divided ? "\n" : "",
                      blurred ? "Earlier patches and pooling blur these distances.\n" : "",
                      divided ? "poly:2 puts much of the norm at the distance 0.\n" : "");
}

static void view_explanation(ckn_report *report, const void *subject)
{
    const explanation_case *c = subject;
    const ckn_explanation *parts = &c->parts;
    const double total = c->info.norm_squared;
    double sum = parts->invariance_penalty;
    for (int w = 0; w < parts->by_position.rows; w++)
        sum += CKN_AT(parts->by_position, w, 1);

    ckn_text *text = &report->text;
    ckn_text_add(text, "The squared norm is %.10g, and the parts below add up to %.10g.\n", total,
                 sum);
    if (c->info.options.invariance > 0)
        ckn_text_add(
            text,
            "That includes %.6g for the invariance penalty, which has no position or distance.\n",
            parts->invariance_penalty);
    ckn_json_set(report->json, "norm_squared", ckn_json_real(total));
    ckn_json_set(report->json, "invariance_penalty", ckn_json_real(parts->invariance_penalty));

    add_parts(report, "position", "position of the last pooling (samples)", parts->by_position,
              total);
    add_parts(report, "distance", "interaction distance (samples)", parts->by_distance, total);
    if (ckn_ok(report->ctx) && parts->by_position.rows == 1 && parts->by_distance.rows > 0)
        report->figure->panels[0].spare = true;
    ckn_text_add(text, "%s", distance_caveats(report->ctx, c));
    report->array = ckn_array_of(all_parts(report->ctx, parts));
}

const ckn_result *ckn_result_of_explanation(ckn_ctx *ctx, const ckn_model *model)
{
    const explanation_case c = {ckn_model_describe(model), ckn_explain(ctx, model)};
    return ckn_result_new(ctx, c.info.arch, view_explanation, &c, sizeof c);
}
