#include "experiments.h"

#include <stdlib.h>

enum {
    FREQUENCIES = 6,
    DIMENSION = 3,
    REPRESENTERS = 4,
    CLASSES = 3,
    EXAMPLES = 9,
    DRAWS = 9,
    SIZES = 10
};

static double relative_error(ckn_mat value, ckn_mat truth)
{
    double error = 0;
    double size = 0;
    for (int i = 0; value.data && i < truth.rows * truth.cols; i++) {
        error = hypot(error, value.data[i] - truth.data[i]);
        size = hypot(size, truth.data[i]);
    }
    return size > 0 ? error / size : 0;
}

/* The errors of both rules on a random network whose Z has this operator norm. */
static void draw(ckn_ctx *ctx, ckn_rng *rng, double size, double *corrected, double *printed)
{
    ckn_rff net = {.frequencies = ckn_mat_random(ctx, rng, FREQUENCIES, DIMENSION, 1)};
    net.output = ckn_mat_random(ctx, rng, 2 * FREQUENCIES, CLASSES, 1);
    ckn_rff_task task = {.x = ckn_mat_random(ctx, rng, EXAMPLES, DIMENSION, 1),
                         .targets = ckn_mat_new(ctx, EXAMPLES, CLASSES)};
    task.points = ckn_mat_random(ctx, rng, REPRESENTERS, DIMENSION, 1);
    task.directions = ckn_mat_random(ctx, rng, REPRESENTERS, DIMENSION, 1);
    const ckn_mat z = ckn_rff_representers(ctx, net, task);
    const ckn_mat largest = ckn_mat_eigenvalues(
        ctx, ckn_op_apply(ctx, ckn_op_matrix(ctx, z), ckn_mat_transpose(ctx, z)));
    if (!ckn_ok(ctx))
        return;
    for (int i = 0; i < EXAMPLES; i++)
        CKN_AT(task.targets, i, i % CLASSES) = 1;
    for (int i = 0; i < REPRESENTERS * DIMENSION; i++)
        task.directions.data[i] *= size / sqrt(largest.data[0]);
    const ckn_mat truth = ckn_rff_differences(ctx, net, task);
    *corrected =
        relative_error(ckn_rff_gradient(ctx, net, task, CKN_GRADIENT_CORRECTED).frequencies, truth);
    *printed =
        relative_error(ckn_rff_gradient(ctx, net, task, CKN_GRADIENT_PRINTED).frequencies, truth);
}

static int rising(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    ckn_rng *rng = ckn_rng_new(ctx, in->seed);
    out->table = CKN_TABLE(ctx, "norm of Z", "corrected", "printed");
    for (int i = 0; i < SIZES; i++) {
        const double size = 0.02 * pow(1000, i / (SIZES - 1.0));
        double errors[2][DRAWS] = {0};
        for (int d = 0; d < DRAWS; d++)
            draw(ctx, rng, size, &errors[0][d], &errors[1][d]);
        for (int rule = 0; rule < 2; rule++)
            qsort(errors[rule], DRAWS, sizeof errors[rule][0], rising);
        CKN_PUT(out->table, ckn_real(size, 3), ckn_real(errors[0][DRAWS / 2], 2),
                ckn_real(errors[1][DRAWS / 2], 2));
    }

    const ckn_chart chart = {
        .axes = {"Gradient against central differences", "size of the representers, ‖Z‖",
                 "median relative error", CKN_LOGARITHMIC, CKN_LOGARITHMIC},
        .count = 2,
        .curves = {{.y = 1, .label = "corrected", .style = CKN_MARKED_LINES},
                   {.y = 2, .label = "as printed", .style = CKN_MARKED_LINES}}};
    ckn_chart_draw(out->figure, &chart, out->table);
}

const experiment warp_gradient = {
    .name = "warp-gradient",
    .summary = "The error of the printed and of the corrected gradient against ‖Z‖",
    .run = run};
