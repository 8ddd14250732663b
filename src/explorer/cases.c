#include "explorer/cases.h"

#include <string.h>

/* NULL unless all results are curves of one kind. */
static const ckn_figure *overlay_of(ckn_ctx *ctx, const ckn_cases *cases)
{
    const ckn_result *results[CKN_MAX_CASES];
    for (int c = 0; c < cases->count; c++) {
        const ckn_report *report = &cases->outcomes[c].report;
        results[c] = cases->outcomes[c].result;
        if (report->chart_count == 0 || report->charts[0].x == CKN_NO_COLUMN)
            return NULL;
    }

    const ckn_presentation only_figure = {.forms = {.figure = true}};
    ckn_ctx_present(ctx, &only_figure);
    const ckn_result *all =
        ckn_result_of_comparison(ctx, "architecture", cases->count, cases->names, results);
    ckn_ctx_present(ctx, NULL);
    ckn_forget_error(ctx);
    return all ? all->report.figure : NULL;
}

/* The panel gets its case's name, and scales that hold its like in the other cases too. */
static void add_panel(ckn_ctx *ctx, ckn_cases *cases, int c, int p)
{
    ckn_figure_panel(&cases->figure, (ckn_axes){0});
    ckn_panel *panel = ckn_figure_last_panel(&cases->figure);
    if (!panel || !ckn_ok(ctx))
        return;

    *panel = cases->outcomes[c].figure->panels[p];
    for (int other = 0; other < cases->count; other++) {
        const ckn_figure *figure = cases->outcomes[other].figure;
        for (const ckn_panel *like = figure->panels; like < figure->panels + figure->count; like++)
            if (strcmp(ckn_panel_name(like), ckn_panel_name(panel)) == 0 &&
                like->axes.y_scale == panel->axes.y_scale)
                ckn_panel_widen(panel, like);
    }

    const char *title = panel->axes.title ? panel->axes.title : "";
    panel->topic = ckn_format(ctx, "%s — %s", cases->names[c], ckn_panel_name(panel));
    panel->axes.title = ckn_format(ctx, "%s — %s", cases->names[c], title);
    memcpy(cases->origins[cases->figure.count - 1], (int[]){c, p}, sizeof *cases->origins);
}

const ckn_figure *ckn_named_panels(ckn_ctx *ctx, const ckn_figure *figure, ckn_words names)
{
    ckn_figure *chosen = ckn_figure_new(ctx);
    for (int i = 0; chosen && i < names.count; i++)
        for (int p = 0; p < figure->count && chosen->count < CKN_MAX_PANELS; p++)
            if (strcmp(ckn_panel_name(&figure->panels[p]), names.items[i]) == 0) {
                chosen->panels[chosen->count] = figure->panels[p];
                chosen->panels[chosen->count++].spare = false;
            }
    return chosen;
}

void ckn_cases_draw(ckn_ctx *ctx, ckn_cases *cases)
{
    const ckn_figure *whole =
        cases->count == 1 ? cases->outcomes[0].figure : overlay_of(ctx, cases);
    if (whole && whole->count > 0)
        whole = ckn_figure_shown(ctx, whole);
    cases->figure = whole ? *whole : (ckn_figure){.ctx = ctx};
    cases->side_by_side = !whole;

    for (int p = 0; p < cases->figure.count; p++)
        cases->origins[p][1] = p;
    for (int p = 0; !whole && p < CKN_MAX_PANELS; p++)
        for (int c = 0; c < cases->count; c++) {
            const ckn_figure *own = cases->outcomes[c].figure;
            if (own && p < own->count && !own->panels[p].spare)
                add_panel(ctx, cases, c, p);
        }
}
