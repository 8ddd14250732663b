/* Orbits of translation, along which the FFT runs. The items are monomials or signals. */
#ifndef CKN_BLOCKS_ORBITS_H
#define CKN_BLOCKS_ORBITS_H

#include "base/context.h"

typedef struct {
    int count, period;
    int *lengths; /* each divides the period */
    int *members; /* [orbit * period + v]: the orbit's first item, translated v times */
    int *places;  /* an item's first index in members */
} ckn_orbits;

/* next[item] is the item translated once, or negative for an index that is no item. */
ckn_orbits ckn_orbits_new(ckn_ctx *ctx, int items, const int *next, int period);

/* A short orbit has only every so many frequencies. */
static inline bool ckn_orbit_has(int length, int period, int frequency)
{
    return length == period || (long)frequency * length % period == 0;
}

#endif
