#include "support.h"

static const char *const KERNELS[] = {"linear",  "power:3", "poly:2",
                                      "exp:0.8", "relu",    "series:1:0:0.5"};

TEST(patch_kernel, features_give_the_kernel)
{
    const ckn_mat patches =
        ckn_mat_stack(ctx, ckn_mat_random(ctx, rng, 6, 3, 2), ckn_mat_new(ctx, 2, 3));
    for (int k = 0; k < CKN_LENGTH(KERNELS); k++) {
        const ckn_kernel *kernel = ckn_kernel_parse(ctx, KERNELS[k]);
        const ckn_mat features = ckn_kernel_features(ctx, kernel, patches);
        SAME(ckn_mul_nt(ctx, features, features), ckn_kernel_matrix(ctx, kernel, patches, patches),
             1e-13);
    }
}

/* Patches along a smooth signal have a low rank, and random ones have not. */
TEST(patch_kernel, features_of_many_patches_are_the_principal_ones)
{
    enum { COUNT = 300, SIZE = 5 };
    const ckn_kernel *kernel = ckn_kernel_parse(ctx, "exp");
    for (int smooth = 0; smooth < 2; smooth++) {
        const ckn_mat patches = ckn_mat_random(ctx, rng, COUNT, SIZE, 1);
        for (int i = 0; smooth && i < COUNT; i++)
            for (int j = 0; j < SIZE; j++)
                CKN_AT(patches, i, j) = sin(0.02 * i + 0.5 * j) + 0.3 * cos(0.04 * i + j);

        const ckn_mat gram = ckn_kernel_matrix(ctx, kernel, patches, patches);
        const ckn_mat values = ckn_mat_eigenvalues(ctx, gram);
        const ckn_mat features = ckn_kernel_features(ctx, kernel, patches);
        const ckn_mat diagonal = ckn_mat_identity(ctx, features.cols);
        ckn_scale_rows(diagonal, values.data);
        SAME(ckn_mul_nt(ctx, features, features), gram, 1e-13);
        SAME(ckn_mul_tn(ctx, features, features), diagonal, 1e-13);
        cr_assert(smooth ? features.cols < COUNT / 3 : features.cols == COUNT, "%d", features.cols);
    }
}

TEST(patch_kernel, series_and_eigenvalues_add_up)
{
    for (int k = 0; k < CKN_LENGTH(KERNELS); k++) {
        const ckn_kernel *kernel = ckn_kernel_parse(ctx, KERNELS[k]);
        double sum = 0;
        for (int j = 0; j < 60; j++)
            sum += ckn_kappa_coefficient(kernel, j) * pow(-0.5, j);
        NEAR(sum, ckn_kappa(kernel, -0.5), 1e-13);
        for (int d = 1; d <= 5 && kernel->kind != CKN_KERNEL_RELU; d++) {
            const ckn_mat spectrum =
                ckn_mat_transpose(ctx, ckn_kernel_spectrum(ctx, kernel, d, 40));
            NEAR(ckn_mat_dot(ckn_mat_rows(spectrum, 0, 1), ckn_mat_rows(spectrum, 1, 1)),
                 ckn_kappa(kernel, 1), 1e-13);
        }
    }
}

TEST(patch_kernel, layers_are_read_and_written)
{
    cr_assert_str_eq(
        line_of(arch_of(6, "kernel=exp,patch=0:1:3,stride=2 pool=global")),
        "patch=0:1:3,kernel=exp,pool=dirac,stride=2 patch=1,kernel=linear,pool=global");
    REFUSED(arch_of(6, "stride=2 stride=2"), "layer 2: the stride 2 does not divide the length 3");
    REFUSED(arch_of(6, "pool=global,stride=2"), "leave stride out");
    REFUSED(arch_of(6, "size=2"), "not a setting");
    REFUSED(arch_of(6, "patch=2,patch=3"), "twice");
    REFUSED(arch_of(6, "kernel=series:1:-1"), "0 or more");
    REFUSED(arch_of(65537, ""), "out of range");
}

TEST(patch_kernel, names_a_bad_coefficient)
{
    REFUSED(ckn_kernel_parse(ctx, "series:1:2:-3"), "'-3'");
}

TEST(patch_kernel, a_series_may_reach_the_highest_degree)
{
    const char *text = "series";
    for (int j = 0; j <= CKN_MAX_DEGREE; j++)
        text = ckn_format(ctx, "%s:1", text);

    const ckn_mat features = ckn_kernel_features(ctx, ckn_kernel_parse(ctx, text), ROW(-2));
    NEAR(ckn_mat_dot(features, features), 4.0 * (CKN_MAX_DEGREE + 1), 1e-13);
    REFUSED(ckn_kernel_parse(ctx, ckn_format(ctx, "%s:1", text)), "out of range");
}
