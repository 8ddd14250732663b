#include "base/complex_linalg.h"
#include "base/linalg.h"
#include "base/threads.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>

static const double complex ONE = 1;
static const double complex ZERO = 0;

ckn_cmat ckn_cmat_new(ckn_ctx *ctx, int rows, int cols)
{
    /* The zgemv of some OpenBLAS releases reads one stride past the end of a vector. */
    const int size = ckn_count(ctx, (double)rows * cols + ckn_max(rows, cols));
    double complex *data = CKN_NEW(ctx, double complex, size);
    return data ? (ckn_cmat){rows, cols, data} : (ckn_cmat){0};
}

ckn_cmat ckn_cmat_from(ckn_ctx *ctx, ckn_mat real)
{
    const ckn_cmat out = ckn_cmat_new(ctx, real.rows, real.cols);
    for (int i = 0; i < out.rows * out.cols; i++)
        out.data[i] = real.data[i];
    return out;
}

ckn_mat ckn_cmat_real(ckn_ctx *ctx, ckn_cmat a)
{
    const ckn_mat out = ckn_mat_new(ctx, a.rows, a.cols);
    for (int i = 0; i < ckn_mat_size(out); i++)
        out.data[i] = creal(a.data[i]);
    return out;
}

ckn_cmat ckn_cmat_keep(ckn_ctx *ctx, ckn_scope scope, ckn_cmat result)
{
    ckn_scope_keep_block(ctx, scope, result.data);
    return ckn_ok(ctx) ? result : (ckn_cmat){0};
}

ckn_cmat ckn_cmat_adjoint(ckn_ctx *ctx, ckn_cmat a)
{
    enum { BAND = 8 }; /* of a's rows that are read together, so that they stay in the cache */
    const ckn_cmat out = ckn_cmat_new(ctx, a.cols, a.rows);
    for (int first = 0; first < out.cols; first += BAND)
        for (int i = 0; i < out.rows; i++)
            for (int j = first; j < ckn_min(first + BAND, out.cols); j++)
                CKN_AT(out, i, j) = conj(CKN_AT(a, j, i));
    return out;
}

ckn_cmat ckn_cmat_rows(ckn_cmat a, int first, int count)
{
    if (!a.data || first + count > a.rows)
        return (ckn_cmat){0};
    return (ckn_cmat){count, a.cols, a.data + first * a.cols};
}

void ckn_cmat_put(ckn_cmat a, int row, int col, double complex factor, ckn_cmat block)
{
    for (int i = 0; a.data && i < block.rows; i++)
        for (int j = 0; j < block.cols; j++)
            CKN_AT(a, row + i, col + j) = factor * CKN_AT(block, i, j);
}

double ckn_cmat_norm(ckn_cmat a)
{
    return a.data ? cblas_dznrm2(a.rows * a.cols, a.data, 1) : 0;
}

double complex ckn_cdot(const double complex *a, const double complex *b, int count)
{
    CKN_BLAS_THREADS(NULL);
    double complex sum = 0;
    cblas_zdotc_sub(count, a, 1, b, 1, &sum);
    return sum;
}

double ckn_cmat_distance(ckn_cmat a, ckn_cmat b)
{
    double sum = 0;
    for (int i = 0; b.data && i < a.rows * a.cols; i++)
        sum += ckn_abs2(a.data[i] - b.data[i]);
    return sqrt(sum);
}

static ckn_cmat product(ckn_ctx *ctx, ckn_cmat a, bool flip_a, ckn_cmat b, bool flip_b)
{
    CKN_BLAS_THREADS(ctx);
    const int inner = flip_a ? a.rows : a.cols;
    const ckn_cmat out = ckn_cmat_new(ctx, flip_a ? a.cols : a.rows, flip_b ? b.rows : b.cols);
    if (out.rows > 0 && out.cols > 0 && inner > 0 && ckn_blas_ready(ctx))
        cblas_zgemm(CblasRowMajor, flip_a ? CblasConjTrans : CblasNoTrans,
                    flip_b ? CblasConjTrans : CblasNoTrans, out.rows, out.cols, inner, &ONE, a.data,
                    a.cols, b.data, b.cols, &ZERO, out.data, out.cols);
    return out;
}

ckn_cmat ckn_cmul(ckn_ctx *ctx, ckn_cmat a, ckn_cmat b)
{
    return product(ctx, a, false, b, false);
}

ckn_cmat ckn_cmul_hn(ckn_ctx *ctx, ckn_cmat a, ckn_cmat b)
{
    return product(ctx, a, true, b, false);
}

ckn_cmat ckn_cmul_nh(ckn_ctx *ctx, ckn_cmat a, ckn_cmat b)
{
    return product(ctx, a, false, b, true);
}

/* LAPACK sees the transpose, so its left and right vectors change places. */
static int call_svd(bool divide, ckn_cmat a, ckn_csvd out, ckn_cmat left, double complex *work,
                    int size, double *reals, int *integers)
{
    const int k = out.values.cols;
    if (divide)
        return LAPACKE_zgesdd_work(LAPACK_COL_MAJOR, 'S', a.cols, a.rows, a.data, a.cols,
                                   out.values.data, out.right.data, a.cols, left.data, k, work,
                                   size, reals, integers);
    return LAPACKE_zgesvd_work(LAPACK_COL_MAJOR, 'S', 'S', a.cols, a.rows, a.data, a.cols,
                               out.values.data, out.right.data, a.cols, left.data, k, work, size,
                               reals);
}

static int run_svd(ckn_ctx *ctx, bool divide, ckn_cmat a, ckn_csvd out)
{
    CKN_BLAS_THREADS(ctx);
    const ckn_scope scope = ckn_scope_begin(ctx);
    const double k = out.values.cols;
    const double longer = ckn_max(a.rows, a.cols);
    const ckn_cmat copy = ckn_cmat_new(ctx, a.rows, a.cols);
    const ckn_cmat left = ckn_cmat_new(ctx, a.rows, out.values.cols);
    double *reals = CKN_NEW(ctx, double, k *fmax(5 * k + 7, 2 * longer + 2 * k + 1));
    int *integers = CKN_NEW(ctx, int, 8 * k);
    double complex asked = 0;
    ckn_cmat_put(copy, 0, 0, 1, a);
    if (ckn_ok(ctx))
        call_svd(divide, copy, out, left, &asked, -1, reals, integers);
    const int size = ckn_lapack_workspace(ctx, creal(asked), 5 * k * k);
    double complex *work = CKN_NEW(ctx, double complex, size + longer);
    const int info = work ? call_svd(divide, copy, out, left, work, size, reals, integers) : 0;
    ckn_cmat_put(out.left, 0, 0, 1, ckn_cmat_adjoint(ctx, left));
    ckn_scope_end(ctx, scope);
    return info;
}

static bool is_real(ckn_cmat a)
{
    for (int i = 0; i < a.rows * a.cols; i++)
        if (cimag(a.data[i]) != 0)
            return false;
    return true;
}

/* A real matrix, as that of frequency 0 is, takes a third of the time. */
static bool is_worth_converting(ckn_cmat a)
{
    enum { LEAST_SIZE = 32 };
    return ckn_min(a.rows, a.cols) >= LEAST_SIZE && is_real(a);
}

static void real_svd(ckn_ctx *ctx, ckn_cmat a, ckn_csvd out)
{
    const ckn_svd svd = ckn_svd_of(ctx, ckn_cmat_real(ctx, a));
    for (int i = 0; i < svd.values.cols && out.left.data && out.right.data; i++) {
        out.values.data[i] = svd.values.data[i];
        for (int row = 0; row < a.rows; row++)
            CKN_AT(out.left, i, row) = CKN_AT(svd.left, row, i);
        for (int col = 0; col < a.cols; col++)
            CKN_AT(out.right, i, col) = CKN_AT(svd.right, i, col);
    }
}

/* Whether every row has entries that are not 0, and no column has two. */
static bool has_disjoint_rows(ckn_cmat a)
{
    for (int j = 0; j < a.cols; j++)
        for (int i = 0, entries = 0; i < a.rows; i++) {
            entries += CKN_AT(a, i, j) != 0;
            if (entries > 1)
                return false;
        }
    for (int i = 0; i < a.rows; i++)
        if (!isnormal(ckn_cmat_norm(ckn_cmat_rows(a, i, 1))))
            return false;
    return true;
}

/* Such rows are orthogonal, so their lengths are the values. */
static void disjoint_svd(ckn_ctx *ctx, ckn_cmat a, ckn_csvd out)
{
    double *lengths = CKN_NEW(ctx, double, a.rows);
    for (int i = 0; lengths && i < a.rows; i++)
        lengths[i] = ckn_cmat_norm(ckn_cmat_rows(a, i, 1));
    for (int i = 0; lengths && i < a.rows; i++) {
        int place = 0;
        for (int other = 0; other < a.rows; other++)
            place += lengths[other] > lengths[i] || (lengths[other] == lengths[i] && other < i);
        out.values.data[place] = lengths[i];
        CKN_AT(out.left, place, i) = 1;
        ckn_cmat_put(out.right, place, 0, 1 / lengths[i], ckn_cmat_rows(a, i, 1));
    }
}

static void dense_svd(ckn_ctx *ctx, ckn_cmat a, ckn_csvd out)
{
    if (is_worth_converting(a))
        real_svd(ctx, a, out);
    else if (ckn_blas_ready(ctx) && run_svd(ctx, true, a, out) != 0)
        ckn_lapack_ok(ctx, run_svd(ctx, false, a, out), "zgesvd");
}

ckn_csvd ckn_csvd_of(ckn_ctx *ctx, ckn_cmat a)
{
    const int k = ckn_min(a.rows, a.cols);
    const ckn_csvd out = {ckn_cmat_new(ctx, k, a.rows), ckn_mat_new(ctx, 1, k),
                          ckn_cmat_new(ctx, k, a.cols)};
    if (!out.left.data || !out.right.data || k == 0)
        return ckn_ok(ctx) ? out : (ckn_csvd){0};

    const ckn_scope scope = ckn_scope_begin(ctx);
    if (has_disjoint_rows(a))
        disjoint_svd(ctx, a, out);
    else if (a.rows > a.cols) /* LAPACK is faster where its reflectors lie along the memory */
        dense_svd(ctx, ckn_cmat_adjoint(ctx, a), (ckn_csvd){out.right, out.values, out.left});
    else
        dense_svd(ctx, a, out);
    ckn_scope_end(ctx, scope);
    return ckn_ok(ctx) ? out : (ckn_csvd){0};
}

static void hermitian_eigen(ckn_ctx *ctx, ckn_cmat a, ckn_csvd out)
{
    CKN_BLAS_THREADS(ctx);
    const int n = a.rows;
    const int size = ckn_lapack_workspace(ctx, 2.0 * n * n + 80.0 * n + 8192, 0);
    double complex *work = CKN_NEW(ctx, double complex, (double)size + n);
    double *reals = CKN_NEW(ctx, double, size);
    int *integers = CKN_NEW(ctx, int, 5 * n + 3);
    if (!ckn_blas_ready(ctx))
        return;
    /* LAPACK's eigenvalues rise, so those of -a fall. */
    ckn_cmat_put(out.left, 0, 0, -1, a);
    ckn_lapack_ok(ctx,
                  LAPACKE_zheevd_work(LAPACK_COL_MAJOR, 'V', 'L', n, out.left.data, n,
                                      out.values.data, work, size, reals, size, integers,
                                      5 * n + 3),
                  "zheevd");
    for (int i = 0; i < n; i++)
        out.values.data[i] = -out.values.data[i];
}

ckn_csvd ckn_ceigen_of(ckn_ctx *ctx, ckn_cmat hermitian)
{
    const int n = hermitian.rows;
    const ckn_cmat vectors = ckn_cmat_new(ctx, n, n);
    const ckn_csvd out = {vectors, ckn_mat_new(ctx, 1, n), vectors};
    const ckn_scope scope = ckn_scope_begin(ctx);
    if (is_real(hermitian)) {
        const ckn_eigen eigen = ckn_eigen_in_place(ctx, ckn_cmat_real(ctx, hermitian));
        ckn_mat_put(ctx, out.values, 0, 0, eigen.values);
        for (int i = 0; vectors.data && i < ckn_mat_size(eigen.vectors); i++)
            vectors.data[i] = eigen.vectors.data[i];
    } else {
        hermitian_eigen(ctx, hermitian, out);
    }
    ckn_scope_end(ctx, scope);
    return ckn_ok(ctx) ? out : (ckn_csvd){0};
}

ckn_cmat ckn_cinverse_root(ckn_ctx *ctx, ckn_cmat positive)
{
    CKN_BLAS_THREADS(ctx);
    const int n = positive.rows;
    if (!ckn_blas_ready(ctx) || n == 0)
        return positive;

    /* LAPACK sees the transpose, which is U^H U with U = L^T. */
    if (ckn_lapack_ok(ctx, LAPACKE_zpotrf_work(LAPACK_COL_MAJOR, 'U', n, positive.data, n),
                      "zpotrf"))
        ckn_lapack_ok(ctx, LAPACKE_ztrtri_work(LAPACK_COL_MAJOR, 'U', 'N', n, positive.data, n),
                      "ztrtri");
    for (int i = 0; i < n; i++)
        for (int j = i + 1; j < n; j++)
            CKN_AT(positive, i, j) = 0;
    return ckn_ok(ctx) ? positive : (ckn_cmat){0};
}

static ckn_cmat complex_inverse(ckn_ctx *ctx, ckn_cmat a)
{
    CKN_BLAS_THREADS(ctx);
    /* Column by column this is conj(a) = Q R P^T, so a^+ = P conj(R)^-1 Q^T. */
    const ckn_cmat q = ckn_cmat_adjoint(ctx, a);
    const ckn_cmat r = ckn_cmat_new(ctx, a.cols, a.cols);
    const ckn_cmat inverse = ckn_cmat_new(ctx, a.cols, a.rows);
    const int size = 66 * (a.cols + 1);
    double complex *work = CKN_NEW(ctx, double complex, size + a.rows);
    double complex *reflectors = CKN_NEW(ctx, double complex, a.cols);
    double *reals = CKN_NEW(ctx, double, 2 * a.cols);
    int *pivots = CKN_NEW(ctx, int, a.cols);
    if (!ckn_blas_ready(ctx) || !q.data || !r.data || a.cols == 0)
        return inverse;
    const int info = LAPACKE_zgeqp3_work(LAPACK_COL_MAJOR, a.rows, a.cols, q.data, a.rows, pivots,
                                         reflectors, work, size, reals);
    for (int i = 0; i < a.cols; i++)
        for (int j = i; j < a.cols; j++)
            CKN_AT(r, i, j) = conj(CKN_AT(q, j, i));
    if (!ckn_lapack_ok(ctx, info, "zgeqp3") ||
        !ckn_lapack_ok(ctx,
                       LAPACKE_zungqr_work(LAPACK_COL_MAJOR, a.rows, a.cols, a.cols, q.data, a.rows,
                                           reflectors, work, size),
                       "zungqr"))
        return (ckn_cmat){0};
    cblas_ztrsm(CblasRowMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, q.rows, q.cols,
                &ONE, r.data, r.cols, q.data, q.cols);
    for (int i = 0; i < a.cols; i++)
        ckn_cmat_put(inverse, pivots[i] - 1, 0, 1, ckn_cmat_rows(q, i, 1));
    return inverse;
}

ckn_cmat ckn_cinverse(ckn_ctx *ctx, ckn_cmat a)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_cmat inverse =
        is_worth_converting(a) ? ckn_cmat_from(ctx, ckn_graded_inverse(ctx, ckn_cmat_real(ctx, a)))
                               : complex_inverse(ctx, a);
    return ckn_cmat_keep(ctx, scope, inverse);
}
