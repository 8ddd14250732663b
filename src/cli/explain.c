#include "cli/cli.h"

static const ckn_result *ask_explanation(cli *run)
{
    return ckn_result_of_explanation(run->ctx, cli_load_model(run, run->arguments[0]));
}

const cli_command cli_explain = {
    .name = "explain",
    .usage = "MODEL",
    .summary = "Split a model's squared norm by position and by interaction distance",
    .details = "The split by distance needs a quadratic last layer. -o saves rows of the kind (0 "
               "for position, 1 for distance), "
               "the place in samples, and the part.",
    .example = "motifs.ckn --plot parts.png",
    .least_arguments = 1,
    .most_arguments = 1,
    .options = WITH(THREADS) | WITH_RESULTS,
    .run = cli_run_cases,
    .question = ask_explanation,
};
