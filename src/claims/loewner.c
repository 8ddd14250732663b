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
    const ckn_mat gram = ckn_gram_plain(ctx, arch, CKN_GRAM_KERNEL, x, NULL);
    /* All the terms together use the whole difference up, which shows that b_j is not too small. */
    const bool summable = rich->kind == CKN_KERNEL_EXP && rich->rate < 4;
    const ckn_mat sum = ckn_mat_scaled(ctx, ckn_kappa_coefficient(rich, 0),
                                       gram_with_last(ctx, arch, "series:1", x));
    for (int j = 1; j <= (summable ? TERMS : 4); j++) {
        const ckn_mat poly = gram_with_last(ctx, arch, ckn_format(ctx, "poly:%d", j), x);
        ckn_record(t, negativity(ctx, gram, ckn_kappa_coefficient(rich, j), poly));
        ckn_mat_add(ctx, sum, ckn_kappa_coefficient(rich, j), poly);
        if (t->sharp && j == 2) {
            const double gap = negativity(ctx, gram, 1, poly);
            ckn_measure(t, "negative eigenvalue of K_exp − K_poly:2, over the largest entry", gap);
            ckn_record_control(t, 0, gap);
            ckn_record_printed(t, gap);
        }
    }
    if (summable)
        ckn_record(t, ckn_mat_gap(sum, gram));
}

const ckn_claim_def ckn_claim_loewner = {
    .claim = {.id = "loewner",
              .where = "Bietti, §3.2 Extensions",
              .statement =
                  "A polynomial last layer is below an exponential one in the Loewner order.",
              .method =
                  "The least eigenvalue of K_exp − b_j K_poly:j; and Σ b_j K_poly:j against K_exp.",
              .control = "The difference without the factor b_j.",
              .counterexample = "K_exp − K_poly:2 has negative eigenvalues.",
              .hypothesis =
                  "The polynomial kernel is the homogeneous poly:j, multiplied by b_j, the "
                  "coefficient of t^j in κ. Nothing follows for power:j, whose functions "
                  "scale as f(2x) = 2^j f(x).",
              .tolerance = 1e-11},
    .controls = 1,
    .sharp_length = 4,
    .sharp = "patch=2,kernel=exp,pool=taps:1:3 patch=2,kernel=exp",
    .family = {.lengths = {4, 7}, .depths = {2, 2}, .kernels = {NULL, "exp:0.6 exp:1 relu"}},
    .check = check,
};
