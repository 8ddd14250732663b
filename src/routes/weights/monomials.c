#include "routes/weights/monomials.h"

#include <math.h>

ckn_monomial ckn_monomial_at(int index, int order, int n)
{
    ckn_monomial monomial = {.order = order};
    for (int i = order - 1; i >= 0; i--, index /= n)
        monomial.at[i] = index % n;
    return monomial;
}

int ckn_monomial_key(ckn_monomial monomial, int shift, int n)
{
    int sorted[CKN_MAX_ORDER] = {0};
    for (int i = 0; i < monomial.order; i++) {
        const int u = monomial.at[i] + shift - (monomial.at[i] + shift < n ? 0 : n);
        int j = i;
        for (; j > 0 && sorted[j - 1] > u; j--)
            sorted[j] = sorted[j - 1];
        sorted[j] = u;
    }
    int key = 0;
    for (int i = 0; i < monomial.order; i++)
        key = key * n + sorted[i];
    return key;
}

int ckn_monomial_orderings(ckn_monomial monomial)
{
    int count = 1;
    for (int i = 1, run = 1; i < monomial.order; i++) {
        run = monomial.at[i] == monomial.at[i - 1] ? run + 1 : 1;
        count = count * (i + 1) / run;
    }
    return count;
}

static void exchange(int *a, int *b)
{
    const int old = *a;
    *a = *b;
    *b = old;
}

bool ckn_monomial_next_ordering(ckn_monomial *monomial)
{
    int *at = monomial->at;
    int rising = monomial->order - 2;
    while (rising >= 0 && at[rising] >= at[rising + 1])
        rising--;
    if (rising < 0)
        return false;

    int larger = monomial->order - 1;
    while (at[larger] <= at[rising])
        larger--;
    exchange(&at[rising], &at[larger]);
    for (int i = rising + 1, j = monomial->order - 1; i < j; i++, j--)
        exchange(&at[i], &at[j]);
    return true;
}

int ckn_monomial_spread(ckn_monomial monomial, int n)
{
    int spread = 0;
    for (int i = 0; i < monomial.order; i++)
        for (int j = 0; j < i; j++)
            spread = ckn_max(spread, ckn_distance(monomial.at[i], monomial.at[j], n));
    return spread;
}

static ckn_poly poly_new(ckn_ctx *ctx, slong bits, int order, double count)
{
    ckn_poly poly = {order, ckn_count(ctx, count), CKN_NEW(ctx, int, count), NULL, NULL};
    if (bits > 0)
        poly.balls = ckn_balls(ctx, count, bits);
    else
        poly.values = CKN_NEW(ctx, double, count);
    return ckn_ok(ctx) ? poly : (ckn_poly){0};
}

ckn_collector ckn_collector_new(ckn_ctx *ctx, int n, int order, ckn_precision precision)
{
    double monomials = 1;
    for (int r = 1; r <= order; r++)
        monomials = monomials * (n + r - 1) / r;
    if (precision.bits > 0)
        ckn_spend(ctx, precision, monomials / 2);

    ckn_collector room = {n, precision, CKN_NEW(ctx, int, pow(n, order)),
                          poly_new(ctx, precision.bits, order, monomials)};
    room.terms.count = 0;
    return room;
}

/* Adds the product of a's coefficient i and b's coefficient j to that of a monomial. */
static void collect(ckn_collector *room, int key, const ckn_poly *a, int i, const ckn_poly *b,
                    int j)
{
    ckn_poly *terms = &room->terms;
    if (room->slots[key] == 0) {
        terms->keys[terms->count] = key;
        room->slots[key] = ++terms->count;
    }

    const int slot = room->slots[key] - 1;
    if (terms->balls)
        arb_addmul(terms->balls + slot, a->balls + i, b->balls + j, room->precision.bits);
    else
        terms->values[slot] += a->values[i] * b->values[j];
}

/* Empties the room into a polynomial. */
static ckn_poly collected(ckn_ctx *ctx, ckn_collector *room, int order)
{
    ckn_poly *terms = &room->terms;
    const ckn_poly poly = poly_new(ctx, room->precision.bits, order, terms->count);
    for (int i = 0; i < poly.count; i++) {
        poly.keys[i] = terms->keys[i];
        room->slots[terms->keys[i]] = 0;
        if (poly.balls) {
            arb_swap(poly.balls + i, terms->balls + i);
        } else if (poly.values) {
            poly.values[i] = terms->values[i];
            terms->values[i] = 0;
        }
    }
    terms->count = 0;
    return poly;
}

static bool pay_for_terms(ckn_ctx *ctx, const ckn_collector *room, ckn_poly a, ckn_poly b)
{
    enum { COST_A_TERM = 2 };
    if (room->precision.bits == 0)
        return ckn_proceed(ctx);
    return ckn_spend(ctx, room->precision, COST_A_TERM * (double)a.count * b.count);
}

ckn_poly ckn_poly_one(ckn_ctx *ctx, const ckn_collector *room, int order)
{
    const ckn_poly one = poly_new(ctx, room->precision.bits, order, 1);
    if (one.balls)
        arb_one(one.balls);
    if (one.values)
        one.values[0] = 1;
    return one;
}

ckn_poly ckn_poly_product(ckn_ctx *ctx, ckn_collector *room, ckn_poly a, ckn_poly b, int shift)
{
    pay_for_terms(ctx, room, a, b);
    for (int j = 0; j < b.count && ckn_proceed(ctx); j++) {
        const ckn_monomial right = ckn_monomial_at(b.keys[j], b.order, room->n);
        for (int i = 0; i < a.count; i++) {
            ckn_monomial both = ckn_monomial_at(a.keys[i], a.order, room->n);
            for (int r = 0; r < b.order; r++)
                both.at[both.order++] = (right.at[r] + shift) % room->n;
            collect(room, ckn_monomial_key(both, 0, room->n), &a, i, &b, j);
        }
    }
    return collected(ctx, room, a.order + b.order);
}

ckn_poly ckn_poly_of_filter(ckn_ctx *ctx, const ckn_collector *room, const ckn_filter *filter,
                            int length)
{
    const bool precise = room->precision.bits > 0;
    const ckn_taps h =
        precise ? ckn_filter_support(filter, length) : ckn_filter_taps(ctx, filter, length);
    arb_srcptr balls = precise ? ckn_ball_taps(ctx, filter, length, room->precision) : NULL;
    const ckn_poly poly = poly_new(ctx, room->precision.bits, 1, h.count);
    for (int t = 0; t < poly.count; t++) {
        poly.keys[t] = ckn_wrap(-(long)(h.first + t) * (room->n / length), room->n);
        if (poly.balls)
            arb_set(poly.balls + t, balls + t);
        else if (h.values && poly.values)
            poly.values[t] = h.values[t];
    }
    return poly;
}

ckn_poly ckn_poly_pooled(ckn_ctx *ctx, ckn_collector *room, ckn_poly a, ckn_poly filter)
{
    pay_for_terms(ctx, room, a, filter);
    for (int t = 0; t < filter.count && ckn_proceed(ctx); t++)
        for (int i = 0; i < a.count; i++) {
            const ckn_monomial monomial = ckn_monomial_at(a.keys[i], a.order, room->n);
            collect(room, ckn_monomial_key(monomial, filter.keys[t], room->n), &filter, t, &a, i);
        }
    return collected(ctx, room, a.order);
}
