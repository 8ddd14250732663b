#include "function/callable.h"
#include "base/random.h"

#include <float.h>
#include <math.h>

/* What a callable may have lost without showing noise, in units of the last place. */
enum { ROUNDINGS = 64 };
/* Noise is measured along this number of lines, unless the samples of all would pass the most. */
enum { LINES = 256, FEWEST_LINES = 16, MOST_SAMPLES = 1 << 18 };

int ckn_callable_offset(const ckn_function *f, const ckn_given_part *part, int index)
{
    return (int)f->numbers[part->table + index];
}

ckn_mat ckn_callable_weights(ckn_ctx *ctx, const ckn_function *f, const ckn_given_part *part, int n)
{
    if (part->weight_count != 0 && part->weight_count != n)
        ckn_fail(ctx, CKN_ERR_INPUT, "%d weights were given; give one for each of the %d positions",
                 part->weight_count, n);
    return part->weight_count > 0 ? ckn_mat_of(ctx, 1, n, f->numbers + part->weights)
                                  : ckn_mat_of(ctx, 1, 1, (const double[]){1});
}

ckn_mat ckn_callable_on_rows(ckn_ctx *ctx, const ckn_given_part *part, ckn_mat samples)
{
    const ckn_mat values = ckn_mat_new(ctx, 1, samples.rows);
    if (values.data && !part->g(part->data, samples.rows, samples.data, values.data))
        ckn_fail(ctx, CKN_ERR_INPUT, "the function's callable failed");
    if (values.data && !ckn_mat_finite(values))
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the function's callable gave NaN or infinity; give a finite number for all real "
                 "samples");
    return ckn_ok(ctx) ? values : (ckn_mat){0};
}

/* g's fourth difference on each line, in steps of this size from its start. */
static ckn_mat differences(ckn_ctx *ctx, const ckn_given_part *part, ckn_mat starts,
                           ckn_mat directions, double step)
{
    static const double binomials[] = {1, -4, 6, -4, 1};
    const ckn_mat sums = ckn_mat_new(ctx, 1, starts.rows);
    for (int i = 0; i < CKN_LENGTH(binomials); i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        ckn_mat_add(
            ctx, sums, binomials[i],
            ckn_callable_on_rows(ctx, part, ckn_mat_sum(ctx, starts, i * step, directions)));
        ckn_scope_end(ctx, scope);
    }
    return sums;
}

/* Their root mean square. A corner or a jump lies on one side of a start and rounding on both, so
 * the lesser side counts. */
static double roughness(ckn_ctx *ctx, const ckn_given_part *part, ckn_mat starts,
                        ckn_mat directions, double step)
{
    const ckn_mat ahead = differences(ctx, part, starts, directions, step);
    const ckn_mat behind = differences(ctx, part, starts, directions, -step);
    double norm = 0;
    for (int i = 0; ckn_ok(ctx) && i < starts.rows; i++)
        norm = hypot(norm, fmin(fabs(ahead.data[i]), fabs(behind.data[i])));
    return norm / sqrt(starts.rows);
}

static int lines_for(const ckn_given_part *part)
{
    return ckn_max(FEWEST_LINES, ckn_min(LINES, MOST_SAMPLES / part->count));
}

/* g's own roughness falls with the step, and that of rounding stays level until the step is too
 * small to change the value. So noise is the highest level stretch, or what is left at the end. */
double ckn_callable_noise(ckn_ctx *ctx, const ckn_given_part *part, ckn_mat samples)
{
    enum { SEED = 1, STEPS = 8, SHRINKING = 4, CLEAR_FALL = 2 };
    const double first_step = 0.3;
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat starts = ckn_mat_new(ctx, lines_for(part), part->count);
    const ckn_mat directions = ckn_mat_random(ctx, ckn_rng_new(ctx, SEED), starts.rows, starts.cols,
                                              1 / sqrt(part->count));
    for (int i = 0; i < starts.rows && ckn_ok(ctx); i++)
        ckn_mat_put(ctx, starts, i, 0, ckn_mat_rows(samples, i % samples.rows, 1));

    double noise = 0;
    double before = HUGE_VAL;
    for (int i = 0; i < STEPS && ckn_ok(ctx); i++) {
        const double rough =
            roughness(ctx, part, starts, directions, first_step / pow(SHRINKING, i));
        if (CLEAR_FALL * rough > before || i + 1 == STEPS)
            noise = fmax(noise, rough);
        before = rough;
    }
    ckn_scope_end(ctx, scope);
    return noise;
}

/* What the part reads of a signal, for its term at u. */
static void gather(const ckn_function *f, const ckn_given_part *part, ckn_mat x, int signal, int u,
                   double *samples)
{
    for (int r = 0; r < part->count; r++)
        samples[r] = CKN_AT(x, signal, ckn_wrap((long)u + ckn_callable_offset(f, part, r), x.cols));
}

/* Adds the part's terms to the sums, and their magnitudes to the sizes. Returns the noise that it
 * adds to one sum. */
static double add_terms(ckn_ctx *ctx, const ckn_function *f, const ckn_given_part *part, ckn_mat x,
                        ckn_mat sums, ckn_mat sizes)
{
    const ckn_scope work = ckn_scope_begin(ctx);
    const ckn_mat weights = ckn_callable_weights(ctx, f, part, x.cols);
    const ckn_mat samples = ckn_mat_new(ctx, x.rows, part->count);
    double total_weight = 0;
    for (int u = 0; u < x.cols && ckn_ok(ctx); u++) {
        const double weight = weights.data[u % weights.cols];
        if (weight == 0)
            continue;
        total_weight += fabs(weight);
        for (int i = 0; i < samples.rows; i++)
            gather(f, part, x, i, u, ckn_mat_row(samples, i));

        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_mat values = ckn_callable_on_rows(ctx, part, samples);
        for (int i = 0; i < values.cols; i++) {
            sums.data[i] += weight * values.data[i];
            sizes.data[i] += fabs(weight * values.data[i]);
        }
        ckn_scope_end(ctx, scope);
    }

    const ckn_mat probes = ckn_mat_new(ctx, lines_for(part), part->count);
    for (int i = 0; i < probes.rows; i++)
        gather(f, part, x, i % x.rows, i / x.rows, ckn_mat_row(probes, i));
    const double noise = ckn_callable_noise(ctx, part, probes);
    ckn_scope_end(ctx, work);
    return total_weight * noise;
}

ckn_values ckn_callables_on_signals(ckn_ctx *ctx, const ckn_function *f, ckn_signals x)
{
    const ckn_mat sums = ckn_mat_new(ctx, 1, x.count);
    const ckn_mat sizes = ckn_mat_new(ctx, 1, x.count);
    double noise = 0;
    for (int p = 0; p < f->part_count && x.count > 0 && ckn_ok(ctx); p++)
        noise += add_terms(ctx, f, &f->parts[p], ckn_signals_mat(x), sums, sizes);
    if (ckn_ok(ctx) && !(ckn_mat_finite(sizes) && isfinite(noise)))
        ckn_fail(ctx, CKN_ERR_NUMERIC, "the function's values overflow; scale it down");
    if (!ckn_ok(ctx))
        return (ckn_values){0};

    const double roundings = ROUNDINGS + (double)x.length * f->part_count;
    return (ckn_values){.values = sums,
                        .error =
                            roundings * DBL_EPSILON * ckn_mat_norm(sizes) + sqrt(x.count) * noise};
}
