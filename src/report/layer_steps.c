/* A signal on its way through one layer. */
#include "kernel/arch.h"
#include "report/result.h"

#include <math.h>

enum { SIGNAL, PATCHES, FEATURES, POOLED, STEPS };

/* The signal and its shift go through together, since only then are their features comparable. */
static ckn_signals with_its_shift(ckn_ctx *ctx, ckn_mat signal)
{
    const int n = ckn_mat_size(signal);
    const ckn_mat both = ckn_mat_new(ctx, 2, n);
    for (int u = 0; both.data && u < n; u++)
        CKN_AT(both, 0, u) = CKN_AT(both, 1, (u + 1) % n) = signal.data[u];
    return ckn_mat_signals(both, n);
}

static ckn_signals after_step(ckn_ctx *ctx, ckn_layer layer, int step, ckn_signals before)
{
    if (step == SIGNAL || !ckn_signals_check(ctx, before, layer.length))
        return before;
    if (step == PATCHES)
        return ckn_patches(ctx, layer.patch, before);
    if (step == FEATURES)
        return ckn_map_positions(ctx, layer.kernel, before);
    return ckn_op_apply_each(ctx, ckn_layer_pool(ctx, layer), before);
}

static ckn_cell relative_change(ckn_ctx *ctx, ckn_signals y)
{
    const double rounding = 1e-12;
    const double change = ckn_mat_norm(ckn_mat_sum(ctx, ckn_signal(y, 0), -1, ckn_signal(y, 1))) /
                          ckn_mat_norm(ckn_signal(y, 0));
    return ckn_real(change < rounding ? 0 : isfinite(change) ? change : (double)NAN, 3);
}

/* `channels` has a row for each. */
static void draw(ckn_figure *figure, int step, ckn_mat channels)
{
    static const char *const titles[STEPS] = {"The signal x", "Its patches, P x",
                                              "Their features, M P x", "Pooled, A M P x"};
    static const char *const rows[STEPS] = {"x[u]", "entry of the patch", "feature", "feature"};
    const ckn_axes axes = {.title = titles[step],
                           .x_label = step == POOLED ? "position after pooling" : "position u",
                           .y_label = rows[step]};
    if (step != SIGNAL)
        ckn_figure_image(figure, axes, "value", channels, 0);
    else if (ckn_figure_panel(figure, axes))
        ckn_figure_values(figure, NULL, CKN_MARKED_LINES, channels, 0);
}

typedef struct {
    ckn_layer layer;
    ckn_mat signal;
} steps_case;

static void view_steps(ckn_report *report, const void *subject)
{
    static const char *const names[STEPS] = {"x", "P x", "M P x", "A M P x"};
    ckn_ctx *ctx = report->ctx;
    const steps_case *c = subject;
    ckn_signals y = with_its_shift(ctx, c->signal);
    report->table =
        CKN_TABLE(ctx, "step", "positions", "channels", "squared size", "change under a shift");

    for (int step = SIGNAL; step < STEPS && ckn_ok(ctx); step++) {
        y = after_step(ctx, c->layer, step, y);
        const ckn_mat channels = ckn_mat_transpose(ctx, ckn_signal(y, 0));
        const ckn_cell change = relative_change(ctx, y);
        CKN_PUT(report->table, ckn_word(names[step]), ckn_whole(y.length), ckn_whole(y.channels),
                ckn_power_of_ten(2 * log10(ckn_mat_norm(channels)), 6), change);
        if (ckn_ok(ctx))
            draw(report->figure, step, channels);

        report->array = ckn_array_of(channels);
        if (step == POOLED && change.kind != CKN_CELL_NONE)
            report->headline = report->summary = ckn_format(
                ctx, "A shift changes A M P x by %s of its size", ckn_cell_text(ctx, change));
    }

    /* Pooling shows only on the colours that the features had before it. */
    if (ckn_ok(ctx))
        ckn_panels_share_colours(&report->figure->panels[FEATURES],
                                 &report->figure->panels[POOLED]);
    ckn_json_set(report->json, "steps", ckn_table_json(ctx, report->table));
    ckn_report_say_table(report);
}

const ckn_result *ckn_result_of_steps(ckn_ctx *ctx, const ckn_arch *arch, ckn_mat signal)
{
    const steps_case c = {ckn_arch_layer(arch, 0), signal};
    return ckn_result_new(ctx, arch, view_steps, &c, sizeof c);
}
