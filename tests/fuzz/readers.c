/* The libFuzzer harness for every parser. The first two bytes choose the parser and its options;
 * docs/architecture.md says how to run it. */
#include "io/reader.h"
#include "kernel/arch.h"
#include "learn/source_json.h"

#include <cknlab/cknlab.h>
#include <stdint.h>

static void read_alone(ckn_ctx *ctx, ckn_bytes bytes, ckn_load_options options)
{
    ckn_reader reader = ckn_reader_new(ctx, "input", options);
    ckn_reader_run(&reader, bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* In float64, split into local parts, and in balls; or as an alphabet. */
static void use_formula(ckn_ctx *ctx, const char *text, int use)
{
    const ckn_norm_options precise = {.digits = 20};
    if (use == 0)
        ckn_formula_on_grid(ctx, text, 3, 2);
    else if (use == 1)
        ckn_norm_solve(ctx, ckn_arch_from_line(ctx, 5, "patch=2,kernel=exp"),
                       ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, "-1,1"), text), NULL);
    else if (use == 2)
        ckn_norm_solve(ctx, ckn_arch_from_line(ctx, 3, "pool=box:2"),
                       ckn_function_of_weight_formula(ctx, text), &precise);
    else
        ckn_alphabet_parse(ctx, text);
}

/* Reads the bytes, then again like the first reading, and then their second half like that. */
static void read_in_turn(ckn_ctx *ctx, ckn_bytes bytes, ckn_load_options options, uint8_t choice)
{
    static const char *const lists[] = {NULL, NULL, "1", "3-,a"};
    ckn_load_options all = options;
    all.arrangement = (ckn_arrangement)(choice % 4);
    all.columns = lists[choice / 4 % 4];
    all.drop = lists[choice / 16 % 4];
    all.needs_labels = choice & 64;
    all.label_case = (ckn_label_case)(choice % 3);
    ckn_reader first = ckn_reader_new(ctx, "first", all);
    ckn_reader_run(&first, bytes);

    if (choice & 128)
        all = (ckn_load_options){.labels = CKN_LABELS_LIKELY};
    all.like = &first.source;
    for (size_t start = 0; start < bytes.size && ckn_ok(ctx); start += bytes.size / 2 + 1) {
        ckn_reader next = ckn_reader_new(ctx, "next", all);
        ckn_reader_run(&next, (ckn_bytes){bytes.data + start, bytes.size - start});
    }
}

/* A checksum keeps the fuzzer out of a model's header, so this takes its memory of a file alone,
 * with a table after it. */
static void read_like_json(ckn_ctx *ctx, ckn_bytes bytes)
{
    json_error_t end;
    json_t *object = json_loadb(bytes.data, bytes.size, JSON_DISABLE_EOF_CHECK, &end);
    ckn_source source = {.channels = 1};
    if (object && ckn_source_from_json(ctx, object, &source)) {
        ckn_reader reader = ckn_reader_new(
            ctx, "input", (ckn_load_options){.labels = CKN_LABELS_LIKELY, .like = &source});
        ckn_reader_run(&reader,
                       (ckn_bytes){bytes.data + end.position, bytes.size - (size_t)end.position});
    }
    json_decref(object);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    ckn_ctx *ctx = ckn_ctx_new();
    ckn_ctx_limit_memory(ctx, 2e8);
    const ckn_bytes bytes = {(const char *)data + 2, size - 2};
    const char *text = ckn_format(ctx, "%.*s", (int)bytes.size, bytes.data);
    const ckn_load_options options = {.labels = (ckn_labels)(data[1] % 7),
                                      .column = data[1] & 8 ? "2" : "label",
                                      .width = 3,
                                      .header = (ckn_header)(data[0] / 8 % 3),
                                      .channels = data[1] >> 6,
                                      .resample = data[1] & 32 ? 5 : 0};
    if (data[0] % 8 == 5)
        ckn_arch_from_line(ctx, 12, text);
    else if (data[0] % 8 == 6)
        use_formula(ctx, text, data[1] % 4);
    else if (data[0] % 8 == 7)
        ckn_model_decode(ctx, bytes);
    else if (data[0] % 8 == 4)
        read_like_json(ctx, bytes);
    else if (data[0] % 8 > 1 && bytes.size > 0)
        read_in_turn(ctx, (ckn_bytes){bytes.data + 1, bytes.size - 1}, options, data[2]);
    else
        read_alone(ctx, bytes, options);
    ckn_ctx_free(ctx);
    return 0;
}
