#include "support.h"
#include "function/function.h"

#include "base/text.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

ckn_ctx *ctx;
ckn_rng *rng;
static char folder[] = "/tmp/cknlab-test-XXXXXX";
static bool has_folder;

void set_up(void)
{
    ctx = ckn_ctx_new();
    rng = ckn_rng_new(ctx, 7);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

void tear_down(void)
{
    if (has_folder)
        nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    cr_assert(ckn_ok(ctx), "%s", ckn_ctx_message(ctx));
    ckn_ctx_free(ctx);
}

const char *scratch(const char *name)
{
    has_folder = has_folder || mkdtemp(folder);
    return ckn_format(ctx, "%s/%s", folder, name);
}

int cases(int usual)
{
    const char *text = getenv("CKN_TEST_SCALE");
    double scale = 1;
    return text && ckn_parse_real(text, &scale) ? (int)ceil(usual * scale) : usual;
}

const ckn_arch *arch_of(int length, const char *layers)
{
    return ckn_arch_from_line(ctx, length, layers);
}

const char *line_of(const ckn_arch *arch)
{
    ckn_text text = ckn_text_new(ctx);
    for (int l = 0; l < ckn_arch_depth(arch); l++)
        ckn_text_add(&text, "%s%s", l ? " " : "", ckn_layer_text(ctx, arch->layers[l]));
    return ckn_text_bytes(&text).data;
}

const ckn_arch *random_arch(ckn_family family)
{
    return ckn_draw_arch(&(ckn_trial){.ctx = ctx, .rng = rng}, family);
}

ckn_signals random_signals(int count, int length, int channels)
{
    return ckn_mat_signals(ckn_mat_random(ctx, rng, count, length * channels, 1), length);
}

static void release(void *json)
{
    json_decref(json);
}

json_t *load_json(const char *name)
{
    json_t *json = json_load_file(ckn_format(ctx, "%s/%s", TEST_DATA, name), 0, NULL);
    cr_assert(ckn_adopt(ctx, json, release) && json_array_size(json) > 0);
    return json;
}

const ckn_arch *arch_from_json(int length, const json_t *entry)
{
    const json_t *list = json_object_get(entry, "layers");
    const char *layers[CKN_MAX_LAYERS] = {0};
    for (size_t l = 0; l < json_array_size(list); l++)
        layers[l] = json_string_value(json_array_get(list, l));
    return ckn_arch_parse(ctx, length, (int)json_array_size(list), layers);
}

ckn_mat numbers_of(const json_t *nested)
{
    char *text = json_dumps(nested, JSON_COMPACT);
    cr_assert(ckn_adopt(ctx, text, free));
    for (char *c = strpbrk(text, "[]"); c; c = strpbrk(c, "[]"))
        *c = ' ';
    const ckn_words words = ckn_split(ctx, text, ',');
    const ckn_mat values = ckn_mat_new(ctx, 1, words.count);
    for (int i = 0; i < values.cols; i++)
        cr_assert(ckn_parse_real(words.items[i], &values.data[i]));
    return values;
}

void check_gap(double gap, double tolerance, const char *file, int line)
{
    cr_assert(ckn_ok(ctx) && gap <= tolerance, "%s:%d: a gap of %g for %g. %s", file, line, gap,
              tolerance, ckn_ctx_message(ctx));
}

void check_error(const char *words, const char *file, int line)
{
    cr_assert(!ckn_ok(ctx) && strstr(ckn_ctx_message(ctx), words),
              "%s:%d: wanted an error with '%s', got '%s'", file, line, words,
              ckn_ctx_message(ctx));
    ckn_ctx_clear(ctx);
}

long starve(void (*use)(ckn_ctx *), long step)
{
    for (long allocations = 0;; allocations += step) {
        ckn_ctx *c = ckn_ctx_new();
        ckn_ctx_set_threads(c, 1);
        ckn_ctx_starve(c, allocations);
        use(c);
        const ckn_status status = ckn_ctx_status(c);
        cr_assert(status == CKN_OK || status == CKN_ERR_LIMIT, "%s", ckn_ctx_message(c));
        ckn_ctx_free(c);
        if (status == CKN_OK)
            return allocations;
    }
}

static ckn_answer answer_for(ckn_ctx *c, const ckn_arch *arch, const ckn_function *f)
{
    const ckn_norm_options options = {.decomposition = true, .curve = true};
    const ckn_answer *answer = ckn_norm_solve(c, arch, f, &options);
    return answer ? *answer : (ckn_answer){.norm.reason = ""};
}

ckn_answer answer_for_weights(ckn_ctx *c, const ckn_arch *arch, ckn_mat weights)
{
    return answer_for(c, arch, ckn_function_of_weights(c, weights));
}

ckn_answer answer_for_values(ckn_ctx *c, const ckn_arch *arch, ckn_mat letters, ckn_mat values)
{
    return answer_for(c, arch, ckn_function_of_values(c, letters, ckn_arch_length(arch), values));
}

double number(ckn_value value)
{
    return pow(10, value.log10_value);
}
