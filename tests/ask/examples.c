/* Norms whose values are known. */
#include "support.h"

static ckn_answer weights(int n, const char *layers, const char *formula)
{
    const ckn_arch *arch = arch_of(n, layers);
    return answer_for_weights(ctx, arch,
                              ckn_formula_on_grid(ctx, formula, n, ckn_weights_order(ctx, arch)));
}

static ckn_answer function(const ckn_arch *arch, const char *formula, ckn_mat alphabet)
{
    const ckn_signals x = ckn_signals_enumerate(ctx, ckn_arch_length(arch), alphabet);
    return answer_for_values(ctx, arch, alphabet, ckn_formula_on_signals(ctx, formula, x));
}

static const ckn_answer *exactly(int n, const char *layers, const char *formula, int digits)
{
    const ckn_function *f =
        strstr(formula, "x(u)") || strstr(formula, "x(0)")
            ? ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, "-1,1"), formula)
            : ckn_function_of_weight_formula(ctx, formula);
    const ckn_norm_options options = {.digits = digits};
    const ckn_answer *answer = ckn_norm_solve(ctx, arch_of(n, layers), f, &options);
    cr_assert(answer, "%s", ckn_ctx_message(ctx));
    return answer;
}

static double inside(ckn_answer answer)
{
    cr_assert(answer.norm.membership == CKN_INSIDE, "%s %s", answer.norm.reason,
              ckn_ctx_message(ctx));
    return number(answer.norm.nearest);
}

static void outside(ckn_answer answer, const char *reason)
{
    cr_assert(answer.norm.membership == CKN_OUTSIDE && strstr(answer.norm.reason, reason), "%s",
              answer.norm.reason);
}

TEST(norm, matches_the_reference)
{
    const json_t *all = load_json("norms.json");
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *entry = json_array_get(all, i);
        const int n = (int)json_integer_value(json_object_get(entry, "length"));
        const ckn_arch *arch = arch_from_json(n, entry);
        const char *formula = json_string_value(json_object_get(entry, "weights"));
        const ckn_answer answer =
            formula ? *exactly(n, line_of(arch), formula, 0)
                    : function(arch, json_string_value(json_object_get(entry, "function")),
                               numbers_of(json_object_get(entry, "alphabet")));
        cr_assert(fabs(number(answer.norm.distance) -
                       json_number_value(json_object_get(entry, "distance"))) < 1e-8,
                  "case %zu", i);
        if (json_is_true(json_object_get(entry, "in_rkhs"))) {
            NEAR(inside(answer), json_number_value(json_object_get(entry, "norm_squared")), 1e-8);
            cr_assert(answer.norm.nearest.digits >= 8, "case %zu has %d digits", i,
                      answer.norm.nearest.digits);
        } else {
            outside(answer, "");
        }
    }
}

TEST(norm, carries_the_logarithm_past_overflow)
{
    /* The highest frequency, where two terms of Poisson's sum are equal, holds all but 1e-19. */
    for (int i = 0; i < 3; i++) {
        const double sigma = (const double[]){8.5, 9, 300}[i];
        const ckn_answer answer = weights(64, ckn_format(ctx, "pool=gauss:%g", sigma), "u==0");
        cr_assert(answer.norm.membership == CKN_INSIDE && answer.norm.nearest.digits >= 8);
        NEAR(answer.norm.nearest.log10_value, pow(M_PI * sigma, 2) / M_LN10 - log10(4 * 64), 1e-14);
    }
}

TEST(norm, gives_a_bound_where_rounding_hides_the_norm)
{
    const ckn_answer cleaned = weights(64, "pool=gauss:3", "1/(2+cos(2*pi*u/n))");
    cr_assert(cleaned.norm.squared.relation == CKN_AT_LEAST && isnan(inside(cleaned)));
    NEAR(number(cleaned.norm.squared), 25.03, 2e-4);
    cr_assert(cleaned.method.zeroed > 0 && cleaned.method.zeroed_matter);
    cr_assert(weights(4, "pool=gauss:3", "0.3+1e-19*cos(pi*u)").method.zeroed_matter);
    cr_assert(!weights(64, "pool=ckn:1", "cos(2*pi*u/n)").method.zeroed_matter);
    for (int k = 3; k < 32768; k = 3 * k + 7000) {
        const double gain =
            exp(-2 * pow(M_PI * 3 * k / 65536, 2)) + exp(-2 * pow(M_PI * 3 * (1 - k / 65536.0), 2));
        const ckn_norm norm =
            weights(65536, "pool=gauss:3", ckn_format(ctx, "cos(2*pi*%d*u/n)", k)).norm;
        NEAR(number(norm.squared), 32768 / (gain * gain), 1e-9);
    }
    cr_assert(inside(weights(6, "pool=box:2 patch=3,kernel=power:2",
                             "sin(u)*cos(v)-sin(v)*cos(u)")) == 0);
}

TEST(norm, keeps_its_digits_where_inverting_the_tensor_product_loses_all)
{
    const ckn_arch *arch = arch_of(32, "pool=gauss:2.5 kernel=power:2");
    const ckn_mat h = ckn_filter_values(ctx, arch->layers[0].pool, 32);
    const ckn_answer answer = answer_for_weights(ctx, arch, ckn_mul_tn(ctx, h, h));
    NEAR(inside(answer), 1, 1e-10);
    cr_assert(answer.norm.nearest.digits >= 7 && number(answer.norm.distance) < 1e-13);
}

TEST(norm, is_not_misled_by_a_gap_in_the_spectrum)
{
    NEAR(inside(function(arch_of(8, "patch=3,kernel=exp:0.6,pool=gauss:2.5"), "x(0)*x(1)",
                         ROW(-1, 1))),
         3.1206e25, 2e-5);
    const ckn_arch *inner = arch_of(8, "pool=gauss:3 patch=9,kernel=power:2");
    NEAR(inside(function(inner, "x(0)*x(1)", ROW(-1, 1))), 1.37531368085e73, 1e-10);
    NEAR(inside(weights(8, line_of(inner), "(u==0)*(v==1)")), 1.37531368085e73, 1e-10);
    cr_assert(
        function(arch_of(4, "patch=2,kernel=exp:1e4"), "x(0)*x(1)", ROW(-1, 1)).norm.membership !=
        CKN_OUTSIDE);
    /* Members are homogeneous, so they cannot tell (1, 0, 0) from a multiple of it. */
    outside(function(arch_of(3, "patch=2,kernel=exp"), "x(0)>0.5&&x(0)<1.0000001",
                     ROW(0, 1, 1.0000002)),
            "");
    NEAR(inside(weights(8, "pool=taps:1:1.0000000000000002", "u==0")), 1 / (8 * 4e-32), 1e-10);
}

TEST(norm, is_not_misled_by_taps_that_cancel)
{
    /* Every difference of samples is in the space, behind gains of 1e-12 and less. */
    const char *layers = "pool=gauss:5 pool=taps:1:-1 patch=4,kernel=power:2";
    const double highest = 4 / pow(4 * exp(-M_PI * M_PI * 25 / 2), 4);
    NEAR(inside(weights(4, layers, "cos(pi*u)*cos(pi*v)")), highest, 1e-10);
    NEAR(inside(function(arch_of(4, layers), "(x(0)-x(1))^2", ROW(-1, 0, 1))), highest / 16, 1e-10);
}

TEST(norm, keeps_odd_terms_under_an_even_kernel_above_a_mixed_one)
{
    NEAR(inside(*exactly(3, "patch=2,kernel=exp kernel=poly:2", "x(u)", 20)), 3.00004483668567,
         1e-13);
    outside(*exactly(3, "patch=2,kernel=power:3 kernel=poly:2", "x(u)", 20), "degree");
}

TEST(norm, does_not_lose_a_term_under_rounding_level)
{
    const char *deep = "pool=gauss:1.5:2 patch=3,kernel=power:2,pool=gauss:3 kernel=power:2 "
                       "patch=2,pool=gauss:0.7";
    NEAR(inside(*exactly(2, deep, "1+1e-20*(u1+u2+u3+u4==1)", 0)), 164622.0601544787, 1e-12);
    outside(*exactly(16, "patch=3,kernel=exp", "x(u)+1e-10*1e-10*x(u)*x(u+5)", 0), "x[u+5]");

    const char *strided = "pool=dirac patch=3,kernel=power:2,pool=gauss:1.8,stride=2";
    const ckn_answer tied = *exactly(8, strided, "(u==v)*(3-2e-14*cos(pi*u))", 0);
    NEAR(inside(tied), 53.99999894558618, 1e-12);

    const ckn_answer even = *exactly(3, "patch=2,kernel=poly:2,pool=gauss:20,stride=3",
                                     "sum(x(u)+1e-20*x(0)*x(1) for u)", 0);
    NEAR(even.norm.nearest.log10_value, log10(9e-40), 1e-12);

    const char *faint = "(u==v)*2+(dist(u,v)==1)+1e-2000*(mod(v-u,n)==7)";
    const ckn_answer *answer = exactly(16, "pool=box:2 patch=3,kernel=power:2", faint, 10);
    outside(*answer, "never bring together");
    NEAR(answer->norm.distance.log10_value, -2000 - log10(12) / 2, 1e-12);
}

TEST(norm, says_why_a_function_is_outside)
{
    outside(weights(12, "pool=box:3", "u==0"), "zero at frequency 4");
    outside(weights(12, "pool=taps:1:2:1", "cos(pi*u)"), "zero at frequency 6");
    outside(weights(12, "pool=ckn:1,stride=2", "u==0"), "aliasing by the stride 2");
    outside(weights(16, "pool=box:2 patch=3,kernel=power:2", "dist(u,v)==6"),
            "distance 6, beyond the reach of patch and filter, which is 3");
    outside(weights(16, "pool=box:3 kernel=power:2", "u==v"), "relative positions");
    const ckn_answer nearest = weights(4, "pool=box:2", "1+cos(pi*u)");
    NEAR(pow(10, nearest.norm.nearest.log10_value), 4, 1e-13);
    NEAR(number(nearest.norm.distance), sqrt(0.5), 1e-14);
    const ckn_answer orthogonal[] = {function(arch_of(4, ""), "1", ROW(-1, 1)),
                                     weights(6, "pool=box:2,stride=2", "(u==1)-(u==2)")};
    for (int i = 0; i < CKN_LENGTH(orthogonal); i++)
        cr_assert(number(orthogonal[i].norm.distance) > 1 - 1e-14 &&
                  orthogonal[i].norm.nearest.digits > 0 &&
                  isinf(orthogonal[i].norm.nearest.log10_value));
    const ckn_answer bound = weights(12, "patch=3,pool=box:3", "u==0");
    cr_assert(bound.method.relation == CKN_AT_MOST && bound.norm.membership == CKN_UNDETERMINED &&
              strstr(bound.norm.reason, "on an alphabet"));
}

TEST(norm, says_where_the_cost_lies)
{
    const char *layers = "pool=dirac patch=3,kernel=power:2";
    const ckn_answer answer = weights(6, layers, "(mod(v-u,n)==1)+(mod(v-u,n)==2)*cos(pi*u)");
    const ckn_answer same =
        function(arch_of(6, layers), "x(u)*x(u+1)+cos(pi*u)*x(u)*x(u+2)", ROW(-1, 0, 1));
    for (int route = 0; route < 2; route++) {
        SAME(ckn_mat_as_row((route ? same : answer).shares.by_distance),
             ROW(0, 0, 1, 1.0 / 3, 2, 2.0 / 3), 1e-10);
        SAME(ckn_mat_as_row(
                 ckn_mat_block(ctx, (route ? same : answer).shares.by_frequency, 0, 1, 4, 1)),
             ROW(1.0 / 3, 0, 0, 2.0 / 3), 1e-10);
    }
}

TEST(norm, curve_of_one_frequency_is_a_parabola)
{
    const ckn_answer answer = weights(16, "pool=gauss:2", "cos(2*pi*5*u/n)");
    cr_assert(answer.curve.count > 10);
    for (int i = 0; i < answer.curve.count; i++)
        NEAR(pow(10, answer.curve.items[i].high.log10_value),
             inside(answer) * pow(1 - answer.curve.items[i].error, 2), 1e-8);
}

TEST(norm, refuses_what_is_past_its_limits)
{
    REFUSED(weights(2049, "pool=dirac kernel=power:2", "1"), "at most 2048");
    REFUSED(weights(25, "pool=dirac kernel=power:2 kernel=power:2", "1"), "at most 24");
    REFUSED(weights(4, "pool=dirac kernel=power:5", "1"), "order 5");
    REFUSED(weights(4, "pool=dirac kernel=exp", "1"), "function of the samples");
    REFUSED(function(arch_of(14, ""), "x(0)", ROW(-1, 1)), "at most 13");
    REFUSED(answer_for_weights(ctx, arch_of(2, ""), ROW(1, NAN)), "NaN");
}

TEST(norm, keeps_the_rounding_level_of_a_long_signal_low)
{
    outside(weights(4096, "pool=box:2", "1+5e-11*cos(pi*u)"), "zero at frequency 2048");
}
