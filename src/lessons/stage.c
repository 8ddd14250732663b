#include "lessons/stage.h"
#include "lessons/assets.h"
#include "lessons/claims_html.h"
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

const char *ckn_panel_description(ckn_ctx *ctx, const ckn_panel *panel)
{
    const ckn_axes *axes = &panel->axes;
    if (!axes->x_label || !axes->y_label)
        return axes->title;
    return ckn_format(ctx, panel->image.data ? "%s: a map over %s and %s" : "%s: %s against %s",
                      axes->title, axes->y_label, axes->x_label);
}

static json_t *picture_index(const ckn_stage *stage, const ckn_panel *panel)
{
    ckn_ctx *ctx = stage->ctx;
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_figure single = {.ctx = ctx, .count = 1, .panels = {*panel}, .look = LOOK};
    const char *script = ckn_figure_whole_script(ctx, &single, CKN_SVG, NULL).data;
    if (!json_object_get(stage->known, script)) {
        const size_t index = json_array_size(stage->pictures);
        ckn_json_set(stage->known, script, json_integer((json_int_t)index));
        json_array_append_new(stage->pictures, json_pack("{ss ss}", "script", script, "alt",
                                                         ckn_panel_description(ctx, panel)));
    }

    json_t *index = json_incref(json_object_get(stage->known, script));
    ckn_scope_end(ctx, scope);
    return index;
}

static json_t *frame_json(const ckn_stage *stage, const ckn_code_block *block,
                          const ckn_outcome *outcome, const ckn_panels *panels)
{
    const char *headline = ckn_headline(stage->ctx, block, outcome);
    const ckn_fact *reason = ckn_report_find(&outcome->report, "reason");
    json_t *indices = json_array();
    for (int p = 0; p < panels->count; p++)
        json_array_append_new(indices, picture_index(stage, &panels->items[p]));

    json_t *frame = json_pack("{ss ss ss ss ss so}", "command", outcome->command, "output",
                              outcome->text, "notes", outcome->notes, "result", headline, "reason",
                              reason ? reason->text : "", "panels", indices);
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

/* Returns whether the frames have nothing but their text to show. */
static bool add_json(const ckn_stage *stage, const ckn_code_block *block,
                     const ckn_outcome *outcomes)
{
    const ckn_panels *panels = ckn_code_block_panels(stage->ctx, block, outcomes);
    json_t *sliders = json_array();
    json_t *frames = json_array();
    for (const ckn_slider *s = block->sliders; s < block->sliders + block->slider_count; s++)
        json_array_append_new(sliders,
                              json_pack("{ss so so}", "name", s->name, "values",
                                        words_json(s->values), "names", words_json(s->names)));

    bool text_only = false;
    for (int frame = 0; panels && frame < block->frames && ckn_ok(stage->ctx); frame++) {
        json_t *json = frame_json(stage, block, &outcomes[frame], &panels[frame]);
        text_only |= json_string_length(json_object_get(json, "result")) == 0;
        json_array_append_new(frames, json);
    }
    json_array_append_new(stage->blocks,
                          json_pack("{so so}", "sliders", sliders, "frames", frames));
    return text_only;
}

static void add_html(ckn_text *html, const ckn_code_block *block, size_t number, bool opened)
{
    ckn_text_add(html,
                 "<figure class=\"experiment\" id=\"e%zu\">\n<div class=\"controls\">\n"
                 "<div class=\"sliders\">\n",
                 number);
    for (const ckn_slider *s = block->sliders; s < block->sliders + block->slider_count; s++)
        ckn_text_add(html,
                     "<div><label for=\"e%zu.%s\">%s</label>: <b aria-hidden=\"true\"></b>\n"
                     "<input id=\"e%zu.%s\" type=\"range\" min=\"0\" max=\"%d\" value=\"%d\" "
                     "autocomplete=\"off\"></div>\n",
                     number, s->name, ckn_html(html->ctx, s->label), number, s->name,
                     s->values.count - 1, s->start);
    ckn_text_add(html,
                 "</div>\n<p class=\"answer\" role=\"status\"><strong class=\"result\"></strong> "
                 "<span class=\"reason\"></span></p>\n</div>\n<div class=\"panels\"></div>\n"
                 "<p class=\"notes\"></p>\n"
                 "<div class=\"line\"><button type=\"button\" aria-live=\"polite\">Copy</button>"
                 "<code class=\"command\"></code></div>\n"
                 "<details%s><summary>What the command prints</summary>"
                 "<pre class=\"output\" tabindex=\"0\"></pre></details>\n</figure>\n",
                 opened ? " open" : "");
}

const char *ckn_stage_block(ckn_stage *stage, const ckn_code_block *block)
{
    ckn_ctx *ctx = stage->ctx;
    ckn_text html = ckn_text_new(ctx);
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_outcome *outcomes = run_frames(stage, block);
    if (outcomes && outcomes[0].claims && block->frames == 1) {
        ckn_text_add(&html, "%s", ckn_claims_html(ctx, outcomes[0].claims));
    } else if (outcomes) {
        const bool opened = add_json(stage, block, outcomes);
        add_html(&html, block, json_array_size(stage->blocks), opened);
    }
    ckn_scope_end(ctx, scope);
    return ckn_text_bytes(&html).data;
}

void ckn_draw_scripts(ckn_ctx *ctx, const json_t *pictures)
{
    const int count = (int)json_array_size(pictures);
    const char **scripts = CKN_NEW(ctx, const char *, count + 1.0);
    for (int i = 0; scripts && i < count; i++)
        scripts[i] =
            json_string_value(json_object_get(json_array_get(pictures, (size_t)i), "script"));

    const ckn_words svgs = ckn_render_svgs(ctx, (ckn_words){scripts ? count : 0, scripts});
    for (int i = 0; i < svgs.count; i++) {
        json_t *picture = json_array_get(pictures, (size_t)i);
        json_object_del(picture, "script");
        ckn_json_set(picture, "svg", json_string(svgs.items[i]));
    }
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
