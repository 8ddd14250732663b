#include "plot/axis.h"
#include "plot/lettering.h"

#include <float.h>
#include <math.h>

enum { MOST_STEPS = 8, MOST_TICS = 32 };

/* In ems: the least step between tics on the y axis, the least gap between their texts on the x
 * axis, and the width of a lane. */
static const double LEAST_RISE = 1.6, LEAST_GAP = 0.7, LANE = 0.75;
/* Shares of an axis. */
static const double MARGIN = 0.05, MOST_FOR_LANES = 0.4;
/* A smaller share of the largest value is rounding. */
static const double NEGLIGIBLE = 1e-9;

double ckn_axis_place(ckn_scale scale, double value)
{
    return scale == CKN_LOGARITHMIC ? log10(value) : value;
}

/* On a logarithmic axis, a bar that would reach 0 ends a decade under its point. */
static double bar_end(ckn_scale scale, const double *point, int side)
{
    const double end = point[1] + (isfinite(point[2]) ? side * point[2] : 0);
    return ckn_axis_place(scale, scale == CKN_LOGARITHMIC ? fmax(end, point[1] / 10) : end);
}

static ckn_extent joined(ckn_extent a, ckn_extent b)
{
    ckn_extent e = a.found ? a : b;
    if (a.found && b.found) {
        e.low = fmin(a.low, b.low);
        e.high = fmax(a.high, b.high);
    }
    e.fractions = a.fractions || b.fractions;
    e.bar_gap = fmax(a.bar_gap, b.bar_gap);
    e.lanes_low = ckn_max(a.lanes_low, b.lanes_low);
    e.lanes_high = ckn_max(a.lanes_high, b.lanes_high);
    return e;
}

static bool is_within(ckn_axis_range range, double place)
{
    return isfinite(place) && (!range.given || (place >= range.low && place <= range.high));
}

static ckn_extent extent_of_series(const ckn_panel *panel, const ckn_series *s,
                                   ckn_dimension dimension)
{
    const ckn_axes *axes = &panel->axes;
    const ckn_scale scale = dimension == CKN_X ? axes->x_scale : axes->y_scale;
    const bool barred = dimension == CKN_Y && s->style == CKN_ERROR_BARS;
    ckn_extent e = {0};
    for (int i = 0; i < s->points.rows; i++) {
        const double *point = ckn_mat_row(s->points, i);
        const double place = ckn_axis_place(scale, point[dimension]);
        if (is_within(panel->ranges[dimension], place) &&
            is_within(panel->ranges[CKN_X], ckn_axis_place(axes->x_scale, point[0])))
            e = joined(e, (ckn_extent){.found = true,
                                       .low = barred ? bar_end(scale, point, -1) : place,
                                       .high = barred ? bar_end(scale, point, 1) : place,
                                       .fractions = place != round(place)});
    }

    if (s->style == CKN_BARS)
        e.bar_gap = e.high > e.low ? (e.high - e.low) / (s->points.rows - 1) : 1;
    return e;
}

static ckn_extent extent_of(const ckn_panel *panel, ckn_dimension dimension)
{
    ckn_extent e = {0};
    if (panel->image.data) {
        const int pixels = dimension == CKN_X ? panel->image.cols : panel->image.rows;
        return joined(panel->also_holds[dimension],
                      (ckn_extent){.found = true, .high = pixels - 1});
    }

    for (int s = 0; s < panel->count; s++)
        e = joined(e, extent_of_series(panel, &panel->series[s], dimension));
    if (dimension == CKN_Y) {
        e.lanes_low = ckn_mark_lanes(panel, panel->count, CKN_BELOW);
        e.lanes_high = ckn_mark_lanes(panel, panel->count, CKN_ABOVE);
    }
    return joined(e, panel->also_holds[dimension]);
}

static bool has_signed_colours(const ckn_panel *panel)
{
    bool negative = panel->signed_colours;
    for (int i = 0; i < ckn_mat_size(panel->image) && !negative; i++)
        negative = panel->image.data[i] < -NEGLIGIBLE * panel->limit;
    return negative;
}

static void widen_colours(ckn_panel *panel, const ckn_panel *other)
{
    panel->signed_colours |= has_signed_colours(other);
    panel->limit = fmax(panel->limit, other->limit);
}

void ckn_panels_share_colours(ckn_panel *a, ckn_panel *b)
{
    widen_colours(a, b);
    widen_colours(b, a);
}

void ckn_panel_widen(ckn_panel *panel, const ckn_panel *other)
{
    for (ckn_dimension dimension = CKN_X; dimension <= CKN_Y; dimension++)
        panel->also_holds[dimension] =
            joined(panel->also_holds[dimension], extent_of(other, dimension));
    widen_colours(panel, other);
}

/* The least of 1, 2 or 5 times a power of ten that reaches `least`. */
static double round_step(double least)
{
    const double unit = pow(10, floor(log10(least)));
    const double units = least / unit * (1 - NEGLIGIBLE);
    return unit * (units > 5 ? 10 : units > 2 ? 5 : units > 1 ? 2 : 1);
}

static double tic_width(const ckn_tic *tic)
{
    const double raised = 0.8; /* the size of an exponent */
    return ckn_lines_width(tic->lines) +
           (tic->exponent ? raised * ckn_letters_width(tic->exponent) : 0);
}

static void add_tic(ckn_axis *axis, ckn_tic tic)
{
    axis->tics[axis->count++] = tic;
    axis->widest = fmax(axis->widest, tic_width(&tic));
    axis->most_lines = ckn_max(axis->most_lines, tic.lines.count);
}

static void add_number(ckn_ctx *ctx, ckn_axis *axis, double place, const char *text,
                       const char *exponent)
{
    const double slack = NEGLIGIBLE * (axis->high - axis->low);
    if (place >= axis->low - slack && place <= axis->high + slack && axis->count < MOST_TICS)
        add_tic(axis, (ckn_tic){place, ckn_fold(ctx, text, HUGE_VAL), exponent});
}

/* With a minus sign in place of the hyphen. */
static const char *number_text(ckn_ctx *ctx, double number, int digits)
{
    return ckn_format(ctx, "%s%.*g", number < 0 ? "−" : "", digits, fabs(number));
}

static void add_linear_tics(ckn_ctx *ctx, ckn_axis *axis, double step)
{
    enum { USUAL_DIGITS = 6 };
    const double size = fmax(fabs(axis->low), fabs(axis->high));
    const int digits = (int)fmin(DBL_DIG, fmax(USUAL_DIGITS, log10(size / step) + 2));
    for (int i = 0; i <= MOST_STEPS + 1; i++) {
        const double place = (floor(axis->low / step) + i) * step + 0.0;
        add_number(ctx, axis, place, number_text(ctx, place, digits), NULL);
    }
}

/* The smaller a step under a decade is, the more mantissas have a tic. */
static void add_logarithmic_tics(ckn_ctx *ctx, ckn_axis *axis, double step)
{
    static const struct {
        double least_step, mantissas[7]; /* the list ends in 0 */
    } sets[] = {{0.5, {1}}, {0.3, {1, 3}}, {0.13, {1, 2, 5}}, {0, {1, 1.5, 2, 3, 5, 7}}};
    const bool plain = axis->low > -3.5 && axis->high < 4.8;
    const double decades = round_step(fmax(1, step));
    int set = 0;
    while (step < sets[set].least_step)
        set++;

    for (int i = 0; i <= MOST_STEPS + 1; i++)
        for (const double *mantissa = sets[set].mantissas; *mantissa > 0; mantissa++) {
            const double exponent = (floor(axis->low / decades) + i) * decades + 0.0;
            const double place = exponent + log10(*mantissa);
            if (plain)
                add_number(ctx, axis, place, ckn_format(ctx, "%g", pow(10, place)), NULL);
            else
                add_number(ctx, axis, place,
                           *mantissa > 1 ? ckn_format(ctx, "%g×10", *mantissa) : "10",
                           number_text(ctx, exponent, DBL_DIG));
        }
}

static bool tics_fit(const ckn_axis *axis, ckn_dimension dimension, double ems)
{
    bool fit = true;
    for (int i = 1; i < axis->count; i++) {
        const ckn_tic *tic = &axis->tics[i];
        const double needed =
            dimension == CKN_Y ? LEAST_RISE : (tic_width(tic - 1) + tic_width(tic)) / 2 + LEAST_GAP;
        fit &= (tic->place - tic[-1].place) / (axis->high - axis->low) * ems >= needed;
    }
    return fit;
}

/* Drops every other one. */
static void thin_out(ckn_axis *axis)
{
    axis->count = (axis->count + 1) / 2;
    for (int i = 0; i < axis->count; i++)
        axis->tics[i] = axis->tics[2 * i];
}

/* As many as fit, but two at least, since one gives no scale. */
static void add_tics(ckn_ctx *ctx, ckn_axis *axis, ckn_dimension dimension, double ems,
                     bool logarithmic, bool whole)
{
    for (int steps = MOST_STEPS; steps > 0; steps--) {
        const double step = (axis->high - axis->low) / steps;
        ckn_axis coarser = {
            .low = axis->low, .high = axis->high, .tics = CKN_NEW(ctx, ckn_tic, MOST_TICS)};
        if (!coarser.tics)
            return;
        if (logarithmic)
            add_logarithmic_tics(ctx, &coarser, step);
        else
            add_linear_tics(ctx, &coarser, round_step(fmax(step, whole ? 1 : 0)));

        if (coarser.count < 2 && steps < MOST_STEPS)
            break;
        *axis = coarser;
        if (tics_fit(axis, dimension, ems))
            return;
    }
    while (axis->count > 2 && !tics_fit(axis, dimension, ems))
        thin_out(axis);
}

static void add_names(ckn_ctx *ctx, ckn_axis *axis, ckn_words names, double room, int every)
{
    axis->count = axis->most_lines = 0;
    axis->widest = 0;
    for (int i = 0, named = 0; i < names.count; i++)
        if (*names.items[i] && named++ % every == 0)
            add_tic(axis, (ckn_tic){i, ckn_fold(ctx, names.items[i], room), NULL});
}

/* Side by side where they fit, and otherwise slanted and as many as fit. */
static void add_categories(ckn_ctx *ctx, ckn_axis *axis, ckn_words names, double ems)
{
    int named = 0;
    for (int i = 0; i < names.count; i++)
        named += *names.items[i] != '\0';
    const double slot = ems / ckn_max(named, 1);
    axis->named = true;
    axis->tics = CKN_NEW(ctx, ckn_tic, names.count);
    if (!axis->tics)
        return;

    add_names(ctx, axis, names, slot - LEAST_GAP, 1);
    axis->slanted = !tics_fit(axis, CKN_X, ems);
    if (axis->slanted)
        add_names(ctx, axis, names, HUGE_VAL,
                  (int)ceil(1 / sin(CKN_SLANT_DEGREES * M_PI / 180) / slot));
}

static ckn_axis padded(ckn_extent e, ckn_dimension dimension, bool logarithmic)
{
    const double least_decades = 0.6;
    if (!e.found)
        e = (ckn_extent){.high = 1};

    const double span = e.high - e.low;
    const double size = fmax(fabs(e.low), fabs(e.high));
    double margin = MARGIN * (span > NEGLIGIBLE * size ? span : size > DBL_MIN ? size : 1);
    if (logarithmic)
        margin = fmax(MARGIN * span, (least_decades - span) / 2);
    else if (e.bar_gap > 0 && dimension == CKN_X)
        margin = 0.7 * e.bar_gap;
    else if (e.bar_gap > 0)
        return (ckn_axis){.low = fmin(0, (1 + MARGIN) * e.low),
                          .high = e.high > 0 ? (1 + MARGIN) * e.high : 1};
    return (ckn_axis){.low = e.low - margin, .high = e.high + margin};
}

/* The slack keeps a point on the frame from being rounded out of it. */
static ckn_axis within(ckn_axis_range range, ckn_axis axis)
{
    if (!range.given)
        return axis;
    const double low = isfinite(range.low) ? range.low : axis.low;
    const double high = isfinite(range.high) ? range.high : axis.high;
    const double slack = NEGLIGIBLE * (high - low);
    if (low < high)
        return (ckn_axis){.low = low - slack, .high = high + slack};
    return isfinite(range.low) ? (ckn_axis){.low = low, .high = low + fmax(1, fabs(low))}
                               : (ckn_axis){.low = high - fmax(1, fabs(high)), .high = high};
}

ckn_axis ckn_axis_of(ckn_ctx *ctx, const ckn_panel *panel, ckn_dimension dimension, double ems)
{
    const ckn_extent e = extent_of(panel, dimension);
    const ckn_scale scale = dimension == CKN_X ? panel->axes.x_scale : panel->axes.y_scale;
    const ckn_axis_range range = panel->ranges[dimension];
    ckn_axis axis = within(range, (ckn_axis){.low = -0.5, .high = e.high + 0.5});
    if (dimension == CKN_X && panel->categories.count > 0) {
        axis.high = panel->categories.count - 0.5;
        add_categories(ctx, &axis, panel->categories, ems);
        return axis;
    }
    if (panel->image.data) {
        add_tics(ctx, &axis, dimension, ems, false, true);
        return axis;
    }

    /* The lanes lie beyond the tics, so that no value can be read off for them. */
    const int lanes = e.lanes_low + e.lanes_high;
    const double share = fmin(LANE / ems, MOST_FOR_LANES / ckn_max(lanes, 1));
    axis = within(range, padded(e, dimension, scale != CKN_LINEAR));
    if (e.found || range.given)
        add_tics(ctx, &axis, dimension, ems * (1 - lanes * share), scale != CKN_LINEAR,
                 !e.fractions && dimension == CKN_X);
    axis.lane = share * (axis.high - axis.low) / (1 - lanes * share);
    axis.low -= e.lanes_low * axis.lane;
    axis.high += e.lanes_high * axis.lane;
    return axis;
}

ckn_axis ckn_colour_axis(ckn_ctx *ctx, const ckn_panel *panel, double ems)
{
    const double limit = panel->limit > 0 ? panel->limit : 1;
    ckn_axis axis = {.low = has_signed_colours(panel) ? -limit : 0, .high = limit};
    add_tics(ctx, &axis, CKN_Y, ems, false, false);
    return axis;
}
