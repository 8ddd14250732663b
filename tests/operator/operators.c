#include "support.h"

/* The dense form, the dot test and the four Penrose conditions. */
static void check(const ckn_op *op, ckn_mat definition)
{
    SAME(ckn_op_dense(ctx, op), definition, 1e-14);
    const ckn_mat x = ckn_mat_random(ctx, rng, definition.cols, 2, 1);
    const ckn_mat y = ckn_mat_random(ctx, rng, definition.rows, 2, 1);
    const double forward = ckn_mat_dot(ckn_op_apply(ctx, op, x), y);
    const double backward = ckn_mat_dot(x, ckn_op_apply(ctx, ckn_op_transpose(ctx, op), y));
    cr_assert(fabs(forward - backward) <= 1e-13 * ckn_mat_norm(definition) * ckn_mat_norm(y));
    const ckn_mat inverse = ckn_op_dense(ctx, ckn_op_pinv(ctx, op));
    const ckn_mat left = ckn_mul(ctx, inverse, definition);
    const ckn_mat right = ckn_mul(ctx, definition, inverse);
    SAME(ckn_mul(ctx, definition, left), definition, 1e-9);
    SAME(ckn_mul(ctx, left, inverse), inverse, 1e-9);
    SAME(left, ckn_mat_transpose(ctx, left), 1e-9);
    SAME(right, ckn_mat_transpose(ctx, right), 1e-9);
}

/* h[s (w - p) - u], for every w and u */
static ckn_mat shifted_pool(ckn_layer layer, int p)
{
    const ckn_mat h = ckn_filter_values(ctx, layer.pool, layer.length);
    const ckn_mat a = ckn_mat_new(ctx, ckn_layer_output(layer), layer.length);
    for (int w = 0; w < a.rows; w++)
        for (int u = 0; u < a.cols; u++)
            CKN_AT(a, w, u) = h.data[ckn_wrap(layer.stride * (w - p) - u, a.cols)];
    return a;
}

/* Row w is the tensor product of the rows w of a and b. */
static ckn_mat row_products(ckn_mat a, ckn_mat b)
{
    const ckn_mat out = ckn_mat_new(ctx, a.rows, a.cols * b.cols);
    for (int w = 0; w < out.rows; w++)
        for (int i = 0; i < out.cols; i++)
            CKN_AT(out, w, i) = CKN_AT(a, w, i / b.cols) * CKN_AT(b, w, i % b.cols);
    return out;
}

TEST(operators, moves_equal_their_definitions)
{
    for (int n = 1; n <= 5; n++) {
        const ckn_patch patch = ckn_patch_parse(ctx, "-1:0:7");
        const ckn_mat l = ckn_mat_new(ctx, n, n);
        const ckn_mat p = ckn_mat_new(ctx, 3 * n, n);
        const ckn_mat diag = ckn_mat_new(ctx, n * n, n);
        const ckn_mat diag2 = ckn_mat_new(ctx, n * n * n * n, n * n);
        for (int u = 0; u < n; u++) {
            CKN_AT(l, u, ckn_wrap(u - 2, n)) = CKN_AT(diag, u * n + u, u) = 1;
            for (int i = 0; i < 3; i++)
                CKN_AT(p, 3 * u + i, ckn_wrap(u + patch.offsets[i], n)) = 1;
            for (int v = 0; v < n; v++)
                CKN_AT(diag2, ((u * n + u) * n + v) * n + v, u * n + v) = 1;
        }
        check(ckn_op_shift(ctx, n, 2), l);
        check(ckn_op_patch(ctx, n, patch), p);
        check(ckn_op_diag(ctx, n, 2), diag);
        check(ckn_op_diag2(ctx, n), diag2);
        check(ckn_op_sum(ctx, ckn_op_shift(ctx, n, 2), -3, ckn_op_shift(ctx, n, 0)),
              ckn_mat_sum(ctx, l, -3, ckn_mat_identity(ctx, n)));
    }
}

TEST(operators, poolings_and_interactions_equal_their_definitions)
{
    for (int i = 0; i < cases(60); i++) {
        const ckn_layer layer =
            ckn_arch_layer(random_arch((ckn_family){.lengths = {1, 9}, .depths = {1, 1}}), 0);
        const ckn_op *pool = ckn_layer_pool(ctx, layer);
        const ckn_mat a = shifted_pool(layer, 0);
        const int pq[] = {ckn_rng_int(rng, -3, 3), 1};
        check(pool, a);
        check(ckn_op_pinv(ctx, ckn_op_pinv(ctx, pool)), a);
        check(ckn_op_tensor(ctx, pool, ckn_op_patch(ctx, 2, layer.patch)),
              ckn_mat_kronecker(ctx, a, ckn_op_dense(ctx, ckn_op_patch(ctx, 2, layer.patch))));
        const ckn_mat e = ckn_mat_transpose(
            ctx, row_products(shifted_pool(layer, pq[0]), shifted_pool(layer, pq[1])));
        check(ckn_op_interaction(ctx, pool, 2, pq), e);
        const ckn_mat spectrum =
            ckn_interaction_spectrum(ctx, layer.pool, layer.length, layer.stride);
        double energy = 0;
        for (int j = 0; j < e.cols; j++)
            energy += pow(100, CKN_AT(spectrum, ckn_distance(j, 0, e.cols), 0));
        NEAR(energy, ckn_mat_dot(e, e), 1e-12);
        NEAR(pow(10, CKN_AT(spectrum, 0, 0)), ckn_operator_norm(ctx, e), 1e-12);
    }
}

TEST(operators, nested_interaction_equals_its_definition)
{
    const ckn_arch *arch = arch_of(4, "pool=taps:1:2:4 pool=taps:3:1,stride=2 pool=taps:1:-2");
    const int alpha[] = {1, 0, -1, 0, 2, 1};
    const ckn_op *pools[3];
    ckn_mat halves[2];
    for (int l = 0; l < 3; l++)
        pools[l] = ckn_layer_pool(ctx, arch->layers[l]);
    for (int i = 0; i < 2; i++)
        halves[i] = ckn_mul(ctx, shifted_pool(arch->layers[1], alpha[3 * i]),
                            row_products(shifted_pool(arch->layers[0], alpha[3 * i + 1]),
                                         shifted_pool(arch->layers[0], alpha[3 * i + 2])));
    check(ckn_op_nested_interaction(ctx, pools, alpha),
          ckn_mat_transpose(ctx, ckn_mul(ctx, shifted_pool(arch->layers[2], 0),
                                         row_products(halves[0], halves[1]))));
}

static ckn_mat taps(const char *filter, int n)
{
    return ckn_filter_values(ctx, ckn_filter_parse(ctx, filter), n);
}

TEST(operators, filters_have_their_taps)
{
    const double tail = exp(-1) / (1 + 2 * exp(-1));
    SAME(taps("box:2", 4), ROW(0.5, 0.5, 0, 0), 0);
    SAME(taps("taps:1:2:4", 5), ROW(2, 4, 0, 0, 1), 0);
    SAME(taps("taps:1:2:4:8", 3), ROW(2, 4, 9), 0);
    SAME(taps("global", 2), ROW(0.5, 0.5), 0);
    SAME(taps("ckn:1", 4), ROW(1 - 2 * tail, tail, 0, tail), 1e-15);
    SAME(taps("gauss:2", 5), taps("gauss:2:60", 5), 1e-15);
}

TEST(operators, symbols_equal_the_transform_and_prove_their_zeros)
{
    static const char *const filters[] = {"box:4",      "box:3",    "box:14", "gauss:0.2",
                                          "gauss:0.45", "gauss:30", "global", "taps:0.1:0.3:0.2"};
    for (int i = 0; i < CKN_LENGTH(filters); i++) {
        const ckn_symbol *symbol = ckn_filter_symbol(ctx, ckn_filter_parse(ctx, filters[i]), 12);
        const ckn_cmat direct = ckn_cmat_from(ctx, taps(filters[i], 12));
        ckn_fft_rows(ctx, direct, CKN_FORWARD, 1);
        for (int k = 0; k < 12; k++) {
            cr_assert(cabs(exp(symbol[k].log_size) * symbol[k].phase - direct.data[k]) < 1e-15,
                      "%s at %d", filters[i], k);
            const bool zero = cabs(direct.data[k]) < 1e-15 && !strstr(filters[i], "gauss");
            cr_assert(zero == (isinf(symbol[k].log_size) != 0), "%s at %d", filters[i], k);
        }
    }
    const ckn_symbol *near_zero =
        ckn_filter_symbol(ctx, ckn_filter_parse(ctx, "taps:1:4:6:4:1"), 65536);
    cr_assert(isinf(near_zero[32768].log_size) && isfinite(near_zero[32767].log_size) &&
              near_zero[32767].error >= 1);
}

TEST(operators, refuse_bad_input)
{
    REFUSED(ckn_filter_parse(ctx, "gauss:-1"), "positive");
    REFUSED(ckn_filter_parse(ctx, "taps:0:0"), "largest tap");
    REFUSED(ckn_patch_parse(ctx, "1:1"), "twice");
    REFUSED(ckn_op_compose(ctx, ckn_op_shift(ctx, 3, 1), ckn_op_shift(ctx, 4, 1)),
            "cannot be composed");
    REFUSED(ckn_op_apply(ctx, ckn_op_shift(ctx, 3, 1), ROW(1, 2)), "takes 3 values");
    REFUSED(ckn_op_pinv(ctx, ckn_op_pool(ctx, 64, ckn_filter_parse(ctx, "gauss:4:31"), 1)),
            "rounding hides");
    REFUSED(ckn_op_pinv(ctx, ckn_op_pool(ctx, 64, ckn_filter_parse(ctx, "gauss:20"), 1)),
            "overflows");
    REFUSED(ckn_op_diag(ctx, 65536, 2), "limit");
}
