/* Learning curves: predicted from the spectrum, and measured on real fits. */
#include "base/linalg.h"
#include "base/overall_progress.h"
#include "base/random.h"
#include "kernel/arch.h"
#include "norm/pieces.h"
#include "norm/spectrum.h"

#include <cknlab/learn.h>
#include <math.h>

static const double DEFAULT_LAMBDA = 1e-6;
/* Eigenvalues under this share of the ridge are not learnt, whatever they are. */
static const double UNLEARNT = 1e-3;
/* Under this, Cholesky cannot tell the ridge from rounding, and a pseudo-inverse takes over. */
static const double LEAST_RIDGE = 1e-11;

enum { MOST_SIZES = 1000, MOST_MEASURED = 8192, MOST_REPEATS = 10000, TEST_SIGNALS = 1000 };

/* lambda_i / (lambda_i + kappa) */
static double learnability(const ckn_spectrum *spectrum, int i, double log_kappa)
{
    const double log_share =
        (spectrum->eigenvalues[i]->log10_value - spectrum->log10_trace) * M_LN10;
    return 1 / (1 + exp(log_kappa - log_share));
}

static double degrees_of_freedom(const ckn_spectrum *spectrum, double log_kappa)
{
    double sum = 0;
    for (int i = 0; i < spectrum->count; i++)
        sum += spectrum->eigenvalues[i]->multiplicity * learnability(spectrum, i, log_kappa);
    return sum;
}

/* Solves sum_i learnability_i + ridge / kappa = N, in units of the trace. Without a ridge and with
 * examples to spare, kappa goes to 0. */
static double log_kappa_for(const ckn_spectrum *spectrum, double examples, double lambda)
{
    enum { HALVINGS = 64, FAR_BELOW = 80 };
    const double least =
        spectrum->eigenvalues[spectrum->count - 1]->log10_value - spectrum->log10_trace;
    double low = lambda > 0 ? log(lambda) : least * M_LN10 - FAR_BELOW;
    double high = log(lambda + 1 / examples);
    for (int i = 0; i < HALVINGS; i++) {
        const double middle = (low + high) / 2;
        const double ridge = lambda > 0 ? examples * exp(log(lambda) - middle) : 0;
        if (degrees_of_freedom(spectrum, middle) + ridge > examples)
            low = middle;
        else
            high = middle;
    }
    return high;
}

static void predict(const ckn_spectrum *spectrum, const ckn_learning_options *options,
                    const ckn_learning_curve *curve, int point)
{
    const double examples = curve->examples.data[point];
    const double log_kappa =
        spectrum->count > 0 ? log_kappa_for(spectrum, examples, options->lambda) : 0;
    double squares = 0;
    double error = spectrum->energy_outside + options->noise * options->noise;
    for (int i = 0; i < spectrum->count; i++) {
        const double learnt = learnability(spectrum, i, log_kappa);
        squares += spectrum->eigenvalues[i]->multiplicity * learnt * learnt;
        error += (1 - learnt) * (1 - learnt) * spectrum->eigenvalues[i]->energy;
    }

    const bool has_margin = examples - squares > LEAST_RIDGE * examples;
    curve->predicted.data[point] = has_margin ? examples / (examples - squares) * error : HUGE_VAL;
    curve->degrees_of_freedom.data[point] = degrees_of_freedom(spectrum, log_kappa);
}

typedef struct {
    ckn_signals x;
    ckn_mat y; /* a column, without noise */
} sample;

static sample draw(ckn_ctx *ctx, ckn_rng *rng, const ckn_pieces *pieces, int count)
{
    const ckn_alphabet *alphabet = pieces->alphabet;
    const ckn_mat x = ckn_mat_new(ctx, count, pieces->n);
    int *letters = CKN_NEW(ctx, int, ckn_mat_size(x));
    if (!letters)
        return (sample){0};

    for (int i = 0; i < ckn_mat_size(x); i++) {
        double left = ckn_rng_uniform(rng, 0, 1);
        for (; letters[i] + 1 < alphabet->count; letters[i]++) {
            left -= alphabet->probabilities.data[letters[i]];
            if (left < 0)
                break;
        }
        x.data[i] = alphabet->letters.data[letters[i]];
    }

    const ckn_mat y = ckn_pieces_values(ctx, pieces, (ckn_spelled_signals){count, letters});
    return (sample){ckn_mat_signals(x, pieces->n), ckn_mat_as_column(y)};
}

static ckn_mat ridge_solution(ckn_ctx *ctx, ckn_mat gram, ckn_mat y, double lambda, double trace)
{
    const double ridge = lambda * gram.rows * trace;
    if (lambda >= LEAST_RIDGE && ridge > 0)
        return ckn_mat_scaled(ctx, 1 / ridge,
                              ckn_solve_shifted(ctx, ckn_mat_scaled(ctx, 1 / ridge, gram), y));

    for (int i = 0; i < gram.rows; i++)
        CKN_AT(gram, i, i) += ridge;
    return ckn_mul(ctx, ckn_symmetric_power(ctx, gram, 0, -1), y);
}

/* One fit for each number of examples, on the first so many of one sample. The labels' noise adds
 * its variance to the test error. */
static void measure_once(ckn_ctx *ctx, const ckn_arch *arch, const ckn_pieces *pieces,
                         const ckn_learning_options *options, const ckn_learning_curve *curve,
                         ckn_rng *rng, ckn_mat errors)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const sample train = draw(ctx, rng, pieces, (int)ckn_mat_max(curve->examples));
    const sample test = draw(ctx, rng, pieces, TEST_SIGNALS);
    const ckn_mat labels =
        ckn_mat_sum(ctx, train.y, options->noise, ckn_mat_random(ctx, rng, train.y.rows, 1, 1));
    const ckn_mat gram = ckn_gram(ctx, arch, options->kind, train.x, NULL);
    const ckn_mat across = ckn_gram_quietly(ctx, arch, options->kind, train.x, &test.x);

    for (int point = 0; point < errors.cols && ckn_ok(ctx); point++) {
        const ckn_scope fit = ckn_scope_begin(ctx);
        const int count = (int)curve->examples.data[point];
        const ckn_mat alpha = ridge_solution(ctx, ckn_mat_block(ctx, gram, 0, 0, count, count),
                                             ckn_mat_rows(labels, 0, count), options->lambda,
                                             pow(10, curve->log10_trace));
        const ckn_mat miss =
            ckn_mat_sum(ctx, ckn_mul_tn(ctx, ckn_mat_rows(across, 0, count), alpha), -1, test.y);
        errors.data[point] =
            ckn_mat_dot(miss, miss) / TEST_SIGNALS + options->noise * options->noise;
        ckn_scope_end(ctx, fit);
    }
    ckn_scope_end(ctx, scope);
}

static void measure(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f,
                    const ckn_learning_options *options, const ckn_learning_curve *curve)
{
    const ckn_pieces *pieces = ckn_pieces_of(ctx, f, ckn_arch_length(arch));
    if (!pieces)
        return;

    ckn_rng *rng = ckn_rng_new(ctx, options->seed);
    const ckn_mat errors = ckn_mat_new(ctx, options->repeats, curve->examples.cols);

    ckn_steps steps;
    ckn_steps_begin(ctx, &steps, "fits", errors.rows);
    for (int repeat = 0; repeat < errors.rows && ckn_ok(ctx); repeat++) {
        ckn_steps_next(&steps, 1);
        measure_once(ctx, arch, pieces, options, curve, rng, ckn_mat_rows(errors, repeat, 1));
    }
    ckn_steps_end(&steps);

    for (int point = 0; curve->measured.data && curve->measured_error.data && point < errors.cols;
         point++) {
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

static ckn_learning_options options_of(ckn_ctx *ctx, const ckn_learning_options *given)
{
    static const int doublings[] = {8, 16, 32, 64, 128, 256, 512, 1024};
    ckn_learning_options options = {0};
    ckn_read_sized(ctx, &options, sizeof options, given ? &given->size : NULL);
    if (options.count == 0) {
        options.count = CKN_LENGTH(doublings);
        options.examples = doublings;
    }
    if (!options.fixed_lambda)
        options.lambda = DEFAULT_LAMBDA;

    if (options.count < 0 || options.count > MOST_SIZES || options.repeats < 0 ||
        options.repeats > MOST_REPEATS)
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "%d numbers of examples and %d repeats cannot be run; give at most %d and %d",
                 options.count, options.repeats, MOST_SIZES, MOST_REPEATS);
    if (!(options.lambda >= 0 && options.noise >= 0 &&
          isfinite(options.lambda + options.noise * options.noise)))
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "lambda %g and the noise %g are out of range; use finite numbers of 0 or more",
                 options.lambda, options.noise);
    for (int i = 0;
         i < options.count && ckn_given(ctx, options.examples, "list of numbers of examples"); i++)
        if (options.examples[i] < 1 || (options.repeats > 0 && options.examples[i] > MOST_MEASURED))
            ckn_fail(ctx, CKN_ERR_INPUT,
                     "a fit cannot have %d examples; use 1 or more, and at most %d where they are "
                     "measured",
                     options.examples[i], MOST_MEASURED);
    return options;
}

const ckn_learning_curve *ckn_learning_curve_of(ckn_ctx *ctx, const ckn_arch *arch,
                                                const ckn_function *f,
                                                const ckn_learning_options *given)
{
    const ckn_learning_options options = options_of(ctx, given);
    if (!ckn_given(ctx, f, "function") || !ckn_given(ctx, f->alphabet, "function's alphabet"))
        return NULL;

    ckn_learning_curve *curve = CKN_NEW(ctx, ckn_learning_curve, 1);
    const ckn_mat rows = ckn_mat_new(ctx, 5, options.count);
    const char *domain = ckn_function_domain(ctx, f);
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_norm_options kernel = {.size = sizeof kernel, .kind = options.kind};
    const ckn_spectrum *spectrum =
        ckn_spectrum_above(ctx, arch, f->alphabet, f, &kernel, UNLEARNT * options.lambda);
    if (!spectrum || !curve)
        return NULL;
    if (spectrum->log10_hidden > spectrum->log10_trace + log10(options.lambda)) {
        ckn_advise(ctx, CKN_SETTING_LAMBDA, "");
        ckn_fail(
            ctx, CKN_ERR_NUMERIC,
            "rounding hides the eigenvalues under %.1e of the trace, and a fit with so small a "
            "ridge would learn them; use a larger lambda",
            pow(10, spectrum->log10_hidden - spectrum->log10_trace));
    }

    *curve = (ckn_learning_curve){.size = sizeof *curve,
                                  .examples = ckn_mat_rows(rows, 0, 1),
                                  .predicted = ckn_mat_rows(rows, 1, 1),
                                  .degrees_of_freedom = ckn_mat_rows(rows, 2, 1),
                                  .lambda = options.lambda,
                                  .energy = spectrum->energy,
                                  .energy_outside = spectrum->energy_outside,
                                  .log10_trace = spectrum->log10_trace,
                                  .route = spectrum->route,
                                  .domain = domain};
    for (int point = 0; point < options.count && ckn_proceed(ctx); point++) {
        curve->examples.data[point] = options.examples[point];
        predict(spectrum, &options, curve, point);
    }
    if (options.repeats > 0) {
        curve->measured = ckn_mat_rows(rows, 3, 1);
        curve->measured_error = ckn_mat_rows(rows, 4, 1);
        measure(ctx, arch, f, &options, curve);
    }
    ckn_scope_end(ctx, scope);
    return ckn_ok(ctx) ? curve : NULL;
}
