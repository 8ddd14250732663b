/* Runs the blocks of a page, and collects what its script shows. */
#include "lessons/assets.h"
#include "lessons/code_block.h"
#include "lessons/html.h"

static const char TASK[] = "lessons";
/* 360 pixels, which a phone shows at about their own size. */
static const ckn_look LOOK = {.width = 270, .font_size = 10, .transparent = true};

typedef struct {
    ckn_ctx *ctx;
    ckn_lesson_host *host;
    int frames, done; /* of all blocks, for the progress */
    json_t *pictures; /* each has a description and, until they are drawn, a script */
    json_t *known;    /* a picture's index by its script, since frames share many */
} page_stage;

static const ckn_outcome *run_frames(page_stage *stage, const ckn_code_block *block)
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
    return outcomes;
}

static json_t *picture_index(const page_stage *stage, const ckn_panel *panel)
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

static json_t *frame_json(const page_stage *stage, const ckn_code_block *block,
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

static json_t *block_json(page_stage *stage, const ckn_code_block *block)
{
    json_t *sliders = json_array();
    for (const ckn_slider *s = block->sliders; s < block->sliders + block->slider_count; s++)
        json_array_append_new(sliders,
                              json_pack("{ss ss si so so}", "name", s->name, "label", s->label,
                                        "start", s->start, "values", words_json(s->values), "names",
                                        words_json(s->names)));

    const ckn_scope scope = ckn_scope_begin(stage->ctx);
    const ckn_outcome *outcomes = run_frames(stage, block);
    const ckn_panels *panels = ckn_code_block_panels(stage->ctx, block, outcomes);
    json_t *frames = json_array();
    for (int frame = 0; panels && frame < block->frames && ckn_ok(stage->ctx); frame++)
        json_array_append_new(frames, frame_json(stage, block, &outcomes[frame], &panels[frame]));
    ckn_scope_end(stage->ctx, scope);
    return json_pack("{so so}", "sliders", sliders, "frames", frames);
}

const char *ckn_run_blocks(ckn_ctx *ctx, ckn_lesson_host *host, const ckn_code_block *first)
{
    page_stage stage = {ctx, host, .pictures = ckn_json_adopt(ctx, json_array()),
                        .known = ckn_json_adopt(ctx, json_object())};
    json_t *blocks = ckn_json_adopt(ctx, json_array());
    for (const ckn_code_block *block = first; block; block = block->next)
        stage.frames += block->frames;
    for (const ckn_code_block *block = first; block && ckn_ok(ctx); block = block->next)
        json_array_append_new(blocks, block_json(&stage, block));
    ckn_draw_scripts(ctx, stage.pictures);
    ckn_progress(ctx, TASK, 1);

    const json_t *data = ckn_json_adopt(ctx, json_pack("{sO sO ss}", "blocks", blocks, "pictures",
                                                       stage.pictures, "style", ckn_picture_css));

    /* Only "</script" can end the element that holds it, and "<!--" can keep it from ending. */
    const char *json = ckn_json_bytes(ctx, data, JSON_COMPACT).data;
    return ckn_replaced(ctx, ckn_replaced(ctx, json, "</", "<\\/"), "<!", "\\u003c!");
}
