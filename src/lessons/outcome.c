/* What a command gave, as the data that lessons and the explorer show. */
#include "lessons/lessons.h"

#include <stdlib.h>
#include <string.h>

json_t *ckn_json_text(const char *text)
{
    json_t *string = json_string(text ? text : "");
    char *plain = string || !text ? NULL : strdup(text);
    for (char *c = plain; c && *c; c++)
        if ((unsigned char)*c > '~')
            *c = '?';

    string = plain ? json_string(plain) : string;
    free(plain);
    return string;
}

ckn_bytes ckn_json_bytes(ckn_ctx *ctx, const json_t *json, size_t flags)
{
    char *text = ckn_ok(ctx) ? json_dumps(json, flags) : NULL;
    const char *kept = ckn_adopt(ctx, text, free) && text ? text : "";
    return (ckn_bytes){kept, strlen(kept)};
}

json_t *ckn_outcome_data(const ckn_outcome *outcome)
{
    /* A result of one row prints no table, and so not the remark under it. */
    const ckn_report *report = &outcome->report;
    const bool is_row = report->chart_count > 0 && report->charts[0].x == CKN_NO_COLUMN;

    json_t *data = ckn_report_data(report);
    ckn_json_set(data, "remark", ckn_json_text(is_row ? NULL : report->remark));
    ckn_json_set(data, "notes", ckn_json_text(outcome->notes));
    return data;
}

const char *ckn_shown_title(const ckn_panel *panel, const ckn_outcome *outcome)
{
    const char *title = panel->axes.title;
    const char *summary = outcome->report.summary;
    return title && !(summary && strstr(title, summary)) ? title : ckn_panel_name(panel);
}

/* For those who cannot see it. */
static const char *description(ckn_ctx *ctx, const ckn_panel *panel)
{
    const ckn_axes *axes = &panel->axes;
    if (!axes->x_label || !axes->y_label)
        return axes->title;
    return ckn_format(ctx, panel->image.data ? "%s: a map over %s and %s" : "%s: %s against %s",
                      axes->title, axes->y_label, axes->x_label);
}

json_t *ckn_picture_data(ckn_ctx *ctx, const ckn_figure *single)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const char *script = ckn_figure_whole_script(ctx, single, CKN_SVG, NULL).data;
    json_t *picture = json_pack("{so so}", "script", ckn_json_text(script), "alt",
                                ckn_json_text(description(ctx, single->panels)));
    ckn_scope_end(ctx, scope);
    return picture;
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
