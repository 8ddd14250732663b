/* The cost of sum_u x[u] x[u + d] under the kernels of Bietti's Table 1, on signals of 1 and -1.
 * The first filter is box:2 and the last has no stride, which keeps the window to 8 samples. */
#include "experiments.h"

#include "base/parallel.h"

static const char *const PAIRS[][2] = {{"exp", "exp"},    {"exp", "poly:3"},    {"exp", "poly:2"},
                                       {"poly:2", "exp"}, {"poly:2", "poly:2"}, {"exp", "linear"}};

enum { N = 40, FARTHEST = 8, CASES = CKN_LENGTH(PAIRS) * FARTHEST };
enum { KERNELS, APART, NEAREST, DISTANCE };

/* Outside the space a case needs ball arithmetic, which runs on one thread. */
typedef struct {
    ckn_job job;
    ckn_cell *nearest, *distances;
} pricing;

static void price(ckn_ctx *ctx, const ckn_job *job, int index)
{
    const pricing *results = (const pricing *)job;
    const char *const *kernels = PAIRS[index / FARTHEST];
    const ckn_arch *arch =
        layers(ctx, N, ckn_format(ctx, "patch=3,kernel=%s,pool=box:2,stride=2", kernels[0]),
               ckn_format(ctx, "patch=3,kernel=%s,pool=ckn:5", kernels[1]), NULL);
    const ckn_function *f =
        ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, "-1,1"),
                                ckn_format(ctx, "x(u)*x(u+%d)", 1 + index % FARTHEST));

    const ckn_answer *answer = ckn_norm_solve(ctx, arch, f, NULL);
    if (!answer)
        return;

    results->nearest[index] = ckn_value_cell(answer->norm.nearest, 5);
    results->distances[index] = ckn_value_cell(answer->norm.distance, 3);
}

static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    const double bytes_of_a_case = 1e8;
    ckn_cell nearest[CASES] = {0};
    ckn_cell distances[CASES] = {0};
    const pricing results = {{"costs", CASES, bytes_of_a_case, price, false}, nearest, distances};
    (void)in;
    ckn_parallel(ctx, &results.job);

    out->table = CKN_TABLE(ctx, "kernels", "d", "nearest member's squared norm", "distance");
    ckn_table *nonzero = CKN_TABLE(ctx, "kernels", "d", "squared norm");
    for (int i = 0; i < CASES; i++) {
        const char *const *kernels = PAIRS[i / FARTHEST];
        const ckn_cell row[] = {ckn_word(ckn_format(ctx, "%s, %s", kernels[0], kernels[1])),
                                ckn_whole(1 + i % FARTHEST), nearest[i], distances[i]};
        ckn_table_put(out->table, CKN_LENGTH(row), row);
        if (ckn_cell_log10(nearest[i]) != -HUGE_VAL) /* the second panel shows where it is 0 */
            ckn_table_put(nonzero, DISTANCE, row);
    }

    ckn_axes axes = {"Best fit to Σ x[u] x[u+d] on signals of ±1",
                     "interaction distance d (samples)", "squared norm", CKN_LINEAR, CKN_EXPONENTS};
    ckn_chart chart = ckn_chart_grouped(ckn_chart_of(axes, APART, NEAREST), KERNELS);
    ckn_chart_draw(out->figure, &chart, nonzero);

    axes = (ckn_axes){"Error of that fit, by the two layers’ kernels", axes.x_label,
                      "relative error", CKN_LINEAR, CKN_LINEAR};
    chart = ckn_chart_grouped(ckn_chart_of(axes, APART, DISTANCE), KERNELS);
    ckn_chart_draw(out->figure, &chart, out->table);
}

const experiment table1_costs = {
    .name = "table1-costs",
    .summary = "The exact cost of x[u] x[u+d] under the kernels of Bietti's Table 1",
    .run = run};
