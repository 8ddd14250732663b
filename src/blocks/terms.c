#include "blocks/terms.h"
#include "base/text.h"

void ckn_term_multiply(ckn_term *term, int position, int label)
{
    const int factor = position * CKN_TERM_LABELS + label;
    int i = term->count++;
    for (; i > 0 && term->factors[i - 1] > factor; i--)
        term->factors[i] = term->factors[i - 1];
    term->factors[i] = factor;
}

ckn_term ckn_term_of_word(int word, int letters, int reads, const int *positions)
{
    ckn_term term = {0};
    for (int i = reads - 1; i >= 0; i--, word /= letters)
        if (word % letters > 0)
            ckn_term_multiply(&term, positions[i], word % letters);
    return term;
}

ckn_term ckn_term_moved(ckn_term term, int shift, int n)
{
    ckn_term moved = {0};
    for (int i = 0; i < term.count; i++)
        ckn_term_multiply(&moved, ckn_wrap(ckn_term_position(&term, i) + shift, n),
                          ckn_term_label(&term, i));
    return moved;
}

int ckn_term_degree(const ckn_term *term)
{
    int degree = 0;
    for (int i = 0; i < term->count; i++)
        degree += ckn_term_label(term, i);
    return degree;
}

int ckn_term_span(const ckn_term *term, int n, int *start)
{
    int span = term->count > 0 ? n : 0;
    *start = 0;
    for (int i = 0; i < term->count; i++) {
        const int last = ckn_term_position(term, (i + term->count - 1) % term->count);
        const int arc = ckn_wrap(last - ckn_term_position(term, i), n);
        if (arc < span) {
            span = arc;
            *start = ckn_term_position(term, i);
        }
    }
    return span;
}

const char *ckn_term_name(ckn_ctx *ctx, ckn_term term, int n, int step)
{
    int start = 0;
    ckn_term_span(&term, n, &start);
    term = ckn_term_moved(term, -start, n);

    ckn_text name = ckn_text_new(ctx);
    for (int i = 0; i < term.count; i++) {
        const int offset = ckn_term_position(&term, i) + start % step;
        const int degree = ckn_term_label(&term, i);
        ckn_text_add(&name, "%s", i > 0 ? " " : "");
        if (degree > 1)
            ckn_text_add(&name, "p%d(", degree);
        ckn_text_add(&name, "x[%.0du%s%.0d]%s", step > 1 ? step : 0, offset > 0 ? "+" : "", offset,
                     degree > 1 ? ")" : "");
    }
    ckn_text_add(&name, "%s", term.count == 0 ? "1" : "");
    return ckn_text_bytes(&name).data;
}

static int compare(const ckn_term *a, const ckn_term *b)
{
    for (int i = 0; i < ckn_min(a->count, b->count); i++)
        if (a->factors[i] != b->factors[i])
            return a->factors[i] < b->factors[i] ? -1 : 1;
    return a->count - b->count;
}

/* A hash of the leader, or the first number after it that no other leader has taken. */
static uint64_t key_of(const ckn_term_orbits *orbits, const ckn_term *leader)
{
    uint64_t key = 0;
    for (int i = 0; i < leader->count; i++)
        key = ckn_hash_mix(key + (uint64_t)leader->factors[i] + 1);

    for (;; key++) {
        const int orbit = ckn_index_find(&orbits->index, key);
        if (orbit < 0 || compare(&orbits->leaders[orbit], leader) == 0)
            return key;
    }
}

ckn_term_orbits ckn_term_orbits_new(ckn_ctx *ctx, int n, int step)
{
    ckn_term_orbits orbits = {.n = n, .step = step, .index = ckn_index_map_new(ctx)};
    orbits.leaders = CKN_NEW(ctx, ckn_term, orbits.index.capacity);
    orbits.lengths = CKN_NEW(ctx, int, orbits.index.capacity);
    return orbits;
}

/* The least translate of a term, which has a factor within the first step. */
typedef struct {
    ckn_term term;
    int steps;
    int equal; /* the number of translates that equal it, which shortens the orbit */
} least_translate;

static least_translate leader_of(const ckn_term_orbits *orbits, ckn_term term)
{
    least_translate least = {.term = term};
    for (int i = 0, previous = -1; i < term.count; i++) {
        const int candidate = ckn_term_position(&term, i) / orbits->step;
        if (candidate == previous)
            continue;
        const ckn_term moved = ckn_term_moved(term, -candidate * orbits->step, orbits->n);
        const int order = i == 0 ? -1 : compare(&moved, &least.term);
        if (order < 0)
            least = (least_translate){moved, candidate, 0};
        least.equal += order <= 0;
        previous = candidate;
    }
    return least;
}

ckn_term_place ckn_term_enter(ckn_ctx *ctx, ckn_term_orbits *orbits, ckn_term term)
{
    if (!ckn_ok(ctx))
        return (ckn_term_place){0};

    const least_translate leader = leader_of(orbits, term);
    const int room = orbits->index.capacity;
    const int orbit = ckn_index_enter(ctx, &orbits->index, key_of(orbits, &leader.term));
    if (orbits->index.capacity > room) {
        const size_t capacity = (size_t)orbits->index.capacity;
        orbits->leaders = ckn_grow(ctx, orbits->leaders, capacity * sizeof *orbits->leaders);
        orbits->lengths = ckn_grow(ctx, orbits->lengths, capacity * sizeof *orbits->lengths);
    }
    if (!ckn_ok(ctx))
        return (ckn_term_place){0};

    orbits->count = orbits->index.count;
    orbits->leaders[orbit] = leader.term;
    orbits->lengths[orbit] = leader.equal > 0 ? orbits->n / orbits->step / leader.equal : 1;
    return (ckn_term_place){orbit, leader.steps};
}

ckn_term_place ckn_term_locate(const ckn_term_orbits *orbits, ckn_term term)
{
    const least_translate leader = leader_of(orbits, term);
    return (ckn_term_place){ckn_term_find(orbits, &leader.term), leader.steps};
}

int ckn_term_find(const ckn_term_orbits *orbits, const ckn_term *leader)
{
    return ckn_index_find(&orbits->index, key_of(orbits, leader));
}

int ckn_parity_sectors(const ckn_alphabet *alphabet, const ckn_term_orbits *orbits, int *sector_of)
{
    const int sectors = alphabet->opposite ? 2 : 1;
    for (int o = 0; o < orbits->count; o++)
        sector_of[o] = ckn_term_degree(&orbits->leaders[o]) % sectors;
    return sectors;
}
