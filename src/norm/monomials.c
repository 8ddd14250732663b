#include "norm/monomials.h"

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

int ckn_monomial_spread(ckn_monomial monomial, int n)
{
    int spread = 0;
    for (int i = 0; i < monomial.order; i++)
        for (int j = 0; j < i; j++)
            spread = ckn_max(spread, ckn_distance(monomial.at[i], monomial.at[j], n));
    return spread;
}

ckn_collector ckn_collector_new(ckn_ctx *ctx, int n, int order)
{
    const double size = pow(n, order);
    return (ckn_collector){n, 0, CKN_NEW(ctx, int, size), CKN_NEW(ctx, int, size),
                           CKN_NEW(ctx, double, size)};
}

static void collect(ckn_collector *room, int key, double value)
{
    if (room->slots[key] == 0) {
        room->keys[room->count] = key;
        room->values[room->count] = 0;
        room->slots[key] = ++room->count;
    }
    room->values[room->slots[key] - 1] += value;
}

static ckn_poly poly_new(ckn_ctx *ctx, int order, int count)
{
    const ckn_poly poly = {order, count, CKN_NEW(ctx, int, count), CKN_NEW(ctx, double, count)};
    return ckn_ok(ctx) ? poly : (ckn_poly){0};
}

/* Empties the room into a polynomial. */
static ckn_poly collected(ckn_ctx *ctx, ckn_collector *room, int order)
{
    const ckn_poly poly = poly_new(ctx, order, room->count);
    for (int i = 0; i < poly.count; i++) {
        poly.keys[i] = room->keys[i];
        poly.values[i] = room->values[i];
        room->slots[room->keys[i]] = 0;
    }
    room->count = 0;
    return poly;
}

ckn_poly ckn_poly_one(ckn_ctx *ctx, int order)
{
    const ckn_poly one = poly_new(ctx, order, 1);
    if (one.values)
        one.values[0] = 1;
    return one;
}

ckn_poly ckn_poly_product(ckn_ctx *ctx, ckn_collector *room, ckn_poly a, ckn_poly b, int shift)
{
    for (int j = 0; j < b.count && ckn_ok(ctx); j++) {
        const ckn_monomial right = ckn_monomial_at(b.keys[j], b.order, room->n);
        for (int i = 0; i < a.count; i++) {
            ckn_monomial both = ckn_monomial_at(a.keys[i], a.order, room->n);
            for (int r = 0; r < b.order; r++)
                both.at[both.order++] = (right.at[r] + shift) % room->n;
            collect(room, ckn_monomial_key(both, 0, room->n), a.values[i] * b.values[j]);
        }
    }
    return collected(ctx, room, a.order + b.order);
}

ckn_poly ckn_poly_pooled(ckn_ctx *ctx, ckn_collector *room, ckn_poly a, ckn_taps h, int spacing)
{
    for (int t = 0; t < h.count && ckn_ok(ctx); t++) {
        const int shift = ckn_wrap(-(long)(h.first + t) * spacing, room->n);
        for (int i = 0; i < a.count; i++)
            collect(room,
                    ckn_monomial_key(ckn_monomial_at(a.keys[i], a.order, room->n), shift, room->n),
                    h.values[t] * a.values[i]);
    }
    return collected(ctx, room, a.order);
}
