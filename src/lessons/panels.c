/* Chooses a block's panels, and makes them comparable from frame to frame. */
#include "lessons/code_block.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { MOST_SHOWN = 12 };

static const char *or_nothing(const char *text)
{
    return text ? text : "";
}

static void show(ckn_panels *shown, const ckn_panel *panel, const char *title)
{
    if (shown->count == MOST_SHOWN)
        return;
    shown->items[shown->count] = *panel;
    shown->items[shown->count].spare = false;
    shown->items[shown->count++].axes.title = title;
}

/* Returns how many it found, and adds the names of all to the list. */
static int show_chosen(ckn_panels *shown, const ckn_figure *figure, const ckn_choice *choice,
                       const ckn_outcome *outcome, ckn_text *names)
{
    int found = 0;
    for (const ckn_panel *panel = figure->panels; panel < figure->panels + figure->count; panel++) {
        const char *quoted = ckn_format(names->ctx, "'%s'", ckn_panel_name(panel));
        if (!strstr(ckn_text_bytes(names).data, quoted))
            ckn_text_add(names, "%s%s", names->size > 0 ? ", " : "choose from ", quoted);
        if (strncasecmp(ckn_panel_name(panel), choice->wanted, strlen(choice->wanted)) == 0) {
            show(shown, panel, choice->shown ? choice->shown : ckn_shown_title(panel, outcome));
            found++;
        }
    }
    return found;
}

/* Without a choice, the first curve and all that the command draws. NULL on failure. */
static ckn_panels *chosen_panels(ckn_ctx *ctx, const ckn_code_block *block,
                                 const ckn_outcome *outcomes)
{
    const ckn_choices *choices = &block->panels;
    int found[CKN_MAX_CHOICES] = {0};
    ckn_text names = ckn_text_new(ctx);
    ckn_panels *frames = CKN_NEW(ctx, ckn_panels, block->frames);
    for (int frame = 0; frames && frame < block->frames; frame++) {
        const ckn_outcome *outcome = &outcomes[frame];
        const ckn_figure *own = outcome->figure;
        ckn_figure *curves = ckn_figure_new(ctx);
        ckn_draw_curves(curves, block, outcomes, frame);
        ckn_panels *shown = &frames[frame];
        shown->items = CKN_NEW(ctx, ckn_panel, MOST_SHOWN);
        if (!shown->items)
            return NULL;

        for (int c = 0; c < choices->count; c++) {
            found[c] += show_chosen(shown, curves, &choices->items[c], outcome, &names);
            found[c] += show_chosen(shown, own, &choices->items[c], outcome, &names);
        }
        if (choices->count == 0 && curves->count > 0)
            show(shown, &curves->panels[0], ckn_panel_name(&curves->panels[0]));
        for (int p = 0; choices->count == 0 && p < own->count; p++)
            if (!own->panels[p].spare)
                show(shown, &own->panels[p], ckn_shown_title(&own->panels[p], outcome));
    }

    for (int c = 0; c < choices->count; c++)
        if (found[c] == 0)
            ckn_fail_at(ctx, choices->items[c].place, "no panel's title starts with '%.60s'; %s",
                        choices->items[c].wanted,
                        names.size > 0 ? names.data
                                       : "the command draws no panel, so remove this line");
    return ckn_ok(ctx) ? frames : NULL;
}

static bool have_like_axes(const ckn_panel *a, const ckn_panel *b)
{
    return a->axes.x_scale == b->axes.x_scale && a->axes.y_scale == b->axes.y_scale &&
           strcmp(or_nothing(a->axes.x_label), or_nothing(b->axes.x_label)) == 0 &&
           strcmp(or_nothing(a->axes.y_label), or_nothing(b->axes.y_label)) == 0;
}

/* The panel of another frame that stands for the same thing, or NULL. Titles may change with the
 * sliders, so it is found by its axes and its place among those with the same. */
static ckn_panel *counterpart(const ckn_panels *own, int p, const ckn_panels *other)
{
    int earlier = 0;
    for (int i = 0; i < p; i++)
        earlier += have_like_axes(&own->items[i], &own->items[p]);
    for (int i = 0; i < other->count; i++)
        if (have_like_axes(&other->items[i], &own->items[p]) && earlier-- == 0)
            return &other->items[i];
    return NULL;
}

static ckn_panel *first_counterpart(const ckn_panels *frames, int frame, int p)
{
    for (int other = 0; other < frame; other++) {
        ckn_panel *found = counterpart(&frames[frame], p, &frames[other]);
        if (found)
            return found;
    }
    return &frames[frame].items[p];
}

/* The first panel of each kind widens to hold its counterparts, and then they widen to it. */
static void fix_axes(const ckn_code_block *block, const ckn_panels *frames)
{
    for (int frame = 0; frame < block->frames; frame++)
        for (int p = 0; p < frames[frame].count; p++)
            ckn_panel_widen(first_counterpart(frames, frame, p), &frames[frame].items[p]);
    for (int frame = 0; frame < block->frames; frame++)
        for (int p = 0; p < frames[frame].count; p++)
            ckn_panel_widen(&frames[frame].items[p], first_counterpart(frames, frame, p));
}

/* The one line of a panel that has no other; may be NULL. */
static const ckn_series *only_line(const ckn_panel *panel)
{
    const ckn_series *line = NULL;
    int lines = 0;
    for (int s = 0; panel && s < panel->count; s++)
        if (!panel->series[s].unjoined) {
            line = &panel->series[s];
            lines++;
        }
    return lines == 1 && (line->style == CKN_LINES || line->style == CKN_MARKED_LINES) ? line
                                                                                       : NULL;
}

static bool same_points(ckn_mat a, ckn_mat b)
{
    return a.rows == b.rows && a.cols == b.cols && ckn_mat_gap(a, b) == 0;
}

/* The panel with the curves of the first slider's other values. A few rivals each keep their name
 * and their colour, and lack only the marks. More lie behind in grey. */
static ckn_panel with_other_values(ckn_ctx *ctx, const ckn_code_block *block,
                                   const ckn_panels *frames, int frame, int p)
{
    enum { MOST_RIVALS = 3 };
    const double gap[] = {NAN, NAN};
    const ckn_slider *slider = &block->sliders[0];
    ckn_panel panel = frames[frame].items[p];
    const ckn_series *own = only_line(&frames[frame].items[p]);
    if (!own || panel.count + MOST_RIVALS > CKN_MAX_SERIES)
        return panel;

    ckn_mat all = {0};
    for (int position = 0; position < slider->values.count; position++) {
        const ckn_panels *other = &frames[ckn_frame_with(block, frame, 0, position)];
        const ckn_series *line = only_line(counterpart(&frames[frame], p, other));
        if (line && slider->values.count <= MOST_RIVALS) {
            ckn_series *rival =
                &panel.series[line == own ? own - frames[frame].items[p].series : panel.count++];
            *rival = *line;
            rival->label = slider->names.items[position];
            rival->colour = position;
            rival->style = line == own ? CKN_MARKED_LINES : CKN_LINES;
        } else if (line && !same_points(line->points, own->points)) {
            all = ckn_mat_stack(ctx, all,
                                ckn_mat_block(ctx, line->points, 0, 0, line->points.rows, 2));
            all = ckn_mat_stack(ctx, all, ckn_mat_of(ctx, 1, CKN_LENGTH(gap), gap));
        }
    }
    if (!all.data)
        return panel;

    memmove(panel.series + 1, panel.series, (size_t)panel.count++ * sizeof *panel.series);
    panel.series[0] = (ckn_series){.label = ckn_format(ctx, "%s: other values", slider->label),
                                   .points = all,
                                   .background = true};
    return panel;
}

const ckn_panels *ckn_code_block_panels(ckn_ctx *ctx, const ckn_code_block *block,
                                        const ckn_outcome *outcomes)
{
    enum { MOST_BACKGROUNDS = 16 };
    const ckn_panels *frames = chosen_panels(ctx, block, outcomes);
    if (!frames || block->free_axes || block->slider_count == 0)
        return frames;

    fix_axes(block, frames);
    if (block->sliders[0].values.count > MOST_BACKGROUNDS ||
        ckn_frames_make_curves(block, outcomes))
        return frames;

    ckn_panels *shown = CKN_NEW(ctx, ckn_panels, block->frames);
    for (int frame = 0; shown && frame < block->frames; frame++) {
        shown[frame] = (ckn_panels){frames[frame].count, CKN_NEW(ctx, ckn_panel, MOST_SHOWN)};
        for (int p = 0; shown[frame].items && p < shown[frame].count; p++)
            shown[frame].items[p] = with_other_values(ctx, block, frames, frame, p);
    }
    return ckn_ok(ctx) ? shown : NULL;
}
