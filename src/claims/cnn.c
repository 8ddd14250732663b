/* Appendix C: CNNs in the CKN's space. */
#include "claims/table.h"
#include "kernel/cancellation.h"
#include "warp/warping.h"

/* An activation with every degree up to 4 that all the kernels have, and random weights. */
static bool draw(ckn_trial *t, const ckn_arch *arch, ckn_cnn *cnn)
{
    ckn_ctx *ctx = t->ctx;
    *cnn = (ckn_cnn){.activation = ckn_mat_random(ctx, t->rng, 1, 5, 0.5)};
    int channels = 1;
    for (int l = 0; l < arch->depth; l++) {
        const ckn_layer layer = arch->layers[l];
        for (int j = 0; j < cnn->activation.cols; j++)
            if (ckn_kernel_homogeneity(layer.kernel) > 1 ||
                ckn_kappa_coefficient(layer.kernel, j) < 1e-6)
                cnn->activation.data[j] = 0;
        const int inputs = channels * layer.patch.size;
        channels = ckn_rng_int(t->rng, 1, 3);
        cnn->filters[l] = ckn_mat_random(ctx, t->rng, channels, inputs, 0.5 / sqrt(inputs));
    }
    cnn->output = ckn_mat_random(ctx, t->rng, ckn_layer_output(ckn_arch_last(arch)), channels, 1);
    return ckn_applies(t, ckn_mat_max(cnn->activation) > 0,
                       "it needs homogeneous kernels that share a term of degree at most 4") &&
           ckn_short_enough(t, arch, 128);
}

static ckn_mat values(ckn_ctx *ctx, const ckn_arch *arch, const ckn_cnn *cnn, ckn_cnn_norms norms,
                      ckn_signals x)
{
    const ckn_mat f = ckn_mat_new(ctx, x.count, 1);
    for (int i = 0; i < f.rows; i++)
        f.data[i] = ckn_cnn_value(ctx, arch, cnn, norms, ckn_signal(x, i));
    return f;
}

/* <F, Psi x>. It can cancel to 0, so its errors are measured against the scale |F| |Psi x|. */
static ckn_mat embedded(ckn_ctx *ctx, const ckn_arch *arch, const ckn_cnn *cnn, ckn_signals x,
                        double *scale)
{
    const ckn_mat f = ckn_mat_as_column(ckn_cnn_embed(ctx, arch, cnn));
    const ckn_mat psi = ckn_signals_mat(ckn_feature_map(ctx, arch, x));
    *scale = fmax(ckn_mat_norm(f) * ckn_mat_norm(psi), DBL_MIN);
    return ckn_mul(ctx, psi, f);
}

/* The same CNN with each filter of its first layer reversed. */
static ckn_cnn mirrored(ckn_ctx *ctx, ckn_cnn cnn)
{
    const ckn_mat w = cnn.filters[0];
    cnn.filters[0] = ckn_mat_new(ctx, w.rows, w.cols);
    for (int i = 0; i < cnn.filters[0].rows; i++)
        for (int p = 0; p < w.cols; p++)
            CKN_AT(cnn.filters[0], i, p) = CKN_AT(w, i, w.cols - 1 - p);
    return cnn;
}

static void check_membership(ckn_trial *t, const ckn_arch *arch)
{
    ckn_ctx *ctx = t->ctx;
    ckn_cnn cnn;
    if (!draw(t, arch, &cnn))
        return;
    const ckn_signals x = ckn_draw_signals(t, 4, ckn_arch_length(arch), 1);
    double scale = 0;
    const ckn_mat in_space = embedded(ctx, arch, &cnn, x, &scale);
    const ckn_mat forward = values(ctx, arch, &cnn, CKN_CNN_KERNEL_NORMS, x);
    const ckn_mat errors = ckn_mat_sum(ctx, forward, -1, in_space);
    ckn_record(t, ckn_mat_norm(errors) / scale);
    for (int i = 0; i < errors.rows; i++)
        ckn_show(t, (ckn_measurement){"the CNN's value", forward.data[i]},
                 (ckn_measurement){"⟨F, Ψ(x)⟩", in_space.data[i]}, fabs(errors.data[i]) / scale);

    const ckn_cnn wrong = mirrored(ctx, cnn);
    ckn_record_control(t, 0,
                       ckn_mat_gap(values(ctx, arch, &wrong, CKN_CNN_KERNEL_NORMS, x), in_space));
}

#define HANDY "series:0.25:0.5:0.25"

static void one_sample(ckn_trial *t)
{
    ckn_ctx *ctx = t->ctx;
    const ckn_arch *arch = ckn_arch_from_line(ctx, 1, "kernel=" HANDY " kernel=" HANDY);
    const ckn_mat one = {1, 1, (double[]){1}};
    const ckn_cnn cnn = {{1, 3, (double[]){0.1, 0.5, 0.4}}, {{1, 1, (double[]){0.5}}, one}, one};
    double scale = 0;
    const double built = ckn_mat_trace(embedded(ctx, arch, &cnn, ckn_mat_signals(one, 1), &scale));
    const double printed = ckn_cnn_value(ctx, arch, &cnn, CKN_CNN_OWN_NORMS, one);
    ckn_recompute(t, "the CKN's construction", built, 0.406, 1e-12);
    ckn_recompute(t, "the CNN as printed", printed, 0.45, 1e-12);
    ckn_record_printed(t, ckn_gap(built, printed));
}

/* To first order, an error d K moves f^T K^+ f by alpha^T d K alpha, with alpha = K^+ f. */
static double rounding_in_norm(ckn_ctx *ctx, const ckn_arch *arch, ckn_signals x, ckn_mat gram,
                               ckn_mat f)
{
    const double weakest = 1e-10; /* the eigenvalues that ckn_gram_norm keeps */
    const ckn_svd svd = ckn_svd_of(ctx, gram);
    const ckn_mat alpha = ckn_mul(ctx, ckn_svd_inverse(ctx, svd, ckn_rank(svd.values, weakest)), f);
    const double relative =
        x.count * DBL_EPSILON * ckn_sensitivity(arch, 0) * ckn_cancellation(ctx, arch, x);
    return relative * ckn_mat_max(svd.values) * ckn_mat_dot(alpha, alpha);
}

static void check_bound(ckn_trial *t, const ckn_arch *arch)
{
    ckn_ctx *ctx = t->ctx;
    ckn_cnn cnn;
    if (!draw(t, arch, &cnn))
        return;

    const ckn_signals x = ckn_draw_signals(t, 24, ckn_arch_length(arch), 1);
    const ckn_mat gram = ckn_gram_plain(ctx, arch, CKN_GRAM_KERNEL, x, NULL);
    const ckn_mat f = values(ctx, arch, &cnn, CKN_CNN_KERNEL_NORMS, x);
    const double norm = ckn_gram_norm(ctx, gram, f, NULL);
    const double bound = ckn_cnn_bound(ctx, arch, &cnn);

    const bool in_doubt = ckn_excess(norm, bound) > t->def->claim.tolerance &&
                          norm - bound <= rounding_in_norm(ctx, arch, x, gram, f);
    if (ckn_resolves(t, !in_doubt, "the norm is within its own rounding of the bound"))
        ckn_compare_to_bound(t, "the CNN's squared norm on a sample", norm, "its bound", bound);
}

/* Records that the norm on the sample, which is at most the true one, is the bound. Returns it. */
static double attain(ckn_trial *t, const ckn_arch *arch, const ckn_cnn *cnn, ckn_signals x)
{
    ckn_ctx *ctx = t->ctx;
    const double norm = ckn_gram_norm(ctx, ckn_gram_plain(ctx, arch, CKN_GRAM_KERNEL, x, NULL),
                                      values(ctx, arch, cnn, CKN_CNN_KERNEL_NORMS, x), NULL);
    ckn_record(t, ckn_gap(norm, ckn_cnn_bound(ctx, arch, cnn)));
    return norm;
}

/* Two identical channels in each of two layers attain every inequality. The upper layer is linear
 * in the features, so that the sample determines the function's coordinates. */
static void identical_channels(ckn_trial *t)
{
    ckn_ctx *ctx = t->ctx;
    const ckn_mat twice = {1, 2, (double[]){0.7, 0.7}};
    const ckn_mat filter = ckn_mat_random(ctx, t->rng, 1, 2, 1);
    ckn_cnn cnn = {{1, 3, (double[]){0, 0.5, 0.4}},
                   {ckn_mat_stack(ctx, filter, filter), ckn_mat_stack(ctx, twice, twice)},
                   twice};
    const ckn_signals x = ckn_draw_signals(t, 24, 1, 2);
    for (int depth = 1; depth <= 2; depth++) {
        const ckn_arch *arch = ckn_arch_from_line(
            ctx, 1,
            depth == 1 ? "kernel=series:0:0.6:0.4" : "kernel=series:0:0.6:0.4 kernel=series:0:0.5");
        cnn.activation.cols = depth == 1 ? 3 : 2;
        const double too_low = ckn_cnn_bound(ctx, arch, &cnn) / twice.cols;
        ckn_record_control(t, 0, ckn_excess(attain(t, arch, &cnn, x), too_low));
    }
}

/* So do channels of different sizes, if the weights that read them undo those sizes. The upper
 * patch holds both positions, so the order of offsets and channels matters. */
static void unequal_channels(ckn_trial *t)
{
    ckn_ctx *ctx = t->ctx;
    const ckn_arch *arch = ckn_arch_from_line(
        ctx, 2, "kernel=series:0:0.6 patch=2,kernel=series:0:0.5,pool=dirac,stride=2");
    const ckn_mat lower_sizes = {3, 1, (double[]){1, 2, 4}};
    const ckn_mat undo_lower = {1, 3, (double[]){1, 0.5, 0.25}};
    const ckn_mat upper_sizes = {2, 1, (double[]){1, 5}};
    const ckn_mat undo_upper = {1, 2, (double[]){1, 0.2}};
    const ckn_mat offsets = {1, 2, (double[]){0.3, -0.8}};
    const ckn_cnn cnn = {
        {1, 2, (double[]){0, 0.7}},
        {lower_sizes, ckn_mul(ctx, upper_sizes, ckn_mat_kronecker(ctx, offsets, undo_lower))},
        undo_upper};
    attain(t, arch, &cnn, ckn_draw_signals(t, 8, 2, 1));
}

/* One unit attains C_sigma, here with a constant term. */
static void one_unit(ckn_trial *t)
{
    const ckn_arch *arch = ckn_arch_from_line(t->ctx, 1, "kernel=series:0.3:0.7");
    const ckn_cnn cnn = {
        {1, 2, (double[]){0.2, 0.5}}, {{1, 2, (double[]){0.9, -1.3}}}, {1, 1, (double[]){1.5}}};
    attain(t, arch, &cnn, ckn_draw_signals(t, 12, 1, 2));
}

static void attain_bound(ckn_trial *t)
{
    identical_channels(t);
    unequal_channels(t);
    one_unit(t);
}

static const char SHARP[] =
    "patch=2,kernel=" HANDY ",pool=taps:1:3,stride=2 patch=0:2,kernel=series:1:2:0.5,pool=box:2";

const ckn_claim_def ckn_claim_cnn_membership = {
    .claim =
        {.id = "cnn-membership",
         .where = "Ma, App. C",
         .statement = "A CNN with a smooth homogeneous activation equals its construction in "
                      "the CKN's space.",
         .method = "The CNN's forward pass against ⟨F, Ψx⟩ with explicit tensor features.",
         .control = "The CNN with its first filters reversed.",
         .counterexample =
             "Take two layers on the signal x = 1 of one sample, with one channel, no "
             "pooling, κ = (1 + t)²/4 and σ = 0.1 + 0.5t + 0.4t². The two filters and the "
             "output weight are 0.5, 1 and 1. The first layer gives σ(0.5) = 0.45, and the "
             "CKN's map has the norm 1 there. So the construction gives 1 · σ(0.45/1) = "
             "0.406, and the printed CNN 0.45 · σ(0.45/0.45) = 0.45.",
         .repair = "n_k(u) is the patch norm of the CKN's feature map, not of the CNN's.",
         .scope =
             "Homogeneous patch kernels whose series has every degree that σ has. Here both are "
             "polynomials, so that the features are explicit. With one layer the two patch norms "
             "are the same, and the text is right as printed.",
         .symbols =
             "Layer k of the CNN gives n_k(u) σ(⟨w, z⟩/n_k(u)) for a filter w, the patch z at "
             "the position u and the activation σ; the text has n_k(u) = ‖z‖. The CKN is the "
             "kernel network with the same patches and pooling. Its patch kernel is ‖z‖‖z′‖κ(t), "
             "with t the cosine of two patches, and its feature map Ψ. F holds the coordinates "
             "that the appendix constructs, and x is a signal.",
         .tolerance = 1e-10},
    .sharp_length = 6,
    .sharp = SHARP,
    .family = {.lengths = {3, 7},
               .depths = {1, 2},
               .kernels = {HANDY " series:1:2:0.5 poly:2", HANDY " series:0:1:1"}},
    .check = check_membership,
    .once = one_sample,
};

const ckn_claim_def ckn_claim_cnn_norm_bound = {
    .claim =
        {.id = "cnn-norm-bound",
         .where = "Ma, eqs. 70–72",
         .statement =
             "The CNN's norm is bounded layer by layer through C_σ²(t) = Σ a_j² t^j / b_j.",
         .method = "fᵀK⁺f of the CNN's values against the bound; one unit attains it, and so "
                   "do channels whose weighted functions are equal.",
         .control = "The bound without the number of channels.",
         .scope =
             "The function that the appendix constructs in the CKN's space (see cnn-membership), "
             "without warping, for homogeneous patch kernels with b_j > 0 wherever a_j is not 0. "
             "The norm on a sample of signals is at most the true one.",
         .symbols =
             "σ(t) = Σ a_j t^j is the activation, and κ(t) = Σ b_j t^j the patch kernel on unit "
             "patches. A unit of the first layer with the filter w has a squared norm of at most "
             "C_σ²(‖w‖²). Above it, ‖w‖² becomes p Σ_i ‖w_i‖² ‖f_i‖², over the p channels f_i "
             "below and "
             "the weights w_i that read them; that sum for the output weights is the bound. f "
             "lists the "
             "CNN's values on a sample, and K⁺ is the pseudo-inverse of its Gram matrix.",
         .addition =
             "The series for C_σ. The supplement only says that C_σ is increasing, and cites "
             "its source.",
         .tolerance = 1e-8},
    .sharp_length = 6,
    .sharp = SHARP,
    .family = {.lengths = {3, 7},
               .depths = {1, 2},
               .kernels = {HANDY " exp:0.6 relu", HANDY " exp:1 relu"}},
    .check = check_bound,
    .once = attain_bound,
};
