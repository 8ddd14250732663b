#include "base/text.h"
#include "kernel/ball_kernel.h"
#include "support.h"

#define R3 "norm(x(u..u+2))"
static const char EXP3[] = "patch=3,kernel=exp,pool=gauss:1";

static const ckn_answer *solve(const ckn_arch *arch, const char *alphabet, const char *formula,
                               ckn_norm_options options)
{
    return ckn_norm_solve(ctx, arch,
                          ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, alphabet), formula),
                          &options);
}

static const ckn_answer *on_reals(const ckn_arch *arch, const char *formula, int digits)
{
    const ckn_norm_options options = {
        .route = CKN_ROUTE_HARMONICS, .digits = digits, .curve = true};
    return solve(arch, "real", formula, options);
}

static const ckn_answer *real(int length, const char *layer, const char *formula)
{
    const ckn_answer *answer = on_reals(arch_of(length, layer), formula, 0);
    cr_assert(answer, "%s: %s", formula, ckn_ctx_message(ctx));
    return answer;
}

static double value(const ckn_answer *answer)
{
    return number(answer->norm.nearest);
}

static double up_to(const ckn_answer *answer, int degree)
{
    cr_assert(degree < answer->harmonics->degrees);
    return pow(10, answer->harmonics->up_to_degree[degree].squared.log10_value);
}

TEST(harmonics, match_the_references)
{
    const json_t *all = load_json("real.json");
    cr_assert(json_array_size(all) == 13);
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *c = json_array_get(all, i);
        const json_t *inside = json_object_get(c, "in_rkhs");
        const ckn_answer *answer =
            solve(arch_from_json((int)json_integer_value(json_object_get(c, "length")), c), "real",
                  json_string_value(json_object_get(c, "function")), (ckn_norm_options){0});
        cr_assert(answer && answer->method.route == CKN_ROUTE_HARMONICS);
        cr_assert(answer->norm.membership == (json_is_null(inside)   ? CKN_UNDETERMINED
                                              : json_is_true(inside) ? CKN_INSIDE
                                                                     : CKN_OUTSIDE));
        if (json_is_true(inside))
            NEAR(value(answer), json_number_value(json_object_get(c, "norm_squared")), 1e-9);

        static const int degrees[] = {2, 5, 9};
        for (int d = 0; json_is_null(inside) && d < CKN_LENGTH(degrees); d++)
            NEAR(up_to(answer, degrees[d]),
                 json_number_value(json_object_get(json_object_get(c, "up_to_degree"),
                                                   ckn_format(ctx, "%d", degrees[d]))),
                 1e-9);
    }
}

TEST(harmonics, have_the_eigenvalues_of_float64_in_balls)
{
    enum { DEGREES = 20 };
    static const char *const kernels[] = {"linear",  "poly:4",   "series:1:0:2:3", "relu",
                                          "exp:0.6", "exp:0.02", "exp:50"};
    for (int i = 0; i < CKN_LENGTH(kernels); i++)
        for (int d = 1; d <= 6; d++) {
            const ckn_kernel *kernel = ckn_kernel_parse(ctx, kernels[i]);
            const ckn_mat plain = ckn_kernel_spectrum(ctx, kernel, d, d == 1 ? 2 : DEGREES);
            arb_srcptr balls = ckn_ball_kernel_spectrum(ctx, kernel, d, 0, plain.rows - 1, 128);
            for (int l = 0; l < plain.rows; l++) {
                NEAR(ckn_ball_value(balls + l), CKN_AT(plain, l, 0), 1e-10);
                cr_assert(arb_rel_accuracy_bits(balls + l) > 80);
            }
        }
}

static const char *patch_norm(ckn_patch patch)
{
    ckn_text text = ckn_text_new(ctx);
    for (int v = 0; v < patch.size; v++)
        ckn_text_add(&text, ",x(u%+d)", patch.offsets[v]);
    return ckn_format(ctx, "norm(0%s)", text.data);
}

/* A product of random linear forms, over the power of the norm that leaves the degree 1. */
static const char *random_body(ckn_patch patch, int degree)
{
    ckn_text text = ckn_text_new(ctx);
    for (int factor = 0; factor < degree; factor++) {
        ckn_text_add(&text, "(");
        for (int v = 0; v < patch.size; v++)
            ckn_text_add(&text, "%+.1f*x(u%+d)", ckn_rng_uniform(rng, -2, 2), patch.offsets[v]);
        ckn_text_add(&text, ")*");
    }
    return ckn_format(ctx, "%s%s^(%d)", text.data, patch_norm(patch), 1 - degree);
}

/* With `hidden`, each body b is written as max(b, b), whose form proves nothing. */
typedef struct {
    const char *plain, *hidden;
} spellings;

static spellings random_sum(ckn_patch patch)
{
    static const char *const weights[] = {"1", "(1+cos(2*pi*u/n))", "(u==1)", "(u-2)"};
    ckn_text plain = ckn_text_new(ctx);
    ckn_text hidden = ckn_text_new(ctx);
    for (int part = ckn_rng_int(rng, 1, 3); part > 0; part--) {
        const char *weight = CKN_PICK(rng, weights);
        const char *body = random_body(patch, ckn_rng_int(rng, 0, 4));
        ckn_text_add(&plain, "+%s*%s", weight, body);
        ckn_text_add(&hidden, "+%s*max(%s,%s)", weight, body, body);
    }
    return (spellings){plain.data, hidden.data};
}

static const ckn_arch *random_layer(const char *patches, const char *kernels)
{
    return random_arch((ckn_family){
        .lengths = {5, 7}, .depths = {1, 1}, .kernels = {kernels}, .patches = {patches}});
}

TEST(harmonics, are_never_exceeded_by_an_alphabet_or_by_sampling)
{
    static const char *const alphabets[] = {"-1,1", "-2,0.5,1", "normal:4"};
    int members = 0;
    for (int i = 0; i < cases(30); i++) {
        const ckn_arch *arch = random_layer("1 2 3 0:2", "exp exp:1 relu series:1:1:1:1:1");
        const char *formula = random_sum(ckn_arch_layer(arch, 0).patch).plain;
        const ckn_answer *exact = on_reals(arch, formula, 0);
        cr_assert(exact && exact->norm.membership != CKN_UNDETERMINED, "%s", line_of(arch));
        if (exact->norm.membership != CKN_INSIDE)
            continue;

        members++;
        const double most = value(exact) * (1 + 1e-7);
        const ckn_answer *finite =
            solve(arch, CKN_PICK(rng, alphabets), formula, (ckn_norm_options){0});
        const ckn_answer *sampled = solve(arch, "real", formula, (ckn_norm_options){.samples = 64});
        cr_assert(finite && finite->norm.membership == CKN_INSIDE && value(finite) <= most &&
                      sampled && pow(10, sampled->sampled->lower_bound.log10_value) <= most,
                  "%s under %s", formula, line_of(arch));
    }
    cr_assert(members >= 10);
}

TEST(harmonics, are_the_same_in_float64_in_balls_and_by_quadrature)
{
    for (int i = 0; i < cases(16); i++) {
        const ckn_arch *arch = random_layer("2 3 0:2 -1:0:2", "exp relu poly:4 series:1:2:0:1");
        const spellings f = random_sum(ckn_arch_layer(arch, 0).patch);
        const ckn_answer *fast = on_reals(arch, f.plain, 0);
        const ckn_answer *precise = on_reals(arch, f.plain, 30);
        cr_assert(fast && precise && precise->norm.nearest.digits == 30, "%s", line_of(arch));
        cr_assert(fast->norm.membership == precise->norm.membership);
        NEAR(value(fast), value(precise), pow(10, -fast->norm.nearest.digits) + 1e-14);
        NEAR(1 + number(fast->norm.distance), 1 + number(precise->norm.distance), 1e-10);
        NEAR(up_to(fast, fast->harmonics->degrees - 1), value(precise), 1e-6);

        const ckn_answer *open = on_reals(arch, f.hidden, 0);
        cr_assert(open && open->norm.membership == CKN_UNDETERMINED &&
                  open->norm.nearest.digits == 0);
        for (int l = 0; l < fast->harmonics->degrees; l++) {
            const int row = ckn_min(l, open->harmonics->degrees - 1);
            NEAR(1 + up_to(open, row), 1 + up_to(fast, l), 1e-8);
            NEAR(1 + open->harmonics->up_to_degree[row].distance,
                 1 + fast->harmonics->up_to_degree[l].distance, 1e-8);
        }
        for (int row = 0; row < ckn_min(12, precise->curve.count); row++) {
            cr_assert(row < open->curve.count);
            NEAR(open->curve.items[row].error, precise->curve.items[row].error, 1e-7);
            NEAR(number(open->curve.items[row].high), number(precise->curve.items[row].high), 1e-6);
        }
        SAME(open->shares.by_frequency, fast->shares.by_frequency, 1e-7);
    }
}

/* Without pooling, a rotation of the patch keeps the cost of all degrees but 1. */
TEST(harmonics, of_a_neuron_do_not_depend_on_its_direction)
{
    for (int k = 2; k <= 4; k++) {
        const char *layer = ckn_format(ctx, "patch=%d,kernel=exp:1", k);
        const char *size = ckn_format(ctx, "norm(x(u..u+%d))", k - 1);
        const char *mean = ckn_format(ctx, "sum(x(u..u+%d))/sqrt(%d)", k - 1, k);
        const ckn_answer *one = real(8, layer, ckn_format(ctx, "%s*cos(x(u)/%s)", size, size));
        const ckn_answer *all = real(8, layer, ckn_format(ctx, "%s*cos(%s/%s)", size, mean, size));
        NEAR(up_to(one, 8), up_to(all, 8), 1e-9);
        NEAR(one->harmonics->up_to_degree[6].distance, all->harmonics->up_to_degree[6].distance,
             1e-7);
    }

    const char *six = "patch=6,kernel=relu";
    NEAR(value(real(8, six, "x(u)^6/norm(x(u..u+5))^5")),
         value(real(8, six, "mean(x(u..u+5))^6*6^3/norm(x(u..u+5))^5")), 1e-10);
}

/* A ReLU's zonal coefficient c_l has mu_l = 2k c_l^2, so each harmonic of an even degree costs
 * 1 / (2k) at each position. On the circle a degree has 2 of them. */
TEST(harmonics, estimate_their_digits_at_a_corner)
{
    const ckn_answer *answer = real(8, "patch=2,kernel=relu", "abs(x(u))/2");
    cr_assert(answer->harmonics->trend == CKN_TREND_LEVEL && answer->harmonics->degrees > 30);
    for (int l = 0; l < answer->harmonics->degrees; l += 2)
        NEAR(up_to(answer, l), 8 * (1.0 + l) / 4,
             pow(10, -answer->harmonics->up_to_degree[l].squared.digits));
    cr_assert(strstr(answer->norm.reason, "reads 1 of the patch's 2 samples") &&
              !strstr(answer->norm.reason, "If you meant"));
    cr_assert(
        strstr(real(8, "patch=2,kernel=relu", "sqrt(x(u)^2)")->norm.reason, "norm(x(u..u+1))"));
}

TEST(harmonics, never_call_tanh_a_member)
{
    static const char *const slopes[] = {"3",    "1",    "0.1",   "1e-3",
                                         "1e-6", "1e-9", "1e-30", "1e-200"};
    for (int i = 0; i < CKN_LENGTH(slopes); i++)
        for (int digits = 0; digits <= 30; digits += 30) {
            const char *formula = ckn_format(ctx, R3 "*tanh(%s*x(u)/" R3 ")", slopes[i]);
            const ckn_answer *answer = on_reals(arch_of(16, EXP3), formula, digits);
            cr_assert(answer && answer->norm.membership == CKN_UNDETERMINED &&
                          answer->norm.nearest.digits == 0 &&
                          answer->harmonics->trend != CKN_TREND_ENDS &&
                          answer->harmonics->degrees >= 2,
                      "%s", formula);
        }

    cr_assert(real(16, EXP3, R3 "*tanh(x(u)/" R3 ")")->harmonics->trend == CKN_TREND_RISING);
    cr_assert(real(16, EXP3, R3 "*exp(x(u)/" R3 ")")->harmonics->trend == CKN_TREND_FALLING);
    cr_assert(real(16, "patch=3,kernel=poly:2", R3 "*exp(x(u)/" R3 ")")->harmonics->trend ==
              CKN_TREND_NO_COST);
    cr_assert(real(16, EXP3, "x(u)+1e-40*abs(x(u))")->norm.membership == CKN_UNDETERMINED);
}

TEST(harmonics, see_a_term_however_small)
{
    const ckn_answer *odd = real(16, "patch=3,kernel=relu", "x(u)+1e-400*x(u)^3/" R3 "^2");
    cr_assert(odd->norm.membership == CKN_OUTSIDE && odd->method.certified);
    NEAR(odd->norm.distance.log10_value, log10(6.0 / 35) / 2 + log10(0.4) / 2 - 400, 1e-12);

    const char *term = "(x(u)^2-x(u+1)^2)^10/" R3 "^19";
    const char *flat = "patch=3,kernel=exp:30";
    NEAR(value(real(16, flat, ckn_format(ctx, "x(u)+1e-20*%s", term))),
         value(real(16, flat, "x(u)")) + 1e-40 * value(real(16, flat, term)), 1e-6);
}

/* Each of these is the sum of x(u), which every kernel here has. */
TEST(harmonics, never_reject_a_member_for_how_it_is_written)
{
    static const char *const exact[] = {"x(u+7)",
                                        "2*x(u)-x(u-1)",
                                        "sum(x(i) for i in 0..n-1)",
                                        "sum(x(u..u+3))/4",
                                        "x(u)+0*x(u)^2",
                                        "x(u)^3/" R3 "^2+x(u)*(x(u+1)^2+x(u+2)^2)/" R3 "^2",
                                        "x(u)*sqrt(3*mean(x(u+j)^2 for j in 0..2))/" R3,
                                        "x(u)+x(u)*x(u+1)*x(u+2)/" R3
                                        "^2-x(u-1)*x(u)*x(u+1)/norm(x(u-1..u+1))^2",
                                        "x(u)+(cos(u)^2+sin(u)^2-1)*x(u)^3/" R3 "^2"};
    static const char *const open[] = {"relu(x(u))-relu(-x(u))", "x(u)+abs(x(u))-abs(x(u+1))",
                                       "x(u)+x(u)^2-x(u+1)^2", "x(u)+cos(2*pi*u/n)",
                                       "x(u)*(x(u+4)^2+1)/(x(u+4)^2+1)"};
    static const char *const layers[] = {"patch=3,kernel=relu,pool=box:2",
                                         "patch=3,kernel=exp,pool=gauss:4",
                                         "patch=3,kernel=linear,pool=global"};
    for (int l = 0; l < CKN_LENGTH(layers); l++) {
        const double known = value(real(12, layers[l], "x(u)"));
        for (int i = 0; i < CKN_LENGTH(exact); i++) {
            const ckn_answer *answer = real(12, layers[l], exact[i]);
            cr_assert(answer->norm.membership == CKN_INSIDE, "%s, %s", exact[i], layers[l]);
            NEAR(value(answer), known, 1e-10);
        }
        for (int i = 0; i < CKN_LENGTH(open); i++) {
            const ckn_answer *answer = on_reals(arch_of(12, layers[l]), open[i], 0);
            if (!answer)
                REFUSED(answer, "the part");
            cr_assert(!answer || answer->norm.membership == CKN_UNDETERMINED, "%s", open[i]);
            if (answer)
                NEAR(up_to(answer, answer->harmonics->degrees - 1), known, 1e-10);
        }
    }
}

/* The sphere is -1 and 1, so kappa(1) + kappa(-1) and kappa(1) - kappa(-1) are twice the two
 * eigenvalues. relu(z) = (|z| + z) / 2, and under relu both eigenvalues are 1 / 2. */
TEST(harmonics, of_one_sample_always_end)
{
    const ckn_answer *answer = real(10, "kernel=relu", "x(u)>0 ? x(u) : 0");
    cr_assert(answer->norm.membership == CKN_INSIDE);
    NEAR(value(answer), 10, 1e-13);
    SAME(answer->shares.by_degree, ckn_mat_reshape(ROW(0, 0.5, 1, 0.5), 2, 2), 1e-13);
    cr_assert(real(10, "kernel=linear", "max(x(u),0.1*x(u))")->norm.membership == CKN_OUTSIDE);
    cr_assert(real(10, "kernel=relu", "abs(x(u))^(1+1e-12)")->norm.membership != CKN_INSIDE);
}

TEST(harmonics, prove_a_function_outside_by_its_scaling_or_say_why_they_do_not_fit)
{
    const ckn_answer *answer = real(16, EXP3, "tanh(x(u)*x(u+1)+x(u+2))");
    cr_assert(answer->norm.membership == CKN_OUTSIDE && strstr(answer->norm.reason, "f(2x)"));

    REFUSED(on_reals(arch_of(16, EXP3), "abs(x(u)+x(u+5))", 0), "no single patch");
    REFUSED(on_reals(arch_of(16, EXP3), "norm(x(i) for i)", 0), "not local");
    REFUSED(on_reals(arch_of(16, EXP3), "abs(x(u))-abs(x(u+1))", 0), "cancel");
    REFUSED(on_reals(arch_of(16, "patch=7,kernel=exp"), "x(u)", 0), "at most 6");
    REFUSED(on_reals(arch_of(16, "kernel=exp kernel=exp"), "x(u)", 0), "one layer");
    REFUSED(on_reals(arch_of(16, "kernel=power:2"), "x(u)^2", 0), "power:D");
    REFUSED(on_reals(arch_of(3, "patch=3,kernel=exp"), "x(u)", 0), "different sets");
    REFUSED(on_reals(arch_of(8, "patch=0:4,kernel=exp"), "x(u)", 0), "different sets");
    REFUSED(on_reals(arch_of(8, "patch=0:1:8,kernel=exp"), "x(u)", 0), "different sets");
    REFUSED(on_reals(arch_of(8, EXP3), "sqrt(x(u))*sqrt(x(u))", 0), "not finite");
}

static bool neuron(void *data, int rows, const double *samples, double *values)
{
    const double *offset = data;
    for (int i = 0; i < rows; i++) {
        const double *z = samples + 2 * i;
        values[i] = hypot(z[0], z[1]) * exp(z[0] / hypot(z[0], z[1])) + *offset;
    }
    return *offset >= 0;
}

static const ckn_answer *with_callable(ckn_ctx *own, double offset, ckn_mat weights)
{
    ckn_function *f = ckn_function_new(own, ckn_alphabet_parse(own, "real"));
    ckn_function_add_callable(own, f, 2, (const int[]){3, 2}, neuron, &offset, weights);
    return ckn_norm_solve(own, ckn_arch_from_line(own, 4, "patch=2,kernel=exp,pool=taps:1:3"), f,
                          NULL);
}

TEST(harmonics, take_a_callable)
{
    const ckn_answer *written = real(4, "patch=2,kernel=exp,pool=taps:1:3",
                                     "(u+1)*norm(x(u+2..u+3))*exp(x(u+3)/norm(x(u+2..u+3)))");
    const ckn_answer *called = with_callable(ctx, 0, ROW(1, 2, 3, 4));
    cr_assert(called && called->norm.membership == CKN_UNDETERMINED);
    NEAR(up_to(called, 9), up_to(written, 9), 1e-11);
    cr_assert(with_callable(ctx, 0.5, (ckn_mat){0})->norm.membership == CKN_OUTSIDE);
    REFUSED(with_callable(ctx, -1, (ckn_mat){0}), "callable failed");
    REFUSED(with_callable(ctx, HUGE_VAL, (ckn_mat){0}), "infinity");
    REFUSED(with_callable(ctx, 0, ROW(1, 2)), "each of the 4 positions");
}

static void use_harmonics(ckn_ctx *own)
{
    static const char *const formulas[] = {"(u+1)*x(u)^2/norm(x(u..u+1))+x(u)",
                                           "u*max(x(u)^2,x(u)^2)/norm(x(u..u+1))", "x(u)^2"};
    const ckn_arch *arch = ckn_arch_from_line(own, 4, "patch=2,kernel=exp,pool=taps:1:3,stride=2");
    const ckn_norm_options options = {.digits = 20, .curve = true, .route = CKN_ROUTE_HARMONICS};
    for (int i = 0; i < CKN_LENGTH(formulas); i++)
        ckn_norm_solve(own, arch,
                       ckn_function_of_formula(own, ckn_alphabet_parse(own, "real"), formulas[i]),
                       &options);
    with_callable(own, 0, (ckn_mat){0});
}

TEST(harmonics, survive_each_failed_allocation)
{
    cr_assert(starve(use_harmonics, 29) > 100);
}
