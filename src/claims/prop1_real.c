#include "base/text.h"
#include "claims/table.h"

#include <cknlab/formula.h>
#include <cknlab/norm.h>

enum {
    HIGHEST_POWER = 3,
    LONGEST = 16, /* so that the weights fit in a formula */
    SPARE_SIGNALS = 12,
    FEW_SIGNALS = 40,
    MOST_SIGNALS = 200
};
/* The Gram matrix squares the pooling's condition number. */
static const double WORST_CONDITION = 30;

/* A sum of terms w[u] <a, z_u>^j |z_u|^(1 - j), for powers j that kappa has and w = A^T g. */
static const char *draw_member(ckn_trial *t, ckn_layer layer)
{
    ckn_ctx *ctx = t->ctx;
    const ckn_mat pooling = ckn_defined_pooling(ctx, layer);
    ckn_text text = ckn_text_new(ctx);
    for (int j = 0; j <= HIGHEST_POWER || text.size == 0; j++) {
        const ckn_mat a = ckn_mat_random(ctx, t->rng, 1, layer.patch.size, 1);
        const ckn_mat w = ckn_mul(ctx, ckn_mat_random(ctx, t->rng, 1, pooling.rows, 1), pooling);
        if (!ckn_ok(ctx))
            return "";
        if (ckn_kappa_coefficient(layer.kernel, j) == 0)
            continue;

        ckn_text_add(&text, "+(");
        for (int u = 0; u < w.cols; u++)
            ckn_text_add(&text, "%+.17g*(u==%d)", w.data[u], u);
        ckn_text_add(&text, ")*(");
        for (int v = 0; v < a.cols; v++)
            ckn_text_add(&text, "%+.2f*x(u%+d)", a.data[v], layer.patch.offsets[v]);
        ckn_text_add(&text, ")^%d*norm(0", j);
        for (int v = 0; v < a.cols; v++)
            ckn_text_add(&text, ",x(u%+d)", layer.patch.offsets[v]);
        ckn_text_add(&text, ")^(%d)", 1 - j);
    }
    return ckn_text_bytes(&text).data;
}

/* A bound on the dimension of the space, which is infinite unless kappa is a polynomial. On the
 * sphere, those of a degree are the homogeneous ones of that degree and of the one below. */
static double dimension_of(ckn_layer layer)
{
    const int degree = layer.kernel->degree;
    double monomials[] = {1, 1};
    for (int v = 1; v < layer.patch.size; v++)
        for (int below = 0; below < CKN_LENGTH(monomials); below++)
            monomials[below] *= (double)(degree - below + v) / v;
    return degree < 0 ? HUGE_VAL : ckn_layer_output(layer) * (monomials[0] + monomials[1]);
}

/* NULL for a layer that the statement does not cover. */
static const ckn_answer *by_harmonics(ckn_trial *t, const ckn_arch *arch, const char *formula)
{
    ckn_ctx *ctx = t->ctx;
    const ckn_norm_options options = {.route = CKN_ROUTE_HARMONICS};
    const ckn_answer *answer = ckn_norm_solve(
        ctx, arch, ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, "real"), formula),
        &options);
    if (ckn_ctx_status(ctx) == CKN_ERR_LIMIT)
        ckn_excuse_error(t);
    return answer;
}

static void check(ckn_trial *t, const ckn_arch *arch)
{
    ckn_ctx *ctx = t->ctx;
    const ckn_layer layer = ckn_arch_layer(arch, 0);
    if (!ckn_short_enough(t, arch, LONGEST) || !by_harmonics(t, arch, "0") ||
        !ckn_resolves(t, exp(ckn_pool_conditioning(ctx, layer).log_ratio) <= WORST_CONDITION,
                      "the pooling is too close to singular for a Gram matrix to show the norm"))
        return;

    const char *formula = draw_member(t, layer);
    const ckn_answer *answer = by_harmonics(t, arch, formula);
    if (!answer)
        return;

    /* The rounding of its weights may leave f just outside the space. */
    const double norm = pow(10, answer->norm.nearest.log10_value);
    ckn_record(t, isnan(norm) ? 1 : pow(10, answer->norm.distance.log10_value));

    const double enough = dimension_of(layer) + SPARE_SIGNALS;
    const bool spanned = enough <= MOST_SIGNALS;
    const ckn_signals x = ckn_draw_signals(t, spanned ? (int)enough : FEW_SIGNALS, layer.length, 1);
    double distance = 0;
    const double on_signals = ckn_gram_norm(ctx, ckn_defined_gram(ctx, arch, x),
                                            ckn_formula_on_signals(ctx, formula, x), &distance);
    if (!spanned || distance > pow(t->def->claim.tolerance, 2)) {
        ckn_record(t, ckn_excess(on_signals, norm));
        ckn_show(t, (ckn_measurement){"fᵀK⁺f on a few real signals", on_signals},
                 (ckn_measurement){"its bound, the sum over harmonics", norm},
                 -ckn_gap(on_signals, norm));
        return;
    }

    ckn_compare(t, "the sum over harmonics", norm, "fᵀK⁺f on real signals", on_signals);
    const double linear =
        answer->shares.by_degree.rows > 1 ? CKN_AT(answer->shares.by_degree, 1, 1) : 0;
    const int k = layer.patch.size;
    ckn_record_control(t, 0, ckn_gap(norm * (linear + (1 - linear) / k), on_signals));
    ckn_record_control(t, 1, ckn_gap(norm * (linear * k + 1 - linear), on_signals));
}

/* Under a stride, the linear part's cost depends on which samples the patch has. */
static void once(ckn_trial *t)
{
    check(t, ckn_arch_from_line(t->ctx, 6,
                                "patch=0:1:3,kernel=series:1:2:1:1,pool=taps:1:2,stride=3"));
}

const ckn_claim_def ckn_claim_prop1_real = {
    .claim =
        {.id = "prop1-real",
         .where = "Our addition to Bietti, Prop. 1",
         .statement = "On real signals, the infimum of Prop. 1 acts on the linear part alone.",
         .method = "The sum over spherical harmonics against fᵀK⁺f on random real signals. "
                   "The two are equal where κ is a polynomial and the signals outnumber its "
                   "features; otherwise the second must not be larger.",
         .control = "Every degree shared among the k patches that overlap; and the linear "
                    "part not shared.",
         .scope =
             "One layer of any kernel but power:D, with any filter and stride. The patch has k ≤ 6 "
             "samples, and its translates are different sets.",
         .symbols =
             "f(x) = Σ_u g_u(x_u), with x_u the patch at u and g_u(cz) = c g_u(z) for c > 0. "
             "w_lm[u] is the coefficient of g_u on the m-th spherical harmonic of degree l, and "
             "μ_l the kernel's eigenvalue there. The parts of degree 1 add up to Σ v[u] x[u]. "
             "Then ‖f‖² = Σ ‖A⁺ᵀw_lm‖²/μ_l over l ≠ 1, plus the squared norm of v under the "
             "linear kernel with the same patch and pooling A, over k μ_1.",
         .addition =
             "The whole statement, which the paper does not make. The manual's page on real "
             "signals has the proof.",
         .tolerance = 1e-8},
    .two_controls = true,
    .sharp_length = 5,
    .sharp = "patch=3,kernel=series:1:1:1,pool=taps:1:2:4",
    .family = {.lengths = {5, 6},
               .depths = {1, 1},
               .kernels = {"linear poly:2 poly:3 series:1:2:0.5 series:0:1:0:2 exp:0.6 relu"},
               .patches = {"1 2 3 0:2"},
               .filters = "dirac global box:2 gauss:0.6 ckn:1 taps:1:2 taps:2:-1 taps:1:-1:3"},
    .check = check,
    .once = once,
};
