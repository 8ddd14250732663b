#include "cli/cli.h"

static const ckn_result *ask_responses(cli *run)
{
    enum { MOST_DIRACS = 256 };
    const ckn_arch *arch = cli_arch(run, cli_length(run));
    const int p = cli_int(run, OPT_P, 0, -CKN_MAX_LENGTH, CKN_MAX_LENGTH);
    const int q = cli_int(run, OPT_Q, 0, -CKN_MAX_LENGTH, CKN_MAX_LENGTH);
    int *places = CKN_NEW(run->ctx, int, MOST_DIRACS);
    const int count = cli_integers(run, OPT_AT, places, MOST_DIRACS, CKN_MAX_LENGTH);
    if (cli_has(run, OPT_ALPHA))
        return ckn_result_of_nested_responses(run->ctx, arch, cli_alpha(run), count, places);

    cli_ignore_upper_layers(run, "on E_pq");
    return ckn_result_of_responses(run->ctx, arch, p, q, count, places);
}

static void run_response(cli *run)
{
    cli_run_cases(run);
    if (cli_has(run, OPT_JSON) || cli_has(run, OPT_OUTPUT) || run->keeps_json)
        cli_give_array(run, "responses", run->array);
}

const cli_command cli_response = {
    .name = "response",
    .usage = "--length N --layer SPEC (--p P --q Q | --alpha P,Q,R,P,Q,R) --at U[,U...]",
    .summary = "Show the response of E_pq or E_alpha to Diracs",
    .details =
        "It prints each response's peak. -o saves the responses with the shape (Diracs, n, n). A "
        "response of E_alpha has four positions. It is drawn and saved as a map for each of its "
        "two pairs, with the norm over the other pair, in the shape (Diracs, 2, n, n).",
    .example = "--length 32 --layer pool=ckn:2 --p 4 --q 0 --at 10,22 --plot -",
    .options = WITH_ARCH | WITH(P) | WITH(Q) | WITH(ALPHA) | WITH(AT) | WITH_RESULTS,
    .run = run_response,
    .question = ask_responses,
};
