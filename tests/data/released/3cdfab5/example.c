/* The norm of f(x) = sum_u x[u] x[u + 1], and a Gram matrix. This is both C and C++. */
#include <cknlab/cknlab.h>

#include <math.h>
#include <stdio.h>

int main(void)
{
    enum { N = 12 };
    const char *const layers[] = {"pool=dirac", "patch=3,kernel=power:2"};
    const ckn_norm_request nothing_more = {false, false};

    ckn_ctx *ctx = ckn_ctx_new();
    const ckn_arch *arch = ckn_arch_parse(ctx, N, 2, layers);
    const ckn_mat weights = ckn_mat_new(ctx, N, N);
    for (int u = 0; u < weights.rows; u++) /* no rows after an error */
        CKN_AT(weights, u, (u + 1) % N) = 1;
    const ckn_norm norm = ckn_norm_of_weights(ctx, arch, weights, nothing_more);

    double samples[2 * N] = {1, 2};
    const ckn_signals x = {2, N, 1, samples};
    const ckn_mat gram = ckn_gram(ctx, arch, CKN_GRAM_KERNEL, x, NULL);

    const bool ok = ckn_ok(ctx); /* one check covers every call above */
    if (ok && norm.membership == CKN_INSIDE)
        printf("squared norm %g, K(x, x) = %g\n", pow(10, norm.log10_norm_squared),
               CKN_AT(gram, 0, 0));
    else
        fprintf(stderr, "%s\n", ok ? norm.reason : ckn_ctx_message(ctx));
    ckn_ctx_free(ctx);
    return ok ? 0 : 1;
}
