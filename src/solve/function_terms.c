#include "solve/function_terms.h"

#include <float.h>

/* Tables are probed in balls up to this number of operations, which take a few milliseconds. */
enum { PROBE_STEPS = 100000, PROBE_BITS = 256 };
/* The budget for one value of the whole formula. */
static const double PROBE_SECONDS = 0.1;

typedef enum { TERM_PRESENT, TERM_VANISHING, TERM_ABSENT } term_state;

/* A repeated piece starts at each position within a step of translation. */
static int residues_of(const ckn_function_terms *terms, const ckn_piece *piece)
{
    return piece->repeated ? terms->orbits.step : 1;
}

static int period_of(const ckn_function_terms *terms)
{
    return terms->orbits.n / terms->orbits.step;
}

static ckn_mat coefficients_of(ckn_ctx *ctx, const ckn_piece *piece, ckn_mat analysis)
{
    const ckn_mat coefficients = ckn_mat_copy(ctx, piece->table.values);
    if (coefficients.data && analysis.data)
        ckn_transform_words(analysis, piece->reads, coefficients.data, 1);
    return coefficients;
}

typedef struct {
    const ckn_pieces *pieces;
    ckn_mat analysis;
    arb_srcptr ball_analysis;
    double steps_left;
} prober;

static bool has_tiny_coefficient(ckn_ctx *ctx, const ckn_piece *piece, ckn_mat analysis)
{
    const ckn_mat coefficients = coefficients_of(ctx, piece, analysis);
    const double tiny = piece->table.error + CKN_VAGUE_SHARE * ckn_mat_max(coefficients);
    bool found = false;
    for (int word = 0; word < coefficients.cols; word++)
        found |= fabs(coefficients.data[word]) <= tiny;
    return found;
}

/* Most of a table's terms are usually absent, as all but one are from a product of signs. Float64
 * cannot prove that, so a table with tiny coefficients is transformed once more in balls. */
static void probe_terms(ckn_ctx *ctx, prober *p, const ckn_piece *piece, term_state *states)
{
    const int words = piece->table.values.cols;
    const bool weightless = ckn_mat_max(piece->weights.values) == 0 && piece->weights.error == 0;
    for (int word = 0; word < words; word++)
        states[word] = weightless ? TERM_ABSENT : TERM_PRESENT;

    const ckn_part *part = piece->part;
    const int letters = p->pieces->alphabet->count;
    const double evaluation =
        part ? ckn_node_steps(p->pieces->formula, part->body, part->variables) : 0;
    const double steps = words * (evaluation + piece->reads * letters);
    if (weightless || p->pieces->rounding > 0 || steps > p->steps_left ||
        !has_tiny_coefficient(ctx, piece, p->analysis))
        return;

    p->steps_left -= steps;
    const ckn_precision precision = {PROBE_BITS, &(ckn_budget){HUGE_VAL}};
    const ckn_ball_values table = ckn_piece_ball_table(ctx, p->pieces, piece, precision);
    if (!table.values || table.edge_assumed)
        return;

    ckn_transform_word_balls(ctx, p->ball_analysis, letters, piece->reads, table.values, 1,
                             PROBE_BITS);
    const bool precise = table.span < PROBE_BITS / 4.0; /* the formula's range leaves many bits */
    for (int word = 0; word < words; word++)
        if (arb_is_zero(table.values + word))
            states[word] = TERM_ABSENT;
        else if (precise && arb_is_finite(table.values + word) &&
                 arb_contains_zero(table.values + word))
            states[word] = TERM_VANISHING;
}

/* An orbit vanishes until a term that is present joins it. */
static ckn_term_place *place_terms(ckn_ctx *ctx, ckn_function_terms *terms, const ckn_piece *piece,
                                   const term_state *states)
{
    const ckn_pieces *pieces = terms->pieces;
    const int residues = residues_of(terms, piece);
    const int count = ckn_count(ctx, (double)piece->table.values.cols * residues);
    ckn_term_place *places = CKN_NEW(ctx, ckn_term_place, count);
    for (int i = 0; residues > 0 && i < count && ckn_proceed(ctx); i++) {
        const int word = i / residues;
        places[i].orbit = -1;
        if (states[word] == TERM_ABSENT)
            continue;

        const ckn_term term =
            ckn_term_of_word(word, pieces->alphabet->count, piece->reads, piece->positions);
        const int known = terms->orbits.count;
        places[i] =
            ckn_term_enter(ctx, &terms->orbits, ckn_term_moved(term, i % residues, pieces->n));
        bool *vanishing = &terms->vanishing[places[i].orbit];
        *vanishing = states[word] == TERM_VANISHING && (*vanishing || places[i].orbit == known);
    }
    return places;
}

const ckn_function_terms *ckn_function_terms_of(ckn_ctx *ctx, const ckn_pieces *pieces, int step)
{
    ckn_function_terms *terms = CKN_NEW(ctx, ckn_function_terms, 1);
    if (!terms)
        return NULL;

    *terms = (ckn_function_terms){.pieces = pieces,
                                  .orbits = ckn_term_orbits_new(ctx, pieces->n, step),
                                  .places = CKN_NEW(ctx, ckn_term_place *, pieces->count)};
    double most_orbits = 0;
    for (const ckn_piece *piece = pieces->items; piece < pieces->items + pieces->count; piece++)
        most_orbits += (double)piece->table.values.cols * residues_of(terms, piece);
    terms->vanishing = CKN_NEW(ctx, bool, most_orbits);

    prober probe = {pieces, ckn_analysis_matrix(ctx, pieces->alphabet),
                    ckn_analysis_balls(ctx, pieces->alphabet, PROBE_BITS), PROBE_STEPS};
    for (int p = 0; p < pieces->count && ckn_ok(ctx); p++) {
        const ckn_piece *piece = &pieces->items[p];
        term_state *states = CKN_NEW(ctx, term_state, piece->table.values.cols);
        if (!states)
            return NULL;

        const ckn_scope scope = ckn_scope_begin(ctx);
        probe_terms(ctx, &probe, piece, states);
        ckn_scope_end(ctx, scope);
        terms->places[p] = place_terms(ctx, terms, piece, states);
    }
    return ckn_ok(ctx) ? terms : NULL;
}

/* How a term of a piece enters its row: `times` times, with a weight each, from the entry `first`
 * on. Where the row has one entry for all, it enters once and counts `copies` times. */
typedef struct {
    long row_start;
    int first, times, copies;
    int first_weight, weight_step;
} entry_plan;

static entry_plan plan_of(const ckn_function_terms *terms, ckn_target_shape shape, int p, int index)
{
    const ckn_piece *piece = &terms->pieces->items[p];
    const ckn_term_place place = terms->places[p][index];
    const int translates = piece->repeated ? period_of(terms) : 1;
    const int times = ckn_min(translates, shape.frequencies);
    const bool varies = piece->weights.values.cols > 1;
    return (entry_plan){.row_start = (long)place.orbit * shape.frequencies,
                        .first = place.steps,
                        .times = place.orbit < 0 ? 0 : times,
                        .copies = translates / times,
                        .first_weight = varies ? index % residues_of(terms, piece) : 0,
                        .weight_step = varies ? terms->orbits.step : 0};
}

static ckn_target_shape shape_of(ckn_ctx *ctx, const ckn_function_terms *terms,
                                 const ckn_term_orbits *rows)
{
    int *row_of = CKN_NEW(ctx, int, rows->count);
    for (int o = 0; row_of && o < rows->count; o++)
        row_of[o] = ckn_term_find(&terms->orbits, &rows->leaders[o]);
    return (ckn_target_shape){terms->pieces->invariant ? 1 : period_of(terms), row_of,
                              terms->orbits.count};
}

static ckn_unreached_part unreached_part(const ckn_function_terms *terms,
                                         const ckn_term_orbits *rows)
{
    ckn_unreached_part part = CKN_UNREACHED_ZERO;
    for (int o = 0; o < terms->orbits.count; o++) {
        if (ckn_term_find(rows, &terms->orbits.leaders[o]) >= 0)
            continue;
        if (!terms->vanishing[o])
            return CKN_UNREACHED_SUSPECT;
        part = CKN_UNREACHED_ROUNDING;
    }
    return part;
}

static bool vanishes_at_zero(ckn_ctx *ctx, const ckn_pieces *pieces)
{
    const ckn_alphabet *alphabet = pieces->alphabet;
    const ckn_scope scope = ckn_scope_begin(ctx);
    arb_srcptr letters = ckn_letter_balls(ctx, alphabet, PROBE_BITS);
    int *spelled = CKN_NEW(ctx, int, pieces->n);
    const ckn_signals zeros = ckn_mat_signals(ckn_mat_new(ctx, 1, pieces->n), pieces->n);

    bool vanishes = false;
    for (int letter = 0; pieces->formula && letter < alphabet->count && ckn_ok(ctx); letter++) {
        if (!arb_is_zero(letters + letter))
            continue;

        for (int u = 0; u < pieces->n; u++)
            spelled[u] = letter;
        const ckn_points point = {.signals = &zeros, .alphabet = alphabet, .letters = spelled};
        ckn_budget budget = {PROBE_SECONDS};
        const ckn_ball_values value =
            ckn_evaluate_balls(ctx, pieces->formula, pieces->formula->root, &point,
                               (ckn_precision){PROBE_BITS, &budget});
        vanishes = ckn_ok(ctx) && !value.edge_assumed && arb_is_zero(value.values);
        if (budget.left < 0)
            ckn_forget_error(ctx);
    }
    ckn_scope_end(ctx, scope);
    return vanishes;
}

ckn_target ckn_terms_target(ckn_ctx *ctx, const ckn_function_terms *terms,
                            const ckn_term_orbits *rows)
{
    const ckn_pieces *pieces = terms->pieces;
    const ckn_target_shape shape = shape_of(ctx, terms, rows);
    const ckn_mat analysis = ckn_analysis_matrix(ctx, pieces->alphabet);
    ckn_fits(ctx, (double)sizeof(double complex) * shape.rows * shape.frequencies,
             "the function's terms", "use parts of fewer different shapes, or a shorter length");
    const ckn_cmat spectrum = ckn_cmat_new(ctx, shape.rows, shape.frequencies);
    for (int p = 0; p < pieces->count && ckn_ok(ctx); p++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_piece *piece = &pieces->items[p];
        const ckn_mat coefficients = coefficients_of(ctx, piece, analysis);
        for (int i = 0; i < coefficients.cols * residues_of(terms, piece); i++) {
            const entry_plan plan = plan_of(terms, shape, p, i);
            const double value = coefficients.data[i / residues_of(terms, piece)] * plan.copies;
            for (int t = 0; value != 0 && t < plan.times; t++)
                spectrum.data[plan.row_start + (plan.first + t) % shape.frequencies] +=
                    value * piece->weights.values.data[plan.first_weight + t * plan.weight_step];
        }
        ckn_scope_end(ctx, scope);
    }

    ckn_fft_rows(ctx, spectrum, CKN_FORWARD, 1);
    for (int row = 0; row < spectrum.rows; row++) {
        const int length = terms->orbits.lengths[row];
        for (int k = 0; k < spectrum.cols; k++)
            CKN_AT(spectrum, row, k) *=
                ckn_orbit_has(length, period_of(terms), k) ? 1 / sqrt(length) : 0;
    }

    const double error = shape.rows > 0 ? pieces->error : 0;
    ckn_target target = ckn_target_of(shape, spectrum, pieces->exponent * M_LN2, error, pieces->n);
    target.unreached = unreached_part(terms, rows);
    target.vanishing = terms->vanishing;
    target.vanishes_at_zero = vanishes_at_zero(ctx, pieces);
    return target;
}

static void add_ball_piece(ckn_ctx *ctx, const ckn_function_terms *terms, int p,
                           arb_srcptr analysis, ckn_precision precision, ckn_ball_target *target)
{
    const ckn_pieces *pieces = terms->pieces;
    const ckn_piece *piece = &pieces->items[p];
    const int letters = pieces->alphabet->count;
    const int count = piece->table.values.cols * residues_of(terms, piece);
    const int times = piece->repeated ? target->shape.frequencies : 1;
    const slong bits = precision.bits;
    ckn_spend(ctx, precision, (double)count * (times + piece->reads * letters));

    const ckn_ball_values table = ckn_piece_ball_table(ctx, pieces, piece, precision);
    const ckn_ball_values weights = ckn_piece_ball_weights(ctx, pieces, piece, precision);
    arb_ptr value = ckn_balls(ctx, 1, bits);
    if (!value)
        return;

    target->span = fmax(target->span, table.span + weights.span);
    target->edge_assumed |= table.edge_assumed || weights.edge_assumed;
    ckn_transform_word_balls(ctx, analysis, letters, piece->reads, table.values, 1, bits);
    for (int i = 0; i < count; i++) {
        const entry_plan plan = plan_of(terms, target->shape, p, i);
        arb_mul_si(value, table.values + i / residues_of(terms, piece), plan.copies, bits);
        for (int t = 0; !arb_is_zero(value) && t < plan.times; t++) {
            acb_ptr entry =
                target->spectrum + plan.row_start + (plan.first + t) % target->shape.frequencies;
            arb_addmul(acb_realref(entry), value,
                       weights.values + plan.first_weight + t * plan.weight_step, bits);
        }
    }
}

/* A table's rounding reaches only the frequencies that its weights have. One that this precision
 * cannot tell from 0 keeps its ball, which asks for more precision where it matters. */
static const bool *silent_frequencies(ckn_ctx *ctx, const ckn_function_terms *terms,
                                      ckn_precision precision)
{
    const ckn_pieces *pieces = terms->pieces;
    const int step = terms->orbits.step;
    const int period = period_of(terms);
    bool *silent = CKN_NEW(ctx, bool, period);
    for (int k = 0; silent && k < period; k++)
        silent[k] = true;

    for (const ckn_piece *p = pieces->items; p < pieces->items + pieces->count; p++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        arb_srcptr weights = ckn_piece_ball_weights(ctx, pieces, p, precision).values;
        acb_ptr waves = ckn_complex_balls(ctx, pieces->n, precision.bits);
        for (int u = 0; waves && u < pieces->n; u++)
            acb_set_arb(waves + u % step * period + u / step, weights + u % p->weights.values.cols);

        ckn_ball_dft_rows(ctx, waves, step, period, precision);
        for (int i = 0; silent && i < pieces->n && ckn_ok(ctx); i++)
            silent[i % period] &= acb_contains_zero(waves + i) != 0;
        ckn_scope_end(ctx, scope);
    }
    return silent;
}

ckn_ball_target ckn_terms_ball_target(ckn_ctx *ctx, const ckn_problem *problem,
                                      ckn_precision precision)
{
    const ckn_function_terms *terms = problem->terms;
    const ckn_pieces *pieces = terms->pieces;
    const ckn_target_shape shape = problem->target.shape;
    const double entries = (double)shape.rows * shape.frequencies;
    ckn_spend(ctx, precision, CKN_COST_COMPLEX * entries);
    ckn_ball_target target = {.shape = shape,
                              .spectrum = ckn_complex_balls(ctx, entries, precision.bits),
                              .level = pieces->exact ? 0 : problem->target.level};
    if (!pieces->exact && pieces->exact_weights && !pieces->invariant)
        target.silent = silent_frequencies(ctx, terms, precision);

    arb_srcptr analysis = ckn_analysis_balls(ctx, pieces->alphabet, precision.bits);
    arb_ptr scale = ckn_balls(ctx, 1, precision.bits);
    for (int p = 0; p < pieces->count && ckn_ok(ctx); p++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        add_ball_piece(ctx, terms, p, analysis, precision, &target);
        ckn_scope_end(ctx, scope);
    }

    ckn_ball_dft_rows(ctx, target.spectrum, shape.rows, shape.frequencies, precision);
    for (int row = 0; row < shape.rows && ckn_ok(ctx); row++) {
        const int length = terms->orbits.lengths[row];
        arb_rsqrt_ui(scale, (ulong)length, precision.bits);
        for (int k = 0; k < shape.frequencies; k++) {
            acb_ptr entry = target.spectrum + (slong)row * shape.frequencies + k;
            if (ckn_orbit_has(length, period_of(terms), k))
                acb_mul_arb(entry, entry, scale, precision.bits);
            else
                acb_zero(entry);
        }
    }
    return target;
}
