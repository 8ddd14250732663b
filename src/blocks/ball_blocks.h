/* A kernel's blocks in ball arithmetic, and their factorisation. */
#ifndef CKN_BLOCKS_BALL_BLOCKS_H
#define CKN_BLOCKS_BALL_BLOCKS_H

#include "blocks/modes.h"

typedef struct {
    int k, orbit;
} ckn_row_id;

typedef struct {
    int rows, cols;
    acb_srcptr entries;
} ckn_ball_matrix;

/* A source gives entries, factors or both. Its struct starts with this one. */
typedef struct ckn_ball_blocks ckn_ball_blocks;
struct ckn_ball_blocks {
    ckn_layout layout; /* whose reach is proven */
    ckn_precision precision;
    acb_srcptr gains;

    /* One row of the factors C_k against another, which is conjugated. */
    void (*entry)(acb_t out, const ckn_ball_blocks *self, ckn_row_id row, ckn_row_id other);
    double entry_cost; /* in multiplications */
    /* C_k on the rows of ckn_block_rows. */
    ckn_ball_matrix (*factor)(ckn_ctx *ctx, const ckn_ball_blocks *self, int k, int sector);
    int columns; /* the most that a factor has */

    /* The source has itself taken a remainder for 0, which was at most exp(log_rest). */
    bool rank_assumed;
    double log_rest;
};

/* A positive semi-definite matrix as L diag(pivots) L^H, by Cholesky's method with pivoting. Every
 * pivot is proven positive, so the true rank is at least theirs. */
typedef struct {
    int rows, rank;
    int width;     /* of the rows of `lower` in memory */
    acb_ptr lower; /* L, in the matrix's own order of rows; its entries are at most about 1 */
    arb_ptr pivots;
    int *order;      /* the pivots' rows, and then the others */
    double log_rest; /* a bound on what is left of any diagonal entry, relative to that entry */
} ckn_cholesky;

/* For a matrix whose rank is at most `most`. */
ckn_cholesky ckn_hermitian_cholesky(ckn_ctx *ctx, acb_srcptr matrix, int rows, int most,
                                    ckn_precision precision);

typedef struct {
    ckn_block_id id;
    ckn_row_id *rows;    /* of the aliases whose gain is not 0 */
    int aliases;         /* how many those are */
    ckn_cholesky matrix; /* of the entries, with the gains */
    bool proven;         /* structure allows no larger rank */

    /* Where the rank is less than the rows: L^H, and L^H L. */
    acb_ptr adjoint;
    ckn_cholesky normal;
    bool resolved; /* the precision was enough to invert the latter */
} ckn_ball_block;

enum { CKN_EVERY_ALIAS = -1 };

/* Of the whole block, or of the rows of one of its frequencies. */
ckn_ball_block ckn_ball_block_factorise(ckn_ctx *ctx, const ckn_ball_blocks *blocks, int index,
                                        int alias);
/* y = L^+ b: b's nearest point in the range is L y, and its squared norm sum |y_i|^2 / pivot_i. */
void ckn_ball_block_project(const ckn_ball_block *block, acb_ptr y, acb_srcptr b, slong bits);
/* dual = (L^+)^H z. It overwrites z. */
void ckn_ball_block_lift(const ckn_ball_block *block, acb_ptr dual, acb_ptr z, slong bits);
/* The multiplications that either takes. */
double ckn_ball_block_solve_cost(const ckn_ball_block *block);
/* The multiplications that factorising a block of this rank or more takes at least. */
double ckn_ball_block_least_cost(int rows, int rank, bool from_factor);
/* The columns of L and the roots of the pivots, rounded and listed as modes are, and the largest
 * relative radius among them. */
ckn_block_modes ckn_ball_block_columns(ckn_ctx *ctx, const ckn_ball_block *block, double *radius);
ckn_block_modes ckn_ball_block_modes(ckn_ctx *ctx, const ckn_ball_block *block,
                                     ckn_precision precision);

#endif
