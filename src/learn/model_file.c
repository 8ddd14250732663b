/* The model file: a line with the format's version, a line of JSON, the arrays that it lists as
 * little-endian float64, and an FNV-1a checksum of all that. */
#include "base/checksum.h"
#include "base/text.h"
#include "learn/model.h"
#include "learn/source_json.h"

#include <endian.h>
#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char MAGIC[] = "cknlab-model ";
enum { VERSION = 3, WORD = 8 };

static void release_json(void *value)
{
    json_decref(value);
}

static json_t *real_or_null(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *header_of(ckn_ctx *ctx, const ckn_model *model, ckn_mat *const *arrays, int count)
{
    const ckn_model_info *info = &model->info;
    const ckn_fit_options *options = &info->options;
    json_t *layers = json_array();
    json_t *classes = json_array();
    json_t *counts = json_array();
    json_t *sizes = json_array();
    json_t *shapes = json_array();
    for (int l = 0; l < info->arch->depth; l++) {
        json_array_append_new(layers, json_string(ckn_layer_text(ctx, info->arch->layers[l])));
        if (!ckn_model_is_exact(model))
            json_array_append_new(sizes, json_integer(options->nystrom[l]));
    }
    for (int c = 0; c < info->classes; c++)
        if (json_array_append_new(classes, json_string(info->class_names[c])) != 0)
            ckn_fail(ctx, CKN_ERR_INPUT, "class %d's name is not UTF-8 text; rename it", c + 1);
    for (int c = 0; c < ckn_mat_size(model->class_counts); c++)
        json_array_append_new(counts, json_integer((json_int_t)model->class_counts.data[c]));
    for (int i = 0; i < count; i++)
        json_array_append_new(shapes, json_pack("[ii]", arrays[i]->rows, arrays[i]->cols));
    return json_pack(
        "{si si so so sb sb sb sb sf so sI sb sf si sf sf sf so so so so si si so so}", "length",
        ckn_arch_length(info->arch), "channels", info->channels, "layers", layers, "classes",
        classes, "ntk", options->kind == CKN_GRAM_TANGENT, "resample", options->resample,
        "difference", options->difference, "whiten", options->whiten, "invariance",
        options->invariance, "nystrom", sizes, "seed", (json_int_t)options->seed, "fixed_lambda",
        options->fixed_lambda, "lambda", options->lambda, "examples", info->examples, "offset",
        model->offset, "norm_squared", model->norm_squared, "invariance_penalty",
        model->invariance_penalty, "loo_error", real_or_null(info->loo_error), "loo_score",
        real_or_null(info->loo_score), "condition", real_or_null(info->condition), "arrays", shapes,
        "signal_exponent", model->signal_exponent, "target_exponent", model->target_exponent,
        "file", ckn_source_json(ctx, &model->source), "class_counts", counts);
}

static void add_word(ckn_text *text, uint64_t word)
{
    word = htole64(word);
    ckn_text_append(text, &word, WORD);
}

static uint64_t word_at(const char *data)
{
    uint64_t word = 0;
    memcpy(&word, data, WORD);
    return le64toh(word);
}

ckn_bytes ckn_model_encode(ckn_ctx *ctx, const ckn_model *model)
{
    ckn_text text = ckn_text_new(ctx);
    if (!ckn_given(ctx, model, "model"))
        return ckn_text_bytes(&text);
    const ckn_scope scope = ckn_scope_begin(ctx);
    ckn_model view = *model;
    ckn_mat *arrays[CKN_MAX_MODEL_ARRAYS];
    const int count = ckn_model_arrays(&view, arrays);
    json_t *header = header_of(ctx, model, arrays, count);
    char *line = ckn_adopt(ctx, header, release_json) ? json_dumps(header, JSON_COMPACT) : NULL;
    if (ckn_adopt(ctx, line, free))
        ckn_text_add(&text, "%s%d\n%s\n", MAGIC, VERSION, line);
    for (int a = 0; a < count; a++)
        for (int i = 0; i < ckn_mat_size(*arrays[a]); i++) {
            uint64_t word = 0;
            memcpy(&word, &arrays[a]->data[i], WORD);
            add_word(&text, word);
        }
    add_word(&text, ckn_checksum(text.data, text.size));
    ckn_scope_end(ctx, scope);
    ckn_text_trim(&text);
    return ckn_text_bytes(&text);
}

static void damaged(ckn_ctx *ctx, const char *why)
{
    ckn_fail(ctx, CKN_ERR_INPUT, "the model file is damaged (%s); restore a copy, or fit it again",
             why);
}

static const char *const *strings_of(ckn_ctx *ctx, const json_t *array)
{
    const size_t count = json_array_size(array);
    const char **strings = CKN_NEW(ctx, const char *, (double)count);
    for (size_t i = 0; strings && i < count; i++) {
        strings[i] = json_string_value(json_array_get(array, i));
        if (!strings[i])
            damaged(ctx, "a name is not text");
    }
    return strings;
}

static double number_or(const json_t *header, const char *key, double otherwise)
{
    const json_t *value = json_object_get(header, key);
    return json_is_number(value) ? json_number_value(value) : otherwise;
}

static void read_header(ckn_ctx *ctx, ckn_model *model, json_t *header)
{
    ckn_model_info *info = &model->info;
    ckn_fit_options *options = &info->options;
    json_t *layers = NULL;
    json_t *classes = NULL;
    json_t *sizes = NULL;
    json_int_t seed = 0;
    int length = 0;
    if (json_unpack(header, "{si si so so sF so sI sF si sF sF sF}", "length", &length, "channels",
                    &info->channels, "layers", &layers, "classes", &classes, "invariance",
                    &options->invariance, "nystrom", &sizes, "seed", &seed, "lambda",
                    &options->lambda, "examples", &info->examples, "offset", &model->offset,
                    "norm_squared", &model->norm_squared, "invariance_penalty",
                    &model->invariance_penalty) != 0)
        damaged(ctx, "its header lacks a field");
    options->kind =
        json_is_true(json_object_get(header, "ntk")) ? CKN_GRAM_TANGENT : CKN_GRAM_KERNEL;
    options->resample = json_is_true(json_object_get(header, "resample"));
    options->difference = json_is_true(json_object_get(header, "difference"));
    options->whiten = json_is_true(json_object_get(header, "whiten"));
    options->fixed_lambda = json_is_true(json_object_get(header, "fixed_lambda"));
    options->seed = (unsigned long)seed;
    for (size_t l = 0; l < CKN_MAX_LAYERS; l++)
        options->nystrom[l] = (int)json_integer_value(json_array_get(sizes, l));
    info->loo_error = number_or(header, "loo_error", NAN);
    info->loo_score = number_or(header, "loo_score", NAN);
    info->condition = number_or(header, "condition", INFINITY);
    info->arch = ckn_arch_parse(ctx, length, (int)json_array_size(layers), strings_of(ctx, layers));
    info->classes = (int)json_array_size(classes);
    info->class_names = info->classes > 0 ? strings_of(ctx, classes) : NULL;
    info->task = info->classes > 0 ? CKN_CLASSIFICATION : CKN_REGRESSION;
}

/* Format 1 has none of this, and means what the zeros do. */
static void read_format_2(ckn_ctx *ctx, ckn_model *model, json_t *header)
{
    json_t *file = NULL;
    const int most = 2 * DBL_MAX_EXP;
    if (json_unpack(header, "{s?i s?i s?o}", "signal_exponent", &model->signal_exponent,
                    "target_exponent", &model->target_exponent, "file", &file) != 0 ||
        fmax(fabs((double)model->signal_exponent), fabs((double)model->target_exponent)) > most)
        damaged(ctx, "its scales are out of range");

    if (json_is_object(file) && !ckn_source_from_json(ctx, file, &model->source))
        damaged(ctx, "its memory of the training file makes no sense");
    if (ckn_ok(ctx))
        ckn_model_state_norm(model);
}

/* Format 3 has them, unless it holds a model that was fitted before. */
static void read_class_counts(ckn_ctx *ctx, ckn_model *model, const json_t *counts)
{
    if (json_array_size(counts) == 0)
        return;
    if (json_array_size(counts) != (size_t)model->info.classes)
        damaged(ctx, "it does not count each class");

    model->class_counts = ckn_mat_new(ctx, 1, model->info.classes);
    for (int c = 0; c < model->class_counts.cols; c++)
        model->class_counts.data[c] = (int)json_integer_value(json_array_get(counts, (size_t)c));
}

static void read_arrays(ckn_ctx *ctx, ckn_model *model, const json_t *shapes, ckn_bytes rest)
{
    ckn_mat *arrays[CKN_MAX_MODEL_ARRAYS];
    const int count = ckn_model_arrays(model, arrays);
    for (int a = 0; a < count && ckn_ok(ctx); a++) {
        int rows = 0;
        int cols = 0;
        if (json_unpack(json_array_get(shapes, (size_t)a), "[ii]", &rows, &cols) != 0 || rows < 1 ||
            cols < 1 || (double)WORD * rows * cols > (double)rest.size)
            damaged(ctx, "an array is cut short");
        *arrays[a] = ckn_mat_new(ctx, rows, cols);
        for (int i = 0; i < ckn_mat_size(*arrays[a]); i++, rest.data += WORD, rest.size -= WORD) {
            const uint64_t word = word_at(rest.data);
            memcpy(&arrays[a]->data[i], &word, WORD);
        }
        if (!ckn_mat_finite(*arrays[a]))
            damaged(ctx, "it holds a value that is not finite");
    }
}

static bool has_shape(ckn_mat a, double rows, double cols)
{
    return a.rows == rows && a.cols == cols;
}

static bool shapes_agree(const ckn_model *model)
{
    const ckn_arch *arch = model->info.arch;
    const bool whiten = model->info.options.whiten;
    const int outputs = ckn_max(model->info.classes, 1);
    double width = (double)model->info.channels * (whiten ? arch->layers[0].patch.size : 1);
    bool agree = !whiten || (has_shape(model->patch_mean, 1, width) &&
                             has_shape(model->whitening, width, width));
    if (ckn_model_is_exact(model))
        return agree && model->support.cols == width * ckn_arch_length(arch) &&
               has_shape(model->coefficients, model->support.rows, outputs);
    for (int l = 0; l < arch->depth; l++) {
        const ckn_mat anchors = model->nystrom.anchors[l];
        agree &= anchors.cols == width * (l == 0 && whiten ? 1 : arch->layers[l].patch.size) &&
                 has_shape(model->nystrom.projections[l], anchors.rows, anchors.rows);
        width = anchors.rows;
    }
    return agree &&
           has_shape(model->coefficients, width * ckn_layer_output(ckn_arch_last(arch)), outputs);
}

/* The header's line, once the version and the checksum are right. */
static const char *open_file(ckn_ctx *ctx, ckn_bytes bytes)
{
    const size_t start = strlen(MAGIC);
    if (bytes.size <= start + WORD || memcmp(bytes.data, MAGIC, start) != 0) {
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "this is not a cknlab model; give a file that a fit has saved");
        return NULL;
    }
    const char *end = memchr(bytes.data, '\n', bytes.size - WORD);
    const intmax_t version = end ? strtoimax(bytes.data + start, NULL, 10) : 0;
    if (version > VERSION)
        ckn_fail(
            ctx, CKN_ERR_INPUT,
            "the model has format %jd, newer than the format %d that this cknlab reads; upgrade "
            "cknlab",
            version, VERSION);
    if (version < 1 ||
        word_at(bytes.data + bytes.size - WORD) != ckn_checksum(bytes.data, bytes.size - WORD))
        damaged(ctx, "it is cut short or its checksum is wrong");
    return end && ckn_ok(ctx) ? end + 1 : NULL;
}

const ckn_model *ckn_model_decode(ckn_ctx *ctx, ckn_bytes bytes)
{
    const ckn_scope work = ckn_scope_begin(ctx);
    const char *line = ckn_bytes_check(ctx, bytes) ? open_file(ctx, bytes) : NULL;
    ckn_model *model = CKN_NEW(ctx, ckn_model, 1);
    if (!line || !model)
        return NULL;
    const char *last = bytes.data + bytes.size - WORD;
    const char *end = memchr(line, '\n', (size_t)(last - line));
    json_t *header = end ? json_loadb(line, (size_t)(end - line), 0, NULL) : NULL;
    if (!header)
        damaged(ctx, "its header is not JSON");
    if (!header || !ckn_adopt(ctx, header, release_json))
        return NULL;
    read_header(ctx, model, header);
    read_format_2(ctx, model, header);
    read_class_counts(ctx, model, json_object_get(header, "class_counts"));
    read_arrays(ctx, model, json_object_get(header, "arrays"),
                (ckn_bytes){end + 1, (size_t)(last - end - 1)});
    if (ckn_ok(ctx) && !shapes_agree(model))
        damaged(ctx, "its arrays do not fit its architecture");
    return ckn_model_keep(ctx, work, model);
}
