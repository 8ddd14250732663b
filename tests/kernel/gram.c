#include "support.h"

#include "kernel/band/runner.h"

extern const ckn_band_engine eight_lanes;

static void check_engines(const ckn_arch *arch, ckn_gram_kind kind, ckn_signals x,
                          const ckn_signals *y, ckn_mat expected)
{
    for (int e = -1; e < 0 || ckn_band_engine_at(e); e++) {
        const ckn_band_engine *engine = e < 0 ? &eight_lanes : ckn_band_engine_at(e);
        const double gap = ckn_mat_gap(ckn_gram_on(ctx, engine, arch, kind, x, y), expected);
        cr_assert(gap <= (kind == CKN_GRAM_TANGENT ? 1e-8 : 1e-12), "%s on %s, n = %d: %g %s",
                  engine->name, line_of(arch), x.length, gap, ckn_ctx_message(ctx));
    }
}

TEST(gram, matches_the_reference)
{
    const json_t *all = load_json("kernels.json");
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *entry = json_array_get(all, i);
        const json_t *signals = json_object_get(entry, "signals");
        const int count = (int)json_array_size(signals);
        const int n = (int)json_array_size(json_array_get(signals, 0));
        const ckn_mat values = numbers_of(signals);
        const ckn_signals x = {count, n, values.cols / count / n, values.data};
        const ckn_gram_kind kind =
            json_is_true(json_object_get(entry, "ntk")) ? CKN_GRAM_TANGENT : CKN_GRAM_KERNEL;
        const ckn_mat expected =
            ckn_mat_reshape(numbers_of(json_object_get(entry, "gram")), count, count);
        SAME(ckn_gram_plain(ctx, arch_from_json(n, entry), kind, x, NULL), expected,
             kind == CKN_GRAM_TANGENT ? 1e-8 : 1e-12);
        check_engines(arch_from_json(n, entry), kind, x, NULL, expected);
    }
}

TEST(gram, every_engine_matches_the_plain_recursion)
{
    static const char patches[] = "1 2 3 3 4 5 9 0:2 -3:0:7";
    for (int i = 0; i < cases(240); i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_gram_kind kind = i % 4 ? CKN_GRAM_KERNEL : CKN_GRAM_TANGENT;
        const char *kernels = kind == CKN_GRAM_TANGENT ? "relu" : NULL;
        const ckn_arch *arch = random_arch(
            (ckn_family){.lengths = {1, 48},
                         .depths = {1, 3},
                         .kernels = {kernels, kernels, kernels},
                         .patches = {patches, patches},
                         .filters = i % 3 ? NULL : "box:5 ckn:2 ckn:5 gauss:0.3 gauss:1.2 box:4"});
        const int channels = ckn_rng_int(rng, 1, 2);
        const ckn_signals x = random_signals(3, ckn_arch_length(arch), channels);
        const ckn_signals y = random_signals(i % 5 ? 2 : 9, x.length, channels);
        check_engines(arch, kind, x, i % 2 ? &y : NULL,
                      ckn_gram_plain(ctx, arch, kind, x, i % 2 ? &y : NULL));
        ckn_scope_end(ctx, scope);
    }
}

TEST(gram, is_right_on_zeros_opposites_and_extreme_amplitudes)
{
    static const char *const kernels[] = {"exp:0.6",      "exp:0.05", "poly:3",
                                          "series:1:0:2", "relu",     "relu"};
    enum { N = 20 };
    const ckn_mat rows = ckn_mat_new(ctx, 4, N);
    ckn_mat_put(ctx, rows, 0, 0, ckn_mat_random(ctx, rng, 1, N, 1));
    ckn_mat_put(ctx, rows, 1, 0, ckn_mat_scaled(ctx, -1, ckn_mat_rows(rows, 0, 1)));
    CKN_AT(rows, 2, 7) = 3;
    for (int k = 0; k < CKN_LENGTH(kernels); k++) {
        const ckn_gram_kind kind =
            k + 1 == CKN_LENGTH(kernels) ? CKN_GRAM_TANGENT : CKN_GRAM_KERNEL;
        const char *layer = ckn_format(ctx, "patch=3,kernel=%s,pool=box:5,stride=2", kernels[k]);
        const ckn_arch *arch = arch_of(N, ckn_format(ctx, "%s %s", layer, layer));
        const ckn_mat expected = ckn_gram_plain(ctx, arch, kind, ckn_mat_signals(rows, N), NULL);
        cr_assert(CKN_AT(expected, 3, 3) == 0 && CKN_AT(expected, 2, 2) > 0);
        for (int power = -100; power <= 100; power += 100)
            check_engines(arch, kind, ckn_mat_signals(ckn_mat_scaled(ctx, pow(10, power), rows), N),
                          NULL, ckn_mat_scaled(ctx, pow(100, power), expected));
    }
    /* The NTK of one layer is 2 |z|^2 along x, and 0 against -x. */
    const ckn_mat ntk = ckn_gram(ctx, arch_of(N, "patch=3,kernel=relu"), CKN_GRAM_TANGENT,
                                 ckn_mat_signals(rows, N), NULL);
    NEAR(CKN_AT(ntk, 0, 0), 6 * ckn_dot(rows.data, rows.data, N), 1e-14);
    cr_assert(fabs(CKN_AT(ntk, 0, 1)) < 1e-14);
}

TEST(gram, refuses_what_a_double_cannot_hold)
{
    const ckn_arch *arch = arch_of(2, "kernel=power:2");
    const ckn_signals huge = ckn_mat_signals(ROW(1e100, 0), 2);
    const ckn_signals tiny = ckn_mat_signals(ROW(1e-100, 0), 2);
    REFUSED(ckn_gram(ctx, arch, CKN_GRAM_KERNEL, huge, NULL), "overflow");
    REFUSED(ckn_gram(ctx, arch, CKN_GRAM_KERNEL, tiny, NULL), "underflow");
    SAME(ckn_gram(ctx, arch, CKN_GRAM_KERNEL, huge, &tiny), ROW(1), 1e-15);
    REFUSED(ckn_gram(ctx, arch, CKN_GRAM_TANGENT, huge, NULL), "relu");
    REFUSED(ckn_gram(ctx, arch, CKN_GRAM_KERNEL, ckn_mat_signals(ROW(1, NAN), 2), NULL), "NaN");
}

TEST(gram, does_not_depend_on_the_threads)
{
    const ckn_arch *arch = ckn_arch_default_for(ctx, 24, CKN_GRAM_KERNEL);
    const ckn_signals x = random_signals(70, 24, 1);
    ckn_ctx_set_threads(ctx, 1);
    const ckn_mat alone = ckn_gram(ctx, arch, CKN_GRAM_KERNEL, x, NULL);
    ckn_ctx_set_threads(ctx, 5);
    SAME(ckn_gram(ctx, arch, CKN_GRAM_KERNEL, x, NULL), alone, 0);
    SAME(ckn_mat_transpose(ctx, alone), alone, 0);
}

/* A signal that repeats has so many times the kernel of one period, on a circle too short to band.
 */
TEST(gram, takes_the_longest_signals_in_little_memory)
{
    enum { PERIOD = 16, N = CKN_MAX_LENGTH };
    const char *layers =
        "patch=3,kernel=exp,pool=box:5,stride=2 patch=3,kernel=exp,pool=box:5,stride=2";
    const ckn_signals x = random_signals(2, PERIOD, 1);
    const ckn_mat rows = ckn_mat_new(ctx, 2, N);
    for (int u = 0; u < N; u += PERIOD)
        ckn_mat_put(ctx, rows, 0, u, ckn_signals_mat(x));
    ckn_ctx_set_threads(ctx, 2);
    ckn_ctx_limit_memory(ctx, 1.5e8);
    SAME(ckn_gram(ctx, arch_of(N, layers), CKN_GRAM_KERNEL, ckn_mat_signals(rows, N), NULL),
         ckn_mat_scaled(ctx, (double)N / PERIOD,
                        ckn_gram_plain(ctx, arch_of(PERIOD, layers), CKN_GRAM_KERNEL, x, NULL)),
         1e-12);
}
