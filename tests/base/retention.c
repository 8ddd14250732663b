/* A public call keeps its result, and none of its work. */
#include "function/function.h"
#include "support.h"
#include "warp/warping.h"

/* For the structs, texts and bookkeeping around a result. */
enum { SLACK = 4096 };

static double held_before;

static void check_kept(double doubles, const char *call)
{
    const double kept = ckn_bytes_held(ctx) - held_before;
    cr_assert(ckn_ok(ctx), "%s: %s", call, ckn_ctx_message(ctx));
    cr_expect(kept <= doubles * sizeof(double) + SLACK, "%s keeps %.0f bytes", call, kept);
}

/* The call may keep so many doubles. */
#define KEEPS(doubles, call)                                                                       \
    (held_before = ckn_bytes_held(ctx), (void)(call), check_kept(doubles, #call))

TEST(retention, of_matrices_and_operators)
{
    enum { N = 40 };
    const ckn_mat a = ckn_mat_random(ctx, rng, N, N, 1);
    const ckn_mat symmetric = ckn_mul_nt(ctx, a, a);
    KEEPS(N * N, ckn_mat_transpose(ctx, a));
    KEEPS(N, ckn_mat_eigenvalues(ctx, symmetric));
    KEEPS(N * N + N, ckn_mat_eigen(ctx, symmetric));

    const ckn_filter *filter = ckn_filter_parse(ctx, "gauss:1");
    const ckn_op *pool = ckn_op_pool(ctx, N, filter, 2);
    const ckn_op *e = ckn_op_interaction(ctx, pool, 2, (const int[]){0, 1});
    const ckn_signals x = ckn_mat_signals(a, N);
    KEEPS(1000, ckn_filter_values(ctx, filter, 1000));
    KEEPS(3 * 1000, ckn_filter_spectrum(ctx, filter, 1000));
    KEEPS(3 * 1000, ckn_interaction_spectrum(ctx, filter, 1000, 1));
    KEEPS(N * N * N / 2.0, ckn_op_dense(ctx, e));
    KEEPS(N * N * N / 2.0, ckn_op_pinv(ctx, e));
    KEEPS(N * N / 2.0, ckn_op_apply(ctx, pool, a));
    KEEPS(N * N / 2.0, ckn_op_apply_each(ctx, pool, x));
    KEEPS(N * 30, ckn_signals_resample(ctx, x, 30));
    KEEPS(N * N, ckn_signals_difference(ctx, x));
    KEEPS(N * N, ckn_formula_on_grid(ctx, "sum(sin(u*j+v) for j in 0..3)", N, 2));
    KEEPS(N, ckn_formula_on_signals(ctx, "x(u)*x(u+1)", x));
}

TEST(retention, of_kernels_and_warping)
{
    enum { COUNT = 100, N = 8 };
    const ckn_arch *arch = arch_of(N, "patch=2,kernel=power:2,pool=box:2 patch=2,pool=box:2");
    const ckn_signals x = random_signals(COUNT, N, 1);
    const ckn_op *move = ckn_op_shift(ctx, N, 1);
    const ckn_representers z = ckn_representers_move(ctx, x, move, 1);
    const ckn_mat k = ckn_gram(ctx, arch, CKN_GRAM_KERNEL, x, NULL);
    const ckn_kernel *kernel = ckn_kernel_parse(ctx, "exp");
    KEEPS(COUNT * COUNT, ckn_gram(ctx, arch, CKN_GRAM_KERNEL, x, NULL));
    KEEPS(COUNT * COUNT, ckn_gram_warped(ctx, arch, CKN_GRAM_KERNEL, z, x, NULL));
    KEEPS(COUNT * COUNT, ckn_gram_invariant(ctx, arch, CKN_GRAM_KERNEL, 1, x, NULL));
    KEEPS(COUNT * COUNT, ckn_warp_gram(ctx, k, k, k, k));
    KEEPS(COUNT * N * 8, ckn_feature_map(ctx, arch, x));
    KEEPS(COUNT * N * 8, ckn_warped_feature_map(ctx, arch, z, x));
    KEEPS(COUNT * N * 2, ckn_representers_move(ctx, x, move, 1));
    KEEPS(0, ckn_warp_commutator(ctx, ckn_signals_mat(x), move));
    KEEPS(0, ckn_stability_of(ctx, arch, z, ckn_signal(x, 0), move));
    KEEPS(3 * 50, ckn_kernel_spectrum(ctx, kernel, 3, 50));
    KEEPS(0, ckn_verify_showing(ctx, ckn_claim_find(ctx, "prop2"),
                                (ckn_verify_options){.trials = 3}, NULL));
}

TEST(retention, of_norms_and_spectra)
{
    enum { N = 64, ROWS = 3 * N };
    const ckn_arch *pairs = arch_of(N, "pool=gauss:1 patch=3,kernel=power:2");
    const ckn_arch *local = arch_of(N, "patch=4,kernel=exp,pool=box:3");
    const ckn_arch *small = arch_of(8, "patch=3,kernel=exp");
    const ckn_mat weights = ckn_formula_on_grid(ctx, "u==v", N, 2);
    const ckn_mat values = ckn_mat_random(ctx, rng, 1, 256, 1);
    const ckn_alphabet *signs = ckn_alphabet_parse(ctx, "-1,1");
    const ckn_function *f = ckn_function_of_formula(ctx, signs, "tanh(x(u)+x(u+1)*x(u+2))");
    const ckn_norm_options precise = {.digits = 30};
    const ckn_learning_options fits = {.count = 1, .examples = (const int[]){20}, .repeats = 1};
    KEEPS(ROWS, ckn_norm_solve(ctx, pairs, ckn_function_of_weights(ctx, weights), NULL));
    const ckn_function *table =
        ckn_function_of_values(ctx, ROW(-1, 1), ckn_arch_length(small), values);
    KEEPS(0, ckn_norm_solve(ctx, small, table, NULL));
    KEEPS(ROWS, ckn_norm_solve(ctx, local, f, NULL));
    KEEPS(ROWS, ckn_norm_solve(ctx, local, f, &precise));
    KEEPS(0, ckn_learning_curve_of(ctx, local, f, &fits));

    const int eigenvalues = 8 * (N / 2 + 1) + 1;
    KEEPS(eigenvalues * (1.0 + (double)sizeof(ckn_eigenvalue) / sizeof(double)),
          ckn_spectrum_of(ctx, local, signs, f, NULL));
}

TEST(retention, of_models_and_files)
{
    enum { COUNT = 120, N = 24, DATA = COUNT * N, CLASSES = 3 };
    const ckn_dataset data = ckn_dataset_motifs(ctx, rng, COUNT, N);
    const ckn_arch *arch = arch_of(N, "patch=2,kernel=exp,stride=6 patch=2,kernel=power:2");
    const ckn_model *model = ckn_fit(ctx, arch, data, (ckn_fit_options){0});
    const ckn_bytes file = ckn_model_encode(ctx, model);
    KEEPS(2 * DATA + COUNT * CLASSES, ckn_fit(ctx, arch, data, (ckn_fit_options){.whiten = true}));
    KEEPS(4 * DATA, ckn_fit(ctx, arch, data, (ckn_fit_options){.invariance = 1}));
    KEEPS(DATA, ckn_fit(ctx, arch, data, (ckn_fit_options){.nystrom = {4, 8}}));
    KEEPS(COUNT * (CLASSES + 1), ckn_predict(ctx, model, data));
    KEEPS(N * N, ckn_explain(ctx, model));
    KEEPS((double)file.size / sizeof(double), ckn_model_encode(ctx, model));
    KEEPS(DATA + COUNT * CLASSES, ckn_model_decode(ctx, file));

    const char *path = scratch("signals.csv");
    const ckn_array array = {.axes = 2, .shape = {COUNT, N}, .data = data.signals.data};
    KEEPS(0, ckn_array_write(ctx, path, array));
    KEEPS(2 * DATA, ckn_array_read(ctx, path));
    KEEPS(DATA, ckn_dataset_load(ctx, path, &(ckn_load_options){.labels = CKN_LABELS_NONE}));
}
