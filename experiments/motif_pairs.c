/* Section 3.2 of Bietti's paper under the kernel of its Proposition 2: what it costs to come within
 * 1% of a function that joins two motifs at a distance. */
#include "experiments.h"

#include <math.h>

enum { N = 32, NEAREST = 2, FARTHEST = 7, CURVES = 3 };
static const double ERROR = 0.01;

#define PAIR "x(u)*x(u+1)*x(u+%d)*x(u+%d+1)"
#define LOOSE_PAIR "sum(exp(-j^2/8)*x(u)*x(u+1)*x(u+%d+j)*x(u+%d+j+1) for j in -7..7)"

typedef enum { SHARP, LOOSE, MODULATED } target;

typedef struct {
    const char *label;
    double first_width, second_width;
    int patch;
} curve;

static const ckn_function *function_of(ckn_ctx *ctx, target kind, int d)
{
    const char *formula =
        kind == LOOSE ? ckn_format(ctx, LOOSE_PAIR, d, d)
                      : ckn_format(ctx, "%s" PAIR, kind == MODULATED ? "cos(8*pi*u/n)*" : "", d, d);
    return ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, "-1,1"), formula);
}

static ckn_cell cost_within(ckn_ctx *ctx, curve c, const ckn_function *f)
{
    const ckn_arch *arch = layers(
        ctx, N, ckn_format(ctx, "patch=3,kernel=exp,pool=gauss:%g", c.first_width),
        ckn_format(ctx, "patch=%d,kernel=power:2,pool=gauss:%g", c.patch, c.second_width), NULL);
    return price_cells(ctx, arch, f, ERROR).first;
}

static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    static const struct {
        const char *title;
        target kind;
        curve curves[CURVES];
    } panels[] = {{"Second patch (σ₁ = 0.5)",
                   SHARP,
                   {{"patch 3", 0.5, 2, 3}, {"patch 5", 0.5, 2, 5}, {"patch 7", 0.5, 2, 7}}},
                  {"Second patch (σ₁ = 1)",
                   SHARP,
                   {{"patch 3", 1, 2, 3}, {"patch 5", 1, 2, 5}, {"patch 7", 1, 2, 7}}},
                  {"First pooling, loose distance",
                   LOOSE,
                   {{"σ₁ = 0.7", 0.7, 2, 5}, {"σ₁ = 1", 1, 2, 5}, {"σ₁ = 1.5", 1.5, 2, 5}}},
                  {"Second pooling, varying weight",
                   MODULATED,
                   {{"σ₂ = 1", 0.5, 1, 5}, {"σ₂ = 2", 0.5, 2, 5}, {"σ₂ = 3", 0.5, 3, 5}}}};
    enum { LABEL, DISTANCE, COST };
    (void)in;
    out->caption = "least squared norms of a member within 1% of f, where one is so near";
    out->table = CKN_TABLE(ctx, "panel", "curve");
    for (int d = NEAREST; d <= FARTHEST; d++)
        ckn_table_add_column(out->table, ckn_format(ctx, "d = %d", d));

    for (int p = 0; p < CKN_LENGTH(panels); p++) {
        ckn_table *points = CKN_TABLE(ctx, "curve", "distance", "cost");
        for (const curve *c = panels[p].curves; c < panels[p].curves + CURVES; c++) {
            CKN_PUT(out->table, ckn_word(panels[p].title), ckn_word(c->label));
            for (int d = NEAREST; d <= FARTHEST; d++) {
                const ckn_scope scope = ckn_scope_begin(ctx);
                const ckn_cell cost = cost_within(ctx, *c, function_of(ctx, panels[p].kind, d));
                ckn_scope_end(ctx, scope);
                CKN_PUT(out->table, cost);
                CKN_PUT(points, ckn_word(c->label), ckn_whole(d), cost);
            }
        }

        const ckn_axes axes = {panels[p].title, "distance d between the motifs",
                               "squared norm within 1%", CKN_LINEAR, CKN_EXPONENTS};
        const ckn_chart chart = ckn_chart_grouped(ckn_chart_of(axes, DISTANCE, COST), LABEL);
        ckn_chart_draw(out->figure, &chart, points);
    }
}

const experiment motif_pairs = {.name = "motif-pairs",
                                .summary = "Proposition 2's kernel: the cost of a pair of motifs, "
                                           "by their distance, the second patch and both poolings",
                                .run = run};
