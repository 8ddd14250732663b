/* Section 3.2 of Bietti's paper on real signals: the price of a pair of samples against their
 * distance, beside that on signs. */
#include "experiments.h"

enum { N = 16, FARTHEST = 5 };
static const double ERROR = 0.1;

static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    static const struct {
        const char *title, *pool;
    } panels[] = {{"No first pooling", "dirac"}, {"First pooling with σ₁ = 1", "gauss:1"}};
    static const struct {
        const char *name, *alphabet;
    } domains[] = {{"signs", "-1,1"}, {"real, estimated", "real"}};
    enum { SIGNALS, DISTANCE, PRICE };
    (void)in;
    out->caption = "least squared norms of a member within 10% of the sum of x[u] x[u+d]";
    out->table = CKN_TABLE(ctx, "first pooling", "signals", "d", "within 10%", "up to");

    for (int p = 0; p < CKN_LENGTH(panels); p++) {
        ckn_table *points = CKN_TABLE(ctx, "signals", "d", "price", "up to");
        const ckn_arch *arch =
            layers(ctx, N, ckn_format(ctx, "patch=3,kernel=exp,pool=%s", panels[p].pool),
                   "patch=3,kernel=power:2,pool=gauss:2", NULL);
        for (int s = 0; s < CKN_LENGTH(domains); s++)
            for (int d = 1; d <= FARTHEST; d++) {
                const ckn_scope scope = ckn_scope_begin(ctx);
                const ckn_function *f =
                    ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, domains[s].alphabet),
                                            ckn_format(ctx, "x(u)*x(u+%d)", d));
                ckn_price_cells price = price_cells(ctx, arch, f, ERROR);
                ckn_scope_end(ctx, scope);
                CKN_PUT(out->table, ckn_word(panels[p].pool), ckn_word(domains[s].name),
                        ckn_whole(d), price.first, price.up_to);

                /* The label says that these are estimates, and half a range would mislead. */
                price.first.caveats &= ~(ckn_caveats)CKN_CAVEAT_ESTIMATE;
                price.up_to.caveats &= ~(ckn_caveats)CKN_CAVEAT_ESTIMATE;
                if (!(price.first.caveats & CKN_CAVEAT_LOWER_BOUND) || price.up_to.caveats)
                    CKN_PUT(points, ckn_word(domains[s].name), ckn_whole(d), price.first,
                            price.up_to);
            }

        const ckn_axes axes = {panels[p].title, "distance d between the samples",
                               "squared norm within 10%", CKN_LINEAR, CKN_EXPONENTS};
        const ckn_chart chart = ckn_chart_grouped(ckn_price_chart(axes, DISTANCE, PRICE), SIGNALS);
        ckn_chart_draw(out->figure, &chart, points);
    }
}

const experiment pair_distance = {.name = "pair-distance",
                                  .summary =
                                      "Proposition 2's kernel: the price of a pair of samples by "
                                      "their distance, on signs and on real signals",
                                  .run = run,
                                  .slow = true};
