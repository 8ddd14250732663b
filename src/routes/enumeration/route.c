/* The norm of a function on all signals over an alphabet: f^T K^+ f, split by shift frequency. */
#include "routes/route.h"
#include "routes/enumeration/enumeration.h"
#include "routes/window/route.h"
#include "solve/costs.h"

#include <math.h>

typedef struct {
    ckn_problem problem;
    const ckn_enumeration *all;
    ckn_mat values; /* f, in the unit of its pieces */
} enumerated;

/* The unitary transform of a function's values, times the roots of their probabilities: a row for
 * each orbit, a column for each frequency. */
static ckn_cmat signals_to_orbits(ckn_ctx *ctx, const ckn_enumeration *all, ckn_mat values,
                                  int frequencies)
{
    const ckn_orbits *orbits = &all->orbits;
    const ckn_cmat spectrum = ckn_cmat_new(ctx, orbits->count, frequencies);
    for (int o = 0; o < spectrum.rows; o++)
        for (int v = 0; v < frequencies; v++) {
            const int i = orbits->members[o * orbits->period + v];
            CKN_AT(spectrum, o, v) = sqrt(orbits->lengths[o]) / frequencies *
                                     (values.data[i] * all->root_probabilities.data[i]);
        }
    ckn_fft_rows(ctx, spectrum, CKN_FORWARD, 1);
    return spectrum;
}

/* Its adjoint, which overwrites the spectrum. */
static ckn_mat orbits_to_signals(ckn_ctx *ctx, const ckn_problem *self, ckn_cmat spectrum)
{
    const ckn_enumeration *all = ((const enumerated *)self)->all;
    ckn_fft_rows(ctx, spectrum, CKN_BACKWARD, 1);
    const ckn_mat dual = ckn_mat_new(ctx, 1, all->signals.count);
    for (int i = 0; i < dual.cols; i++) {
        const int place = all->orbits.places[i];
        const int length = all->orbits.lengths[place / spectrum.cols];
        dual.data[i] = creal(spectrum.data[place]) / sqrt(length) * all->root_probabilities.data[i];
    }
    return dual;
}

static void describe_terms(ckn_ctx *ctx, const enumerated *e, const ckn_solution *solution,
                           ckn_answer *answer)
{
    const ckn_pieces *pieces = e->problem.pieces;
    const double log_factor =
        pieces->exponent * M_LN2 - solution->log_size - solution->total.log_norm;
    const ckn_mat dual =
        orbits_to_signals(ctx, &e->problem, ckn_dual_spectrum(ctx, solution, false, log_factor));
    const ckn_mat values = ckn_mat_copy(ctx, e->values);
    const ckn_mat analysis = ckn_analysis_matrix(ctx, pieces->alphabet);
    ckn_costs costs = ckn_costs_new(ctx, pieces->n, values.cols);
    if (!ckn_ok(ctx))
        return;

    for (int i = 0; i < dual.cols; i++)
        dual.data[i] /= pow(e->all->root_probabilities.data[i], 2);
    int positions[CKN_MAX_READS];
    for (int u = 0; u < pieces->n; u++)
        positions[u] = u;
    ckn_transform_words(analysis, pieces->n, dual.data, 1);
    ckn_transform_words(analysis, pieces->n, values.data, 1);
    for (int word = 0; word < values.cols; word++)
        if (fabs(values.data[word]) > pieces->error)
            ckn_costs_add(ctx, &costs, ckn_term_of_word(word, analysis.rows, pieces->n, positions),
                          values.data[word] * dual.data[word]);
    ckn_costs_describe(ctx, &costs, &answer->shares);
}

static void describe(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *solution,
                     bool decomposition, ckn_answer *answer)
{
    ckn_describe_on_signals(ctx, self, solution, decomposition, orbits_to_signals, answer);
    if (!isinf(solution->total.log_norm) && self->alphabet->count <= CKN_MAX_BASIS)
        describe_terms(ctx, (const enumerated *)self, solution, answer);
}

/* Every window fits, since it has at most the signal's samples. */
static const ckn_problem *in_balls(ckn_ctx *ctx, const ckn_problem *self, ckn_budget *budget)
{
    (void)budget;
    const enumerated *e = (const enumerated *)self;
    if (self->alphabet->count > CKN_MAX_BASIS)
        return NULL;
    return ckn_window_problem(ctx, ckn_window_of(ctx, self->arch, self->alphabet, e->all->kind),
                              e->problem.pieces);
}

static ckn_problem *pose(ckn_ctx *ctx, const ckn_question *q)
{
    enumerated *e = CKN_NEW(ctx, enumerated, 1);
    const ckn_enumeration *all = ckn_enumeration_of(ctx, q->arch, q->f->alphabet, q->options.kind);
    const ckn_pieces *pieces = ckn_pieces_of(ctx, q->f, ckn_arch_length(q->arch));
    if (!all || !pieces)
        return NULL;

    const ckn_mat values = ckn_pieces_sums(ctx, pieces, ckn_spell_all_signals(ctx, pieces));
    const ckn_target_shape shape = {pieces->invariant ? 1 : all->tail.length, NULL,
                                    all->orbits.count};
    const ckn_cmat spectrum = signals_to_orbits(ctx, all, values, shape.frequencies);
    *e = (enumerated){{.arch = q->arch,
                       .alphabet = pieces->alphabet,
                       .pieces = pieces,
                       .formula = pieces->formula,
                       .exact = pieces->exact,
                       .blocks = ckn_enumeration_blocks(ctx, all),
                       .target = ckn_target_of(shape, spectrum, pieces->exponent * M_LN2,
                                               pieces->error, pieces->n),
                       .wanted = {.dual = true},
                       .route = CKN_ROUTE_ENUMERATION,
                       .words = values.cols,
                       .describe = describe,
                       .in_balls = in_balls},
                      all,
                      values};
    e->problem.rounding = ckn_pieces_rounding(pieces, e->problem.target.log_size);
    return ckn_ok(ctx) ? &e->problem : NULL;
}

/* A window that goes around the circle has as many words as there are signals, and their Gram
 * matrix is cheaper by the length. Only the window has balls. */
static bool applies(ckn_ctx *ctx, const ckn_question *q)
{
    const ckn_alphabet *alphabet = q->f->alphabet;
    const int n = ckn_arch_length(q->arch);
    if (q->options.route == CKN_ROUTE_ENUMERATION)
        return true;
    if (n > ckn_most_reads(alphabet->count))
        return false;
    return alphabet->count > CKN_MAX_BASIS ||
           (q->options.digits == 0 && ckn_window_reads(ctx, q->arch, alphabet) >= n);
}

const ckn_route_def ckn_enumeration_route = {
    .id = CKN_ROUTE_ENUMERATION, .name = "enumeration", .applies = applies, .pose = pose};
