#include "claims/table.h"
#include "warp/warping.h"

static void check(ckn_trial *t, const ckn_arch *arch)
{
    enum { EXAMPLES = 6, CLASSES = 3 };
    (void)arch;
    ckn_ctx *ctx = t->ctx;
    const int p = ckn_rng_int(t->rng, 3, 5);
    const int d = ckn_rng_int(t->rng, 2, 3);
    const int m = t->sharp ? 3 : ckn_rng_int(t->rng, 2, 8);
    ckn_rff net = {.frequencies = ckn_mat_random(ctx, t->rng, p, d, 1)};
    net.output = ckn_mat_random(ctx, t->rng, 2 * p, CLASSES, 1);
    ckn_rff_task task = {.x = ckn_mat_random(ctx, t->rng, EXAMPLES, d, 1), .ridge = 0.01};
    task.targets =
        ckn_mat_stack(ctx, ckn_mat_identity(ctx, CLASSES), ckn_mat_identity(ctx, CLASSES));
    task.points = ckn_mat_random(ctx, t->rng, m, d, 1);
    task.directions = ckn_mat_random(ctx, t->rng, m, d, 1);
    if (!t->sharp &&
        ckn_rng_int(t->rng, 0, 1)) { /* a repeated representer makes Z rank-deficient */
        ckn_mat_put(ctx, task.points, 1, 0, ckn_mat_rows(task.points, 0, 1));
        ckn_mat_put(ctx, task.directions, 1, 0, ckn_mat_rows(task.directions, 0, 1));
    }
    const double size = t->sharp ? 10 : 0.02 * pow(1000, ckn_rng_uniform(t->rng, 0, 1));
    task.directions = ckn_mat_scaled(
        ctx, size / ckn_operator_norm(ctx, ckn_rff_representers(ctx, net, task)), task.directions);

    const ckn_mat differences = ckn_rff_differences(ctx, net, task);
    const ckn_rff gradient = ckn_rff_gradient(ctx, net, task, CKN_GRADIENT_CORRECTED);
    ckn_record(t, ckn_mat_gap(gradient.frequencies, differences));
    ckn_record_control(
        t, 0,
        ckn_mat_gap(ckn_rff_gradient(ctx, net, task, CKN_GRADIENT_PRINTED).frequencies,
                    differences));

    const double step = 1e-4;
    const ckn_rff up = {net.frequencies, ckn_mat_sum(ctx, net.output, step, gradient.output)};
    const ckn_rff down = {net.frequencies, ckn_mat_sum(ctx, net.output, -step, gradient.output)};
    ckn_record(t,
               ckn_gap((ckn_rff_loss(ctx, up, task) - ckn_rff_loss(ctx, down, task)) / (2 * step),
                       ckn_mat_dot(gradient.output, gradient.output)));
}

/* The change of W_12 along (0, 1), at Z = (sqrt 3, 0). */
static double slope(ckn_ctx *ctx, ckn_gradient_rule rule)
{
    const ckn_mat first = {1, 2, (double[]){1, 0}};
    const ckn_mat second = {1, 2, (double[]){0, 1}};
    return ckn_mat_dot(
        ckn_warp_pullback(ctx, ckn_mat_scaled(ctx, sqrt(3), first), first, second, rule), second);
}

static void once(ckn_trial *t)
{
    const double right =
        ckn_recompute(t, "ΔW₁₂", slope(t->ctx, CKN_GRADIENT_CORRECTED), -0.288675, 5e-7);
    const double printed =
        ckn_recompute(t, "ΔW₁₂ as printed", slope(t->ctx, CKN_GRADIENT_PRINTED), -0.306186, 5e-7);
    ckn_record_printed(t, ckn_gap(right, printed));
}

const ckn_claim_def ckn_claim_warp_gradient = {
    .claim =
        {.id = "warp-gradient",
         .where = "Ma, App. B",
         .statement = "W changes by −½ M^(−3/2) G M^(−3/2), which gives the network's gradient.",
         .method = "The repaired gradient against central differences, for ‖Z‖ from 0.02 to 20 and "
                   "for rank-deficient Z.",
         .control = "The printed gradient.",
         .counterexample =
             "Step (47) treats matrices as commuting. At Z = (√3, 0)ᵀ and ΔZ = (0, 1)ᵀ, "
             "ΔW₁₂ is −0.288675, and −0.306186 as printed.",
         .repair =
             "With M = U diag(μ) Uᵀ and Γ_ij = 1/(μ_i μ_j (μ_i + μ_j)), ΔW = −U[(UᵀGU) ∘ Γ]Uᵀ.",
         .tolerance = 1e-6},
    .controls = 1,
    .check = check,
    .once = once,
};
