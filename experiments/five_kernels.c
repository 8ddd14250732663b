/* After Figure 1 of T. Misiakiewicz and S. Mei, Learning with convolution and pooling operations in
 * kernel methods. Locality and pooling each save examples on a smooth target. Its alternating twin
 * has the highest frequency, which local pooling damps and global pooling removes. */
#include "base/overall_progress.h"
#include "experiments.h"

enum { N = 30, REPEATS = 3 };
enum { TARGET, KERNEL, EXAMPLES, PREDICTED, MEASURED };

static const int SIZES[] = {10, 20, 40, 70, 100, 200, 400, 700, 1000, 2000, 4000};

typedef struct {
    const char *name, *layer;
    int most_examples; /* global pooling costs N times more an entry, and learns sooner */
} kernel;

/* The stride leaves one patch, which is the whole signal. */
static const kernel KERNELS[] = {{"fully connected", "patch=30,stride=30", 4000},
                                 {"fully connected, global pooling", "patch=30,pool=global", 1000},
                                 {"convolutional", "patch=10", 2000},
                                 {"convolutional, local pooling", "patch=10,pool=box:5", 2000},
                                 {"convolutional, global pooling", "patch=10,pool=global", 1000}};

static void add_curve(ckn_ctx *ctx, const experiment_input *in, const kernel *k, const char *target,
                      const ckn_function *f, ckn_table *table)
{
    const char *layer = ckn_format(ctx, "%s,kernel=series:0:0.2:0.2:0.2:0.2:0.2", k->layer);
    ckn_learning_options options = {.examples = SIZES, .repeats = REPEATS, .seed = in->seed};
    while (options.count < CKN_LENGTH(SIZES) && SIZES[options.count] <= k->most_examples)
        options.count++;

    const ckn_learning_curve *curve =
        ckn_learning_curve_of(ctx, layers(ctx, N, layer, NULL, NULL), f, &options);
    for (int i = 0; curve && i < options.count; i++)
        CKN_PUT(table, ckn_word(target), ckn_word(k->name), ckn_whole(SIZES[i]),
                ckn_real(curve->predicted.data[i], 3), ckn_real(curve->measured.data[i], 3),
                ckn_real(curve->measured_error.data[i], 2));
}

static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    static const struct {
        const char *name, *title, *formula;
    } targets[] = {
        {"smooth", "Σ x[u] x[u+1] x[u+2] / √n", "x(u)*x(u+1)*x(u+2)/sqrt(n)"},
        {"alternating", "The same with alternating signs", "(-1)^u*x(u)*x(u+1)*x(u+2)/sqrt(n)"}};
    const ckn_alphabet *signs = ckn_alphabet_parse(ctx, "-1,1");
    out->table =
        CKN_TABLE(ctx, "target", "kernel", "examples", "predicted", "measured", "standard error");
    out->caption = "mean squared errors on signals of −1 and 1, where f's mean square is 1";

    ckn_steps steps;
    ckn_steps_begin(ctx, &steps, "five kernels", CKN_LENGTH(targets) * CKN_LENGTH(KERNELS));
    for (int t = 0; t < CKN_LENGTH(targets); t++) {
        const ckn_function *f = ckn_function_of_formula(ctx, signs, targets[t].formula);
        const int first = ckn_table_rows(out->table);
        for (int k = 0; k < CKN_LENGTH(KERNELS); k++) {
            ckn_steps_next(&steps, 1);
            add_curve(ctx, in, &KERNELS[k], targets[t].name, f, out->table);
        }

        const ckn_chart chart = {
            .axes = {targets[t].title, "training examples", "test error (broken lines: predicted)",
                     CKN_LOGARITHMIC, CKN_LINEAR},
            .x = EXAMPLES,
            .count = 2,
            .curves = {{.y = PREDICTED, .style = CKN_LINES},
                       {.y = MEASURED, .style = CKN_ERROR_BARS, .unjoined = true, .paired = true}},
            .group_count = 1,
            .groups = {KERNEL}};
        ckn_chart_draw_rows(out->figure, &chart, out->table, first,
                            ckn_table_rows(out->table) - first);
    }
    ckn_steps_end(&steps);
}

const experiment five_kernels = {
    .name = "five-kernels",
    .summary =
        "Misiakiewicz and Mei's Figure 1: what locality and pooling save, and what they lose",
    .run = run,
    .slow = true};
