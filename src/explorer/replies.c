/* From the page's request to its reply. */
#include "explorer/replies.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 256, MOST_TEXT_BYTES = 1 << 16, MESSAGE_SIZE = 2048 };
/* In pixels, as explorer.css lays the pictures out. */
enum { USUAL_ROOM = 900, ROOM_FOR_TWO = 580, GAP = 20 };

/* No words for a key that is absent. */
static ckn_words words_at(ckn_ctx *ctx, const json_t *request, const char *key)
{
    const json_t *list = json_object_get(request, key);
    const size_t count = json_array_size(list);
    bool sound = !list || (count > 0 && count <= MOST_WORDS);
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
    char *text = ckn_ok(ctx) ? json_dumps(json, flags) : NULL;
    if (!ckn_adopt(ctx, text, free) || !text)
        return (ckn_reply){0};
    return (ckn_reply){"application/json", {text, strlen(text)}};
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

/* A new object. A figure that cannot be drawn does not cost the numbers. */
static json_t *answer_of(ckn_drawings *drawings, const ckn_outcome *outcome,
                         const ckn_figure *figure, int room)
{
    ckn_ctx *ctx = drawings->ctx;
    if (!ckn_ok(ctx))
        return NULL;

    json_t *answer = ckn_outcome_data(outcome);
    ckn_json_set(answer, "text", ckn_json_text(start_of(ctx, outcome->text)));
    ckn_json_set(answer, "json", json_deep_copy(outcome->json));
    if (!ckn_ok(ctx))
        return answer;

    char reason[MESSAGE_SIZE];
    json_t *pictures = ckn_drawings_add_panels(drawings, figure, room);
    if (!ckn_ok(ctx))
        json_array_clear(pictures);
    ckn_take_error(ctx, reason, sizeof reason);
    ckn_json_set(answer, "pictures", pictures);
    ckn_json_set(answer, "undrawn", ckn_json_text(reason));
    return answer;
}

/* Without gnuplot, the numbers still come. */
static void finish_answers(ckn_drawings *drawings, json_t *reply)
{
    if (!ckn_ok(drawings->ctx))
        return;

    char reason[MESSAGE_SIZE];
    ckn_drawings_finish(drawings);
    ckn_take_error(drawings->ctx, reason, sizeof reason);
    if (!*reason)
        return;

    ckn_json_set(reply, "undrawn", ckn_json_text(reason));
    json_array_clear(json_object_get(reply, "pictures"));
    json_array_clear(json_object_get(json_object_get(reply, "pinned"), "pictures"));
}

/* Both results' curves on the same axes; NULL where they are not curves of one kind. */
static const ckn_figure *overlay_of(ckn_ctx *ctx, const ckn_outcome *now, const ckn_outcome *pinned)
{
    static const char *const labels[] = {"now", "pinned"};
    const ckn_result *const results[] = {now->result, pinned->result};
    if (!ckn_ok(ctx) || !now->result || !pinned->result || now->report.chart_count == 0 ||
        now->report.charts[0].x == CKN_NO_COLUMN)
        return NULL;

    const ckn_presentation only_figure = {.forms = {.figure = true}};
    ckn_ctx_present(ctx, &only_figure);
    const ckn_result *both = ckn_result_of_comparison(ctx, "case", 2, labels, results);
    ckn_ctx_present(ctx, NULL);

    char unlike[MESSAGE_SIZE];
    ckn_take_error(ctx, unlike, sizeof unlike);
    return both ? both->report.figure : NULL;
}

static ckn_reply saved(ckn_ctx *ctx, const ckn_outcome *outcome, const ckn_figure *figure,
                       const char *format)
{
    if (strcmp(format, "json") == 0)
        return json_reply(ctx, outcome->json, JSON_INDENT(2));
    if (!figure || figure->count == 0) {
        ckn_fail(ctx, CKN_ERR_INPUT, "this result has no figure; save its JSON");
        return (ckn_reply){0};
    }
    if (strcmp(format, "csv") == 0)
        return (ckn_reply){"text/csv; charset=utf-8", ckn_figure_data(ctx, figure)};

    ckn_drawings_check_size(ctx, figure);
    return (ckn_reply){"application/octet-stream", ckn_figure_draw(ctx, figure, format)};
}

static ckn_reply reply_to_command(ckn_ctx *ctx, ckn_explorer_host host, const json_t *request)
{
    const ckn_words command = words_at(ctx, request, "command");
    const ckn_words pinned_command = words_at(ctx, request, "pinned");
    const char *format = json_string_value(json_object_get(request, "save"));
    const double wanted_room = json_number_value(json_object_get(request, "room"));
    const int room = wanted_room >= 1 && wanted_room < 1e5 ? (int)wanted_room : USUAL_ROOM;
    const bool whole_json = format && strcmp(format, "json") == 0;
    if (command.count == 0) {
        ckn_fail(ctx, CKN_ERR_INPUT, "the request asks nothing; send a command or filters");
        return (ckn_reply){0};
    }

    const ckn_outcome now = host.run(ctx, command, whole_json);
    if (!ckn_ok(ctx))
        return (ckn_reply){0};

    /* A pinned question that fails does not cost the present one. */
    char pinned_error[MESSAGE_SIZE];
    const bool compares = pinned_command.count > 0 && !whole_json;
    const ckn_outcome pinned = compares ? host.run(ctx, pinned_command, false) : (ckn_outcome){0};
    ckn_take_error(ctx, pinned_error, sizeof pinned_error);
    const bool has_pinned = compares && !*pinned_error;
    const ckn_figure *overlay = has_pinned ? overlay_of(ctx, &now, &pinned) : NULL;
    const ckn_figure *figure = overlay ? overlay : now.figure;
    if (format)
        return saved(ctx, &now, figure, format);

    /* Pictures that do not share their axes stand side by side, unless the screen is narrow. */
    const int share = has_pinned && !overlay && room >= ROOM_FOR_TWO ? (room - GAP) / 2 : room;
    ckn_drawings drawings = ckn_drawings_new(ctx);
    json_t *reply = ckn_json_adopt(ctx, answer_of(&drawings, &now, figure, share));
    if (has_pinned)
        ckn_json_set(reply, "pinned",
                     answer_of(&drawings, &pinned, overlay ? NULL : pinned.figure, share));
    else if (compares)
        ckn_json_set(reply, "pinned_error", ckn_json_text(pinned_error));
    finish_answers(&drawings, reply);
    return json_reply(ctx, reply, JSON_COMPACT);
}

static ckn_reply reply_with_filters(ckn_ctx *ctx, const json_t *request)
{
    const ckn_words layers = words_at(ctx, request, "filters");
    const json_int_t length = json_integer_value(json_object_get(request, "length"));
    const ckn_arch *arch = ckn_arch_parse(
        ctx, length > 0 && length <= CKN_MAX_LENGTH ? (int)length : 0, layers.count, layers.items);

    ckn_drawings drawings = ckn_drawings_new(ctx);
    json_t *reply = ckn_json_adopt(ctx, json_object());
    ckn_json_set(reply, "pictures", ckn_drawings_add_filters(&drawings, arch));
    ckn_drawings_finish(&drawings);
    return json_reply(ctx, reply, JSON_COMPACT);
}

ckn_reply ckn_explorer_reply(ckn_ctx *ctx, ckn_explorer_host host, ckn_bytes request)
{
    json_t *json = json_loadb(request.data, request.size, 0, NULL);
    if (!json_is_object(json))
        ckn_fail(ctx, CKN_ERR_INPUT, "the request cannot be read; send a JSON object");
    if (!ckn_json_adopt(ctx, json))
        return (ckn_reply){0};

    return json_object_get(json, "filters") ? reply_with_filters(ctx, json)
                                            : reply_to_command(ctx, host, json);
}
