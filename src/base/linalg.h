/* Real linear algebra through OpenBLAS and LAPACKE. Input that is not finite is an error. */
#ifndef CKN_BASE_LINALG_H
#define CKN_BASE_LINALG_H

#include "base/matrix.h"

ckn_mat ckn_mul(ckn_ctx *ctx, ckn_mat a, ckn_mat b);    /* a b */
ckn_mat ckn_mul_tn(ckn_ctx *ctx, ckn_mat a, ckn_mat b); /* a^T b */
ckn_mat ckn_mul_nt(ckn_ctx *ctx, ckn_mat a, ckn_mat b); /* a b^T */
/* Adds a a^T to the upper triangle of a square matrix, which is all that ckn_eigen_in_place reads.
 */
void ckn_add_gram(ckn_ctx *ctx, ckn_mat sum, ckn_mat a);

/* a = left diag(values) right, thin, with the values falling. */
typedef struct {
    ckn_mat left, values, right;
} ckn_svd;
ckn_svd ckn_svd_of(ckn_ctx *ctx, ckn_mat a);
ckn_mat ckn_singular_values(ckn_ctx *ctx, ckn_mat a);
double ckn_operator_norm(ckn_ctx *ctx, ckn_mat a);

/* Row i of vectors has length 1 and belongs to values.data[i]; the values fall. */
typedef struct {
    ckn_mat values, vectors;
} ckn_eigen;

ckn_eigen ckn_mat_eigen(ckn_ctx *ctx, ckn_mat symmetric);
/* ckn_mat_eigen, with the matrix's own memory turned into the vectors. */
ckn_eigen ckn_eigen_in_place(ckn_ctx *ctx, ckn_mat symmetric);
/* (a + ridge * largest eigenvalue)^power, leaving out eigenvalues at rounding level. */
ckn_mat ckn_symmetric_power(ckn_ctx *ctx, ckn_mat a, double ridge, double power);

/* The size, relative to the largest, under which a singular value is rounding. */
double ckn_rounding_level(int rows, int cols);
/* How many of the falling values exceed the level times the first. */
int ckn_rank(ckn_mat values, double level);
/* The pseudo-inverse that keeps so many singular values. */
ckn_mat ckn_svd_inverse(ckn_ctx *ctx, ckn_svd svd, int rank);
ckn_mat ckn_pinv(ckn_ctx *ctx, ckn_mat a);
/* (I + a)^-1 b, for a positive semi-definite a. */
ckn_mat ckn_solve_shifted(ckn_ctx *ctx, ckn_mat a, ckn_mat b);
/* Writes the factor L of a = L L^T over the lower triangle, and leaves the entries above it. It
 * reports progress, and fails unless a is positive definite. */
void ckn_cholesky_in_place(ckn_ctx *ctx, ckn_mat a);
/* Solves with the leading block of L L^T that has b's size, in place. */
void ckn_cholesky_solve(ckn_ctx *ctx, ckn_mat factor, ckn_mat b);
/* The triangle R of the thin factorisation a = Q R. */
ckn_mat ckn_qr_triangle(ckn_ctx *ctx, ckn_mat a);
/* The pseudo-inverse of a matrix of full column rank, by pivoted QR. It is accurate row by row when
 * the rows come in falling order of size. */
ckn_mat ckn_graded_inverse(ckn_ctx *ctx, ckn_mat a);
/* Multiplies row i by factors[i], in place. */
void ckn_scale_rows(ckn_mat a, const double *factors);

/* Fails unless LAPACK's status is 0. */
bool ckn_lapack_ok(ckn_ctx *ctx, int info, const char *routine);
/* The workspace that a query to LAPACK asked for, refusing sizes past its 32-bit integers. */
int ckn_lapack_workspace(ckn_ctx *ctx, double asked, double at_least);

#endif
