/* The solver's short cuts, each against the plain way. */
#include "blocks/modes.h"
#include "routes/products/route.h"
#include "routes/window/blocks.h"
#include "solve/precise.h"
#include "solve/solve.h"
#include "support.h"

static const char PROPOSITION_2[] =
    "patch=3,kernel=exp,pool=gauss:1 patch=3,kernel=power:2,pool=gauss:2";

static const ckn_function *function_on(const char *alphabet, const char *formula)
{
    return ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, alphabet), formula);
}

static const ckn_blocks *window_blocks(int n, const char *layers, const char *alphabet)
{
    return ckn_window_blocks(
        ctx,
        ckn_window_of(ctx, arch_of(n, layers), ckn_alphabet_parse(ctx, alphabet), CKN_GRAM_KERNEL));
}

/* The kernel that a block's modes add up to. */
static ckn_cmat kernel_of_block(const ckn_blocks *blocks, int index)
{
    const ckn_block block = ckn_block_factorise(ctx, blocks, index, CKN_ROWS_AS_THEY_ARE);
    const ckn_block_modes modes = ckn_modes_of_block(ctx, &block);
    for (int i = 0; i < modes.count; i++)
        ckn_cmat_put(modes.vectors, i, 0, exp(modes.log_sigmas[i]),
                     ckn_cmat_rows(modes.vectors, i, 1));
    return ckn_cmul_hn(ctx, modes.vectors, modes.vectors);
}

TEST(shortcuts, real_blocks_equal_complex_ones)
{
    static const struct {
        int n;
        const char *layers, *alphabet;
    } symmetric[] = {
        {12, "patch=4,kernel=exp,pool=gauss:1", "-1,1"},
        {9, "patch=3,kernel=relu,pool=taps:1:0.3,stride=3", "-1,0.5,2"},
        {24, "patch=2,kernel=exp,pool=box:3,stride=2 patch=3,kernel=exp,pool=ckn:2,stride=3",
         "-1,1"},
        {6, "patch=0:3,kernel=exp,pool=box:2 patch=2,kernel=exp,pool=ckn:1,stride=2", "0,1"},
        {6, "patch=3,kernel=exp patch=0:1,pool=taps:1:0.5,stride=3", "normal:3"}};
    for (int i = 0; i < CKN_LENGTH(symmetric); i++) {
        ckn_blocks *blocks =
            (ckn_blocks *)window_blocks(symmetric[i].n, symmetric[i].layers, symmetric[i].alphabet);
        const ckn_mirror_image *images = blocks->images;
        cr_assert(images, "%s", symmetric[i].layers);
        for (int index = 0; index < ckn_block_count(&blocks->layout); index++) {
            blocks->images = NULL;
            const ckn_cmat plain = kernel_of_block(blocks, index);
            blocks->images = images;
            const ckn_cmat real = kernel_of_block(blocks, index);
            cr_assert(real.rows == plain.rows &&
                          ckn_cmat_distance(real, plain) <= 1e-12 * ckn_cmat_norm(plain),
                      "%s, block %d", symmetric[i].layers, index);
        }
    }
}

TEST(shortcuts, blocks_stay_complex_without_the_symmetry)
{
    static const char *const lines[] = {
        "patch=0:1:3,kernel=exp", "patch=2,kernel=exp,pool=taps:1:0.5 patch=2,kernel=exp",
        "patch=2,kernel=exp,pool=taps:1:1.000000001 patch=2,kernel=exp"};
    for (int i = 0; i < CKN_LENGTH(lines); i++)
        cr_assert(!window_blocks(12, lines[i], "-1,1")->images, "%s", lines[i]);
}

static ckn_problem *products_problem(int n, const char *layers, const ckn_function *f)
{
    const ckn_question question = {.arch = arch_of(n, layers), .f = f};
    ckn_problem *problem = ckn_products_route.pose(ctx, &question);
    cr_assert(problem, "%s", ckn_ctx_message(ctx));
    return problem;
}

static int solved_blocks(const ckn_solution *solution)
{
    int count = 0;
    for (int index = 0; index < solution->blocks; index++)
        count += solution->tallies[index].ranks > 0;
    return count;
}

TEST(shortcuts, idle_blocks_are_passed_over_only_where_no_digit_is_left)
{
    const char *const layers =
        "patch=2,kernel=exp,pool=gauss:1 patch=2,kernel=power:2,pool=gauss:1";
    for (int open = 0; open < 2; open++) {
        const ckn_problem *p = products_problem(
            12, layers, function_on(open ? "normal:3" : "-1,1", "cos(2*pi*u/n)*x(u)*x(u+1)"));
        const ckn_solution fast = ckn_solve(ctx, p->blocks, &p->target, (ckn_wanted){0});
        const ckn_solution plain =
            ckn_solve(ctx, p->blocks, &p->target, (ckn_wanted){.idle_modes = true});

        cr_assert((solved_blocks(&fast) < solved_blocks(&plain)) == open);
        cr_assert(fast.total.zeroed == plain.total.zeroed && fast.total.zeroed > 0);
        cr_assert(fast.total.residual == plain.total.residual);
        cr_assert(fast.total.log_norm == plain.total.log_norm);
        cr_assert(fast.total.log_residual == plain.total.log_residual);
        cr_assert(open || fast.total.log_zeroed == plain.total.log_zeroed);
    }
}

TEST(shortcuts, a_block_in_balls_costs_at_least_its_estimate)
{
    static const char *const lines[] = {"patch=2,kernel=exp,pool=box:2 patch=2,kernel=power:2",
                                        "patch=3,kernel=exp,pool=gauss:1 patch=2,kernel=power:2"};
    for (int i = 0; i < CKN_LENGTH(lines); i++) {
        const double allowed = 1e3;
        ckn_budget budget = {allowed};
        const ckn_problem *rough = products_problem(10, lines[i], function_on("-1,1", "x(0)"));
        const ckn_problem *p = rough->in_balls(ctx, rough, &budget);
        const ckn_ball_blocks *blocks = p->ball_blocks(ctx, p, (ckn_precision){128, &budget});
        for (int index = 0; index < blocks->layout.sectors; index++) {
            budget.left = allowed;
            const ckn_cholesky c =
                ckn_ball_block_factorise(ctx, blocks, index, CKN_EVERY_ALIAS).matrix;
            for (int rank = 0; rank <= c.rank; rank++)
                cr_assert(ckn_ball_seconds(128, ckn_ball_block_least_cost(c.rows, rank, true)) <=
                          allowed - budget.left);
        }
    }
}

/* All of its products need over a gigabyte. */
TEST(shortcuts, a_block_that_is_too_large_is_refused_early)
{
    ckn_ctx_limit_memory(ctx, 3e8);
    REFUSED(ckn_norm_solve(ctx, arch_of(32, PROPOSITION_2), function_on("normal:4", "x(u)*x(u+3)"),
                           &(ckn_norm_options){.route = CKN_ROUTE_PRODUCTS}),
            "a block of products needs at least");
}

typedef struct {
    ckn_listener listener;
    bool announced;
} waiter;

static void give_up_waiting(ckn_listener *self, const char *text)
{
    ((waiter *)self)->announced = strstr(text, "solving the blocks takes roughly") != NULL;
    ckn_ctx_cancel(ctx);
}

TEST(shortcuts, long_work_is_announced_before_it_starts)
{
    waiter w = {.listener.note = give_up_waiting};
    ckn_ctx_listen(ctx, &w.listener);
    cr_assert(
        ckn_norm_solve(ctx, arch_of(32, PROPOSITION_2), function_on("-1,1", "x(u)*x(u+3)"), NULL));
    cr_assert(!w.announced);

    cr_assert(!ckn_norm_solve(ctx, arch_of(64, PROPOSITION_2), function_on("normal:3", "x(0)*x(3)"),
                              NULL));
    cr_assert(w.announced && ckn_ctx_status(ctx) == CKN_ERR_CANCELLED);
    ckn_ctx_listen(ctx, NULL);
    ckn_ctx_clear(ctx);
}

TEST(shortcuts, a_spectrum_falls_and_its_ties_go_by_frequency)
{
    const ckn_spectrum *s =
        ckn_spectrum_of(ctx, arch_of(20, "patch=6,kernel=exp,pool=taps:1:0:0.5"),
                        ckn_alphabet_parse(ctx, "-1,1"), NULL, NULL);
    int ties = 0;
    for (int i = 1; i < s->count; i++) {
        const ckn_eigenvalue *a = s->eigenvalues[i - 1];
        const ckn_eigenvalue *b = s->eigenvalues[i];
        const double fall = round(1e10 * a->log10_value) - round(1e10 * b->log10_value);
        cr_assert(a != b && (fall > 0 || (fall == 0 && a->frequency <= b->frequency)));
        ties += fall == 0;
    }
    cr_assert(ties > s->count / 2);
}

TEST(shortcuts, vanishing_at_zero_proves_a_member_without_balls)
{
    static const struct {
        const char *layers, *formula;
        ckn_membership membership;
    } known[] = {
        {"patch=3,kernel=exp,pool=gauss:1", "x(u)*x(u+1)", CKN_INSIDE},
        {"patch=3,kernel=exp,pool=gauss:1", "tanh(x(u)+x(u+1)^2)", CKN_INSIDE},
        {"patch=3,kernel=relu,pool=gauss:1", "x(u)*x(u+1)", CKN_INSIDE},
        {"patch=3,kernel=relu,pool=gauss:1", "x(u)*x(u+1)+1e-30*x(u)*x(u+1)*x(u+2)", CKN_OUTSIDE},
        {"patch=3,kernel=relu,pool=gauss:1", "x(u)*x(u+1)*(1+1e-100*x(u+2))", CKN_OUTSIDE},
        {"patch=3,kernel=exp,pool=global", "x(u)^2", CKN_INSIDE},
        {"patch=3,kernel=exp,pool=gauss:1", "x(u)*x(u+1)+1e-30", CKN_OUTSIDE},
        {"patch=3,kernel=power:2", "x(u)*x(u+1)+1e-30*x(u)^2*x(u+2)^2", CKN_OUTSIDE}};
    for (int i = 0; i < CKN_LENGTH(known); i++) {
        const ckn_arch *arch = arch_of(12, known[i].layers);
        const ckn_function *f = function_on("-1,0,1", known[i].formula);
        const ckn_norm fast =
            ckn_norm_solve(ctx, arch, f, &(ckn_norm_options){.only_float64 = true})->norm;
        const ckn_norm balls =
            ckn_norm_solve(ctx, arch, f, &(ckn_norm_options){.digits = 20})->norm;
        const bool member = known[i].membership == CKN_INSIDE;
        cr_assert((balls.membership == CKN_INSIDE) == member, "%d", i);
        cr_assert((fast.membership == CKN_INSIDE) == member, "%d", i);
        if (member)
            NEAR(number(fast.squared), number(balls.squared), pow(10, -fast.squared.digits));
    }
}

static ckn_norm weighted_motif(const char *weights)
{
    const ckn_arch *arch =
        arch_of(64, "patch=3,kernel=exp,pool=gauss:1 patch=3,kernel=power:2,pool=gauss:5");
    const char *formula = ckn_format(ctx, "(%s)*tanh(x(u)*x(u+1)+x(u+2))", weights);
    const ckn_function *f = ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, "-1,1"), formula);
    return ckn_norm_solve(ctx, arch, f, NULL)->norm;
}

/* Balls on all 33 frequencies are past the budget. The value is that of asking for 12 digits, which
 * leaves none out. */
TEST(shortcuts, balls_leave_out_only_the_frequencies_that_f_lacks)
{
    const ckn_norm wave = weighted_motif("cos(2*pi*u/n)");
    cr_assert_eq(wave.membership, CKN_INSIDE);
    cr_assert_eq(wave.squared.relation, CKN_WITHIN_ROUNDING);
    NEAR(number(wave.squared), 2.20156230435, 1e-11);

    const ckn_norm both = weighted_motif("cos(2*pi*u/n)+1e-40*(-1)^u");
    NEAR(number(both.squared), 1e-80 * number(weighted_motif("(-1)^u").squared), 1e-6);
}
