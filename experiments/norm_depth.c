#include "experiments.h"

enum { N = 18, NEAREST = 3, DISTANCES = 6 };

/* sum_u x[u] x[u + 1] x[u + third] x[u + fourth] */
static ckn_cell norm_of(ckn_ctx *ctx, const ckn_arch *arch, int third, int fourth)
{
    const ckn_mat weights = ckn_mat_new(ctx, N * N, N * N);
    for (int u = 0; weights.data && u < N; u++)
        CKN_AT(weights, u * N + (u + 1) % N, (u + third) % N * N + (u + fourth) % N) = 1;
    return norm_cell(ctx, arch, ckn_function_of_weights(ctx, weights));
}

static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    static const char *const titles[] = {"Σ x[u] x[u+1] x[u+d−1] x[u+d]",
                                         "Σ x[u] x[u+1] x[u+2] x[u+d]"};
    static const char *const names[] = {"one layer of degree 4", "two quadratic layers"};
    (void)in;
    const ckn_arch *archs[] = {
        layers(ctx, N, "pool=dirac", "patch=7,kernel=power:4", NULL),
        layers(ctx, N, "pool=dirac", "patch=3,kernel=power:2", "patch=7,kernel=power:2")};
    out->table = CKN_TABLE(ctx, "interaction", "architecture", "d = 3", "d = 4", "d = 5", "d = 6",
                           "d = 7", "d = 8");
    for (int triple = 0; triple < 2; triple++) {
        ckn_table *points = CKN_TABLE(ctx, "architecture", "d", "squared norm");
        for (int a = 0; a < CKN_LENGTH(archs); a++) {
            CKN_PUT(out->table, ckn_word(triple ? "a triple and one" : "two pairs"),
                    ckn_word(names[a]));
            for (int d = NEAREST; d < NEAREST + DISTANCES; d++) {
                const ckn_cell norm = norm_of(ctx, archs[a], triple ? 2 : d - 1, d);
                CKN_PUT(out->table, norm);
                CKN_PUT(points, ckn_word(names[a]), ckn_whole(d), norm);
            }
        }

        const ckn_axes axes = {titles[triple], "span d (samples)", "squared norm", CKN_LINEAR,
                               CKN_EXPONENTS};
        const ckn_chart chart = ckn_chart_grouped(ckn_chart_of(axes, 1, 2), 0);
        ckn_chart_draw(out->figure, &chart, points);
    }
}

const experiment norm_depth = {
    .name = "norm-depth",
    .summary = "One layer of degree 4 against two quadratic ones, which favour pairs of pairs",
    .run = run};
