#include "kernel/arch.h"

#include "bench.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <sys/resource.h>

static const char PAPER[] = "patch=3,kernel=exp,pool=ckn:2,stride=2 patch=3,kernel=exp,pool=ckn:5";
static const char WIDE[] = "patch=5,kernel=exp,pool=gauss:1";

/* On signals of 1 and -1. */
static double time_function(ckn_ctx *ctx, const char *layers, int n, const char *formula,
                            ckn_route route)
{
    const ckn_norm_options options = {.route = route};
    const ckn_function *f = ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, "-1,1"), formula);
    double seconds = 0;
    BEST_TIME(seconds, ctx, 2, ckn_norm_solve(ctx, ckn_arch_from_line(ctx, n, layers), f, &options))
    return seconds;
}

static double time_spectrum(ckn_ctx *ctx, int threads)
{
    const ckn_arch *arch = ckn_arch_from_line(ctx, 40, PAPER);
    double seconds = 0;
    ckn_ctx_set_threads(ctx, threads);
    BEST_TIME(seconds, ctx, 1,
              ckn_spectrum_of(ctx, arch, ckn_alphabet_parse(ctx, "-1,1"), NULL, NULL))
    return seconds;
}

void bench_window(ckn_ctx *ctx)
{
    const char *pairs = "x(u)*x(u+1)";
    const double shorter = time_function(ctx, PAPER, 100, pairs, CKN_ROUTE_ANY);
    const double longer = time_function(ctx, PAPER, 1000, pairs, CKN_ROUTE_ANY);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("Functions under %s\n  n = 1000: %.2f s, %.2f times n = 100; peak memory %ld MB\n",
           PAPER, longer, longer / shorter, usage.ru_maxrss / 1024);

    const double alone = time_spectrum(ctx, 1);
    const double together = time_spectrum(ctx, 0);
    printf("  its spectrum at n = 40: %.1f s, %.2f x faster than on one thread\n", together,
           alone / together);

    const char *everywhere = "tanh(x(u)*x(u+1)+x(u+4))";
    const char *somewhere = "tanh(x(0)*x(1)+x(4))";
    printf("Functions under %s\n  n = 65536: %.2f s if shift-invariant, %.2f s if not\n", WIDE,
           time_function(ctx, WIDE, 65536, everywhere, CKN_ROUTE_ANY),
           time_function(ctx, WIDE, 65536, somewhere, CKN_ROUTE_ANY));
    const double window = time_function(ctx, WIDE, 12, somewhere, CKN_ROUTE_WINDOW);
    printf("  n = 12: %.2f ms, %.0f x faster than the enumeration\n", 1e3 * window,
           time_function(ctx, WIDE, 12, somewhere, CKN_ROUTE_ENUMERATION) / window);
}

static double time_weights(ckn_ctx *ctx, const char *layers, int n, const char *formula, int digits)
{
    const ckn_norm_options options = {.digits = digits};
    const ckn_function *f = ckn_function_of_weight_formula(ctx, formula);
    double seconds = 0;
    BEST_TIME(seconds, ctx, 2, ckn_norm_solve(ctx, ckn_arch_from_line(ctx, n, layers), f, &options))
    return seconds;
}

void bench_precise(ckn_ctx *ctx)
{
    static const struct {
        const char *layers, *formula;
        int n;
    } cases[] = {{"pool=gauss:2", "u==0", 65536},
                 {"pool=ckn:2 patch=5,kernel=power:2,pool=ckn:2", "exp(-dist(u,v))*(1+u)", 128}};
    printf("30 digits in ball arithmetic\n");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const double balls = time_weights(ctx, cases[i].layers, cases[i].n, cases[i].formula, 30);
        printf("  %s at n = %d: %.2f s, %.0f times float64\n", cases[i].layers, cases[i].n, balls,
               balls / time_weights(ctx, cases[i].layers, cases[i].n, cases[i].formula, 0));
    }
}
