/* The norm of f(x) = sum_u x[u] x[u + 1], and a Gram matrix. This is both C and C++. */
#include <cknlab/cknlab.h>

#include <math.h>
#include <stdio.h>

int main(void)
{
    enum { N = 12 };
    const char *const layers[] = {"pool=dirac", "patch=3,kernel=power:2"};

    ckn_ctx *ctx = ckn_ctx_new();
    const ckn_arch *arch = ckn_arch_parse(ctx, N, 2, layers);
    const ckn_function *f = ckn_function_of_weight_formula(ctx, "mod(v-u,n)==1");
    const ckn_answer *answer = ckn_norm_solve(ctx, arch, f, NULL);

    double samples[2 * N] = {1, 2};
    const ckn_signals x = {2, N, 1, samples};
    const ckn_mat gram = ckn_gram(ctx, arch, CKN_GRAM_KERNEL, x, NULL);

    const bool ok = ckn_ok(ctx); /* one check covers every call above */
    if (ok && answer->norm.membership == CKN_INSIDE)
        printf("squared norm %g, K(x, x) = %g\n", pow(10, answer->norm.log10_norm_squared),
               CKN_AT(gram, 0, 0));
    else
        fprintf(stderr, "%s\n", ok ? answer->norm.reason : ckn_ctx_message(ctx));
    ckn_ctx_free(ctx);
    return ok ? 0 : 1;
}
