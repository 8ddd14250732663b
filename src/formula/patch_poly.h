/* Sparse polynomials in the samples z_0, z_1, ... of one patch, with balls as coefficients. */
#ifndef CKN_FORMULA_PATCH_POLY_H
#define CKN_FORMULA_PATCH_POLY_H

#include "base/ball.h"

#include <stdint.h>

enum { CKN_MAX_PATCH_VARIABLES = 6, CKN_MAX_PATCH_DEGREE = 64 };

/* A monomial, with a byte for each exponent. The key of a product is the sum of the keys. */
typedef uint64_t ckn_powers;

static inline ckn_powers ckn_power_of(int variable, int exponent)
{
    return (ckn_powers)exponent << 8 * variable;
}

static inline int ckn_exponent_of(ckn_powers powers, int variable)
{
    return (int)(powers >> 8 * variable & UINT8_MAX);
}

/* The keys rise, and no coefficient is exactly 0. */
typedef struct {
    int count;
    const ckn_powers *keys;
    arb_ptr coefficients;
} ckn_patch_poly;

/* Where the arithmetic takes place. After a failure every result is the polynomial 0. */
typedef struct {
    ckn_ctx *ctx;
    int variables;
    ckn_precision precision;
} ckn_ring;

/* A NULL coefficient is 1. */
ckn_patch_poly ckn_ring_term(const ckn_ring *ring, ckn_powers key, arb_srcptr coefficient);
/* z_0^2 + z_1^2 + ... */
ckn_patch_poly ckn_ring_squares(const ckn_ring *ring);

/* a + factor * b */
ckn_patch_poly ckn_ring_sum(const ckn_ring *ring, ckn_patch_poly a, int factor, ckn_patch_poly b);
ckn_patch_poly ckn_ring_product(const ckn_ring *ring, ckn_patch_poly a, ckn_patch_poly b);
/* The Laplacian of a, over the divisor. */
ckn_patch_poly ckn_ring_laplacian(const ckn_ring *ring, ckn_patch_poly a, int divisor);
/* Takes the terms of this degree out of a, and returns them. */
ckn_patch_poly ckn_ring_take_degree(const ckn_ring *ring, ckn_patch_poly *a, int degree);

/* -1 for the polynomial 0. */
int ckn_patch_poly_degree(ckn_patch_poly a);
/* The place of a monomial among the terms; negative where it is missing. */
int ckn_patch_poly_find(ckn_patch_poly a, ckn_powers key);

#endif
