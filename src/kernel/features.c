/* Explicit feature maps: M, and Psi from P, M and A. */
#include "base/alphabet.h"
#include "base/linalg.h"
#include "kernel/arch.h"

#include <math.h>
#include <string.h>

/* The share of a Gram matrix's trace that is the rounding of its diagonal. */
static const double NEGLIGIBLE_TRACE = 2 * DBL_EPSILON;

double ckn_kernel_dimension(const ckn_kernel *kernel, int patch_dimension)
{
    double count = kernel->degree < 0 ? HUGE_VAL : 0;
    for (int j = 0; j <= kernel->degree; j++)
        if (ckn_kappa_coefficient(kernel, j) > 0)
            count += pow(patch_dimension, j);
    return count;
}

void ckn_tensor_powers(const ckn_kernel *kernel, const double *z, int dimension,
                       const double *weights, double *features)
{
    for (int j = 0; j <= kernel->degree; j++) {
        if (ckn_kappa_coefficient(kernel, j) == 0)
            continue;
        int size = 1;
        features[0] = weights[j];
        for (int factor = 0; factor < j; factor++, size *= dimension)
            for (int i = size * dimension - 1; i >= 0; i--)
                features[i] = features[i / dimension] * z[i % dimension];
        features += size;
    }
}

/* phi(z) = (sqrt(b_j) |z|^(homogeneity - j) z (x) ... (x) z)_j */
static ckn_mat tensor_features(ckn_ctx *ctx, const ckn_kernel *kernel, ckn_mat patches)
{
    const int size = (int)ckn_kernel_dimension(kernel, patches.cols);
    const ckn_mat features = ckn_mat_new(ctx, patches.rows, size);
    double weights[CKN_MAX_DEGREE + 1];
    for (int i = 0; i < features.rows; i++) {
        const double norm = ckn_mat_norm(ckn_mat_rows(patches, i, 1));
        if (norm == 0)
            continue;
        for (int j = 0; j <= kernel->degree; j++)
            weights[j] = sqrt(ckn_kappa_coefficient(kernel, j)) *
                         pow(norm, ckn_kernel_homogeneity(kernel) - j);
        ckn_tensor_powers(kernel, ckn_mat_row(patches, i), patches.cols, weights,
                          ckn_mat_row(features, i));
    }
    return features;
}

/* Copies the distinct rows to the top of `distinct`, and says which one each row equals. */
static int find_distinct(ckn_mat patches, ckn_mat distinct, int *which)
{
    const size_t bytes = (size_t)patches.cols * sizeof(double);
    int count = 0;
    for (int i = 0; i < patches.rows; i++) {
        const ckn_mat row = ckn_mat_rows(patches, i, 1);
        int j = 0;
        while (j < count && memcmp(row.data, ckn_mat_row(distinct, j), bytes) != 0)
            j++;
        if (j == CKN_MAX_SIGNALS_ENUMERATED)
            return j + 1;
        if (j == count)
            memcpy(ckn_mat_row(distinct, count++), row.data, bytes);
        which[i] = j;
    }
    return count;
}

/* The rows of L^T for a Gram matrix L L^T, by Cholesky's method with pivoting, which reads only as
 * many columns as the rank. What it leaves out has at most the trace of the rest of the diagonal.
 * Empty where the rank is too large for that to save work. */
static ckn_mat low_rank_factor(ckn_ctx *ctx, const ckn_kernel *kernel, ckn_mat patches)
{
    enum { LEAST_PATCHES = 256, PATCHES_A_RANK = 3 };
    const int n = patches.rows;
    const ckn_mat factor = ckn_mat_new(ctx, n >= LEAST_PATCHES ? n / PATCHES_A_RANK : 0, n);
    double *rest = CKN_NEW(ctx, double, n);
    double trace = 0;
    for (int i = 0; rest && i < n; i++) {
        const double norm = ckn_mat_norm(ckn_mat_rows(patches, i, 1));
        rest[i] = ckn_kernel_value(kernel, norm * norm, norm, norm);
        trace += rest[i];
    }

    for (int rank = 0; rank < factor.rows && ckn_proceed(ctx); rank++) {
        int pivot = 0;
        double left = 0;
        for (int i = 0; i < n; i++) {
            pivot = rest[i] > rest[pivot] ? i : pivot;
            left += fmax(rest[i], 0);
        }
        if (left <= NEGLIGIBLE_TRACE * trace)
            return ckn_mat_rows(factor, 0, rank);

        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_mat done = ckn_mat_rows(factor, 0, rank);
        const ckn_mat column = ckn_mat_sum(
            ctx, ckn_kernel_matrix(ctx, kernel, ckn_mat_rows(patches, pivot, 1), patches), -1,
            ckn_mul_tn(ctx, ckn_mat_block(ctx, done, 0, pivot, rank, 1), done));
        const double root = sqrt(rest[pivot]);
        for (int i = 0; i < column.cols; i++) {
            CKN_AT(factor, rank, i) = column.data[i] / root;
            rest[i] = i == pivot ? 0 : rest[i] - pow(column.data[i] / root, 2);
        }
        ckn_scope_end(ctx, scope);
    }
    return (ckn_mat){0};
}

static ckn_eigen gram_eigen(ckn_ctx *ctx, const ckn_kernel *kernel, ckn_mat patches)
{
    const ckn_mat factor = low_rank_factor(ctx, kernel, patches);
    if (factor.rows == 0) {
        const double seconds_a_cube = 2e-10;
        ckn_announce(ctx, "finding the features", seconds_a_cube * pow(patches.rows, 3));
        return ckn_eigen_in_place(ctx, ckn_kernel_matrix(ctx, kernel, patches, patches));
    }

    const ckn_svd svd = ckn_svd_of(ctx, factor);
    for (int i = 0; i < svd.values.cols; i++)
        svd.values.data[i] *= svd.values.data[i];
    return (ckn_eigen){svd.values, svd.right};
}

static ckn_mat factored_features(ckn_ctx *ctx, const ckn_kernel *kernel, ckn_mat patches)
{
    ckn_mat distinct = ckn_mat_new(ctx, patches.rows, patches.cols);
    int *which = CKN_NEW(ctx, int, patches.rows);
    if (!ckn_ok(ctx))
        return (ckn_mat){0};
    distinct.rows = find_distinct(patches, distinct, which);
    if (distinct.rows > CKN_MAX_SIGNALS_ENUMERATED)
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "explicit features of %s are limited to %d distinct patches; use fewer or shorter "
                 "signals",
                 kernel->text, CKN_MAX_SIGNALS_ENUMERATED);
    const ckn_eigen gram = gram_eigen(ctx, kernel, distinct);
    const int rank = ckn_rank(gram.values, 4 * DBL_EPSILON);
    const ckn_mat features = ckn_mat_new(ctx, patches.rows, ckn_max(rank, 1));
    for (int i = 0; i < features.rows; i++)
        for (int j = 0; j < rank; j++)
            CKN_AT(features, i, j) = sqrt(gram.values.data[j]) * CKN_AT(gram.vectors, j, which[i]);
    return features;
}

ckn_mat ckn_kernel_features(ckn_ctx *ctx, const ckn_kernel *kernel, ckn_mat patches)
{
    if (!ckn_given(ctx, kernel, "kernel") || !ckn_given(ctx, patches.data, "matrix of patches") ||
        !ckn_mat_check(ctx, patches, "matrix of patches"))
        return (ckn_mat){0};
    const ckn_scope scope = ckn_scope_begin(ctx);
    const int degree = ckn_kernel_homogeneity(kernel);
    const int excess = ckn_mat_excess(patches, 2 * ckn_max(degree, kernel->degree));
    if (excess != 0)
        patches = ckn_mat_ldexp(ctx, patches, -excess);

    ckn_mat features = ckn_kernel_dimension(kernel, patches.cols) <= CKN_MAX_TENSOR_FEATURES
                           ? tensor_features(ctx, kernel, patches)
                           : factored_features(ctx, kernel, patches);
    const bool all_zero = ckn_mat_max(features) == 0;
    if (excess != 0)
        features = ckn_mat_ldexp(ctx, features, degree * excess);

    if (!ckn_mat_finite(features) || (!all_zero && ckn_mat_max(features) < DBL_MIN))
        ckn_fail(ctx, CKN_ERR_NUMERIC, "the features %s float64; rescale the signals",
                 excess < 0 ? "underflow" : "overflow");
    return ckn_scope_keep(ctx, scope, features);
}

ckn_signals ckn_patches(ckn_ctx *ctx, ckn_patch patch, ckn_signals x)
{
    const ckn_signals spread = ckn_op_apply_each(ctx, ckn_op_patch(ctx, x.length, patch), x);
    return ckn_mat_signals(ckn_signals_mat(spread), x.length);
}

ckn_signals ckn_map_positions(ckn_ctx *ctx, const ckn_kernel *kernel, ckn_signals patches)
{
    const ckn_mat features = ckn_kernel_features(ctx, kernel, ckn_positions(patches));
    if (!features.data)
        return (ckn_signals){0};
    return (ckn_signals){patches.count, patches.length, features.cols, features.data};
}

ckn_signals ckn_feature_map(ckn_ctx *ctx, const ckn_arch *arch, ckn_signals x)
{
    if (!ckn_given(ctx, arch, "architecture") || !ckn_signals_check(ctx, x, ckn_arch_length(arch)))
        return (ckn_signals){0};
    const ckn_scope scope = ckn_scope_begin(ctx);
    for (int l = 0; l < arch->depth; l++) {
        const ckn_layer layer = arch->layers[l];
        x = ckn_map_positions(ctx, layer.kernel, ckn_patches(ctx, layer.patch, x));
        x = ckn_op_apply_each(ctx, ckn_layer_pool(ctx, layer), x);
        ckn_progress(ctx, "features", (l + 1.0) / arch->depth);
    }
    return ckn_mat_signals(ckn_scope_keep(ctx, scope, ckn_signals_mat(x)), x.length);
}

ckn_signals ckn_signals_enumerate(ckn_ctx *ctx, int length, ckn_mat alphabet)
{
    if (!ckn_mat_check(ctx, alphabet, "alphabet"))
        return (ckn_signals){0};

    const int letters = ckn_mat_size(alphabet);
    const double count = pow(letters, length);
    if (ckn_length_check(ctx, length) && count > CKN_MAX_SIGNALS_ENUMERATED)
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "%d letters at length %d give more than the limit of %d signals; use fewer "
                 "letters, or a length of at most %d",
                 letters, length, CKN_MAX_SIGNALS_ENUMERATED,
                 (int)(log(CKN_MAX_SIGNALS_ENUMERATED + 0.5) / log(letters)));
    ckn_letters_check(ctx, alphabet);
    const ckn_mat all = ckn_mat_new(ctx, ckn_count(ctx, count), length);
    for (int i = 0; i < all.rows; i++)
        for (int u = length - 1, rest = i; u >= 0; u--, rest /= letters)
            CKN_AT(all, i, u) = alphabet.data[rest % letters];
    return ckn_mat_signals(all, length);
}
