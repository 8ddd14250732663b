#include "lessons/stage.h"
#include "lessons/assets.h"
#include "lessons/display.h"
#include "lessons/html.h"

#include <stdlib.h>

static const char TASK[] = "lessons";
/* 360 pixels, which a phone shows at about their own size. */
static const ckn_look LOOK = {.width = 270, .font_size = 10, .transparent = true};

ckn_stage ckn_stage_new(ckn_ctx *ctx, ckn_lesson_host *host, int frames)
{
    return (ckn_stage){.ctx = ctx,
                       .host = host,
                       .frames = frames,
                       .blocks = ckn_json_adopt(ctx, json_array()),
                       .pictures = ckn_json_adopt(ctx, json_array()),
                       .known = ckn_json_adopt(ctx, json_object())};
}

static const ckn_outcome *run_frames(ckn_stage *stage, const ckn_code_block *block)
{
    ckn_ctx *ctx = stage->ctx;
    ckn_outcome *outcomes = CKN_NEW(ctx, ckn_outcome, block->frames);
    const char *folder = ckn_folder_of(ctx, block->place);
    for (int frame = 0; outcomes && frame < block->frames && ckn_ok(ctx); frame++) {
        const ckn_words command = ckn_frame_command(ctx, stage->host, block, frame);
        const char *settings = ckn_frame_settings(ctx, block, frame);
        outcomes[frame] = stage->host->run(stage->host, folder, command);
        ckn_locate_error(ctx, block->place, settings);

        /* The pictures come last, and count as one more frame. */
        ckn_progress(ctx, TASK, ++stage->done / (stage->frames + 1.0));
    }
    return ckn_ok(ctx) ? outcomes : NULL;
}

static json_t *picture_index(const ckn_stage *stage, const ckn_panel *panel)
{
    const ckn_figure single = {.ctx = stage->ctx, .count = 1, .panels = {*panel}, .look = LOOK};
    json_t *picture = ckn_picture_data(stage->ctx, &single);
    const char *script = json_string_value(json_object_get(picture, "script"));
    if (script && !json_object_get(stage->known, script)) {
        const size_t index = json_array_size(stage->pictures);
        ckn_json_set(stage->known, script, json_integer((json_int_t)index));
        json_array_append(stage->pictures, picture);
    }

    json_t *index = json_incref(json_object_get(stage->known, script));
    json_decref(picture);
    return index;
}

static json_t *frame_json(const ckn_stage *stage, const ckn_code_block *block,
                          const ckn_outcome *outcome, const ckn_panels *panels)
{
    json_t *report = ckn_outcome_data(outcome);
    if (block->results.count > 0)
        ckn_json_set(report, "summary",
                     json_string(ckn_chosen_results(stage->ctx, block, &outcome->report)));

    json_t *indices = json_array();
    for (int p = 0; p < panels->count; p++)
        json_array_append_new(indices, picture_index(stage, &panels->items[p]));

    json_t *frame = json_pack("{ss ss so so}", "command", outcome->command, "output", outcome->text,
                              "report", report, "panels", indices);
    if (!frame)
        ckn_fail_at(stage->ctx, block->place,
                    "the command's output is not UTF-8; save the files that it reads as that");
    return frame;
}

static json_t *words_json(ckn_words words)
{
    json_t *list = json_array();
    for (int i = 0; i < words.count; i++)
        json_array_append_new(list, json_string(words.items[i]));
    return list;
}

static void add_json(const ckn_stage *stage, const ckn_code_block *block,
                     const ckn_outcome *outcomes)
{
    const ckn_panels *panels = ckn_code_block_panels(stage->ctx, block, outcomes);
    json_t *sliders = json_array();
    json_t *frames = json_array();
    for (const ckn_slider *s = block->sliders; s < block->sliders + block->slider_count; s++)
        json_array_append_new(sliders,
                              json_pack("{ss ss si so so}", "name", s->name, "label", s->label,
                                        "start", s->start, "values", words_json(s->values), "names",
                                        words_json(s->names)));

    for (int frame = 0; panels && frame < block->frames && ckn_ok(stage->ctx); frame++)
        json_array_append_new(frames, frame_json(stage, block, &outcomes[frame], &panels[frame]));
    json_array_append_new(stage->blocks,
                          json_pack("{so so}", "sliders", sliders, "frames", frames));
}

void ckn_stage_block(ckn_stage *stage, const ckn_code_block *block)
{
    const ckn_scope scope = ckn_scope_begin(stage->ctx);
    const ckn_outcome *outcomes = run_frames(stage, block);
    if (outcomes)
        add_json(stage, block, outcomes);
    ckn_scope_end(stage->ctx, scope);
}

const char *ckn_stage_finish(ckn_stage *stage)
{
    ckn_ctx *ctx = stage->ctx;
    ckn_draw_scripts(ctx, stage->pictures);
    ckn_progress(ctx, TASK, 1);

    const json_t *data =
        ckn_json_adopt(ctx, json_pack("{sO sO ss}", "blocks", stage->blocks, "pictures",
                                      stage->pictures, "style", ckn_picture_css));
    char *json = data ? json_dumps(data, JSON_COMPACT) : NULL;
    return ckn_adopt(ctx, json, free) ? ckn_html_script(ctx, json) : "";
}
