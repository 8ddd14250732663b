#include "blocks/terms.h"
#include "base/text.h"

#include <string.h>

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

/* The slot that holds this leader's orbit, or the free one where it belongs. */
static int *slot_of(const ckn_term_orbits *orbits, const ckn_term *leader)
{
    const unsigned long golden = 0x9e3779b97f4a7c15UL;
    const unsigned long size = 2UL * (unsigned long)orbits->capacity;
    unsigned long hash = 0;
    for (int i = 0; i < leader->count; i++)
        hash = (hash + (unsigned long)leader->factors[i]) * golden;

    unsigned long at = (hash >> 32) % size;
    while (orbits->slots[at] > 0 && compare(&orbits->leaders[orbits->slots[at] - 1], leader) != 0)
        at = (at + 1) % size;
    return &orbits->slots[at];
}

ckn_term_orbits ckn_term_orbits_new(ckn_ctx *ctx, int n, int step)
{
    enum { FIRST_CAPACITY = 64 };
    return (ckn_term_orbits){.n = n,
                             .step = step,
                             .capacity = FIRST_CAPACITY,
                             .leaders = CKN_NEW(ctx, ckn_term, FIRST_CAPACITY),
                             .lengths = CKN_NEW(ctx, int, FIRST_CAPACITY),
                             .slots = CKN_NEW(ctx, int, 2 * FIRST_CAPACITY)};
}

static void grow(ckn_ctx *ctx, ckn_term_orbits *orbits)
{
    const size_t capacity = 2 * (size_t)orbits->capacity;
    orbits->leaders = ckn_grow(ctx, orbits->leaders, capacity * sizeof *orbits->leaders);
    orbits->lengths = ckn_grow(ctx, orbits->lengths, capacity * sizeof *orbits->lengths);
    orbits->slots = ckn_grow(ctx, orbits->slots, 2 * capacity * sizeof *orbits->slots);
    if (!orbits->slots)
        return;

    orbits->capacity = (int)capacity;
    memset(orbits->slots, 0, 2 * capacity * sizeof *orbits->slots);
    for (int o = 0; o < orbits->count; o++)
        *slot_of(orbits, &orbits->leaders[o]) = o + 1;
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
    if (ckn_ok(ctx) && orbits->count == orbits->capacity)
        grow(ctx, orbits);
    if (!ckn_ok(ctx))
        return (ckn_term_place){0};

    const least_translate leader = leader_of(orbits, term);
    int *slot = slot_of(orbits, &leader.term);
    if (*slot == 0) {
        orbits->leaders[orbits->count] = leader.term;
        orbits->lengths[orbits->count] =
            leader.equal > 0 ? orbits->n / orbits->step / leader.equal : 1;
        *slot = ++orbits->count;
    }
    return (ckn_term_place){*slot - 1, leader.steps};
}

ckn_term_place ckn_term_locate(const ckn_term_orbits *orbits, ckn_term term)
{
    const least_translate leader = leader_of(orbits, term);
    return (ckn_term_place){ckn_term_find(orbits, &leader.term), leader.steps};
}

int ckn_term_find(const ckn_term_orbits *orbits, const ckn_term *leader)
{
    return *slot_of(orbits, leader) - 1;
}
