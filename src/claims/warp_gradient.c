/* Appendix B: the gradient of the warped random-feature network. */
#include "claims/table.h"
#include "warp/warping.h"

/* Equations 50 and 58, entry by entry: xi(x), or with directions its derivative along them. */
static ckn_mat fourier_features(ckn_ctx *ctx, ckn_mat frequencies, ckn_mat x,
                                const ckn_mat *directions)
{
    const int p = frequencies.rows;
    const ckn_mat xi = ckn_mat_new(ctx, x.rows, 2 * p);
    for (int j = 0; j < xi.rows; j++)
        for (int i = 0; i < p; i++) {
            const double *omega = ckn_mat_row(frequencies, i);
            double phase = ckn_dot(omega, ckn_mat_row(x, j), x.cols);
            double size = sqrt(1.0 / p);
            if (directions) {
                phase += M_PI / 2;
                size *= ckn_dot(omega, ckn_mat_row(*directions, j), x.cols);
            }
            CKN_AT(xi, j, 2 * i) = size * cos(phase);
            CKN_AT(xi, j, 2 * i + 1) = size * sin(phase);
        }
    return xi;
}

/* A gradient agrees with the differences of any loss, so the loss must be that of equation 43. */
static void check_network(ckn_trial *t, ckn_rff net, ckn_rff_task task)
{
    ckn_ctx *ctx = t->ctx;
    const ckn_mat z = fourier_features(ctx, net.frequencies, task.points, &task.directions);
    const ckn_mat scores = ckn_mul(ctx, fourier_features(ctx, net.frequencies, task.x, NULL),
                                   ckn_mul(ctx, ckn_dense_warp(ctx, z), net.output));
    ckn_record(t, ckn_mat_gap(ckn_rff_representers(ctx, net, task), z));
    ckn_record(t, ckn_mat_gap(ckn_rff_scores(ctx, net, task, task.x), scores));

    double loss = task.ridge / 2 * pow(ckn_mat_norm(net.output), 2);
    for (int j = 0; j < scores.rows; j++) {
        double all = 0;
        double right = 0;
        for (int c = 0; c < scores.cols; c++) {
            all += exp(CKN_AT(scores, j, c));
            right += exp(CKN_AT(scores, j, c)) * CKN_AT(task.targets, j, c);
        }
        loss -= log(right / all) / scores.rows;
    }
    ckn_record(t, ckn_gap(ckn_rff_loss(ctx, net, task), loss));
}

/* Term (54) alone: the gradient of the network without representers whose output is W O. */
static ckn_mat with_constant_warp(ckn_ctx *ctx, ckn_rff net, ckn_rff_task task)
{
    net.output =
        ckn_mul(ctx, ckn_dense_warp(ctx, ckn_rff_representers(ctx, net, task)), net.output);
    task.points.rows = task.directions.rows = 0;
    return ckn_rff_gradient(ctx, net, task, CKN_GRADIENT_CORRECTED).frequencies;
}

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

    check_network(t, net, task);

    const ckn_mat differences = ckn_rff_differences(ctx, net, task);
    const ckn_rff gradient = ckn_rff_gradient(ctx, net, task, CKN_GRADIENT_CORRECTED);
    ckn_compare_matrices(t, "an entry of the repaired gradient", gradient.frequencies,
                         "central differences of the loss", differences);
    ckn_record_control(t, 0, ckn_mat_gap(with_constant_warp(ctx, net, task), differences));
    ckn_measure(t, "largest relative error of the printed gradient",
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

/* W_12 of the network with the one frequency (1, turn), whose Z is (sqrt 3, turn) to first order.
 */
static double entry_of_network(ckn_ctx *ctx, double turn)
{
    const ckn_rff net = {{1, 2, (double[]){1, turn}}, {2, 1, (double[]){0, 0}}};
    const ckn_rff_task task = {.points = {1, 2, (double[]){-M_PI / 2, 1 / sqrt(3)}},
                               .directions = {1, 2, (double[]){sqrt(3), 0}}};
    const ckn_mat w = ckn_dense_warp(ctx, ckn_rff_representers(ctx, net, task));
    return w.data ? CKN_AT(w, 0, 1) : 0;
}

static void once(ckn_trial *t)
{
    const double step = 1e-5;
    const double rise = entry_of_network(t->ctx, step) - entry_of_network(t->ctx, -step);
    ckn_recompute(t, "ΔW₁₂ by differences", rise / (2 * step), -0.288675, 5e-7);

    const double right = ckn_recompute(t, "ΔW₁₂ as repaired", slope(t->ctx, CKN_GRADIENT_CORRECTED),
                                       -0.288675, 5e-7);
    const double printed =
        ckn_recompute(t, "ΔW₁₂ as printed", slope(t->ctx, CKN_GRADIENT_PRINTED), -0.306186, 5e-7);
    ckn_record_printed(t, ckn_gap(right, printed));
}

const ckn_claim_def ckn_claim_warp_gradient = {
    .claim =
        {.id = "warp-gradient",
         .where = "Ma, App. B",
         .statement = "W changes by −½ M^(−3/2) G M^(−3/2), which gives the network's gradient.",
         .method = "The network against its definition, and the repaired gradient against central "
                   "differences, for ‖Z‖ from 0.02 to 20 and for rank-deficient Z.",
         .control = "The gradient with W held constant.",
         .counterexample =
             "The printed formula differentiates W = (I + ZZᵀ)^(−1/2) by the power rule for "
             "numbers, which holds for matrices only if the change G commutes with M, and so it is "
             "wrong as soon as Z turns. Take one frequency ω = (1, 0) and one "
             "representer, the derivative at y = (−π/2, 1/√3) along v = (√3, 0). Then Z "
             "= (√3, 0)ᵀ, and Δω = (0, 1) gives ΔZ = (0, 1)ᵀ. So M = diag(2, 1) and G₁₂ = √3. W "
             "shrinks Z's direction by ½ and that direction turns by 1/√3, so ΔW₁₂ = −1/(2√3) = "
             "−0.288675. The printed formula gives −√3/2^(5/2) = −0.306186.",
         .repair =
             "With M = U diag(μ) Uᵀ and Γ_ij = 1/(μ_i μ_j (μ_i + μ_j)), ΔW = −U[(UᵀGU) ∘ Γ]Uᵀ.",
         .scope =
             "The paper's network, whose scores are OᵀWξ(x), with derivatives as representers; the "
             "loss here is the cross-entropy with a ridge. The printed form is right where G "
             "commutes with M, and nearly so for small Z.",
         .symbols =
             "ξ(x) holds the cosine and sine of ωᵀx for each of p frequencies ω, over √p. O "
             "holds the output weights. The columns of Z are the representers, M = (I + "
             "ZZᵀ)^(1/2) and W = M⁻¹. Δ marks a change to first order, and G = ΔZ Zᵀ + Z ΔZᵀ. U "
             "holds M's eigenvectors and μ its eigenvalues; ∘ multiplies entry by entry.",
         .tolerance = 1e-6},
    .check = check,
    .once = once,
};
