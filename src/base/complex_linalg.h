/* Complex matrices, for the blocks that an FFT splits a problem into. */
#ifndef CKN_BASE_COMPLEX_LINALG_H
#define CKN_BASE_COMPLEX_LINALG_H

#include "base/matrix.h"

#include <complex.h>

typedef struct {
    int rows, cols;
    double complex *data;
} ckn_cmat;

static inline double ckn_abs2(double complex z)
{
    return creal(z) * creal(z) + cimag(z) * cimag(z);
}

ckn_cmat ckn_cmat_new(ckn_ctx *ctx, int rows, int cols);
ckn_cmat ckn_cmat_from(ckn_ctx *ctx, ckn_mat real);
ckn_mat ckn_cmat_real(ckn_ctx *ctx, ckn_cmat a);
/* Ends the scope, but for this matrix. */
ckn_cmat ckn_cmat_keep(ckn_ctx *ctx, ckn_scope scope, ckn_cmat result);
ckn_cmat ckn_cmat_adjoint(ckn_ctx *ctx, ckn_cmat a);
/* A view of consecutive rows. */
ckn_cmat ckn_cmat_rows(ckn_cmat a, int first, int count);
void ckn_cmat_put(ckn_cmat a, int row, int col, double complex factor, ckn_cmat block);
double ckn_cmat_norm(ckn_cmat a);
/* sum_i conj(a_i) b_i */
double complex ckn_cdot(const double complex *a, const double complex *b, int count);
/* The norm of a - b. */
double ckn_cmat_distance(ckn_cmat a, ckn_cmat b);

ckn_cmat ckn_cmul(ckn_ctx *ctx, ckn_cmat a, ckn_cmat b);    /* a b */
ckn_cmat ckn_cmul_hn(ckn_ctx *ctx, ckn_cmat a, ckn_cmat b); /* a^H b */
ckn_cmat ckn_cmul_nh(ckn_ctx *ctx, ckn_cmat a, ckn_cmat b); /* a b^H */

/* a = left^H diag(values) right, with the values falling. */
typedef struct {
    ckn_cmat left;
    ckn_mat values;
    ckn_cmat right;
} ckn_csvd;
ckn_csvd ckn_csvd_of(ckn_ctx *ctx, ckn_cmat a);
/* The same for a Hermitian matrix: the values are eigenvalues, and right is left. */
ckn_csvd ckn_ceigen_of(ckn_ctx *ctx, ckn_cmat hermitian);

/* L^-1 for the factor of a positive definite matrix L L^H, which it overwrites. */
ckn_cmat ckn_cinverse_root(ckn_ctx *ctx, ckn_cmat positive);
/* ckn_graded_inverse, for a complex matrix. */
ckn_cmat ckn_cinverse(ckn_ctx *ctx, ckn_cmat a);

#endif
