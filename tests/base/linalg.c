#include "base/complex_linalg.h"
#include "support.h"

TEST(linalg, decompositions_rebuild_their_matrix)
{
    for (int i = 0; i < cases(20); i++) {
        const ckn_mat a = ckn_mat_random(ctx, rng, ckn_rng_int(rng, 1, 9), 1 + i % 7, 1);
        const ckn_svd svd = ckn_svd_of(ctx, a);
        ckn_scale_rows(svd.right, svd.values.data);
        SAME(ckn_mul(ctx, svd.left, svd.right), a, 1e-13);
        const ckn_mat square = ckn_mul_tn(ctx, a, a);
        const ckn_mat r = ckn_qr_triangle(ctx, a);
        SAME(ckn_mul_tn(ctx, r, r), square, 1e-13);
        const ckn_mat root = ckn_symmetric_power(ctx, square, 0, 0.5);
        SAME(ckn_mul(ctx, root, root), square, 1e-13);
        const ckn_mat x = ckn_solve_shifted(ctx, square, root);
        SAME(ckn_mat_sum(ctx, x, 1, ckn_mul(ctx, square, x)), root, 1e-13);
    }
}

TEST(linalg, refuses_what_lapack_would_accept)
{
    REFUSED(ckn_svd_of(ctx, ROW(1, INFINITY)), "overflowed");
    REFUSED(ckn_mat_eigenvalues(ctx, ROW(NAN)), "overflowed");
    REFUSED(ckn_lapack_workspace(ctx, 10, 3e9), "too large");
    REFUSED(ckn_mul(ctx, ROW(1, 2), ROW(1, 2)), "cannot be multiplied");
}

TEST(linalg, resampling_keeps_sinusoids)
{
    static const int lengths[][2] = {{8, 13}, {13, 8}, {8, 16}, {16, 8}, {9, 9}};
    for (int i = 0; i < CKN_LENGTH(lengths); i++) {
        const char *formula = "1+sin(2*pi*3*u/n+1)+cos(2*pi*4*u/n)";
        const ckn_signals x =
            ckn_mat_signals(ckn_formula_on_grid(ctx, formula, lengths[i][0], 1), lengths[i][0]);
        SAME(ckn_signals_mat(ckn_signals_resample(ctx, x, lengths[i][1])),
             ckn_formula_on_grid(ctx, formula, lengths[i][1], 1), 1e-14);
    }
    SAME(ckn_signals_mat(ckn_signals_difference(ctx, ckn_mat_signals(ROW(1, 10, 2, 30, 4, 70), 3))),
         ROW(1, 20, 2, 40, -3, -60), 0);
}

static ckn_cmat turned(ckn_cmat a, double complex phase)
{
    const ckn_cmat out = ckn_cmat_new(ctx, a.rows, a.cols);
    ckn_cmat_put(out, 0, 0, phase, a);
    return out;
}

static void check_svd(ckn_cmat a, ckn_mat values)
{
    const ckn_csvd svd = ckn_csvd_of(ctx, a);
    const ckn_cmat identity = ckn_cmat_from(ctx, ckn_mat_identity(ctx, values.cols));
    SAME(svd.values, values, 1e-13);
    cr_assert(ckn_cmat_distance(ckn_cmul_nh(ctx, svd.left, svd.left), identity) < 1e-13);
    cr_assert(ckn_cmat_distance(ckn_cmul_nh(ctx, svd.right, svd.right), identity) < 1e-13);

    for (int i = 0; i < values.cols; i++)
        ckn_cmat_put(svd.right, i, 0, svd.values.data[i], ckn_cmat_rows(svd.right, i, 1));
    cr_assert(ckn_cmat_distance(ckn_cmul_hn(ctx, svd.left, svd.right), a) <
              1e-13 * ckn_cmat_norm(a));
}

TEST(linalg, every_path_of_the_complex_svd_gives_the_plain_one)
{
    static const int sizes[][2] = {{3, 7}, {7, 3}, {5, 5}, {33, 50}, {50, 33}};
    for (int i = 0; i < CKN_LENGTH(sizes); i++)
        for (int disjoint = 0; disjoint < 2; disjoint++) {
            const ckn_mat a = ckn_mat_random(ctx, rng, sizes[i][0], sizes[i][1], 1);
            for (int entry = 0; disjoint && entry < ckn_mat_size(a); entry++) /* with ties */
                a.data[entry] = entry % a.cols % a.rows == entry / a.cols ? 1 + entry % 3 : 0;
            check_svd(ckn_cmat_from(ctx, a), ckn_singular_values(ctx, a));
            check_svd(turned(ckn_cmat_from(ctx, a), cexp((double complex)I)),
                      ckn_singular_values(ctx, a));
        }
}

TEST(linalg, a_real_graded_inverse_equals_the_complex_one)
{
    const ckn_mat real = ckn_mat_random(ctx, rng, 90, 40, 1);
    for (int i = 0; i < ckn_mat_size(real); i++)
        real.data[i] *= i < 30 * real.cols ? 1 : 1e-30;

    const double complex phase = cexp((double complex)I);
    const ckn_cmat a = ckn_cmat_from(ctx, real);
    const ckn_cmat fast = ckn_cmat_adjoint(ctx, ckn_cinverse(ctx, a));
    const ckn_cmat plain =
        ckn_cmat_adjoint(ctx, turned(ckn_cinverse(ctx, turned(a, phase)), phase));
    cr_assert(fast.rows == real.rows && fast.cols == real.cols);
    for (int i = 0; i < fast.rows; i++) {
        const ckn_cmat row = ckn_cmat_rows(plain, i, 1);
        cr_assert(ckn_cmat_distance(ckn_cmat_rows(fast, i, 1), row) < 1e-10 * ckn_cmat_norm(row));
    }
}
