#include "report/response.h"

#include <math.h>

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
static ckn_mat responses_of(ckn_ctx *ctx, ckn_layer layer, const int pq[2], int count,
                            const int *places)
{
    const ckn_op *e = ckn_op_interaction(ctx, ckn_layer_pool(ctx, layer), 2, pq);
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

static ckn_table *peaks_of(ckn_ctx *ctx, ckn_mat responses, int n, const int *places)
{
    ckn_table *table = CKN_TABLE(ctx, "Dirac at", "peak u", "peak v", "height");
    for (int i = 0; i < responses.rows; i++) {
        const double *values = ckn_mat_row(responses, i);
        int peak = 0;
        for (int j = 0; j < responses.cols; j++)
            peak = fabs(values[j]) > fabs(values[peak]) ? j : peak;

        const int u = middle_of_plateau(values + peak % n, n, n, peak / n);
        const int v = middle_of_plateau(values + u * n, 1, n, peak % n);
        CKN_PUT(table, ckn_whole(places[i]), ckn_whole(u), ckn_whole(v), ckn_real(values[peak], 6));
    }
    return table;
}

void ckn_report_responses(ckn_report *report, ckn_layer layer, const int pq[2], int count,
                          const int *places)
{
    enum { LONGEST = 2048 };
    ckn_ctx *ctx = report->ctx;
    const int n = layer.length;
    if (n > LONGEST)
        ckn_fail(ctx, CKN_ERR_LIMIT, "the length %d is past the limit for pairs; use at most %d", n,
                 LONGEST);
    if (count > CKN_MAX_PANELS && report->forms.figure)
        ckn_note(ctx, "the plot shows the first %d Diracs", CKN_MAX_PANELS);

    const ckn_mat responses = responses_of(ctx, layer, pq, count, places);
    report->table = peaks_of(ctx, responses, n, places);
    report->array = (ckn_array){3, {count, n, n}, responses.data, NULL};
    ckn_json_set(report->json, "peaks", ckn_table_json(ctx, report->table));
    ckn_report_say_table(report);

    const long apart =
        ckn_wrap(layer.stride * ((long)pq[0] - pq[1]) + (n - 1) / 2, n) - (n - 1) / 2;
    const char *stride = layer.stride > 1 ? ckn_format(ctx, ", stride %d", layer.stride) : "";
    const char *legend =
        ckn_format(ctx, "p = %d, q = %d%s: the diagonal v − u = %ld", pq[0], pq[1], stride, apart);
    report->headline = ckn_format(ctx, "The responses of E_pq, with %s", legend);
    report->summary =
        ckn_format(ctx, "Distance between the two entries: %d", ckn_distance(apart, 0, n));
    for (int i = 0; i < ckn_min(responses.rows, CKN_MAX_PANELS); i++) {
        ckn_figure_panel(report->figure,
                         (ckn_axes){.title = ckn_format(ctx, "Dirac at %d", places[i]),
                                    .x_label = "second position v",
                                    .y_label = "first position u"});
        ckn_figure_image(report->figure, "response",
                         ckn_mat_reshape(ckn_mat_rows(responses, i, 1), n, n),
                         ckn_mat_max(responses));
        ckn_figure_series(report->figure, legend, CKN_GUIDE, diagonal(ctx, n, apart));
    }
}
