#include "experiments.h"
#include "report/response.h"

/* The paper gives no parameters for its figure; these are ours. */
static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    enum { N = 32 };
    static const int pq[] = {4, 0};
    static const int places[] = {10, 22};
    (void)in;
    const ckn_layer layer = ckn_arch_layer(layers(ctx, N, "pool=ckn:2", NULL, NULL), 0);
    ckn_report report = ckn_report_new(ctx, (ckn_forms){.figure = true});
    ckn_report_responses(&report, layer, pq, CKN_LENGTH(places), places);
    out->figure = report.figure;
    out->table = report.table;
}

const experiment figure2 = {
    .name = "figure2",
    .summary = "Bietti's Figure 2: E_pq turns a Dirac into a bump on the p − q diagonal",
    .run = run};
