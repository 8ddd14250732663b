/* Sparse polynomials in g(x_0) ... g(x_(n-1)), of order at most 4. */
#ifndef CKN_NORM_MONOMIALS_H
#define CKN_NORM_MONOMIALS_H

#include "operator/filter.h"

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
/* The largest distance between two of its positions. */
int ckn_monomial_spread(ckn_monomial monomial, int n);

typedef struct {
    int order, count;
    int *keys;
    double *values;
} ckn_poly;

/* Room to collect like terms, up to an order. */
typedef struct {
    int n, count;
    int *slots, *keys;
    double *values;
} ckn_collector;

ckn_collector ckn_collector_new(ckn_ctx *ctx, int n, int order);
ckn_poly ckn_poly_one(ckn_ctx *ctx, int order); /* g(x_0)^order */
/* a times b moved by a shift */
ckn_poly ckn_poly_product(ckn_ctx *ctx, ckn_collector *room, ckn_poly a, ckn_poly b, int shift);
/* sum_v h[-v] (a moved by v * spacing): the pooled map at position 0 */
ckn_poly ckn_poly_pooled(ckn_ctx *ctx, ckn_collector *room, ckn_poly a, ckn_taps h, int spacing);

#endif
