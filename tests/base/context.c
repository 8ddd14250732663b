#include "support.h"
#include "warp/warping.h"

#include "io/reader.h"
#include "plot/figure.h"

TEST(context, keeps_the_first_error_and_passes_it_through)
{
    const ckn_op *bad = ckn_op_pool(ctx, 7, ckn_filter_parse(ctx, "box:2"), 2);
    const ckn_mat dense = ckn_op_dense(ctx, ckn_op_pinv(ctx, ckn_op_tensor(ctx, bad, bad)));
    cr_assert(!dense.data && ckn_ctx_status(ctx) == CKN_ERR_INPUT);
    REFUSED(ckn_filter_parse(ctx, "nonsense"), "does not divide");
}

TEST(context, scopes_give_memory_back)
{
    ckn_ctx_limit_memory(ctx, 1e6);
    for (int i = 0; i < 10; i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        cr_assert(ckn_mat_new(ctx, 300, 300).data);
        ckn_scope_end(ctx, scope);
    }
    REFUSED(ckn_mat_new(ctx, 400, 400), "memory");
    REFUSED(ckn_mat_new(ctx, 70000, 70000), "limit");
}

static void use_norms(ckn_ctx *c)
{
    const ckn_arch *arch =
        ckn_arch_from_line(c, 4, "pool=gauss:1 patch=2,kernel=power:2,pool=box:2,stride=2");
    const ckn_mat signs = ROW(-1, 1);
    answer_for_weights(c, arch, ckn_formula_on_grid(c, "u*v", 4, 2));
    answer_for_values(c, arch, signs,
                      ckn_formula_on_signals(c, "x(0)*x(1)", ckn_signals_enumerate(c, 4, signs)));
}

static void use_windows(ckn_ctx *c)
{
    const ckn_arch *arch = ckn_arch_from_line(c, 6, "pool=box:2,stride=2 patch=2,kernel=poly:2");
    const ckn_alphabet *signs = ckn_alphabet_parse(c, "-1,1");
    const ckn_function *f = ckn_function_of_formula(c, signs, "max(x(u+j) for j in 0..1)");
    ckn_function *tables = ckn_function_new(c, signs);
    ckn_function_add(c, tables, 1, (const int[]){0}, ROW(1, 2));
    ckn_norm_solve(c, arch, tables, &(ckn_norm_options){.curve = true});
    ckn_spectrum_of(c, arch, signs, f, NULL);
    ckn_learning_curve_of(
        c, ckn_arch_from_line(c, 2, "patch=2,kernel=exp"), f,
        &(ckn_learning_options){.count = 1, .examples = (const int[]){2}, .repeats = 1});
}

static void use_balls(ckn_ctx *c)
{
    const ckn_norm_options all = {.digits = 9, .decomposition = true, .curve = true};
    const ckn_arch *arch = ckn_arch_from_line(c, 4, "pool=gauss:1 patch=2,kernel=power:2,stride=2");
    ckn_norm_solve(c, arch, ckn_function_of_weight_formula(c, "cos(u*v)>0"), &all);
    ckn_norm_solve(c, ckn_arch_from_line(c, 3, "patch=2,kernel=exp,pool=box:2"),
                   ckn_function_of_formula(c, ckn_alphabet_parse(c, "normal:2"), "x(u)"), &all);
}

static void use_learning(ckn_ctx *c)
{
    const ckn_dataset data = ckn_dataset_motifs(c, ckn_rng_new(c, 1), 6, 24);
    const ckn_arch *arch =
        ckn_arch_from_line(c, 24, "patch=2,kernel=exp,stride=6 patch=2,kernel=power:2,stride=4");
    for (int size = 0; size <= 2; size += 2) {
        const ckn_fit_options options = {
            .whiten = true, .difference = true, .invariance = 1, .nystrom = {size, size}};
        const ckn_model *model =
            ckn_model_decode(c, ckn_model_encode(c, ckn_fit(c, arch, data, options)));
        ckn_predict(c, model, data);
        ckn_explain(c, model);
    }
}

static void use_warping(ckn_ctx *c)
{
    const ckn_arch *arch = ckn_arch_from_line(c, 3, "patch=2,kernel=relu,pool=box:2 kernel=poly:2");
    const ckn_signals x = ckn_mat_signals(ROW(1, 2, -1), 3);
    const ckn_op *move = ckn_op_deform(c, ROW(0.5, 0, 1), CKN_INTERPOLATED);
    const ckn_representers z = ckn_representers_move(c, x, move, 1);
    ckn_gram_warped(c, arch, CKN_GRAM_KERNEL, z, x, NULL);
    ckn_stability_of(c, arch, z, ckn_signal(x, 0), move);
    const ckn_rff net = {ROW(1, 2), ckn_mat_identity(c, 2)};
    ckn_rff_train(c, net, (ckn_rff_task){ROW(1, 0), ROW(0, 1), ROW(1, 1), ROW(0, 2), 0.1}, 1);
}

static void use_files(ckn_ctx *c)
{
    static const char *const texts[] = {
        "label;a;b\nx;1,5;2\ny;3;4\n", "0,1.5,2.5\n1,0.5,4.5\n",
        "@classLabel true a\n@data\n1,2:3,4:a\n",
        "@attribute r relational\n@end r\n@attribute c {a}\n@data\n'1,2\\n3,4',a\n"};
    const ckn_load_options options = {.labels = CKN_LABELS_EXPECTED, .resample = 3};
    for (int i = 0; i < CKN_LENGTH(texts); i++) {
        ckn_reader reader = ckn_reader_new(c, "text", options);
        ckn_reader_run(&reader, (ckn_bytes){texts[i], strlen(texts[i])});
        ckn_reader again = ckn_reader_new(
            c, "text", (ckn_load_options){.labels = CKN_LABELS_LIKELY, .like = &reader.source});
        ckn_reader_run(&again, (ckn_bytes){texts[i], strlen(texts[i])});
    }
    ckn_figure *figure = ckn_figure_new(c);
    ckn_figure_panel(figure, (ckn_axes){.y_scale = CKN_LOGARITHMIC});
    ckn_figure_series(figure, "a", CKN_LINES, ROW(1, 2));
    ckn_figure_script(c, figure, CKN_SVG, "a.svg");
}

TEST(context, survives_the_failure_of_any_allocation)
{
    void (*const uses[])(ckn_ctx *) = {use_norms,    use_windows, use_balls,
                                       use_learning, use_warping, use_files};
    for (int i = 0; i < CKN_LENGTH(uses); i++)
        cr_assert(starve(uses[i], 1) > 20);
}

static const ckn_claim *starved_claim;

static void use_claim(ckn_ctx *c)
{
    ckn_verify_showing(c, starved_claim, (ckn_verify_options){.trials = 1}, NULL);
}

TEST(context, claims_survive_failed_allocations)
{
    for (int i = 0; (starved_claim = ckn_claim_at(i)) != NULL; i++) {
        const long allocations = starve(use_claim, 997);
        cr_assert(starve(use_claim, allocations / cases(12) + 1) > 0);
    }
}
