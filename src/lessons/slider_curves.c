/* A result against a slider. */
#include "lessons/code_block.h"
#include "report/comparison.h"

#include <math.h>
#include <string.h>

enum { X_SLIDER, CURVE_SLIDER, MOST_CURVES = 6 };

/* Steps that differ more than this would crowd the points at one end of a linear axis. */
static const double MOST_UNEVEN = 6;

bool ckn_frames_make_curves(const ckn_code_block *block, const ckn_outcome *outcomes)
{
    const ckn_report *first = &outcomes[0].report;
    bool rows = first->chart_count > 0 && first->charts[0].x == CKN_NO_COLUMN;
    for (int frame = 0; rows && frame < block->frames; frame++) {
        const ckn_report *report = &outcomes[frame].report;
        rows = ckn_table_rows(report->table) == 1 && report->chart_count == first->chart_count &&
               ckn_table_columns(report->table) == ckn_table_columns(first->table);
        for (int c = 0; rows && c < ckn_table_columns(first->table); c++)
            rows = strcmp(ckn_table_heading(report->table, c),
                          ckn_table_heading(first->table, c)) == 0;
    }
    return rows;
}

/* Whether its names are numbers that rise in fairly even steps. */
static bool is_evenly_spaced(const ckn_slider *slider)
{
    double least = HUGE_VAL;
    double most = 0;
    double before = 0;
    for (int i = 0; i < slider->names.count; i++) {
        double number = 0;
        if (!ckn_parse_real(slider->names.items[i], &number))
            return false;
        if (i > 0) {
            least = fmin(least, number - before);
            most = fmax(most, number - before);
        }
        before = number;
    }
    return least > 0 && most <= MOST_UNEVEN * least;
}

static ckn_cell value_of(const ckn_slider *slider, int position, bool as_number)
{
    enum { DIGITS = 12 };
    double number = 0;
    if (as_number && ckn_parse_real(slider->names.items[position], &number))
        return ckn_real(number, DIGITS);
    return ckn_word(slider->names.items[position]);
}

/* The rows that differ from the frame's only in the first `varied` sliders. */
static ckn_comparison compare(ckn_ctx *ctx, const ckn_code_block *block,
                              const ckn_outcome *outcomes, int frame, int varied)
{
    const ckn_slider *sliders = block->sliders;
    const char *const names[] = {sliders[X_SLIDER].label, sliders[CURVE_SLIDER].label};
    const bool scale = is_evenly_spaced(&sliders[X_SLIDER]);
    ckn_comparison comparison = ckn_comparison_new(ctx, varied, names);

    for (int member = 0; member < (varied > 1 ? sliders[CURVE_SLIDER].values.count : 1); member++)
        for (int point = 0; point < sliders[X_SLIDER].values.count; point++) {
            ckn_cell values[CKN_MAX_VARIED] = {value_of(&sliders[X_SLIDER], point, scale)};
            int other = ckn_frame_with(block, frame, X_SLIDER, point);
            if (varied > 1) {
                values[CURVE_SLIDER] = value_of(&sliders[CURVE_SLIDER], member, true);
                other = ckn_frame_with(block, other, CURVE_SLIDER, member);
            }
            ckn_comparison_add(&comparison, values, &outcomes[other].report);
        }
    return comparison;
}

void ckn_draw_curves(ckn_figure *figure, const ckn_code_block *block, const ckn_outcome *outcomes,
                     int frame)
{
    if (!figure || block->slider_count == 0 || !ckn_frames_make_curves(block, outcomes))
        return;

    /* The second slider's values each get a curve, unless a chart has several curves already. */
    const ckn_report *report = &outcomes[frame].report;
    bool family =
        block->slider_count > 1 && block->sliders[CURVE_SLIDER].values.count <= MOST_CURVES;
    for (int i = 0; i < report->chart_count; i++)
        family &= report->charts[i].count == 1 || report->charts[i].curves[1].paired;

    const ckn_comparison comparison = compare(figure->ctx, block, outcomes, frame, 1 + family);
    ckn_comparison_draw(&comparison, figure);
    for (ckn_panel *panel = figure->panels; panel < figure->panels + figure->count; panel++)
        for (int s = 0; s < panel->count; s++) {
            panel->series[s].unjoined = false; /* a slider puts even names in order */
            if (!family || s == ckn_slider_position(block, CURVE_SLIDER, frame))
                panel->series[s].ringed = 1 + ckn_slider_position(block, X_SLIDER, frame);
        }
}
