/* Functions of real signals whose parts are callables. Only their values are known. */
#include "base/random.h"
#include "function/function.h"
#include "kernel/arch.h"

#include <float.h>
#include <math.h>

/* What a callable may have lost, in units of the last place. */
enum { ROUNDINGS = 64 };
/* A smaller share of its terms could be a callable's own error, and proves nothing about f. */
static const double CLEAR_FAILURE = 1e-4;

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

/* Adds the part's terms to the sums, and their magnitudes to the sizes. */
static void add_terms(ckn_ctx *ctx, const ckn_function *f, const ckn_given_part *part, ckn_mat x,
                      ckn_mat sums, ckn_mat sizes)
{
    const ckn_scope work = ckn_scope_begin(ctx);
    const ckn_mat weights = ckn_callable_weights(ctx, f, part, x.cols);
    const ckn_mat samples = ckn_mat_new(ctx, x.rows, part->count);
    for (int u = 0; u < x.cols && ckn_ok(ctx); u++) {
        const double weight = weights.data[u % weights.cols];
        if (weight == 0)
            continue;
        for (int i = 0; i < samples.rows; i++)
            for (int r = 0; r < samples.cols; r++)
                CKN_AT(samples, i, r) =
                    CKN_AT(x, i, ckn_wrap((long)u + ckn_callable_offset(f, part, r), x.cols));

        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_mat values = ckn_callable_on_rows(ctx, part, samples);
        for (int i = 0; i < values.cols; i++) {
            sums.data[i] += weight * values.data[i];
            sizes.data[i] += fabs(weight * values.data[i]);
        }
        ckn_scope_end(ctx, scope);
    }
    ckn_scope_end(ctx, work);
}

/* Rows of f's values, and of the sums of their terms' magnitudes. */
static ckn_mat values_and_sizes(ckn_ctx *ctx, const ckn_function *f, ckn_mat x)
{
    const ckn_mat both = ckn_mat_new(ctx, 2, x.rows);
    for (int p = 0; p < f->part_count && ckn_ok(ctx); p++)
        add_terms(ctx, f, &f->parts[p], x, ckn_mat_rows(both, 0, 1), ckn_mat_rows(both, 1, 1));
    if (ckn_ok(ctx) && !ckn_mat_finite(both))
        ckn_fail(ctx, CKN_ERR_NUMERIC, "the function's values overflow; scale it down");
    return ckn_ok(ctx) ? both : (ckn_mat){0};
}

ckn_values ckn_callables_on_signals(ckn_ctx *ctx, const ckn_function *f, ckn_signals x)
{
    const ckn_mat both = values_and_sizes(ctx, f, ckn_signals_mat(x));
    const double roundings = ROUNDINGS + (double)x.length * f->part_count;
    return (ckn_values){.values = ckn_mat_rows(both, 0, 1),
                        .error = roundings * DBL_EPSILON * ckn_mat_norm(ckn_mat_rows(both, 1, 1))};
}

const char *ckn_why_callables_not_homogeneous(ckn_ctx *ctx, const ckn_arch *arch,
                                              const ckn_function *f)
{
    enum { SEED = 1, PAIRS = 4, MOST_ORDER = 64 };
    double order = 1;
    for (int l = 0; l < arch->depth; l++)
        order *= ckn_kernel_homogeneity(arch->layers[l].kernel);
    if (order > MOST_ORDER)
        return NULL;

    const ckn_mat x = ckn_mat_random(ctx, ckn_rng_new(ctx, SEED), PAIRS, ckn_arch_length(arch), 1);
    const ckn_mat once = values_and_sizes(ctx, f, x);
    const ckn_mat twice = values_and_sizes(ctx, f, ckn_mat_scaled(ctx, 2, x));
    const double growth = pow(2, order);
    for (int i = 0; once.data && twice.data && i < PAIRS; i++)
        if (fabs(twice.data[i] - growth * once.data[i]) >
            CLEAR_FAILURE * (ckn_mat_max(twice) + growth * ckn_mat_max(once)))
            return ckn_format(ctx, "every member has f(2x) = %g f(x), and this one does not",
                              growth);
    return NULL;
}
