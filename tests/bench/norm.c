#include "base/linalg.h"
#include "kernel/arch.h"

#include "bench.h"

#include <lapacke.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <sys/resource.h>

static const char LAYERS[] = "pool=ckn:2 patch=5,kernel=power:2,pool=ckn:2";
static const char WEIGHTS[] = "exp(-dist(u,v))*(1+mod(u*u,7))";

/* B^T: a row for each (p, q, w), symmetrised. */
static ckn_mat dense_rows(ckn_ctx *ctx, const ckn_arch *arch)
{
    const int n = ckn_arch_length(arch);
    const ckn_op *first = ckn_layer_pool(ctx, ckn_arch_layer(arch, 0));
    const ckn_op *last = ckn_op_transpose(ctx, ckn_layer_pool(ctx, ckn_arch_layer(arch, 1)));
    const ckn_mat rows = ckn_mat_new(ctx, 25 * n, n * n);
    for (int i = 0; i < 25; i++) {
        const int pq[] = {i / 5 - 2, i % 5 - 2};
        const int qp[] = {pq[1], pq[0]};
        const ckn_op *both = ckn_op_sum(ctx, ckn_op_interaction(ctx, first, 2, pq), 1,
                                        ckn_op_interaction(ctx, first, 2, qp));
        ckn_mat_add(ctx, ckn_mat_rows(rows, i * n, n), 0.5,
                    ckn_mat_transpose(ctx, ckn_op_dense(ctx, ckn_op_compose(ctx, both, last))));
    }
    return rows;
}

static double dense_norm(ckn_ctx *ctx, ckn_mat rows, ckn_mat weights)
{
    const ckn_mat b =
        ckn_mat_scaled(ctx, 0.5, ckn_mat_sum(ctx, weights, 1, ckn_mat_transpose(ctx, weights)));
    double *values = CKN_NEW(ctx, double, rows.rows);
    int rank = 0;
    if (!ckn_ok(ctx) || LAPACKE_dgelsd(LAPACK_COL_MAJOR, rows.cols, rows.rows, 1, rows.data,
                                       rows.cols, b.data, rows.cols, values, 1e-11, &rank) != 0)
        return NAN;
    return ckn_dot(b.data, b.data, rows.rows);
}

static ckn_norm norm_of(ckn_ctx *ctx, const ckn_arch *arch, ckn_mat weights)
{
    const ckn_answer *answer =
        ckn_norm_solve(ctx, arch, ckn_function_of_weights(ctx, weights), NULL);
    return answer ? answer->norm : (ckn_norm){0};
}

/* With the evaluation of the formula. */
static double time_norm(ckn_ctx *ctx, const char *layers, const char *weights, int n, int order,
                        ckn_norm *norm)
{
    double seconds = 0;
    BEST_TIME(seconds, ctx, 3,
              *norm = norm_of(ctx, ckn_arch_from_line(ctx, n, layers),
                              ckn_formula_on_grid(ctx, weights, n, order)))
    return seconds;
}

void bench_norm(ckn_ctx *ctx)
{
    ckn_norm norm = {0};
    struct rusage usage;
    printf("Norms of weights under %s\n", LAYERS);
    double shorter = time_norm(ctx, LAYERS, WEIGHTS, 128, 2, &norm);
    for (int n = 256; n <= 2048; n *= 2) {
        const double seconds = time_norm(ctx, LAYERS, WEIGHTS, n, 2, &norm);
        getrusage(RUSAGE_SELF, &usage);
        printf("  n = %4d: %.3f s, %.1f times n = %d; peak memory %ld MB\n", n, seconds,
               seconds / shorter, n / 2, usage.ru_maxrss / 1024);
        shorter = seconds;
    }
    printf("  order 1 at n = 65536: %.3f s\n",
           time_norm(ctx, "pool=gauss:2", "u==0", 65536, 1, &norm));
    const double blocks = time_norm(ctx, LAYERS, WEIGHTS, 64, 2, &norm);
    const ckn_mat rows = dense_rows(ctx, ckn_arch_from_line(ctx, 64, LAYERS));
    double dense = 0;
    double value = 0;
    BEST_TIME(dense, ctx, 1,
              value = dense_norm(ctx, rows, ckn_formula_on_grid(ctx, WEIGHTS, 64, 2)))
    printf("  n = 64: %.2f ms, %.0f x faster than LAPACK's dgelsd (%.2f s); the norms differ by "
           "%.0e\n",
           1e3 * blocks, dense / blocks, dense,
           fabs(pow(10, norm.nearest.log10_value) / value - 1));
}
