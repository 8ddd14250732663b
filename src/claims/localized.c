#include "claims/table.h"
#include "function/function.h"

#include <cknlab/norm.h>

/* A random function of one patch: its squared norm under the sum kernel, and under its own. */
static void compare(ckn_trial *t, const ckn_arch *arch, double *in_sum, double *alone)
{
    ckn_ctx *ctx = t->ctx;
    const ckn_layer layer = ckn_arch_layer(arch, 0);
    const ckn_signals x = ckn_draw_signs(t, 64, layer.length);
    const ckn_signals patches = ckn_patches(ctx, layer.patch, x);
    const int u = layer.stride * ckn_rng_int(t->rng, 0, ckn_layer_output(layer) - 1);
    const ckn_mat patch = ckn_mat_block(ctx, ckn_signals_mat(patches), 0, u * patches.channels,
                                        x.count, patches.channels);
    const ckn_mat single = ckn_kernel_matrix(ctx, layer.kernel, patch, patch);
    const ckn_mat alpha = ckn_mat_random(ctx, t->rng, x.count, 1, 1);
    const ckn_mat f = ckn_mul(ctx, single, alpha);
    double distance = 0;
    *alone = ckn_mat_dot(alpha, f);
    *in_sum = ckn_gram_norm(ctx, ckn_defined_gram(ctx, arch, x), f, &distance);
    ckn_record(t, distance);
}

static void check(ckn_trial *t, const ckn_arch *arch)
{
    const ckn_filter *pool = arch->layers[0].pool;
    if (!ckn_applies(t, arch->depth == 1 && pool->kind == CKN_FILTER_BOX && pool->width == 1,
                     "it is about one layer with pool=dirac") ||
        !ckn_short_enough(t, arch, 128))
        return;
    double in_sum = 0;
    double alone = 0;
    compare(t, arch, &in_sum, &alone);
    ckn_compare_to_bound(t, "squared norm under the sum kernel", in_sum, "under the patch's own",
                         alone);
    ckn_record_control(t, 0, ckn_excess(in_sum, alone / ckn_arch_length(arch)));
}

static void once(ckn_trial *t)
{
    ckn_ctx *ctx = t->ctx;
    const ckn_mat signs = {1, 2, (double[]){-1, 1}};
    const ckn_mat x = ckn_signals_mat(ckn_signals_enumerate(ctx, 6, signs));
    const ckn_function *f =
        ckn_function_of_values(ctx, signs, 6, ckn_mat_block(ctx, x, 0, 0, x.rows, 1));
    const ckn_answer *answer = ckn_norm_solve(ctx, ckn_arch_from_line(ctx, 6, "patch=3"), f, NULL);
    if (!answer)
        return;

    ckn_record_printed(t,
                       1 - ckn_recompute(t, "squared norm of x[0]",
                                         pow(10, answer->norm.log10_norm_squared), 1.0 / 3, 1e-12));
    /* The bound is attained where patches do not overlap and share no constant function. */
    double in_sum = 0;
    double alone = 0;
    compare(t, ckn_arch_from_line(ctx, 6, "patch=3,kernel=poly:3,stride=3"), &in_sum, &alone);
    ckn_record(t, ckn_gap(in_sum, alone));
}

const ckn_claim_def ckn_claim_localized = {
    .claim =
        {.id = "localized",
         .where = "Bietti, App. A",
         .statement = "The sum kernel holds each function of one patch with the same norm.",
         .method = "fᵀK⁺f under the sum kernel against the norm under the single patch's kernel; "
                   "equality where patches do not overlap.",
         .control = "The bound divided by n, as if every patch could share the function.",
         .counterexample = "Take n = 6, patches of 3 and k(z, z′) = ⟨z, z′⟩, so that K(x, y) "
                           "= 3⟨x, y⟩. f(x) = x[0] has squared norm 1 under the kernel of the "
                           "patch at 0, and 1/3 under K: three patches share it.",
         .repair = "The norm is at most the same.",
         .scope =
             "One layer without pooling. The paper's conclusion needs only the repaired statement.",
         .symbols = "The sum kernel is K(x, y) = Σ_u k(x_u, y_u), with x_u the patch at u, and a "
                    "function of one patch is g(x_u) for one u.",
         .tolerance = 1e-8},
    .sharp_length = 6,
    .sharp = "patch=3,kernel=exp",
    .family = {.lengths = {4, 7}, .depths = {1, 1}, .filters = "dirac"},
    .check = check,
    .once = once,
};
