#include "function/homogeneity.h"
#include "base/random.h"
#include "function/callable.h"
#include "kernel/arch.h"

#include <float.h>
#include <math.h>

enum {
    SEED = 1,
    BITS = 192,
    /* A longer formula is tried on one signal only, in float64 with its bound on the error. */
    MOST_BALL_STEPS = 5000,
    SAFETY = 8 /* the factor on that bound */
};

static double order_of(const ckn_arch *arch)
{
    double order = 1;
    for (int l = 0; l < arch->depth; l++)
        order *= ckn_kernel_homogeneity(arch->layers[l].kernel);
    return order;
}

/* Such as "every member has f(2x) = 4 f(x)". */
static const char *law(ckn_ctx *ctx, double factor, double order)
{
    enum { HIGHEST_WRITTEN_OUT = 8 };
    const char *growth = order <= HIGHEST_WRITTEN_OUT ? ckn_format(ctx, "%.4g", pow(factor, order))
                                                      : ckn_format(ctx, "%.4g^%g", factor, order);
    return ckn_format(ctx, "every member has f(%.4gx) = %s f(x)", factor, growth);
}

/* The formula's values on two signals; NULL where it has none that prove anything. */
static arb_ptr values_on(ckn_ctx *ctx, const ckn_formula *formula, ckn_signals pair, bool in_balls)
{
    const ckn_points points = {.signals = &pair};
    if (in_balls) {
        const ckn_precision precision = {BITS, &(ckn_budget){HUGE_VAL}};
        const ckn_ball_values balls =
            ckn_evaluate_balls(ctx, formula, formula->root, &points, precision);
        return balls.edge_assumed ? NULL : balls.values;
    }

    const ckn_values values = ckn_evaluate(ctx, formula, formula->root, &points);
    arb_ptr balls = ckn_balls(ctx, pair.count, BITS);
    for (int i = 0; balls && i < pair.count; i++) {
        arb_set_d(balls + i, values.values.data[i]);
        mag_set_d(arb_radref(balls + i), SAFETY * values.error);
    }
    return balls;
}

static bool fails_on(ckn_ctx *ctx, const ckn_formula *formula, ckn_mat x, double order,
                     bool in_balls)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat pair = ckn_mat_stack(ctx, x, ckn_mat_scaled(ctx, 2, x));
    if (!pair.data)
        return false;

    arb_ptr values = values_on(ctx, formula, ckn_mat_signals(pair, x.cols), in_balls);
    if (values)
        arb_mul_2exp_si(values, values, (slong)order);
    const bool fails = values && arb_is_finite(values) && arb_is_finite(values + 1) &&
                       !arb_overlaps(values, values + 1);

    /* A formula that was meant for an alphabet may be undefined between its letters. */
    if (ckn_ctx_status(ctx) == CKN_ERR_INPUT || ckn_is_undecided(ctx))
        ckn_forget_error(ctx);
    ckn_scope_end(ctx, scope);
    return fails;
}

static bool formula_fails(ckn_ctx *ctx, const char *text, int n, double order)
{
    /* Samples between these ends: of the usual size, positive, small and large. */
    static const double ranges[][2] = {{-1, 1}, {0.125, 0.5}, {-0.01, 0.01}, {-100, 100}};
    const double most_order = 1e9;
    const double most_steps = 2e7;
    const ckn_formula *formula = ckn_formula_parse(ctx, text, n, 0);
    if (!formula || order > most_order)
        return false;

    const double steps = ckn_node_steps(formula, formula->root, (const double[CKN_SLOTS]){0});
    const bool in_balls = steps <= MOST_BALL_STEPS;
    const int tries = in_balls ? CKN_LENGTH(ranges) : steps <= most_steps;
    const ckn_mat x = ckn_mat_new(ctx, 1, n);
    ckn_rng *rng = ckn_rng_new(ctx, SEED);
    for (int i = 0; i < tries && ckn_ok(ctx); i++) {
        for (int u = 0; u < n; u++)
            x.data[u] = ckn_rng_uniform(rng, ranges[i][0], ranges[i][1]);
        if (fails_on(ctx, formula, x, order, in_balls))
            return true;
    }
    return false;
}

/* Noise is only measured, so f must fail by many times that, and by a clear share of its values. */
static bool callables_fail(ckn_ctx *ctx, const ckn_function *f, int n, double order)
{
    enum { PAIRS = 4, MOST_ORDER = 64, TIMES_THE_ERROR = 16 };
    const double clear_share = 1e-4;
    if (order > MOST_ORDER)
        return false;

    const ckn_mat x = ckn_mat_random(ctx, ckn_rng_new(ctx, SEED), PAIRS, n, 1);
    const ckn_values once = ckn_callables_on_signals(ctx, f, ckn_mat_signals(x, n));
    const ckn_values twice =
        ckn_callables_on_signals(ctx, f, ckn_mat_signals(ckn_mat_scaled(ctx, 2, x), n));
    const double growth = pow(2, order);
    const double size = ckn_mat_norm(twice.values) + growth * ckn_mat_norm(once.values);
    return ckn_mat_norm(ckn_mat_sum(ctx, twice.values, -growth, once.values)) >
           clear_share * size + TIMES_THE_ERROR * (twice.error + growth * once.error);
}

const char *ckn_why_not_homogeneous(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f)
{
    const int n = ckn_arch_length(arch);
    const double order = order_of(arch);
    const bool fails = f->formula
                           ? formula_fails(ctx, f->formula, n, order)
                           : f->kind == CKN_FUNCTION_ON_REALS && callables_fail(ctx, f, n, order);
    return fails ? ckn_format(ctx, "%s, and this one does not", law(ctx, 2, order)) : NULL;
}

/* The letters whose multiples by the factor are letters too, and those multiples. */
static int find_multiples(const ckn_alphabet *alphabet, double factor, int *from, int *to)
{
    const double *letters = alphabet->letters.data;
    int count = 0;
    for (int a = 0; a < alphabet->count; a++)
        for (int b = 0; b < alphabet->count && count < alphabet->count; b++)
            if (fabs(factor * letters[a] - letters[b]) <= 2 * DBL_EPSILON * fabs(letters[b])) {
                from[count] = a;
                to[count++] = b;
            }
    return count;
}

/* The verdict is known by now and this only names its cause, so a wide margin serves as proof. */
static bool fails_by(ckn_ctx *ctx, const ckn_pieces *pieces, double factor, double order)
{
    enum { PAIRS = 3 };
    const double margin = 1e-6;
    const int n = pieces->n;
    int from[CKN_MAX_BASIS];
    int to[CKN_MAX_BASIS];
    const int count = find_multiples(pieces->alphabet, factor, from, to);
    const ckn_spelled_signals signals = {2 * PAIRS, CKN_NEW(ctx, int, 2.0 * PAIRS * n)};
    ckn_rng *rng = ckn_rng_new(ctx, SEED);
    if (!ckn_ok(ctx) || count == 0)
        return false;

    for (int i = 0; i < PAIRS * n; i++) {
        const int choice = ckn_rng_int(rng, 0, count - 1);
        signals.letters[i] = from[choice];
        signals.letters[PAIRS * n + i] = to[choice];
    }

    const ckn_mat values = ckn_pieces_sums(ctx, pieces, signals);
    const double growth = pow(factor, order);
    bool fails = false;
    for (int i = 0; values.data && i < PAIRS; i++)
        fails |= fabs(values.data[PAIRS + i] - growth * values.data[i]) >
                 (1 + growth) * (margin * ckn_mat_max(values) + pieces->error / margin);
    return fails;
}

const char *ckn_why_not_homogeneous_on_alphabet(ckn_ctx *ctx, const ckn_arch *arch,
                                                const ckn_pieces *pieces)
{
    enum { MOST_FACTORS = 12 };
    const ckn_mat letters = pieces->alphabet->letters;
    const double order = order_of(arch);
    int tried = 0;
    for (int a = 0; letters.cols <= CKN_MAX_BASIS && a < letters.cols; a++)
        for (int b = 0; b < letters.cols && tried < MOST_FACTORS; b++) {
            const bool zero = letters.data[a] == 0; /* which is its own double */
            const double factor = zero ? 2 : letters.data[b] / letters.data[a];
            if (zero ? a != b : factor <= 1)
                continue;

            tried++;
            if (fails_by(ctx, pieces, factor, order))
                return ckn_format(
                    ctx, "%s, and this one does not on signals that the alphabet has in both sizes",
                    law(ctx, factor, order));
        }
    return NULL;
}
