#include "kernel/arch.h"

#include "bench.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <sys/resource.h>

static const char PAPER[] = "patch=3,kernel=exp,pool=gauss:1 patch=3,kernel=power:2,pool=gauss:2";
static const char SHORT[] = "patch=3,kernel=exp,pool=ckn:2 patch=5,kernel=power:2,pool=gauss:2";
static const char PAIRS[] = "x(u)*x(u+3)";

static double time_norm(ckn_ctx *ctx, const char *layers, int n, ckn_norm_options options)
{
    const ckn_function *f = ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, "-1,1"), PAIRS);
    double seconds = 0;
    BEST_TIME(seconds, ctx, 3, ckn_norm_solve(ctx, ckn_arch_from_line(ctx, n, layers), f, &options))
    return seconds;
}

static double time_spectrum(ckn_ctx *ctx, const char *layers, int n, double warp, int repeats)
{
    const ckn_norm_options options = {.warp = warp};
    const ckn_alphabet *signs = ckn_alphabet_parse(ctx, "-1,1");
    double seconds = 0;
    BEST_TIME(seconds, ctx, repeats,
              ckn_spectrum_of(ctx, ckn_arch_from_line(ctx, n, layers), signs, NULL, &options))
    return seconds;
}

void bench_products(ckn_ctx *ctx)
{
    const ckn_norm_options plain = {0};
    const double first = time_norm(ctx, PAPER, 32, plain);
    const double longer = time_norm(ctx, PAPER, 256, plain);
    const double spectrum = time_spectrum(ctx, PAPER, 32, 0, 3);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("Products under %s\n  n = 32: %.1f ms; its spectrum %.1f times that; n = 256 %.1f "
           "times; peak memory %ld MB\n",
           PAPER, 1e3 * first, spectrum / first, longer / first, usage.ru_maxrss / 1024);

    const double shorter = time_norm(ctx, SHORT, 100, plain);
    printf("Products under %s\n  n = 100: %.1f ms; n = 1000 takes %.2f times that\n", SHORT,
           1e3 * shorter, time_norm(ctx, SHORT, 1000, plain) / shorter);

    printf("The spectrum of patch=13,kernel=exp at n = 1000: %.1f s\n",
           time_spectrum(ctx, "patch=13,kernel=exp", 1000, 0, 1));
}

void bench_invariance(ckn_ctx *ctx)
{
    static const char *const cases[] = {
        "patch=9,kernel=exp,pool=ckn:2", "patch=3,kernel=exp,stride=2 patch=4,kernel=exp",
        "patch=3,kernel=exp,pool=ckn:2,stride=2 patch=5,kernel=power:2,pool=box:2", PAPER};
    printf("Over the plain spectrum at n = 32: the warped spectrum, the warped norm, the best "
           "filter\n");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const double plain = time_spectrum(ctx, cases[i], 32, 0, 3);
        printf("  %s (%.0f ms): %.2f, %.2f, %.2f\n", cases[i], 1e3 * plain,
               time_spectrum(ctx, cases[i], 32, 100, 3) / plain,
               time_norm(ctx, cases[i], 32, (ckn_norm_options){.warp = 100}) / plain,
               time_norm(ctx, cases[i], 32, (ckn_norm_options){.best_pool = true}) / plain);
    }
}
