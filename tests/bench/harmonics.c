#include "kernel/arch.h"

#include "bench.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>

static double time_real(ckn_ctx *ctx, int patch, int n, const char *formula)
{
    const ckn_function *f = ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, "real"), formula);
    const ckn_arch *arch =
        ckn_arch_from_line(ctx, n, ckn_format(ctx, "patch=%d,kernel=exp,pool=gauss:1", patch));
    double seconds = 0;
    BEST_TIME(seconds, ctx, 3, ckn_norm_solve(ctx, arch, f, NULL))
    return seconds;
}

void bench_harmonics(ckn_ctx *ctx)
{
    enum { SHORT = 64, FACTOR = 8, LONGEST = 32768 };
    const char *polynomial = "(1+cos(2*pi*u/n))*sum(x(u..u+2))^2/norm(x(u..u+2))+x(u)";
    const double shortest = time_real(ctx, 3, SHORT, polynomial);
    printf("Real signals under patch=3,kernel=exp,pool=gauss:1: %s\n  n = %d: %.2f ms\n",
           polynomial, SHORT, 1e3 * shortest);
    for (int n = FACTOR * SHORT; n <= LONGEST; n *= FACTOR)
        printf("  n = %d: %.2f times that, for each sample\n", n,
               time_real(ctx, 3, n, polynomial) / shortest * SHORT / n);

    printf("By quadrature, a neuron on all samples of the patch, at n = %d\n", SHORT);
    for (int patch = 2; patch <= 6; patch++) {
        const char *formula = ckn_format(ctx, "relu(sum(x(u..u+%d)))", patch - 1);
        printf("  patch=%d: %.2f s\n", patch, time_real(ctx, patch, SHORT, formula));
    }
}
