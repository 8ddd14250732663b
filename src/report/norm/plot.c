/* A norm as a figure: the function, its optimal decomposition, and where the cost lies. */
#include "function/pieces.h"
#include "report/norm/decomposition.h"
#include "report/norm/facts.h"
#include "report/norm/harmonics.h"
#include "report/norm/prices.h"
#include "report/norm/sampled.h"

#include <math.h>

/* A channel this far under the largest does not show on the colour scale. */
static const double UNUSED_CHANNEL = 1e-6;

/* A smaller share draws no bar that can be seen. */
static const double VISIBLE_SHARE = 5e-4;

static const ckn_axes POSITIONS = {"Weights", "position u", "W[u]", CKN_LINEAR, CKN_LINEAR};
static const ckn_axes PAIRS = {"Weights", "second position v", "first position u", CKN_LINEAR,
                               CKN_LINEAR};

static void set_spare(ckn_figure *figure, bool spare)
{
    if (figure->count > 0)
        figure->panels[figure->count - 1].spare = spare;
}

/* The shares are in the second column. */
static bool has_one_bar(ckn_mat shares)
{
    int bars = 0;
    for (int i = 0; i < shares.rows; i++)
        bars += fabs(CKN_AT(shares, i, 1)) > VISIBLE_SHARE;
    return bars <= 1;
}

static ckn_panel *draw_row(ckn_figure *figure, ckn_axes axes, ckn_mat values)
{
    ckn_panel *panel = ckn_figure_panel(figure, axes);
    ckn_figure_values(figure, NULL, CKN_MARKED_LINES, values, 0);
    return panel;
}

/* The weights, or the values on all signals; empty where those are too many or not given. */
static ckn_mat values_of(ckn_ctx *ctx, const ckn_norm_case *c)
{
    const ckn_function *f = c->f;
    const int n = ckn_arch_length(c->arch);
    if (f->decomposition.data)
        return (ckn_mat){0};
    if (f->kind == CKN_FUNCTION_WEIGHTS)
        return f->formula ? ckn_formula_on_grid(ctx, f->formula, n, c->order)
                          : ckn_mat_reshape(f->weights, ckn_mat_size(f->weights) / n, n);
    if (f->kind != CKN_FUNCTION_ON_ALPHABET || n > ckn_most_reads(f->alphabet->count))
        return (ckn_mat){0};

    const ckn_pieces *pieces = ckn_pieces_of(ctx, f, n);
    return pieces ? ckn_pieces_values(ctx, pieces, ckn_spell_all_signals(ctx, pieces))
                  : (ckn_mat){0};
}

static void draw_function(ckn_figure *figure, const ckn_norm_case *c)
{
    const int n = ckn_arch_length(c->arch);
    const ckn_mat values = values_of(figure->ctx, c);
    if (!values.data)
        return;

    if (c->order < 2) {
        const ckn_axes signals = {
            .title = "The function", .x_label = "signal, in counting order", .y_label = "f(x)"};
        draw_row(figure, c->order ? POSITIONS : signals, values);
        set_spare(figure, c->order == 0);
        return;
    }

    const bool pairs = c->order == 2;
    const ckn_axes ends = {
        .title = "Weights", .x_label = "last position", .y_label = "first position"};
    const ckn_mat image = ckn_mat_new(figure->ctx, n, n);
    for (int i = 0; image.data && i < ckn_mat_size(values); i++)
        CKN_AT(image, i / n / (values.rows / n), i % n) +=
            pairs ? values.data[i] : fabs(values.data[i]);
    ckn_figure_image(figure, pairs ? PAIRS : ends,
                     pairs ? "W[u, v]" : "Σ |W| over the other positions", image, 0);
}

static void draw_member(ckn_figure *figure, const ckn_norm_case *c)
{
    const ckn_member_map member = c->answer->member;
    if (!member.map.data)
        return;

    const char *label = c->order > 0 ? "W[u, v], symmetrised" : "‖G[u, v]‖";
    ckn_panel *panel = c->order == 1 ? draw_row(figure, POSITIONS, member.map)
                                     : ckn_figure_image(figure, PAIRS, label, member.map, 0);
    if (!panel)
        return;

    const char *whose = member.error > 0
                            ? ckn_format(figure->ctx, "a member within %.2g%%", 100 * member.error)
                            : "f";
    panel->axes.title =
        ckn_format(figure->ctx, "%s of %s", c->order > 0 ? "Weights" : "Interactions", whose);
    panel->topic = c->order > 0 ? "Member's weights" : "Interactions";
    panel->spare = c->order > 0 && member.error == 0;               /* it has f's own weights */
    if (c->order == 2 && figure->count > 1 && panel[-1].image.data) /* which that panel shows */
        ckn_panels_share_colours(panel, panel - 1);
}

/* Keeps the rows of both that belong to a channel in use. */
static void drop_unused(ckn_ctx *ctx, ckn_mat *f, ckn_mat *offsets)
{
    const double threshold = UNUSED_CHANNEL * ckn_mat_max(*f);
    const ckn_mat used = ckn_mat_new(ctx, f->rows, f->cols);
    int count = 0;
    for (int i = 0; i < used.rows; i++)
        if (ckn_mat_max(ckn_mat_rows(*f, i, 1)) >= threshold) {
            ckn_mat_put(ctx, used, count, 0, ckn_mat_rows(*f, i, 1));
            for (int j = 0; j < offsets->cols; j++)
                CKN_AT(*offsets, count, j) = CKN_AT(*offsets, i, j);
            count++;
        }
    *f = ckn_mat_rows(used, 0, count);
    offsets->rows = f->rows;
}

/* Names evenly spaced channels along the x axis, as many as can be read. */
static ckn_words channel_names(ckn_ctx *ctx, ckn_mat offsets)
{
    enum { MOST_NAMES = 9 };
    const char **names = CKN_NEW(ctx, const char *, offsets.rows);
    const int step = (offsets.rows + MOST_NAMES - 1) / MOST_NAMES;
    for (int i = 0; names && i < offsets.rows; i++)
        names[i] = i % step == 0 ? ckn_channel_name(ctx, offsets, i) : "";
    return (ckn_words){offsets.rows, names};
}

static void draw_decomposition(ckn_figure *figure, const ckn_norm_case *c, const char *title,
                               ckn_mat f)
{
    enum { MOST_CHANNELS = 128 };
    ckn_ctx *ctx = figure->ctx;
    const int order = c->order;
    ckn_mat offsets = order > 0 ? ckn_channel_offsets(ctx, c->arch) : (ckn_mat){0};
    if (offsets.rows <= 1) {
        draw_row(
            figure,
            (ckn_axes){.title = title,
                       .x_label = order ? "position after pooling" : "signal, in counting order",
                       .y_label = order ? "F" : "coefficient α"},
            f);
        return;
    }

    f = ckn_mat_reshape(f, offsets.rows, ckn_mat_size(f) / offsets.rows);
    const bool many = f.rows > MOST_CHANNELS;
    if (many)
        drop_unused(ctx, &f, &offsets);

    const char *label = ckn_format(ctx, "channel %s%s", ckn_channel_symbol(c->arch, order),
                                   many ? ", of those in use" : "");
    const ckn_axes axes = {.title = title, .x_label = label, .y_label = "position after pooling"};
    ckn_panel *panel = ckn_figure_image(figure, axes, "F", ckn_mat_transpose(ctx, f), 0);
    if (panel)
        panel->categories = channel_names(ctx, offsets);
}

static void draw_frequencies(ckn_figure *figure, const ckn_answer *answer, const char *title)
{
    const ckn_mat energy = ckn_mat_copy(figure->ctx, answer->shares.by_frequency);
    for (int j = 0; j < energy.rows; j++)
        CKN_AT(energy, j, 1) = CKN_AT(energy, j, 2);

    ckn_panel *panel = ckn_figure_panel(
        figure,
        (ckn_axes){.title = title, .x_label = "frequency (cycles per signal)", .y_label = "share"});
    if (panel)
        panel->topic = "Cost by frequency";
    ckn_figure_series(figure, answer->warping ? "of the plain norm" : "of the norm", CKN_BARS,
                      answer->shares.by_frequency);
    ckn_figure_series(figure, "of f's energy", CKN_MARKED_LINES, energy);
}

static void draw_shares(ckn_figure *figure, const char *title, const char *axis, ckn_mat shares)
{
    if (shares.rows == 0)
        return;
    ckn_figure_panel(figure,
                     (ckn_axes){.title = title, .x_label = axis, .y_label = "share of the norm"});
    ckn_figure_series(figure, NULL, CKN_BARS, shares);
    set_spare(figure, has_one_bar(shares));
}

/* The frequencies state the verdict, unless the price has. */
static void draw_costs(ckn_figure *figure, const ckn_norm_case *c, const char *verdict)
{
    const ckn_answer *answer = c->answer;
    const ckn_shares *shares = &answer->shares;
    draw_frequencies(figure, answer, verdict ? verdict : "Cost by frequency");
    set_spare(figure, !verdict && has_one_bar(shares->by_frequency));

    const bool single_samples = ckn_arch_layer(c->arch, 0).patch.size == 1;
    draw_shares(figure, "Cost by interaction distance",
                single_samples ? "distance between samples" : "distance between patches (samples)",
                shares->by_distance);
    if (ckn_terms_cancel(shares))
        return;
    draw_shares(figure, "Cost by degree",
                answer->harmonics ? "degree of the harmonic" : "degree of the term",
                shares->by_degree);
    draw_shares(figure, "Cost by span", "span of the term (samples)", shares->by_span);
}

static void draw_solution(ckn_figure *figure, const ckn_norm_case *c)
{
    const ckn_answer *answer = c->answer;
    const bool inside = answer->norm.membership == CKN_INSIDE;
    if (answer->shares.by_frequency.rows > 0) /* otherwise its formula has no values */
        draw_function(figure, c);
    draw_member(figure, c);
    if (ckn_mat_max(c->given) > 0)
        draw_decomposition(figure, c, "Given decomposition", c->given);
    if (ckn_mat_max(answer->norm.decomposition) > 0) {
        draw_decomposition(figure, c,
                           inside ? "Optimal decomposition" : "Nearest member's decomposition",
                           answer->norm.decomposition);
        set_spare(figure, c->order == 0);
    }
    if (ckn_expansion_is_open(answer))
        ckn_draw_up_to_degree(figure, answer->harmonics);
}

void ckn_draw_norm(ckn_figure *figure, const ckn_norm_case *c)
{
    const ckn_answer *answer = c->answer;
    const char *verdict =
        ckn_format(figure->ctx, "On %s: %s", answer->domain, ckn_norm_summary(figure->ctx, c));
    if (ckn_draw_price_curve(figure, verdict, answer))
        verdict = NULL;

    if (answer->sampled) {
        draw_member(figure, c);
        ckn_draw_growth(figure, verdict ? verdict : "Lower bound on f's own norm", answer->sampled);
    } else if (answer->method.route == CKN_ROUTE_HARMONICS && !answer->harmonics &&
               answer->norm.membership == CKN_OUTSIDE && *answer->formula) {
        ckn_draw_scaling(figure, c);
    } else {
        draw_solution(figure, c);
        draw_costs(figure, c, verdict);
    }
    ckn_figure_put_spares_last(figure);
}
