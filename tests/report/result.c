#include "support.h"

#include "report/report.h"

#include <math.h>

static const json_t *parsed(const ckn_result *result)
{
    json_t *json = json_loads(ckn_result_json(result), 0, NULL);
    cr_assert(json, "%s", ckn_ctx_message(ctx));
    return ckn_json_adopt(ctx, json);
}

static const ckn_result *norm_of_neighbours(ckn_ctx *c, const char *formula)
{
    const char *const layers[] = {"pool=dirac", "patch=3,kernel=power:2"};
    const ckn_norm_options options = {.decomposition = true};
    return ckn_result_of_norm(c, ckn_arch_parse(c, 12, 2, layers),
                              ckn_function_of_weight_formula(c, formula), (ckn_mat){0}, &options);
}

TEST(result, has_every_form_of_a_norm)
{
    const ckn_result *result = norm_of_neighbours(ctx, "mod(v-u,n)==1");
    NEAR(json_number_value(json_object_get(parsed(result), "norm_squared")), 3, 1e-12);
    cr_assert(strstr(ckn_result_text(result), "On real signals: in the RKHS, with squared norm 3"));

    const ckn_array f = ckn_result_array(result);
    NEAR(ckn_mat_norm((ckn_mat){f.shape[0], f.shape[1], f.data}), sqrt(3), 1e-12);

    ckn_ctx *other = ckn_ctx_new();
    const double held = ckn_bytes_held(ctx);
    cr_assert(ckn_result_figure(other, result)->count > 1);
    cr_assert(ckn_bytes_held(ctx) == held);
    ckn_ctx_free(other);
}

TEST(result, compares_numbers_as_numbers_and_words_as_words)
{
    const ckn_result *const norms[] = {norm_of_neighbours(ctx, "mod(v-u,n)==1"),
                                       norm_of_neighbours(ctx, "2*(mod(v-u,n)==1)")};
    const char *const labels[][2] = {{"1", "2"}, {"1", "twice"}};
    for (int i = 0; i < 2; i++) {
        const json_t *rows = json_object_get(
            parsed(ckn_result_of_comparison(ctx, "c", 2, labels[i], norms)), "rows");
        cr_assert(json_is_string(json_object_get(json_array_get(rows, 0), "c")) == (i == 1));
        NEAR(json_number_value(json_object_get(json_array_get(rows, 1), "squared norm")), 12,
             1e-12);
    }
}

TEST(result, refuses_what_is_missing_or_does_not_fit)
{
    const ckn_arch *arch = arch_of(4, "pool=box:2");
    const ckn_mat none = {0};
    const ckn_mat tau = ROW(0, 0, 0, 0);
    const ckn_verify_options once = {.trials = 1};
    const char *const ids[] = {"prop2", NULL};
    REFUSED(ckn_result_of_norm(ctx, arch, NULL, none, NULL), "missing");
    REFUSED(ckn_result_of_layer_spectra(ctx, NULL, CKN_SPECTRUM_FILTER, 0, 0), "missing");
    REFUSED(ckn_result_of_layer_spectra(ctx, arch, (ckn_spectrum_kind)3, 0, 0), "kind 3");
    REFUSED(ckn_result_of_gram_spectrum(ctx, arch, tau), "square");
    REFUSED(ckn_result_of_responses(ctx, arch, 0, 0, 1, NULL), "no Dirac");
    REFUSED(ckn_result_of_stability(ctx, arch, none, ROW(0), CKN_ROUNDED, none, 1), "1 values");
    REFUSED(ckn_result_of_stability(ctx, arch, none, tau, CKN_ROUNDED, ROW(0), 1), "1 values");
    REFUSED(ckn_result_of_stability(ctx, arch, tau, tau, CKN_ROUNDED, none, 1), "length 1");
    REFUSED(ckn_result_of_claims(ctx, 1, NULL, once), "missing");
    REFUSED(ckn_result_of_claims(ctx, 2, ids, once), "claim");
    REFUSED(ckn_result_of_comparison(ctx, "c", 1, ids, (const ckn_result *[]){NULL}), "missing");
    REFUSED(ckn_result_figure(ctx, ckn_result_of_claims(ctx, 1, ids, once)), "no figure");
    REFUSED(ckn_result_figure(ctx, NULL), "missing");
    cr_assert_str_eq(ckn_result_text(NULL), "");
}

static ckn_dataset four_signals(void)
{
    static double samples[] = {1, 0, 0, 1, 2, 0, 0, 2};
    static const char *const labels[] = {"a", "b", "a", "b"};
    return (ckn_dataset){{4, 2, 1, samples}, labels, CKN_CLASSIFICATION};
}

TEST(result, describes_a_model_and_its_predictions)
{
    const ckn_dataset data = four_signals();
    const ckn_model *model = ckn_fit(ctx, arch_of(2, "pool=dirac"), data, (ckn_fit_options){0});
    const double norm = ckn_model_describe(model).norm_squared;

    const json_t *fit = parsed(ckn_result_of_fit(ctx, model, &data));
    cr_assert(json_number_value(json_object_get(fit, "test_accuracy")) == 1);
    cr_assert(json_number_value(json_object_get(fit, "norm_squared")) == norm);
    cr_assert(!json_object_get(parsed(ckn_result_of_fit(ctx, model, NULL)), "test_accuracy"));

    const ckn_result *prediction = ckn_result_of_prediction(ctx, model, data);
    cr_assert_str_eq(ckn_result_text(prediction), "a\nb\na\nb\n");
    cr_assert(!ckn_result_array(prediction).data);
    REFUSED(ckn_result_figure(ctx, prediction), "no figure");

    const ckn_array parts = ckn_result_array(ckn_result_of_explanation(ctx, model));
    NEAR(parts.data[2] + parts.data[5], norm, 1e-12);

    REFUSED(ckn_result_of_fit(ctx, NULL, NULL), "missing");
    REFUSED(ckn_result_of_fit(ctx, model, &(ckn_dataset){.signals = data.signals}), "no labels");
    REFUSED(ckn_result_of_prediction(ctx, NULL, data), "missing");
    REFUSED(ckn_result_of_explanation(ctx, NULL), "missing");
    REFUSED(ckn_result_of_features(ctx, NULL, data.signals), "missing");
}

TEST(result, is_drawn_to_bytes)
{
    const ckn_figure *figure = ckn_result_figure(ctx, norm_of_neighbours(ctx, "u==v"));
    cr_assert(memcmp(ckn_figure_draw(ctx, figure, "png").data, "\x89PNG", 4) == 0);
    cr_assert(strstr(ckn_figure_draw(ctx, figure, "svg").data, "</svg>"));
    REFUSED(ckn_figure_draw(ctx, figure, "tex"), "use png");
    REFUSED(ckn_figure_draw(ctx, NULL, "svg"), "empty");
}

static void use_results(ckn_ctx *c)
{
    static const int places[] = {1, 2};
    static const char *const labels[] = {"a", "b"};
    const ckn_arch *arch = ckn_arch_parse(c, 3, 1, (const char *const[]){"patch=2,kernel=exp"});
    const ckn_alphabet *signs = ckn_alphabet_parse(c, "-1,1");
    const ckn_function *f = ckn_function_of_formula(c, signs, "x(u)");
    const ckn_mat none = {0};
    const ckn_mat tau = ROW(0, 0.1, 0);
    const ckn_mat gram = ROW(2);
    const ckn_learning_options one_fit = {.count = 1, .examples = (const int[]){2}, .repeats = 1};

    const ckn_result *curve = ckn_result_of_learning_curve(c, arch, f, &one_fit);
    const ckn_result *const curves[] = {curve, curve};
    const ckn_result *const results[] = {
        ckn_result_of_comparison(c, "case", 2, labels, curves),
        ckn_result_of_norm(c, arch, f, none, NULL),
        ckn_result_of_spectrum(c, arch, signs, f, NULL),
        ckn_result_of_layer_spectra(c, arch, CKN_SPECTRUM_PATCH, 0, 3),
        ckn_result_of_gram_spectrum(c, arch, gram),
        ckn_result_of_responses(c, arch, 1, 0, 2, places)};
    for (int i = 0; i < CKN_LENGTH(results); i++)
        ckn_result_figure(c, results[i]);
    ckn_result_of_stability(c, arch, none, tau, CKN_INTERPOLATED, none, 1);
}

static void use_model_results(ckn_ctx *c)
{
    const ckn_dataset data = four_signals();
    const ckn_arch *arch = ckn_arch_parse(c, 2, 1, (const char *const[]){"kernel=power:2"});
    const ckn_model *model = ckn_fit(c, arch, data, (ckn_fit_options){0});
    ckn_result_of_fit(c, model, &data);
    ckn_result_of_prediction(c, model, data);
    ckn_result_figure(c, ckn_result_of_explanation(c, model));
    ckn_result_figure(c, ckn_result_of_features(c, arch, data.signals));
}

TEST(result, survives_the_failure_of_any_allocation)
{
    cr_assert(starve(use_results, 1) > 100);
    cr_assert(starve(use_model_results, 1) > 20);
}
