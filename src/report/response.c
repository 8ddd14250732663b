/* The responses of E_pq and E_alpha to Diracs. */
#include "report/result.h"

#include <math.h>
#include <string.h>

enum { MOST_PANELS = 6, HEIGHT_DIGITS = 6 };

typedef struct {
    const ckn_arch *arch;
    int indices[6]; /* p and q, or alpha */
    int count;
    const int *places;
} responses_case;

/* The line v - u = s (p - q), in the two pieces that the circle cuts it into. */
static ckn_mat diagonal(ckn_ctx *ctx, int n, long apart)
{
    const double offset = ckn_wrap(apart, n);
    const double ends[][2] = {{offset - 0.5, -0.5},
                              {n - 0.5, n - 0.5 - offset},
                              {NAN, NAN},
                              {-0.5, n - 0.5 - offset},
                              {offset - 0.5, n - 0.5}};
    return ckn_mat_of(ctx, CKN_LENGTH(ends), 2, (const double *)ends);
}

/* A response a row. */
static ckn_mat responses_of(ckn_ctx *ctx, const ckn_op *e, int count, const int *places)
{
    const ckn_mat diracs = ckn_mat_new(ctx, ckn_op_cols(e), count);
    for (int i = 0; i < diracs.cols; i++)
        if (places[i] < 0 || places[i] >= diracs.rows)
            ckn_fail(ctx, CKN_ERR_INPUT, "there is no position %d after the pooling; use 0 to %d",
                     places[i], diracs.rows - 1);
        else
            CKN_AT(diracs, places[i], i) = 1;
    return ckn_mat_transpose(ctx, ckn_op_apply(ctx, e, diracs));
}

/* The middle of the run of values that equal the one at `at`, around the circle. A box has one. */
static int middle_of_plateau(const double *values, int step, int n, int at)
{
    const double rounding = 1e-9 * fabs(values[at * step]);
    int reach[2] = {0, 0}; /* backward and forward */
    for (int side = 0; side < 2; side++)
        for (int way = side ? 1 : -1; reach[side] < n; reach[side]++)
            if (fabs(values[ckn_wrap(at + way * (reach[side] + 1), n) * step] - values[at * step]) >
                rounding)
                break;
    return ckn_wrap(at + (reach[1] - reach[0]) / 2, n);
}

/* Adds the peak's position along each of the response's axes, and its height. */
static void put_peak(ckn_table *table, ckn_mat response, int n)
{
    const double *values = response.data;
    int peak = 0;
    for (int j = 0; j < response.cols; j++)
        peak = fabs(values[j]) > fabs(values[peak]) ? j : peak;

    for (int axis = ckn_table_columns(table) - 2, step = response.cols / n; axis > 0;
         axis--, step /= n) {
        const int at = peak / step % n;
        const int middle = middle_of_plateau(values + peak - at * step, step, n, at);
        peak += (middle - at) * step;
        CKN_PUT(table, ckn_whole(middle));
    }
    CKN_PUT(table, ckn_real(values[peak], HEIGHT_DIGITS));
}

static void give_peaks(ckn_report *report)
{
    ckn_json_set(report->json, "peaks", ckn_table_json(report->ctx, report->table));
    ckn_report_say_table(report);
}

/* E_pq of a Dirac at each place, a panel each, on one colour scale. The table has their peaks. */
static void view_responses(ckn_report *report, const void *subject)
{
    enum { LONGEST = 2048 };
    ckn_ctx *ctx = report->ctx;
    const responses_case *c = subject;
    const ckn_layer layer = ckn_arch_layer(c->arch, 0);
    const int *pq = c->indices;
    const int n = layer.length;
    if (n > LONGEST)
        ckn_fail(ctx, CKN_ERR_LIMIT, "the length %d is past the limit for pairs; use at most %d", n,
                 LONGEST);
    if (c->count > MOST_PANELS && report->forms.figure)
        ckn_note(ctx, "the plot shows the first %d Diracs", MOST_PANELS);

    const ckn_op *e = ckn_op_interaction(ctx, ckn_layer_pool(ctx, layer), 2, pq);
    const ckn_mat responses = responses_of(ctx, e, c->count, c->places);
    report->table = CKN_TABLE(ctx, "Dirac at", "peak u", "peak v", "height");
    for (int i = 0; i < responses.rows; i++) {
        CKN_PUT(report->table, ckn_whole(c->places[i]));
        put_peak(report->table, ckn_mat_rows(responses, i, 1), n);
    }
    report->array = (ckn_array){3, {c->count, n, n}, responses.data, NULL};
    give_peaks(report);

    const long apart =
        ckn_wrap(layer.stride * ((long)pq[0] - pq[1]) + (n - 1) / 2, n) - (n - 1) / 2;
    const char *stride = layer.stride > 1 ? ckn_format(ctx, ", stride %d", layer.stride) : "";
    const char *legend =
        ckn_format(ctx, "p = %d, q = %d%s: the diagonal v − u = %ld", pq[0], pq[1], stride, apart);
    report->headline = ckn_format(ctx, "The responses of E_pq, with %s", legend);
    report->summary =
        ckn_format(ctx, "Distance between the two entries: %d", ckn_distance(apart, 0, n));
    for (int i = 0; i < ckn_min(responses.rows, MOST_PANELS); i++) {
        ckn_figure_image(report->figure,
                         (ckn_axes){.title = ckn_format(ctx, "Dirac at %d", c->places[i]),
                                    .x_label = "second position v",
                                    .y_label = "first position u"},
                         "response", ckn_mat_reshape(ckn_mat_rows(responses, i, 1), n, n),
                         ckn_mat_max(responses));
        ckn_figure_series(report->figure, legend, CKN_GUIDE, diagonal(ctx, n, apart));
    }
}

/* For each pair of positions, the root of the sum of squares over the other pair. */
static void take_maps(ckn_mat response, ckn_mat maps)
{
    for (int j = 0; j < ckn_mat_size(response); j++) {
        CKN_AT(maps, 0, j / maps.cols) += response.data[j] * response.data[j];
        CKN_AT(maps, 1, j % maps.cols) += response.data[j] * response.data[j];
    }
    for (int j = 0; j < ckn_mat_size(maps); j++)
        maps.data[j] = sqrt(maps.data[j]);
}

static void draw_maps(ckn_figure *figure, ckn_mat maps, int n, const int *places)
{
    static const struct {
        const char *name, *x, *y, *value;
    } pairs[] = {{"first", "second position v", "first position u", "norm over u′ and v′"},
                 {"second", "fourth position v′", "third position u′", "norm over u and v"}};
    for (int i = 0; i < ckn_min(maps.rows, MOST_PANELS); i++) {
        const char *title =
            ckn_format(figure->ctx, "Dirac at %d: the %s pair", places[i / 2], pairs[i % 2].name);
        ckn_figure_image(
            figure,
            (ckn_axes){.title = title, .x_label = pairs[i % 2].x, .y_label = pairs[i % 2].y},
            pairs[i % 2].value, ckn_mat_reshape(ckn_mat_rows(maps, i, 1), n, n), ckn_mat_max(maps));
    }
}

/* A response of E_alpha has four positions, and is shown as a map for each of its two pairs. */
static void view_nested_responses(ckn_report *report, const void *subject)
{
    enum { LAYERS = 3, LONGEST = 48 };
    ckn_ctx *ctx = report->ctx;
    const responses_case *c = subject;
    const int n = ckn_arch_length(c->arch);
    if (ckn_arch_depth(c->arch) != LAYERS)
        ckn_fail(ctx, CKN_ERR_INPUT, "E_alpha is not defined here; give three layers");
    if (n > LONGEST)
        ckn_fail(ctx, CKN_ERR_LIMIT, "the length %d is past the limit for E_alpha; use at most %d",
                 n, LONGEST);
    if (2 * c->count > MOST_PANELS && report->forms.figure)
        ckn_note(ctx, "the plot shows the first %d Diracs", MOST_PANELS / 2);
    if (!ckn_ok(ctx))
        return;

    const ckn_op *pools[LAYERS];
    for (int l = 0; l < LAYERS; l++)
        pools[l] = ckn_layer_pool(ctx, ckn_arch_layer(c->arch, l));
    const ckn_op *e = ckn_op_nested_interaction(ctx, pools, c->indices);
    const ckn_mat maps = ckn_mat_new(ctx, 2 * c->count, n * n);
    report->table = CKN_TABLE(ctx, "Dirac at", "peak u", "peak v", "peak u2", "peak v2", "height");
    for (int i = 0; i < c->count && ckn_ok(ctx); i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_mat response = responses_of(ctx, e, 1, c->places + i);
        if (response.data) {
            CKN_PUT(report->table, ckn_whole(c->places[i]));
            put_peak(report->table, response, n);
            take_maps(response, ckn_mat_rows(maps, 2 * i, 2));
        }
        ckn_scope_end(ctx, scope);
    }

    report->headline = report->summary = "The responses of E_α, which join two pairs of positions";
    report->array = (ckn_array){4, {c->count, 2, n, n}, maps.data, NULL};
    give_peaks(report);
    if (report->forms.figure)
        draw_maps(report->figure, maps, n, c->places);
}

static responses_case diracs_at(ckn_ctx *ctx, const ckn_arch *arch, int count, const int *places)
{
    if (ckn_given(ctx, arch, "architecture") && (count < 1 || !places))
        ckn_fail(ctx, CKN_ERR_INPUT, "there is no Dirac; give at least one position");
    return (responses_case){.arch = arch, .count = count, .places = places};
}

const ckn_result *ckn_result_of_nested_responses(ckn_ctx *ctx, const ckn_arch *arch,
                                                 const int alpha[6], int count, const int *places)
{
    responses_case c = diracs_at(ctx, arch, count, places);
    if (ckn_given(ctx, alpha, "index alpha"))
        memcpy(c.indices, alpha, sizeof c.indices);
    return ckn_result_new(ctx, arch, view_nested_responses, &c, sizeof c);
}

const ckn_result *ckn_result_of_responses(ckn_ctx *ctx, const ckn_arch *arch, int p, int q,
                                          int count, const int *places)
{
    responses_case c = diracs_at(ctx, arch, count, places);
    c.indices[0] = p;
    c.indices[1] = q;
    return ckn_result_new(ctx, arch, view_responses, &c, sizeof c);
}
