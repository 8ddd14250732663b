#include "blocks/orbits.h"

ckn_orbits ckn_orbits_new(ckn_ctx *ctx, int items, const int *next, int period)
{
    ckn_orbits orbits = {.period = period, .places = CKN_NEW(ctx, int, items)};
    if (!ckn_ok(ctx))
        return (ckn_orbits){0};
    for (int item = 0; item < items; item++)
        orbits.places[item] = -1;
    for (int first = 0; first < items; first++) {
        if (next[first] < 0 || orbits.places[first] >= 0)
            continue;
        for (int item = first, v = 0; orbits.places[item] < 0; item = next[item])
            orbits.places[item] = orbits.count * period + v++;
        orbits.count++;
    }
    orbits.lengths = CKN_NEW(ctx, int, orbits.count);
    orbits.members = CKN_NEW(ctx, int, (double)orbits.count *period);
    if (!ckn_ok(ctx))
        return (ckn_orbits){0};
    for (int item = 0; item < items; item++)
        if (orbits.places[item] >= 0) {
            orbits.members[orbits.places[item]] = item;
            orbits.lengths[orbits.places[item] / period]++;
        }
    for (int o = 0; o < orbits.count; o++)
        for (int v = orbits.lengths[o]; v < period; v++)
            orbits.members[o * period + v] = orbits.members[o * period + v - orbits.lengths[o]];
    return orbits;
}
