#include "experiments.h"
#include "report/result.h"

/* The paper gives no parameters for its figure; these are ours. */
static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    enum { N = 32, P = 4, Q = 0 };
    static const int places[] = {10, 22};
    (void)in;
    const ckn_result *result = ckn_result_of_responses(
        ctx, layers(ctx, N, "pool=ckn:2", NULL, NULL), P, Q, CKN_LENGTH(places), places);
    out->figure = ckn_result_figure(ctx, result);
    out->table = result ? result->report.table : NULL;
}

const experiment figure2 = {
    .name = "figure2",
    .summary = "Bietti's Figure 2: E_pq turns a Dirac into a bump on the p − q diagonal",
    .run = run};
