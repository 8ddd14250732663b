/* What a binding relies on: listeners, cancellation, threads, guarded inputs and kept memory. */
#include "support.h"

#include <pthread.h>

static const char *const DEEP = "patch=3,kernel=exp,pool=ckn:1,stride=2 patch=2,kernel=exp";

typedef struct {
    ckn_listener base;
    ckn_ctx *cancel; /* at the first report, unless it is NULL */
    int notes, reports;

    pthread_t thread;
} witness;

static void hear_note(ckn_listener *self, const char *text)
{
    ((witness *)self)->notes += text[0] != '\0';
}

static void hear_progress(ckn_listener *self, const char *task, double fraction)
{
    witness *heard = (witness *)self;
    cr_assert(task[0] && fraction >= 0 && fraction <= 1);
    cr_assert(pthread_equal(heard->thread, pthread_self()));
    heard->reports++;

    if (heard->cancel)
        ckn_ctx_cancel(heard->cancel);
}

static witness witness_new(ckn_ctx *cancel)
{
    return (witness){{hear_note, hear_progress}, cancel, .thread = pthread_self()};
}

static const ckn_function *on_signs(ckn_ctx *c, const char *formula)
{
    return ckn_function_of_formula(c, ckn_alphabet_parse(c, "-1,1"), formula);
}

TEST(binding, listeners_hear_notes_and_progress_on_the_calling_thread)
{
    witness heard = witness_new(NULL);
    ckn_ctx_listen(ctx, &heard.base);
    ckn_ctx_set_threads(ctx, 2);
    ckn_gram(ctx, arch_of(16, DEEP), CKN_GRAM_KERNEL, random_signals(200, 16, 1), NULL);
    cr_assert(heard.reports > 0 && heard.notes == 0);

    const ckn_signals twice = ckn_mat_signals(ckn_mat_reshape(ROW(1, 2, 1, 2), 2, 2), 2);
    const ckn_model *model = ckn_fit_values(ctx, arch_of(2, "kernel=linear"), twice, ROW(0, 1),
                                            (ckn_fit_options){.fixed_lambda = true});
    cr_assert(ckn_model_describe(model).near_singular && heard.notes == 1);
    ckn_ctx_listen(ctx, NULL);
}

static void long_gram(void)
{
    ckn_gram(ctx, arch_of(512, DEEP), CKN_GRAM_KERNEL, random_signals(4000, 512, 1), NULL);
}

static void long_norm(void)
{
    ckn_norm_solve(ctx, arch_of(60000, DEEP), on_signs(ctx, "x(0)*x(1)"), NULL);
}

static void long_precise_norm(void)
{
    const ckn_norm_options options = {.digits = 3000};
    ckn_norm_solve(ctx, arch_of(256, "pool=gauss:2 patch=17,kernel=power:2"),
                   ckn_function_of_weight_formula(ctx, "u*v"), &options);
}

static void long_sampling(void)
{
    const ckn_norm_options options = {.samples = 4000};
    ckn_norm_solve(ctx, arch_of(256, DEEP), on_signs(ctx, "x(u)"), &options);
}

static void long_learning_curve(void)
{
    const ckn_learning_options options = {.repeats = 10000};
    ckn_learning_curve_of(ctx, arch_of(16, DEEP), on_signs(ctx, "x(u)"), &options);
}

static void long_verification(void)
{
    ckn_verify_showing(ctx, ckn_claim_find(ctx, "prop2"), (ckn_verify_options){.trials = 100000},
                       NULL);
}

/* Each of these would take minutes or hours. */
TEST(binding, a_listener_stops_any_long_call)
{
    void (*const calls[])(void) = {long_gram,     long_norm,           long_precise_norm,
                                   long_sampling, long_learning_curve, long_verification};
    ckn_ctx_set_threads(ctx, 2);
    for (int i = 0; i < CKN_LENGTH(calls); i++) {
        witness heard = witness_new(ctx);
        const ckn_scope scope = ckn_scope_begin(ctx);
        ckn_ctx_listen(ctx, &heard.base);
        calls[i]();
        cr_assert(ckn_ctx_status(ctx) == CKN_ERR_CANCELLED, "%d: %s", i, ckn_ctx_message(ctx));
        cr_assert(heard.reports <= 2, "%d went on for %d reports", i, heard.reports);

        ckn_ctx_listen(ctx, NULL);
        ckn_ctx_clear(ctx);
        ckn_scope_end(ctx, scope);
        cr_assert(ckn_mat_new(ctx, 1, 1).data);
    }
}

typedef struct {
    int length;
    double results[3];
} job;

static void *do_job(void *argument)
{
    job *work = argument;
    ckn_ctx *c = ckn_ctx_new();
    const ckn_arch *arch = ckn_arch_from_line(c, work->length, DEEP);
    const ckn_norm_options precise = {.digits = 20};
    const ckn_answer *plain = ckn_norm_solve(c, arch, on_signs(c, "x(0)*x(2)"), NULL);
    const ckn_answer *balls = ckn_norm_solve(c, ckn_arch_from_line(c, work->length, "pool=gauss:3"),
                                             ckn_function_of_weight_formula(c, "sin(u)"), &precise);
    const ckn_mat x = ckn_mat_random(c, ckn_rng_new(c, 1), 20, work->length, 1);
    const ckn_mat gram = ckn_gram(c, arch, CKN_GRAM_KERNEL, ckn_mat_signals(x, x.cols), NULL);
    if (ckn_ok(c))
        *work = (job){
            work->length,
            {plain->norm.log10_norm_squared, balls->norm.log10_norm_squared, ckn_mat_norm(gram)}};
    ckn_ctx_free(c);
    return NULL;
}

TEST(binding, contexts_on_several_threads_do_not_disturb_each_other)
{
    enum { THREADS = 4 };
    job together[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        together[i] = (job){.length = 10 + 2 * i};
        cr_assert(pthread_create(&threads[i], NULL, do_job, &together[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++)
        cr_assert(pthread_join(threads[i], NULL) == 0);

    for (int i = 0; i < THREADS; i++) {
        job alone = {.length = together[i].length};
        do_job(&alone);
        cr_assert(alone.results[0] > 0);
        SAME(((ckn_mat){1, 3, together[i].results}), ((ckn_mat){1, 3, alone.results}), 1e-12);
    }
}

TEST(binding, sizes_without_data_are_refused)
{
    const ckn_mat hollow = {4, 4, NULL};
    const ckn_signals hollow_signals = {4, 4, 1, NULL};
    const ckn_arch *arch = arch_of(4, "patch=2,kernel=power:2");
    const ckn_op *shift = ckn_op_shift(ctx, 4, 1);
    REFUSED(ckn_mat_transpose(ctx, hollow), "");
    REFUSED(ckn_mat_eigenvalues(ctx, hollow), "");
    REFUSED(ckn_mat_eigen(ctx, hollow), "");
    REFUSED(ckn_op_matrix(ctx, hollow), "");
    REFUSED(ckn_op_apply(ctx, shift, hollow), "");
    REFUSED(ckn_op_apply_each(ctx, shift, hollow_signals), "");
    REFUSED(ckn_op_deform(ctx, hollow, CKN_INTERPOLATED), "");
    REFUSED(ckn_op_warp(ctx, hollow), "");
    REFUSED(ckn_warp_gram(ctx, hollow, hollow, hollow, hollow), "");
    REFUSED(ckn_kernel_features(ctx, ckn_kernel_parse(ctx, "linear"), hollow), "");
    REFUSED(ckn_gram(ctx, arch, CKN_GRAM_KERNEL, hollow_signals, NULL), "");
    REFUSED(ckn_feature_map(ctx, arch, hollow_signals), "");
    REFUSED(ckn_signals_enumerate(ctx, 2, hollow), "");
    REFUSED(ckn_alphabet_new(ctx, hollow), "");
    REFUSED(ckn_formula_on_signals(ctx, "x(0)", hollow_signals), "");
    REFUSED(answer_for_weights(ctx, arch_of(16, "pool=dirac"), hollow), "");
    REFUSED(answer_for_values(ctx, arch, ROW(-1, 1), hollow), "");
    REFUSED(ckn_model_decode(ctx, (ckn_bytes){NULL, 100}), "");
    REFUSED(ckn_file_write(ctx, scratch("file"), (ckn_bytes){NULL, 100}), "");

    const ckn_dataset unnamed = {random_signals(2, 4, 1), (const char *[]){"a", NULL}, 0};
    REFUSED(ckn_fit(ctx, arch, unnamed, (ckn_fit_options){0}), "label");
}

TEST(binding, a_tensor_product_with_an_empty_operator_is_empty_or_refused)
{
    const ckn_op *empty = ckn_op_matrix(ctx, ckn_mat_new(ctx, 2, 0));
    const ckn_mat dense = ckn_op_dense(ctx, ckn_op_tensor(ctx, empty, ckn_op_shift(ctx, 3, 1)));
    cr_assert(dense.cols == 0 && (ckn_ok(ctx) || ckn_ctx_status(ctx) == CKN_ERR_INPUT));
    ckn_ctx_clear(ctx);
}

TEST(binding, builds_architectures_from_values_and_solves_systems)
{
    const ckn_arch *parsed = arch_of(8, DEEP);
    const ckn_layer layers[] = {ckn_arch_layer(parsed, 0),
                                ckn_layer_parse(ctx, "patch=2,kernel=exp")};
    cr_assert_str_eq(line_of(ckn_arch_new(ctx, 8, 2, layers)), line_of(parsed));
    REFUSED(ckn_arch_new(ctx, 7, 2, layers), "does not divide");
    cr_assert_str_eq(ckn_version(), CKN_VERSION);

    const ckn_mat a = ckn_mat_reshape(ROW(2, 1, 1, 2), 2, 2);
    const ckn_eigen eigen = ckn_mat_eigen(ctx, a);
    SAME(eigen.values, ROW(3, 1), 1e-15);
    NEAR(CKN_AT(eigen.vectors, 0, 0) * CKN_AT(eigen.vectors, 0, 1), 0.5, 1e-15);
}

TEST(binding, a_model_outlives_the_architecture_that_it_was_given)
{
    const ckn_signals x = random_signals(6, 8, 1);
    ckn_ctx *other = ckn_ctx_new();
    const ckn_model *model =
        ckn_fit_values(ctx, ckn_arch_from_line(other, 8, DEEP), x, ROW(1, 2, 3, 4, 5, 6),
                       (ckn_fit_options){.fixed_lambda = true});
    ckn_ctx_free(other);
    SAME(ckn_mat_as_row(ckn_predict(ctx, model, (ckn_dataset){.signals = x}).outputs),
         ROW(1, 2, 3, 4, 5, 6), 1e-8);
}
