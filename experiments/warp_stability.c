#include "experiments.h"
#include "report/stability.h"

static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    enum { N = 32 };
    (void)in;
    const ckn_stability_case c = {
        .arch = layers(ctx, N, "patch=3,kernel=exp:1,pool=gauss:1",
                       "patch=3,kernel=exp:1,pool=gauss:3", NULL),
        .signal = ckn_mat_reshape(ckn_formula_on_grid(ctx, CKN_DEFAULT_SIGNAL, N, 1), N, 1),
        .tau = ckn_formula_on_grid(ctx, "sin(2*pi*u/n)", N, 1),
        .invariance = 1};
    out->table = ckn_draw_stability(out->figure, c);
}

const experiment warp_stability = {
    .name = "warp-stability",
    .summary = "Both sides of Ma's Lemma 1 against the size of a deformation",
    .run = run};
