#include "function/pieces.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <string.h>

static const ckn_points EVERY_POSITION = {.axes = 1};

/* Positions that meet on a short circle hold one letter, which leaves a part of the table. */
static ckn_piece given_piece(ckn_ctx *ctx, const ckn_function *f, const ckn_given_part *given,
                             int n)
{
    ckn_piece piece = {.repeated = given->repeated};
    for (int i = 0; i < given->count; i++) {
        int same = 0;
        piece.positions[piece.reads] = ckn_wrap(given->positions[i], n);
        while (piece.positions[same] != piece.positions[piece.reads])
            same++;
        piece.reads += same == piece.reads;
    }

    const int letters = f->alphabet->count;
    const ckn_points words = {
        .alphabet = f->alphabet, .reads = piece.reads, .positions = piece.positions};
    const ckn_mat table = ckn_mat_new(ctx, 1, (int)pow(letters, piece.reads));
    for (int word = 0; word < table.cols; word++) {
        int entry = 0;
        for (int i = 0; i < given->count; i++)
            entry =
                entry * letters + ckn_point_letter(&words, word, ckn_wrap(given->positions[i], n));
        table.data[word] = f->numbers[given->table + entry];
    }

    if (given->weight_count != 0 && given->weight_count != n)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "a part has %d weights and the length is %d; give one for each position",
                 given->weight_count, n);
    piece.given_table = table;
    piece.given_weights = given->weight_count > 0
                              ? ckn_mat_of(ctx, 1, given->weight_count, f->numbers + given->weights)
                              : ckn_mat_identity(ctx, 1);
    piece.table.values = ckn_mat_copy(ctx, piece.given_table);
    piece.weights.values = ckn_mat_copy(ctx, piece.given_weights);
    if (given->weight_formula)
        piece.weight_formula = ckn_formula_parse(ctx, given->weight_formula, n, 1);
    if (piece.weight_formula) {
        piece.weights =
            ckn_evaluate(ctx, piece.weight_formula, piece.weight_formula->root, &EVERY_POSITION);
        piece.given_weights = ckn_mat_copy(ctx, piece.weights.values);
    }
    return piece;
}

static ckn_piece formula_piece(ckn_ctx *ctx, const ckn_pieces *pieces, const ckn_part *part)
{
    const ckn_points words = ckn_body_points(part, pieces->alphabet);
    const ckn_points places = ckn_weight_points(part);
    ckn_piece piece = {.reads = part->reads, .repeated = part->repeat >= 0, .part = part};
    memcpy(piece.positions, part->positions, sizeof piece.positions);
    piece.table = ckn_evaluate(ctx, pieces->formula, part->body, &words);
    piece.weights = ckn_evaluate(ctx, pieces->formula, part->weight, &places);
    return piece;
}

static int exponent_of(ckn_values values)
{
    int exponent = 0;
    frexp(fmax(ckn_mat_max(values.values), values.error), &exponent);
    return exponent;
}

static bool is_zero(ckn_values values)
{
    return ckn_mat_max(values.values) == 0 && values.error == 0;
}

static void divide(ckn_values *values, int exponent)
{
    const bool zero = is_zero(*values);
    for (int i = 0; i < values->values.cols; i++)
        values->values.data[i] = ldexp(values->values.data[i], -exponent);
    values->error = zero ? 0 : ldexp(values->error, -exponent) + DBL_MIN;
}

/* Brings the largest product of a weight and a value near 1, by a power of two, which is exact. */
static void rescale(ckn_pieces *pieces)
{
    pieces->exponent = INT_MIN;
    for (const ckn_piece *p = pieces->items; p < pieces->items + pieces->count; p++)
        if (!is_zero(p->table) && !is_zero(p->weights))
            pieces->exponent =
                ckn_max(pieces->exponent, exponent_of(p->table) + exponent_of(p->weights));
    pieces->exponent = pieces->exponent == INT_MIN ? 0 : pieces->exponent;

    for (ckn_piece *p = pieces->items; p < pieces->items + pieces->count; p++) {
        const int own = exponent_of(p->table);
        divide(&p->weights, is_zero(p->table) ? exponent_of(p->weights) : pieces->exponent - own);
        divide(&p->table, own);
    }
}

/* A piece's errors may add up along the circle. Each letter's transform rounds once more. */
static double error_of(const ckn_pieces *pieces, const ckn_piece *piece)
{
    const ckn_mat weights = piece->weights.values;
    const double places = piece->repeated ? pieces->n : 1;
    double weight = 0;
    for (int u = 0; u < weights.cols; u++)
        weight += fabs(weights.data[u]) * places / weights.cols;

    const double largest = ckn_mat_max(piece->table.values);
    const double likeliest = pow(ckn_mat_max(pieces->alphabet->probabilities), piece->reads);
    const double of_table =
        piece->table.error * sqrt(likeliest) + (piece->reads + 2) * DBL_EPSILON / 2 * largest;
    const double of_weights = piece->weights.error * places / sqrt(weights.cols);
    return of_table * weight + (largest + piece->table.error) * of_weights;
}

/* A table's errors add up along the circle, as above. They are relative to the whole table, and may
 * all lie in the part of it that a short circle leaves. */
static double rounding_of(const ckn_pieces *pieces, const ckn_function *f, int index)
{
    const ckn_piece *piece = &pieces->items[index];
    const ckn_given_part *given = &f->parts[index];
    const ckn_mat table = {1, (int)pow(f->alphabet->count, given->count),
                           f->numbers + given->table};
    const ckn_mat weights = piece->given_weights;
    const double places = piece->repeated ? pieces->n : 1;
    const double weight = ckn_mat_norm(weights) * places / sqrt(weights.cols);
    const double likeliest = pow(ckn_mat_max(pieces->alphabet->probabilities), piece->reads);
    return ldexp(ckn_mat_norm(table), -pieces->exponent) * weight * f->rounding * sqrt(likeliest);
}

double ckn_pieces_rounding(const ckn_pieces *pieces, double log_size)
{
    return exp(log(pieces->rounding) + pieces->exponent * M_LN2 - log_size);
}

const ckn_pieces *ckn_pieces_of(ckn_ctx *ctx, const ckn_function *f, int n)
{
    ckn_pieces *pieces = CKN_NEW(ctx, ckn_pieces, 1);
    if (!pieces)
        return NULL;

    *pieces = (ckn_pieces){.n = n,
                           .count = f->part_count,
                           .alphabet = f->alphabet,
                           .invariant = true,
                           .exact_weights = true};
    ckn_parts parts = {0};
    if (f->formula) {
        pieces->formula = ckn_formula_parse(ctx, f->formula, n, 0);
        parts = ckn_formula_parts(ctx, pieces->formula, f->alphabet->count);
        pieces->count = parts.count;
    }

    pieces->items = CKN_NEW(ctx, ckn_piece, pieces->count);
    for (int i = 0; i < pieces->count && ckn_ok(ctx); i++)
        pieces->items[i] = parts.items ? formula_piece(ctx, pieces, &parts.items[i])
                                       : given_piece(ctx, f, &f->parts[i], n);
    if (!ckn_ok(ctx))
        return NULL;

    rescale(pieces);
    for (const ckn_piece *p = pieces->items; p < pieces->items + pieces->count; p++) {
        pieces->invariant &= p->weights.values.cols == 1 && (p->repeated || p->reads == 0);
        pieces->error += error_of(pieces, p);
        pieces->exact_weights &=
            !p->part && p->repeated &&
            (p->weight_formula || ckn_numbers_are_exact(ctx, f, p->given_weights));
    }
    for (int i = 0; !f->formula && f->rounding > 0 && i < pieces->count; i++)
        pieces->rounding += rounding_of(pieces, f, i);
    pieces->exact =
        f->formula || ckn_numbers_are_exact(ctx, f, (ckn_mat){1, f->number_count, f->numbers});
    return pieces;
}

ckn_ball_values ckn_piece_ball_table(ckn_ctx *ctx, const ckn_pieces *pieces, const ckn_piece *piece,
                                     ckn_precision precision)
{
    if (!piece->part)
        return ckn_number_balls(ctx, piece->given_table, pieces->exact, precision.bits);

    const ckn_points words = ckn_body_points(piece->part, pieces->alphabet);
    return ckn_evaluate_balls(ctx, pieces->formula, piece->part->body, &words, precision);
}

ckn_ball_values ckn_piece_ball_weights(ckn_ctx *ctx, const ckn_pieces *pieces,
                                       const ckn_piece *piece, ckn_precision precision)
{
    const ckn_formula *own = piece->weight_formula;
    if (own)
        return ckn_evaluate_balls(ctx, own, own->root, &EVERY_POSITION, precision);
    if (!piece->part)
        return ckn_number_balls(ctx, piece->given_weights, pieces->exact, precision.bits);

    const ckn_points places = ckn_weight_points(piece->part);
    return ckn_evaluate_balls(ctx, pieces->formula, piece->part->weight, &places, precision);
}

ckn_spelled_signals ckn_spell_all_signals(ckn_ctx *ctx, const ckn_pieces *pieces)
{
    const int base = pieces->alphabet->count;
    const int count = ckn_count(ctx, pow(base, pieces->n));
    int *letters = CKN_NEW(ctx, int, (double)count * pieces->n);
    for (int i = 0; letters && i < count; i++)
        for (int u = pieces->n - 1, rest = i; u >= 0; u--, rest /= base)
            letters[i * pieces->n + u] = rest % base;
    return (ckn_spelled_signals){letters ? count : 0, letters};
}

/* The word that a piece reads in one of the signals when it is moved to u. */
static int word_at(const ckn_pieces *pieces, const ckn_piece *piece, ckn_spelled_signals signals,
                   int signal, int u)
{
    const int *letters = signals.letters + (long)signal * pieces->n;
    int word = 0;
    for (int i = 0; i < piece->reads; i++)
        word = word * pieces->alphabet->count + letters[(u + piece->positions[i]) % pieces->n];
    return word;
}

ckn_mat ckn_pieces_sums(ckn_ctx *ctx, const ckn_pieces *pieces, ckn_spelled_signals signals)
{
    const ckn_mat sums = ckn_mat_new(ctx, 1, signals.count);
    for (int i = 0; i < sums.cols && ckn_proceed(ctx); i++) {
        long double sum = 0;
        for (const ckn_piece *p = pieces->items; p < pieces->items + pieces->count; p++)
            for (int u = 0; u < (p->repeated ? pieces->n : 1); u++) {
                const ckn_mat weights = p->weights.values;
                const double value = p->table.values.data[word_at(pieces, p, signals, i, u)];
                sum += (long double)(weights.data[u % weights.cols] * value);
            }
        sums.data[i] = (double)sum;
    }
    return sums;
}

static arb_srcptr ball_sums(ckn_ctx *ctx, const ckn_pieces *pieces, ckn_spelled_signals signals,
                            ckn_precision precision)
{
    arb_ptr sums = ckn_balls(ctx, signals.count, precision.bits);
    for (const ckn_piece *p = pieces->items; p < pieces->items + pieces->count; p++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        arb_srcptr table = ckn_piece_ball_table(ctx, pieces, p, precision).values;
        arb_srcptr weights = ckn_piece_ball_weights(ctx, pieces, p, precision).values;
        for (int i = 0; i < signals.count && ckn_proceed(ctx); i++)
            for (int u = 0; u < (p->repeated ? pieces->n : 1); u++)
                arb_addmul(sums + i, weights + u % p->weights.values.cols,
                           table + word_at(pieces, p, signals, i, u), precision.bits);
        ckn_scope_end(ctx, scope);
    }
    return ckn_ok(ctx) ? sums : NULL;
}

/* Doubles the precision until every radius is rounding beside the largest value. */
static void sum_precisely(ckn_ctx *ctx, const ckn_pieces *pieces, ckn_spelled_signals signals,
                          ckn_mat values)
{
    enum { FIRST_BITS = 128, LAST_BITS = 1 << 16 };
    ckn_budget unlimited = {HUGE_VAL};
    bool accurate = false;
    for (slong bits = FIRST_BITS; bits <= LAST_BITS && !accurate && ckn_ok(ctx); bits *= 2) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        arb_srcptr sums = ball_sums(ctx, pieces, signals, (ckn_precision){bits, &unlimited});
        double radius = 0;
        for (int i = 0; sums && i < values.cols; i++) {
            values.data[i] = arb_contains_zero(sums + i) ? 0 : ckn_ball_value(sums + i);
            radius = fmax(radius, mag_get_d(arb_radref(sums + i)));
        }
        accurate = radius <= DBL_EPSILON * ckn_mat_max(values) + DBL_MIN;
        ckn_scope_end(ctx, scope);
    }
}

ckn_mat ckn_pieces_values(ckn_ctx *ctx, const ckn_pieces *pieces, ckn_spelled_signals signals)
{
    const ckn_mat values = ckn_pieces_sums(ctx, pieces, signals);
    const bool cancels = pieces->error > CKN_VAGUE_SHARE * ckn_mat_max(values);
    for (int i = 0; i < values.cols; i++)
        values.data[i] = ldexp(values.data[i], pieces->exponent);
    if (cancels && pieces->formula)
        sum_precisely(ctx, pieces, signals, values);
    return values;
}
