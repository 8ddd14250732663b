#include "experiments.h"

/* f = sum_u x[u] x[u + d] */
static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    enum { N = 32, DISTANCES = 10 };
    static const int sizes[] = {3, 5, 9};
    (void)in;
    out->table = CKN_TABLE(ctx, "distance", "patch 3", "patch 5", "patch 9");
    for (int d = 0; d < DISTANCES; d++) {
        const ckn_function *f =
            ckn_function_of_weight_formula(ctx, ckn_format(ctx, "mod(v-u,n)==%d", d));
        CKN_PUT(out->table, ckn_whole(d));
        for (int s = 0; s < CKN_LENGTH(sizes); s++) {
            const char *second = ckn_format(ctx, "patch=%d,kernel=power:2,pool=ckn:2", sizes[s]);
            CKN_PUT(out->table, norm_cell(ctx, layers(ctx, N, "pool=dirac", second, NULL), f));
        }
    }

    ckn_chart chart = {.axes = {"Norm of Σ x[u] x[u+d] under a quadratic layer",
                                "interaction distance d (samples)", "squared norm", CKN_LINEAR,
                                CKN_EXPONENTS}};
    for (int s = 0; s < CKN_LENGTH(sizes); s++)
        chart.curves[chart.count++] = (ckn_curve){
            .y = 1 + s, .label = ckn_format(ctx, "patch %d", sizes[s]), .style = CKN_MARKED_LINES};
    ckn_chart_draw(out->figure, &chart, out->table);
}

const experiment norm_distance = {.name = "norm-distance",
                                  .summary =
                                      "Cost against interaction distance, for several patch sizes",
                                  .run = run};
