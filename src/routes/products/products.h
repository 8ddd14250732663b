/* The kernel from products of its first layer's terms, where every layer above is linear or
 * power:D. This is the setting of Bietti's Propositions 2 and 3.
 *
 * The last layer's channels are the columns of a factor, whose rows are the orbits of terms. No
 * table of the window is needed, so the window may be the whole circle. */
#ifndef CKN_ROUTES_PRODUCTS_PRODUCTS_H
#define CKN_ROUTES_PRODUCTS_PRODUCTS_H

#include "routes/products/patch_channels.h"

typedef struct {
    ckn_tail tail;
    ckn_patch_channels first;
    ckn_columns *columns;

    ckn_layout layout;
    ckn_term_orbits rows;
    /* Among the rows: [orbit of the sums * rows.step + shift % rows.step] */
    ckn_term_place *places;
    int most_columns; /* in a sector */
} ckn_products;

/* True where every layer above the first is linear or power:D. */
bool ckn_has_products(const ckn_arch *arch);
/* Fails with CKN_ERR_LIMIT before any step that is too large. Complete sums and balls have the same
 * rows in the same order. Only the latter read the precision's bits; both draw on its budget. */
const ckn_products *ckn_products_of(ckn_ctx *ctx, const ckn_arch *arch,
                                    const ckn_alphabet *alphabet, ckn_sums_mode mode,
                                    ckn_precision precision);

/* Where a term of a column's sum lies among the rows. */
static inline ckn_term_place ckn_products_place(const ckn_products *p, const ckn_channel *column,
                                                ckn_term_place term)
{
    const int shift = term.steps + column->shift;
    const ckn_term_place place = p->places[term.orbit * p->rows.step + shift % p->rows.step];
    return (ckn_term_place){place.orbit, (place.steps + shift / p->rows.step) % p->tail.length};
}

#endif
