/* The window against the enumeration, a closed form and ckn_gram. */
#include "support.h"

static const ckn_answer *solve(const ckn_arch *arch, const ckn_function *f, ckn_route route,
                               int digits)
{
    const ckn_norm_options options = {.route = route, .digits = digits};
    const ckn_answer *answer = ckn_norm_solve(ctx, arch, f, &options);
    cr_assert(answer, "%s: %s", line_of(arch), ckn_ctx_message(ctx));
    return answer;
}

static const char *draw_formula(int n)
{
    const int apart = ckn_rng_int(rng, 1, 3);
    const char *const formulas[] = {
        ckn_format(ctx, "x(u)*x(u+%d)", apart),
        ckn_format(ctx, "x(u)*x(u+%d)", n / 2), /* a short orbit where n is even */
        ckn_format(ctx, "x(0)*x(%d)-2*x(1)", apart),
        "cos(2*pi*u/n)*relu(x(u)-0.5*x(u+1))",
        "tanh(x(u)*x(u+1)+x(u+2)+0.5)",
        "(u+1)*x(u)"};
    return CKN_PICK(rng, formulas);
}

TEST(window, equals_the_enumeration)
{
    int compared = 0;
    int members = 0;
    int narrower = 0;
    for (int i = 0; i < cases(120); i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const bool three = i % 4 == 3;
        const ckn_arch *arch = random_arch((ckn_family){.lengths = {3, three ? 5 : 8},
                                                        .depths = {1, 3},
                                                        .patches = {"2 3 0:2", "1 2", "1 2"},
                                                        .filters = CKN_WHOLE_FILTERS " box:2"});
        const int n = ckn_arch_length(arch);
        const char *formula = draw_formula(n);
        const ckn_alphabet *alphabet = ckn_alphabet_parse(ctx, !three       ? "-1,1"
                                                               : i % 8 == 3 ? "normal:3"
                                                                            : "-1,0.5,2");
        const ckn_function *f = ckn_function_of_formula(ctx, alphabet, formula);
        const ckn_answer *window = solve(arch, f, CKN_ROUTE_WINDOW, 0);
        const ckn_answer *all = solve(arch, f, CKN_ROUTE_ENUMERATION, 0);
        const ckn_norm a = window->norm;
        const ckn_norm b = all->norm;

        /* Where balls took over from the enumeration, they used the window. */
        if (all->method.route == CKN_ROUTE_ENUMERATION && a.nearest.digits > 0 &&
            b.nearest.digits > 0) {
            const double gap = a.nearest.log10_value == b.nearest.log10_value
                                   ? 0
                                   : fabs(a.nearest.log10_value - b.nearest.log10_value) * M_LN10;
            cr_assert(a.membership == b.membership &&
                          fabs(number(a.distance) - number(b.distance)) < 1e-6 &&
                          gap <= pow(10, -a.nearest.digits) + pow(10, -b.nearest.digits),
                      "%s at n = %d on %s: a gap of %g", line_of(arch), n, formula, gap);
            compared++;
            members += a.membership == CKN_INSIDE;
            narrower += window->method.words < all->method.words;
        }
        ckn_scope_end(ctx, scope);
    }
    cr_assert(compared > cases(40) && members > cases(15) && narrower > cases(15),
              "%d cases, %d members, %d narrow windows", compared, members, narrower);
}

/* With patches of two signs, k(z, z') = 2 kappa(c) has the coefficient (1 - e^(-2a)) / 2 for each
 * sample and (1 - e^(-a))^2 / 2 for their product, where a = 1 / sigma^2. */
TEST(window, matches_the_closed_form_of_one_layer)
{
    const int n = 1000;
    const double a = 1 / (0.6 * 0.6);
    const double single = (1 - exp(-2 * a)) / 2;
    const double pair = pow(1 - exp(-a), 2) / 2;
    const double gain = 0.75 + 0.25 * cos(2 * M_PI * 7 / n);
    const ckn_arch *arch = arch_of(n, "patch=2,kernel=exp:0.6,pool=taps:0.125:0.75:0.125");
    const ckn_alphabet *signs = ckn_alphabet_parse(ctx, "-1,1");
    const ckn_function *f =
        ckn_function_of_formula(ctx, signs, "3*x(u)+cos(2*pi*7*u/n)*x(u)*x(u+1)");
    const double singles = 9 * n / (2 * single);
    const double pairs = n / 2.0 / (pair * gain * gain);

    for (int digits = 0; digits <= 20; digits += 20) {
        const ckn_answer *answer = solve(arch, f, CKN_ROUTE_ANY, digits);
        cr_assert(answer->method.route == CKN_ROUTE_WINDOW && answer->method.words == 4);
        cr_assert(answer->norm.membership == CKN_INSIDE &&
                  answer->method.certified == (digits > 0));
        NEAR(pow(10, answer->norm.log10_norm_squared), singles + pairs, 1e-11);
        NEAR(answer->shares.by_term.data[1], pairs / (singles + pairs), 1e-9);
        cr_assert_str_eq(answer->shares.term_names[1], "x[u] x[u+1]");
    }
}

TEST(window, takes_tables_as_it_takes_formulas)
{
    const ckn_arch *arch = arch_of(20, "patch=3,kernel=exp,pool=gauss:0.7");
    const ckn_alphabet *signs = ckn_alphabet_parse(ctx, "-1,1");
    ckn_function *f = ckn_function_new(ctx, signs);
    ckn_function_add_sum(ctx, f, 2, (const int[]){1, 3}, ROW(0, 0, 1, 0), (ckn_mat){0});
    ckn_function_add(ctx, f, 1, (const int[]){5}, ROW(-3, 3));
    const ckn_function *formula =
        ckn_function_of_formula(ctx, signs, "sum(x(u)>x(u+2) for u)+3*x(5)");
    NEAR(solve(arch, f, CKN_ROUTE_ANY, 0)->norm.log10_norm_squared,
         solve(arch, formula, CKN_ROUTE_ANY, 0)->norm.log10_norm_squared, 1e-10);
    REFUSED(ckn_function_add(ctx, f, 2, (const int[]){0, 1}, ROW(1, 2)), "4");
}

TEST(window, refuses_what_is_not_local_or_too_wide)
{
    const ckn_alphabet *signs = ckn_alphabet_parse(ctx, "-1,1");
    const ckn_norm_options only_window = {.route = CKN_ROUTE_WINDOW};
    REFUSED(ckn_norm_solve(ctx, arch_of(64, "patch=3,kernel=exp"),
                           ckn_function_of_formula(ctx, signs, "x(0)+tanh(sum(x(u) for u))"),
                           &only_window),
            "tanh(sum(x(u) for u))");
    REFUSED(ckn_norm_solve(ctx, arch_of(64, "patch=3,kernel=exp,pool=gauss:1 patch=3,kernel=exp"),
                           ckn_function_of_formula(ctx, signs, "x(0)"), &only_window),
            "it has 64 samples");
}

TEST(spectrum, sums_to_the_mean_of_the_kernel)
{
    enum { DRAWS = 3000 };
    for (int i = 0; i < cases(12); i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_arch *arch = random_arch((ckn_family){.lengths = {10, 18},
                                                        .depths = {1, 2},
                                                        .patches = {"2 0:2", "1 2"},
                                                        .filters = "dirac box:2 taps:2:-1"});
        const int n = ckn_arch_length(arch);
        const ckn_spectrum *spectrum =
            ckn_spectrum_of(ctx, arch, ckn_alphabet_parse(ctx, "-1,2"), NULL, NULL);
        cr_assert(spectrum, "%s: %s", line_of(arch), ckn_ctx_message(ctx));
        double total = 0;
        for (int j = 0; j < spectrum->count; j++)
            total += spectrum->eigenvalues[j]->multiplicity *
                     pow(10, spectrum->eigenvalues[j]->log10_value);

        const ckn_signals x = random_signals(DRAWS, n, 1);
        for (int j = 0; j < DRAWS * n; j++)
            x.data[j] = x.data[j] < 0 ? -1 : 2;
        double sum = 0;
        double squares = 0;
        for (int j = 0; j < DRAWS; j++) {
            const ckn_signals one = {1, n, 1, x.data + j * n};
            const double k = ckn_gram(ctx, arch, CKN_GRAM_KERNEL, one, NULL).data[0];
            sum += k;
            squares += k * k;
        }
        const double mean = sum / DRAWS;
        const double error = sqrt(fmax(0, squares / DRAWS - mean * mean) / DRAWS);
        cr_assert(fabs(total - mean) <= 4.5 * error + 1e-10 * mean, "%s: %g, not %g +- %g",
                  line_of(arch), total, mean, error);
        ckn_scope_end(ctx, scope);
    }
}

TEST(spectrum, is_that_of_the_gram_matrix_of_all_signals)
{
    int compared = 0;
    for (int i = 0; i < cases(30); i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const bool tangent = i % 5 == 4;
        const char *kernels = tangent ? "relu" : NULL;
        const ckn_arch *arch = random_arch((ckn_family){.lengths = {4, 7},
                                                        .depths = {1, 2},
                                                        .kernels = {kernels, kernels},
                                                        .patches = {"2 3 0:2", "1 2"}});
        const ckn_norm_options options = {.kind = tangent ? CKN_GRAM_TANGENT : CKN_GRAM_KERNEL};
        const ckn_signals x = ckn_signals_enumerate(ctx, ckn_arch_length(arch), ROW(-1, 2));
        const ckn_mat plain =
            ckn_mat_scaled(ctx, 1.0 / x.count,
                           ckn_mat_eigenvalues(ctx, ckn_gram(ctx, arch, options.kind, x, NULL)));
        const ckn_spectrum *spectrum =
            ckn_spectrum_of(ctx, arch, ckn_alphabet_parse(ctx, "-1,2"), NULL, &options);
        cr_assert(spectrum, "%s: %s", line_of(arch), ckn_ctx_message(ctx));

        const ckn_mat listed = ckn_mat_new(ctx, 1, x.count);
        for (int j = 0, rank = 0; j < spectrum->count; j++)
            for (int twin = 0; twin < spectrum->eigenvalues[j]->multiplicity; twin++, compared++) {
                cr_assert(rank < x.count);
                listed.data[rank++] = pow(10, spectrum->eigenvalues[j]->log10_value);
            }
        /* acos near 1 halves the digits of a deep tangent kernel. */
        if (spectrum->count > 0)
            SAME(listed, plain, tangent ? 1e-7 : 1e-10);
        ckn_scope_end(ctx, scope);
    }
    cr_assert(compared > cases(300));
}

TEST(spectrum, accounts_for_all_of_a_function)
{
    const ckn_alphabet *signs = ckn_alphabet_parse(ctx, "-1,1");
    const ckn_arch *arch = arch_of(12, "patch=2,kernel=exp,pool=taps:1:3");
    const ckn_function *f = ckn_function_of_formula(ctx, signs, "x(0)+2*x(0)*x(1)+3*x(0)*x(4)");
    const ckn_spectrum *spectrum = ckn_spectrum_of(ctx, arch, signs, f, NULL);
    NEAR(spectrum->energy, 14, 1e-13);
    NEAR(spectrum->energy_outside, 9, 1e-13);

    for (int digits = 0; digits <= 20; digits += 20) {
        const ckn_mat rows = solve(arch, f, CKN_ROUTE_WINDOW, digits)->shares.by_frequency;
        for (int k = 0; k < rows.rows; k++)
            NEAR(CKN_AT(rows, k, 2), k % 6 ? 2.0 / 12 : 1.0 / 12, 1e-12);
    }
}
