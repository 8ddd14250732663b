#include "cli/cli.h"

#include "views.h"

static void run_response(cli *run)
{
    enum { MOST_DIRACS = 256, LONGEST = 2048 };
    ckn_ctx *ctx = run->ctx;
    const int n = cli_length(run);
    const ckn_layer layer = ckn_arch_layer(cli_arch(run, n), 0);
    const int pq[] = {cli_int(run, OPT_P, 0, -CKN_MAX_LENGTH, CKN_MAX_LENGTH),
                      cli_int(run, OPT_Q, 0, -CKN_MAX_LENGTH, CKN_MAX_LENGTH)};
    int places[MOST_DIRACS] = {0};
    const int count = cli_integers(run, OPT_AT, places, MOST_DIRACS);
    if (n > LONGEST)
        ckn_fail(ctx, CKN_ERR_LIMIT, "the length %d is past the limit for pairs; use at most %d", n,
                 LONGEST);
    if (count > CKN_MAX_PANELS && cli_has(run, OPT_PLOT))
        ckn_note(ctx, "the plot shows the first %d Diracs", CKN_MAX_PANELS);
    const ckn_mat responses = view_responses(ctx, run->figure, layer, pq, count, places);
    ckn_table *table = view_peaks(ctx, responses, n, places);
    cli_say(run, "%s", ckn_table_text(ctx, table));
    cli_set(run->json, "peaks", cli_json_table(ctx, table));
    if (cli_has(run, OPT_JSON) || cli_has(run, OPT_OUTPUT))
        cli_give_array(run, "responses", (ckn_array){3, {count, n, n}, responses.data});
}

const cli_command cli_response = {
    .name = "response",
    .usage = "--length N --layer SPEC --p P --q Q --at U[,U...]",
    .summary = "Show the response of E_pq to Diracs",
    .details =
        "It prints each response's peak. -o saves the responses with the shape (Diracs, n, n).",
    .example = "--length 32 --layer pool=ckn:2 --p 4 --q 0 --at 10,22 --plot -",
    .options = WITH_ARCH | WITH(P) | WITH(Q) | WITH(AT) | WITH_RESULTS,
    .run = run_response,
};
