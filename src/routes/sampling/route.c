#include "routes/sampling/route.h"
#include "base/linalg.h"
#include "base/threads.h"
#include "function/homogeneity.h"
#include "kernel/cancellation.h"
#include "kernel/plain.h"
#include "routes/sampling/bound.h"
#include "routes/sampling/range.h"

#include <math.h>

enum {
    FEWEST_BY_DEFAULT = 8,
    MOST_BY_DEFAULT = 2048,
    FEWEST_FOR_PRICES = 32, /* fewer do not show their own noise */
    MOST_FOR_PRICES = 4096,
    /* Pooling over all shifts costs up to the length times more. It must leave this many signals.
     */
    FEWEST_WITH_SHIFTS = 64,
    /* Eigenvalues take as long as so many Cholesky factors, without and with their vectors. */
    FACTORS_FOR_VALUES = 12,
    FACTORS_FOR_VECTORS = 30,
    DIGITS_OF_A_BOUND = 6,
    DIGITS_OF_AN_ESTIMATE = 3
};

/* Sampling moves an eigenvalue v by about 2 sqrt(v trace / N), which is v itself at this many times
 * trace / N. */
static const double NOISE_LEVEL = 4;

/* The largest of 8, 12, 16, 24, ... signals that the budget allows. */
static int affordable(ckn_sampling_cost cost, double factors)
{
    int count = MOST_BY_DEFAULT;
    while (
        count > FEWEST_BY_DEFAULT &&
        count * (cost.per_signal + count * (cost.per_entry / 2 + factors * cost.per_cube * count)) >
            CKN_SAMPLING_BUDGET)
        count = count % 3 == 0 ? count / 3 * 2 : count / 4 * 3;
    return count;
}

/* Given signals can run out. A learning curve draws these only for its trace, and says nothing. */
static int count_for(ckn_ctx *ctx, const ckn_question *q, int usual)
{
    const int given = q->f->alphabet->given.signals.count;
    const int asked = q->for_curve ? 0 : q->options.samples;
    if (given == 0)
        return asked > 0 ? asked : usual;

    if (asked > given)
        ckn_note(ctx, "there are only %d signals to sample, so all are used", given);
    if (asked == 0 && usual < given && !q->for_curve) {
        ckn_advise(ctx, CKN_SETTING_SAMPLES,
                   ckn_format(ctx, "%d", ckn_min(given, CKN_MAX_SAMPLES)));
        ckn_note(ctx,
                 "only %d of the %d signals are used, to answer in seconds; more can be sampled",
                 usual, given);
    }
    return ckn_min(given, asked > 0 ? asked : usual);
}

static const char *refusal_of(const ckn_question *q)
{
    if (q->refusal)
        return q->refusal;
    if (q->options.route == CKN_ROUTE_SAMPLING || q->f->kind == CKN_FUNCTION_ON_DATA)
        return "";
    return "an exact spectrum needs a finite alphabet, such as normal:4";
}

/* With the mean of K(x, x) over these signals, which must be independent draws. */
static ckn_sampled describe(ckn_ctx *ctx, const ckn_question *q, ckn_signals x)
{
    const ckn_mat diagonal = ckn_gram_diagonal(ctx, q->arch, q->options.kind, x);
    const int count = diagonal.cols;
    double mean = 0;
    double scatter = 0;
    for (int i = 0; i < count; i++)
        mean += fmax(0, diagonal.data[i]) / count;
    for (int i = 0; i < count && mean > 0; i++)
        scatter = hypot(scatter, diagonal.data[i] / mean - 1);

    const double only_rounding = 1e-12;
    const double error = scatter / sqrt(count * (count - 1.0));
    return (ckn_sampled){.samples = count,
                         .refusal = refusal_of(q),
                         .given = q->f->kind == CKN_FUNCTION_ON_DATA,
                         .whole = count == q->f->alphabet->given.signals.count,
                         .log10_trace = log10(mean),
                         .trace_error = error < only_rounding ? 0 : error,
                         .lower_bound = CKN_UNKNOWN_VALUE,
                         .shifts = 1};
}

/* A shift-invariant f has the same F at every output position, so it is also a member once those
 * are averaged, with its squared norm times a known factor. Each signal then stands for its shifts.
 */
typedef struct {
    const ckn_arch *arch;
    int shifts;
    double log10_factor; /* rounded up */
} averaged;

static averaged average_outputs(ckn_ctx *ctx, const ckn_question *q)
{
    const double vague = 1e-9;
    const int n = ckn_arch_length(q->arch);
    const ckn_layer last = ckn_arch_last(q->arch);
    const int outputs = ckn_layer_output(last);
    const ckn_layer mean = ckn_layer_parse(ctx, "pool=global");
    const ckn_symbol *gain = ckn_filter_symbol(ctx, last.pool, last.length);
    ckn_arch changed = *q->arch;
    if (!gain || outputs == 1)
        return (averaged){0};

    /* Without a stride the last filter only scales the mean, and the mean can take its place. */
    if (last.stride == 1 && isfinite(gain->log_size) && gain->error < vague) {
        changed.layers[changed.depth - 1].pool = mean.pool;
        return (averaged){ckn_arch_of(ctx, n, changed.depth, changed.layers), outputs,
                          log10(outputs) + 2 * (gain->log_size + 2 * gain->error) / M_LN10};
    }
    if (q->options.kind != CKN_GRAM_KERNEL || changed.depth == CKN_MAX_LAYERS)
        return (averaged){0};

    changed.layers[changed.depth++] = mean;
    return (averaged){ckn_arch_of(ctx, n, changed.depth, changed.layers), outputs, log10(outputs)};
}

static averaged kernel_for(ckn_ctx *ctx, const ckn_question *q, const ckn_sampler *sampler)
{
    const averaged a = ckn_sampler_is_invariant(sampler) ? average_outputs(ctx, q) : (averaged){0};
    if (a.arch && affordable(ckn_sampling_cost_of(ctx, sampler, a.arch, q->options.kind), 1) >=
                      FEWEST_WITH_SHIFTS)
        return a;
    return (averaged){q->arch, 1, 0};
}

/* All zeros on failure. */
static ckn_sampler sampler_for(ckn_ctx *ctx, const ckn_question *q)
{
    ckn_gram_kind_check(ctx, q->arch, q->options.kind);
    if (q->f->labels.cols > 1 && !q->for_curve)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the labels have %d classes, and so are not one function; give two classes, "
                 "numbers for a regression, or a formula",
                 q->f->labels.cols);
    if (q->options.digits > 0)
        ckn_note(ctx, "sampling works in float64, so the request for digits has no effect");
    return ckn_sampler_of(ctx, q->f, ckn_arch_length(q->arch));
}

/* A bound's own signals need not be independent, so E K(x, x) draws others, without f. */
static ckn_sampled describe_alone(ckn_ctx *ctx, const ckn_question *q, ckn_sampler sampler,
                                  int count)
{
    sampler.formula = NULL;
    sampler.pieces = NULL;
    sampler.callables = false;
    const ckn_sample sample =
        ckn_sample_draw(ctx, ckn_rng_new(ctx, q->options.seed), &sampler, count);
    return describe(ctx, q, sample.x);
}

/* NULL where nothing proves it. Labels are checked on all their signals, and not only on the
 * sample. */
static const char *why_outside(ckn_ctx *ctx, const ckn_question *q, ckn_sample sample)
{
    const ckn_function *f = q->f;
    if (f->kind == CKN_FUNCTION_ON_REALS)
        return ckn_why_not_homogeneous(ctx, q->arch, f);
    if (f->labels.data)
        sample = (ckn_sample){f->alphabet->given.signals, f->labels, 0};
    return ckn_why_no_member_fits(ctx, sample);
}

/* Of each signal, where the sample starts with the whole domain; empty otherwise. */
static ckn_mat probabilities_of(ckn_ctx *ctx, const ckn_sampler *sampler, ckn_signals x)
{
    const ckn_alphabet *alphabet = sampler->f->alphabet;
    if (x.count < sampler->population)
        return (ckn_mat){0};

    const ckn_mat probabilities = ckn_mat_new(ctx, 1, x.count);
    for (int i = 0; i < probabilities.cols; i++) {
        probabilities.data[i] = alphabet->count > 0 ? 1 : 1.0 / x.count;
        for (int u = 0; u < x.length; u++)
            for (int letter = 0; letter < alphabet->count; letter++)
                if (alphabet->letters.data[letter] == x.data[i * x.length + u])
                    probabilities.data[i] *= alphabet->probabilities.data[letter];
    }
    return probabilities;
}

/* Prices take eigenvectors, which cost far more than the bound. A part of a whole alphabet's
 * signals does not have its distribution. */
static int count_for_prices(const ckn_question *q, const ckn_sampler *sampler, int count)
{
    const bool asked = q->options.within > 0 || q->options.curve;
    if (count >= sampler->population && q->f->kind == CKN_FUNCTION_ON_ALPHABET)
        return sampler->population <= MOST_FOR_PRICES ? (int)sampler->population : 0;
    if (count < FEWEST_FOR_PRICES && count < sampler->population)
        return 0;
    return ckn_min(count, asked ? MOST_FOR_PRICES : MOST_BY_DEFAULT);
}

ckn_answer ckn_answer_by_sampling(ckn_ctx *ctx, const ckn_question *q, ckn_sampling_depth depth)
{
    enum { BRIEF = 8 }; /* times less work */
    const ckn_sampler sampler = sampler_for(ctx, q);
    if (!ckn_blas_ready(ctx))
        return (ckn_answer){0};

    const ckn_gram_kind kind = q->options.kind;
    const averaged kernel = kernel_for(ctx, q, &sampler);
    ckn_sampling_cost cost = ckn_sampling_cost_of(ctx, &sampler, kernel.arch, kind);
    if (depth == CKN_BRIEF_BOUND)
        cost = (ckn_sampling_cost){BRIEF * cost.per_signal, BRIEF * cost.per_entry,
                                   BRIEF * cost.per_cube};
    const int usual = affordable(cost, 1);
    const int count = count_for(ctx, q, (int)fmin(usual, sampler.population));
    const ckn_sample sample =
        ckn_sample_cover(ctx, ckn_rng_new(ctx, q->options.seed), &sampler, count);
    const int priced = depth == CKN_BOUND_AND_PRICES ? count_for_prices(q, &sampler, count) : 0;
    const ckn_mat gram = ckn_mat_new(ctx, priced, priced);
    const ckn_bounds bounds = ckn_sampling_bounds(ctx, kernel.arch, kind, sample, gram);
    const ckn_mat growth = bounds.growth;
    for (int row = 0; row < growth.rows; row++)
        CKN_AT(growth, row, 1) -= kernel.log10_factor;

    ckn_sampled sampled = describe_alone(ctx, q, sampler, count);
    const char *reason = why_outside(ctx, q, sample);
    if (!ckn_ok(ctx))
        return (ckn_answer){0};

    sampled.growth = growth;
    sampled.lower_bound =
        (ckn_value){CKN_AT(growth, growth.rows - 1, 1), DIGITS_OF_A_BOUND, CKN_AT_LEAST};
    sampled.limited_by_rounding = bounds.limited_by_rounding;
    sampled.whole = count >= sampler.population;
    sampled.shifts = kernel.shifts;

    ckn_answer answer =
        ckn_open_answer(CKN_AT_LEAST, "sampling gives only a lower bound on the norm");
    answer.method.words = count;
    answer.formula = sampler.formula ? sampler.formula->understood : "";
    answer.sampled = ckn_sampled_copy(ctx, &sampled);
    if (reason) {
        answer.norm.membership = CKN_OUTSIDE;
        answer.norm.reason = reason;
    } else {
        answer.norm.squared = sampled.lower_bound;
        answer.complexity = (ckn_value){sampled.lower_bound.log10_value + sampled.log10_trace,
                                        DIGITS_OF_AN_ESTIMATE, CKN_AT_LEAST};
    }

    ckn_ridge_path path = ckn_ridge_path_of_gram(
        ctx, gram, bounds.errors, ckn_mat_rows(sample.y, 0, priced),
        probabilities_of(ctx, &sampler, ckn_signals_slice(sample.x, 0, priced)));
    path.log_unit -= kernel.log10_factor * M_LN10;
    ckn_add_price_ranges(ctx, &path, &q->options, &answer);
    return answer;
}

static ckn_answer norm(ckn_ctx *ctx, const ckn_question *q)
{
    return ckn_answer_by_sampling(ctx, q, CKN_BOUND_AND_PRICES);
}

/* The eigenvalues of K / N that are above rounding, and the mean square of y along each. */
typedef struct {
    ckn_mat values, energies;
} estimates;

static estimates estimate(ckn_ctx *ctx, const ckn_question *q, ckn_sample sample)
{
    const int count = sample.x.count;
    const ckn_mat gram = ckn_gram(ctx, q->arch, q->options.kind, sample.x, NULL);
    ckn_progress(ctx, "eigenvalues", 0);
    const ckn_eigen eigen = ckn_mat_max(sample.y) > 0
                                ? ckn_eigen_in_place(ctx, gram)
                                : (ckn_eigen){.values = ckn_mat_eigenvalues(ctx, gram)};
    ckn_progress(ctx, "eigenvalues", 1);

    estimates e = {eigen.values, eigen.vectors.data ? ckn_mul(ctx, eigen.vectors, sample.y)
                                                    : ckn_mat_new(ctx, count, 1)};
    e.values.cols = ckn_ok(ctx) ? ckn_rank(e.values, ckn_rounding_level(count, count)) : 0;
    for (int i = 0; i < e.values.cols; i++) {
        e.values.data[i] /= count;
        e.energies.data[i] = pow(e.energies.data[i] / sqrt(count), 2);
    }
    return e;
}

static void list(ckn_ctx *ctx, estimates e, ckn_spectrum *spectrum)
{
    ckn_eigenvalue *values = CKN_NEW(ctx, ckn_eigenvalue, e.values.cols);
    const ckn_eigenvalue **pointers = CKN_NEW(ctx, const ckn_eigenvalue *, e.values.cols);
    for (int i = 0; pointers && i < e.values.cols; i++) {
        values[i] = (ckn_eigenvalue){.log10_value = log10(e.values.data[i]),
                                     .digits = DIGITS_OF_AN_ESTIMATE,
                                     .relation = CKN_ESTIMATED,
                                     .multiplicity = 1,
                                     .term = "",
                                     .energy = e.energies.data[i]};
        pointers[spectrum->count++] = &values[i];
    }
    spectrum->eigenvalues = pointers;
}

static double mean_square(ckn_ctx *ctx, ckn_sample sample)
{
    const double energy = pow(ckn_mat_norm(sample.y) / sqrt(ckn_mat_size(sample.y)), 2);
    if (ckn_ok(ctx) && !isfinite(energy))
        ckn_fail(ctx, CKN_ERR_NUMERIC, "the function's mean square overflows; scale it down");
    if (ckn_mat_max(sample.y) > 0 && energy < DBL_MIN / DBL_EPSILON)
        ckn_fail(ctx, CKN_ERR_NUMERIC, "the function's mean square underflows; scale it up");
    return energy;
}

static ckn_spectrum *spectrum(ckn_ctx *ctx, const ckn_question *q)
{
    const ckn_scope work = ckn_scope_begin(ctx);
    const ckn_sampler sampler = sampler_for(ctx, q);
    const bool has_function =
        sampler.formula || sampler.pieces || sampler.callables || q->f->labels.data;
    const int usual = affordable(ckn_sampling_cost_of(ctx, &sampler, q->arch, q->options.kind),
                                 has_function ? FACTORS_FOR_VECTORS : FACTORS_FOR_VALUES);
    const int count = count_for(ctx, q, usual);
    const ckn_sample sample =
        ckn_sample_draw(ctx, ckn_rng_new(ctx, q->options.seed), &sampler, count);
    const double energy = mean_square(ctx, sample);
    const ckn_sampled sampled = describe(ctx, q, sample.x);
    const estimates e = q->for_curve ? (estimates){0} : estimate(ctx, q, sample);

    const ckn_scope results = ckn_scope_begin(ctx);
    ckn_spectrum *spectrum = CKN_NEW(ctx, ckn_spectrum, 1);
    if (spectrum) {
        const double rounding =
            ckn_rounding_level(count, count) + ckn_entry_error(q->arch, q->options.kind);
        const double hidden = sampled.whole ? rounding : NOISE_LEVEL / count;
        *spectrum =
            (ckn_spectrum){.trace = {sampled.log10_trace, DIGITS_OF_AN_ESTIMATE, CKN_ESTIMATED},
                           .log10_hidden = sampled.log10_trace + log10(hidden),
                           .energy = energy,
                           .energy_outside = NAN,
                           .method = {.route = CKN_ROUTE_SAMPLING,
                                      .relation = CKN_ESTIMATED,
                                      .words = count,
                                      .bits = DBL_MANT_DIG},
                           .domain = q->f->alphabet->real ? "standard normal signals"
                                                          : ckn_function_domain(ctx, q->f),
                           .sampled = ckn_sampled_copy(ctx, &sampled)};
        list(ctx, e, spectrum);
    }
    ckn_scope_drop(ctx, work, results);
    return ckn_ok(ctx) ? spectrum : NULL;
}

const ckn_route_def ckn_sampling_route = {
    .id = CKN_ROUTE_SAMPLING, .name = "sampling", .norm = norm, .spectrum = spectrum};
