#include "cli/cli.h"

#include <limits.h>

static const ckn_claim *chosen(cli *run, int index)
{
    if (run->argument_count == 0)
        return ckn_claim_at(index);
    return index < run->argument_count ? ckn_claim_find(run->ctx, run->arguments[index]) : NULL;
}

static void list(cli *run)
{
    cli_ignore(run, WITH_ARCH | WITH(SEED) | WITH(TRIALS), "with --list");
    json_t *claims = json_array();
    ckn_json_set(run->json, "claims", claims);

    ckn_table *table = CKN_TABLE(run->ctx, "claim", "where", "statement");
    const ckn_claim *claim = NULL;
    for (int i = 0; (claim = chosen(run, i)) != NULL; i++) {
        CKN_PUT(table, ckn_word(claim->id), ckn_word(claim->where), ckn_word(claim->statement));
        json_array_append_new(claims, json_pack("{ss ss ss}", "id", claim->id, "where",
                                                claim->where, "statement", claim->statement));
    }
    cli_say(run, "%s", ckn_table_text(run->ctx, table));
}

static ckn_verify_options read_options(cli *run)
{
    ckn_ctx *ctx = run->ctx;
    ckn_verify_options options = {.seed = cli_seed(run),
                                  .trials = cli_int(run, OPT_TRIALS, 0, 1, 100000)};
    if (cli_has(run, OPT_LENGTH) || cli_has(run, OPT_LAYER)) {
        cli_required(run, OPT_LAYER);
        options.arch = cli_arch(run, cli_length(run));
    }

    for (int i = 0; i < run->argument_count && ckn_ok(ctx); i++)
        if (!chosen(run, i)) {
            ckn_ctx_clear(ctx);
            ckn_fail(ctx, CKN_ERR_INPUT,
                     "there is no claim '%.60s'; cknlab verify --list names them",
                     run->arguments[i]);
        }
    return options;
}

static const ckn_result *ask_claims(cli *run)
{
    return ckn_result_of_claims(run->ctx, run->argument_count, run->arguments, read_options(run));
}

static void run_verify(cli *run)
{
    if (cli_has(run, OPT_LIST)) {
        read_options(run);
        list(run);
        return;
    }

    cli_run_cases(run);
    if (json_is_false(json_object_get(run->json, "ok")))
        run->exit = EXIT_CLAIM_FAILED;
}

const cli_command cli_verify = {
    .name = "verify",
    .usage = "[ID...] [--length N --layer SPEC...]",
    .summary = "Check the claims of the two papers",
    .details = "Each claim gets a verdict, its worst residual and a control that must be rejected. "
               "An ID explains "
               "that claim. With --length and --layer the checks run on your architecture, or say "
               "why they do not apply.",
    .example = "prop2 --length 8 --layer pool=taps:1:2:4 --layer patch=3,kernel=power:2",
    .most_arguments = INT_MAX,
    .options = WITH(LIST) | WITH_ARCH | WITH(SEED) | WITH(TRIALS) | WITH(JSON),
    .run = run_verify,
    .question = ask_claims,
};
