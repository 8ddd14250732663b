#include "formula/patch_poly.h"

#include <stdlib.h>

typedef struct {
    ckn_powers key;
    int index; /* of its coefficient */
} term;

/* Terms in any order, among which a key may recur. */
typedef struct {
    int count;
    term *terms;
    arb_ptr coefficients;
} term_list;

/* Its arrays are NULL on failure. */
static term_list list_new(const ckn_ring *ring, double room)
{
    ckn_spend(ring->ctx, ring->precision, 2 * room);
    term *terms = CKN_NEW(ring->ctx, term, room + 1);
    arb_ptr coefficients = ckn_balls(ring->ctx, room + 1, ring->precision.bits);
    return terms && coefficients ? (term_list){0, terms, coefficients} : (term_list){0};
}

/* Returns the new term's coefficient, for the caller to set. */
static arb_ptr append(term_list *list, ckn_powers key)
{
    list->terms[list->count] = (term){key, list->count};
    return list->coefficients + list->count++;
}

static int by_key(const void *first, const void *second)
{
    const term *a = first;
    const term *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->index - b->index;
}

/* Adds up like terms, and frees the list with all else that was made since `work` began. */
static ckn_patch_poly collect(const ckn_ring *ring, ckn_scope work, term_list list)
{
    ckn_ctx *ctx = ring->ctx;
    int distinct = 0;
    if (list.terms)
        qsort(list.terms, (size_t)list.count, sizeof *list.terms, by_key);
    for (int i = 0; i < list.count; i++)
        distinct += i == 0 || list.terms[i].key != list.terms[i - 1].key;

    const ckn_scope results = ckn_scope_begin(ctx);
    ckn_powers *keys = CKN_NEW(ctx, ckn_powers, distinct + 1);
    arb_ptr sums = ckn_balls(ctx, distinct + 1, ring->precision.bits);
    int count = 0;
    for (int i = 0; keys && sums && i < list.count; i++) {
        keys[count] = list.terms[i].key;
        arb_add(sums + count, sums + count, list.coefficients + list.terms[i].index,
                ring->precision.bits);
        const bool last = i + 1 == list.count || list.terms[i + 1].key != keys[count];
        count += last && !arb_is_zero(sums + count);
    }

    ckn_scope_drop(ctx, work, results);
    return ckn_ok(ctx) ? (ckn_patch_poly){count, keys, sums} : (ckn_patch_poly){0};
}

ckn_patch_poly ckn_ring_term(const ckn_ring *ring, ckn_powers key, arb_srcptr coefficient)
{
    const ckn_scope work = ckn_scope_begin(ring->ctx);
    term_list list = list_new(ring, 1);
    if (list.terms && coefficient)
        arb_set(append(&list, key), coefficient);
    else if (list.terms)
        arb_one(append(&list, key));
    return collect(ring, work, list);
}

ckn_patch_poly ckn_ring_squares(const ckn_ring *ring)
{
    const ckn_scope work = ckn_scope_begin(ring->ctx);
    term_list list = list_new(ring, ring->variables);
    for (int v = 0; list.terms && v < ring->variables; v++)
        arb_one(append(&list, ckn_power_of(v, 2)));
    return collect(ring, work, list);
}

ckn_patch_poly ckn_ring_sum(const ckn_ring *ring, ckn_patch_poly a, int factor, ckn_patch_poly b)
{
    const ckn_scope work = ckn_scope_begin(ring->ctx);
    term_list list = list_new(ring, a.count + b.count);
    for (int i = 0; list.terms && i < a.count; i++)
        arb_set(append(&list, a.keys[i]), a.coefficients + i);
    for (int i = 0; list.terms && i < b.count; i++)
        arb_mul_si(append(&list, b.keys[i]), b.coefficients + i, factor, ring->precision.bits);
    return collect(ring, work, list);
}

ckn_patch_poly ckn_ring_product(const ckn_ring *ring, ckn_patch_poly a, ckn_patch_poly b)
{
    const ckn_scope work = ckn_scope_begin(ring->ctx);
    term_list list = list_new(ring, (double)a.count * b.count);
    for (int i = 0; list.terms && i < a.count; i++)
        for (int j = 0; j < b.count; j++)
            arb_mul(append(&list, a.keys[i] + b.keys[j]), a.coefficients + i, b.coefficients + j,
                    ring->precision.bits);
    return collect(ring, work, list);
}

ckn_patch_poly ckn_ring_laplacian(const ckn_ring *ring, ckn_patch_poly a, int divisor)
{
    const slong bits = ring->precision.bits;
    const ckn_scope work = ckn_scope_begin(ring->ctx);
    term_list list = list_new(ring, (double)a.count * ring->variables);
    for (int i = 0; list.terms && i < a.count; i++)
        for (int v = 0; v < ring->variables; v++) {
            const slong exponent = ckn_exponent_of(a.keys[i], v);
            if (exponent >= 2)
                arb_mul_si(append(&list, a.keys[i] - ckn_power_of(v, 2)), a.coefficients + i,
                           exponent * (exponent - 1), bits);
        }

    /* Dividing last keeps the zeros of whole coefficients exact. */
    const ckn_patch_poly whole = collect(ring, work, list);
    for (int i = 0; i < whole.count; i++)
        arb_div_si(whole.coefficients + i, whole.coefficients + i, divisor, bits);
    return whole;
}

static int degree_of(ckn_powers key)
{
    int degree = 0;
    for (int v = 0; v < CKN_MAX_PATCH_VARIABLES; v++)
        degree += ckn_exponent_of(key, v);
    return degree;
}

static ckn_patch_poly some_terms(const ckn_ring *ring, ckn_patch_poly a, int degree, bool matching)
{
    const ckn_scope work = ckn_scope_begin(ring->ctx);
    term_list list = list_new(ring, a.count);
    for (int i = 0; list.terms && i < a.count; i++)
        if ((degree_of(a.keys[i]) == degree) == matching)
            arb_set(append(&list, a.keys[i]), a.coefficients + i);
    return collect(ring, work, list);
}

ckn_patch_poly ckn_ring_take_degree(const ckn_ring *ring, ckn_patch_poly *a, int degree)
{
    const ckn_patch_poly taken = some_terms(ring, *a, degree, true);
    *a = some_terms(ring, *a, degree, false);
    return taken;
}

int ckn_patch_poly_degree(ckn_patch_poly a)
{
    int degree = -1;
    for (int i = 0; i < a.count; i++)
        degree = ckn_max(degree, degree_of(a.keys[i]));
    return degree;
}

static int compare_keys(const void *first, const void *second)
{
    const ckn_powers *a = first;
    const ckn_powers *b = second;
    return (*a > *b) - (*a < *b);
}

int ckn_patch_poly_find(ckn_patch_poly a, ckn_powers key)
{
    const ckn_powers *found =
        a.count > 0 ? bsearch(&key, a.keys, (size_t)a.count, sizeof key, compare_keys) : NULL;
    return found ? (int)(found - a.keys) : -1;
}
