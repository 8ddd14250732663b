#include "bench.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>

void bench_gradient(ckn_ctx *ctx)
{
    enum { P = 128, D = 16, M = 32, CLASSES = 10 };
    ckn_rng *rng = ckn_rng_new(ctx, 1);
    const ckn_rff net = {ckn_mat_random(ctx, rng, P, D, 1),
                         ckn_mat_random(ctx, rng, 2 * P, CLASSES, 1)};
    ckn_rff_task task = {.points = ckn_mat_random(ctx, rng, M, D, 1),
                         .directions = ckn_mat_random(ctx, rng, M, D, 1)};
    printf("The corrected gradient, with %d frequencies and %d representers\n", P, M);
    double fewer = 0;
    for (int examples = 2000; examples <= 32000; examples *= 2) {
        task.x = ckn_mat_random(ctx, rng, examples, D, 1);
        task.targets = ckn_mat_new(ctx, examples, CLASSES);
        for (int i = 0; i < task.targets.rows; i++)
            CKN_AT(task.targets, i, i % CLASSES) = 1;
        double seconds = 0;
        BEST_TIME(seconds, ctx, 5, ckn_rff_gradient(ctx, net, task, CKN_GRADIENT_CORRECTED))
        if (fewer > 0)
            printf("  %5d examples: %.1f ms, %.2f times half as many\n", examples, 1e3 * seconds,
                   seconds / fewer);
        fewer = seconds;
    }
}
