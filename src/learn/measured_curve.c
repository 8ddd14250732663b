#include "learn/measured_curve.h"
#include "base/linalg.h"
#include "base/overall_progress.h"
#include "kernel/arch.h"
#include "learn/model.h"
#include "warp/warping.h"

#include <limits.h>
#include <math.h>

enum { FEWEST_TESTS = 128, MOST_TESTS = 1000, FEWEST_REPEATS = 3, MOST_REPEATS = 8 };
/* A check takes more repeats, as one fit in many can miss a word and outweigh all the others. */
enum { FEWEST_CHECKS = 8, USUAL_CHECKS = 20, MOST_CHECKS = 512 };

/* What a prediction that is in no doubt may spend on its check. */
static const double QUICK_BUDGET = CKN_SAMPLING_BUDGET / 20;

/* Default sizes leave this share of the given signals to test on. */
static const double HELD_OUT = 0.2;

const ckn_function *ckn_function_of_labels(ckn_ctx *ctx, const ckn_alphabet *alphabet)
{
    if (ckn_given(ctx, alphabet, "alphabet") && !alphabet->given.labels) {
        ckn_advise(ctx, CKN_SETTING_LABELS, "");
        ckn_advise(ctx, CKN_SETTING_FUNCTION, "");
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the signals have no labels; say where those are, or give a function");
    }
    ckn_function *f = ckn_function_new(ctx, alphabet);
    if (!f || !ckn_labels_check(ctx, alphabet->given))
        return NULL;

    if (alphabet->given.task == CKN_REGRESSION) {
        f->labels = ckn_numeric_labels(ctx, alphabet->given);
        return ckn_ok(ctx) ? f : NULL;
    }

    const ckn_mat scores = ckn_encode_classes(ctx, &(ckn_model){0}, alphabet->given);
    const int first = scores.cols == 2; /* two classes need one output */
    f->labels = ckn_mat_block(ctx, scores, 0, first, scores.rows, scores.cols - first);
    for (int i = 0; i < ckn_mat_size(f->labels); i++)
        f->labels.data[i] = f->labels.data[i] > 0 ? 1 : -1;
    return ckn_ok(ctx) ? f : NULL;
}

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

static void cut_checks_to_budget(ckn_fits_plan *plan, ckn_sampling_cost cost, int doubtful)
{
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

ckn_fits_plan ckn_plan_checks(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f,
                              ckn_learning_options options, double warp_weight, int doubtful)
{
    const int n = ckn_arch_length(arch);
    ckn_fits_plan plan = {.arch = arch,
                          .sampler = ckn_sampler_of(ctx, f, n),
                          .options = options,
                          .largest = largest_under(&options, CKN_MOST_MEASURED + 1),
                          .tests = MOST_TESTS,
                          .warp_weight = warp_weight};

    /* The exact route has shown that f has tables, and they are quicker than its formula unless a
     * product was multiplied out. */
    const ckn_pieces *pieces = ckn_pieces_of(ctx, f, n);
    double lookups = 0;
    for (int p = 0; pieces && p < pieces->count; p++)
        lookups += pieces->items[p].repeated ? n : 1;
    const ckn_formula *formula = plan.sampler.formula;
    if (!formula || lookups <= ckn_node_steps(formula, formula->root, (const double[CKN_SLOTS]){0}))
        plan.sampler.pieces = pieces;
    if (options.repeats == 0 && ckn_ok(ctx))
        cut_checks_to_budget(&plan, ckn_sampling_cost_of(ctx, &plan.sampler, arch, options.kind),
                             doubtful);
    return plan;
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

static void cut_to_given_signals(ckn_fits_plan *plan)
{
    while (plan->options.count > 1 && plan->largest > (1 - HELD_OUT) * plan->sampler.population)
        drop_last_size(plan);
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

ckn_fits_plan ckn_plan_fits(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f,
                            ckn_learning_options options, double warp_weight, bool may_cut)
{
    ckn_fits_plan plan = {.arch = arch,
                          .sampler = ckn_sampler_of(ctx, f, ckn_arch_length(arch)),
                          .options = options,
                          .largest = largest_under(&options, INT_MAX),
                          .warp_weight = warp_weight};
    const ckn_sampling_cost cost = ckn_sampling_cost_of(ctx, &plan.sampler, arch, options.kind);
    if (!ckn_ok(ctx))
        return (ckn_fits_plan){0};

    if (may_cut && f->kind == CKN_FUNCTION_ON_DATA)
        cut_to_given_signals(&plan);
    plan.tests = tests_for(&plan, false);
    if (may_cut)
        cut_to_budget(ctx, &plan, cost);
    if (options.repeats == 0)
        plan.options.repeats = (int)fmax(
            FEWEST_REPEATS, fmin(MOST_REPEATS, CKN_SAMPLING_BUDGET / cost_of_repeat(&plan, cost)));

    if (plan.tests < 1)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "a fit on %d of the %.0f given signals leaves none to test it; ask for fewer "
                 "examples, or give more signals",
                 plan.largest, plan.sampler.population);
    if (plan.largest > CKN_MOST_MEASURED)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "no exact spectrum fits, so the curve is measured, and a fit cannot have %d "
                 "examples; use at most %d",
                 plan.largest, CKN_MOST_MEASURED);
    return plan;
}

static ckn_mat ridge_solution(ckn_ctx *ctx, ckn_mat gram, ckn_mat y, double lambda, double trace)
{
    const double ridge = lambda * gram.rows * trace;
    if (lambda >= CKN_LEAST_RIDGE && ridge > 0)
        return ckn_mat_scaled(ctx, 1 / ridge,
                              ckn_solve_shifted(ctx, ckn_mat_scaled(ctx, 1 / ridge, gram), y));

    for (int i = 0; i < gram.rows; i++)
        CKN_AT(gram, i, i) += ridge;
    return ckn_mul(ctx, ckn_symmetric_power(ctx, gram, 0, -1), y);
}

static double share_misclassified(ckn_mat outputs, ckn_mat labels)
{
    int wrong = 0;
    for (int i = 0; i < outputs.rows; i++)
        wrong += outputs.cols == 1 ? (outputs.data[i] > 0) != (labels.data[i] > 0)
                                   : ckn_best_column(outputs, i) != ckn_best_column(labels, i);
    return (double)wrong / labels.rows;
}

/* Ma's kernel k - z(x)^T (I + K_z)^-1 z(y), with a representer for the shift of each unlabelled
 * signal. */
typedef struct {
    ckn_representers z;
    ckn_mat inverse; /* of I + K_z; empty without warping */
} warping;

/* z_i(x_j) */
static ckn_mat representers_at(ckn_ctx *ctx, const ckn_fits_plan *plan, ckn_representers z,
                               ckn_signals x)
{
    const ckn_mat values = ckn_gram_quietly(ctx, plan->arch, plan->options.kind, z.plus, &x);
    ckn_mat_add(ctx, values, -1,
                ckn_gram_quietly(ctx, plan->arch, plan->options.kind, z.minus, &x));
    return ckn_mat_scaled(ctx, z.scale, values);
}

static warping warping_for(ckn_ctx *ctx, const ckn_fits_plan *plan)
{
    if (plan->warp_weight == 0 || !isfinite(plan->warp_weight))
        return (warping){0};

    /* A generator of its own leaves the fits the same examples as without warping. */
    ckn_rng *rng = ckn_rng_new(ctx, plan->options.seed + 1);
    const ckn_signals x = ckn_sample_draw(ctx, rng, &plan->sampler, CKN_UNLABELLED).x;
    const ckn_representers z =
        ckn_representers_shift(ctx, x, plan->warp_weight / CKN_UNLABELLED, 1);
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat k_z = ckn_mat_sum(ctx, representers_at(ctx, plan, z, z.plus), -1,
                                    representers_at(ctx, plan, z, z.minus));
    const ckn_mat inverse = ckn_solve_shifted(ctx, ckn_mat_scaled(ctx, z.scale, k_z),
                                              ckn_mat_identity(ctx, CKN_UNLABELLED));
    return (warping){z, ckn_scope_keep(ctx, scope, inverse)};
}

static void warp_grams(ckn_ctx *ctx, const ckn_fits_plan *plan, const warping *w, ckn_signals train,
                       ckn_signals test, ckn_mat gram, ckn_mat across)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat at_train = representers_at(ctx, plan, w->z, train);
    const ckn_mat solved = ckn_mul(ctx, w->inverse, at_train);
    ckn_mat_add(ctx, gram, -1, ckn_mul_tn(ctx, solved, at_train));
    ckn_mat_add(ctx, across, -1, ckn_mul_tn(ctx, solved, representers_at(ctx, plan, w->z, test)));
    ckn_scope_end(ctx, scope);
}

/* One fit for each number of examples, on that many of the first signals of one sample, whose last
 * signals test them all. The labels' noise adds its variance to the test error. */
static void measure_once(ckn_ctx *ctx, const ckn_fits_plan *plan, const ckn_learning_curve *curve,
                         const warping *w, ckn_rng *rng, ckn_mat errors)
{
    const ckn_learning_options *options = &plan->options;
    const int size = plan->largest;
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_sample sample = ckn_sample_draw(ctx, rng, &plan->sampler, size + plan->tests);
    const ckn_signals train = ckn_signals_slice(sample.x, 0, size);
    const ckn_signals test = ckn_signals_slice(sample.x, size, plan->tests);
    const ckn_mat truth = ckn_mat_rows(sample.y, size, plan->tests);
    const ckn_mat labels = ckn_mat_sum(ctx, ckn_mat_rows(sample.y, 0, size), options->noise,
                                       ckn_mat_random(ctx, rng, size, truth.cols, 1));
    const ckn_mat gram = ckn_gram(ctx, plan->arch, options->kind, train, NULL);
    const ckn_mat across = ckn_gram_quietly(ctx, plan->arch, options->kind, train, &test);
    if (w->inverse.data)
        warp_grams(ctx, plan, w, train, test, gram, across);

    for (int point = 0; point < errors.cols && ckn_ok(ctx); point++) {
        const int count = options->examples[point];
        errors.data[point] = NAN;
        if (count > size)
            continue;

        const ckn_scope fit = ckn_scope_begin(ctx);
        const ckn_mat alpha = ridge_solution(ctx, ckn_mat_block(ctx, gram, 0, 0, count, count),
                                             ckn_mat_rows(labels, 0, count), options->lambda,
                                             pow(10, curve->log10_trace));
        const ckn_mat outputs = ckn_mul_tn(ctx, ckn_mat_rows(across, 0, count), alpha);
        const ckn_mat miss = ckn_mat_sum(ctx, outputs, -1, truth);
        errors.data[point] =
            ckn_mat_dot(miss, miss) / ckn_mat_size(truth) + options->noise * options->noise;
        if (curve->misclassified.data)
            curve->misclassified.data[point] +=
                share_misclassified(outputs, truth) / options->repeats;
        ckn_scope_end(ctx, fit);
    }
    ckn_scope_end(ctx, scope);
}

void ckn_measure_curve(ckn_ctx *ctx, const ckn_fits_plan *plan, const ckn_learning_curve *curve)
{
    ckn_rng *rng = ckn_rng_new(ctx, plan->options.seed);
    const ckn_mat errors = ckn_mat_new(ctx, plan->options.repeats, plan->options.count);

    const warping w = warping_for(ctx, plan);
    ckn_steps steps;
    ckn_steps_begin(ctx, &steps, "fits", errors.rows);
    for (int repeat = 0; repeat < errors.rows && ckn_ok(ctx); repeat++) {
        ckn_steps_next(&steps, 1);
        measure_once(ctx, plan, curve, &w, rng, ckn_mat_rows(errors, repeat, 1));
    }
    ckn_steps_end(&steps);

    for (int point = 0; point < errors.cols && ckn_ok(ctx); point++) {
        double mean = 0;
        double scatter = 0;
        for (int repeat = 0; repeat < errors.rows; repeat++)
            mean += CKN_AT(errors, repeat, point) / errors.rows;
        for (int repeat = 0; repeat < errors.rows; repeat++)
            scatter = hypot(scatter, CKN_AT(errors, repeat, point) - mean);
        curve->measured.data[point] = mean;
        curve->measured_error.data[point] =
            errors.rows > 1 ? scatter / sqrt(errors.rows * (errors.rows - 1.0)) : (double)NAN;
    }
}
