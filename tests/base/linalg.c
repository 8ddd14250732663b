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
