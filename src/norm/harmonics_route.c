/* The route by the spherical harmonics of one layer's patch. */
#include "norm/harmonics.h"
#include "norm/homogeneity.h"

#include <float.h>

/* The error of the finer rule is taken to be at most this multiple of its change. */
static const double SAFETY = 2;
/* A part of f under this share of it is the rounding of the quadrature. */
static const double ROUNDING = 1e-14;
/* The last degrees that leave fewer digits of the squared norm are not shown. */
enum { FEWEST_DIGITS = 2 };
/* The cost of a degree is rising or falling if it changes by more than this factor. */
static const double CLEAR_CHANGE = 1.25;

/* What one degree adds. All are natural logarithms of squares. */
typedef struct {
    double energy, missed; /* f's, and that of its distance from the space */
    double norm, error;    /* of the nearest member */
    ckn_norm answer;       /* by_frequency is empty where the degree adds nothing */
} degree_cost;

typedef struct {
    int count;
    degree_cost of[CKN_MAX_HARMONIC_DEGREES];
    double log_rest; /* the energy after those degrees */
} cost_list;

static const degree_cost NOTHING = {CKN_LOG_ZERO, CKN_LOG_ZERO, CKN_LOG_ZERO, CKN_LOG_ZERO, {0}};

static double log_energy_of(const ckn_problem *problem)
{
    const bool any = problem && ckn_cmat_norm(problem->target.spectrum) > 0;
    return any ? 2 * problem->target.log_size : CKN_LOG_ZERO;
}

/* The error is infinite where the solver finds no digit. */
static degree_cost cost_of(ckn_ctx *ctx, const ckn_question *q, ckn_problem *problem)
{
    ckn_question plain = *q;
    plain.options.digits = 0;
    plain.options.curve = false;
    const ckn_answer answer = ckn_answer_by_blocks(ctx, problem, &plain);
    const double energy = log_energy_of(problem);
    const double norm = answer.norm.log10_norm_squared * M_LN10;
    if (answer.norm.digits == 0)
        return (degree_cost){energy, energy, CKN_LOG_ZERO, HUGE_VAL, {0}};

    const bool inside = answer.norm.membership == CKN_INSIDE;
    return (degree_cost){energy,
                         inside ? CKN_LOG_ZERO : energy + 2 * M_LN10 * answer.log10_distance, norm,
                         norm - answer.norm.digits * M_LN10, answer.norm};
}

static double log_total_energy(const cost_list *costs)
{
    double total = costs->log_rest;
    for (int l = 0; l < costs->count; l++)
        total = ckn_log_add(total, costs->of[l].energy);
    return total;
}

/* Of the member that stops at this degree, relative to f. */
static double distance_at(const cost_list *costs, int degree)
{
    double missed = costs->log_rest;
    for (int l = 0; l < costs->count; l++)
        missed = ckn_log_add(missed, l <= degree ? costs->of[l].missed : costs->of[l].energy);
    return isinf(missed) ? 0 : fmin(1, exp((missed - log_total_energy(costs)) / 2));
}

/* It ends at the last degree that leaves enough digits. */
static ckn_mat up_to_degree(ckn_ctx *ctx, const cost_list *costs, int fewest_digits)
{
    ckn_mat table = ckn_mat_new(ctx, costs->count, CKN_UP_TO_DIGITS + 1);
    double norm = CKN_LOG_ZERO;
    double error = CKN_LOG_ZERO;
    table.rows = 0;
    for (int l = 0; table.data && l < costs->count; l++) {
        norm = ckn_log_add(norm, costs->of[l].norm);
        error = ckn_log_add(error, costs->of[l].error);
        if (error == HUGE_VAL)
            break;

        /* The margin keeps the digits of a single degree from being rounded down. */
        const double digits = isinf(norm) ? DBL_DIG : (norm - error) / M_LN10 + 1e-6;
        CKN_AT(table, l, CKN_UP_TO_DEGREE) = l;
        CKN_AT(table, l, CKN_UP_TO_LOG10_NORM_SQUARED) = norm / M_LN10;
        CKN_AT(table, l, CKN_UP_TO_DISTANCE) = distance_at(costs, l);
        CKN_AT(table, l, CKN_UP_TO_DIGITS) = fmin(DBL_DIG, fmax(0, floor(digits)));
        table.rows = digits >= fewest_digits ? l + 1 : table.rows;
    }
    return table;
}

static double log_cost_between(const cost_list *costs, int first, int end)
{
    double sum = CKN_LOG_ZERO;
    for (int l = first; l < end; l++)
        sum = ckn_log_add(sum, costs->of[l].norm);
    return sum;
}

static ckn_mat by_degree(ckn_ctx *ctx, const cost_list *costs, int count)
{
    const double total = log_cost_between(costs, 0, count);
    const ckn_mat table = ckn_mat_new(ctx, isfinite(total) ? count : 0, 2);
    for (int l = 0; l < table.rows; l++) {
        CKN_AT(table, l, 0) = l;
        CKN_AT(table, l, 1) = exp(costs->of[l].norm - total);
    }
    return table;
}

static ckn_answer exact_answer(ckn_ctx *ctx, const ckn_question *q, const ckn_patch_sum *sum)
{
    const ckn_expansion e = ckn_exact_expansion_of(ctx, sum);
    ckn_answer answer =
        ckn_answer_by_blocks(ctx, ckn_harmonic_problem(ctx, sum, &e, 0, e.degrees - 1, 0), q);
    answer.trend = CKN_TREND_ENDS;
    if (answer.norm.digits == 0)
        return answer;

    cost_list costs = {.count = e.degrees, .log_rest = CKN_LOG_ZERO};
    for (int l = 0; l < e.degrees; l++)
        costs.of[l] = e.coefficients[l].rows > 0
                          ? cost_of(ctx, q, ckn_harmonic_problem(ctx, sum, &e, l, l, 0))
                          : NOTHING;
    answer.up_to_degree = up_to_degree(ctx, &costs, 0);
    if (answer.up_to_degree.rows == e.degrees)
        answer.by_degree = by_degree(ctx, &costs, e.degrees);
    return answer;
}

/* Each degree's cost, with the error that the change between two rules suggests. A degree that is
 * only rounding is left out of the member. */
static cost_list estimated_costs(ckn_ctx *ctx, const ckn_question *q, const ckn_patch_sum *sum,
                                 const ckn_expansion *e, const ckn_expansion *change,
                                 double log_rounding)
{
    cost_list costs = {.count = e->degrees, .log_rest = 2 * log(e->remainder)};
    for (int l = 0; l < e->degrees && ckn_ok(ctx); l++) {
        degree_cost *cost = &costs.of[l];
        *cost = NOTHING;
        if (e->coefficients[l].rows == 0)
            continue;

        ckn_problem *problem = ckn_harmonic_problem(ctx, sum, e, l, l, 0);
        if (log_energy_of(problem) <= log_rounding) {
            cost->energy = cost->missed = log_energy_of(problem);
            continue;
        }

        *cost = cost_of(ctx, q, problem);
        problem = ckn_harmonic_problem(ctx, sum, change, l, l, 0);
        if (!problem || problem->target.cancelled_out)
            continue;

        /* (a + d)^2 - a^2 = 2 a d + d^2 */
        const degree_cost moved = cost_of(ctx, q, problem);
        const double log_step = log(SAFETY) + ckn_log_add(moved.norm, moved.error) / 2;
        const double log_slope = ckn_log_add(M_LN2 + cost->norm / 2, log_step);
        cost->error = ckn_log_add(cost->error, log_slope + log_step);
    }
    return costs;
}

/* The size that f would have if none of its parts cancelled. */
static double gross_size(const ckn_patch_sum *sum, const ckn_expansion *e)
{
    double gross = e->remainder;
    for (int p = 0; p < sum->count; p++) {
        const ckn_patch_part *part = &sum->parts[p];
        double size = 0;
        for (int l = 0; l < e->degrees; l++)
            for (int row = 0; row < e->coefficients[l].rows; row++)
                size = hypot(size, CKN_AT(e->coefficients[l], row, p));
        gross += size * ckn_mat_norm(part->weights.values) *
                 sqrt((double)part->repeats / part->weights.values.cols);
    }
    return gross;
}

/* Compares the last degrees with those before, an even number of each because of parity. */
static ckn_trend trend_of(const cost_list *costs, int count)
{
    const int width = 2 * ckn_max(1, count / 8);
    if (count < 2 * width + 2)
        return CKN_TREND_TOO_SHORT;

    const double last = log_cost_between(costs, count - width, count);
    const double before = log_cost_between(costs, count - 2 * width, count - width);
    if (isinf(last))
        return CKN_TREND_NO_COST;
    if (fabs(last - before) <= log(CLEAR_CHANGE))
        return CKN_TREND_LEVEL;
    return last > before ? CKN_TREND_RISING : CKN_TREND_FALLING;
}

/* Adds up the frequencies of the first `count` degrees, and their zeroed coefficients. */
static void add_up_frequencies(ckn_ctx *ctx, const cost_list *costs, int count, ckn_norm *norm)
{
    const double log_norm = log_cost_between(costs, 0, count);
    const double log_energy = log_total_energy(costs);
    for (const degree_cost *cost = costs->of; cost < costs->of + count; cost++) {
        const ckn_mat own = cost->answer.by_frequency;
        if (own.rows > 0 && !norm->by_frequency.data)
            norm->by_frequency = ckn_mat_new(ctx, own.rows, own.cols);
        for (int j = 0; j < ckn_min(own.rows, norm->by_frequency.rows); j++) {
            CKN_AT(norm->by_frequency, j, 0) = j;
            CKN_AT(norm->by_frequency, j, 1) +=
                isinf(cost->norm) ? 0 : CKN_AT(own, j, 1) * exp(cost->norm - log_norm);
            CKN_AT(norm->by_frequency, j, 2) += CKN_AT(own, j, 2) * exp(cost->energy - log_energy);
        }
        norm->zeroed += cost->answer.zeroed_matter ? cost->answer.zeroed : 0;
        norm->zeroed_matter |= cost->answer.zeroed_matter;
    }
}

/* The degrees after the first `count` are not known. Close to the error that they leave, they would
 * lower the curve, so it ends before. */
static ckn_mat curve_of(ckn_ctx *ctx, const ckn_question *q, const ckn_patch_sum *sum,
                        const ckn_expansion *e, const cost_list *costs, int count)
{
    double log_rest = costs->log_rest;
    for (int l = count; l < costs->count; l++)
        log_rest = ckn_log_add(log_rest, costs->of[l].energy);
    const double rest = exp((log_rest - log_total_energy(costs)) / 2);

    ckn_question plain = *q;
    plain.options.digits = 0;
    ckn_problem *problem = ckn_harmonic_problem(ctx, sum, e, 0, count - 1, exp(log_rest / 2));
    ckn_mat curve = ckn_answer_by_blocks(ctx, problem, &plain).norm.curve;
    while (curve.rows > 0 &&
           CKN_AT(curve, curve.rows - 1, 0) < hypot(distance_at(costs, count - 1), rest))
        curve.rows--;
    return curve;
}

static const char *why_no_verdict(ckn_ctx *ctx, const ckn_patch_sum *sum)
{
    const int k = sum->patch.size;
    const ckn_patch_part *open = NULL;
    for (const ckn_patch_part *part = sum->parts; part < sum->parts + sum->count; part++)
        if ((!part->form.polynomial || part->form.rounded) &&
            (!open || (open->reads == k && part->reads < k)))
            open = part;

    const char *name = open ? ckn_patch_part_name(ctx, sum, open) : "f";
    if (!open || open->reads == k)
        return ckn_format(ctx,
                          "%s is not written as a polynomial over a power of the patch's norm, so "
                          "its spherical harmonics may not end, and their first degrees cannot "
                          "show whether the sum of their costs is finite",
                          name);

    int low = sum->patch.offsets[0];
    int high = low;
    for (int v = 1; v < k; v++) {
        low = ckn_min(low, sum->patch.offsets[v]);
        high = ckn_max(high, sum->patch.offsets[v]);
    }
    return ckn_format(ctx,
                      "%s reads %d of the patch's %d samples. Unless it is linear or other parts "
                      "cancel it, f has a corner where what it reads is 0, and a member has "
                      "corners only where a whole patch is 0. If you meant the patch's norm, take "
                      "it over all %d samples%s",
                      name, open->reads, k, k,
                      high - low + 1 == k ? ckn_format(ctx, ", as in norm(x(u..u+%d))", k - 1)
                                          : "");
}

static ckn_answer answer_without_verdict(ckn_norm norm, const char *formula)
{
    norm.exact = true;
    return (ckn_answer){.norm = norm,
                        .norm_squared_text = "",
                        .log10_distance = log10(norm.distance),
                        .bits = DBL_MANT_DIG,
                        .formula = formula,
                        .log10_nearest_complexity = NAN};
}

static ckn_answer estimated_answer(ckn_ctx *ctx, const ckn_question *q, const ckn_patch_sum *sum)
{
    ckn_expansion change = {0};
    const ckn_expansion e = ckn_expansion_by_quadrature(ctx, sum, &change);
    if (!ckn_ok(ctx))
        return (ckn_answer){0};

    const double log_rounding = 2 * log(ROUNDING * gross_size(sum, &e));
    const cost_list costs = estimated_costs(ctx, q, sum, &e, &change, log_rounding);
    const double rounding = exp((log_rounding - log_total_energy(&costs)) / 2);
    ckn_mat table = up_to_degree(ctx, &costs, FEWEST_DIGITS);
    if (!(rounding < pow(10, -FEWEST_DIGITS)) || table.rows == 0)
        ckn_fail(
            ctx, CKN_ERR_LIMIT,
            "the parts of f vanish, cancel or overflow on the unit sphere, so that no digit of "
            "their harmonics is left");
    if (!ckn_ok(ctx))
        return (ckn_answer){0};

    /* Once only rounding is left of f, further degrees have nothing to show. */
    while (table.rows > 2 && CKN_AT(table, table.rows - 2, CKN_UP_TO_DISTANCE) <= 4 * rounding)
        table.rows--;

    ckn_norm norm = {.distance = CKN_AT(table, table.rows - 1, CKN_UP_TO_DISTANCE),
                     .reason = why_no_verdict(ctx, sum)};
    add_up_frequencies(ctx, &costs, table.rows, &norm);
    if (q->options.curve)
        norm.curve = curve_of(ctx, q, sum, &e, &costs, table.rows);

    ckn_answer answer = answer_without_verdict(norm, sum->formula ? sum->formula->understood : "");
    answer.up_to_degree = table;
    answer.by_degree = by_degree(ctx, &costs, table.rows);
    answer.trend = trend_of(&costs, table.rows);
    return answer;
}

/* Where f is not a sum of homogeneous parts, it may not be homogeneous at all. */
static ckn_answer outside_or_refused(ckn_ctx *ctx, const ckn_question *q)
{
    char refusal[1024];
    ckn_take_error(ctx, refusal, sizeof refusal);
    const char *reason = ckn_why_not_homogeneous(ctx, q->arch, q->f->formula);
    if (!reason)
        ckn_fail(ctx, CKN_ERR_LIMIT, "%s", refusal);

    const ckn_formula *formula =
        q->f->formula ? ckn_formula_parse(ctx, q->f->formula, ckn_arch_length(q->arch), 0) : NULL;
    return answer_without_verdict(
        (ckn_norm){.membership = CKN_OUTSIDE, .distance = NAN, .reason = reason},
        formula ? formula->understood : "");
}

/* Whether a shift of the circle maps a sample of the patch to itself, or the patch to itself. */
static bool patch_recurs(ckn_patch patch, int n)
{
    for (int other = 1; other < patch.size; other++) {
        const int shift = patch.offsets[other] - patch.offsets[0];
        int met = 0;
        for (int v = 0; v < patch.size; v++)
            for (int w = 0; w < patch.size; w++) {
                if (v != w && ckn_wrap(patch.offsets[v] - patch.offsets[w], n) == 0)
                    return true;
                met += ckn_wrap(patch.offsets[v] + shift - patch.offsets[w], n) == 0;
            }
        if (met == patch.size)
            return true;
    }
    return false;
}

/* NULL where the proposition holds. */
static const char *why_not_covered(const ckn_question *q)
{
    const ckn_layer layer = q->arch->layers[0];
    if (q->arch->depth > 1)
        return "exact norms on real signals are known for one layer only";
    if (q->options.kind != CKN_GRAM_KERNEL)
        return "exact norms on real signals are not known for the neural tangent kernel";
    if (ckn_kernel_homogeneity(layer.kernel) != 1)
        return "exact norms on real signals need a kernel other than power:D";
    if (layer.patch.size > CKN_MAX_PATCH_VARIABLES)
        return "exact norms on real signals need a patch of at most 6 samples";
    if (patch_recurs(layer.patch, layer.length))
        return "exact norms on real signals need patches that are different sets of samples, which "
               "this length does not allow";
    return NULL;
}

static ckn_answer norm(ckn_ctx *ctx, const ckn_question *q)
{
    if (why_not_covered(q)) {
        ckn_fail(ctx, CKN_ERR_LIMIT, "%s", why_not_covered(q));
        return (ckn_answer){0};
    }

    const ckn_patch_sum *sum = ckn_patch_sum_of(ctx, q->arch, q->f);
    ckn_answer answer = {0};
    if (sum)
        answer = sum->ends ? exact_answer(ctx, q, sum) : estimated_answer(ctx, q, sum);
    else if (ckn_ctx_status(ctx) == CKN_ERR_LIMIT)
        answer = outside_or_refused(ctx, q);
    if (ckn_is_undecided(ctx))
        answer = ckn_answer_by_blocks(ctx, NULL, q);

    answer.route = CKN_ROUTE_HARMONICS;
    return answer;
}

static double seconds(ckn_ctx *ctx, const ckn_question *question)
{
    (void)ctx;
    return why_not_covered(question) ? CKN_PAST_LIMIT : 0;
}

const ckn_route_def ckn_harmonics_route = {.id = CKN_ROUTE_HARMONICS,
                                           .name = "harmonics",
                                           .serves = {[CKN_FUNCTION_ON_REALS] = true},
                                           .seconds = seconds,
                                           .norm = norm};
