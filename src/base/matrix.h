/* Elementary work on real matrices and signals. */
#ifndef CKN_BASE_MATRIX_H
#define CKN_BASE_MATRIX_H

#include "base/context.h"

static inline int ckn_mat_size(ckn_mat a)
{
    return a.rows * a.cols;
}

static inline double *ckn_mat_row(ckn_mat a, int row)
{
    return a.data + row * a.cols;
}

static inline ckn_mat ckn_mat_as_column(ckn_mat a)
{
    return (ckn_mat){ckn_mat_size(a), a.data ? 1 : 0, a.data};
}

static inline ckn_mat ckn_mat_as_row(ckn_mat a)
{
    return (ckn_mat){a.data ? 1 : 0, ckn_mat_size(a), a.data};
}

/* For a caller's matrix: true when its sizes are sound and it has data; fails otherwise. */
bool ckn_mat_check(ckn_ctx *ctx, ckn_mat a, const char *name);
/* Views that share the matrix's memory; empty when the request does not fit. */
ckn_mat ckn_mat_rows(ckn_mat matrix, int first, int count);
ckn_mat ckn_mat_reshape(ckn_mat matrix, int rows, int cols);
ckn_mat ckn_mat_transpose(ckn_ctx *ctx, ckn_mat matrix);
/* A matrix without data stays one. */
ckn_mat ckn_mat_copy(ckn_ctx *ctx, ckn_mat a);
ckn_mat ckn_mat_of(ckn_ctx *ctx, int rows, int cols, const double *values);
ckn_mat ckn_mat_identity(ckn_ctx *ctx, int n);
ckn_mat ckn_mat_scaled(ckn_ctx *ctx, double factor, ckn_mat a);
/* a times 2^exponent, which is exact within the range of a double. */
ckn_mat ckn_mat_ldexp(ckn_ctx *ctx, ckn_mat a, int exponent);
/* The power of two to divide by, so that products of so many entries stay far inside the range of a
 * double. It is 0 where they do anyway. */
int ckn_mat_excess(ckn_mat a, double degree);
/* a + factor * b */
ckn_mat ckn_mat_sum(ckn_ctx *ctx, ckn_mat a, double factor, ckn_mat b);
/* a += factor * b, in place */
void ckn_mat_add(ckn_ctx *ctx, ckn_mat a, double factor, ckn_mat b);
ckn_mat ckn_mat_block(ckn_ctx *ctx, ckn_mat a, int row, int col, int rows, int cols);
/* Writes the block into a, with its corner at (row, col). */
void ckn_mat_put(ckn_ctx *ctx, ckn_mat a, int row, int col, ckn_mat block);
ckn_mat ckn_mat_stack(ckn_ctx *ctx, ckn_mat top, ckn_mat bottom);
ckn_mat ckn_mat_kronecker(ckn_ctx *ctx, ckn_mat a, ckn_mat b);

double ckn_dot(const double *a, const double *b, int count);
/* The sum of products of entries; NaN when the sizes differ or a matrix is empty. */
double ckn_mat_dot(ckn_mat a, ckn_mat b);
/* The Frobenius norm, safe from overflow. */
double ckn_mat_norm(ckn_mat a);
double ckn_mat_max(ckn_mat a); /* of the magnitudes */
double ckn_mat_trace(ckn_mat a);
bool ckn_mat_finite(ckn_mat a);
/* The largest difference over the largest entry of either; infinite unless they are comparable. */
double ckn_mat_gap(ckn_mat a, ckn_mat b);

/* A signal a row. */
static inline ckn_mat ckn_signals_mat(ckn_signals x)
{
    return (ckn_mat){x.count, x.length * x.channels, x.data};
}

static inline ckn_signals ckn_mat_signals(ckn_mat rows, int length)
{
    return (ckn_signals){rows.rows, length, length > 0 ? rows.cols / length : 0, rows.data};
}

/* One signal, a position a row. */
static inline ckn_mat ckn_signal(ckn_signals x, int index)
{
    return ckn_mat_reshape(ckn_mat_rows(ckn_signals_mat(x), index, 1), x.length, x.channels);
}

static inline ckn_signals ckn_signals_slice(ckn_signals x, int first, int count)
{
    return ckn_mat_signals(ckn_mat_rows(ckn_signals_mat(x), first, count), x.length);
}

/* x[u + 1] - x[u], around the circle. */
ckn_signals ckn_signals_difference(ckn_ctx *ctx, ckn_signals x);
ckn_signals ckn_signals_join(ckn_ctx *ctx, ckn_signals first, ckn_signals second);
/* True when the signals are there, finite and of this length; fails otherwise. */
bool ckn_signals_check(ckn_ctx *ctx, ckn_signals x, int length);

#endif
