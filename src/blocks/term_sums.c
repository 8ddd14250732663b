#include "blocks/term_sums.h"

#include <math.h>

/* An orbit's number takes 20 bits of a product's key. */
enum { ORBIT_BITS = 20, MOST_ORBITS = 1 << (ORBIT_BITS - 1), NO_LINK = -1, PRIME_BITS = 61 };

/* Where two terms share a position, p_a p_b = sum_c E[p_a p_b p_c] p_c. A term of their product has
 * one such triple for each shared position, in a chain. */
typedef struct {
    int triple, next;
} triple_link;

typedef struct {
    ckn_term_place place;
    int link;
    bool last; /* of its product's terms */
} outcome;

typedef struct {
    int count, capacity;
} extent;

typedef struct ckn_product_table {
    arb_ptr triples; /* [(a * letters + b) * letters + c] */
    double *triple_values;

    ckn_index_map products; /* of two orbits' leaders at a distance */
    int *first_outcomes;    /* for each of those */
    outcome *outcomes;
    triple_link *links;
    extent product_room, outcome_room, link_room;
} product_table;

static bool in_balls(const ckn_term_algebra *algebra)
{
    return algebra->mode == CKN_SUMS_BALLS;
}

/* Orthogonality and symmetry make the others exactly 0. */
static bool has_triple(const ckn_alphabet *alphabet, int a, int b, int c)
{
    return c <= a + b && a <= b + c && b <= a + c && (!alphabet->opposite || (a + b + c) % 2 == 0);
}

static void find_triples(ckn_ctx *ctx, ckn_term_algebra *algebra)
{
    product_table *table = algebra->table;
    const int q = algebra->alphabet->count;
    const slong bits = algebra->precision.bits;
    ckn_spend(ctx, algebra->precision, pow(q, 4) / 4);
    arb_srcptr analysis = ckn_analysis_balls(ctx, algebra->alphabet, bits);
    arb_ptr pair = ckn_balls(ctx, q, bits);
    table->triples = ckn_balls(ctx, q * q * q, bits);
    table->triple_values = CKN_NEW(ctx, double, q *q *q);

    /* A polynomial's values are its row of the analysis over the probabilities, which are row 0. */
    for (int ab = 0; ab < q * q && ckn_proceed(ctx); ab++) {
        for (int i = 0; i < q; i++) {
            arb_mul(pair + i, analysis + ab / q * q + i, analysis + ab % q * q + i, bits);
            arb_div(pair + i, pair + i, analysis + i, bits);
            arb_div(pair + i, pair + i, analysis + i, bits);
        }
        for (int c = 0; c < q; c++)
            if (has_triple(algebra->alphabet, ab / q, ab % q, c)) {
                arb_dot(table->triples + ab * q + c, NULL, 0, pair, 1, analysis + c * q, 1, q,
                        bits);
                table->triple_values[ab * q + c] = ckn_ball_value(table->triples + ab * q + c);
            }
    }
}

ckn_term_algebra *ckn_term_algebra_new(ckn_ctx *ctx, const ckn_alphabet *alphabet, int n,
                                       ckn_sums_mode mode, ckn_precision precision)
{
    ckn_term_algebra *algebra = CKN_NEW(ctx, ckn_term_algebra, 1);
    product_table *table = CKN_NEW(ctx, product_table, 1);
    if (!algebra || !table)
        return NULL;

    *table = (product_table){.products = ckn_index_map_new(ctx),
                             .first_outcomes = CKN_NEW(ctx, int, 1),
                             .outcomes = CKN_NEW(ctx, outcome, 1),
                             .links = CKN_NEW(ctx, triple_link, 1)};
    *algebra = (ckn_term_algebra){.alphabet = alphabet,
                                  .mode = mode,
                                  .precision = precision,
                                  .orbits = ckn_term_orbits_new(ctx, n, 1),
                                  .table = table,
                                  .collected = ckn_index_map_new(ctx),
                                  .scratch = ckn_balls(ctx, 1, precision.bits)};

    ulong prime = ((UWORD(1) << PRIME_BITS) / (ulong)n) * (ulong)n + 1;
    while (!n_is_probabprime(prime))
        prime += (ulong)n;
    nmod_init(&algebra->prime, prime);
    return ckn_ok(ctx) ? algebra : NULL;
}

ckn_term_sum ckn_term_sum_new(ckn_ctx *ctx, const ckn_term_algebra *algebra, int capacity)
{
    ckn_term_sum sum = {.places = CKN_NEW(ctx, ckn_term_place, capacity)};
    if (in_balls(algebra)) {
        sum.balls = ckn_balls(ctx, capacity, algebra->precision.bits);
    } else {
        sum.values = CKN_NEW(ctx, double, capacity);
        sum.magnitudes = CKN_NEW(ctx, double, capacity);
        sum.residues = CKN_NEW(ctx, ulong, capacity);
    }
    return ckn_ok(ctx) ? sum : (ckn_term_sum){0};
}

void ckn_term_sum_append(ckn_term_algebra *algebra, ckn_term_sum *sum, ckn_term_place place,
                         const arb_t coefficient, slong exponent)
{
    arb_mul_2exp_si(algebra->scratch, coefficient, -exponent);
    const double value = ckn_ball_value(algebra->scratch);
    if (algebra->mode == CKN_SUMS_PRUNED && (value == 0 || arb_contains_zero(coefficient))) {
        algebra->pruned |= !arb_is_zero(coefficient);
        return;
    }

    if (sum->balls) {
        arb_set(sum->balls + sum->count, coefficient);
    } else {
        sum->values[sum->count] = value;
        sum->magnitudes[sum->count] = fabs(value);
        sum->residues[sum->count] = 1;
    }
    sum->places[sum->count++] = place;
}

ckn_term_sum ckn_term_sum_of(ckn_ctx *ctx, ckn_term_algebra *algebra, ckn_term term)
{
    const ckn_term_place place = ckn_term_enter(ctx, &algebra->orbits, term);
    ckn_term_sum sum = ckn_term_sum_new(ctx, algebra, 1);
    if (sum.balls || sum.values) {
        arb_one(algebra->scratch);
        ckn_term_sum_append(algebra, &sum, place, algebra->scratch, 0);
    }
    return sum;
}

/* Moves a term, and leaves 0 in its place. */
static void move_term(ckn_term_sum to, int index, ckn_term_sum from, int old_index)
{
    to.places[index] = from.places[old_index];
    if (to.balls)
        arb_swap(to.balls + index, from.balls + old_index);
    if (!to.values)
        return;

    to.values[index] = from.values[old_index];
    to.magnitudes[index] = from.magnitudes[old_index];
    to.residues[index] = from.residues[old_index];
    from.residues[old_index] = 0;
    from.values[old_index] = from.magnitudes[old_index] = 0;
}

/* The collector's index for an orbit's leader at any shift from 0 on; negative on failure. */
static int collect(ckn_ctx *ctx, ckn_term_algebra *algebra, int orbit, int shift)
{
    const ckn_term_place place = {orbit, shift % algebra->orbits.lengths[orbit]};
    const int index = ckn_index_enter(ctx, &algebra->collected, ckn_pair_key(orbit, place.steps));
    if (index >= algebra->collector.count) {
        ckn_term_sum larger = ckn_term_sum_new(ctx, algebra, algebra->collected.capacity);
        if (!larger.places)
            return -1;
        for (int i = 0; i < algebra->collector.count; i++)
            move_term(larger, i, algebra->collector, i);
        larger.count = algebra->collected.capacity;
        algebra->collector = larger;
    }

    if (index >= 0)
        algebra->collector.places[index] = place;
    return index;
}

static double largest_magnitude(ckn_term_sum sum)
{
    return sum.magnitudes ? ckn_mat_max((ckn_mat){1, sum.count, sum.magnitudes}) : 0;
}

/* Empties the collector into a sum of its own. */
static ckn_term_sum harvest(ckn_ctx *ctx, ckn_term_algebra *algebra)
{
    ckn_term_sum sum = ckn_term_sum_new(ctx, algebra, algebra->collected.count);
    if (!sum.places)
        return sum;

    for (; sum.count < algebra->collected.count; sum.count++)
        move_term(sum, sum.count, algebra->collector, sum.count);
    ckn_index_clear(&algebra->collected);
    return sum;
}

/* Adds a_i b_j, times the triples of a chain, to a term of the collector. */
static void add_product(ckn_term_algebra *algebra, int index, const ckn_term_sum *a, int i,
                        const ckn_term_sum *b, int j, int link)
{
    product_table *table = algebra->table;
    const slong bits = algebra->precision.bits;
    if (in_balls(algebra)) {
        arb_set(algebra->scratch, b->balls + j);
        for (; link != NO_LINK; link = table->links[link].next)
            arb_mul(algebra->scratch, algebra->scratch, table->triples + table->links[link].triple,
                    bits);
        arb_addmul(algebra->collector.balls + index, a->balls + i, algebra->scratch, bits);
        return;
    }

    double factor = 1;
    for (; link != NO_LINK; link = table->links[link].next)
        factor *= table->triple_values[table->links[link].triple];
    algebra->collector.values[index] += a->values[i] * b->values[j] * factor;
    algebra->collector.magnitudes[index] += a->magnitudes[i] * b->magnitudes[j] * fabs(factor);

    ulong *residue = &algebra->collector.residues[index];
    *residue = nmod_add(*residue, nmod_mul(a->residues[i], b->residues[j], algebra->prime),
                        algebra->prime);
}

/* The array, with room for one more item; NULL on failure. */
static void *with_room(ckn_ctx *ctx, void *items, extent *room, size_t size)
{
    if (room->count < room->capacity)
        return items;
    room->capacity = ckn_count(ctx, 2.0 * room->capacity + 1);
    return ckn_grow(ctx, items, (size_t)room->capacity * size);
}

/* Two terms on their way to a product: the factors before `i` and `j` are in `term`. */
typedef struct {
    const ckn_term *a, *b;
    int i, j;
    ckn_term term;
    int link;
} merger;

static void list_outcomes(ckn_ctx *ctx, ckn_term_algebra *algebra, merger m);

static void list_shared(ckn_ctx *ctx, ckn_term_algebra *algebra, merger m)
{
    product_table *table = algebra->table;
    const int q = algebra->alphabet->count;
    const int position = ckn_term_position(m.a, m.i);
    const int a = ckn_term_label(m.a, m.i++);
    const int b = ckn_term_label(m.b, m.j++);
    for (int c = 0; c < q && ckn_ok(ctx); c++) {
        if (!has_triple(algebra->alphabet, a, b, c))
            continue;

        merger next = m;
        if (c > 0) { /* E[p_a p_a] is 1 */
            table->links = with_room(ctx, table->links, &table->link_room, sizeof(triple_link));
            if (!table->links)
                return;
            next.link = table->link_room.count++;
            table->links[next.link] = (triple_link){(a * q + b) * q + c, m.link};
            ckn_term_multiply(&next.term, position, c);
        }
        list_outcomes(ctx, algebra, next);
    }
}

static void list_outcomes(ckn_ctx *ctx, ckn_term_algebra *algebra, merger m)
{
    product_table *table = algebra->table;
    const int n = algebra->orbits.n;
    while (m.i < m.a->count || m.j < m.b->count) {
        const int left = m.i < m.a->count ? ckn_term_position(m.a, m.i) : n;
        const int right = m.j < m.b->count ? ckn_term_position(m.b, m.j) : n;
        if (left == right && algebra->alphabet) {
            list_shared(ctx, algebra, m);
            return;
        }
        m.term.factors[m.term.count++] = left < right ? m.a->factors[m.i++] : m.b->factors[m.j++];
    }

    const ckn_term_place place = ckn_term_enter(ctx, &algebra->orbits, m.term);
    if (place.orbit == MOST_ORBITS)
        ckn_fail(
            ctx, CKN_ERR_LIMIT,
            "the products of the first layer's terms need more rows than the limit of %d; smaller "
            "patches, filters or degrees would fit, but change the kernel",
            MOST_ORBITS);
    table->outcomes = with_room(ctx, table->outcomes, &table->outcome_room, sizeof(outcome));
    if (table->outcomes && ckn_ok(ctx))
        table->outcomes[table->outcome_room.count++] = (outcome){place, m.link, false};
}

/* The first term of one leader times another at a distance; NULL on failure. */
static const outcome *outcomes_of(ckn_ctx *ctx, ckn_term_algebra *algebra, int a, int b,
                                  int distance)
{
    product_table *table = algebra->table;
    const uint64_t key =
        ((uint64_t)distance << ORBIT_BITS | (uint64_t)a) << ORBIT_BITS | (uint64_t)b;
    const int index = ckn_index_enter(ctx, &table->products, key);
    if (index < table->product_room.count)
        return index < 0 ? NULL : &table->outcomes[table->first_outcomes[index]];

    const int first = table->outcome_room.count;
    const ckn_term left = algebra->orbits.leaders[a];
    const ckn_term right = ckn_term_moved(algebra->orbits.leaders[b], distance, algebra->orbits.n);
    list_outcomes(ctx, algebra, (merger){.a = &left, .b = &right, .link = NO_LINK});
    table->first_outcomes =
        with_room(ctx, table->first_outcomes, &table->product_room, sizeof(int));
    if (!ckn_ok(ctx))
        return NULL;

    table->first_outcomes[table->product_room.count++] = first;
    table->outcomes[table->outcome_room.count - 1].last = true;
    return &table->outcomes[first];
}

ckn_term_sum ckn_term_sum_product(ckn_ctx *ctx, ckn_term_algebra *algebra, ckn_term_sum a,
                                  ckn_term_sum b, int shift)
{
    if (algebra->alphabet && !algebra->table->triples)
        find_triples(ctx, algebra);

    if (in_balls(algebra))
        ckn_spend(ctx, algebra->precision, CKN_COST_OF_PAIR * (double)a.count * b.count);

    const int n = algebra->orbits.n;
    const double negligible =
        algebra->mode == CKN_SUMS_PRUNED
            ? CKN_NEGLIGIBLE_TERM * largest_magnitude(a) * largest_magnitude(b)
            : 0;
    for (int i = 0; i < a.count && ckn_proceed(ctx); i++)
        for (int j = 0; j < b.count; j++) {
            if (negligible > 0 && a.magnitudes[i] * b.magnitudes[j] < negligible) {
                algebra->pruned = true;
                continue;
            }

            const ckn_term_place left = a.places[i];
            const ckn_term_place right = b.places[j];
            const outcome moved = {{left.orbit, right.steps}, NO_LINK, true};
            const outcome *term = right.orbit == CKN_TRANSLATION
                                      ? &moved
                                      : outcomes_of(ctx, algebra, left.orbit, right.orbit,
                                                    (right.steps + shift + n - left.steps) % n);
            for (bool more = true; more; more = !term++->last) {
                const int index =
                    term ? collect(ctx, algebra, term->place.orbit, term->place.steps + left.steps)
                         : -1;
                if (index < 0)
                    return (ckn_term_sum){0};
                add_product(algebra, index, &a, i, &b, j, term->link);
            }
        }
    return harvest(ctx, algebra);
}
