#include "ask/spectrum.h"
#include "ask/question.h"
#include "ask/warping.h"
#include "routes/route.h"
#include "solve/precise.h"
#include "solve/solve.h"
#include "solve/value.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* An eigenvalue with a larger relative error is worth ball arithmetic. */
static const double VAGUE = 1e-4;

/* The logarithm of the largest eigenvalue that is vague, wrong or missing, in the kernel's unit. */
static double log_doubtful(const ckn_solution *solution)
{
    double largest = 2 * solution->total.log_unresolved;
    for (int index = 0; index < solution->blocks; index++)
        for (int i = 0; i < solution->tallies[index].modes; i++)
            if (ckn_mode_at(solution, index, i)->error > VAGUE)
                largest = fmax(largest, 2 * ckn_mode_at(solution, index, i)->log_sigma);
    return largest + solution->log_unit;
}

/* Values that agree to ten digits go by frequency, so that rounding does not decide their order. */
typedef struct {
    double rounded;
    int frequency, degree;
    int index; /* among the classes as they were met */
} tie_class;

static int falling(const void *first, const void *second)
{
    const tie_class *a = first;
    const tie_class *b = second;
    if (a->rounded != b->rounded)
        return a->rounded < b->rounded ? 1 : -1;
    return a->frequency != b->frequency ? a->frequency - b->frequency : a->degree - b->degree;
}

/* Most eigenvalues of a long list are ties, so only their classes are sorted. */
static void sort_eigenvalues(ckn_ctx *ctx, const ckn_eigenvalue *values, int count,
                             const ckn_eigenvalue **sorted)
{
    const double resolution = 1e10;
    const ckn_scope scope = ckn_scope_begin(ctx);
    ckn_index_map levels = ckn_index_map_new(ctx);
    ckn_index_map ties = ckn_index_map_new(ctx);
    tie_class *classes = CKN_NEW(ctx, tie_class, count);
    int *class_of = CKN_NEW(ctx, int, count);
    int *places = CKN_NEW(ctx, int, count);
    for (int i = 0; i < count && ckn_ok(ctx); i++) {
        const ckn_eigenvalue *e = &values[i];
        const double rounded = floor(resolution * e->log10_value + 0.5);
        uint64_t bits = 0;
        memcpy(&bits, &rounded, sizeof bits);
        const int level = ckn_index_enter(ctx, &levels, bits);
        class_of[i] = ckn_index_enter(
            ctx, &ties, ckn_pair_key(level, e->frequency * CKN_TERM_LABELS + e->degree));
        if (class_of[i] >= 0)
            classes[class_of[i]] = (tie_class){rounded, e->frequency, e->degree, class_of[i]};
    }

    if (ckn_ok(ctx)) {
        qsort(classes, (size_t)ties.count, sizeof *classes, falling);
        for (int place = 0; place < ties.count; place++)
            places[classes[place].index] = place;
        for (int i = 0; i < count; i++)
            class_of[i] = places[class_of[i]];
    }
    const ckn_groups order = ckn_groups_of(ctx, count, ties.count, class_of);
    for (int i = 0; order.sorted && i < count; i++)
        sorted[i] = &values[order.sorted[i]];
    ckn_scope_end(ctx, scope);
}

static void list_eigenvalues(ckn_ctx *ctx, const ckn_term_orbits *orbits,
                             const ckn_solution *solution, ckn_spectrum *spectrum)
{
    const double energy = exp(2 * solution->log_size);
    const char **names = CKN_NEW(ctx, const char *, orbits->count);
    ckn_eigenvalue *values = CKN_NEW(ctx, ckn_eigenvalue, solution->total.modes);
    const ckn_eigenvalue **pointers = CKN_NEW(ctx, const ckn_eigenvalue *, solution->total.modes);
    if (!pointers)
        return;

    double inside = 0;
    for (int index = 0; index < solution->blocks; index++)
        for (int i = 0; i < solution->tallies[index].modes; i++) {
            const ckn_mode *mode = ckn_mode_at(solution, index, i);
            const double log_value = 2 * mode->log_sigma + solution->log_unit;
            const double error = ckn_eigenvalue_error(solution, mode);
            const int digits = error < 1 ? (int)-log10(error) : 0;
            if (!names[mode->orbit])
                names[mode->orbit] =
                    ckn_term_name(ctx, orbits->leaders[mode->orbit], orbits->n, orbits->step);
            values[spectrum->count++] = (ckn_eigenvalue){
                .log10_value = (log_value + (digits > 0 ? 0 : log1p(error))) / M_LN10,
                .digits = digits,
                .relation = digits > 0 ? CKN_EXACT : CKN_AT_MOST,
                .multiplicity = mode->twins,
                .frequency = mode->frequency,
                .degree = ckn_term_degree(&orbits->leaders[mode->orbit]),
                .term = names[mode->orbit],
                .energy = mode->energy * energy};
            inside += mode->energy;
        }

    sort_eigenvalues(ctx, values, spectrum->count, pointers);
    spectrum->eigenvalues = pointers;
    const ckn_trace trace = ckn_trace_of_modes(solution);
    spectrum->trace = ckn_value_of(trace.log_value, trace.error, CKN_EXACT);
    spectrum->energy = solution->total.energy * energy;

    /* The difference of two sums that agree is only their rounding. */
    const double outside = solution->total.energy - inside;
    spectrum->energy_outside =
        outside > (spectrum->count + 16) * DBL_EPSILON ? outside * energy : 0;
}

/* Every energy of f is a double, and must be worth printing. */
static void check_energy(ckn_ctx *ctx, const ckn_target *target, const ckn_solution *solution)
{
    const double least = DBL_MIN / DBL_EPSILON;

    const bool exact = solution->norm && solution->total.zeroed + solution->total.vanished == 0;
    const double energy = exp(2 * solution->log_size);
    if (!exact && !ckn_target_is_accurate(target))
        ckn_fail(ctx, CKN_ERR_NUMERIC,
                 "the function's parts cancel until rounding hides their sum; write it without "
                 "large terms that cancel");
    if (!isfinite(energy))
        ckn_fail(ctx, CKN_ERR_NUMERIC, "the function's mean square overflows; scale it down");
    if (energy < least)
        ckn_fail(ctx, CKN_ERR_NUMERIC, "the function's mean square underflows; scale it up");
}

/* It frees all that was made since `work` began, but for the spectrum. */
static ckn_spectrum *by_blocks(ckn_ctx *ctx, ckn_scope work, ckn_problem *problem,
                               const ckn_question *question)
{
    if (!problem || !ckn_ok(ctx))
        return NULL;

    const int digits = question->options.digits;
    const ckn_blocks *blocks = problem->blocks;
    const ckn_target *target = &problem->target;
    const ckn_wanted wanted = ckn_all_modes(ctx, problem, &question->options);
    ckn_sharpen_target(ctx, problem);
    ckn_solution solution = digits > 0 ? (ckn_solution){0} : ckn_solve(ctx, blocks, target, wanted);

    ckn_precise_result precise = {.end = CKN_PRECISE_OPEN};
    const double doubtful = log_doubtful(&solution);
    if (digits > 0 || target->cancelled_out ||
        (isfinite(doubtful) && !(doubtful < blocks->log_trace + log(question->negligible))))
        precise = ckn_solve_precisely(ctx, problem, wanted, &question->options, &solution);
    const ckn_problem *solved = precise.end == CKN_PRECISE_SOLVED ? precise.problem : problem;
    if (precise.end == CKN_PRECISE_SOLVED)
        solution = precise.solution;
    if (!solution.tallies)
        solution = ckn_solve(ctx, blocks, target, wanted);
    check_energy(ctx, target, &solution);

    const ckn_scope results = ckn_scope_begin(ctx);
    ckn_spectrum *spectrum = CKN_NEW(ctx, ckn_spectrum, 1);
    if (spectrum) {
        *spectrum = (ckn_spectrum){
            .log10_hidden = (2 * solution.total.log_unresolved + solution.log_unit) / M_LN10,
            .method = {.route = problem->route,
                       .relation = CKN_EXACT,
                       .words = problem->words,
                       .bits = solution.bits,
                       .certified = solution.norm && !solution.total.rank_unproven},
            .remedy_seconds = precise.seconds_needed,
            .warped = question->options.warped,
            .warp = question->options.warp,
            .log10_plain_trace = blocks->log_trace / M_LN10,
            .domain = ckn_function_domain(ctx, question->f)};
        list_eigenvalues(ctx, solved->rows, &solution, spectrum);

        /* The list's sum lacks the eigenvalues that rounding hides. */
        const ckn_value whole = ckn_value_of(blocks->log_trace, blocks->trace_error, CKN_EXACT);
        if (isfinite(spectrum->log10_hidden) && !spectrum->warped && blocks->trace_error > 0 &&
            isfinite(blocks->log_trace) && whole.digits > spectrum->trace.digits)
            spectrum->trace = whole;
    }
    ckn_scope_drop(ctx, work, results);
    return ckn_ok(ctx) ? spectrum : NULL;
}

const ckn_spectrum *ckn_ask_spectrum(ckn_ctx *ctx, ckn_question question)
{
    const ckn_spectrum *spectrum = NULL;
    question.spectrum = true;
    ckn_route_choice choice = ckn_routes_for(ctx, &question);
    for (const ckn_route_def *route; (route = ckn_next_route(ctx, &choice, &question));)
        spectrum = route->spectrum
                       ? route->spectrum(ctx, &question)
                       : by_blocks(ctx, choice.scope, route->pose(ctx, &question), &question);
    return ckn_ok(ctx) ? spectrum : NULL;
}

const ckn_spectrum *ckn_spectrum_of(ckn_ctx *ctx, const ckn_arch *arch,
                                    const ckn_alphabet *alphabet, const ckn_function *f,
                                    const ckn_norm_options *options)
{
    if (ckn_given(ctx, alphabet, "alphabet") && f && f->alphabet != alphabet)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the function is not one on this alphabet; make it with the same one");

    const ckn_scope work = ckn_scope_begin(ctx);
    ckn_question question =
        ckn_question_of(ctx, arch, f ? f : ckn_function_new(ctx, alphabet), options);

    /* Options that were made for a norm may name a route without spectra. */
    if (question.options.route == CKN_ROUTE_WEIGHTS ||
        question.options.route == CKN_ROUTE_ENUMERATION)
        question.options.route = CKN_ROUTE_ANY;

    const ckn_scope results = ckn_scope_begin(ctx);
    const ckn_spectrum *spectrum = ckn_ask_spectrum(ctx, question);
    ckn_scope_drop(ctx, work, results);
    return ckn_ok(ctx) ? spectrum : NULL;
}
