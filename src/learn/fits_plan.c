/* How many fits, of which sizes, a learning curve can afford. */
#include "learn/measured_curve.h"

#include <limits.h>
#include <math.h>

enum { FEWEST_TESTS = 128, MOST_TESTS = 1000, FEWEST_REPEATS = 3, MOST_REPEATS = 8 };
/* A check takes more repeats, as one fit in many can miss a word and outweigh all the others. */
enum { FEWEST_CHECKS = 8, USUAL_CHECKS = 20, MOST_CHECKS = 512 };

/* What a prediction that is in no doubt may spend on its check. */
static const double QUICK_BUDGET = CKN_SAMPLING_BUDGET / 20;

/* Default sizes leave this share of the given signals to test on. */
static const double HELD_OUT = 0.2;

static double cost_of_repeat(const ckn_fits_plan *plan, ckn_sampling_cost cost)
{
    enum { EIGENVECTORS = 30 }; /* against a Cholesky factor */
    const double size = plan->largest;
    const double unlabelled = plan->warp_weight > 0 ? 2 * CKN_UNLABELLED : 0;
    const double entries = size * (size / 2 + plan->tests) + unlabelled * (size + plan->tests);
    double cubes = 0;
    for (int i = 0; i < plan->options.count; i++)
        cubes += plan->options.examples[i] <= size ? pow(plan->options.examples[i], 3) : 0;
    cubes *= plan->options.lambda < CKN_LEAST_RIDGE ? EIGENVECTORS : 1;
    return (size + plan->tests) * cost.per_signal + entries * cost.per_entry +
           cubes * cost.per_cube;
}

/* The largest number of examples under the limit; 0 for none. */
static int largest_under(const ckn_learning_options *options, int limit)
{
    int largest = 0;
    for (int i = 0; i < options->count; i++)
        largest = options->examples[i] < limit ? ckn_max(largest, options->examples[i]) : largest;
    return largest;
}

static void cut_checks_to_budget(ckn_ctx *ctx, ckn_fits_plan *plan, int doubtful)
{
    const ckn_sampling_cost cost =
        ckn_sampling_cost_of(ctx, &plan->sampler, plan->arch, plan->options.kind);
    for (; plan->largest > 0; plan->largest = largest_under(&plan->options, plan->largest)) {
        const double budget = plan->largest <= doubtful ? CKN_SAMPLING_BUDGET : QUICK_BUDGET;
        plan->tests = ckn_min(MOST_TESTS, ckn_max(FEWEST_TESTS, plan->largest));
        const double each = cost_of_repeat(plan, cost);
        if (budget / each >= FEWEST_CHECKS) {
            const double wanted = fmin(MOST_CHECKS, fmax(USUAL_CHECKS, QUICK_BUDGET / each));
            plan->options.repeats = (int)fmin(wanted, budget / each);
            return;
        }
    }
}

void ckn_plan_checks(ckn_ctx *ctx, ckn_fits_plan *plan, int doubtful)
{
    const int n = ckn_arch_length(plan->arch);
    plan->largest = largest_under(&plan->options, CKN_MOST_MEASURED + 1);
    plan->tests = MOST_TESTS;

    /* The exact route has shown that f has tables, and they are quicker than its formula unless a
     * product was multiplied out. */
    const ckn_pieces *pieces = ckn_pieces_of(ctx, plan->sampler.f, n);
    double lookups = 0;
    for (int p = 0; pieces && p < pieces->count; p++)
        lookups += pieces->items[p].repeated ? n : 1;
    const ckn_formula *formula = plan->sampler.formula;
    if (!formula || lookups <= ckn_node_steps(formula, formula->root, (const double[CKN_SLOTS]){0}))
        plan->sampler.pieces = pieces;
    if (plan->options.repeats == 0 && ckn_ok(ctx))
        cut_checks_to_budget(ctx, plan, doubtful);
}

/* Where the sizes were cut to the budget, so are the tests. */
static int tests_for(const ckn_fits_plan *plan, bool cut)
{
    const int usual = cut ? ckn_min(MOST_TESTS, 2 * plan->largest) : MOST_TESTS;
    const int wanted = plan->options.samples > 0 ? plan->options.samples : usual;
    const bool given = plan->sampler.f->kind == CKN_FUNCTION_ON_DATA;
    return given ? (int)fmin(wanted, plan->sampler.population - plan->largest) : wanted;
}

/* The default sizes rise. */
static void drop_last_size(ckn_fits_plan *plan)
{
    plan->options.count--;
    plan->largest = plan->options.examples[plan->options.count - 1];
}

static void cut_to_budget(ckn_ctx *ctx, ckn_fits_plan *plan, ckn_sampling_cost cost)
{
    const int wanted = plan->options.count;
    while (plan->options.count > 1 &&
           FEWEST_REPEATS * cost_of_repeat(plan, cost) > CKN_SAMPLING_BUDGET) {
        drop_last_size(plan);
        plan->tests = tests_for(plan, true);
    }
    if (plan->options.count < wanted)
        ckn_note(ctx,
                 "the curve stops at %d examples, to answer in seconds; name larger numbers of "
                 "examples to go on",
                 plan->largest);
}

void ckn_plan_fits(ckn_ctx *ctx, ckn_fits_plan *plan, bool may_cut)
{
    const ckn_sampling_cost cost =
        ckn_sampling_cost_of(ctx, &plan->sampler, plan->arch, plan->options.kind);
    if (!ckn_ok(ctx))
        return;

    plan->largest = largest_under(&plan->options, INT_MAX);
    while (may_cut && plan->sampler.f->kind == CKN_FUNCTION_ON_DATA && plan->options.count > 1 &&
           plan->largest > (1 - HELD_OUT) * plan->sampler.population)
        drop_last_size(plan);
    plan->tests = tests_for(plan, false);
    if (may_cut)
        cut_to_budget(ctx, plan, cost);
    if (plan->options.repeats == 0)
        plan->options.repeats = (int)fmax(
            FEWEST_REPEATS, fmin(MOST_REPEATS, CKN_SAMPLING_BUDGET / cost_of_repeat(plan, cost)));

    if (plan->tests < 1)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "a fit on %d of the %.0f given signals leaves none to test it; ask for fewer "
                 "examples, or give more signals",
                 plan->largest, plan->sampler.population);
    if (plan->largest > CKN_MOST_MEASURED)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "no exact spectrum fits, so the curve is measured, and a fit cannot have %d "
                 "examples; use at most %d",
                 plan->largest, CKN_MOST_MEASURED);
}
