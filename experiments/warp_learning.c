/* Each class is a smooth shape, shifted anywhere around the circle, in noise. The representers are
 * derivatives along the shift, at signals whose labels are not used. */
#include "experiments.h"

enum { N = 10, CLASSES = 3, FREQUENCIES = 24, UNLABELLED = 90, TESTS = 300, SEEDS = 6, STEPS = 30 };

typedef struct {
    ckn_mat x, targets, tangents;
} sample;

static sample draw(ckn_ctx *ctx, ckn_rng *rng, int count)
{
    static const double heights[CLASSES][2] = {{0.9, 0.3}, {0.3, 0.9}, {0.65, 0.65}};
    const ckn_mat angles = ckn_mat_random(ctx, rng, count, 1, 100);
    const sample s = {ckn_mat_random(ctx, rng, count, N, 0.08), ckn_mat_new(ctx, count, CLASSES),
                      ckn_mat_new(ctx, count, N)};
    for (int i = 0; i < s.tangents.rows && ckn_ok(ctx); i++) {
        CKN_AT(s.targets, i, i % CLASSES) = 1;
        for (int u = 0; u < N; u++)
            for (int k = 1; k <= 2; k++)
                CKN_AT(s.x, i, u) +=
                    heights[i % CLASSES][k - 1] * cos(k * (2 * M_PI * u / N + angles.data[i]));
        for (int u = 0; u < N; u++)
            CKN_AT(s.tangents, i, u) =
                (CKN_AT(s.x, i, (u + 1) % N) - CKN_AT(s.x, i, (u + N - 1) % N)) * 2;
    }
    return s;
}

static double test_error(ckn_ctx *ctx, unsigned long seed, int examples, bool warped)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    ckn_rng *rng = ckn_rng_new(ctx, seed);
    const sample test = draw(ctx, rng, TESTS);
    const sample unlabelled = draw(ctx, rng, UNLABELLED);
    const ckn_rff start = {ckn_mat_random(ctx, rng, FREQUENCIES, N, 0.5),
                           ckn_mat_new(ctx, 2 * FREQUENCIES, CLASSES)};
    const sample train = draw(ctx, rng, examples);
    const int m = warped ? UNLABELLED : 0;
    const ckn_rff_task task = {train.x, train.targets, ckn_mat_rows(unlabelled.x, 0, m),
                               ckn_mat_rows(unlabelled.tangents, 0, m), 1e-4};
    const ckn_mat scores =
        ckn_rff_scores(ctx, ckn_rff_train(ctx, start, task, STEPS), task, test.x);
    int wrong = 0;
    for (int i = 0; i < scores.rows; i++)
        wrong += CKN_AT(scores, i, i % CLASSES) <=
                 fmax(CKN_AT(scores, i, (i + 1) % CLASSES), CKN_AT(scores, i, (i + 2) % CLASSES));
    ckn_scope_end(ctx, scope);
    return 100.0 * wrong / TESTS;
}

static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    static const int sizes[] = {6, 12, 24, 48};
    out->table = CKN_TABLE(ctx, "network", "examples", "mean test error (%)", "standard deviation");
    for (int warped = 0; warped < 2; warped++)
        for (int i = 0; i < CKN_LENGTH(sizes); i++) {
            double sum = 0;
            double squares = 0;
            for (unsigned long s = 0; s < SEEDS; s++) {
                const double error = test_error(ctx, in->seed * SEEDS + s, sizes[i], warped);
                sum += error;
                squares += error * error;
            }
            const double deviation = sqrt(fmax(0, squares - sum * sum / SEEDS) / (SEEDS - 1));
            CKN_PUT(out->table, ckn_word(warped ? "warped" : "not warped"), ckn_whole(sizes[i]),
                    ckn_fixed(sum / SEEDS, 1), ckn_fixed(deviation, 1));
        }

    const ckn_axes axes = {ckn_format(ctx, "Random features (mean ± s.d. of %d seeds)", SEEDS),
                           "labelled examples", "test error (%)", CKN_LOGARITHMIC, CKN_LINEAR};
    ckn_chart chart = ckn_chart_grouped(ckn_chart_of(axes, 1, 2), 0);
    chart.curves[0].style = CKN_ERROR_BARS;
    ckn_chart_draw(out->figure, &chart, out->table);
}

const experiment warp_learning = {
    .name = "warp-learning",
    .summary = "Test error of the random-feature network with and without warping",
    .run = run};
