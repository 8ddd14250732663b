/* Decompositions against the explicit feature map and dense least squares. */
#include "solve/value.h"
#include "support.h"

static const ckn_norm_options WITH_F = {.decomposition = true};

/* Asymmetric filters, gapped patches, strides, linear layers and every order. */
static const struct {
    int length;
    const char *layers;
} CASES[] = {
    {6, "pool=taps:1:0.5:-0.2,stride=2"},
    {6, "pool=box:2 patch=0:2,pool=taps:1:0.3,stride=3"},
    {7, "pool=taps:0.2:1:0.5 patch=0:1:3,kernel=power:2,pool=taps:1:0.4"},
    {8, "pool=taps:1:0.5,stride=2 patch=-1:2,kernel=power:2,pool=taps:0.3:1:-0.6,stride=2"},
    {6, "pool=box:2 patch=2,kernel=power:2,pool=box:2 patch=0:1,pool=taps:1:2,stride=2"},
    {6, "pool=taps:1:0.5 patch=0:2,pool=taps:2:1,stride=2 patch=2,kernel=power:2,pool=global"},
    /* A pair of opposite samples has half the period, which the stride does not divide. */
    {6, "pool=taps:1:0.3 patch=0:1:3:4,kernel=power:2,pool=taps:1:0.5,stride=2"},
    {5, "pool=taps:1:0.3 patch=0:2,kernel=power:3,pool=taps:1:0.5"},
    {4,
     "pool=taps:1:0.3 patch=2,kernel=power:2,pool=taps:1:-0.4 patch=0:1,kernel=power:2,stride=2"},
};

/* A signal a row, laid out as a decomposition. */
static ckn_mat features_of(const ckn_arch *arch, ckn_signals x)
{
    const ckn_signals y = ckn_feature_map(ctx, arch, x);
    const ckn_mat rows = ckn_mat_new(ctx, y.count, y.length * y.channels);
    for (int i = 0; i < rows.rows; i++)
        ckn_mat_put(ctx, rows, i, 0, ckn_mat_as_row(ckn_mat_transpose(ctx, ckn_signal(y, i))));
    return rows;
}

static ckn_mat random_decomposition(const ckn_arch *arch)
{
    const ckn_signals y = ckn_feature_map(ctx, arch, random_signals(1, ckn_arch_length(arch), 1));
    return ckn_mat_random(ctx, rng, y.channels, y.length, 1);
}

static ckn_mat sum_of_rows(ckn_mat rows)
{
    const ckn_mat sum = ckn_mat_new(ctx, 1, rows.cols);
    for (int i = 0; i < rows.rows; i++)
        ckn_mat_add(ctx, sum, 1, ckn_mat_rows(rows, i, 1));
    return sum;
}

static const ckn_answer *least_of(const ckn_arch *arch, ckn_mat f, int digits)
{
    const ckn_norm_options options = {.digits = digits, .decomposition = true};
    const ckn_answer *answer =
        ckn_norm_solve(ctx, arch, ckn_function_of_decomposition(ctx, f), &options);
    cr_assert(answer, "%s", ckn_ctx_message(ctx));
    return answer;
}

TEST(decomposition, terms_are_the_polynomials_of_the_channels)
{
    for (int i = 0; i < CKN_LENGTH(CASES); i++) {
        const ckn_arch *arch = arch_of(CASES[i].length, CASES[i].layers);
        const ckn_mat f = random_decomposition(arch);
        const ckn_mat terms = ckn_decomposition_terms(ctx, arch, f);
        const ckn_signals x = random_signals(1, CASES[i].length, 1);
        const ckn_mat psi = ckn_mat_reshape(features_of(arch, x), f.rows, f.cols);
        ckn_mat power = ROW(1);
        for (int r = 0; r < ckn_weights_order(ctx, arch); r++)
            power = ckn_mat_kronecker(ctx, power, ckn_signal(x, 0));

        const ckn_mat values = ckn_mat_new(ctx, f.rows, 1);
        for (int c = 0; c < f.rows; c++)
            values.data[c] = ckn_mat_dot(ckn_mat_rows(f, c, 1), ckn_mat_rows(psi, c, 1));
        SAME(ckn_mul(ctx, terms, power), values, 1e-12);
    }
}

TEST(decomposition, a_row_pairs_with_e_alpha_of_its_negated_offsets)
{
    const ckn_arch *arch = arch_of(5, "pool=taps:1:0.3 patch=0:2,kernel=power:2,pool=taps:1:-0.4 "
                                      "patch=0:1,kernel=power:2,pool=taps:0.5:1");
    const ckn_mat f = random_decomposition(arch);
    const ckn_mat terms = ckn_decomposition_terms(ctx, arch, f);
    const ckn_mat offsets = ckn_channel_offsets(ctx, arch);
    const ckn_op *pools[3];
    for (int l = 0; l < 3; l++)
        pools[l] = ckn_layer_pool(ctx, ckn_arch_layer(arch, l));
    cr_assert(offsets.rows == 64 && offsets.cols == 6);

    for (int c = 0; c < offsets.rows; c++) {
        int alpha[6];
        for (int i = 0; i < 6; i++)
            alpha[i] = -(int)CKN_AT(offsets, c, i);
        const ckn_mat g = ckn_op_apply(ctx, ckn_op_nested_interaction(ctx, pools, alpha),
                                       ckn_mat_as_column(ckn_mat_rows(f, c, 1)));
        SAME(ckn_mat_rows(terms, c, 1), ckn_mat_as_row(g), 1e-13);
    }
}

TEST(decomposition, the_least_is_the_projection_on_the_span_of_the_features)
{
    for (int i = 0; i < CKN_LENGTH(CASES); i++) {
        const ckn_arch *arch = arch_of(CASES[i].length, CASES[i].layers);
        const ckn_mat f = random_decomposition(arch);
        const ckn_mat psi = features_of(arch, random_signals(90, CASES[i].length, 1));
        const ckn_mat least =
            ckn_mul(ctx, ckn_pinv(ctx, psi), ckn_mul(ctx, psi, ckn_mat_as_column(f)));

        for (int digits = 0; digits <= 20; digits += 20) {
            const ckn_norm norm = least_of(arch, f, digits)->norm;
            cr_assert(norm.membership == CKN_INSIDE, "%s: %s", CASES[i].layers, norm.reason);
            NEAR(pow(10, norm.log10_norm_squared), ckn_mat_dot(least, least), 1e-9);
            SAME(ckn_mat_as_column(norm.decomposition), least, 1e-8);
        }
    }
}

/* Invertible filters change neither which F give the function 0, nor so the least penalty. */
TEST(decomposition, smoothing_does_not_change_the_least_penalty)
{
    static const char *const widths[] = {"dirac", "gauss:1", "gauss:2", "gauss:3", "gauss:5"};
    const ckn_arch *plain = arch_of(12, "pool=dirac patch=0:1:3,kernel=power:2");
    const ckn_mat f = random_decomposition(plain);
    const double expected = least_of(plain, f, 0)->norm.log10_norm_squared;
    for (int i = 0; i < CKN_LENGTH(widths); i++)
        for (int j = 0; j < CKN_LENGTH(widths); j++) {
            const char *layers =
                ckn_format(ctx, "pool=%s patch=0:1:3,kernel=power:2,pool=%s", widths[i], widths[j]);
            const ckn_norm norm = least_of(arch_of(12, layers), f, 0)->norm;
            cr_assert(norm.membership == CKN_INSIDE && norm.nearest.digits >= 6 &&
                          !ckn_is_bound(norm.squared),
                      "%s: %s", layers, norm.reason);
            cr_expect(fabs(norm.log10_norm_squared - expected) * M_LN10 <=
                          pow(10, -ckn_min(norm.nearest.digits, 12)),
                      "%s", layers);
        }
}

/* The highest frequency alone: a wide Gaussian all but removes it, and box:2 does remove it. */
TEST(decomposition, a_faint_function_is_not_taken_for_zero)
{
    for (int exponent = -100; exponent <= 100; exponent += 100) {
        const ckn_mat f =
            ckn_mat_scaled(ctx, pow(10, exponent), ckn_formula_on_grid(ctx, "(-1)^u", 12, 1));
        const ckn_norm faint = least_of(arch_of(12, "pool=gauss:5"), f, 0)->norm;
        const ckn_norm none = least_of(arch_of(12, "pool=box:2"), f, 0)->norm;
        cr_assert(faint.nearest.digits >= 9 && none.nearest.digits >= 9);
        NEAR(faint.log10_norm_squared - 2 * exponent, log10(12), 1e-9);
        cr_expect(isinf(none.log10_norm_squared));
    }

    const ckn_arch *pairs = arch_of(2, "pool=dirac patch=2,kernel=power:2");
    const ckn_mat opposed = ckn_mat_reshape(ROW(0, 0, 1, 1, -1, -1, 0, 0), 4, 2);
    const ckn_function *squares = ckn_function_of_weight_formula(ctx, "u==v");
    cr_expect(ckn_price_of(ctx, pairs, opposed, squares, NULL)->match == CKN_MATCH_NO);
}

TEST(decomposition, is_compared_with_weights)
{
    for (int i = 0; i < CKN_LENGTH(CASES); i++) {
        const ckn_arch *arch = arch_of(CASES[i].length, CASES[i].layers);
        const ckn_mat f = random_decomposition(arch);
        const ckn_function *w =
            ckn_function_of_weights(ctx, sum_of_rows(ckn_decomposition_terms(ctx, arch, f)));
        const ckn_answer *least = ckn_norm_solve(ctx, arch, w, &WITH_F);
        const ckn_price *own = ckn_price_of(ctx, arch, f, w, least);
        cr_assert(own && own->match == CKN_MATCH_YES && own->mismatch < 1e-13);
        NEAR(own->penalty, pow(ckn_mat_norm(f), 2), 1e-14);
        cr_expect(ckn_price_of(ctx, arch, least->norm.decomposition, w, least)->match ==
                  CKN_MATCH_YES);

        const ckn_price *other = ckn_price_of(ctx, arch, ckn_mat_scaled(ctx, 1.25, f), w, least);
        cr_expect(other->match == CKN_MATCH_NO);
        NEAR(other->mismatch, 0.2, 1e-12);
    }
}

TEST(decomposition, rounding_is_not_taken_for_agreement)
{
    const ckn_arch *arch = arch_of(64, "pool=gauss:3");
    const ckn_function *delta = ckn_function_of_weight_formula(ctx, "u==0");
    const ckn_answer *least = ckn_norm_solve(ctx, arch, delta, &WITH_F);
    const ckn_mat huge = least->norm.decomposition;
    cr_expect(ckn_price_of(ctx, arch, huge, delta, least)->match == CKN_MATCH_UNDETERMINED);
    REFUSED(ckn_decomposition_terms(ctx, arch, huge), "hides their sum");

    const char *smooth = "1/(2+cos(2*pi*u/n))";
    const ckn_function *exact = ckn_function_of_weight_formula(ctx, smooth);
    const ckn_function *cut = ckn_function_of_weight_formula(
        ctx, "(1+2*sum((sqrt(3)-2)^k*cos(2*pi*k*u/n) for k in 1..22))/sqrt(3)");
    const ckn_mat cleaned =
        ckn_norm_solve(ctx, arch, cut, &(ckn_norm_options){.decomposition = true})
            ->norm.decomposition;
    const ckn_price *cheap =
        ckn_price_of(ctx, arch, cleaned, exact, ckn_norm_solve(ctx, arch, exact, NULL));
    cr_expect(cheap->match == CKN_MATCH_NO && cheap->mismatch < 1e-12);
}

TEST(decomposition, refusals)
{
    const ckn_arch *arch = arch_of(6, "pool=dirac patch=2,kernel=power:2");
    const ckn_mat f = random_decomposition(arch);
    const ckn_function *signs =
        ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, "-1,1"), "x(0)");
    REFUSED(ckn_price_of(ctx, arch, ckn_mat_transpose(ctx, f), NULL, NULL), "transpose it");
    REFUSED(ckn_price_of(ctx, arch, f, signs, NULL), "give weights");
    REFUSED(ckn_decomposition_terms(ctx, arch, ROW(1, 2)), "takes 4 by 6");
    REFUSED(ckn_decomposition_terms(ctx, NULL, f), "architecture");
    REFUSED(ckn_function_of_decomposition(ctx, ROW(1, NAN)), "NaN");
    REFUSED(ckn_function_of_decomposition(ctx, (ckn_mat){0}), "decomposition");

    const ckn_arch *wide = arch_of(2048, "pool=dirac patch=23,kernel=power:2,pool=global");
    const ckn_arch *large = arch_of(2048, "pool=dirac patch=2,kernel=power:2,pool=global");
    REFUSED(ckn_decomposition_terms(ctx, wide, ckn_mat_new(ctx, 23 * 23, 1)), "in one array");
    ckn_ctx_limit_memory(ctx, 1e8);
    REFUSED(ckn_decomposition_terms(ctx, large, ROW(1, 2, 3, 4)), "smaller patches");
}

TEST(decomposition, calls_keep_only_their_results)
{
    enum { N = 32, SLACK = 1024 };
    const ckn_arch *arch = arch_of(N, "pool=gauss:1 patch=2,kernel=power:2");
    const ckn_mat f = random_decomposition(arch);
    const ckn_function *w = ckn_function_of_weight_formula(ctx, "u==v");
    const double before = ckn_bytes_held(ctx);
    ckn_price_of(ctx, arch, f, w, NULL);
    ckn_decomposition_terms(ctx, arch, f);
    cr_expect(ckn_bytes_held(ctx) - before <= 4.0 * N * N * sizeof(double) + SLACK);
}

TEST(decomposition, survives_the_failure_of_any_allocation)
{
    const ckn_arch *arch = arch_of(4, "pool=taps:1:2 patch=2,kernel=power:2,pool=box:2,stride=2");
    const ckn_mat f = random_decomposition(arch);
    const ckn_norm_options precise = {.digits = 5};
    long allocations = 0;
    for (ckn_status status = CKN_ERR_LIMIT; status != CKN_OK; allocations++) {
        ckn_ctx *c = ckn_ctx_new();
        ckn_ctx_set_threads(c, 1);
        ckn_ctx_starve(c, allocations);
        ckn_channel_offsets(c, arch);
        ckn_decomposition_terms(c, arch, f);
        ckn_price_of(c, arch, f, ckn_function_of_weight_formula(c, "u==v"), NULL);
        ckn_norm_solve(c, arch, ckn_function_of_decomposition(c, f), &precise);
        status = ckn_ctx_status(c);
        cr_assert(status == CKN_OK || status == CKN_ERR_LIMIT, "%s", ckn_ctx_message(c));
        ckn_ctx_free(c);
    }
    cr_assert(allocations > 100);
}
