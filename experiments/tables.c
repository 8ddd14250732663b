/* Bietti's Tables 1 to 6, with the same rows on 1D signals and ridge regression throughout. */
#include "scoring.h"

typedef struct {
    const char *kernels[3];
    int patches[3], poolings[3];
    double published; /* on images: CIFAR-10 with 10,000 examples, or SVHN for Table 6 */
    ckn_gram_kind kind;
} row;

typedef struct {
    bool exact, nystrom;
} columns;

/* A size for each layer, with blanks between them. */
static ckn_cell sizes_cell(ckn_ctx *ctx, const row *r, const int *sizes)
{
    ckn_text text = ckn_text_new(ctx);
    for (int l = 0; l < 3 && r->kernels[l]; l++)
        ckn_text_add(&text, "%s%d", l ? " " : "", sizes[l]);
    return r->kernels[1] ? ckn_word(ckn_text_bytes(&text).data) : ckn_whole(sizes[0]);
}

/* Starts the row with the architecture's own cells. */
static const ckn_arch *start_row(ckn_ctx *ctx, const experiment_input *in, const row *r,
                                 ckn_table *table)
{
    const char *texts[3] = {0};
    ckn_text kernels = ckn_text_new(ctx);
    int stride = 1;
    ckn_text_add(&kernels, "%s", r->kind == CKN_GRAM_TANGENT ? "NTK of " : "");
    for (int l = 0; l < 3 && r->kernels[l]; l++) {
        texts[l] = paper_layer(ctx, r->patches[l], r->kernels[l], r->poolings[l]);
        stride *= r->poolings[l];
        ckn_text_add(&kernels, "%s%s", l ? " " : "", r->kernels[l]);
    }

    CKN_PUT(table, ckn_word(ckn_text_bytes(&kernels).data), sizes_cell(ctx, r, r->patches),
            sizes_cell(ctx, r, r->poolings));
    return layers(ctx, fitting_length(ctx, in->train.signals, stride), texts[0], texts[1],
                  texts[2]);
}

static void fill(ckn_ctx *ctx, const experiment_input *in, experiment_output *out, const row *rows,
                 int count, columns shown)
{
    const int all = in->train.signals.count;
    const int sizes[] = {all / 5, all};
    out->caption = score_name(in);
    out->table = CKN_TABLE(ctx, "kernels", "patches", "pooling");
    for (int i = 0; shown.exact && i < CKN_LENGTH(sizes); i++)
        ckn_table_add_column(out->table, ckn_format(ctx, "%d examples", sizes[i]));
    if (shown.nystrom)
        ckn_table_add_column(out->table, "Nyström 32, 256");
    ckn_table_add_column(out->table, "paper, on images");

    for (const row *r = rows; r < rows + count; r++) {
        const ckn_arch *arch = start_row(ctx, in, r, out->table);
        for (int i = 0; shown.exact && i < CKN_LENGTH(sizes); i++)
            CKN_PUT(out->table, score_cell(in, score(ctx, in, arch, sizes[i],
                                                     (ckn_fit_options){.kind = r->kind})));
        if (shown.nystrom)
            CKN_PUT(out->table, score_cell(in, score(ctx, in, arch, all,
                                                     (ckn_fit_options){.nystrom = {32, 256}})));
        CKN_PUT(out->table, ckn_fixed(r->published, 1));
    }
}

#define TWO(first, second, patch, accuracy)                                                        \
    {                                                                                              \
        .kernels = {first, second}, .patches = {3, patch}, .poolings = {2, 5},                     \
        .published = (accuracy)                                                                    \
    }
#define THREE(second, third, accuracy)                                                             \
    {                                                                                              \
        .kernels = {"exp", second, third}, .patches = {3, 3, 3}, .poolings = {2, 2, 2},            \
        .published = (accuracy)                                                                    \
    }
#define ONE(pooling, accuracy)                                                                     \
    {                                                                                              \
        .kernels = {"exp"}, .patches = {6}, .poolings = {pooling}, .published = (accuracy)         \
    }

static void run1(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    static const row rows[] = {TWO("exp", "exp", 3, 80.5),       TWO("exp", "poly:3", 3, 80.5),
                               TWO("exp", "poly:2", 3, 79.4),    TWO("poly:2", "exp", 3, 77.4),
                               TWO("poly:2", "poly:2", 3, 75.1), TWO("exp", "linear", 3, 74.2)};
    fill(ctx, in, out, rows, CKN_LENGTH(rows), (columns){true, true});
}

static void run2(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    static const row rows[] = {THREE("exp", "exp", 80.7), THREE("poly:2", "poly:2", 80.5),
                               THREE("poly:4", "linear", 80.2), THREE("linear", "poly:4", 79.2),
                               THREE("linear", "linear", 74.1)};
    fill(ctx, in, out, rows, CKN_LENGTH(rows), (columns){.exact = true});
}

static void run3(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    static const row rows[] = {TWO("exp", "exp", 5, 81.1),    TWO("exp", "poly:4", 5, 81.3),
                               TWO("exp", "poly:3", 5, 81.1), TWO("exp", "poly:2", 7, 80.1),
                               TWO("exp", "poly:2", 5, 80.1), TWO("exp", "poly:2", 3, 79.4),
                               TWO("exp", "poly:2", 1, 76.3)};
    fill(ctx, in, out, rows, CKN_LENGTH(rows), (columns){.exact = true});
}

static void run4(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    static const row rows[] = {TWO("relu", "relu", 3, 78.5),
                               {{"relu", "relu"}, {3, 3}, {2, 5}, 79.2, CKN_GRAM_TANGENT},
                               TWO("relu", "poly:2", 3, 77.2),
                               TWO("relu", "linear", 3, 71.5)};
    fill(ctx, in, out, rows, CKN_LENGTH(rows), (columns){.exact = true});
}

static void run5(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    static const row rows[] = {ONE(2, 67.6), ONE(4, 73.3), ONE(6, 75.5), ONE(8, 75.8),
                               ONE(10, 75.5)};
    fill(ctx, in, out, rows, CKN_LENGTH(rows), (columns){.exact = true});
}

static void run6(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    static const row rows[] = {TWO("exp", "exp", 3, 89.5),       TWO("exp", "poly:3", 3, 89.3),
                               TWO("exp", "poly:2", 3, 88.6),    TWO("poly:2", "exp", 3, 87.1),
                               TWO("poly:2", "poly:2", 3, 86.6), TWO("exp", "linear", 3, 78.5)};
    fill(ctx, in, out, rows, CKN_LENGTH(rows), (columns){.nystrom = true});
}

const experiment table1 = {.name = "table1",
                           .summary = "Bietti's Table 1 in 1D: the kernels of two layers",
                           .run = run1,
                           .needs = NEEDS_LABELS,
                           .table_only = true};
const experiment table2 = {.name = "table2",
                           .summary = "Bietti's Table 2 in 1D: the kernels of three layers",
                           .run = run2,
                           .needs = NEEDS_LABELS,
                           .table_only = true};
const experiment table3 = {.name = "table3",
                           .summary = "Bietti's Table 3 in 1D: the second layer's patch size",
                           .run = run3,
                           .needs = NEEDS_LABELS,
                           .table_only = true};
const experiment table4 = {.name = "table4",
                           .summary = "Bietti's Table 4 in 1D: arc-cosine kernels and the NTK",
                           .run = run4,
                           .needs = NEEDS_LABELS,
                           .table_only = true};
const experiment table5 = {.name = "table5",
                           .summary = "Bietti's Table 5 in 1D: one layer with wider pooling",
                           .run = run5,
                           .needs = NEEDS_LABELS,
                           .table_only = true};
const experiment table6 = {.name = "table6",
                           .summary = "Bietti's Table 6 in 1D: the Nyström approximation",
                           .run = run6,
                           .needs = NEEDS_LABELS,
                           .table_only = true};
