/* Benchmarks. Each prints ratios that were measured in one run. */
#ifndef BENCH_H
#define BENCH_H

#include <cknlab/cknlab.h>

void bench_gram(ckn_ctx *ctx);
void bench_norm(ckn_ctx *ctx);
void bench_window(ckn_ctx *ctx);
void bench_products(ckn_ctx *ctx);
void bench_invariance(ckn_ctx *ctx);
void bench_inclusion(ckn_ctx *ctx);
void bench_harmonics(ckn_ctx *ctx);
void bench_precise(ckn_ctx *ctx);
void bench_sampling(ckn_ctx *ctx);
void bench_gradient(ckn_ctx *ctx);
/* The seconds that so many vectorised exponentials take on all threads. */
double time_exponentials(double count);

/* Runs the statement `repeats` times, each in its own scope, and keeps the least time. */
#define BEST_TIME(seconds, ctx, repeats, statement)                                                \
    for (int run_ = 0; run_ < (repeats); run_++) {                                                 \
        const ckn_scope scope_ = ckn_scope_begin(ctx);                                             \
        const double start_ = omp_get_wtime();                                                     \
        statement;                                                                                 \
        (seconds) = fmin(run_ ? (seconds) : HUGE_VAL, omp_get_wtime() - start_);                   \
        ckn_scope_end(ctx, scope_);                                                                \
    }

#endif
