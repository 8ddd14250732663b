/* The kernel from products of its first layer's terms, where every layer above is linear or
 * power:D. This is the setting of Bietti's Propositions 2 and 3.
 *
 * The first layer's kernel is M = U U^T in the terms of one patch, and each column of U is a
 * channel. Pooling adds translates of a channel, a patch lists them, and power:D multiplies D of
 * them. The last channels are the columns of a factor, whose rows are the orbits of terms. No table
 * of the window is needed, so the window may be the whole circle. */
#ifndef CKN_ROUTES_PRODUCTS_PRODUCTS_H
#define CKN_ROUTES_PRODUCTS_PRODUCTS_H

#include "blocks/ball_blocks.h"
#include "blocks/shapes.h"
#include "routes/products/term_sums.h"

/* A layer's features, with the function that each of their shapes stands for. */
typedef struct {
    ckn_features features;
    int shapes;
    ckn_term_sum *sums;
    double exponent; /* in float64, the sums were divided by 2 to this power */
} ckn_channel_set;

/* patch_channels.c */
typedef struct {
    ckn_channel_set set;
    bool diagonal; /* each channel is one term, as on two opposite letters */
    /* The rank of M is only observed: what U leaves of it is under exp(log_rest). */
    bool rank_assumed;
    double log_rest;
} ckn_patch_channels;

/* Whether the channels would be diagonal. */
bool ckn_patch_is_diagonal(ckn_ctx *ctx, const ckn_arch *arch, const ckn_alphabet *alphabet);
/* The work is in balls at this precision, whatever the algebra holds. */
ckn_patch_channels ckn_patch_channels_of(ckn_ctx *ctx, const ckn_arch *arch,
                                         const ckn_alphabet *alphabet, ckn_term_algebra *algebra,
                                         int modulus, ckn_precision precision);

typedef struct {
    const ckn_arch *arch;
    const ckn_alphabet *alphabet;
    ckn_tail tail;
    ckn_precision precision;
    ckn_patch_channels first;
    ckn_features below; /* what the last non-linear layer's patch reads */
    /* The columns: one for all channels that are translates of each other by the total stride. */
    ckn_channel_set last;

    ckn_layout layout;
    ckn_term_orbits rows;
    ckn_term_place
        *places; /* among the rows: [orbit of the sums * rows.step + shift % rows.step] */
    /* Sector s has the columns sorted_columns[column_starts[s] ... column_starts[s + 1] - 1]. */
    const int *sorted_columns, *column_starts;
    int most_columns;
    nmod_t prime; /* of the sums' residues */
} ckn_products;

/* True where every layer above the first is linear or power:D. */
bool ckn_has_products(const ckn_arch *arch);
/* Fails with CKN_ERR_LIMIT before any step that is too large. Complete sums and balls have the same
 * rows in the same order. Only the latter read the precision's bits; both draw on its budget. */
const ckn_products *ckn_products_of(ckn_ctx *ctx, const ckn_arch *arch,
                                    const ckn_alphabet *alphabet, ckn_sums_mode mode,
                                    ckn_precision precision);

/* Where a term of a column's sum lies among the rows. */
static inline ckn_term_place ckn_products_place(const ckn_products *p, const ckn_feature *column,
                                                ckn_term_place term)
{
    const int shift = term.steps + column->shift;
    const ckn_term_place place = p->places[term.orbit * p->rows.step + shift % p->rows.step];
    return (ckn_term_place){place.orbit, (place.steps + shift / p->rows.step) % p->tail.length};
}

/* For a quadratic last layer: rows of the distance between two entries of its patch, in samples,
 * and the part of the columns' shares that is spent there. */
ckn_mat ckn_products_by_distance(ckn_ctx *ctx, const ckn_products *products, const double *shares);

/* product_blocks.c. */
const ckn_blocks *ckn_product_blocks(ckn_ctx *ctx, const ckn_products *products);
const ckn_ball_blocks *ckn_ball_product_blocks(ckn_ctx *ctx, const ckn_products *products);

/* The products of the blocks whose first member is this layout. */
const ckn_products *ckn_products_behind(const ckn_layout *layout, bool in_balls);

#endif
