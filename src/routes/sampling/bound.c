/* For any coefficients a, Cauchy-Schwarz on f and sum_i a_i K(x_i, .) gives
 *
 *     |f|^2 >= (a . y)^2 / (a . K a).
 *
 * A Cholesky factor of K with a small ridge proposes a, and its rounding can only weaken the bound.
 * Both sums are then taken with the most that the errors of y and of K can do to them. */
#include "routes/sampling/bound.h"
#include "base/linalg.h"
#include "base/overall_progress.h"

#include <limits.h>
#include <math.h>

enum { FEWEST_SIGNALS = 4 }; /* for a row of the growth */

/* Rounding limits a bound once the allowance for it takes this share. */
static const double NOTICEABLE_LOSS = 0.01;
/* The ridge limits it once it takes this share of a . y. What it leaves unfitted may cost anything.
 */
static const double NOTICEABLE_RIDGE = 1e-6;

/* Every signal is scaled to a size of 1, and y by a power of two. A signal without features, or
 * whose error has no bound, has zeros throughout and so drops out. */
typedef struct {
    ckn_mat gram; /* K above the diagonal; the factor takes the rest */
    double *diagonal;
    double *y, *y_errors; /* y_i is off by y_errors[i] times an entry of a vector of norm 1 */
    double *errors;       /* K_ij is off by at most errors[i] + errors[j] */
    int y_exponent;
    bool lost_values; /* a signal that dropped out has a y other than 0 */
} scaled_system;

static bool is_usable(ckn_signal_error e)
{
    return e.size > 0 && e.error < e.size && isnormal(ldexp(e.size, e.exponent));
}

static scaled_system scale(ckn_ctx *ctx, ckn_mat gram, const ckn_signal_error *bounds,
                           ckn_sample sample)
{
    const int count = gram.rows;
    double *factors = CKN_NEW(ctx, double, count);
    scaled_system s = {.gram = gram,
                       .diagonal = CKN_NEW(ctx, double, count),
                       .y = CKN_NEW(ctx, double, count),
                       .y_errors = CKN_NEW(ctx, double, count),
                       .errors = CKN_NEW(ctx, double, count),
                       .y_exponent = INT_MIN / 2};
    if (!ckn_ok(ctx))
        return (scaled_system){0};

    for (int i = 0; i < count; i++) {
        s.lost_values |= !is_usable(bounds[i]) && fabs(sample.y.data[i]) > sample.error;
        if (!is_usable(bounds[i]))
            continue;
        factors[i] = 1 / ldexp(bounds[i].size, bounds[i].exponent);
        s.errors[i] = bounds[i].error / bounds[i].size + DBL_EPSILON;
        const double reach = fmax(fmax(fabs(sample.y.data[i]), sample.error), DBL_MIN);
        s.y_exponent = ckn_max(s.y_exponent, ilogb(reach) + ilogb(factors[i]));
    }

    for (int i = 0; i < count; i++) {
        for (int j = 0; j < count; j++)
            CKN_AT(gram, i, j) = CKN_AT(gram, i, j) * factors[i] * factors[j];
        s.diagonal[i] = CKN_AT(gram, i, i);

        int exponent = 0;
        const double fraction = frexp(factors[i], &exponent);
        if (fraction > 0) {
            s.y[i] = ldexp(sample.y.data[i], exponent - s.y_exponent) * fraction;
            s.y_errors[i] = ldexp(sample.error, exponent - s.y_exponent) * fraction;
        }
    }
    return s;
}

/* With t a typical error, 2 (|a| . errors) (|a| . 1) <= N sum_i a_i^2 (errors_i^2 / t + t). So this
 * ridge outweighs the errors of K, and a signal with a large error does not spoil the others. */
static void add_ridge(const scaled_system *s)
{
    const int count = s->gram.rows;
    double log_sum = 0;
    int used = 0;
    for (int i = 0; i < count; i++) {
        log_sum += s->errors[i] > 0 ? log(s->errors[i]) : 0;
        used += s->errors[i] > 0;
    }

    const double typical = exp(log_sum / ckn_max(used, 1));
    for (int i = 0; i < count; i++)
        CKN_AT(s->gram, i, i) += count * (pow(s->errors[i], 2) / typical + typical);
}

/* a . K a, with the computed K. */
static long double quadratic_form(const scaled_system *s, ckn_mat a)
{
    long double sum = 0;
    for (int i = 0; i < a.cols; i++) {
        const double *row = ckn_mat_row(s->gram, i);
        long double beyond = 0;
        for (int j = i + 1; j < a.cols; j++)
            beyond += (long double)row[j] * (long double)a.data[j];
        sum += (long double)a.data[i] *
               (2 * beyond + (long double)s->diagonal[i] * (long double)a.data[i]);
    }
    return sum;
}

typedef struct {
    double log10_value;
    bool limited_by_rounding;
} bound;

/* From the first `count` signals. */
static bound bound_from(ckn_ctx *ctx, const scaled_system *s, int count)
{
    const ckn_mat a = ckn_mat_of(ctx, 1, count, s->y);
    ckn_cholesky_solve(ctx, s->gram, a);
    if (!ckn_ok(ctx) || !s->y)
        return (bound){-HUGE_VAL, false};

    double fit = 0;
    double gross_fit = 0;
    double of_y = 0;
    double mass = 0;
    double erring_mass = 0;
    for (int i = 0; i < count; i++) {
        fit += a.data[i] * s->y[i];
        gross_fit += fabs(a.data[i] * s->y[i]);
        of_y = hypot(of_y, a.data[i] * s->y_errors[i]);
        mass += fabs(a.data[i]);
        erring_mass += fabs(a.data[i]) * s->errors[i];
    }

    const double least_fit = fit - 2 * of_y - (count + 1) * DBL_EPSILON * gross_fit;
    const double of_sum = 2 * count * (double)LDBL_EPSILON * mass;
    const double form = (double)quadratic_form(s, a);
    const double most_form = form + (2 * erring_mass + of_sum) * mass;
    if (!(least_fit > 0 && most_form > 0))
        return (bound){-HUGE_VAL, mass > 0};

    const double of_logarithms = 1e-12; /* their rounding, here and where the bound is shown */
    const double value = 2 * (log10(least_fit) + s->y_exponent * log10(2)) - log10(most_form);
    const double kept = pow(least_fit / fit, 2) * form / most_form;
    return (bound){value - of_logarithms,
                   kept < 1 - NOTICEABLE_LOSS || form < (1 - NOTICEABLE_RIDGE) * fit};
}

ckn_bounds ckn_sampling_bounds(ckn_ctx *ctx, const ckn_arch *arch, ckn_gram_kind kind,
                               ckn_sample sample, ckn_mat corner)
{
    const int count = sample.x.count;
    int rows = 1;
    while (count >> rows >= FEWEST_SIGNALS)
        rows++;
    const ckn_mat growth = ckn_mat_new(ctx, rows, 2);
    if (!ckn_ok(ctx))
        return (ckn_bounds){0};

    /* In multiplications of a product of matrices, for each entry of half the matrix. */
    const double for_gram = ckn_gram_cost(ctx, arch, kind, sample.x.channels);
    const double for_factor = count / 3.0;
    ckn_steps steps;
    ckn_steps_begin(ctx, &steps, "sampling", for_gram + for_factor);
    const ckn_signal_error *errors = ckn_gram_errors(ctx, arch, kind, sample.x);
    const ckn_scope scope = ckn_scope_begin(ctx);
    ckn_steps_next(&steps, for_gram);
    const ckn_mat gram = ckn_gram_quietly(ctx, arch, kind, sample.x, NULL);
    for (int i = 0; i < ckn_min(corner.rows, gram.rows); i++)
        ckn_mat_put(ctx, corner, i, 0, (ckn_mat){1, corner.cols, ckn_mat_row(gram, i)});
    const scaled_system s = scale(ctx, gram, errors, sample);
    ckn_steps_next(&steps, for_factor);
    add_ridge(&s);
    ckn_cholesky_in_place(ctx, s.gram);

    bound last = {0};
    double best = -HUGE_VAL;
    for (int row = 0; row < rows && ckn_ok(ctx); row++) {
        const int used = count >> (rows - 1 - row);
        last = bound_from(ctx, &s, used);
        best = fmax(best, last.log10_value);
        CKN_AT(growth, row, 0) = used;
        CKN_AT(growth, row, 1) = best;
    }
    ckn_steps_end(&steps);
    ckn_scope_end(ctx, scope);
    return ckn_ok(ctx) ? (ckn_bounds){growth, last.limited_by_rounding || s.lost_values, errors}
                       : (ckn_bounds){0};
}
