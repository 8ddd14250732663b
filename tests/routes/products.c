/* Products against the window, the enumeration, the weights and ckn_gram. */
#include "routes/products/products.h"
#include "support.h"

static const ckn_answer *solve(const ckn_arch *arch, const ckn_function *f, ckn_route route,
                               int digits)
{
    const ckn_norm_options options = {.route = route, .digits = digits};
    const ckn_answer *answer = ckn_norm_solve(ctx, arch, f, &options);
    cr_assert(answer, "%s: %s", line_of(arch), ckn_ctx_message(ctx));
    return answer;
}

static const ckn_arch *draw_arch(int shortest, int longest, int depth, const char *filters)
{
    return random_arch(
        (ckn_family){.lengths = {shortest, longest},
                     .depths = {1 + (depth > 2), depth},
                     .kernels = {NULL, depth > 2 ? "linear power:2" : "power:2 power:2 power:3",
                                 "linear power:2"},
                     .patches = {"1 2 2 0:2", "1 2 0:2", "1 2"},
                     .filters = filters});
}

static const ckn_function *draw_function(const char *alphabet, int n)
{
    const char *const formulas[] = {
        "x(u)*x(u+1)", ckn_format(ctx, "x(u)*x(u+%d)", n / 2), /* a short orbit */
        "x(0)*x(2)-2*x(1)", "cos(2*pi*u/n)*relu(x(u)-0.5*x(u+1))", "tanh(x(u)*x(u+1)+x(u+2)+0.5)"};
    return ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, alphabet), CKN_PICK(rng, formulas));
}

/* False where one of them has no digit. */
static bool agree(const ckn_arch *arch, const ckn_answer *first, const ckn_answer *second)
{
    const ckn_norm a = first->norm;
    const ckn_norm b = second->norm;
    if (a.nearest.digits == 0 || b.nearest.digits == 0)
        return false;

    const double gap = a.nearest.log10_value == b.nearest.log10_value
                           ? 0
                           : fabs(a.nearest.log10_value - b.nearest.log10_value) * M_LN10;
    cr_assert(a.membership == b.membership &&
                  fabs(number(a.distance) - number(b.distance)) < 1e-6 &&
                  gap <= pow(10, -a.nearest.digits) + pow(10, -b.nearest.digits) + 1e-13,
              "%s at n = %d on %s: a gap of %g", line_of(arch), ckn_arch_length(arch),
              first->formula, gap);
    if (isfinite(first->nearest_complexity.log10_value + second->nearest_complexity.log10_value))
        cr_assert(fabs(first->nearest_complexity.log10_value -
                       second->nearest_complexity.log10_value) < 1e-5,
                  "%s", line_of(arch));
    return true;
}

TEST(products, equal_the_window_and_the_enumeration)
{
    static const char *const alphabets[] = {"-1,1", "-2,2", "-1,0.5,2", "-1,1", "normal:3", "0,1"};
    int compared = 0;
    int members = 0;
    int splits = 0;
    for (int i = 0; i < cases(60); i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const char *alphabet = alphabets[i % CKN_LENGTH(alphabets)];
        const bool three = i % 6 == 2 || i % 6 == 4;
        const ckn_arch *arch = draw_arch(2, three ? 4 : 6, i % 6 == 3 ? 3 : 2, NULL);
        const ckn_function *f = draw_function(alphabet, ckn_arch_length(arch));
        const ckn_answer *products = solve(arch, f, CKN_ROUTE_PRODUCTS, i % 5 == 0 ? 12 : 0);
        const ckn_answer *window = solve(arch, f, CKN_ROUTE_WINDOW, 0);
        cr_assert(products->method.route == CKN_ROUTE_PRODUCTS);
        compared += agree(arch, products, window) &&
                    agree(arch, products, solve(arch, f, CKN_ROUTE_ENUMERATION, 0));
        members += products->norm.membership == CKN_INSIDE;

        /* The window takes this split from all pairs of signals. */
        if (window->shares.by_distance.rows > 1 && products->shares.by_distance.rows > 0) {
            SAME(products->shares.by_distance, window->shares.by_distance, 1e-4);
            splits++;
        }
        ckn_scope_end(ctx, scope);
    }
    cr_assert(compared > cases(50) && members > cases(10) && splits > cases(3),
              "%d cases, %d members, %d splits", compared, members, splits);
}

TEST(products, equal_the_window_on_long_signals)
{
    int compared = 0;
    for (int i = 0; i < cases(20); i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_arch *arch = random_arch((ckn_family){.lengths = {12, 24},
                                                        .depths = {2, 2},
                                                        .kernels = {NULL, "power:2"},
                                                        .patches = {"2 0:2", "1 2"},
                                                        .filters = "dirac box:2 taps:2:-1"});
        const ckn_function *f = draw_function("-1,1", 4);
        compared +=
            agree(arch, solve(arch, f, CKN_ROUTE_PRODUCTS, 0), solve(arch, f, CKN_ROUTE_WINDOW, 0));
        ckn_scope_end(ctx, scope);
    }
    cr_assert(compared > cases(15));
}

/* Float64 leaves out the far taps of a Gaussian, and balls keep them all. */
TEST(products, lose_nothing_by_pruning)
{
    const ckn_arch *arch =
        arch_of(24, "patch=2,kernel=exp,pool=gauss:0.5 patch=3,kernel=power:2,pool=gauss:1");
    const ckn_alphabet *signs = ckn_alphabet_parse(ctx, "-1,1");
    const ckn_precision precision = {.budget = &(ckn_budget){HUGE_VAL}};
    cr_assert(ckn_products_of(ctx, arch, signs, CKN_SUMS_PRUNED, precision)->rows.count <
              ckn_products_of(ctx, arch, signs, CKN_SUMS_COMPLETE, precision)->rows.count);

    static const char *const formulas[] = {"x(u)*x(u+1)", "x(u)*x(u+3)", "x(u)+x(u)*x(u+12)",
                                           "x(u)*x(u+12)"};
    for (int i = 0; i < CKN_LENGTH(formulas); i++) {
        const ckn_function *f = ckn_function_of_formula(ctx, signs, formulas[i]);
        cr_assert(agree(arch, solve(arch, f, CKN_ROUTE_ANY, 0), solve(arch, f, CKN_ROUTE_ANY, 20)));
    }
}

TEST(products, have_the_trace_of_a_monte_carlo_mean)
{
    enum { DRAWS = 2000 };
    const ckn_norm_options options = {.route = CKN_ROUTE_PRODUCTS};
    for (int i = 0; i < cases(10); i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_arch *arch = random_arch((ckn_family){.lengths = {14, 18},
                                                        .depths = {2, 2},
                                                        .kernels = {NULL, "power:2"},
                                                        .patches = {"2 0:2", "1 2"},
                                                        .filters = "gauss:0.8 ckn:2 taps:2:-1"});
        const int n = ckn_arch_length(arch);
        const double high = i % 2 ? 1 : 2;
        const ckn_spectrum *spectrum =
            ckn_spectrum_of(ctx, arch, ckn_alphabet_new(ctx, ROW(-1, high)), NULL, &options);
        cr_assert(spectrum, "%s: %s", line_of(arch), ckn_ctx_message(ctx));

        const ckn_signals x = random_signals(DRAWS, n, 1);
        for (int j = 0; j < DRAWS * n; j++)
            x.data[j] = x.data[j] < 0 ? -1 : high;
        double mean = 0;
        double squares = 0;
        for (int j = 0; j < DRAWS; j++) {
            const double k =
                ckn_gram(ctx, arch, CKN_GRAM_KERNEL, ckn_signals_slice(x, j, 1), NULL).data[0];
            mean += k / DRAWS;
            squares += k * k / DRAWS;
        }
        const double error = sqrt(fmax(0, squares - mean * mean) / DRAWS);
        cr_assert(fabs(pow(10, spectrum->trace.log10_value) - mean) <= 4.5 * error + 1e-10 * mean,
                  "%s", line_of(arch));
        ckn_scope_end(ctx, scope);
    }
}

TEST(products, split_a_diagonal_kernel_and_keep_its_spectrum)
{
    const ckn_arch *arch = arch_of(24, "patch=7,kernel=exp,pool=taps:1:3,stride=2");
    const ckn_alphabet *signs = ckn_alphabet_parse(ctx, "-1,1");
    const ckn_precision precision = {.budget = &(ckn_budget){HUGE_VAL}};
    cr_assert(ckn_products_of(ctx, arch, signs, CKN_SUMS_PRUNED, precision)->layout.sectors > 4);

    const ckn_function *f = ckn_function_of_formula(ctx, signs, "sum(x(0)*x(5)+x(u) for u)");
    ckn_norm_options options = {.route = CKN_ROUTE_PRODUCTS};
    const ckn_spectrum *split = ckn_spectrum_of(ctx, arch, signs, f, &options);
    options.route = CKN_ROUTE_WINDOW;
    const ckn_spectrum *whole = ckn_spectrum_of(ctx, arch, signs, f, &options);
    cr_assert(split && whole && split->count == whole->count && isinf(split->log10_hidden));
    for (int i = 0; i < split->count; i++)
        cr_assert(fabs(split->eigenvalues[i]->log10_value - whole->eigenvalues[i]->log10_value) <
                  1e-9);
    NEAR(split->energy_outside, whole->energy_outside, 1e-10);
}

static void price_in_both_arithmetics(ckn_ctx *c)
{
    const char *const layers[] = {"patch=2,kernel=exp,pool=box:2", "kernel=power:2"};
    const ckn_arch *arch = ckn_arch_parse(c, 4, 2, layers);
    for (int digits = 0; digits <= 10; digits += 10) {
        const ckn_norm_options options = {.route = CKN_ROUTE_PRODUCTS, .digits = digits};
        const ckn_alphabet *alphabet = ckn_alphabet_parse(c, digits ? "-1,1" : "-1,2");
        ckn_norm_solve(c, arch, ckn_function_of_formula(c, alphabet, "x(u)*x(u+2)"), &options);
    }
}

TEST(products, survive_each_failed_allocation)
{
    cr_assert(starve(price_in_both_arithmetics, 1) > 300);
}

/* The optional pass in balls needs more memory than float64 did. */
TEST(products, keep_a_float64_answer_without_memory_for_balls)
{
    const ckn_arch *arch = arch_of(64, "patch=9,kernel=exp");
    const ckn_function *f = ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, "-1,1"),
                                                    "tanh(22*x(u)+x(u+1)*x(u+14))");
    ckn_ctx_limit_memory(ctx, 1.6e7);
    const ckn_answer *answer = solve(arch, f, CKN_ROUTE_WINDOW, 0);
    cr_assert(answer->method.bits == DBL_MANT_DIG &&
              answer->norm.distance.relation == CKN_WITHIN_ROUNDING &&
              answer->norm.nearest.digits > 5);
    cr_assert(answer->remedy == CKN_SETTING_NONE);
}

TEST(products, give_way_to_a_small_window_where_they_would_be_many)
{
    static const struct {
        const char *alphabet, *layers;
        ckn_route route;
    } questions[] = {
        {"-1,1", "patch=3,kernel=exp,pool=box:2 patch=3,kernel=power:2", CKN_ROUTE_PRODUCTS},
        {"-1,1", "patch=3,kernel=exp,pool=box:2 patch=3,kernel=power:4", CKN_ROUTE_WINDOW},
        {"-1,0,1", "patch=3,kernel=exp patch=2,kernel=power:2", CKN_ROUTE_WINDOW},
        {"-1,0,1", "pool=box:3 patch=2,kernel=power:2", CKN_ROUTE_PRODUCTS},
        {"-1,1", "patch=8,kernel=exp", CKN_ROUTE_WINDOW},
        {"-1,1", "patch=9,kernel=exp", CKN_ROUTE_PRODUCTS}};
    for (int i = 0; i < CKN_LENGTH(questions); i++) {
        const ckn_alphabet *alphabet = ckn_alphabet_parse(ctx, questions[i].alphabet);
        const ckn_answer *answer =
            solve(arch_of(16, questions[i].layers),
                  ckn_function_of_formula(ctx, alphabet, "x(u)*x(u+1)"), CKN_ROUTE_ANY, 0);
        cr_assert(answer->method.route == questions[i].route, "%s", questions[i].layers);
    }
}
