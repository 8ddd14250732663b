#include "experiments.h"

enum { N = 18, NEAREST = 3, DISTANCES = 6 };

/* sum_u x[u] x[u + 1] x[u + third] x[u + fourth] */
static ckn_norm norm_of(ckn_ctx *ctx, const ckn_arch *arch, int third, int fourth)
{
    const ckn_mat weights = ckn_mat_new(ctx, N * N, N * N);
    for (int u = 0; weights.data && u < N; u++)
        CKN_AT(weights, u * N + (u + 1) % N, (u + third) % N * N + (u + fourth) % N) = 1;
    return ckn_norm_of_weights(ctx, arch, weights, (ckn_norm_request){0});
}

static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    static const char *const titles[] = {"Two pairs: u, u+1, u+d−1, u+d",
                                         "A triple and one: u, u+1, u+2, u+d"};
    static const char *const names[] = {"two layers, degree 4", "three quadratic layers"};
    (void)in;
    const ckn_arch *archs[] = {
        layers(ctx, N, "pool=dirac", "patch=7,kernel=power:4", NULL),
        layers(ctx, N, "pool=dirac", "patch=3,kernel=power:2", "patch=7,kernel=power:2")};
    out->table =
        ckn_table_new(ctx, "interaction\tarchitecture\td = 3\td = 4\td = 5\td = 6\td = 7\td = 8");
    for (int triple = 0; triple < 2; triple++) {
        ckn_figure_panel(out->figure, (ckn_axes){titles[triple], "span d (samples)", "squared norm",
                                                 CKN_LINEAR, CKN_EXPONENTS});
        for (int a = 0; a < COUNT(archs); a++) {
            const ckn_mat points = ckn_mat_new(ctx, DISTANCES, 2);
            const char *row =
                ckn_format(ctx, "%s\t%s", triple ? "a triple and one" : "two pairs", names[a]);
            for (int d = NEAREST; d < NEAREST + DISTANCES; d++)
                row = ckn_format(ctx, "%s\t%s", row,
                                 norm_point(ctx, points, d - NEAREST, d,
                                            norm_of(ctx, archs[a], triple ? 2 : d - 1, d)));
            ckn_table_add(out->table, row);
            ckn_figure_series(out->figure, names[a], CKN_MARKED_LINES, points);
        }
    }
}

const experiment norm_depth = {
    .name = "norm-depth",
    .summary = "Two layers of degree 4 against three quadratic layers, which favour pairs of pairs",
    .run = run};
