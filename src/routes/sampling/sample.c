#include "routes/sampling/sample.h"
#include "base/random.h"
#include "function/callable.h"
#include "kernel/band/plan.h"

#include <math.h>
#include <stdlib.h>

ckn_sampler ckn_sampler_of(ckn_ctx *ctx, const ckn_function *f, int n)
{
    const ckn_signals given = f->alphabet->given.signals;
    ckn_sampler sampler = {.f = f, .n = n, .channels = 1, .population = HUGE_VAL};
    if (f->kind == CKN_FUNCTION_ON_ALPHABET)
        sampler.population = pow(f->alphabet->count, n);
    if (f->kind == CKN_FUNCTION_ON_DATA && ckn_signals_check(ctx, given, n)) {
        sampler.population = given.count;
        sampler.channels = given.channels;
    }

    if (f->formula && sampler.channels > 1)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "a formula reads one channel and the signals have %d; give one, or use labels",
                 sampler.channels);
    if (f->formula)
        sampler.formula = ckn_formula_parse(ctx, f->formula, n, 0);
    else if (f->kind == CKN_FUNCTION_ON_REALS)
        sampler.callables = f->part_count > 0;
    else if (f->part_count > 0)
        sampler.pieces = ckn_pieces_of(ctx, f, n);
    return ckn_ok(ctx) ? sampler : (ckn_sampler){0};
}

/* Every sample must be read within a loop over the circle whose index moves it. */
static bool is_invariant(const ckn_node *node, int n)
{
    if (node->kind == CKN_NODE_SAMPLE)
        return false;
    if (node->kind == CKN_NODE_FOR && node->circle &&
        ckn_node_moves_with(ckn_child(node, 0), node->slot, n))
        return true;

    for (int i = 0; node->reads && i < node->count; i++)
        if (!is_invariant(ckn_child(node, i), n))
            return false;
    return true;
}

bool ckn_sampler_is_invariant(const ckn_sampler *sampler)
{
    if (sampler->f->kind == CKN_FUNCTION_ON_DATA)
        return false;
    if (sampler->formula)
        return is_invariant(sampler->formula->root, sampler->n);

    bool unweighted = sampler->callables;
    for (int p = 0; p < sampler->f->part_count; p++)
        unweighted &= sampler->f->parts[p].weight_count == 0;
    return unweighted || (sampler->pieces && sampler->pieces->invariant);
}

/* The numbers under the count, in random order. */
static const int *shuffled(ckn_ctx *ctx, ckn_rng *rng, int count)
{
    int *order = CKN_NEW(ctx, int, count);
    for (int i = 0; order && i < count; i++) {
        const int other = ckn_rng_int(rng, 0, i);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

/* Sets y from a formula on these points, or from callables. Without either, f is 0. */
static void evaluate(ckn_ctx *ctx, const ckn_sampler *sampler, ckn_points points,
                     ckn_sample *sample)
{
    const ckn_formula *formula = sampler->formula;
    points.signals = &sample->x;
    const ckn_values values = formula ? ckn_evaluate(ctx, formula, formula->root, &points)
                              : sampler->callables
                                  ? ckn_callables_on_signals(ctx, sampler->f, sample->x)
                                  : (ckn_values){.values = ckn_mat_new(ctx, 1, sample->x.count)};
    sample->y = ckn_mat_as_column(values.values);
    sample->error = values.error;
}

static ckn_sample draw_given(ckn_ctx *ctx, ckn_rng *rng, const ckn_sampler *sampler, int count)
{
    const ckn_mat given = ckn_signals_mat(sampler->f->alphabet->given.signals);
    const ckn_mat labels = sampler->f->labels;
    const int *order = shuffled(ctx, rng, given.rows);
    const ckn_mat x = ckn_mat_new(ctx, count, given.cols);
    ckn_sample sample = {ckn_mat_signals(x, sampler->n), ckn_mat_new(ctx, count, labels.cols), 0};
    for (int i = 0; i < count && ckn_ok(ctx); i++) {
        ckn_mat_put(ctx, x, i, 0, ckn_mat_rows(given, order[i], 1));
        if (labels.data)
            ckn_mat_put(ctx, sample.y, i, 0, ckn_mat_rows(labels, order[i], 1));
    }

    if (labels.data)
        sample.error = DBL_EPSILON * ckn_mat_norm(sample.y);
    else
        evaluate(ctx, sampler, (ckn_points){0}, &sample);
    return sample;
}

static ckn_spelled_signals draw_letters(ckn_ctx *ctx, ckn_rng *rng, const ckn_sampler *sampler,
                                        int count)
{
    const ckn_mat probabilities = sampler->f->alphabet->probabilities;
    int *letters = CKN_NEW(ctx, int, (double)count * sampler->n);
    for (int i = 0; letters && i < count * sampler->n; i++) {
        double left = ckn_rng_uniform(rng, 0, 1);
        for (; letters[i] + 1 < probabilities.cols; letters[i]++) {
            left -= probabilities.data[letters[i]];
            if (left < 0)
                break;
        }
    }
    return (ckn_spelled_signals){letters ? count : 0, letters};
}

/* A formula sees the exact letters, of which the signals hold the nearest doubles. */
static ckn_sample spelled(ckn_ctx *ctx, const ckn_sampler *sampler, ckn_spelled_signals signals)
{
    const ckn_alphabet *alphabet = sampler->f->alphabet;
    const ckn_pieces *pieces = sampler->pieces;
    const ckn_mat x = ckn_mat_new(ctx, signals.count, sampler->n);
    for (int i = 0; signals.letters && i < ckn_mat_size(x); i++)
        x.data[i] = alphabet->letters.data[signals.letters[i]];

    ckn_sample sample = {.x = ckn_mat_signals(x, sampler->n)};
    if (!pieces) {
        evaluate(ctx, sampler, (ckn_points){.alphabet = alphabet, .letters = signals.letters},
                 &sample);
        return sample;
    }

    /* For tables, the pieces' error holds on every signal, and their rounding in the mean square.
     * Their long sum rounds too. */
    int reads = 0;
    for (int p = 0; p < pieces->count; p++)
        reads = ckn_max(reads, pieces->items[p].reads);
    const double likeliest = pow(ckn_mat_max(alphabet->probabilities), reads);
    const double of_sum = (double)LDBL_EPSILON / DBL_EPSILON * sampler->n * pieces->count;
    sample.y = ckn_mat_as_column(ckn_pieces_values(ctx, pieces, signals));
    sample.error =
        sqrt(signals.count) *
        ldexp((2 + of_sum) * pieces->error + pieces->rounding / sqrt(likeliest), pieces->exponent);
    if (!ckn_mat_finite(sample.y))
        ckn_fail(ctx, CKN_ERR_NUMERIC, "the function's values overflow; scale it down");
    return sample;
}

ckn_sample ckn_sample_draw(ckn_ctx *ctx, ckn_rng *rng, const ckn_sampler *sampler, int count)
{
    if (!ckn_ok(ctx))
        return (ckn_sample){0};
    if (sampler->f->kind == CKN_FUNCTION_ON_DATA)
        return draw_given(ctx, rng, sampler, count);
    if (sampler->f->kind == CKN_FUNCTION_ON_ALPHABET)
        return spelled(ctx, sampler, draw_letters(ctx, rng, sampler, count));

    const ckn_mat x = ckn_mat_random(ctx, rng, count, sampler->n, 1);
    return ckn_sample_on(ctx, sampler, ckn_mat_signals(x, sampler->n));
}

ckn_sample ckn_sample_on(ckn_ctx *ctx, const ckn_sampler *sampler, ckn_signals x)
{
    ckn_sample sample = {.x = x};
    evaluate(ctx, sampler, (ckn_points){0}, &sample);
    return sample;
}

ckn_sample ckn_sample_cover(ckn_ctx *ctx, ckn_rng *rng, const ckn_sampler *sampler, int count)
{
    if (!ckn_ok(ctx) || sampler->f->kind != CKN_FUNCTION_ON_ALPHABET || count < sampler->population)
        return ckn_sample_draw(ctx, rng, sampler, count);

    const int n = sampler->n;
    const int base = sampler->f->alphabet->count;
    const ckn_spelled_signals signals = draw_letters(ctx, rng, sampler, count);
    const int *order = shuffled(ctx, rng, (int)sampler->population);
    for (int i = 0; order && signals.letters && i < sampler->population; i++)
        for (int u = 0, rest = order[i]; u < n; u++, rest /= base)
            signals.letters[i * n + u] = rest % base;
    return spelled(ctx, sampler, signals);
}

typedef struct {
    ckn_mat signal;
    double value;
    int number; /* from 1 */
} example;

static int by_samples(const void *first, const void *second)
{
    const ckn_mat a = ((const example *)first)->signal;
    const ckn_mat b = ((const example *)second)->signal;
    for (int i = 0; i < a.cols; i++)
        if (a.data[i] != b.data[i])
            return a.data[i] < b.data[i] ? -1 : 1;
    return 0;
}

const char *ckn_why_no_member_fits(ckn_ctx *ctx, ckn_sample sample)
{
    const ckn_mat x = ckn_signals_mat(sample.x);
    example *examples = CKN_NEW(ctx, example, x.rows);
    if (!examples)
        return NULL;

    for (int i = 0; i < x.rows; i++) {
        examples[i] = (example){ckn_mat_rows(x, i, 1), sample.y.data[i], i + 1};
        if (ckn_mat_max(examples[i].signal) == 0 && fabs(examples[i].value) > sample.error)
            return ckn_format(ctx,
                              "no member takes these values: every member is 0 on the zero signal, "
                              "where f is %g",
                              examples[i].value);
    }

    qsort(examples, (size_t)x.rows, sizeof *examples, by_samples);
    for (const example *e = examples + 1; e < examples + x.rows; e++)
        if (by_samples(e - 1, e) == 0 && fabs(e->value - e[-1].value) > 2 * sample.error)
            return ckn_format(
                ctx,
                "no member takes these values: the signals %d and %d are the same, and "
                "their labels differ",
                ckn_min(e->number, e[-1].number), ckn_max(e->number, e[-1].number));
    return NULL;
}

double ckn_sampling_cost_of_f(const ckn_sampler *sampler)
{
    const double per_step = 80;
    const ckn_formula *formula = sampler->formula;
    double steps =
        (double)(sampler->pieces ? sampler->pieces->count : sampler->f->part_count) * sampler->n;
    if (formula)
        steps = ckn_node_steps(formula, formula->root, (const double[CKN_SLOTS]){0});
    return per_step * steps;
}

ckn_sampling_cost ckn_sampling_cost_of(ckn_ctx *ctx, const ckn_sampler *sampler,
                                       const ckn_arch *arch, ckn_gram_kind kind)
{
    /* Measured, in the unit of the budget. */
    const double per_draw = 300;
    const double per_entry = 300;
    const double per_cube = 0.2;
    const double passes_alone = 16; /* a signal meets itself for its norms and their errors */
    if (!ckn_ok(ctx))
        return (ckn_sampling_cost){0};

    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_band_plan *plan = ckn_band_plan_new(ctx, arch, kind, sampler->channels);
    const double products = plan ? (double)sampler->n * plan->stages[0].in.width : 0;
    const double entry = plan ? per_entry + plan->cost + products * (sampler->channels - 1) : 0;
    ckn_scope_end(ctx, scope);
    return (ckn_sampling_cost){per_draw * sampler->n + ckn_sampling_cost_of_f(sampler) +
                                   passes_alone * entry,
                               entry, per_cube};
}

const ckn_sampled *ckn_sampled_copy(ckn_ctx *ctx, const ckn_sampled *sampled)
{
    ckn_sampled *copy = sampled ? CKN_NEW(ctx, ckn_sampled, 1) : NULL;
    if (copy) {
        *copy = *sampled;
        copy->refusal = ckn_format(ctx, "%s", sampled->refusal);
        copy->growth = ckn_mat_copy(ctx, sampled->growth);
    }
    return copy;
}
