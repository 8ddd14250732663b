#include "kernel/arch.h"

#include "bench.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>

void bench_inclusion(ckn_ctx *ctx)
{
    enum { REPEATS = 3 };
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

    const ckn_alphabet *signs = ckn_alphabet_parse(ctx, "-1,1");
    printf("An inclusion over its two spectra\n");
    for (int i = 0; i < CKN_LENGTH(cases); i++) {
        const ckn_arch *first = ckn_arch_from_line(ctx, cases[i].length, cases[i].first);
        const ckn_arch *second = ckn_arch_from_line(ctx, cases[i].length, cases[i].second);
        double spectra = 0;
        double seconds = 0;
        int bits = 0;
        BEST_TIME(spectra, ctx, REPEATS, {
            ckn_spectrum_of(ctx, first, signs, NULL, NULL);
            ckn_spectrum_of(ctx, second, signs, NULL, NULL);
        })
        BEST_TIME(seconds, ctx, REPEATS, {
            const ckn_inclusion *inclusion = ckn_inclusion_of(ctx, first, second, signs, NULL);
            bits = inclusion ? inclusion->bits : 0;
        })
        printf("  n = %d, %s against %s: %.1f ms at %d bits, %.2f times\n", cases[i].length,
               cases[i].first, cases[i].second, 1e3 * seconds, bits, seconds / spectra);
    }
}
