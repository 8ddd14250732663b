#include "experiments.h"
#include "report/part_spectra.h"

enum { N = 24, SIGNALS = 10 };

/* Every shift of every signal, signal after signal. */
static ckn_signals orbits(ckn_ctx *ctx, ckn_signals x)
{
    const ckn_mat all = ckn_mat_new(ctx, x.count * N, N);
    for (int i = 0; i < all.rows; i++)
        for (int u = 0; u < N; u++)
            CKN_AT(all, i, (u + i) % N) = x.data[i / N * N + u];
    return (ckn_signals){all.rows, N, 1, all.data};
}

static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    static const double weights[] = {0, 0.01, 0.1, 1};
    const ckn_arch *arch = layers(ctx, N, "patch=3,kernel=exp:0.6,pool=ckn:1", NULL, NULL);
    const ckn_signals x =
        orbits(ctx, ckn_dataset_motifs(ctx, ckn_rng_new(ctx, in->seed), SIGNALS, N).signals);
    ckn_mat grams[CKN_LENGTH(weights)];
    const char *names[CKN_LENGTH(weights)];
    out->table =
        CKN_TABLE(ctx, "weight", "similarity at a shift of 4", "second eigenvalue over the first");
    ckn_figure_panel(out->figure, (ckn_axes){.title = "Similarity of a signal and its shifts",
                                             .x_label = "shift (samples)",
                                             .y_label = "k°(x, Lx) / k°(x, x)"});
    for (int w = 0; w < CKN_LENGTH(weights); w++) {
        const ckn_representers z =
            ckn_representers_move(ctx, x, ckn_op_shift(ctx, N, 1), weights[w]);
        grams[w] = ckn_gram_warped(ctx, arch, CKN_GRAM_KERNEL, z, x, NULL);
        names[w] = w ? ckn_format(ctx, "weight %g", weights[w]) : "not warped";
        const ckn_mat similarities = ckn_mat_block(ctx, grams[w], 0, 0, 1, N / 2 + 1);
        for (int shift = 0; shift < similarities.cols; shift++)
            similarities.data[shift] /= grams[w].data[0];
        ckn_figure_values(out->figure, names[w], CKN_LINES, similarities, 0);
    }
    ckn_figure_panel(out->figure,
                     (ckn_axes){"Spectrum on all shifts of 10 signals", "rank",
                                "eigenvalue / trace", CKN_LOGARITHMIC, CKN_LOGARITHMIC});
    for (int w = 0; w < CKN_LENGTH(weights); w++) {
        const ckn_mat values = ckn_mat_eigenvalues(ctx, grams[w]);
        ckn_draw_decay(out->figure, names[w], values);
        if (values.data)
            CKN_PUT(out->table, ckn_real(weights[w], 6),
                    ckn_fixed(grams[w].data[4] / grams[w].data[0], 4),
                    ckn_real(values.data[1] / values.data[0], 4));
    }
}

const experiment warp_spectrum = {.name = "warp-spectrum",
                                  .summary =
                                      "How warping by shifts reshapes a kernel and its spectrum",
                                  .run = run};
