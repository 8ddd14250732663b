/* LAPACK reads a row-major matrix as its transpose. Every routine here uses that, with the
 * context's workspace, so LAPACKE neither copies nor allocates nor prints. */
#include "base/linalg.h"
#include "base/threads.h"

#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <limits.h>
#include <math.h>

bool ckn_lapack_ok(ckn_ctx *ctx, int info, const char *routine)
{
    if (info != 0)
        ckn_fail(ctx, CKN_ERR_NUMERIC,
                 "LAPACK's %s failed with status %d; rescale the input or change its size", routine,
                 info);
    return ckn_ok(ctx);
}

int ckn_lapack_workspace(ckn_ctx *ctx, double asked, double at_least)
{
    if (!(asked >= 0) || fmax(asked, at_least) > INT_MAX)
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "the matrix is too large for LAPACK's 32-bit workspace; use a smaller problem");
    return ckn_ok(ctx) ? (int)fmax(asked, 1) : 0;
}

static bool usable(ckn_ctx *ctx, ckn_mat a)
{
    if (ckn_ok(ctx) && !ckn_mat_finite(a))
        ckn_fail(ctx, CKN_ERR_NUMERIC, "a matrix has overflowed; scale the input down");
    return ckn_blas_ready(ctx);
}

static ckn_mat product(ckn_ctx *ctx, ckn_mat a, bool flip_a, ckn_mat b, bool flip_b)
{
    CKN_BLAS_THREADS(ctx);
    const int inner = flip_a ? a.rows : a.cols;
    if (inner != (flip_b ? b.cols : b.rows))
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "matrices of %d x %d and %d x %d cannot be multiplied; check the sizes", a.rows,
                 a.cols, b.rows, b.cols);
    const ckn_mat out = ckn_mat_new(ctx, flip_a ? a.cols : a.rows, flip_b ? b.rows : b.cols);
    if (ckn_mat_size(out) > 0 && inner > 0 && ckn_blas_ready(ctx))
        cblas_dgemm(CblasRowMajor, flip_a ? CblasTrans : CblasNoTrans,
                    flip_b ? CblasTrans : CblasNoTrans, out.rows, out.cols, inner, 1, a.data,
                    a.cols, b.data, b.cols, 0, out.data, out.cols);
    return out;
}

ckn_mat ckn_mul(ckn_ctx *ctx, ckn_mat a, ckn_mat b)
{
    return product(ctx, a, false, b, false);
}

ckn_mat ckn_mul_tn(ckn_ctx *ctx, ckn_mat a, ckn_mat b)
{
    return product(ctx, a, true, b, false);
}

ckn_mat ckn_mul_nt(ckn_ctx *ctx, ckn_mat a, ckn_mat b)
{
    return product(ctx, a, false, b, true);
}

void ckn_add_gram(ckn_ctx *ctx, ckn_mat sum, ckn_mat a)
{
    CKN_BLAS_THREADS(ctx);
    if (ckn_mat_size(a) > 0 && ckn_blas_ready(ctx))
        cblas_dsyrk(CblasRowMajor, CblasUpper, CblasNoTrans, a.rows, a.cols, 1, a.data, a.cols, 1,
                    sum.data, sum.cols);
}

/* Divide and conquer, or QR iteration, which is slower and converges where the other may not. */
static int call_svd(bool divide, char job, ckn_mat a, ckn_svd out, double *work, int size,
                    int *integers)
{
    const int k = out.values.cols;
    if (divide)
        return LAPACKE_dgesdd_work(LAPACK_COL_MAJOR, job, a.cols, a.rows, a.data, a.cols,
                                   out.values.data, out.right.data, a.cols, out.left.data, k, work,
                                   size, integers);
    return LAPACKE_dgesvd_work(LAPACK_COL_MAJOR, job, job, a.cols, a.rows, a.data, a.cols,
                               out.values.data, out.right.data, a.cols, out.left.data, k, work,
                               size);
}

static int run_svd(ckn_ctx *ctx, bool divide, char job, ckn_mat a, ckn_svd out)
{
    CKN_BLAS_THREADS(ctx);
    const ckn_scope scope = ckn_scope_begin(ctx);
    const double k = out.values.cols;
    const ckn_mat copy = ckn_mat_of(ctx, a.rows, a.cols, a.data);
    int *integers = CKN_NEW(ctx, int, 8 * k);
    double asked = 0;
    if (ckn_ok(ctx))
        call_svd(divide, job, copy, out, &asked, -1, integers);
    const int size = ckn_lapack_workspace(ctx, asked, job == 'S' ? 4 * k * k + 7 * k : 0);
    double *work = CKN_NEW(ctx, double, size);
    const int info = work ? call_svd(divide, job, copy, out, work, size, integers) : 0;
    ckn_scope_end(ctx, scope);
    return info;
}

static ckn_svd decompose(ckn_ctx *ctx, ckn_mat a, bool vectors)
{
    const int k = ckn_min(a.rows, a.cols);
    const ckn_svd out = {ckn_mat_new(ctx, vectors ? a.rows : 0, k), ckn_mat_new(ctx, 1, k),
                         ckn_mat_new(ctx, k, vectors ? a.cols : 0)};
    const char job = vectors ? 'S' : 'N';
    if (usable(ctx, a) && k > 0 && run_svd(ctx, true, job, a, out) != 0)
        ckn_lapack_ok(ctx, run_svd(ctx, false, job, a, out), "dgesvd");
    return ckn_ok(ctx) ? out : (ckn_svd){0};
}

ckn_svd ckn_svd_of(ckn_ctx *ctx, ckn_mat a)
{
    return decompose(ctx, a, true);
}

ckn_mat ckn_singular_values(ckn_ctx *ctx, ckn_mat a)
{
    return decompose(ctx, a, false).values;
}

double ckn_operator_norm(ckn_ctx *ctx, ckn_mat a)
{
    return ckn_mat_max(ckn_singular_values(ctx, a));
}

static void reverse_rows(ckn_mat a)
{
    CKN_BLAS_THREADS(NULL);
    for (int i = 0; i < a.rows / 2; i++)
        cblas_dswap(a.cols, ckn_mat_row(a, i), 1, ckn_mat_row(a, a.rows - 1 - i), 1);
}

static ckn_eigen diagonalise(ckn_ctx *ctx, ckn_mat a, char job)
{
    CKN_BLAS_THREADS(ctx);
    const int n = a.rows;
    if (a.cols != n)
        ckn_fail(ctx, CKN_ERR_INPUT, "a %d x %d matrix has no eigenvalues; give a square one", n,
                 a.cols);
    const ckn_mat values = ckn_mat_new(ctx, 1, n);
    const ckn_scope scope = ckn_scope_begin(ctx);
    if (usable(ctx, a) && n > 0) {
        double asked = 0;
        int count = 0;
        LAPACKE_dsyevd_work(LAPACK_COL_MAJOR, job, 'L', n, a.data, n, values.data, &asked, -1,
                            &count, -1);
        /* LAPACK's own figure leaves no room to apply the reflectors in blocks. */
        const double blocked = job == 'V' ? 2.0 * n * n + 80.0 * n + 8192 : 0;
        const int size = ckn_lapack_workspace(ctx, fmax(asked, blocked), 0);
        double *work = CKN_NEW(ctx, double, size);
        int *integers = CKN_NEW(ctx, int, count);
        if (ckn_ok(ctx))
            ckn_lapack_ok(ctx,
                          LAPACKE_dsyevd_work(LAPACK_COL_MAJOR, job, 'L', n, a.data, n, values.data,
                                              work, size, integers, count),
                          "dsyevd");
    }
    ckn_scope_end(ctx, scope);
    if (!ckn_ok(ctx))
        return (ckn_eigen){0};
    reverse_rows(ckn_mat_as_column(values));
    reverse_rows(a);
    return (ckn_eigen){values, a};
}

ckn_eigen ckn_eigen_in_place(ckn_ctx *ctx, ckn_mat symmetric)
{
    return diagonalise(ctx, symmetric, 'V');
}

ckn_eigen ckn_mat_eigen(ckn_ctx *ctx, ckn_mat symmetric)
{
    ckn_mat_check(ctx, symmetric, "matrix");
    return diagonalise(ctx, ckn_mat_scaled(ctx, 1, symmetric), 'V');
}

ckn_mat ckn_mat_eigenvalues(ckn_ctx *ctx, ckn_mat symmetric)
{
    ckn_mat_check(ctx, symmetric, "matrix");
    const ckn_scope scope = ckn_scope_begin(ctx);
    return ckn_scope_keep(ctx, scope,
                          diagonalise(ctx, ckn_mat_scaled(ctx, 1, symmetric), 'N').values);
}

double ckn_rounding_level(int rows, int cols)
{
    return ckn_max(16, ckn_max(rows, cols)) * DBL_EPSILON;
}

int ckn_rank(ckn_mat values, double level)
{
    int rank = 0;
    while (rank < ckn_mat_size(values) && values.data[rank] > fmax(level * values.data[0], 0))
        rank++;
    return rank;
}

void ckn_scale_rows(ckn_mat a, const double *factors)
{
    for (int i = 0; i < a.rows; i++)
        for (int j = 0; j < a.cols; j++)
            CKN_AT(a, i, j) *= factors[i];
}

ckn_mat ckn_symmetric_power(ckn_ctx *ctx, ckn_mat a, double ridge, double power)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_eigen eigen = ckn_mat_eigen(ctx, a);
    const double shift = ridge * ckn_mat_max(eigen.values);
    for (int i = 0; i < eigen.values.cols; i++)
        eigen.values.data[i] += shift;
    const int rank = ckn_rank(eigen.values, ckn_rounding_level(a.rows, a.cols));
    for (int i = 0; eigen.values.data && i < rank; i++)
        eigen.values.data[i] = pow(eigen.values.data[i], power / 2);
    const ckn_mat half = ckn_mat_rows(eigen.vectors, 0, rank);
    ckn_scale_rows(half, eigen.values.data);
    return ckn_scope_keep(ctx, scope, ckn_mul_tn(ctx, half, half));
}

ckn_mat ckn_svd_inverse(ckn_ctx *ctx, ckn_svd svd, int rank)
{
    const ckn_mat left = ckn_mat_block(ctx, svd.left, 0, 0, svd.left.rows, rank);
    for (int i = 0; i < left.rows; i++)
        for (int j = 0; j < rank; j++)
            CKN_AT(left, i, j) /= svd.values.data[j];
    return product(ctx, ckn_mat_rows(svd.right, 0, rank), true, left, true);
}

ckn_mat ckn_pinv(ckn_ctx *ctx, ckn_mat a)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_svd svd = ckn_svd_of(ctx, a);
    const int rank = ckn_rank(svd.values, ckn_rounding_level(a.rows, a.cols));
    return ckn_scope_keep(ctx, scope, ckn_svd_inverse(ctx, svd, rank));
}

ckn_mat ckn_solve_shifted(ckn_ctx *ctx, ckn_mat a, ckn_mat b)
{
    CKN_BLAS_THREADS(ctx);
    const int n = a.rows;
    if (a.cols != n || b.rows != n)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "a system of %d x %d cannot have %d right-hand rows; check the sizes", n, a.cols,
                 b.rows);
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat factor = ckn_mat_of(ctx, n, a.cols, a.data);
    const ckn_mat x = ckn_mat_of(ctx, b.rows, b.cols, b.data);
    for (int i = 0; usable(ctx, ckn_mat_rows(factor, i, 1)) && i < n; i++)
        CKN_AT(factor, i, i) += 1;
    /* Rounding in a must stay well under the identity, or Cholesky accepts a wrong matrix. */
    if (ckn_ok(ctx) && n > 0 &&
        (ckn_mat_trace(a) > 1e13 || LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', n, factor.data, n)))
        ckn_fail(
            ctx, CKN_ERR_NUMERIC,
            "the representers' Gram matrix is too large or not positive; use a smaller weight");
    for (int pass = 0; pass < 2 && ckn_ok(ctx) && ckn_mat_size(x) > 0; pass++)
        cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, pass ? CblasTrans : CblasNoTrans,
                    CblasNonUnit, n, x.cols, 1, factor.data, n, x.data, x.cols);
    return ckn_scope_keep(ctx, scope, x);
}

void ckn_cholesky_in_place(ckn_ctx *ctx, ckn_mat a)
{
    CKN_BLAS_THREADS(ctx);
    enum { PANEL = 256 };
    const int n = a.rows;
    for (int first = 0; first < n && ckn_blas_ready(ctx); first += PANEL) {
        const int width = ckn_min(PANEL, n - first);
        const int rest = n - first - width;
        double *corner = &CKN_AT(a, first, first);
        const int info = LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', width, corner, n);
        if (ckn_lapack_ok(ctx, info, "dpotrf") && rest > 0) {
            double *below = &CKN_AT(a, first + width, first);
            cblas_dtrsm(CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, rest,
                        width, 1, corner, n, below, n);
            cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, rest, width, -1, below, n, 1,
                        below + width, n);
        }
        ckn_progress(ctx, "Cholesky factor", 1 - pow((double)rest / n, 3));
    }
}

void ckn_cholesky_solve(ckn_ctx *ctx, ckn_mat factor, ckn_mat b)
{
    CKN_BLAS_THREADS(ctx);
    for (int pass = 0; pass < 2 && ckn_blas_ready(ctx); pass++)
        cblas_dtrsv(CblasRowMajor, CblasLower, pass ? CblasTrans : CblasNoTrans, CblasNonUnit,
                    ckn_mat_size(b), factor.data, factor.cols, b.data, 1);
}

ckn_mat ckn_qr_triangle(ckn_ctx *ctx, ckn_mat a)
{
    CKN_BLAS_THREADS(ctx);
    const ckn_scope scope = ckn_scope_begin(ctx);
    const int k = ckn_min(a.rows, a.cols);
    const int size = 64 * a.cols;
    const ckn_mat columns = ckn_mat_transpose(ctx, a);
    const ckn_mat triangle = ckn_mat_new(ctx, k, a.cols);
    double *reflectors = CKN_NEW(ctx, double, k);
    double *work = CKN_NEW(ctx, double, size);
    if (usable(ctx, a) && k > 0 &&
        ckn_lapack_ok(ctx,
                      LAPACKE_dgeqrf_work(LAPACK_COL_MAJOR, a.rows, a.cols, columns.data, a.rows,
                                          reflectors, work, size),
                      "dgeqrf"))
        for (int i = 0; i < k; i++)
            for (int j = i; j < a.cols; j++)
                CKN_AT(triangle, i, j) = CKN_AT(columns, j, i);
    return ckn_scope_keep(ctx, scope, triangle);
}

/* a = Q R P^T, so a^+ = P R^-1 Q^T. */
ckn_mat ckn_graded_inverse(ckn_ctx *ctx, ckn_mat a)
{
    CKN_BLAS_THREADS(ctx);
    const int size = 66 * (a.cols + 1);
    const ckn_mat q = ckn_mat_transpose(ctx, a);
    double *work = CKN_NEW(ctx, double, size);
    double *reflectors = CKN_NEW(ctx, double, a.cols);
    int *pivots = CKN_NEW(ctx, int, a.cols);
    if (!usable(ctx, a) || a.cols == 0)
        return q;

    ckn_lapack_ok(ctx,
                  LAPACKE_dgeqp3_work(LAPACK_COL_MAJOR, a.rows, a.cols, q.data, a.rows, pivots,
                                      reflectors, work, size),
                  "dgeqp3");
    const ckn_mat transposed_r = ckn_mat_block(ctx, q, 0, 0, a.cols, a.cols);
    if (!ckn_ok(ctx) || !ckn_lapack_ok(ctx,
                                       LAPACKE_dorgqr_work(LAPACK_COL_MAJOR, a.rows, a.cols, a.cols,
                                                           q.data, a.rows, reflectors, work, size),
                                       "dorgqr"))
        return (ckn_mat){0};

    cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, CblasTrans, CblasNonUnit, q.rows, q.cols, 1,
                transposed_r.data, a.cols, q.data, q.cols);
    LAPACKE_dlapmt_work(LAPACK_COL_MAJOR, false, a.rows, a.cols, q.data, a.rows, pivots);
    return q;
}
