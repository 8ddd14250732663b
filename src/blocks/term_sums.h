/* Functions of the samples as sparse sums of terms, which can be pooled and multiplied. A term is
 * held as its orbit under translation by one sample, and a shift. So each product of two terms is
 * worked out once for all its translates. */
#ifndef CKN_BLOCKS_TERM_SUMS_H
#define CKN_BLOCKS_TERM_SUMS_H

#include "base/index_map.h"
#include "blocks/terms.h"

#include <flint/nmod_vec.h>
#if __has_include(<flint/nmod.h>) /* from FLINT 2.9 on */
#include <flint/nmod.h>
#endif

/* How coefficients are held. */
typedef enum {
    CKN_SUMS_PRUNED,   /* in float64, without the terms that are negligible beside the largest */
    CKN_SUMS_COMPLETE, /* in float64, with every term that balls would have */
    CKN_SUMS_BALLS
} ckn_sums_mode;

/* Of a product of two terms, in multiplications of balls. */
enum { CKN_COST_OF_PAIR = 3 };

/* In a pruned sum, a term is left out under this share of the largest. */
#define CKN_NEGLIGIBLE_TERM 1e-22

typedef struct {
    int count;
    ckn_term_place *places;
    double *values;
    double
        *magnitudes; /* the values that no cancellation would have left, which bound their errors */
    /* In float64 and on two opposite letters, the same sum modulo the algebra's prime. Terms are
     * appended with the residue 1, which the caller may replace. */
    ulong *residues;
    arb_ptr balls;
} ckn_term_sum;

typedef struct {
    /* Without one the factors obey no relation, and a term is a monomial that may repeat them. */
    const ckn_alphabet *alphabet;
    ckn_sums_mode mode;
    ckn_precision precision;
    ckn_term_orbits orbits; /* that have been met */
    bool pruned;            /* a term that is not exactly 0 has been left out */
    nmod_t prime; /* of 61 bits and 1 modulo n, so that its field has the roots of unity */

    struct ckn_product_table *table; /* the products of two terms that have been met */
    ckn_index_map collected;         /* this and the next collect like terms */
    ckn_term_sum collector;          /* its count is its capacity */
    arb_ptr scratch;
} ckn_term_algebra;

ckn_term_algebra *ckn_term_algebra_new(ckn_ctx *ctx, const ckn_alphabet *alphabet, int n,
                                       ckn_sums_mode mode, ckn_precision precision);

/* A sum with room for this number of terms, and none yet. */
ckn_term_sum ckn_term_sum_new(ckn_ctx *ctx, const ckn_term_algebra *algebra, int capacity);
/* The sum of one term, with the coefficient 1. */
ckn_term_sum ckn_term_sum_of(ckn_ctx *ctx, ckn_term_algebra *algebra, ckn_term term);
/* Adds a term. In float64 its coefficient is divided by 2^exponent. */
void ckn_term_sum_append(ckn_term_algebra *algebra, ckn_term_sum *sum, ckn_term_place place,
                         const arb_t coefficient, slong exponent);

/* In place of an orbit in a product's second factor: no term, but a move by its steps. So a product
 * with a filter's taps pools. */
enum { CKN_TRANSLATION = -1 };

/* a times b moved by a shift. No product of two terms may have more than CKN_TERM_FACTORS factors.
 */
ckn_term_sum ckn_term_sum_product(ckn_ctx *ctx, ckn_term_algebra *algebra, ckn_term_sum a,
                                  ckn_term_sum b, int shift);

#endif
