/* From the page's request to its reply. */
#include "explorer/replies.h"
#include "lessons/assets.h"

#include <math.h>
#include <string.h>

enum { MOST_WORDS = 256, MOST_TEXT_BYTES = 1 << 16, MESSAGE_SIZE = 2048 };
enum { USUAL_ROOM = 900, MOST_ROOM = 100000 }; /* in pixels */
enum { MOST_INCHES = 20, POINTS_PER_INCH = 72 };

ckn_bytes ckn_page_file(const char *name)
{
    const ckn_embedded_file *file = ckn_explorer_files;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    return file->contents;
}

static ckn_words words_at(ckn_ctx *ctx, const json_t *request, const char *key)
{
    const json_t *list = json_object_get(request, key);
    const size_t count = json_array_size(list);
    bool sound = count > 0 && count <= MOST_WORDS;
    const char **words = sound ? CKN_NEW(ctx, const char *, (double)count) : NULL;
    for (size_t i = 0; words && i < count; i++) {
        words[i] = json_string_value(json_array_get(list, i));
        sound &= words[i] != NULL;
    }

    if (!sound)
        ckn_fail(ctx, CKN_ERR_INPUT, "'%s' cannot be read; send a list of 1 to %d strings", key,
                 MOST_WORDS);
    return (ckn_words){ckn_ok(ctx) ? (int)count : 0, words};
}

static ckn_reply json_reply(ckn_ctx *ctx, const json_t *json, size_t flags)
{
    return (ckn_reply){"application/json", ckn_json_bytes(ctx, json, flags), false};
}

/* A long table ends at a whole line. */
static const char *start_of(ckn_ctx *ctx, const char *text)
{
    size_t size = strnlen(text, MOST_TEXT_BYTES);
    if (!text[size])
        return text;

    while (size > 0 && text[size - 1] != '\n')
        size--;
    return ckn_format(ctx, "%.*s… (the saved JSON has the rest)\n", (int)size, text);
}

static void answer(ckn_ctx *ctx, ckn_explorer_host host, const json_t *asked, ckn_cases *cases)
{
    const size_t count = json_array_size(asked);
    *cases = (ckn_cases){0};
    if (count < 1 || count > CKN_MAX_CASES)
        ckn_fail(ctx, CKN_ERR_INPUT, "the request cannot be read; send 1 to %d cases",
                 CKN_MAX_CASES);

    for (size_t c = 0; c < count && ckn_ok(ctx); c++) {
        const json_t *one = json_array_get(asked, c);
        const char *name = json_string_value(json_object_get(one, "name"));
        const ckn_words command = words_at(ctx, one, "command");
        ckn_outcome *outcome = &cases->outcomes[c];
        cases->names[c] = name ? name : "";
        if (command.count > 0)
            *outcome = host.run(ctx, command);
        if (json_object_get(one, "panels"))
            outcome->figure = ckn_named_panels(ctx, outcome->figure, words_at(ctx, one, "panels"));
        cases->count += ckn_ok(ctx);
    }
    if (ckn_ok(ctx))
        ckn_cases_draw(ctx, cases);
}

/* A figure that cannot be drawn does not cost the numbers. */
static ckn_reply shown(ckn_ctx *ctx, const ckn_cases *cases, double room)
{
    json_t *reports = ckn_json_adopt(ctx, json_array());
    for (const ckn_outcome *o = cases->outcomes; o < cases->outcomes + cases->count; o++) {
        json_t *report = ckn_outcome_data(o);
        ckn_json_set(report, "text", ckn_json_text(start_of(ctx, o->text)));
        ckn_json_set(report, "peaks", json_incref(json_object_get(o->json, "peaks")));
        ckn_json_set(report, "best_pool", json_incref(json_object_get(o->json, "best_pool")));
        json_array_append_new(reports, report);
    }

    const char *limited =
        ckn_met_memory_limit(ctx)
            ? ckn_format(ctx,
                         "The explorer's limit of %g GB of memory refused a step. In a shell, the "
                         "command may be exact where this is a bound or an estimate.\n",
                         CKN_QUESTION_BYTES / 1e9)
            : "";
    char undrawn[MESSAGE_SIZE];
    json_t *pictures =
        ckn_draw_panels(ctx, cases, room >= 1 && room < MOST_ROOM ? (int)room : USUAL_ROOM);
    ckn_take_error(ctx, undrawn, sizeof undrawn);

    json_t *reply = json_pack("{sO so so}", "reports", reports, "pictures",
                              pictures ? json_incref(pictures) : json_array(), "notes",
                              ckn_json_text(ckn_format(ctx, "%s%s", limited, undrawn)));
    return json_reply(ctx, ckn_json_adopt(ctx, reply), JSON_COMPACT);
}

/* The command's own or, for several cases, an object with that of each under its name. */
static ckn_reply saved_json(ckn_ctx *ctx, const ckn_cases *cases)
{
    json_t *all = ckn_json_adopt(ctx, json_object());
    json_t *json = NULL;
    for (int c = 0; c < cases->count; c++) {
        const ckn_outcome *outcome = &cases->outcomes[c];
        json = ckn_json_adopt(ctx, json_deep_copy(outcome->json));
        if (outcome->array_key)
            ckn_json_set(json, outcome->array_key, ckn_json_array(ctx, outcome->array));
        if (ckn_ok(ctx))
            json_object_set(all, cases->names[c], json);
    }
    return json_reply(ctx, cases->count > 1 ? all : json, JSON_INDENT(2));
}

static ckn_reply saved(ckn_ctx *ctx, const ckn_cases *cases, const char *format, const char *size)
{
    ckn_figure figure = cases->figure;
    if (strcmp(format, "json") == 0)
        return saved_json(ctx, cases);
    if (figure.count == 0)
        ckn_fail(ctx, CKN_ERR_INPUT, "this result has no figure; save its JSON");
    if (strcmp(format, "csv") == 0)
        return (ckn_reply){"text/csv; charset=utf-8", ckn_figure_data(ctx, &figure), false};

    ckn_check_points(ctx, &figure);
    ckn_figure_set_look(&figure, size && *size ? size : NULL, NULL);
    if (fmax(figure.look.width, figure.look.height) > MOST_INCHES * POINTS_PER_INCH)
        ckn_fail(ctx, CKN_ERR_LIMIT, "the explorer draws up to %din a side; give a smaller size",
                 MOST_INCHES);
    return (ckn_reply){"application/octet-stream", ckn_figure_draw(ctx, &figure, format), false};
}

static ckn_reply reply_to_cases(ckn_ctx *ctx, ckn_explorer_host host, ckn_answered *answered,
                                const json_t *request)
{
    const json_t *asked = json_object_get(request, "cases");
    if (!json_equal(asked, answered->asked)) {
        answer(ctx, host, asked, &answered->cases);
        answered->asked = ckn_ok(ctx) ? asked : NULL;
    }
    if (!ckn_ok(ctx))
        return (ckn_reply){0};

    const char *format = json_string_value(json_object_get(request, "save"));
    const char *size = json_string_value(json_object_get(request, "size"));
    return format
               ? saved(ctx, &answered->cases, format, size)
               : shown(ctx, &answered->cases, json_number_value(json_object_get(request, "room")));
}

static ckn_reply reply_with_filters(ckn_ctx *ctx, const json_t *request)
{
    const ckn_words layers = words_at(ctx, request, "filters");
    const json_int_t length = json_integer_value(json_object_get(request, "length"));
    const ckn_arch *arch = ckn_arch_parse(
        ctx, length > 0 && length <= CKN_MAX_LENGTH ? (int)length : 0, layers.count, layers.items);
    return json_reply(ctx, ckn_draw_filters(ctx, arch), JSON_COMPACT);
}

/* With the script that links its blocks to the explorer. */
static ckn_reply reply_with_course(ckn_ctx *ctx, ckn_explorer_host host, ckn_answered *answered)
{
    if (!answered->course) {
        const char *page = ckn_format(ctx, "%s<script type=\"module\">\n%s</script>\n",
                                      host.course(ctx).data, ckn_page_file("course.js").data);
        if (!ckn_ok(ctx))
            return (ckn_reply){0};
        answered->course = page;
    }
    return (ckn_reply){
        "text/html; charset=utf-8", {answered->course, strlen(answered->course)}, false};
}

/* Clears the context's error. */
static ckn_reply refusal(ckn_ctx *ctx, const ckn_cases *cases)
{
    const char *name = cases->count < CKN_MAX_CASES ? cases->names[cases->count] : NULL;
    json_t *json = json_pack("{so si ss?}", "message", ckn_json_text(ckn_ctx_message(ctx)), "place",
                             ckn_error_place(ctx), "case", name);
    ckn_ctx_clear(ctx);

    ckn_reply reply = json_reply(ctx, ckn_json_adopt(ctx, json), JSON_COMPACT);
    reply.refuses = true;
    return reply;
}

ckn_reply ckn_explorer_reply(ckn_ctx *ctx, ckn_explorer_host host, ckn_answered *answered,
                             ckn_bytes request)
{
    json_t *json = json_loadb(request.data, request.size, 0, NULL);
    if (!json_is_object(json))
        ckn_fail(ctx, CKN_ERR_INPUT, "the request cannot be read; send a JSON object");
    if (!ckn_json_adopt(ctx, json))
        return refusal(ctx, &answered->cases);

    const ckn_reply reply = json_object_get(json, "course") ? reply_with_course(ctx, host, answered)
                            : json_object_get(json, "filters")
                                ? reply_with_filters(ctx, json)
                                : reply_to_cases(ctx, host, answered, json);
    return ckn_ok(ctx) ? reply : refusal(ctx, &answered->cases);
}
