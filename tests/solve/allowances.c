/* What an answer allows for: rounded numbers, hidden modes, zeroed coefficients and slow formulas.
 */
#include "routes/sampling/sample.h"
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
