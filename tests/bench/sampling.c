#include "base/threads.h"
#include "kernel/arch.h"

#include "bench.h"

#include <lapacke.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <time.h>

enum { REPEATS = 5 };

/* The work that no sampled bound can do without. */
static void gram_and_factor(ckn_ctx *ctx, const ckn_arch *arch, ckn_signals x)
{
    CKN_BLAS_THREADS(ctx);
    const ckn_mat gram = ckn_gram(ctx, arch, CKN_GRAM_KERNEL, x, NULL);
    for (int i = 0; i < gram.rows; i++)
        CKN_AT(gram, i, i) *= 1 + 1e-8;
    if (gram.data && LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', gram.rows, gram.data, gram.rows))
        ckn_fail(ctx, CKN_ERR_NUMERIC, "the benchmark's Gram matrix has no Cholesky factor");
}

typedef struct {
    double whole, core;
} times;

/* One thread is timed by the processor, which other programs do not disturb. */
static double now(int threads)
{
    return threads == 1 ? (double)clock() / CLOCKS_PER_SEC : omp_get_wtime();
}

static times time_both(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f, int samples,
                       int threads)
{
    const int n = ckn_arch_length(arch);
    const ckn_norm_options options = {.samples = samples};
    const ckn_signals x =
        ckn_mat_signals(ckn_mat_random(ctx, ckn_rng_new(ctx, 1), samples, n, 1), n);
    times best = {HUGE_VAL, HUGE_VAL};
    ckn_ctx_set_threads(ctx, threads);
    for (int run = 0; run < REPEATS; run++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const double start = now(threads);
        ckn_norm_solve(ctx, arch, f, &options);
        const double middle = now(threads);
        gram_and_factor(ctx, arch, x);
        ckn_scope_end(ctx, scope);
        best = (times){fmin(best.whole, middle - start), fmin(best.core, now(threads) - middle)};
    }
    return best;
}

void bench_sampling(ckn_ctx *ctx)
{
    static const struct {
        const char *layers;
        int n, samples;
    } cases[] = {{"patch=3,kernel=exp", 16, 2048},
                 {"patch=3,kernel=exp,pool=ckn:2,stride=2 patch=3,kernel=exp,pool=ckn:2", 16, 2048},
                 {"patch=3,kernel=exp,pool=ckn:2,stride=2 patch=3,kernel=exp,pool=ckn:2,stride=2 "
                  "patch=3,kernel=exp,pool=ckn:2,stride=2",
                  64, 512}};
    /* It is not shift-invariant, so the bound uses the same kernel as the comparison. */
    const ckn_function *f =
        ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, "real"), "cos(u)*norm(x(u..u+2))");

    printf("A bound and prices by sampling, over its Gram matrix and Cholesky factor\n");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const int n = cases[i].n;
        const ckn_arch *arch = ckn_arch_from_line(ctx, n, cases[i].layers);
        const times alone = time_both(ctx, arch, f, cases[i].samples, 1);
        const times together = time_both(ctx, arch, f, cases[i].samples, 0);
        printf("  depth %d at n = %d, %d signals: %.2f s and %.2f times on one thread, %.2f times "
               "on all\n",
               ckn_arch_depth(arch), n, cases[i].samples, alone.whole, alone.whole / alone.core,
               together.whole / together.core);
    }
}
