/* Solves a problem's blocks for a target, and bounds the error of every step. */
#ifndef CKN_NORM_SOLVE_H
#define CKN_NORM_SOLVE_H

#include "norm/blocks.h"
#include "norm/curve.h"

#include <cknlab/norm.h>

typedef enum {
    CKN_MISS_REACH,    /* interactions that the core does not form at all */
    CKN_MISS_SHAPE,    /* or not in this combination */
    CKN_MISS_ZERO,     /* a zero of the tail's filter */
    CKN_MISS_ALIASING, /* frequencies that the stride ties together */
    CKN_MISS_KINDS
} ckn_miss_kind;

/* A part of the target that is proven to lie outside the space. */
typedef struct {
    double energy, worst;
    int frequency; /* of the worst one */
} ckn_miss;

/* The target has norm 1 here; logarithms are natural. */
typedef struct {
    double log_norm, log_error, log_zeroed; /* the squared norm; its error; what zeroing may hide */
    double residual;                        /* the squared distance */
    ckn_miss misses[CKN_MISS_KINDS];
    bool unsure;          /* a residual can be neither dismissed nor proven */
    bool hidden;          /* rounding hides directions that the target may use */
    int zeroed, vanished; /* coefficients under the level: not 0, and exactly 0 */
    double *log_by_block, *energy_by_block, *log_by_column;
    /* For a factor, x: a row for each column, a column for each block. For a Gram matrix, the
     * coefficients of K and of K without the gains: a row for each orbit, a column for each k. */
    ckn_cmat solution, ungained;
    ckn_modes modes;
} ckn_solution;

/* Coefficients of the target under `level` count as 0. */
ckn_solution ckn_solve(ckn_ctx *ctx, const ckn_blocks *blocks, ckn_cmat target, double level,
                       ckn_norm_request request);

#endif
