#include "claims/proposition.h"

enum { MOST_SIGNS = 48, LONGEST = 128 };

/* The paper's A sums, and `global` averages, which makes each norm n times as large. */
static void check(ckn_trial *t, const ckn_arch *arch)
{
    ckn_ctx *ctx = t->ctx;
    const ckn_layer layer = arch->layers[0];
    if (!ckn_applies(t, arch->depth == 1 && layer.pool->kind == CKN_FILTER_GLOBAL,
                     "it is about one layer with pool=global") ||
        !ckn_short_enough(t, arch, LONGEST))
        return;

    const int n = layer.length;
    const ckn_signals x = ckn_draw_signs(t, MOST_SIGNS, n);
    const ckn_signals phi = ckn_first_features(ctx, arch, x);
    const ckn_mat sums = ckn_mat_new(ctx, x.count, phi.channels);
    for (int i = 0; i < sums.rows; i++)
        for (int u = 0; u < n; u++)
            ckn_mat_add(ctx, ckn_mat_rows(sums, i, 1), 1, ckn_mat_rows(ckn_signal(phi, i), u, 1));

    const ckn_decompositions g = ckn_draw_function(t, sums);
    const double size = ckn_mat_dot(g.least, g.least);
    const double by_mean = ckn_gram_norm(ctx, ckn_defined_gram(ctx, arch, x), g.values, NULL);
    ckn_compare(t, "‖g‖²", size, "fᵀK⁺f with the sum for A", by_mean / n / n);
    ckn_record_control(t, 0, ckn_gap(size, by_mean));

    const ckn_mat everywhere = ckn_mat_new(ctx, n, phi.channels);
    for (int u = 0; u < everywhere.rows; u++)
        ckn_mat_put(ctx, everywhere, u, 0, ckn_mat_as_row(g.least));
    const ckn_mat undone =
        ckn_op_apply_transpose(ctx, ckn_op_pinv(ctx, ckn_layer_pool(ctx, layer)), everywhere);
    ckn_record(t, ckn_gap(size, ckn_mat_dot(undone, undone) / n / n));
}

const ckn_claim_def ckn_claim_prop1_global = {
    .claim =
        {.id = "prop1-global",
         .where = "Bietti, after Prop. 1",
         .statement = "Under global pooling, G[u] = g at every u, and the penalty is ‖g‖².",
         .method = "The least ‖g‖² that gives a random function against fᵀK⁺f, and against "
                   "the penalty ‖A⁺ᵀG‖² of the constant G.",
         .control = "The mean in place of the paper's sum, without the factor n².",
         .scope =
             "One layer with the paper's A = (1, …, 1), which sums. pool=global averages, and its "
             "squared norms are n² times these. Where several g give one f, the norm is the least.",
         .symbols =
             "f(x) = Σ_u g(x_u), with x_u the patch at u and ‖g‖ the norm in the patch kernel's "
             "RKHS; otherwise as in prop1.",
         .tolerance = 1e-8},
    .sharp_length = 5,
    .sharp = "patch=3,kernel=exp,pool=global",
    .family = {.lengths = {3, 7}, .depths = {1, 1}, .filters = "global"},
    .check = check,
};
