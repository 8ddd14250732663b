#include "formula/parts.h"
#include "support.h"

static ckn_mat grid(const char *text)
{
    return ckn_formula_on_grid(ctx, text, 4, 1);
}

TEST(formula, knows_its_names)
{
    SAME(grid("mod(u-2,n)+10*dist(u,0)"), ROW(2, 13, 20, 11), 0);
    SAME(grid("u<=1 && u1!=0 ? pi : floor(-0.5)"), ROW(-1, M_PI, -1, -1), 0);
    SAME(ckn_mat_as_row(ckn_formula_on_grid(ctx, "10*u+v+100*u3", 2, 3)),
         ROW(0, 100, 1, 101, 10, 110, 11, 111), 0);
    const ckn_signals x = ckn_mat_signals(ckn_mat_reshape(ROW(1, 2, 3, 4, 5, 7), 2, 3), 3);
    SAME(ckn_formula_on_signals(ctx, "x(0)+x(-1)", x), ROW(4, 11), 0);
    SAME(ckn_formula_on_signals(ctx, "x(u)*x(u+1)", x), ROW(11, 83), 0);
    SAME(ckn_formula_on_signals(ctx, "sum(x(0),1)", x), ROW(2, 5), 0);
    REFUSED(ckn_formula_on_signals(ctx, "x(0.5)", x), "whole positions");
}

TEST(formula, reads_samples_as_results_print_them)
{
    const ckn_signals x = ckn_mat_signals(ckn_mat_reshape(ROW(1, 2, 3, 4, 5, 7), 2, 3), 3);
    SAME(ckn_formula_on_signals(ctx, "x[u]*x[u+1]", x), ROW(11, 83), 0);
    SAME(ckn_formula_on_signals(ctx, "sum(x [mod(i,2)] for i)", x), ROW(4, 13), 0);
    REFUSED(ckn_formula_on_signals(ctx, "x[u)", x), "character 4");
    REFUSED(ckn_formula_on_signals(ctx, "[x(u)+1]^2", x), "group with round ones");
    REFUSED(ckn_formula_on_signals(ctx, "max[x(u),0]", x), "group with round ones");
    REFUSED(ckn_formula_on_signals(ctx, "x(i)*x(i+1)", x), "'i' is not known here; use x(u)");
    REFUSED(ckn_formula_on_signals(ctx, "x(i)*x(i+1)", x), "an index that a 'for' names");
    REFUSED(ckn_formula_on_signals(ctx, "\\frac{x(u)}{2}", x), "TeX is not read");
    REFUSED(ckn_formula_on_signals(ctx, "x(u)^{2}", x), "TeX is not read");
}

TEST(formula, takes_norms_and_runs_of_samples)
{
    const ckn_signals x = ckn_mat_signals(ckn_mat_reshape(ROW(3, -4, 12, 6, 8, 0), 2, 3), 3);
    static const char *const norms[] = {"norm(x(0..1))", "norm(x[3..4])", "norm(x(0), x(1))",
                                        "norm(x(j) for j in 0..1)"};
    for (int i = 0; i < CKN_LENGTH(norms); i++)
        SAME(ckn_formula_on_signals(ctx, norms[i], x), ROW(5, 10), 0);
    SAME(ckn_formula_on_signals(ctx, "norm(x(i) for i)", x), ROW(13, 10), 0);
    SAME(ckn_formula_on_signals(ctx, "max(x(u..u+1))", x), ROW(27, 22), 0);
    SAME(ckn_formula_on_signals(ctx, "mean(x(max(0,-1)..1))", x), ROW(-0.5, 7), 0);
    SAME(ckn_formula_on_signals(ctx, "sum(norm*x(norm) for norm)", x), ROW(20, 8), 0);
    REFUSED(ckn_formula_on_signals(ctx, "norm(x(u))", x), "write norm(x(u..u+2))");
    REFUSED(ckn_formula_on_signals(ctx, "x(u..u+2)", x), "write norm(x(u..u+2))");
    REFUSED(ckn_formula_on_signals(ctx, "sum(x(u..u+2)^2)", x), "must stand alone");
    REFUSED(ckn_formula_on_signals(ctx, "sum(x(0..x(1)))", x), "cannot depend on the samples");
}

TEST(formula, a_range_that_moves_with_u_leaves_one_part)
{
    static const struct {
        const char *text;
        int parts;
    } known[] = {{"cos(u)*norm(x(u..u+2))", 1},           {"sum(x(u-1..u+1))", 3},
                 {"max(j*x(j) for j in u..u+2)", 8},      {"norm(x(u..mod(u+2,n)))", 8},
                 {"max(x(j)*x(u) for j in u+1..u+2)", 1}, {"max(x(j+u) for j in u..u+1)", 8}};
    for (int i = 0; i < CKN_LENGTH(known); i++)
        cr_assert(ckn_formula_parts(ctx, ckn_formula_parse(ctx, known[i].text, 8, 0), 2).count ==
                      known[i].parts,
                  "%s", known[i].text);
}

TEST(formula, shows_the_place_of_an_error)
{
    static const char *const faults[][2] = {
        {"u=5", "character 2: '=' would assign"},
        {"1,5", "decimals with a point"},
        {"u%2", "mod(a, b)"},
        {"1+v", "character 3: 'v' is not known"},
        {"2*u2\n", "character 5"},
        {"sin(u", "ends too early"},
        {"", "ends too early"},
        {"_pi", "not known"},
        {"mod(u)", "number of arguments"},
        {"1/(u-2)", "at the position (2)"},
        {"u+*2", "\n  u+*2\n    "},
    };
    for (int i = 0; i < CKN_LENGTH(faults); i++)
        REFUSED(grid(faults[i][0]), faults[i][1]);
    REFUSED(grid(ckn_format(ctx, "%01100000d", 1)), "1048576");
    REFUSED(grid(ckn_format(ctx, "z%04000d", 1)), "bad formula");
}

static double value(const char *text)
{
    const ckn_mat values = ckn_formula_on_grid(ctx, text, 1, 1);
    cr_assert(values.data, "%s: %s", text, ckn_ctx_message(ctx));
    return values.data[0];
}

TEST(formula, keeps_the_usual_precedence)
{
    cr_assert(value("-2^2") == -4 && value("2^3^2") == 512 && value("2^-1") == 0.5);
    cr_assert(value("1-2-3") == -4 && value("8/4/2") == 1 && value("1||0&&0") == 1);
    cr_assert(value("0?1:0?2:3") == 3 && value("1+1==2") == 1);
    SAME(grid("0<u<2"), ROW(0, 1, 0, 0), 0);
    SAME(grid("1<=u<=2!=u"), ROW(0, 1, 0, 0), 0);
}

TEST(formula, decides_steps_exactly)
{
    cr_assert(value("0.5&&1") == 1 && value("ceil(log2(2^29))") == 29);
    cr_assert(value("0.1+0.2==0.3") == 1 && value("floor(0.3/0.1)") == 3);
    SAME(grid("cos(pi*u/2)>0"), ROW(1, 0, 0, 0), 0);
    SAME(grid("sin (u)"), ROW(0, sin(1), sin(2), sin(3)), 1e-15);
    NEAR(value("(1+1e-30-1)*1e30"), 1, 1e-15);
    REFUSED(grid("sin(1)^2+cos(1)^2==1"), "decide");
}

TEST(formula, rounds_nothing_beside_an_infinity)
{
    SAME(grid("(1+(u-1)*1e-60)^(1/0)>0.5"), ROW(0, 1, 1, 1), 0);
    SAME(grid("1/(1+u*1e-60)^(1/0)"), ROW(1, 0, 0, 0), 0);
    SAME(grid("tanh((-u)^(-1/0))"), ROW(1, tanh(1), 0, 0), 1e-15);
    SAME(grid("relu(-1/0)+sign(abs(-1/0))+exp(-(1/0)^2)+u"), ROW(1, 2, 3, 4), 0);
    REFUSED(grid("(sqrt(2)*sqrt(0.5))^(1/0)"), "cannot be decided");
    REFUSED(grid("tanh((-1/0)^(3+1e-60))"), "not finite");
    REFUSED(grid("mod(1+1e-60,1/0)==1"), "not finite");
}

TEST(formula, runs_over_indices)
{
    cr_assert(value("sum(j for j in 1..4)") == 10 && value("prod(j for j in 1..4)") == 24);
    cr_assert(value("mean(j for j in 1..4)") == 2.5 && value("max(-j for j in 1..4)") == -1);
    cr_assert(value("min(relu(j) for j in -1..4)") == 0);
    cr_assert(value("sum(sum(1 for k in 1..j) for j in 1..4)") == 10);

    const ckn_signals x = ckn_mat_signals(ROW(1, 2, 4), 3);
    SAME(ckn_formula_on_signals(ctx, "sum(x(u) for u)^2", x), ROW(49), 0);
    SAME(ckn_formula_on_signals(ctx, "max(x(u)*x(u+1) for u)", x), ROW(8), 0);
    static const char *const unclear[] = {"sum(x(u))^2", "max(x(u)*x(u+1))", "avg(x(u))"};
    for (int i = 0; i < CKN_LENGTH(unclear); i++)
        REFUSED(ckn_formula_on_signals(ctx, unclear[i], x), " for u)");
}

TEST(formula, refuses_too_much_work_at_once)
{
    const char *deep = "1";
    for (int i = 0; i < 150; i++)
        deep = ckn_format(ctx, "sin(%s)", deep);
    REFUSED(grid(deep), "100");
    REFUSED(grid("sum(sum(sum(1 for a in 1..1e5) for b in 1..1e5) for c in 1..1e5)"), "steps");
    REFUSED(grid("9^9^9^9"), "");
    REFUSED(grid("exp(exp(exp(exp(9))))"), "");

    const ckn_norm_options huge = {.digits = 1000000000};
    REFUSED(ckn_norm_solve(ctx, arch_of(4, "pool=dirac"), ckn_function_of_weight_formula(ctx, "u"),
                           &huge),
            "5000");
}
