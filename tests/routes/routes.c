/* The two routes against each other and against dense least squares, on random architectures. */
#include "support.h"

#include <math.h>

static const ckn_arch *draw(int index, int *order)
{
    static const char *const upper[][2] = {{"linear", "linear"},   {"power:2", "linear"},
                                           {"linear", "power:2"},  {"power:3", "linear"},
                                           {"power:2", "power:2"}, {"power:4", "linear"}};
    const char *const *kernels = upper[index % CKN_LENGTH(upper)];
    const bool large = index % CKN_LENGTH(upper) > 2;
    const ckn_arch *arch =
        random_arch((ckn_family){.lengths = {2, large ? 4 : 6},
                                 .depths = {1 + (index % 6 > 0), 3},
                                 .kernels = {"linear", kernels[0], kernels[1]},
                                 .patches = {"1", large ? "1 2 0:2" : NULL, "1 2"}});
    *order = ckn_weights_order(ctx, arch);
    return arch;
}

/* x (x) ... (x) x, a signal a row */
static ckn_mat powers(ckn_signals x, int order)
{
    const ckn_mat out = ckn_mat_new(ctx, x.count, (int)pow(x.length, order));
    for (int i = 0; i < out.rows; i++) {
        ckn_mat power = ROW(1);
        for (int r = 0; r < order; r++)
            power = ckn_mat_kronecker(ctx, power, ckn_signal(x, i));
        ckn_mat_put(ctx, out, i, 0, ckn_mat_as_row(power));
    }
    return out;
}

/* B, from the explicit feature map: the least weights that give each feature are symmetric. */
typedef struct {
    ckn_mat b, symmetrise;
} dense_problem;

static dense_problem dense(const ckn_arch *arch, int order)
{
    const ckn_signals x = random_signals(90, ckn_arch_length(arch), 1);
    const ckn_mat design = powers(x, order);
    const ckn_mat inverse = ckn_pinv(ctx, design);
    return (dense_problem){ckn_mul(ctx, inverse, ckn_signals_mat(ckn_feature_map(ctx, arch, x))),
                           ckn_mul(ctx, inverse, design)};
}

static void check_against_dense(const ckn_arch *arch, ckn_answer answer, ckn_mat b, ckn_mat target)
{
    const ckn_norm norm = answer.norm;
    const ckn_svd svd = ckn_svd_of(ctx, b);
    const ckn_mat f = ckn_mul(ctx, ckn_svd_inverse(ctx, svd, ckn_rank(svd.values, 1e-9)), target);
    const double distance =
        ckn_mat_norm(ckn_mat_sum(ctx, ckn_mul(ctx, b, f), -1, target)) / ckn_mat_norm(target);
    cr_assert(norm.membership == (distance < 1e-8 ? CKN_INSIDE : CKN_OUTSIDE) &&
                  fabs(number(norm.distance) - distance) < 1e-8 && norm.nearest.digits >= 6,
              "%s at n = %d: %g for %g, %d digits. %s", line_of(arch), ckn_arch_length(arch),
              number(norm.distance), distance, norm.nearest.digits, norm.reason);
    NEAR(number(norm.nearest), ckn_mat_dot(f, f), 1e-7);
    SAME(ckn_mat_as_column(ckn_mat_transpose(ctx, norm.decomposition)), f, 1e-7);
    /* A point of the curve is the ridge solution with that error. */
    if (answer.curve.count < 5)
        return;
    const ckn_mat c = ckn_mul_tn(ctx, svd.left, target);
    double cost = 0;
    for (double low = -40, high = 40; high - low > 1e-11;) {
        const double rho = exp((low + high) / 2);
        double error = ckn_mat_dot(target, target) - ckn_mat_dot(c, c);
        cost = 0;
        for (int i = 0; i < c.rows; i++) {
            const double s = svd.values.data[i];
            error += pow(c.data[i] * rho / (s * s + rho), 2);
            cost += pow(c.data[i] * s / (s * s + rho), 2);
        }
        *(sqrt(error) > answer.curve.items[4].error * ckn_mat_norm(target) ? &high : &low) =
            log(rho);
    }
    NEAR(pow(10, answer.curve.items[4].high.log10_value), cost, 1e-6);
}

TEST(routes, agree_with_each_other_and_with_dense_least_squares)
{
    int judged = 0;
    for (int i = 0; i < cases(90); i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        int order = 0;
        const ckn_arch *arch = draw(i, &order);
        const dense_problem p = dense(arch, order);
        const ckn_mat values = ckn_singular_values(ctx, p.b);
        const bool clear =
            ckn_mat_max(values) > 1e-9 && ckn_rank(values, 1e-4) == ckn_rank(values, 1e-12);
        for (int member = 0; clear && member < 2; member++) {
            const ckn_mat noise = ckn_mat_random(ctx, rng, p.b.rows, 1, 1);
            const ckn_mat f = ckn_mat_random(ctx, rng, p.b.cols, 1, 1);
            const ckn_mat w = member ? ckn_mul(ctx, p.b, f) : noise;
            const ckn_answer answer = answer_for_weights(ctx, arch, w);
            const ckn_norm norm = answer.norm;
            check_against_dense(arch, answer, p.b, ckn_mul(ctx, p.symmetrise, w));

            const ckn_mat alphabet = {1, order + 1, (double[]){1, -1, 0, 2, -2}};
            const ckn_signals x = ckn_signals_enumerate(ctx, ckn_arch_length(arch), alphabet);
            const ckn_mat function =
                member ? ckn_mul(ctx, ckn_signals_mat(ckn_feature_map(ctx, arch, x)), f)
                       : ckn_mul(ctx, powers(x, order), w);
            const ckn_norm other = answer_for_values(ctx, arch, alphabet, function).norm;
            if (other.membership == CKN_UNDETERMINED)
                continue;
            judged++;
            cr_assert(other.membership == norm.membership, "%s: %s", line_of(arch), other.reason);
            if (other.membership != CKN_INSIDE)
                continue;
            NEAR(pow(10, other.log10_norm_squared), pow(10, norm.log10_norm_squared),
                 pow(10, -other.nearest.digits) + pow(10, -norm.nearest.digits) + 1e-11);
            SAME(
                ckn_mul_nt(ctx, ckn_gram(ctx, arch, CKN_GRAM_KERNEL, x, NULL), other.decomposition),
                function, 1e-6);
        }
        ckn_scope_end(ctx, scope);
    }
    cr_assert(judged > cases(160), "only %d cases were judged", judged);
}

/* Either has no digit, or all that it claims. */
static void check_complexity(const ckn_arch *arch, ckn_route route, double truth)
{
    const ckn_function *f =
        ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, "-1,1"), "x(0)-x(1)");
    const ckn_value found =
        ckn_norm_solve(ctx, arch, f, &(ckn_norm_options){.route = route})->complexity;
    if (found.relation != CKN_UNKNOWN)
        NEAR(number(found), truth, pow(10, -found.digits));
}

TEST(routes, the_complexity_has_no_more_digits_than_the_trace)
{
    static const ckn_route routes[] = {CKN_ROUTE_ENUMERATION, CKN_ROUTE_WINDOW, CKN_ROUTE_PRODUCTS};
    for (int i = 0; i < CKN_LENGTH(routes); i++) {
        /* On two samples the outer taps add up to nearly 0, and the filter is a multiple of a
         * shift. */
        for (int nines = 3; nines <= 13; nines += 5)
            check_complexity(arch_of(2, ckn_format(ctx, "kernel=exp:1,pool=taps:1:0:-0.%.*s", nines,
                                                   "9999999999999")),
                             routes[i], 8 / (1 - exp(-2)));

        /* The filter takes out the constant, which is nearly all of this kernel. */
        const double rate = 1 / 9e6;
        check_complexity(arch_of(3, "patch=3,kernel=exp:3000,pool=taps:1:-1"), routes[i],
                         4 * (1 + rate / 3));
    }
}
