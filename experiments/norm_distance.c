#include "experiments.h"

/* f = sum_u x[u] x[u + d] */
static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    enum { N = 32, DISTANCES = 10 };
    static const int sizes[] = {3, 5, 9};
    (void)in;
    out->table = ckn_table_new(ctx, "distance\tpatch 3\tpatch 5\tpatch 9");
    ckn_mat curves[COUNT(sizes)];
    for (int s = 0; s < COUNT(sizes); s++)
        curves[s] = ckn_mat_new(ctx, DISTANCES, 2);
    for (int d = 0; d < DISTANCES; d++) {
        const ckn_mat weights =
            ckn_formula_on_grid(ctx, ckn_format(ctx, "mod(v-u,n)==%d", d), N, 2);
        const char *row = ckn_format(ctx, "%d", d);
        for (int s = 0; s < COUNT(sizes); s++) {
            const ckn_arch *arch =
                layers(ctx, N, "pool=dirac",
                       ckn_format(ctx, "patch=%d,kernel=power:2,pool=ckn:2", sizes[s]), NULL);
            const ckn_norm norm = ckn_norm_of_weights(ctx, arch, weights, (ckn_norm_request){0});
            row = ckn_format(ctx, "%s\t%s", row, norm_point(ctx, curves[s], d, d, norm));
        }
        ckn_table_add(out->table, row);
    }
    ckn_figure_panel(out->figure, (ckn_axes){"Σ x[u] x[u+d]: curves end where the space does",
                                             "interaction distance d (samples)", "squared norm",
                                             CKN_LINEAR, CKN_EXPONENTS});
    for (int s = 0; s < COUNT(sizes); s++)
        ckn_figure_series(out->figure, ckn_format(ctx, "patch %d", sizes[s]), CKN_MARKED_LINES,
                          curves[s]);
}

const experiment norm_distance = {.name = "norm-distance",
                                  .summary =
                                      "Cost against interaction distance, for several patch sizes",
                                  .run = run};
