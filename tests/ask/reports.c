/* What comes with a norm, against the norm itself and against other routes. */
#include "support.h"

static const ckn_answer *solve(const ckn_arch *arch, const char *alphabet, const char *formula,
                               ckn_norm_options options)
{
    const ckn_function *f =
        alphabet ? ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, alphabet), formula)
                 : ckn_function_of_weight_formula(ctx, formula);
    const ckn_answer *answer = ckn_norm_solve(ctx, arch, f, &options);
    cr_assert(answer, "%s", ckn_ctx_message(ctx));
    return answer;
}

/* Three letters determine a quadratic form, and the two distances sit at different frequencies. */
TEST(reports, the_cost_by_distance_is_the_same_for_a_function_and_its_weights)
{
    const ckn_arch *arch = arch_of(6, "pool=dirac patch=3,kernel=power:2,pool=taps:3:1");
    const ckn_mat by_weights =
        solve(arch, NULL, "(mod(v-u,n)==1)+cos(pi*u)*(mod(v-u,n)==2)", (ckn_norm_options){0})
            ->shares.by_distance;
    cr_assert(by_weights.rows >= 2);
    for (ckn_route route = CKN_ROUTE_WINDOW; route <= CKN_ROUTE_ENUMERATION; route++)
        SAME(solve(arch, "-1,0,1", "x(u)*x(u+1)+cos(pi*u)*x(u)*x(u+2)",
                   (ckn_norm_options){.route = route})
                 ->shares.by_distance,
             by_weights, 1e-9);
}

TEST(reports, the_curve_ends_at_the_norm_whatever_the_size_of_the_letters)
{
    const ckn_arch *arch = arch_of(6, "patch=2,kernel=exp,pool=taps:300:100");
    const ckn_answer answer =
        *solve(arch, "-50,70", "x(0)*x(1)", (ckn_norm_options){.curve = true});
    const ckn_norm norm = answer.norm;
    cr_assert(norm.membership == CKN_INSIDE && answer.curve.count > 0);
    cr_assert(fabs(answer.curve.items[answer.curve.count - 1].high.log10_value -
                   norm.log10_norm_squared) < 1e-4);
}

TEST(reports, the_complexity_under_a_deep_tangent_kernel_has_its_trace)
{
    const ckn_arch *arch = arch_of(6, "patch=2,kernel=relu,pool=taps:2:1 patch=2,kernel=relu");
    const ckn_signals x = ckn_signals_enumerate(ctx, 6, ROW(-1, 1));
    const double mean = ckn_mat_trace(ckn_gram(ctx, arch, CKN_GRAM_TANGENT, x, NULL)) / x.count;
    const ckn_answer *answer =
        solve(arch, "-1,1", "x(u)*x(u+1)",
              (ckn_norm_options){.kind = CKN_GRAM_TANGENT, .route = CKN_ROUTE_WINDOW});
    NEAR(pow(10, answer->complexity.log10_value - answer->norm.log10_norm_squared), mean, 1e-7);
}
