/* The route by sampling, against the exact routes. */
#include "kernel/gram_error.h"
#include "kernel/plain.h"
#include "routes/sampling/bound.h"
#include "support.h"

static const char *const PAPER =
    "patch=3,kernel=exp,pool=ckn:2,stride=2 patch=3,kernel=exp,pool=ckn:2";

static const ckn_function *on(const char *alphabet, const char *formula)
{
    return ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, alphabet), formula);
}

static const ckn_sampled *sample(const ckn_arch *arch, const ckn_function *f, int samples,
                                 ckn_gram_kind kind)
{
    const ckn_norm_options options = {
        .kind = kind, .samples = samples, .seed = (unsigned long)ckn_rng_int(rng, 0, 1000)};
    const ckn_answer *answer = ckn_norm_solve(ctx, arch, f, &options);
    cr_assert(answer, "%s: %s", line_of(arch), ckn_ctx_message(ctx));
    cr_assert(answer->method.route == CKN_ROUTE_SAMPLING && answer->norm.membership != CKN_INSIDE &&
              answer->norm.nearest.digits == 0 && answer->sampled->samples == samples);
    return answer->sampled;
}

/* The bound over the exact squared norm; NaN unless f is a member. It fails above 1. */
static double share_reached(const ckn_arch *arch, const ckn_function *f, int samples,
                            ckn_gram_kind kind)
{
    const ckn_norm_options options = {.kind = kind};
    const ckn_answer *exact = ckn_norm_solve(ctx, arch, f, &options);
    cr_assert(exact && !exact->sampled, "%s: %s", line_of(arch), ckn_ctx_message(ctx));
    if (exact->norm.membership != CKN_INSIDE)
        return NAN;

    const ckn_sampled *sampled = sample(arch, f, samples, kind);
    const double share = pow(10, sampled->lower_bound.log10_value - exact->norm.log10_norm_squared);
    cr_assert(!(share > 1 + pow(10, -exact->norm.nearest.digits)),
              "%s at n = %d, %s: %.15g of the norm", line_of(arch), ckn_arch_length(arch),
              exact->formula, share);
    return share;
}

TEST(sampling, never_passes_the_norm_on_an_alphabet_and_reaches_it_on_small_ones)
{
    static const char *const alphabets[] = {"-1,1", "0.1,0.7", "-0.3,0.1,0.2", "normal:3"};
    static const char *const formulas[] = {"x(u)",      "x(u)*x(u+1)",        "tanh(x(u)+x(u+1))",
                                           "x(0)-x(1)", "cos(2*pi*u/n)*x(u)", "(x(u)==0.1)*x(u+1)"};
    int members = 0;
    int reached = 0;
    for (int i = 0; i < cases(120); i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const char *alphabet = CKN_PICK(rng, alphabets);
        const bool binary = strlen(alphabet) < strlen("normal:3");
        const ckn_arch *arch =
            random_arch((ckn_family){.lengths = {2, binary ? 6 : 4}, .depths = {1, 3}});
        const ckn_function *f = on(alphabet, CKN_PICK(rng, formulas));
        const double share = share_reached(arch, f, 81, CKN_GRAM_KERNEL);
        if (!isnan(share))
            share_reached(arch, f, 7, CKN_GRAM_KERNEL);
        members += !isnan(share);
        reached += share > 1 - 1e-4;
        ckn_scope_end(ctx, scope);
    }
    cr_assert(members > cases(120) / 5 && reached > 0.85 * members, "%d of %d", reached, members);
}

TEST(sampling, never_passes_the_norm_on_real_signals_and_reaches_it)
{
    static const char *const kernels[] = {"poly:2", "series:1:1:1", "series:0.3:1:0.5:0.2"};
    static const char *const filters[] = {"dirac", "taps:1:0.4", "gauss:0.5"};
    static const char *const formulas[] = {"x(u)*x(u+1)/norm(x(u..u+1))",
                                           "(1+u)*x(u)^2/norm(x(u..u+1))",
                                           "norm(x(0..1))+x(1)*x(2)/norm(x(1..2))"};
    for (int i = 0; i < cases(9); i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const int n = ckn_rng_int(rng, 3, 6);
        const char *filter = CKN_PICK(rng, filters);
        const ckn_function *f = on("real", formulas[i % CKN_LENGTH(formulas)]);
        const ckn_arch *finite = arch_of(
            n, ckn_format(ctx, "patch=2,kernel=%s,pool=%s", CKN_PICK(rng, kernels), filter));
        const ckn_arch *infinite =
            arch_of(n, ckn_format(ctx, "patch=2,kernel=exp,pool=%s", filter));
        NEAR(share_reached(finite, f, 150, CKN_GRAM_KERNEL), 1, 1e-7);
        NEAR(share_reached(infinite, f, 400, CKN_GRAM_KERNEL), 1, 1e-5);
        cr_assert(share_reached(infinite, f, 2, CKN_GRAM_KERNEL) < 0.99);
        ckn_scope_end(ctx, scope);
    }
}

TEST(sampling, serves_the_tangent_kernel_and_tables)
{
    const ckn_arch *relu = arch_of(6, "patch=2,kernel=relu,pool=box:2 patch=2,kernel=relu");
    NEAR(share_reached(relu, on("-1,1", "x(u)*x(u+1)"), 64, CKN_GRAM_TANGENT), 1, 1e-3);
    NEAR(share_reached(relu, on("-1,1", "x(0)*x(1)"), 64, CKN_GRAM_TANGENT), 1, 1e-2);

    const ckn_arch *arch = arch_of(6, "patch=3,kernel=exp,pool=taps:1:0.3");
    ckn_function *f = ckn_function_new(ctx, ckn_alphabet_parse(ctx, "0.1,-1"));
    ckn_function_add_sum(ctx, f, 2, (const int[]){0, 2}, ROW(0.1, -2, 0.7, 3), (ckn_mat){0});
    NEAR(share_reached(arch, f, 64, CKN_GRAM_KERNEL), 1, 1e-6);
    cr_assert(sample(arch, f, 8, CKN_GRAM_KERNEL)->shifts == 6);
    ckn_function_add(ctx, f, 1, (const int[]){1}, ROW(1, -1));
    NEAR(share_reached(arch, f, 64, CKN_GRAM_KERNEL), 1, 1e-6);
}

/* Each kernel has few features, so any error of f would lie outside its space and cost dearly. */
TEST(sampling, is_a_true_bound_whatever_the_rounding)
{
    static const struct {
        const char *layers, *alphabet, *formula;
    } hard[] = {
        {"patch=2", "0.1,0.3", "(x(u)+1e5)-1e5"},
        {"patch=2", "-1,1", "(1e20+0.1)*x(0)-1e20*x(0)"},
        {"patch=2,kernel=power:2", "0.1,0.2,-0.3", "(x(0)+1e3*x(1))^2-1e6*x(1)^2"},
        {"patch=1,kernel=exp", "0.1,0.3", "(x(u)==0.1)+3*(3*x(u)>0.3)"},
        {"pool=box:3 patch=1,kernel=exp", "0.1,0.2,-0.3", "abs(x(0)+x(1)+x(2))"},
        {"pool=taps:1:-2:1 patch=1,kernel=relu", "1000.1,1000.2,1000.3", "abs(x(0)-2*x(1)+x(2))"},
        {"patch=2,kernel=exp,pool=gauss:2.5", "-1,1", "x(0)*x(1)"},
        {"patch=2,kernel=power:3", "1e-40,3e-40", "1e100*x(u)^3"}};
    for (int i = 0; i < CKN_LENGTH(hard); i++) {
        const ckn_function *f = on(hard[i].alphabet, hard[i].formula);
        const ckn_arch *arch = arch_of(4, hard[i].layers);
        const double share = share_reached(arch, f, 300, CKN_GRAM_KERNEL);
        cr_assert(share >= 0, "%s is no member", hard[i].formula);
        cr_assert(share > 0.9 || sample(arch, f, 300, CKN_GRAM_KERNEL)->limited_by_rounding,
                  "%s: %g", hard[i].formula, share);
    }

    const ckn_arch *arch = arch_of(6, "patch=2,kernel=exp");
    cr_assert(sample(arch, on("-1,1", "x(0)*x(3)"), 64, CKN_GRAM_KERNEL)->limited_by_rounding);
    cr_assert(!sample(arch, on("-1,1", "x(0)*x(1)"), 64, CKN_GRAM_KERNEL)->limited_by_rounding);
    cr_assert(sample(arch, on("-1,1", "0"), 9, CKN_GRAM_KERNEL)->lower_bound.log10_value ==
              -HUGE_VAL);
}

/* Moving each sample by its rounding, and summing in another order, must stay within twice the
 * bound. */
TEST(sampling, the_gram_matrix_keeps_within_its_error_bound)
{
    enum { COUNT = 6 };
    double nearest = 0;
    for (int i = 0; i < cases(150); i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_gram_kind kind = i % 5 == 0 ? CKN_GRAM_TANGENT : CKN_GRAM_KERNEL;
        const char *kernel = kind == CKN_GRAM_TANGENT ? "relu" : NULL;
        const ckn_arch *arch = random_arch((ckn_family){
            .lengths = {2, 12}, .depths = {1, 3}, .kernels = {kernel, kernel, kernel}});
        const int n = ckn_arch_length(arch);
        const ckn_mat whole = ckn_mat_random_integers(ctx, rng, COUNT, n * (1 + i % 2), 3);
        const ckn_signals x = ckn_mat_signals(ckn_mat_scaled(ctx, 0.1, whole), n);
        const ckn_signals moved = ckn_mat_signals(ckn_mat_copy(ctx, whole), n);
        for (int j = 0; j < ckn_mat_size(whole); j++)
            moved.data[j] /= 10;

        const ckn_mat fast = ckn_gram_quietly(ctx, arch, kind, x, NULL);
        const ckn_mat plain = ckn_gram_plain(ctx, arch, kind, moved, NULL);
        const ckn_signal_error *e = ckn_gram_errors(ctx, arch, kind, x);
        cr_assert(e, "%s: %s", line_of(arch), ckn_ctx_message(ctx));
        const ckn_mat diagonal = ckn_gram_diagonal(ctx, arch, kind, x);
        for (int a = 0; a < COUNT; a++)
            cr_assert(diagonal.data[a] == CKN_AT(fast, a, a));
        for (int a = 0; a < COUNT; a++)
            for (int b = 0; b < COUNT; b++) {
                const double allowed = ldexp(e[a].error * e[b].size + e[a].size * e[b].error,
                                             e[a].exponent + e[b].exponent + 1);
                const double gap = fabs(CKN_AT(fast, a, b) - CKN_AT(plain, a, b));
                cr_assert(gap <= allowed, "%s: %g over %g", line_of(arch), gap, allowed);
                nearest = fmax(nearest, gap / allowed);
            }
        ckn_scope_end(ctx, scope);
    }
    cr_assert(nearest > 0.01, "the bound is %g times too wide", 1 / nearest);
}

TEST(sampling, a_signal_stands_for_its_shifts_only_where_f_is_invariant)
{
    static const struct {
        const char *last, *formula;
        int shifts;
    } table[] = {{"pool=taps:2:1", "x(u)*x(u+1)", 6},
                 {"pool=box:3,stride=2", "x(u)", 3},
                 {"pool=dirac", "3*mean(x(v)*x(v+1) for v)+1", 6},
                 {"pool=global", "x(u)*x(u+1)", 1},
                 {"pool=dirac", "(-1)^u*x(u)*x(u+1)", 1},
                 {"pool=dirac", "x(0)+sum(x(u) for u)", 1},
                 {"pool=dirac", "x(2*u)", 1},
                 {"pool=dirac", "sum(x(j) for j in 0..4)", 1}};
    for (int i = 0; i < CKN_LENGTH(table); i++) {
        const ckn_arch *arch = arch_of(6, ckn_format(ctx, "patch=2,kernel=exp,%s", table[i].last));
        const ckn_function *f = on("-1,1", table[i].formula);
        const double share = share_reached(arch, f, 64, CKN_GRAM_KERNEL);
        cr_assert(!(share < 1 - 1e-8), "%s: %.12g", table[i].formula, share);
        cr_assert(sample(arch, f, 8, CKN_GRAM_KERNEL)->shifts == table[i].shifts, "%d", i);
    }
}

/* The squared norm is 4114.145, and without the shifts these signals would give half of it. */
TEST(sampling, reaches_the_norm_under_the_papers_two_layers)
{
    const ckn_sampled *sampled =
        sample(arch_of(16, PAPER), on("-1,1", "x(u)*x(u+3)"), 2000, CKN_GRAM_KERNEL);
    const double bound = pow(10, sampled->lower_bound.log10_value);
    cr_assert(bound > 4112 && bound < 4114.146, "%.10g", bound);
    for (int row = 1; row < sampled->growth.rows; row++)
        cr_assert(CKN_AT(sampled->growth, row, 1) > CKN_AT(sampled->growth, row - 1, 1));
}

TEST(sampling, estimates_the_spectrum_and_the_learning_curve)
{
    enum { SAMPLES = 500 };
    const ckn_arch *arch = arch_of(10, "patch=3,kernel=exp,pool=gauss:1.5");
    const ckn_alphabet *letters = ckn_alphabet_parse(ctx, "-1,2");
    const ckn_function *f = ckn_function_of_formula(ctx, letters, "x(u)*x(u+1)");
    const ckn_norm_options options = {.samples = SAMPLES};
    const ckn_spectrum *exact = ckn_spectrum_of(ctx, arch, letters, f, NULL);
    const ckn_spectrum *estimated = ckn_spectrum_of(ctx, arch, letters, f, &options);
    cr_assert(exact && !exact->sampled && estimated && estimated->sampled);

    const double trace = pow(10, exact->trace.log10_value);
    const double error = estimated->sampled->trace_error;
    cr_assert(error > 0.005 && error < 0.05);
    NEAR(pow(10, estimated->trace.log10_value), trace, 4 * error);
    NEAR(estimated->energy, exact->energy, 0.25);
    for (int i = 0; i < 2; i++) {
        const double value = pow(10, exact->eigenvalues[i]->log10_value);
        NEAR(pow(10, estimated->eigenvalues[i]->log10_value), value,
             2 * sqrt(trace / value / SAMPLES));
    }

    ckn_learning_options fits = {.count = 2,
                                 .examples = (const int[]){10, 100},
                                 .noise = 1,
                                 .fixed_lambda = true,
                                 .lambda = 1e-3,
                                 .repeats = 8};
    const ckn_learning_curve *checked = ckn_learning_curve_of(ctx, arch, f, &fits);
    fits.samples = 1000; /* as many tests as beside a prediction, so the fits are the same */
    const ckn_learning_curve *measured = ckn_learning_curve_of(ctx, arch, f, &fits);
    cr_assert(checked && measured && measured->sampled && isnan(measured->predicted.data[0]));
    SAME(measured->measured, checked->measured, 0.01);
    NEAR(measured->measured.data[1], checked->predicted.data[1], 0.1);
}

static void use_sampling(ckn_ctx *c)
{
    static const char *const labels[] = {"a", "b", "c", "a", "b", "c"};
    const ckn_arch *arch = ckn_arch_from_line(c, 2, "patch=2,kernel=exp,pool=taps:1:-0.5");
    const ckn_norm_options options = {.samples = 8};
    const ckn_learning_options fits = {.count = 1, .examples = (const int[]){4}, .repeats = 2};
    const ckn_alphabet *reals = ckn_alphabet_parse(c, "real");
    const ckn_function *f = ckn_function_of_formula(c, ckn_alphabet_parse(c, "0.1,1"), "x(u)");
    const ckn_mat x = ckn_mat_random(c, ckn_rng_new(c, 1), CKN_LENGTH(labels), 2, 1);
    const ckn_alphabet *data =
        ckn_alphabet_of_data(c, (ckn_dataset){ckn_mat_signals(x, 2), labels, CKN_CLASSIFICATION});
    ckn_result_figure(c, ckn_result_of_norm(c, arch, f, (ckn_mat){0}, &options));
    ckn_result_of_spectrum(c, arch, reals, ckn_function_of_formula(c, reals, "x(0)"), &options);
    ckn_result_figure(
        c, ckn_result_of_learning_curve(c, arch, ckn_function_of_labels(c, data), &fits));
}

TEST(sampling, survives_failed_allocations_and_keeps_no_work)
{
    cr_assert(starve(use_sampling, 1) > 100);

    const ckn_arch *arch = arch_of(8, PAPER);
    const ckn_function *f = on("real", "x(u)");
    const ckn_learning_options fits = {.count = 1, .examples = (const int[]){50}, .samples = 50};
    const double before = ckn_bytes_held(ctx);
    sample(arch, f, 200, CKN_GRAM_KERNEL);
    cr_assert(ckn_learning_curve_of(ctx, arch, f, &fits));
    cr_assert(ckn_bytes_held(ctx) - before < 4096);
}

/* Copies of one signal with the values 1 and -1 are fitted by no member. But K may be off by
 * 2 error size y_i y_j, and under that kernel the values have the squared norm 1 / (2 error size).
 */
TEST(sampling, the_bound_holds_for_the_worst_kernel_within_the_errors)
{
    enum { COPIES = 16, LENGTH = 8 };
    const ckn_arch *arch = arch_of(LENGTH, "patch=3,kernel=exp,pool=box:2");
    const ckn_signals x = random_signals(COPIES, LENGTH, 1);
    const ckn_mat y = ckn_mat_new(ctx, COPIES, 1);
    for (int i = 0; i < COPIES; i++) {
        memmove(ckn_signal(x, i).data, x.data, LENGTH * sizeof *x.data);
        y.data[i] = i % 2 ? 1 : -1;
    }

    const ckn_signal_error e = *ckn_gram_errors(ctx, arch, CKN_GRAM_KERNEL, x);
    const double worst = 1 / ldexp(2 * e.error * e.size, 2 * e.exponent);
    const ckn_bounds bounds =
        ckn_sampling_bounds(ctx, arch, CKN_GRAM_KERNEL, (ckn_sample){x, y, 0}, (ckn_mat){0});
    const double bound = pow(10, CKN_AT(bounds.growth, bounds.growth.rows - 1, 1));
    cr_assert(bound <= worst && bound > worst / 2, "%g against %g", bound, worst);
    cr_assert(bounds.limited_by_rounding);
}
