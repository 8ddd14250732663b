/* Theorems 2 and 3, Property 1 and the end of Appendix C: warping after the last pooling. */
#include "claims/table.h"
#include "claims/warp_setting.h"
#include "warp/warping.h"

static double sum_of_sizes(ckn_mat a)
{
    double sum = 0;
    for (int i = 0; i < ckn_mat_size(a); i++)
        sum += fabs(a.data[i]);
    return sum;
}

/* A squared warped norm is a quadratic form in kernel values, with coefficients of these total
 * sizes on the signals and on the representers. False when rounding in them could hide it. */
static bool resolves(ckn_trial *t, const ckn_warp_setting *s, double on_signals,
                     double on_representers, double value)
{
    const double error = s->rounding * pow(on_signals + 2 * s->scale * on_representers, 2);
    return ckn_resolves(t, error <= t->def->claim.tolerance * value / 2,
                        "warping magnifies the rounding in its kernel past the tolerance");
}

/* k - z_x^T (I + K_z) z_x, as the proof misprints it */
static ckn_mat misprinted(ckn_ctx *ctx, ckn_mat k, ckn_mat z_x, ckn_mat k_z)
{
    return ckn_mat_sum(ctx, k, -1,
                       ckn_mul_tn(ctx, z_x, ckn_mat_sum(ctx, z_x, 1, ckn_mul(ctx, k_z, z_x))));
}

static void check_kernel(ckn_trial *t, const ckn_arch *arch)
{
    ckn_ctx *ctx = t->ctx;
    ckn_warp_setting s;
    if (!ckn_draw_warping(t, arch, &s))
        return;
    const ckn_mat features = ckn_warp_rows(ctx, ckn_op_warp(ctx, s.z), s.psi);
    const ckn_mat products = ckn_mul_nt(ctx, features, features);
    const ckn_mat z_x = ckn_mul_nt(ctx, s.z, s.psi);
    const ckn_mat k_z = ckn_mul_nt(ctx, s.z, s.z);
    const double largest = ckn_mat_max(ckn_solve_shifted(ctx, k_z, z_x));
    if (!resolves(t, &s, 1, z_x.rows * largest, ckn_mat_max(products)))
        return;
    ckn_compare_matrices(t, "k°(x, y) from Gram matrices", s.warped, "⟨Wφ(x), Wφ(y)⟩", products);

    /* The warped kernel's sections, paired with f under the new inner product. */
    const ckn_mat sections = ckn_warp_gram(ctx, s.psi, z_x, s.z, k_z);
    const ckn_mat f = ckn_mat_random(ctx, t->rng, s.psi.cols, 1, 1);
    const ckn_mat paired =
        ckn_mul(ctx, sections, ckn_mat_sum(ctx, f, 1, ckn_mul_tn(ctx, s.z, ckn_mul(ctx, s.z, f))));
    ckn_record(t, ckn_mat_gap(paired, ckn_mul(ctx, s.psi, f)));
    ckn_record_control(t, 0, ckn_mat_gap(misprinted(ctx, s.gram, z_x, k_z), products));
}

static void scalar_example(ckn_trial *t)
{
    const ckn_mat k = {1, 1, (double[]){1}};
    const ckn_mat z = {1, 1, (double[]){2}};
    const ckn_mat k_z = {1, 1, (double[]){4}};
    ckn_recompute(t, "k°(1, 1) for k = xy, z = 2x",
                  ckn_mat_trace(ckn_warp_gram(t->ctx, k, z, z, k_z)), 0.2, 1e-14);
    ckn_recompute(t, "the same, as misprinted", ckn_mat_trace(misprinted(t->ctx, k, z, k_z)), -19,
                  1e-14);
}

/* The relation alpha, solved for its largest term x_i and paired with the warped feature of x_i. */
static void show_relation(ckn_trial *t, ckn_mat warped, ckn_mat alpha)
{
    int i = 0;
    for (int j = 1; j < alpha.cols; j++)
        if (fabs(alpha.data[j]) > fabs(alpha.data[i]))
            i = j;

    double others = 0;
    for (int j = 0; j < alpha.cols; j++)
        if (j != i)
            others -= alpha.data[j] / alpha.data[i] * CKN_AT(warped, j, i);
    ckn_show(t, (ckn_measurement){"k°(x_i, x_i)", CKN_AT(warped, i, i)},
             (ckn_measurement){"the same from the other signals, through α", others},
             fabs(CKN_AT(warped, i, i) - others) / ckn_mat_max(warped));
}

static void check_linear(ckn_trial *t, const ckn_arch *arch)
{
    ckn_ctx *ctx = t->ctx;
    ckn_warp_setting s;
    if (!ckn_draw_warping(t, arch, &s))
        return;
    const ckn_eigen eigen = ckn_mat_eigen(ctx, s.gram);
    const int rank = ckn_rank(eigen.values, 1e-14);
    const ckn_mat alpha = ckn_mat_rows(eigen.vectors, rank, s.x.count - rank);
    const double scale = ckn_mat_max(s.gram);
    /* The warped kernel is positive, so alpha^T K alpha = 0 means K alpha = 0. */
    ckn_record(t, alpha.rows > 0
                      ? ckn_mat_max(ckn_mul_nt(ctx, ckn_mul(ctx, alpha, s.warped), alpha)) / scale
                      : 1);
    if (alpha.rows > 0)
        show_relation(t, s.warped, ckn_mat_rows(alpha, alpha.rows - 1, 1));

    const ckn_mat foreign = ckn_mat_random(ctx, t->rng, 3, s.x.count, sqrt(scale));
    const ckn_mat wrong = ckn_warp_gram(ctx, s.gram, foreign, foreign, ckn_mat_identity(ctx, 3));
    ckn_record_control(t, 0,
                       ckn_mat_max(ckn_mul_nt(ctx, ckn_mul(ctx, alpha, wrong), alpha)) / scale);
}

static double stretch(ckn_ctx *ctx, const ckn_op *warp, ckn_mat f)
{
    return ckn_mat_norm(ckn_op_apply(ctx, warp, f)) / ckn_mat_norm(f);
}

static void check_nonexpansive(ckn_trial *t, const ckn_arch *arch)
{
    ckn_ctx *ctx = t->ctx;
    ckn_warp_setting s;
    if (!ckn_draw_warping(t, arch, &s))
        return;
    /* One more coordinate leaves room for an f that no representer sees. */
    const ckn_mat z = ckn_mat_new(ctx, s.z.rows, s.z.cols + 1);
    ckn_mat_put(ctx, z, 0, 0, s.z);
    const ckn_op *warp = ckn_op_warp(ctx, z);
    const ckn_eigen k_z = ckn_mat_eigen(ctx, ckn_mul_nt(ctx, z, z));
    const double lambda = ckn_mat_max(k_z.values);
    const double least = 1 / sqrt(1 + lambda);
    const ckn_mat f = ckn_mat_random(ctx, t->rng, z.cols, 1, 1);
    ckn_compare_to_bound(t, "‖Wf‖", ckn_mat_norm(ckn_op_apply(ctx, warp, f)), "‖f‖",
                         ckn_mat_norm(f));
    ckn_record(t, ckn_excess(least, stretch(ctx, warp, f)));

    /* W shrinks by the square of a singular value, so those under the root of eps do nothing. */
    const ckn_mat seen = ckn_projected(ctx, ckn_svd_of(ctx, z), sqrt(DBL_EPSILON), f);
    ckn_record(t, ckn_gap(stretch(ctx, warp, ckn_mat_sum(ctx, f, -1, seen)), 1));
    if (lambda == 0)
        return;
    const double most_seen =
        stretch(ctx, warp, ckn_mat_as_column(ckn_mul(ctx, ckn_mat_rows(k_z.vectors, 0, 1), z)));
    ckn_record(t, ckn_gap(most_seen, least));
    ckn_record_control(t, 0, ckn_gap(most_seen, 1 / (1 + lambda)));
}

static void check_increase(ckn_trial *t, const ckn_arch *arch)
{
    ckn_ctx *ctx = t->ctx;
    ckn_warp_setting s;
    if (!ckn_draw_warping(t, arch, &s))
        return;
    const ckn_op *warp = ckn_op_warp(ctx, s.z);
    const ckn_mat features = ckn_warp_rows(ctx, warp, s.psi);
    const ckn_decompositions f = ckn_draw_function(t, features);
    const ckn_mat plain = ckn_op_apply(ctx, warp, f.least);
    const ckn_mat penalised = ckn_mul(ctx, s.z, plain);
    const double known = ckn_mat_dot(plain, plain) + ckn_mat_dot(penalised, penalised);

    const double weakest = 1e-6; /* f has no part along singular values this far down */
    const ckn_mat alpha = ckn_mul_tn(ctx, ckn_cut_inverse(ctx, features, weakest), f.least);
    if (!resolves(t, &s, sum_of_sizes(alpha), sum_of_sizes(penalised), known))
        return;

    const double warped_norm = ckn_gram_norm(ctx, s.warped, f.values, NULL);
    ckn_record(t, ckn_gap(warped_norm, known));

    const double norm = ckn_gram_norm(ctx, s.gram, f.values, NULL);
    ckn_compare_to_bound(t, "‖f‖² before warping", norm, "‖f‖² after it", warped_norm);
    ckn_record_control(t, 0, ckn_excess(warped_norm, norm));
}

static void warping_before_pooling(ckn_trial *t)
{
    ckn_ctx *ctx = t->ctx;
    const ckn_op *pool = ckn_op_pool(ctx, 2, ckn_filter_parse(ctx, "taps:0.75:0.25"), 1);
    const ckn_op *psi =
        ckn_op_compose(ctx, pool, ckn_op_warp(ctx, (ckn_mat){1, 2, (double[]){sqrt(3), 0}}));
    const ckn_mat weights = {2, 1, (double[]){0, 1}};
    const ckn_mat f = ckn_op_apply_transpose(ctx, ckn_op_pinv(ctx, psi),
                                             ckn_op_apply_transpose(ctx, pool, weights));
    ckn_record(t, ckn_mat_gap(f, (ckn_mat){2, 1, (double[]){0.375, 0.875}}));
    ckn_recompute(t, "squared norm when warped before the pooling, from 1", ckn_mat_dot(f, f),
                  0.90625, 1e-12);
}

#define WARPING_SYMBOLS                                                                            \
    "k is a kernel with the feature map φ, and f a function in its space. The representers z_i, " \
    "the columns of Z, lie in that space and have the Gram matrix K_z; z(x) lists their values "   \
    "at x. k° is the warped kernel, and W = (I + ZZᵀ)^(−1/2)."

static const char SHARP[] = "patch=2,kernel=exp,pool=taps:1:2:4,stride=2";

const ckn_claim_def ckn_claim_warp_kernel = {
    .claim =
        {.id = "warp-kernel",
         .where = "Ma, Thm 2",
         .statement = "k° = k − z(x)ᵀ(I + K_z)⁻¹z(y) reproduces under ‖f‖² + Σ⟨z_i, f⟩².",
         .method = "k° from Gram matrices against ⟨Wφx, Wφy⟩, and the reproducing property, for "
                   "shifts, deformations and derivatives.",
         .control = "A transpose for the inverse, as one line of the proof misprints it. For "
                    "k = xy and z = 2x, k°(1, 1) is 0.2, and −19 with the transpose.",
         .scope =
             "Any kernel and finitely many representers in its space. Here k is an architecture's "
             "kernel, warped after its last pooling.",
         .symbols = WARPING_SYMBOLS " x and y are signals.",
         .addition =
             "That k°(x, y) equals ⟨Wφ(x), Wφ(y)⟩, which the supplement uses in App. B and does "
             "not prove.",
         .tolerance = 1e-8},
    .sharp_length = 6,
    .sharp = SHARP,
    .family = {.lengths = {4, 7}, .depths = {1, 2}},
    .check = check_kernel,
    .once = scalar_example,
};

const ckn_claim_def ckn_claim_warp_linear = {
    .claim =
        {.id = "warp-linear",
         .where = "Ma, Thm 3",
         .statement = "Warping keeps linear relations: Kα = 0 implies K°α = 0.",
         .method = "K° on the null vectors of a Gram matrix that is made singular.",
         .control = "A z that is not in the space.",
         .scope = "Any kernel and representers in its space. The statement is empty unless K is "
                  "singular, so the signals here include both x and 2x.",
         .symbols =
             "K and K° are the Gram matrices of the same signals x_i under a kernel k and under "
             "its warped form k°. α holds a coefficient for each signal; Kα = 0 says that their "
             "features, so weighted, sum to 0. z is a representer.",
         .tolerance = 1e-10},
    .sharp_length = 6,
    .sharp = SHARP,
    .family = {.lengths = {4, 7}, .depths = {1, 2}},
    .check = check_linear,
};

const ckn_claim_def ckn_claim_warp_nonexpansive = {
    .claim =
        {.id = "warp-nonexpansive",
         .where = "Ma, Property 1",
         .statement = "Warping is non-expansive: ‖Wf‖ ≤ ‖f‖.",
         .method = "Random f; an f that no representer sees attains the bound, and the one "
                   "that they see most attains the lower bound.",
         .control = "The lower bound without its square root, which that f does not attain.",
         .scope =
             "Any kernel and representers in its space. The supplement writes ‖Wf‖ as the warped "
             "norm of Σ α_i φ°(x_i), for f = Σ α_i φ(x_i).",
         .symbols = WARPING_SYMBOLS
         " φ° is the feature map of k°, the x_i are signals, and the α_i numbers.",
         .addition =
             "The lower bound (1 + λ)^(−1/2) ‖f‖ ≤ ‖Wf‖, with λ the largest eigenvalue of K_z.",
         .tolerance = 1e-10},
    .sharp_length = 6,
    .sharp = SHARP,
    .family = {.lengths = {4, 7}, .depths = {1, 2}},
    .check = check_nonexpansive,
};

const ckn_claim_def ckn_claim_warp_norm_increase = {
    .claim =
        {.id = "warp-norm-increase",
         .where = "Ma, App. C, end",
         .statement = "Warping the last layer can only increase a function's norm.",
         .method = "fᵀK°⁺f against ‖F‖² + Σ⟨z_i, F⟩² and against fᵀK⁺f.",
         .control = "The reverse inequality.",
         .scope =
             "The text warps the last layer just before the output, so after its pooling, and "
             "leaves other places open. Before the pooling the norm can fall. Take a linear layer "
             "on two samples with the pooling A = [[¾, ¼], [¼, ¾]], the representer z = (√3, 0) "
             "and f(x) = ⟨(0, 1), Ax⟩, of squared norm 1. Then W = diag(½, 1) and f(x) = ⟨(⅜, ⅞), "
             "AWx⟩, of squared norm 0.90625.",
         .symbols =
             "f is a function in the space, and in fᵀK⁺f the list of its values on some signals "
             "x. K and K° are their Gram matrices before and after warping, and ⁺ is the "
             "pseudo-inverse. F holds f's coordinates in the features. The representers z_i are "
             "the columns of Z, and W = (I + ZZᵀ)^(−1/2).",
         .tolerance = 1e-8},
    .sharp_length = 6,
    .sharp = SHARP,
    .family = {.lengths = {4, 7}, .depths = {1, 2}},
    .check = check_increase,
    .once = warping_before_pooling,
};
