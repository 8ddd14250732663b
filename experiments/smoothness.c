/* A patch kernel penalises a function's high spherical harmonics. A neuron with a corner has many,
 * so each smaller error costs far more, and the more so the larger the patch. */
#include "experiments.h"

enum { N = 16, SMALLEST_PATCH = 2, LARGEST_PATCH = 5, DIGITS = 3 };
enum { PATCH, ERROR, NORM };
static const double LARGEST_ERROR = 0.55;
static const double SMALLEST_ERROR = 9e-4;
static const double TABULATED_ERROR = 0.02;

/* One neuron's mean over the positions. Softplus sees the cosine t between the patch and the
 * weights. Both have the odd part t / 2, which matters since relu lacks every other odd degree. */
static const char *neuron(ckn_ctx *ctx, int patch, bool smooth)
{
    const char *size = ckn_format(ctx, "norm(x(u..u+%d))", patch - 1);
    return smooth ? ckn_format(ctx, "%s*log(1+exp(3*x(u)/%s))/3/n", size, size) : "relu(x(u))/n";
}

static ckn_error_prices curve_of(ckn_ctx *ctx, const char *kernel, int patch, bool smooth)
{
    const ckn_norm_options options = {.curve = true};
    const ckn_arch *arch = layers(
        ctx, N, ckn_format(ctx, "patch=%d,kernel=%s,pool=global", patch, kernel), NULL, NULL);
    const ckn_function *f =
        ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, "real"), neuron(ctx, patch, smooth));
    const ckn_answer *answer = ckn_norm_solve(ctx, arch, f, &options);
    return answer ? answer->curve : (ckn_error_prices){0};
}

static void add_panel(ckn_ctx *ctx, experiment_output *out, const char *kernel, bool smooth)
{
    const char *name = smooth ? "softplus" : "ReLU";
    ckn_table *points = CKN_TABLE(ctx, "patch", "error", "squared norm");
    for (int patch = SMALLEST_PATCH; patch <= LARGEST_PATCH; patch++) {
        const ckn_error_prices curve = curve_of(ctx, kernel, patch, smooth);
        for (int i = 0; i < curve.count; i++) {
            const ckn_cell error = ckn_real(curve.items[i].error, DIGITS);
            ckn_cell norm = ckn_value_cell(curve.items[i].high, DIGITS);
            norm.caveats |= CKN_CAVEAT_ON_SPHERE;
            if (error.number <= LARGEST_ERROR && error.number >= SMALLEST_ERROR)
                CKN_PUT(points, ckn_whole(patch), error, norm);
            if (fabs(error.number / TABULATED_ERROR - 1) < 0.1)
                CKN_PUT(out->table, ckn_word(kernel), ckn_word(name), ckn_whole(patch), error,
                        norm);
        }
    }

    const ckn_axes axes = {
        ckn_format(ctx, "%s neuron, kernel %s", smooth ? "Softplus" : name, kernel),
        "allowed relative error, on the unit sphere", "least squared norm", CKN_LOGARITHMIC,
        CKN_EXPONENTS};
    const ckn_chart chart = ckn_chart_grouped(ckn_chart_of(axes, ERROR, NORM), PATCH);
    ckn_chart_draw(out->figure, &chart, points);
}

static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    (void)in;
    out->table = CKN_TABLE(ctx, "kernel", "neuron", "patch", "error", "least squared norm");
    out->caption = "least squared norms on real signals of length 16, under global pooling, with "
                   "errors measured on the patch's unit sphere";
    add_panel(ctx, out, "exp", false);
    add_panel(ctx, out, "relu", false);
    add_panel(ctx, out, "exp", true);
    add_panel(ctx, out, "relu", true);
}

const experiment smoothness = {
    .name = "smoothness",
    .summary = "On real signals, the norm that a ReLU neuron and a smooth one need for each error",
    .run = run};
