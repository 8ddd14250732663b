/* What an answer allows for: rounded numbers, hidden modes, cancellation and slow formulas. */
#include "routes/sampling/sample.h"
#include "routes/window/word_kernel.h"
#include "solve/approximation.h"
#include "support.h"

#include <math.h>

/* Global pooling holds only constant weights, so these lie at the distance sin(angle). */
static ckn_mat weights_at(double angle)
{
    const double mean = cos(angle);
    const double wave = sin(angle);
    return ckn_mat_copy(ctx, ROW(mean + wave, mean - wave));
}

TEST(allowances, a_distance_has_only_the_digits_that_every_unrounded_function_shares)
{
    const double rounding = 1e-6;
    const ckn_arch *arch = arch_of(2, "pool=global");
    for (int step = 1; step < 16; step++) {
        const double angle = 0.1 * step;
        const ckn_function *f =
            ckn_function_rounded(ctx, ckn_function_of_weights(ctx, weights_at(angle)), rounding);
        const ckn_value distance = ckn_norm_solve(ctx, arch, f, NULL)->norm.distance;

        cr_assert_geq(distance.digits, 4);
        NEAR(number(distance), sin(angle + rounding), pow(10, -distance.digits));
        NEAR(number(distance), sin(angle - rounding), pow(10, -distance.digits));
    }
}

/* One mode of size 1 leaves the error 1/2 at the penalty 1, for the squared norm 1/4. */
TEST(allowances, a_price_needs_a_penalty_well_above_the_hidden_modes)
{
    ckn_mode mode = {.energy = 1};
    ckn_ridge ridge = {.count = 1, .modes = &mode, .relation = CKN_EXACT};

    ridge.log_unresolved = -log(12);
    const ckn_value price = ckn_price_of_error(&ridge, 0.5).high;
    NEAR(number(price), 0.25, 1e-9);
    cr_assert_eq(price.digits, 2);

    ridge.log_unresolved = -log(8);
    cr_assert(!ckn_is_known(ckn_price_of_error(&ridge, 0.5).high));
}

TEST(allowances, every_coefficient_under_rounding_counts_as_zeroed_where_they_matter)
{
    enum { N = 24, USED = 2 };
    const ckn_function *f = ckn_function_of_weight_formula(ctx, "cos(2*pi*u/n)");
    const ckn_answer *answer = ckn_norm_solve(ctx, arch_of(N, "pool=gauss:3"), f,
                                              &(ckn_norm_options){.only_float64 = true});
    cr_assert(answer->method.zeroed_matter);
    cr_assert_eq(answer->method.zeroed, N - USED);
}

static ckn_value on_real_signals(const char *formula)
{
    const ckn_function *f = ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, "real"), formula);
    return ckn_norm_solve(ctx, arch_of(8, "patch=3,kernel=exp"), f, NULL)->norm.squared;
}

/* The first precision cannot tell the second part's direction from the first's. */
TEST(allowances, harmonics_keep_what_nearly_equal_parts_leave)
{
    const ckn_value whole = on_real_signals("x(u)*x(u+2)/norm(x(u..u+2))");
    const ckn_value left = on_real_signals("x(u)*x(u+1)/norm(x(u..u+2)) - "
                                           "(x(u)*x(u+1) + 1e-60*x(u)*x(u+2))/norm(x(u..u+2))");
    cr_assert_eq(left.relation, CKN_EXACT);
    NEAR(number(left), 1e-120 * number(whole), 1e-9);
}

/* All of a table's rounding may fall on the one word that every signal has. */
TEST(allowances, a_sample_of_a_rounded_table_allows_for_its_worst_word)
{
    enum { SIGNALS = 9 };
    const double rounding = 1e-3;
    const ckn_mat table = ROW(0.1, -0.7, 0.3, 1.9);
    ckn_function *f = ckn_function_new(ctx, ckn_alphabet_parse(ctx, "-1,1"));
    ckn_function_add(ctx, f, 2, (const int[]){0, 1}, table);

    const ckn_sampler sampler = ckn_sampler_of(ctx, ckn_function_rounded(ctx, f, rounding), 6);
    NEAR(ckn_sample_draw(ctx, rng, &sampler, SIGNALS).error,
         sqrt(SIGNALS) * rounding * ckn_mat_norm(table), 1e-9);
}

static double cost_of(int n)
{
    const ckn_function *f =
        ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, "real"), "sum(tanh(x(u)*x(j)) for j)");
    const ckn_sampler sampler = ckn_sampler_of(ctx, f, n);
    return ckn_sampling_cost_of_f(&sampler);
}

TEST(allowances, the_budget_of_sampling_counts_a_formulas_steps)
{
    NEAR(cost_of(200), 4 * cost_of(100), 0.02);
}

/* On signs, x[u] - x[u + 1] / 2 has the mean square 5/4, and 9/4 if nothing cancels. */
TEST(allowances, a_windows_cancellation_counts_every_entry_of_a_patch)
{
    const ckn_arch *arch = arch_of(8, "pool=taps:1:-0.5 patch=3,kernel=power:2");
    const ckn_alphabet *signs = ckn_alphabet_parse(ctx, "-1,1");
    const ckn_window *window = ckn_window_of(ctx, arch, signs, CKN_GRAM_KERNEL);
    NEAR(ckn_word_kernel_of(ctx, window, arch, ckn_alphabet_letters(signs)).cancellation, 9.0 / 5,
         1e-13);
}

TEST(allowances, balls_judge_a_residual_against_the_size_of_f)
{
    static const char *const scales[] = {"1e-200", "1", "1e200"};
    for (int i = 0; i < CKN_LENGTH(scales); i++) {
        const ckn_function *f =
            ckn_function_of_weight_formula(ctx, ckn_format(ctx, "%s*(1+1e-60*(-1)^u)", scales[i]));
        const ckn_norm norm =
            ckn_norm_solve(ctx, arch_of(4, "pool=box:2"), f, &(ckn_norm_options){.digits = 10})
                ->norm;
        cr_assert_eq(norm.membership, CKN_OUTSIDE);
        NEAR(number(norm.distance), 1e-60, 1e-9);
    }
}

TEST(allowances, a_terms_share_in_balls_sums_the_frequencies_that_a_stride_aliases)
{
    const ckn_arch *arch = arch_of(8, "patch=3,kernel=exp,stride=2");
    const ckn_function *f = ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, "-1,1"),
                                                    "x(0)*x(1) + 3*x(1)*x(2) + 2*x(2)");
    const ckn_answer *rough =
        ckn_norm_solve(ctx, arch, f, &(ckn_norm_options){.only_float64 = true});
    const ckn_answer *precise = ckn_norm_solve(ctx, arch, f, &(ckn_norm_options){.digits = 20});
    cr_assert_eq(rough->shares.by_degree.rows, 2);
    SAME(precise->shares.by_degree, rough->shares.by_degree, 1e-9);
}
