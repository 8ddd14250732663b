/* Bietti's Figure 3 estimates spectra from Gram matrices. These are exact, for signals of 1 and -1.
 * The inner patches and filters are smaller than the paper's, so that the windows fit. */
#include "experiments.h"

enum { N = 16 };
enum { NAME, RANK, SHARE };

static const ckn_spectrum *spectrum_of(ckn_ctx *ctx, const char *first, const char *second,
                                       const char *third)
{
    return ckn_spectrum_of(ctx, layers(ctx, N, first, second, third),
                           ckn_alphabet_parse(ctx, "-1,1"), NULL, NULL);
}

static void add_spectrum(ckn_table *table, ckn_table *points, const char *name,
                         const ckn_spectrum *spectrum)
{
    if (!spectrum)
        return;

    int rank = 0;
    int needed = 0;
    double held = 0;
    for (int i = 0; i < spectrum->count; i++)
        for (int twin = 0; twin < spectrum->eigenvalues[i]->multiplicity; twin++) {
            const double log10_share =
                spectrum->eigenvalues[i]->log10_value - spectrum->trace.log10_value;
            needed += held < 0.99;
            held += pow(10, log10_share);
            rank++;
            CKN_PUT(points, ckn_word(name), ckn_whole(rank), ckn_power_of_ten(log10_share, 4));
        }

    const ckn_cell all =
        isinf(spectrum->log10_hidden) ? ckn_whole(rank) : ckn_no_value(CKN_CAVEAT_UNDETERMINED);
    CKN_PUT(table, ckn_word(name), ckn_power_of_ten(spectrum->trace.log10_value, 4),
            ckn_whole(needed), all);
}

static void draw(ckn_figure *figure, const char *title, const ckn_table *points)
{
    const ckn_axes axes = {title, "rank", "eigenvalue / trace", CKN_LOGARITHMIC, CKN_EXPONENTS};
    ckn_chart chart = ckn_chart_grouped(ckn_chart_of(axes, RANK, SHARE), NAME);
    chart.curves[0].style = CKN_LINES;
    ckn_chart_draw(figure, &chart, points);
}

static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    const char *first = "patch=3,kernel=exp,pool=ckn:1,stride=2";
    const ckn_spectrum *two = spectrum_of(ctx, first, paper_layer(ctx, 3, "exp", 4), NULL);
    (void)in;
    out->table = CKN_TABLE(ctx, "architecture", "trace", "eigenvalues that hold 99% of it", "rank");

    ckn_table *depths = CKN_TABLE(ctx, "architecture", "rank", "share");
    add_spectrum(out->table, depths, "1 layer [8]",
                 spectrum_of(ctx, paper_layer(ctx, 3, "exp", 8), NULL, NULL));
    add_spectrum(out->table, depths, "2 layers [2, 4]", two);
    add_spectrum(out->table, depths, "3 layers [1, 2, 4], patch 2",
                 spectrum_of(ctx, "patch=2,kernel=exp,pool=box:2",
                             "patch=2,kernel=exp,pool=box:2,stride=2",
                             paper_layer(ctx, 2, "exp", 4)));
    draw(out->figure, "By depth [and pooling sizes]", depths);

    ckn_table *filters = CKN_TABLE(ctx, "architecture", "rank", "share");
    add_spectrum(out->table, filters, "Gaussian pooling", two);
    add_spectrum(
        out->table, filters, "strided pooling",
        spectrum_of(ctx, "patch=3,kernel=exp,stride=2", "patch=3,kernel=exp,stride=4", NULL));
    draw(out->figure, "Two layers, with and without a filter", filters);
}

const experiment figure3_exact = {.name = "figure3-exact",
                                  .summary = "The spectra of Bietti's Figure 3, computed exactly",
                                  .run = run};
