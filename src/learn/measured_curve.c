#include "learn/measured_curve.h"
#include "base/overall_progress.h"
#include "learn/model.h"
#include "warp/warping.h"

#include <math.h>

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
    const ckn_mat k_z =
        ckn_mat_sum(ctx, ckn_representers_at(ctx, plan->arch, plan->options.kind, z, z.plus), -1,
                    ckn_representers_at(ctx, plan->arch, plan->options.kind, z, z.minus));
    const ckn_mat inverse = ckn_solve_shifted(ctx, ckn_mat_scaled(ctx, z.scale, k_z),
                                              ckn_mat_identity(ctx, CKN_UNLABELLED));
    return (warping){z, ckn_scope_keep(ctx, scope, inverse)};
}

static void warp_grams(ckn_ctx *ctx, const ckn_fits_plan *plan, const warping *w, ckn_signals train,
                       ckn_signals test, ckn_mat gram, ckn_mat across)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat at_train = ckn_representers_at(ctx, plan->arch, plan->options.kind, w->z, train);
    const ckn_mat solved = ckn_mul(ctx, w->inverse, at_train);
    ckn_mat_add(ctx, gram, -1, ckn_mul_tn(ctx, solved, at_train));
    ckn_mat_add(ctx, across, -1,
                ckn_mul_tn(ctx, solved,
                           ckn_representers_at(ctx, plan->arch, plan->options.kind, w->z, test)));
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
