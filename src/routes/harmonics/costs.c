#include "routes/harmonics/costs.h"
#include "kernel/ball_kernel.h"
#include "routes/harmonics/exact.h"
#include "routes/harmonics/problem.h"
#include "routes/harmonics/quadrature.h"
#include "solve/approximation.h"
#include "solve/block_answer.h"

#include <float.h>

/* Where the parts cancel so far that this share of f is rounding, nothing is shown. */
static const double TOO_MUCH_ROUNDING = 0.01;
/* The cost of a degree is rising or falling if it changes by more than this factor. */
static const double CLEAR_CHANGE = 1.25;

/* What one degree adds. All are natural logarithms of squares. */
typedef struct {
    double energy, missed; /* f's, and that of its distance from the space */
    double norm, error;    /* of the nearest member */
    /* These are empty where the degree adds nothing. */
    ckn_mat by_frequency;
    ckn_method method;
    const ckn_solution *solution;
} degree_cost;

typedef struct {
    int count;
    degree_cost of[CKN_MAX_HARMONIC_DEGREES];
    double log_rest; /* the energy after those degrees */
} cost_list;

static const degree_cost NOTHING = {
    .energy = CKN_LOG_ZERO, .missed = CKN_LOG_ZERO, .norm = CKN_LOG_ZERO, .error = CKN_LOG_ZERO};

static double log_energy_of(const ckn_problem *problem)
{
    const bool any = problem && ckn_cmat_norm(problem->target.spectrum) > 0;
    return any ? 2 * problem->target.log_size : CKN_LOG_ZERO;
}

/* The error is infinite where the solver finds no digit. */
static degree_cost cost_of(ckn_ctx *ctx, const ckn_question *q, ckn_problem *problem, bool modes)
{
    ckn_question plain = *q;
    plain.options = (ckn_norm_options){.curve = modes, .only_float64 = q->options.only_float64};
    const ckn_answer answer = ckn_answer_by_blocks(ctx, problem, &plain);
    const double energy = log_energy_of(problem);
    const ckn_value nearest = answer.norm.nearest;
    if (!ckn_is_known(nearest))
        return (degree_cost){
            .energy = energy, .missed = energy, .norm = CKN_LOG_ZERO, .error = HUGE_VAL};

    const double norm = nearest.log10_value * M_LN10;
    return (degree_cost){.energy = energy,
                         .missed = energy + 2 * M_LN10 * answer.norm.distance.log10_value,
                         .norm = norm,
                         .error = norm - nearest.digits * M_LN10,
                         .by_frequency = answer.shares.by_frequency,
                         .method = answer.method,
                         .solution = ckn_harmonic_solution(problem)};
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

/* It ends at the last degree that leaves a digit. NULL on failure. */
static ckn_harmonics *up_to_degree(ckn_ctx *ctx, const cost_list *costs, ckn_relation relation)
{
    ckn_harmonics *harmonics = CKN_NEW(ctx, ckn_harmonics, 1);
    ckn_truncation *members = CKN_NEW(ctx, ckn_truncation, costs->count);
    if (!harmonics || !members)
        return NULL;

    double norm = CKN_LOG_ZERO;
    double error = CKN_LOG_ZERO;
    harmonics->up_to_degree = members;
    for (int l = 0; l < costs->count; l++) {
        norm = ckn_log_add(norm, costs->of[l].norm);
        error = ckn_log_add(error, costs->of[l].error);
        if (error == HUGE_VAL)
            break;

        /* The margin keeps the digits of a single degree from being rounded down. */
        const int digits =
            isinf(norm) ? DBL_DIG : (int)fmin(DBL_DIG, fmax(0, (norm - error) / M_LN10 + 1e-6));
        members[l].squared =
            digits > 0 ? (ckn_value){norm / M_LN10, digits, relation} : CKN_UNKNOWN_VALUE;
        members[l].distance = distance_at(costs, l);
        harmonics->degrees = digits > 0 ? l + 1 : harmonics->degrees;
    }
    return harmonics;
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

ckn_answer ckn_answer_by_exact_expansion(ckn_ctx *ctx, const ckn_question *q,
                                         const ckn_patch_sum *sum)
{
    const ckn_expansion e = ckn_exact_expansion_of(ctx, sum);
    ckn_answer answer =
        ckn_answer_by_blocks(ctx, ckn_harmonic_problem(ctx, sum, &e, 0, e.degrees - 1), q);
    answer.harmonics = CKN_NEW(ctx, ckn_harmonics, 1);
    if (!ckn_is_known(answer.norm.nearest))
        return answer;

    cost_list costs = {.count = e.degrees, .log_rest = CKN_LOG_ZERO};
    for (int l = 0; l < e.degrees; l++)
        costs.of[l] = e.coefficients[l].rows > 0
                          ? cost_of(ctx, q, ckn_harmonic_problem(ctx, sum, &e, l, l), false)
                          : NOTHING;
    answer.harmonics = up_to_degree(ctx, &costs, CKN_EXACT);
    if (answer.harmonics && answer.harmonics->degrees == e.degrees)
        answer.shares.by_degree = by_degree(ctx, &costs, e.degrees);
    return answer;
}

/* The log of the most that a harmonic of size 1 costs in this degree, with one part's weights. */
static double log_unit_cost(ckn_ctx *ctx, const ckn_question *q, const ckn_patch_sum *sum, int part,
                            int l)
{
    ckn_patch_sum alone = *sum;
    alone.parts += part;
    alone.count = 1;

    const int slopes = l == 1 ? sum->patch.size : 1;
    double most = CKN_LOG_ZERO;
    for (int v = 0; v < slopes && ckn_ok(ctx); v++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        ckn_expansion unit = {.degrees = l + 1};
        unit.coefficients[l] = ckn_mat_new(ctx, slopes, 1);
        if (unit.coefficients[l].data)
            unit.coefficients[l].data[v] = slopes;
        const degree_cost cost =
            cost_of(ctx, q, ckn_harmonic_problem(ctx, &alone, &unit, l, l), false);
        most = fmax(most, ckn_log_add(cost.norm, cost.error));
        ckn_scope_end(ctx, scope);
    }
    return most;
}

/* By the triangle inequality, errors d_p in the parts move the root of a degree's cost by at most
 * sum_p d_p sqrt(unit cost of p). But for degree 1, the unit costs differ only by the eigenvalues.
 */
static void add_errors(ckn_ctx *ctx, const ckn_question *q, const ckn_patch_sum *sum,
                       ckn_mat errors, cost_list *costs)
{
    arb_srcptr eigenvalues = ckn_ball_kernel_spectrum(
        ctx, sum->arch->layers[0].kernel, sum->patch.size, 0, costs->count - 1, CKN_FORM_BITS);
    double *log_prices = NULL; /* the unit costs times the eigenvalue */
    for (int l = 0; l < costs->count && ckn_ok(ctx); l++) {
        degree_cost *cost = &costs->of[l];
        const double log_eigenvalue = ckn_ball_log(eigenvalues + l);
        if (!cost->solution || isinf(log_eigenvalue))
            continue;

        if (l != 1 && !log_prices) {
            log_prices = CKN_NEW(ctx, double, sum->count);
            for (int p = 0; log_prices && p < sum->count; p++)
                log_prices[p] = log_unit_cost(ctx, q, sum, p, l) + log_eigenvalue;
        }
        double log_step = CKN_LOG_ZERO;
        for (int p = 0; p < sum->count && ckn_ok(ctx); p++) {
            const double log_unit =
                l == 1 ? log_unit_cost(ctx, q, sum, p, l) : log_prices[p] - log_eigenvalue;
            log_step = ckn_log_add(log_step, log(CKN_AT(errors, l, p)) + log_unit / 2);
        }

        /* (a + d)^2 - a^2 = (2 a + d) d */
        cost->error =
            ckn_log_add(cost->error, ckn_log_add(M_LN2 + cost->norm / 2, log_step) + log_step);
    }
}

/* A degree that is only rounding is left out of the member. */
static cost_list estimated_costs(ckn_ctx *ctx, const ckn_question *q, const ckn_patch_sum *sum,
                                 const ckn_quadrature *quadrature)
{
    const ckn_expansion *e = &quadrature->expansion;
    cost_list costs = {.count = e->degrees, .log_rest = 2 * log(quadrature->remainder)};
    for (int l = 0; l < e->degrees; l++) {
        degree_cost *cost = &costs.of[l];
        ckn_problem *problem =
            e->coefficients[l].rows > 0 ? ckn_harmonic_problem(ctx, sum, e, l, l) : NULL;
        *cost = NOTHING;
        cost->energy = cost->missed = log_energy_of(problem);
        if (cost->energy > 2 * log(quadrature->rounding))
            *cost = cost_of(ctx, q, problem, true);
    }
    add_errors(ctx, q, sum, quadrature->errors, &costs);
    return costs;
}

/* Compares the last degrees with those before, an even number of each because of parity. */
static ckn_trend trend_of(const cost_list *costs, int count)
{
    const int width = 2 * ckn_max(1, count / 8);
    if (count < 2 * width + 2)
        return CKN_TREND_TOO_SHORT;

    const double last = log_cost_between(costs, count - width, count);
    const double before = log_cost_between(costs, count - 2 * width, count - width);
    if (isinf(last) && isinf(before))
        return CKN_TREND_NO_COST;
    if (fabs(last - before) <= log(CLEAR_CHANGE))
        return CKN_TREND_LEVEL;
    if (last > before)
        return CKN_TREND_RISING;

    /* Costs that swing up and down are not falling. */
    const double earlier =
        log_cost_between(costs, ckn_max(0, count - 3 * width), count - 2 * width);
    return isfinite(last) && before < earlier ? CKN_TREND_FALLING : CKN_TREND_LEVEL;
}

/* Adds up the frequencies of the first `count` degrees, and their zeroed coefficients. */
static void add_up_frequencies(ckn_ctx *ctx, const cost_list *costs, int count, ckn_answer *answer)
{
    ckn_shares *shares = &answer->shares;
    const double log_norm = log_cost_between(costs, 0, count);
    const double log_energy = log_total_energy(costs);
    for (const degree_cost *cost = costs->of; cost < costs->of + count; cost++) {
        const ckn_mat own = cost->by_frequency;
        if (own.rows > 0 && !shares->by_frequency.data)
            shares->by_frequency = ckn_mat_new(ctx, own.rows, own.cols);
        for (int j = 0; j < ckn_min(own.rows, shares->by_frequency.rows); j++) {
            CKN_AT(shares->by_frequency, j, 0) = j;
            CKN_AT(shares->by_frequency, j, 1) +=
                isinf(cost->norm) ? 0 : CKN_AT(own, j, 1) * exp(cost->norm - log_norm);
            CKN_AT(shares->by_frequency, j, 2) +=
                CKN_AT(own, j, 2) * exp(cost->energy - log_energy);
        }
        answer->method.zeroed += cost->method.zeroed_matter ? cost->method.zeroed : 0;
        answer->method.zeroed_matter |= cost->method.zeroed_matter;
    }
}

/* Appends a degree's modes to those of a function with this energy, whose kernel has the unit 1. */
static void add_modes(ckn_ridge *all, double log_energy, const degree_cost *cost)
{
    const ckn_solution *own = cost->solution;
    const double share = exp(2 * own->log_size - log_energy);
    const double of_quadrature = isfinite(cost->norm) ? fmin(1, exp(cost->error - cost->norm)) : 0;
    all->level = hypot(all->level, sqrt(share) * of_quadrature / 2);
    for (int block = 0; block < own->blocks; block++)
        for (int i = 0; i < own->tallies[block].modes; i++) {
            ckn_mode mode = *ckn_mode_at(own, block, i);
            mode.log_sigma += own->log_unit / 2;
            mode.energy *= share;
            mode.error += of_quadrature;
            if (mode.energy > 0)
                all->modes[all->count++] = mode;
        }
    all->log_unresolved = fmax(all->log_unresolved, own->total.log_unresolved + own->log_unit / 2);
}

static ckn_error_prices down_to(ckn_error_prices prices, double least_error)
{
    while (prices.count > 0 && prices.items[prices.count - 1].error < least_error)
        prices.count--;
    return prices;
}

/* The most that a mode of this degree or a later one can have. The eigenvalues of each parity fall.
 */
static double log_strongest_from(ckn_ctx *ctx, ckn_layer layer, int degree)
{
    arb_srcptr eigenvalues =
        ckn_ball_kernel_spectrum(ctx, layer.kernel, layer.patch.size, 0, degree + 1, CKN_FORM_BITS);
    const ckn_symbol *gains = ckn_filter_symbol(ctx, layer.pool, layer.length);
    if (!gains || !eigenvalues)
        return CKN_LOG_ZERO;

    double log_gain = CKN_LOG_ZERO;
    for (int k = 0; k < layer.length; k++)
        log_gain = fmax(log_gain, gains[k].log_size);
    return log_gain +
           fmax(ckn_ball_log(eigenvalues + degree), ckn_ball_log(eigenvalues + degree + 1)) / 2;
}

/* The degrees after the answer's are not known, and stand here as one mode that is too costly
 * to use. Where they are most of the error, using them would pay, so the curve ends there. */
static void add_prices(ckn_ctx *ctx, const ckn_question *q, const cost_list *costs, double rounding,
                       ckn_answer *answer)
{
    const double far_below = 100; /* in logarithms */
    const int count = answer->harmonics->degrees;
    const double log_energy = log_total_energy(costs);
    double log_rest = costs->log_rest;
    double log_missed = CKN_LOG_ZERO;
    double room = 1;
    for (int l = 0; l < costs->count; l++) {
        log_rest = ckn_log_add(log_rest, l < count ? CKN_LOG_ZERO : costs->of[l].energy);
        log_missed = ckn_log_add(log_missed, l < count ? costs->of[l].missed : CKN_LOG_ZERO);
        room += costs->of[l].solution ? costs->of[l].solution->total.modes : 0;
    }

    const double distance = exp((log_missed - log_energy) / 2);
    ckn_ridge all = {.modes = CKN_NEW(ctx, ckn_mode, room),
                     .distance = distance > rounding ? distance : 0,
                     .log_unresolved = CKN_LOG_ZERO,
                     .log_unit = log_energy,
                     .relation = CKN_ESTIMATED};
    if (!all.modes)
        return;
    for (int l = 0; l < count; l++)
        if (costs->of[l].solution)
            add_modes(&all, log_energy, &costs->of[l]);

    ckn_mode rest = {.log_sigma = HUGE_VAL, .energy = exp(log_rest - log_energy)};
    for (int i = 0; i < all.count; i++)
        rest.log_sigma = fmin(rest.log_sigma, all.modes[i].log_sigma - far_below);
    if (rest.energy > 0 && all.count > 0)
        all.modes[all.count++] = rest;
    all.rest = (ckn_mode){.log_sigma = log_strongest_from(ctx, q->arch->layers[0], count),
                          .energy = rest.energy};

    bool cut_short = false;
    const double least = hypot(distance_at(costs, count - 1), sqrt(rest.energy));
    if (ckn_wants_prices(&q->options))
        answer->curve = down_to(ckn_price_curve(ctx, &all, &cut_short), least);
    answer->within = down_to(ckn_prices_within(ctx, &all, &q->options), least);
}

ckn_answer ckn_answer_by_quadrature(ckn_ctx *ctx, const ckn_question *q, const ckn_patch_sum *sum,
                                    const char *reason)
{
    enum { DISTANCE_DIGITS = 3 };
    const ckn_quadrature quadrature = ckn_quadrature_of(ctx, sum);
    if (!ckn_ok(ctx))
        return (ckn_answer){0};

    const cost_list costs = estimated_costs(ctx, q, sum, &quadrature);
    const double rounding = exp(log(quadrature.rounding) - log_total_energy(&costs) / 2);
    ckn_harmonics *harmonics = up_to_degree(ctx, &costs, CKN_ESTIMATED);
    if (!harmonics || !(rounding < TOO_MUCH_ROUNDING) || harmonics->degrees == 0) {
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "quadrature leaves no digit of f's harmonics; its parts may vanish, cancel, "
                 "overflow or jump on the unit sphere");
        return (ckn_answer){0};
    }

    /* Once only rounding is left of f, further degrees have nothing to show. */
    const ckn_truncation *members = harmonics->up_to_degree;
    while (harmonics->degrees > 2 && members[harmonics->degrees - 2].distance <= 4 * rounding)
        harmonics->degrees--;
    const int degrees = harmonics->degrees;
    harmonics->trend = trend_of(&costs, degrees);

    ckn_answer answer = ckn_open_answer(CKN_ESTIMATED, reason);
    answer.formula = sum->formula ? sum->formula->understood : "";
    answer.harmonics = harmonics;
    answer.norm.distance =
        (ckn_value){log10(members[degrees - 1].distance), DISTANCE_DIGITS, CKN_AT_MOST};
    answer.shares.by_degree = by_degree(ctx, &costs, degrees);
    add_up_frequencies(ctx, &costs, degrees, &answer);
    add_prices(ctx, q, &costs, rounding, &answer);
    return answer;
}
