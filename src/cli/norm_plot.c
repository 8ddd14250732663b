/* A norm as a figure: the function, its optimal decomposition, and where the cost lies. */
#include "cli/norm.h"

#include <math.h>

static void draw_row(cli *run, ckn_axes axes, ckn_mat values)
{
    const ckn_mat points = ckn_mat_new(run->ctx, ckn_mat_size(values), 2);
    for (int i = 0; i < points.rows; i++) {
        CKN_AT(points, i, 0) = i;
        CKN_AT(points, i, 1) = values.data[i];
    }
    ckn_figure_panel(run->figure, axes);
    ckn_figure_series(run->figure, NULL, CKN_MARKED_LINES, points);
}

static void draw_function(cli *run, const cli_norm_case *c)
{
    const int n = ckn_arch_length(c->arch);
    if (c->order < 2) {
        draw_row(run,
                 c->order
                     ? (ckn_axes){.title = "Weights", .x_label = "position u", .y_label = "W[u]"}
                     : (ckn_axes){.title = "The function",
                                  .x_label = "signal, in counting order",
                                  .y_label = "f(x)"},
                 c->values);
        return;
    }
    const ckn_mat image = ckn_mat_new(run->ctx, n, n);
    for (int i = 0; image.data && i < ckn_mat_size(c->values); i++)
        CKN_AT(image, i / n / (c->values.rows / n), i % n) +=
            c->order == 2 ? c->values.data[i] : fabs(c->values.data[i]);
    ckn_figure_panel(run->figure,
                     (ckn_axes){.title = "Weights",
                                .x_label = c->order == 2 ? "second position v" : "last position",
                                .y_label = c->order == 2 ? "first position u" : "first position"});
    ckn_figure_image(run->figure, c->order == 2 ? "W[u, v]" : "Σ |W| over the other positions",
                     image, 0);
}

static void draw_decomposition(cli *run, const cli_norm_case *c)
{
    enum { MOST_CHANNELS = 128 };
    ckn_mat f = c->norm.decomposition;
    const char *title = c->norm.membership == CKN_INSIDE ? "Optimal decomposition"
                                                         : "Nearest member's decomposition";
    if (f.rows == 1) {
        draw_row(
            run,
            (ckn_axes){.title = title,
                       .x_label = c->order ? "position after pooling" : "signal, in counting order",
                       .y_label = c->order ? "F" : "coefficient α"},
            f);
        return;
    }
    const bool many = f.rows > MOST_CHANNELS;
    if (many) {
        const ckn_mat used = ckn_mat_new(run->ctx, f.rows, f.cols);
        const double threshold = 1e-6 * ckn_mat_max(f);
        int count = 0;
        for (int i = 0; i < used.rows; i++)
            if (ckn_mat_max(ckn_mat_rows(f, i, 1)) > threshold)
                ckn_mat_put(run->ctx, used, count++, 0, ckn_mat_rows(f, i, 1));
        f = ckn_mat_rows(used, 0, ckn_max(count, 1));
    }
    ckn_figure_panel(run->figure, (ckn_axes){.title = title,
                                             .x_label = "position after pooling",
                                             .y_label = many            ? "channel in use"
                                                        : c->order == 2 ? "channel (p, q)"
                                                                        : "channel"});
    ckn_figure_image(run->figure, "F", f, 0);
}

static void draw_costs(cli *run, const cli_norm_case *c)
{
    ckn_ctx *ctx = run->ctx;
    const ckn_norm *norm = &c->norm;
    const ckn_mat energy = ckn_mat_scaled(ctx, 1, norm->by_frequency);
    for (int j = 0; j < energy.rows; j++)
        CKN_AT(energy, j, 1) = CKN_AT(energy, j, 2);
    const char *title = norm->membership == CKN_INSIDE
                            ? ckn_format(ctx, "Squared norm %s%s", norm->exact ? "" : "≤ ",
                                         cli_norm_value(ctx, norm, 4))
                        : norm->membership == CKN_OUTSIDE
                            ? ckn_format(ctx, "Not in the space: distance %.3g", norm->distance)
                            : "Undetermined";
    ckn_figure_panel(
        run->figure,
        (ckn_axes){.title = title, .x_label = "frequency (cycles per signal)", .y_label = "share"});
    ckn_figure_series(run->figure, "of the norm", CKN_BARS, norm->by_frequency);
    ckn_figure_series(run->figure, "of f's energy", CKN_MARKED_LINES, energy);
    if (norm->by_distance.rows == 0)
        return;
    ckn_figure_panel(run->figure, (ckn_axes){.title = "Cost by interaction distance",
                                             .x_label = "distance between patches (samples)",
                                             .y_label = "share of the norm"});
    ckn_figure_series(run->figure, NULL, CKN_BARS, norm->by_distance);
}

void cli_norm_draw(cli *run, const cli_norm_case *c)
{
    if (c->norm.curve.data) {
        ckn_figure_panel(run->figure,
                         (ckn_axes){"The price of accuracy", "allowed relative error",
                                    "least squared norm", CKN_LOGARITHMIC, CKN_EXPONENTS});
        ckn_figure_series(run->figure, NULL, CKN_MARKED_LINES, c->norm.curve);
        return;
    }
    draw_function(run, c);
    if (ckn_mat_max(c->norm.decomposition) > 0)
        draw_decomposition(run, c);
    draw_costs(run, c);
}
