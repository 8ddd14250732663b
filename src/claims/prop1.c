#include "claims/proposition.h"
#include "function/function.h"

#include <cknlab/norm.h>

static void check(ckn_trial *t, const ckn_arch *arch)
{
    if (ckn_has_degrees(t, arch))
        ckn_record_control(t, 0, ckn_record_proposition(t, arch, CKN_AS_PRINTED).wasteful);
}

/* The coefficient of a product of `degree` entries in k(z, (1, ..., 1)), over z in {-1, 1}^size. */
static double walsh_coefficient(ckn_ctx *ctx, const ckn_kernel *kernel, int size, int degree)
{
    double sum = 0;
    for (unsigned minus = 0; minus < 1U << size; minus++)
        sum += (__builtin_parity(minus & ((1U << degree) - 1)) ? -1 : 1) * size *
               ckn_defined_kappa(ctx, kernel, 1 - 2.0 * __builtin_popcount(minus) / size);
    return sum / (1 << size);
}

/* sum_u w[u] prod_(t in T) x[u + t], with T the set bits of `set`, against its closed form */
static void check_walsh(ckn_trial *t, const ckn_arch *arch, unsigned set)
{
    ckn_ctx *ctx = t->ctx;
    const ckn_layer layer = ckn_arch_layer(arch, 0);
    const int n = layer.length;
    const ckn_mat signs = {1, 2, (double[]){-1, 1}};
    const ckn_mat x = ckn_signals_mat(ckn_signals_enumerate(ctx, n, signs));
    const ckn_mat w = ckn_mat_random(ctx, t->rng, n, 1, 1);
    const ckn_mat f = ckn_mat_new(ctx, x.rows, 1);
    if (!ckn_ok(ctx))
        return;
    int diameter = 0;
    for (int i = 0; i < x.rows; i++)
        for (int u = 0; u < n; u++) {
            double term = w.data[u];
            for (int offset = 0; set >> offset; offset++) {
                term *= set >> offset & 1 ? CKN_AT(x, i, (u + offset) % n) : 1;
                diameter = offset;
            }
            f.data[i] += term;
        }
    const ckn_mat inverse = ckn_pinv(ctx, ckn_defined_pooling(ctx, layer));
    const double lambda =
        walsh_coefficient(ctx, layer.kernel, layer.patch.size, __builtin_popcount(set));
    const double closed = pow(ckn_mat_norm(ckn_mul_tn(ctx, inverse, w)), 2) /
                          (lambda * (layer.patch.size - diameter));
    const ckn_answer *answer =
        ckn_norm_solve(ctx, arch, ckn_function_of_values(ctx, signs, layer.length, f), NULL);
    const bool inside = answer && answer->norm.membership == CKN_INSIDE;
    ckn_record(t, inside ? ckn_gap(pow(10, answer->norm.log10_norm_squared), closed) : 1);
}

static void once(ckn_trial *t)
{
    static const char *const filters[] = {"taps:1:2:4", "taps:3:-1", "gauss:0.7", "dirac"};
    for (unsigned set = 1; set < 8; set += 2) {
        const char *layer =
            ckn_format(t->ctx, "patch=3,kernel=exp:0.6,pool=%s", CKN_PICK(t->rng, filters));
        check_walsh(t, ckn_arch_from_line(t->ctx, ckn_rng_int(t->rng, 5, 7), layer), set);
    }
    ckn_offer_non_member(t, 6, "pool=taps:1:2:4,stride=2");
    ckn_offer_non_member(t, 5, "patch=2,kernel=exp,pool=taps:3:1");
    ckn_check_proposition_exactly(t, CKN_AS_PRINTED);
}

const ckn_claim_def ckn_claim_prop1 = {
    .claim =
        {.id = "prop1",
         .where = "Bietti, Prop. 1",
         .statement = "One layer: ‖f‖² is the least ‖A⁺ᵀG‖² over G in the range of Aᵀ.",
         .method =
             "The least penalty against fᵀK⁺f, with strides, singular filters and global "
             "pooling; a non-member's distance by both; and the closed form of products of ±1 "
             "samples, from the kernel's "
             "Walsh coefficients.",
         .control = "The penalty of a decomposition that is not the least.",
         .scope = "One layer, with any patch, kernel, filter and stride.",
         .symbols =
             "f(x) = Σ_u G[u](x_u), with x_u the patch at u and each G[u] in the patch kernel's "
             "RKHS. A "
             "is the pooling and A⁺ᵀ its transposed pseudo-inverse. fᵀK⁺f is as in feature-map.",
         .addition = "The closed form.",
         .tolerance = 1e-8},
    .sharp_length = 6,
    .sharp = "patch=3,kernel=exp,pool=taps:1:2:4",
    .family = {.lengths = {4, 7}, .depths = {1, 1}},
    .check = check,
    .once = once,
};
