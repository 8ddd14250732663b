/* A program as a user of this release wrote it. It is never edited: later libraries must run it. */
#include <cknlab/cknlab.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

static void print_norms(ckn_ctx *ctx)
{
    const char *const layers[] = {"patch=2,kernel=exp"};
    const ckn_arch *arch = ckn_arch_parse(ctx, 8, 1, layers);
    const ckn_alphabet *signs = ckn_alphabet_parse(ctx, "-1,1");
    const ckn_function *f = ckn_function_of_formula(ctx, signs, "x(u)*x(u+1)");
    const ckn_norm_options options = {.size = sizeof options, .digits = 20};

    const ckn_answer *answer = ckn_norm_solve(ctx, arch, f, &options);
    const ckn_spectrum *spectrum = ckn_spectrum_of(ctx, arch, signs, f, NULL);
    const ckn_learning_curve *curve = ckn_learning_curve_of(ctx, arch, f, NULL);
    if (!ckn_ok(ctx))
        return;

    printf("inside %d, certified %d, lower bound %d, by the window %d\n",
           answer->norm.membership == CKN_INSIDE, answer->certified,
           answer->bound == CKN_BOUND_LOWER, answer->route == CKN_ROUTE_WINDOW);
    printf("squared norm %.15s, complexity %.6g\n", answer->norm_squared_text,
           pow(10, answer->log10_complexity));
    printf("trace %.6g, largest eigenvalue %.6g, energy %.6g\n", pow(10, spectrum->log10_trace),
           pow(10, spectrum->eigenvalues[0]->log10_value), spectrum->energy);
    printf("%d numbers of examples, first error %.4g\n", curve->examples.cols,
           curve->predicted.data[0]);
}

static void print_result(ckn_ctx *ctx)
{
    const char *const layers[] = {"pool=dirac", "patch=3,kernel=power:2"};
    const ckn_norm_options options = {.size = sizeof options, .decomposition = true};
    const ckn_result *result = ckn_result_of_norm(
        ctx, ckn_arch_parse(ctx, 12, 2, layers),
        ckn_function_of_weight_formula(ctx, "mod(v-u,n)==1"), (ckn_mat){0}, &options);

    const ckn_array least = ckn_result_array(result);
    printf("decomposition %d by %d, JSON %d, figure %d\n", least.shape[0], least.shape[1],
           strstr(ckn_result_json(result), "\"norm_squared\"") != NULL,
           ckn_result_figure(ctx, result) != NULL);
}

static void print_fit(ckn_ctx *ctx)
{
    static const char TABLE[] =
        "id,a,b,kind\n1,2,0.5,up\n2,3,1.5,up\n3,-2,0.5,down\n4,-3,-1,down\n";
    ckn_file_write(ctx, "table.csv", (ckn_bytes){TABLE, sizeof TABLE - 1});
    const ckn_load_options options = {.size = sizeof options,
                                      .read = {.labels = CKN_LABELS_LAST},
                                      .drop = "id",
                                      .needs_labels = true};
    const ckn_loaded *table = ckn_dataset_load(ctx, "table.csv", &options);
    if (!table)
        return;

    const char *const layers[] = {"kernel=linear"};
    const ckn_model *fitted =
        ckn_fit(ctx, ckn_arch_parse(ctx, 2, 1, layers), table->data, (ckn_fit_options){0});
    const ckn_bytes saved = ckn_model_encode(ctx, ckn_model_remember(ctx, fitted, table->source));
    const ckn_model *model = ckn_model_decode(ctx, saved);
    const ckn_prediction prediction = ckn_predict(ctx, model, table->data);
    if (ckn_ok(ctx))
        printf("%d classes, last signal %s, accuracy %g\n", ckn_model_describe(model).classes,
               prediction.labels[3], prediction.score);
}

int main(void)
{
    ckn_ctx *ctx = ckn_ctx_new();
    print_norms(ctx);
    print_result(ctx);
    print_fit(ctx);

    const bool ok = ckn_ok(ctx);
    if (!ok)
        fprintf(stderr, "%s\n", ckn_ctx_message(ctx));
    ckn_ctx_free(ctx);
    return ok ? 0 : 1;
}
