/* Learning curves: predicted from the spectrum, and measured on real fits. */
#include "ask/question.h"
#include "ask/spectrum.h"
#include "learn/measured_curve.h"
#include "routes/window/window.h"

#include <math.h>

static const double DEFAULT_LAMBDA = 1e-6;
/* Eigenvalues under this share of the ridge are not learnt, whatever they are. */
static const double UNLEARNT = 1e-3;
static const int DOUBLINGS[] = {8, 16, 32, 64, 128, 256, 512, 1024};
/* A prediction is withheld where it and the fits differ by more than this factor. */
static const double CONTRADICTION = 2;
/* Fits whose deviation is more than this multiple of their mean bear out no number. */
static const double WILD = 2;
/* Letters are rare under this probability. */
static const double RARE = 0.25;

enum { MOST_SIZES = 1000, MOST_REPEATS = 10000 };

/* Eigenvalues that agree count as one. A wide patch has millions, of which few differ. */
typedef struct {
    double log_share; /* of the trace */
    double multiplicity, energy;
} level;

typedef struct {
    int count;
    level *items;
    double energy_outside;
} levels;

static levels levels_of(ckn_ctx *ctx, const ckn_spectrum *spectrum)
{
    const double same = 1e-11;
    levels all = {0, CKN_NEW(ctx, level, spectrum->count), spectrum->energy_outside};
    for (int i = 0; all.items && i < spectrum->count; i++) {
        const ckn_eigenvalue *e = spectrum->eigenvalues[i];
        const double log_share = (e->log10_value - spectrum->trace.log10_value) * M_LN10;
        if (all.count == 0 || fabs(all.items[all.count - 1].log_share - log_share) > same)
            all.items[all.count++].log_share = log_share;
        all.items[all.count - 1].multiplicity += e->multiplicity;
        all.items[all.count - 1].energy += e->energy;
    }
    return all;
}

/* lambda_i / (lambda_i + kappa) */
static double learnability(const level *l, double log_kappa)
{
    return 1 / (1 + exp(log_kappa - l->log_share));
}

static double degrees_of_freedom(levels all, double log_kappa)
{
    double sum = 0;
    for (const level *l = all.items; l < all.items + all.count; l++)
        sum += l->multiplicity * learnability(l, log_kappa);
    return sum;
}

/* Solves sum_i learnability_i + ridge / kappa = N, in units of the trace. Without a ridge and with
 * examples to spare, kappa goes to 0. */
static double log_kappa_for(levels all, double examples, double lambda)
{
    enum { HALVINGS = 64, FAR_BELOW = 80 };
    double low = lambda > 0 ? log(lambda) : all.items[all.count - 1].log_share - FAR_BELOW;
    double high = log(lambda + 1 / examples);
    for (int i = 0; i < HALVINGS; i++) {
        const double middle = (low + high) / 2;
        const double ridge = lambda > 0 ? examples * exp(log(lambda) - middle) : 0;
        if (degrees_of_freedom(all, middle) + ridge > examples)
            low = middle;
        else
            high = middle;
    }
    return high;
}

static void predict(levels all, const ckn_learning_options *options,
                    const ckn_learning_curve *curve, int point)
{
    const double examples = curve->examples.data[point];
    const double log_kappa = all.count > 0 ? log_kappa_for(all, examples, options->lambda) : 0;
    double squares = 0;
    double error = all.energy_outside + options->noise * options->noise;
    for (const level *l = all.items; l < all.items + all.count; l++) {
        const double learnt = learnability(l, log_kappa);
        squares += l->multiplicity * learnt * learnt;
        error += (1 - learnt) * (1 - learnt) * l->energy;
    }

    const bool has_margin = examples - squares > CKN_LEAST_RIDGE * examples;
    curve->predicted.data[point] = has_margin ? examples / (examples - squares) * error : HUGE_VAL;
    curve->degrees_of_freedom.data[point] = degrees_of_freedom(all, log_kappa);
}

static double rarest_letter(const ckn_alphabet *alphabet)
{
    double least = 1;
    for (int i = 0; i < alphabet->count; i++)
        least = fmin(least, alphabet->probabilities.data[i]);
    return least;
}

/* The formula takes the eigenfunctions for Gaussian, but a fit cannot learn a word that it has not
 * seen. That matters where letters are rare, or signals are so few that they recur, until the
 * examples hold the window's rarest word many times. */
static bool is_in_doubt(ckn_ctx *ctx, const ckn_arch *arch, const ckn_alphabet *alphabet,
                        double examples)
{
    enum { MANY = 16 };
    const double rarest = rarest_letter(alphabet);
    const bool recur = MANY * examples > pow(alphabet->count, ckn_arch_length(arch));
    return (rarest < RARE || recur) &&
           examples * pow(rarest, ckn_window_reads(ctx, arch, alphabet)) < MANY;
}

static bool is_contradicted(const ckn_learning_curve *curve, int point)
{
    const double rounding = DBL_EPSILON * curve->energy;
    const double predicted = curve->predicted.data[point];
    const double mean = curve->measured.data[point];
    const double deviation = curve->measured_error.data[point] * sqrt(curve->repeats);
    return fmax(mean, predicted) > CONTRADICTION * fmin(mean, predicted) + rounding ||
           deviation > WILD * mean + rounding;
}

/* Withholds each prediction that the fits contradict, or that is in doubt and has no fit. Fits that
 * nobody asked for stay only where they have something to add. */
static void check_predictions(ckn_ctx *ctx, const ckn_fits_plan *plan, bool fits_asked,
                              ckn_learning_curve *curve)
{
    const ckn_alphabet *alphabet = plan->sampler.f->alphabet;
    bool keeps_fits = fits_asked || rarest_letter(alphabet) < RARE;
    for (int point = 0; point < curve->examples.cols; point++) {
        double *predicted = &curve->predicted.data[point];
        bool withheld = is_in_doubt(ctx, plan->arch, alphabet, curve->examples.data[point]);
        if (curve->examples.data[point] <= plan->largest)
            withheld = is_contradicted(curve, point);
        if (withheld && isfinite(*predicted)) {
            *predicted = NAN;
            keeps_fits = true;
        }
    }

    curve->checked_up_to = plan->largest;
    if (!keeps_fits) {
        curve->measured = curve->measured_error = (ckn_mat){0};
        curve->repeats = curve->tests = 0;
    }
}

static ckn_learning_options options_of(ckn_ctx *ctx, const ckn_learning_options *given)
{
    ckn_learning_options options = {0};
    if (given)
        options = *given;
    if (options.count == 0) {
        options.count = CKN_LENGTH(DOUBLINGS);
        options.examples = DOUBLINGS;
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
        if (options.examples[i] < 1 ||
            (options.repeats > 0 && options.examples[i] > CKN_MOST_MEASURED))
            ckn_fail(ctx, CKN_ERR_INPUT,
                     "a fit cannot have %d examples; use 1 or more, and at most %d where they are "
                     "measured",
                     options.examples[i], CKN_MOST_MEASURED);
    return options;
}

/* The exact spectrum or, where none fits, only the trace and f's energy from sampling. */
static const ckn_spectrum *spectrum_for(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f,
                                        const ckn_learning_options *options)
{
    const ckn_norm_options asked = {.kind = options->kind,
                                    .samples = options->samples,
                                    .seed = options->seed,
                                    .warp = options->warp,
                                    .warped = options->warped};
    ckn_question question = ckn_question_of(ctx, arch, f, &asked);
    question.negligible = UNLEARNT * options->lambda;
    question.for_curve = true;

    const ckn_spectrum *spectrum = ckn_ask_spectrum(ctx, question);
    if (spectrum && !spectrum->sampled &&
        spectrum->log10_hidden > spectrum->trace.log10_value + log10(options->lambda)) {
        ckn_advise(ctx, CKN_SETTING_LAMBDA, "");
        ckn_fail(
            ctx, CKN_ERR_NUMERIC,
            "rounding hides the eigenvalues under %.1e of the trace, and a fit with so small a "
            "ridge would learn them; use a larger lambda",
            pow(10, spectrum->log10_hidden - spectrum->trace.log10_value));
    }
    return ckn_ok(ctx) ? spectrum : NULL;
}

static ckn_fits_plan plan_for(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f,
                              const ckn_spectrum *spectrum, ckn_learning_options options)
{
    int doubtful = 0;
    for (int i = 0; !spectrum->sampled && i < options.count; i++)
        if (is_in_doubt(ctx, arch, f->alphabet, options.examples[i]))
            doubtful = ckn_max(doubtful, options.examples[i]);

    ckn_fits_plan plan = {
        .arch = arch, .sampler = ckn_sampler_of(ctx, f, ckn_arch_length(arch)), .options = options};
    if (spectrum->warp > 0)
        plan.warp_weight = spectrum->warp / pow(10, spectrum->log10_plain_trace);
    if (spectrum->sampled)
        ckn_plan_fits(ctx, &plan, options.examples == DOUBLINGS);
    else
        ckn_plan_checks(ctx, &plan, doubtful);
    return plan;
}

/* With its rows still to be filled. */
static ckn_learning_curve *curve_new(ckn_ctx *ctx, const ckn_spectrum *spectrum,
                                     const ckn_fits_plan *plan, bool has_classes)
{
    const int count = plan->options.count;
    const int measured = plan->options.repeats > 0;
    const ckn_learning_curve filled = {
        .examples = ckn_mat_new(ctx, 1, count),
        .predicted = ckn_mat_new(ctx, 1, count),
        .degrees_of_freedom = ckn_mat_new(ctx, 1, count),
        .measured = measured ? ckn_mat_new(ctx, 1, count) : (ckn_mat){0},
        .measured_error = measured ? ckn_mat_new(ctx, 1, count) : (ckn_mat){0},
        .misclassified = has_classes ? ckn_mat_new(ctx, 1, count) : (ckn_mat){0},
        .lambda = plan->options.lambda,
        .energy = spectrum->energy,
        .energy_outside = spectrum->energy_outside,
        .log10_trace = spectrum->trace.log10_value,
        .route = spectrum->method.route,
        .domain = ckn_format(ctx, "%s", spectrum->domain),
        .sampled = ckn_sampled_copy(ctx, spectrum->sampled),
        .repeats = plan->options.repeats,
        .tests = plan->tests,
        .warped = spectrum->warped,
        .warp = spectrum->warp};

    ckn_learning_curve *curve = CKN_NEW(ctx, ckn_learning_curve, 1);
    if (curve)
        *curve = filled;
    return curve;
}

const ckn_learning_curve *ckn_learning_curve_of(ckn_ctx *ctx, const ckn_arch *arch,
                                                const ckn_function *f,
                                                const ckn_learning_options *given)
{
    const ckn_learning_options options = options_of(ctx, given);
    if (!ckn_given(ctx, f, "function") || !ckn_given(ctx, f->alphabet, "function's alphabet"))
        return NULL;

    const ckn_scope work = ckn_scope_begin(ctx);
    const ckn_spectrum *spectrum = spectrum_for(ctx, arch, f, &options);
    if (!spectrum) {
        ckn_scope_end(ctx, work);
        return NULL;
    }

    const levels all = levels_of(ctx, spectrum);
    const ckn_fits_plan plan = plan_for(ctx, arch, f, spectrum, options);
    const bool has_classes = f->labels.data && f->alphabet->given.task == CKN_CLASSIFICATION;
    const ckn_scope results = ckn_scope_begin(ctx);
    ckn_learning_curve *curve = curve_new(ctx, spectrum, &plan, has_classes);
    for (int point = 0; curve && point < plan.options.count && ckn_proceed(ctx); point++) {
        curve->examples.data[point] = options.examples[point];
        curve->predicted.data[point] = curve->degrees_of_freedom.data[point] = NAN;
        if (!spectrum->sampled)
            predict(all, &options, curve, point);
    }

    const ckn_scope fits = ckn_scope_begin(ctx);
    if (curve && curve->repeats > 0)
        ckn_measure_curve(ctx, &plan, curve);
    if (ckn_ok(ctx) && !spectrum->sampled)
        check_predictions(ctx, &plan, options.repeats > 0, curve);
    ckn_scope_end(ctx, fits);
    ckn_scope_drop(ctx, work, results);
    return ckn_ok(ctx) ? curve : NULL;
}
