/* Two layers of patch=3,pool=box:5,stride=2 between two different sets, so symmetry saves nothing.
 */
#include "kernel/band/runner.h"
#include "kernel/plain.h"

#include "bench.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>

static const ckn_arch *two_layers(ckn_ctx *ctx, int n, const char *kernel)
{
    const char *layer = ckn_format(ctx, "patch=3,kernel=%s,pool=box:5,stride=2", kernel);
    return ckn_arch_parse(ctx, n, 2, (const char *const[]){layer, layer});
}

/* Microseconds an entry; a NULL engine is the plain recursion, on one thread. */
static double time_entry(ckn_ctx *ctx, const ckn_band_engine *engine, const ckn_arch *arch,
                         ckn_gram_kind kind, int count)
{
    const int n = ckn_arch_length(arch);
    ckn_rng *rng = ckn_rng_new(ctx, 1);
    const ckn_signals x = ckn_mat_signals(ckn_mat_random(ctx, rng, count, n, 1), n);
    const ckn_signals y = ckn_mat_signals(ckn_mat_random(ctx, rng, count, n, 1), n);
    double seconds = 0;
    BEST_TIME(seconds, ctx, 3,
              engine ? ckn_gram_on(ctx, engine, arch, kind, x, &y)
                     : ckn_gram_plain(ctx, arch, kind, x, &y))
    return 1e6 * seconds / count / count;
}

static double kernel_maps(ckn_ctx *ctx, const ckn_arch *arch)
{
    const ckn_band_plan *plan = ckn_band_plan_new(ctx, arch, CKN_GRAM_KERNEL, 1);
    double count = 0;
    for (int l = 0; plan && l < plan->depth; l++)
        for (int u = 0; u < plan->stages[l].length; u++)
            count += plan->stages[l].rows[u].computed;
    return count;
}

void bench_gram(ckn_ctx *ctx)
{
    enum { N = 128, SIGNALS = 512 };
    static const char *const names[] = {"exp:0.6", "relu", "ntk"};
    const ckn_band_engine *best = ckn_band_engine_at(0);
    printf("Gram entries at n = %d on %d threads\n", N, omp_get_max_threads());
    for (int k = 0; k < CKN_LENGTH(names); k++) {
        const ckn_arch *arch = two_layers(ctx, N, k ? "relu" : names[0]);
        const ckn_gram_kind kind = k == 2 ? CKN_GRAM_TANGENT : CKN_GRAM_KERNEL;
        const double plain = time_entry(ctx, NULL, arch, kind, 12);
        for (int e = 0; ckn_band_engine_at(e); e++) {
            const double fast =
                time_entry(ctx, ckn_band_engine_at(e), arch, kind, e ? SIGNALS / 2 : SIGNALS);
            printf("  %-8s %-9s %7.3f us  %4.0f x the plain recursion (%.0f us on one thread)\n",
                   names[k], ckn_band_engine_at(e)->name, fast, plain / fast, plain);
        }
    }
    const ckn_arch *arch = two_layers(ctx, N, names[0]);
    const double maps = kernel_maps(ctx, arch);
    const double entry = time_entry(ctx, best, arch, CKN_GRAM_KERNEL, SIGNALS);
    double floor = HUGE_VAL;
    for (int i = 0; i < 3; i++)
        floor = fmin(floor, 1e6 * time_exponentials(maps * SIGNALS * SIGNALS) / SIGNALS / SIGNALS);
    printf("  its %.0f exponentials alone take %.3f us; an entry takes %.2f times that\n", maps,
           floor, entry / floor);
    double shorter = entry;
    for (int n = 10 * N, count = 256; n <= 100 * N; n *= 10, count /= 2) {
        const double longer =
            time_entry(ctx, best, two_layers(ctx, n, names[0]), CKN_GRAM_KERNEL, count);
        printf("  n = %d costs %.1f times n = %d\n", n, longer / shorter, n / 10);
        shorter = longer;
    }
}
