/* What depth, a wider patch, pooling and the NTK do to the space of one layer, for all functions at
 * once. Then the largest c with c K_poly:j below K_exp, which sharpens the remark on the Loewner
 * order in section 3.2 of Bietti's paper. */
#include "experiments.h"

enum { N = 16, DIGITS = 4, HIGHEST_DEGREE = 6 };
enum { FIRST, SECOND, SHARED };

static ckn_cell dimension_cell(const ckn_inclusion *inclusion, int space)
{
    const int dimension = inclusion->whole.dimensions[space];
    return dimension < 0 ? ckn_no_value(CKN_CAVEAT_UNDETERMINED) : ckn_whole(dimension);
}

static void add_row(ckn_table *table, const char *name, const ckn_inclusion *inclusion)
{
    CKN_PUT(table, ckn_word(name), dimension_cell(inclusion, FIRST),
            dimension_cell(inclusion, SECOND), dimension_cell(inclusion, SHARED),
            ckn_value_cell(inclusion->whole.least, DIGITS),
            ckn_value_cell(inclusion->whole.most, DIGITS));
}

static void change_one_layer(ckn_ctx *ctx, const ckn_alphabet *signs, experiment_output *out)
{
    enum { NAME, DIMENSION, FREQUENCY = 1, MOST, LEAST };
    static const char layer[] = "patch=3,kernel=relu";
    static const struct {
        const char *name, *first, *second;
        ckn_gram_kind kind;
    } changes[] = {{"2 layers", layer, layer, CKN_GRAM_KERNEL},
                   {"patch 5", "patch=5,kernel=relu", NULL, CKN_GRAM_KERNEL},
                   {"box:2", "patch=3,kernel=relu,pool=box:2", NULL, CKN_GRAM_KERNEL},
                   {"NTK", layer, NULL, CKN_GRAM_TANGENT}};

    ckn_table *sizes = CKN_TABLE(ctx, "change", "dimension");
    ckn_table *ratios = CKN_TABLE(ctx, "change", "frequency", "most", "least");
    for (int i = 0; i < CKN_LENGTH(changes); i++) {
        const ckn_inclusion *inclusion =
            ckn_inclusion_of(ctx, layers(ctx, N, layer, NULL, NULL),
                             layers(ctx, N, changes[i].first, changes[i].second, NULL), signs,
                             &(ckn_inclusion_options){.second_kind = changes[i].kind});
        if (!inclusion)
            return;

        ckn_cell name = ckn_word(changes[i].name);
        name.number = i + 1;
        if (i == 0)
            CKN_PUT(sizes, ckn_word("none"), dimension_cell(inclusion, FIRST));
        add_row(out->table, changes[i].name, inclusion);
        CKN_PUT(sizes, name, dimension_cell(inclusion, SECOND));
        for (int j = 0; j < inclusion->frequencies; j++) {
            const ckn_intersection *part = &inclusion->by_frequency[j];
            if (part->dimensions[SHARED] != 0)
                CKN_PUT(ratios, name, ckn_whole(j), ckn_value_cell(part->most, DIGITS),
                        ckn_value_cell(part->least, DIGITS));
        }
    }

    const ckn_chart by_change = {.axes = {"Changes to one relu layer with a patch of 3", "change",
                                          "dimension of the space", CKN_LINEAR, CKN_LINEAR},
                                 .x = NAME,
                                 .count = 1,
                                 .curves = {{.y = DIMENSION, .style = CKN_BARS}}};
    const ckn_chart by_frequency = {
        .axes = {"Least and most ratio of the squared norms", "frequency (cycles per signal)",
                 "after / before", CKN_LINEAR, CKN_EXPONENTS},
        .x = FREQUENCY,
        .count = 2,
        .curves = {{.y = MOST, .style = CKN_MARKED_LINES},
                   {.y = LEAST, .style = CKN_MARKED_LINES, .paired = true}},
        .group_count = 1,
        .groups = {NAME}};
    ckn_chart_draw(out->figure, &by_change, sizes);
    ckn_chart_draw(out->figure, &by_frequency, ratios);
}

/* c K_poly is below K_exp exactly when no function's squared norm grows by more than 1 / c. */
static void loewner_constants(ckn_ctx *ctx, const ckn_alphabet *signs, experiment_output *out)
{
    enum { DEGREE, SHARP, COEFFICIENT };
    static const char layer[] = "patch=3,kernel=exp:0.6";
    const double rate = 1 / (0.6 * 0.6);
    ckn_table *points = CKN_TABLE(ctx, "degree", "sharp", "coefficient");
    for (int j = 1; j <= HIGHEST_DEGREE; j++) {
        const char *polynomial = ckn_format(ctx, "patch=3,kernel=poly:%d", j);
        const ckn_inclusion *inclusion =
            ckn_inclusion_of(ctx, layers(ctx, N, layer, polynomial, NULL),
                             layers(ctx, N, layer, layer, NULL), signs, NULL);
        if (!inclusion)
            return;

        ckn_value sharp = inclusion->whole.most;
        sharp.log10_value = -sharp.log10_value;
        add_row(out->table, ckn_format(ctx, "last layer poly:%d to exp", j), inclusion);
        CKN_PUT(points, ckn_whole(j),
                inclusion->first_in_second == CKN_INSIDE ? ckn_value_cell(sharp, DIGITS)
                                                         : ckn_no_value(CKN_CAVEAT_UNDETERMINED),
                ckn_real(exp(-rate) * pow(rate, j) / tgamma(j + 1), DIGITS));
    }

    const ckn_chart chart = {
        .axes = {"Two layers: c times poly:j lies below exp", "degree j of the last layer",
                 "factor c", CKN_LINEAR, CKN_LINEAR},
        .x = DEGREE,
        .count = 2,
        .curves = {
            {.y = SHARP, .label = "the largest on −1 and 1", .style = CKN_MARKED_LINES},
            {.y = COEFFICIENT, .label = "the series coefficient", .style = CKN_MARKED_LINES}}};
    ckn_chart_draw(out->figure, &chart, points);
}

static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    (void)in;
    const ckn_alphabet *signs = ckn_alphabet_parse(ctx, "-1,1");
    out->table = CKN_TABLE(ctx, "change", "dimension before", "after", "shared", "least ratio",
                           "most ratio");
    out->caption = "dimensions on signals of 16 signs, and the extremes of the squared norm after "
                   "over that before. The first four rows change patch=3,kernel=relu";
    change_one_layer(ctx, signs, out);
    loewner_constants(ctx, signs, out);
}

const experiment inclusions = {
    .name = "inclusions",
    .summary = "What depth, a wider patch, pooling and the NTK add to a space, and the sharp "
               "constant of the Loewner order",
    .run = run};
