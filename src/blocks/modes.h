/* A block's singular values, gains included, and their directions. Their squares are the kernel's
 * eigenvalues. */
#ifndef CKN_BLOCKS_MODES_H
#define CKN_BLOCKS_MODES_H

#include "blocks/blocks.h"

typedef struct {
    int count;
    double *log_sigmas;
    double *errors; /* relative, of the squares */
    /* A mode a row. Its product with a function's coefficients, listed as below, is that function's
     * part along the mode. */
    ckn_cmat vectors;
    int *orbits, *frequencies; /* of each column */
    double log_unresolved;     /* singular values up to here may be wrong, or lost */
    bool resolved;             /* none that was found is that small */
} ckn_block_modes;

/* LAPACK's singular values have three digits down to this share of the largest. */
#define CKN_SVD_RESOLUTION 1e-12

/* For a block whose rows are as they are. */
ckn_block_modes ckn_modes_of_block(ckn_ctx *ctx, const ckn_block *block);

/* The singular values of a matrix whose column i is exp(log_sigmas[i]) times the conjugate of row i
 * of `vectors`, by one-sided Jacobi rotations; both are replaced by the modes'. The scales may span
 * any range, past that of a double, and each value keeps its relative accuracy. */
void ckn_graded_modes(ckn_ctx *ctx, ckn_block_modes *modes);

#endif
