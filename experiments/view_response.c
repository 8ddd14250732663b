#include "views.h"

/* The line v - u = s (p - q), in the two pieces that the circle cuts it into. */
static ckn_mat diagonal(ckn_ctx *ctx, int n, long apart)
{
    const double offset = (double)((apart % n + n) % n);
    const ckn_mat line = ckn_mat_new(ctx, 5, 2);
    set_point(line, 0, offset - 0.5, -0.5);
    set_point(line, 1, n - 0.5, n - 0.5 - offset);
    set_point(line, 2, NAN, NAN);
    set_point(line, 3, -0.5, n - 0.5 - offset);
    set_point(line, 4, offset - 0.5, n - 0.5);
    return line;
}

ckn_mat view_responses(ckn_ctx *ctx, ckn_figure *figure, ckn_layer layer, const int pq[2],
                       int count, const int *places)
{
    enum { MOST_PANELS = 6 };
    const int n = layer.length;
    const ckn_op *e = ckn_op_interaction(ctx, ckn_layer_pool(ctx, layer), 2, pq);
    const ckn_mat diracs = ckn_mat_new(ctx, ckn_op_cols(e), count);
    for (int i = 0; i < diracs.cols; i++)
        if (places[i] < 0 || places[i] >= diracs.rows)
            ckn_fail(ctx, CKN_ERR_INPUT, "there is no position %d after the pooling; use 0 to %d",
                     places[i], diracs.rows - 1);
        else
            CKN_AT(diracs, places[i], i) = 1;
    const ckn_mat responses = ckn_mat_transpose(ctx, ckn_op_apply(ctx, e, diracs));
    double limit = 0;
    for (int i = 0; i < responses.rows * responses.cols; i++)
        limit = fmax(limit, fabs(responses.data[i]));
    for (int i = 0; i < responses.rows && i < MOST_PANELS; i++) {
        ckn_figure_panel(figure,
                         (ckn_axes){.title = ckn_format(ctx, "Dirac at %d, with p = %d and q = %d",
                                                        places[i], pq[0], pq[1]),
                                    .x_label = "second position v",
                                    .y_label = "first position u"});
        ckn_figure_image(figure, "response", ckn_mat_reshape(ckn_mat_rows(responses, i, 1), n, n),
                         limit);
        const long apart = layer.stride * ((long)pq[0] - pq[1]);
        ckn_figure_series(figure, ckn_format(ctx, "the p − q diagonal, v − u = %ld", apart),
                          CKN_GUIDE, diagonal(ctx, n, apart));
    }
    return responses;
}

ckn_table *view_peaks(ckn_ctx *ctx, ckn_mat responses, int n, const int *places)
{
    ckn_table *table = ckn_table_new(ctx, "Dirac at\tpeak u\tpeak v\theight");
    for (int i = 0; i < responses.rows; i++) {
        int peak = 0;
        for (int j = 0; j < responses.cols; j++)
            peak = fabs(CKN_AT(responses, i, j)) > fabs(CKN_AT(responses, i, peak)) ? j : peak;
        ckn_table_add(table, ckn_format(ctx, "%d\t%d\t%d\t%.6g", places[i], peak / n, peak % n,
                                        CKN_AT(responses, i, peak)));
    }
    return table;
}
