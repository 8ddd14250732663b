/* A least-norm problem that translation splits into blocks.
 *
 * At each frequency k of the tail's input, the target's coefficients must equal
 * conj(gain_k) C_k x. The frequencies that a stride aliases share one x and form a block. Weights
 * give the factor C_k; a function gives only the Gram matrices C_k C_k'^H. */
#ifndef CKN_NORM_BLOCKS_H
#define CKN_NORM_BLOCKS_H

#include "norm/orbits.h"
#include "norm/tail.h"

typedef struct ckn_blocks ckn_blocks;
struct ckn_blocks {
    const ckn_tail *tail;
    const ckn_orbits *orbits;
    bool gram;
    int columns, most_rank; /* of a factor */
    double noise;           /* the error of any block's matrix */
    const bool *reached;    /* the orbits whose rows are not negligible; NULL for all */
    bool reach_proven;      /* the other rows are exactly 0 */
    /* C_k, or C_k C_other^H, on the rows of ckn_block_rows. */
    ckn_cmat (*matrix)(ckn_ctx *ctx, const ckn_blocks *self, int k, int other);
    /* The same problem for ckn_tame's architecture. */
    const ckn_blocks *(*tamed)(ckn_ctx *ctx, const ckn_blocks *self);
};

typedef struct {
    int count;
    int *orbits;
} ckn_rows;

/* The reached orbits that have this frequency. */
ckn_rows ckn_block_rows(ckn_ctx *ctx, const ckn_blocks *blocks, int k);

/* A decomposition cut at the problem's one rank cutoff. */
typedef struct {
    ckn_csvd svd; /* the values are eigenvalues for a Gram matrix */
    int rank;
    bool full;    /* no larger rank is possible */
    bool clear;   /* no value lies just above the cutoff */
    bool certain; /* rounding hides no direction */
} ckn_range;

typedef struct {
    int k;
    ckn_symbol gain;
    ckn_rows rows;
    ckn_range range; /* of C_k; empty where the gain is 0 */
    int first;       /* its first row in the joint range */
} ckn_alias;

typedef struct {
    int count;
    ckn_alias *aliases; /* strongest first */
    int rows;           /* the sum of their ranks */
    ckn_range joint;    /* of the aliases' ranges, stacked */
} ckn_block;

/* Block j. Only the ranges that are full are certain as yet. */
ckn_block ckn_block_factorise(ckn_ctx *ctx, const ckn_blocks *blocks, int j);
bool ckn_block_is_certain(const ckn_block *block);
/* Makes certain the ranges whose rank the tamed block shows clearly. */
void ckn_block_confirm(ckn_block *block, const ckn_block *tamed);

/* A singular value of the factor, from a value of the range. */
double ckn_block_sigma(const ckn_blocks *blocks, double value);

#endif
