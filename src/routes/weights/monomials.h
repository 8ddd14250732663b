/* Sparse polynomials in g(x_0) ... g(x_(n-1)), of order at most 4. */
#ifndef CKN_ROUTES_WEIGHTS_MONOMIALS_H
#define CKN_ROUTES_WEIGHTS_MONOMIALS_H

#include "operator/ball_filter.h"

enum { CKN_MAX_ORDER = 4 };

/* A monomial's positions. Its key is the flat index of them in rising order. */
typedef struct {
    int order;
    int at[CKN_MAX_ORDER];
} ckn_monomial;

ckn_monomial ckn_monomial_at(int index, int order, int n);
/* The key of the monomial moved by a shift from 0 to n - 1. */
int ckn_monomial_key(ckn_monomial monomial, int shift, int n);
/* In how many orders a sorted monomial can be written. */
int ckn_monomial_orderings(ckn_monomial monomial);
/* Steps from the sorted order through all of those. False after the last. */
bool ckn_monomial_next_ordering(ckn_monomial *monomial);
/* The largest distance between two of its positions. */
int ckn_monomial_spread(ckn_monomial monomial, int n);

/* The coefficients are doubles or balls, as the collector that made it says. */
typedef struct {
    int order, count;
    int *keys;
    double *values;
    arb_ptr balls;
} ckn_poly;

/* Room to collect like terms, up to an order. */
typedef struct {
    int n;
    ckn_precision precision; /* of 0 bits for float64 */
    int *slots;
    ckn_poly terms;
} ckn_collector;

ckn_collector ckn_collector_new(ckn_ctx *ctx, int n, int order, ckn_precision precision);
/* g(x_0)^order */
ckn_poly ckn_poly_one(ckn_ctx *ctx, const ckn_collector *room, int order);
/* a times b moved by a shift */
ckn_poly ckn_poly_product(ckn_ctx *ctx, ckn_collector *room, ckn_poly a, ckn_poly b, int shift);
/* A layer's filter as a polynomial of order 1, whose keys are the shifts -offset * spacing. */
ckn_poly ckn_poly_of_filter(ckn_ctx *ctx, const ckn_collector *room, const ckn_filter *filter,
                            int length);
/* The sum of a's translates with those weights: the pooled map at position 0. */
ckn_poly ckn_poly_pooled(ckn_ctx *ctx, ckn_collector *room, ckn_poly a, ckn_poly filter);

#endif
