/* Monomials in g(x_0) ... g(x_(n-1)), of order at most 4. */
#ifndef CKN_ROUTES_WEIGHTS_MONOMIALS_H
#define CKN_ROUTES_WEIGHTS_MONOMIALS_H

#include "base/context.h"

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

#endif
