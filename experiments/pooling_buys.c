/* Pooling leaves the norm of a shift-invariant function as it is and lowers the kernel's trace, so
 * fewer examples are needed. A function of one place pays for it. */
#include "experiments.h"

enum { N = 16, REPEATS = 6 };
enum { FILTER, EXAMPLES, PREDICTED, MEASURED };

static const int SIZES[] = {8, 16, 32, 64, 128};
enum { TABULATED = 4 }; /* of those */

static void add_case(ckn_ctx *ctx, const experiment_input *in, const ckn_function *f,
                     const char *filter, ckn_table *table, ckn_table *points)
{
    const ckn_arch *arch =
        layers(ctx, N, ckn_format(ctx, "patch=5,kernel=exp,pool=%s", filter), NULL, NULL);
    const ckn_learning_options options = {.count = CKN_LENGTH(SIZES),
                                          .examples = SIZES,
                                          .fixed_lambda = true,
                                          .lambda = 1e-4,
                                          .repeats = REPEATS,
                                          .seed = in->seed};
    const ckn_learning_curve *curve = ckn_learning_curve_of(ctx, arch, f, &options);
    if (!curve)
        return;

    CKN_PUT(table, ckn_word(filter), norm_cell(ctx, arch, f),
            ckn_power_of_ten(curve->log10_trace, 4), ckn_real(curve->predicted.data[TABULATED], 3),
            ckn_real(curve->measured.data[TABULATED], 3));
    for (int i = 0; i < CKN_LENGTH(SIZES); i++)
        CKN_PUT(points, ckn_word(filter), ckn_whole(SIZES[i]),
                ckn_real(curve->predicted.data[i], 3), ckn_real(curve->measured.data[i], 3),
                ckn_real(curve->measured_error.data[i], 2));
}

static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    static const char *const filters[] = {"dirac", "gauss:1", "gauss:3"};
    static const struct {
        const char *name, *title, *formula;
    } targets[] = {
        {"everywhere", "A motif summed over all positions", "tanh(x(u)*x(u+1)+x(u+2)+0.5)"},
        {"at one place", "The same motif at one position", "tanh(x(0)*x(1)+x(2)+0.5)"}};
    const ckn_alphabet *signs = ckn_alphabet_parse(ctx, "-1,1");
    out->table = CKN_TABLE(ctx, "motif", "pooling", "squared norm", "trace",
                           "predicted error at 128", "measured");

    for (int t = 0; t < CKN_LENGTH(targets); t++) {
        const ckn_function *f = ckn_function_of_formula(ctx, signs, targets[t].formula);
        ckn_table *points =
            CKN_TABLE(ctx, "pooling", "examples", "predicted", "measured", "standard error");
        for (int i = 0; i < CKN_LENGTH(filters); i++) {
            CKN_PUT(out->table, ckn_word(targets[t].name));
            add_case(ctx, in, f, filters[i], out->table, points);
        }

        const ckn_chart chart = {
            .axes = {targets[t].title, "training examples", "test error (lines: predicted)",
                     CKN_LOGARITHMIC, CKN_LOGARITHMIC},
            .x = EXAMPLES,
            .count = 2,
            .curves = {{.y = PREDICTED, .style = CKN_LINES},
                       {.y = MEASURED, .style = CKN_ERROR_BARS, .unjoined = true, .paired = true}},
            .group_count = 1,
            .groups = {FILTER}};
        ckn_chart_draw(out->figure, &chart, points);
    }
}

const experiment pooling_buys = {.name = "pooling-buys",
                                 .summary = "What pooling buys: the same norm, a smaller trace and "
                                            "fewer examples, unless f has a place",
                                 .run = run};
