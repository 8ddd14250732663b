#include "kernel/arch.h"

#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

/* The least processor time of two spectra, or of an inclusion, which also gives its bits. */
static double least_seconds(ckn_ctx *ctx, const ckn_arch *first, const ckn_arch *second, int *bits)
{
    enum { REPEATS = 3 };
    const ckn_alphabet *signs = ckn_alphabet_parse(ctx, "-1,1");
    double least = HUGE_VAL;
    for (int run = 0; run < REPEATS; run++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const clock_t start = clock();
        if (bits) {
            const ckn_inclusion *inclusion = ckn_inclusion_of(ctx, first, second, signs, NULL);
            *bits = inclusion ? inclusion->bits : 0;
        } else {
            ckn_spectrum_of(ctx, first, signs, NULL, NULL);
            ckn_spectrum_of(ctx, second, signs, NULL, NULL);
        }
        least = fmin(least, (double)(clock() - start) / CLOCKS_PER_SEC);
        ckn_scope_end(ctx, scope);
    }
    return least;
}

void bench_inclusion(ckn_ctx *ctx)
{
    static const struct {
        int length;
        const char *first, *second;
    } cases[] = {
        {1000, "patch=5,kernel=exp", "patch=5,kernel=exp,pool=gauss:3"},
        {1000, "patch=5,kernel=exp", "patch=3,kernel=exp patch=3,kernel=exp"},
        {32, "patch=9,kernel=exp", "patch=5,kernel=exp patch=5,kernel=exp"},
        {32, "patch=3,kernel=exp,pool=ckn:1 patch=4,kernel=exp",
         "patch=3,kernel=exp,pool=box:3 patch=4,kernel=exp"},
        {32, "patch=3,kernel=exp", "patch=3,kernel=exp,pool=ckn:1,stride=2 patch=3,kernel=exp"},
        {16, "patch=3,kernel=exp,pool=gauss:1 patch=3,kernel=power:2,pool=gauss:1",
         "patch=3,kernel=exp,pool=gauss:1 patch=5,kernel=power:2,pool=gauss:1"},
        {48, "patch=3,kernel=exp,pool=box:2,stride=2", "patch=3,kernel=exp,pool=box:3,stride=3"}};

    printf("An inclusion over its two spectra, in processor time\n");
    for (int i = 0; i < CKN_LENGTH(cases); i++) {
        const ckn_arch *first = ckn_arch_from_line(ctx, cases[i].length, cases[i].first);
        const ckn_arch *second = ckn_arch_from_line(ctx, cases[i].length, cases[i].second);
        int bits = 0;
        const double spectra = least_seconds(ctx, first, second, NULL);
        const double seconds = least_seconds(ctx, first, second, &bits);
        printf("  n = %d, %s against %s: %.1f ms at %d bits, %.2f times\n", cases[i].length,
               cases[i].first, cases[i].second, 1e3 * seconds, bits, seconds / spectra);
    }
}
