#include "claims/table.h"

static ckn_mat gram_with_last(ckn_ctx *ctx, const ckn_arch *arch, const char *kernel, ckn_signals x)
{
    ckn_arch other = *arch;
    other.layers[other.depth - 1].kernel = ckn_kernel_parse(ctx, kernel);
    return ckn_gram_plain(ctx, &other, CKN_GRAM_KERNEL, x, NULL);
}

/* How far a - factor b is from positive semi-definite, relative to a. */
static double negativity(ckn_ctx *ctx, ckn_mat a, double factor, ckn_mat b)
{
    const ckn_mat values = ckn_mat_eigenvalues(ctx, ckn_mat_sum(ctx, a, -factor, b));
    return values.data ? fmax(0, -values.data[values.cols - 1]) / fmax(ckn_mat_max(a), DBL_MIN)
                       : HUGE_VAL;
}

static void check(ckn_trial *t, const ckn_arch *arch)
{
    enum { TERMS = 32 };
    ckn_ctx *ctx = t->ctx;
    const ckn_kernel *rich = ckn_arch_last(arch).kernel;
    if (!ckn_applies(t, rich->degree < 0 || rich->series,
                     "it is about a last layer with exp, relu or a series") ||
        !ckn_short_enough(t, arch, 128))
        return;
    const int n = ckn_arch_length(arch);
    const ckn_signals x = ckn_draw_signals(t, t->sharp ? 24 : 8, n, 1);
    const ckn_mat gram = ckn_defined_gram(ctx, arch, x);
    /* All the terms together use the whole difference up, which shows that b_j is not too small. */
    const bool summable = rich->kind == CKN_KERNEL_EXP && rich->rate < 4;
    const ckn_mat constant = gram_with_last(ctx, arch, "series:1", x);
    const ckn_mat sum = ckn_mat_scaled(ctx, ckn_kappa_coefficient(rich, 0), constant);
    for (int j = 1; j <= (summable ? TERMS : 4); j++) {
        const ckn_mat poly = gram_with_last(ctx, arch, ckn_format(ctx, "poly:%d", j), x);
        ckn_record(t, negativity(ctx, gram, ckn_kappa_coefficient(rich, j), poly));
        ckn_mat_add(ctx, sum, ckn_kappa_coefficient(rich, j), poly);
    }

    if (summable)
        ckn_compare_matrices(t, "an entry of K", gram, "of Σ b_j K_poly:j", sum);
    else
        ckn_compare_to_bound(t, "trace of Σ b_j K_poly:j up to j = 4", ckn_mat_trace(sum),
                             "trace of K", ckn_mat_trace(gram));
    if (t->sharp)
        ckn_record_control(
            t, 0,
            negativity(ctx, gram, 1,
                       ckn_mat_sum(ctx, sum, ckn_kappa_coefficient(rich, 0), constant)));
}

static void check_series(ckn_trial *t, const char *text)
{
    enum { TERMS = 40 };
    const ckn_kernel *kernel = ckn_kernel_parse(t->ctx, text);
    const double cosine = ckn_rng_uniform(t->rng, 0.2, 0.5);
    double sum = 0;
    for (int j = 0; kernel && j < TERMS; j++)
        sum += ckn_kappa_coefficient(kernel, j) * pow(cosine, j);
    ckn_record(t, ckn_gap(sum, ckn_defined_kappa(t->ctx, kernel, cosine)));
}

static void once(ckn_trial *t)
{
    ckn_ctx *ctx = t->ctx;
    check_series(t, "relu");
    check_series(t, "exp:0.7");

    const ckn_arch *arch = ckn_arch_from_line(ctx, 1, "kernel=linear kernel=exp:0.6");
    const ckn_signals x = {2, 1, 1, (double[]){1, -1}};
    if (!arch)
        return;
    const double least =
        -negativity(ctx, ckn_defined_gram(ctx, arch, x), 1, gram_with_last(ctx, arch, "poly:2", x));
    ckn_record_printed(t, -ckn_recompute(t, "least eigenvalue of K_exp − K_poly:2", least,
                                         exp(-2 / 0.36) - 1, 1e-12));
}

const ckn_claim_def ckn_claim_loewner = {
    .claim =
        {.id = "loewner",
         .where = "Bietti, §3.2 Extensions",
         .statement = "A polynomial last layer is below an exponential one in the Loewner order.",
         .method = "The least eigenvalue of K_exp − b_j K_poly:j; Σ b_j K_poly:j against "
                   "K_exp; and the series of exp and relu against κ.",
         .control = "The sum of all terms, with b₀ counted twice.",
         .counterexample =
             "Take n = 1, a linear first layer, σ = 0.6 and the signals 1 and −1. K_poly:2 is "
             "all ones, and K_exp has 1 on its diagonal and exp(−2/σ²) off it. Their "
             "difference has the eigenvalue exp(−2/σ²) − 1 = −0.996134.",
         .hypothesis = "The polynomial kernel is the homogeneous poly:j, multiplied by b_j, the "
                       "coefficient of t^j in κ. Nothing follows for power:j, whose functions "
                       "scale as f(2x) = 2^j f(x).",
         .scope =
             "The last layer, with all else the same. The paper's conclusion, that the richer RKHS "
             "holds the polynomial one, needs only the order up to a factor.",
         .symbols =
             "K_exp and K_poly:j have κ(t) = exp((t − 1)/σ²) = Σ b_j t^j and κ(t) = t^j in the "
             "last "
             "layer. One kernel is below another when their difference is positive semi-definite.",
         .addition = "The same for relu and for any series.",
         .tolerance = 1e-11},
    .sharp_length = 4,
    .sharp = "patch=2,kernel=exp,pool=taps:1:3 patch=2,kernel=exp",
    .family = {.lengths = {4, 7}, .depths = {2, 2}, .kernels = {NULL, "exp:0.6 exp:1 relu"}},
    .check = check,
    .once = once,
};
