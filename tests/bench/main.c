#include "bench.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(ckn_ctx *ctx);
    } benchmarks[] = {{"norm", bench_norm},           {"window", bench_window},
                      {"products", bench_products},   {"invariance", bench_invariance},
                      {"harmonics", bench_harmonics}, {"precise", bench_precise},
                      {"sampling", bench_sampling},   {"gram", bench_gram},
                      {"gradient", bench_gradient},   {"inclusion", bench_inclusion}};
    ckn_ctx *ctx = ckn_ctx_new();
    for (size_t i = 0; i < sizeof benchmarks / sizeof *benchmarks; i++)
        if (argc < 2 || strcmp(argv[1], benchmarks[i].name) == 0)
            benchmarks[i].run(ctx);
    const bool ok = ckn_ok(ctx);
    if (!ok)
        fprintf(stderr, "%s\n", ckn_ctx_message(ctx));
    ckn_ctx_free(ctx);
    return !ok;
}
