/* Orbits of translation, along which the FFT runs. The items are monomials or signals. */
#ifndef CKN_BLOCKS_ORBITS_H
#define CKN_BLOCKS_ORBITS_H

#include "base/fft.h"

typedef struct {
    int count, period;
    int *lengths; /* each divides the period */
    int *members; /* [orbit * period + v]: the orbit's first item, translated v times */
    int *places;  /* an item's first index in members */
} ckn_orbits;

/* next[item] is the item translated once, or negative for an index that is no item. */
ckn_orbits ckn_orbits_new(ckn_ctx *ctx, int items, const int *next, int period);

/* The unitary transform of values on the items: a row for each orbit, a column for each frequency.
 * For values that are constant along the orbits, one frequency may be asked for in place of all. */
ckn_cmat ckn_orbits_transform(ckn_ctx *ctx, const ckn_orbits *orbits, const double *values,
                              int frequencies);
/* Its inverse, as a row. The spectrum is overwritten. */
ckn_mat ckn_orbits_restore(ckn_ctx *ctx, const ckn_orbits *orbits, ckn_cmat spectrum, int items);

/* A short orbit has only every so many frequencies. */
static inline bool ckn_orbit_has(int length, int period, int frequency)
{
    return length == period || (long)frequency * length % period == 0;
}

#endif
