/* A kernel's blocks in float64, and their factorisation. docs/error-bounds.md has the terms. */
#ifndef CKN_BLOCKS_BLOCKS_H
#define CKN_BLOCKS_BLOCKS_H

#include "blocks/mirror.h"

/* A source may leave out a row that is this far under its noise. */
#define CKN_NEGLIGIBLE_ROW 1e-5

/* A source gives the factors C_k, or their Gram matrices C_k C_other^H, on the rows of
 * ckn_block_rows. Its struct starts with this one. */
typedef struct ckn_blocks ckn_blocks;
struct ckn_blocks {
    ckn_layout layout;
    double log_unit;    /* the kernel was divided by its exponential */
    double log_trace;   /* of the sum of all eigenvalues; NaN where that means nothing or is lost */
    double trace_error; /* relative */
    /* The error of a Gram matrix where the source has them, and otherwise of a factor. One serves
     * all blocks, since a block may consist of rounding alone. */
    double noise;
    const double *row_sizes; /* by which each orbit's entries and their errors grow; NULL for 1 */
    /* Of each orbit, for Gram matrices that reversal leaves as they are; NULL otherwise. Where the
     * tail reads only the offset 0, each column of a factor is then its own conjugated image. */
    const ckn_mirror_image *images;
    bool holds_samples; /* the wave of the samples x[u] is in the range at each frequency */

    /* Beside Gram matrices, factors only save work on a stride. Either may be NULL. */
    ckn_cmat (*factor)(ckn_ctx *ctx, const ckn_blocks *self, int k, int sector);
    ckn_cmat (*gram)(ckn_ctx *ctx, const ckn_blocks *self, int k, int other, int sector);
    int columns; /* the most that a factor has, where a solution's x may be wanted */
    /* A costlier and tighter bound than the layout's on the rank of these frequencies together,
     * asked for where float64 finds a lower rank than that. It may be NULL. So may `left_out`,
     * which marks some of their rows, in order. */
    int (*generic_rank)(ckn_ctx *ctx, const ckn_blocks *self, const int *frequencies, int count,
                        int sector, const bool *left_out);
    /* The same blocks for the stand-ins of moderate.h; NULL where they cannot be compared. */
    const ckn_blocks *(*moderated)(ckn_ctx *ctx, const ckn_blocks *self);
};

/* Sets the trace from its value and its error in units of exp(log_unit) times the blocks' own. It
 * is lost where its terms cancel down to their errors. */
void ckn_blocks_set_trace(ckn_blocks *blocks, double trace, double error, double log_unit);

/* The singular value decomposition of a factor, cut at the rank. It reads the same whether it came
 * from the factor or from its Gram matrix. */
typedef struct {
    int rank;
    ckn_cmat left, right; /* a singular vector a row; right is empty for a Gram matrix */
    const double *sigmas;
    const double *noises; /* the factor's error along each right vector */
    double misfit_noise;  /* the error by which a misfit pulls on the solution */
    double unresolved;    /* singular values up to here may be wrong or missing */
    bool full;            /* structure allows no larger rank */
    bool clear;           /* no value lies just above the cutoff */
} ckn_range;

typedef struct {
    int k;
    ckn_symbol gain;
    ckn_rows rows;
    const double *divisors; /* of the rows, where the block is balanced; NULL otherwise */
    ckn_range range;        /* of C_k; empty where the gain is 0 */
    int first;              /* its first row in the joint range */
} ckn_alias;

typedef struct {
    ckn_block_id id;
    int count;
    ckn_alias *aliases; /* strongest first */
    int live;           /* so many have a gain that is not 0 */
    int *frequencies;   /* of those */
    int rows;           /* the sum of their ranks */
    int ranks;          /* that plus the joint rank, by which two factorisations are compared */
    /* Of the aliases' ranges, stacked. Where only one has a rank, an empty `left` stands for the
     * identity. */
    ckn_range joint;
} ckn_block;

/* Dividing rows by their sizes keeps the solution of a system that is onto, and lowers its noise.
 * It changes the singular values. */
typedef enum { CKN_ROWS_AS_THEY_ARE, CKN_ROWS_BALANCED } ckn_balance;

ckn_block ckn_block_factorise(ckn_ctx *ctx, const ckn_blocks *blocks, int index,
                              ckn_balance balance);
/* True when structure proves every rank. */
bool ckn_block_is_full(const ckn_block *block);
/* True when no range is in doubt because of values near the cutoff. */
bool ckn_block_is_clear(const ckn_block *block);
/* The bytes that factorising and solving a block may take. */
double ckn_block_bytes(const ckn_blocks *blocks);
/* Roughly the seconds that these blocks take on one core. */
double ckn_blocks_seconds(const ckn_blocks *blocks, const int *indices, int count);

/* Gains further below a block's strongest are raised to this ratio, so that squares stay in range.
 */
#define CKN_LOG_WEAKEST (-230.0)
/* The joint range's basis as columns, each alias's rows weighed by its gain over the strongest. */
ckn_cmat ckn_weighted_basis(ckn_ctx *ctx, const ckn_block *block);

#endif
