#include "cli/cli.h"

#include <limits.h>

static const ckn_result *ask_learning_curve(cli *run)
{
    enum { MOST_SIZES = 256, MOST_REPEATS = 10000 };
    int examples[MOST_SIZES];
    ckn_learning_options options = {.size = sizeof options,
                                    .kind = cli_gram_kind(run),
                                    .examples = examples,
                                    .fixed_lambda = cli_has(run, OPT_LAMBDA),
                                    .lambda = cli_amount(run, OPT_LAMBDA, 0),
                                    .noise = cli_amount(run, OPT_NOISE, 0),
                                    .repeats = cli_int(run, OPT_MEASURE, 0, 1, MOST_REPEATS),
                                    .seed = cli_seed(run)};
    if (cli_has(run, OPT_EXAMPLES))
        options.count = cli_integers(run, OPT_EXAMPLES, examples, MOST_SIZES, INT_MAX);
    if (!cli_has(run, OPT_FUNCTION_FILE))
        cli_required(run, OPT_FUNCTION);
    cli_required(run, OPT_LAYER);

    const int n = cli_length(run);
    const ckn_arch *arch = cli_arch(run, n);
    const ckn_function *f = cli_function(run, cli_alphabet(run), n);
    return ckn_result_of_learning_curve(run->ctx, arch, f, &options);
}

static void run_learning_curve(cli *run)
{
    if (!cli_has(run, OPT_MEASURE))
        cli_ignore(run, WITH(SEED), "without --measure");
    cli_run_cases(run, ask_learning_curve);
}

const cli_command cli_learning_curve = {
    .name = "learning-curve",
    .usage = "--length N --layer SPEC... --function EXPR",
    .summary = "Predict how many examples a kernel needs to learn a function",
    .details =
        "The error of ridge regression follows approximately from the kernel's exact spectrum. "
        "--measure checks it with real fits. -o saves the table's columns.",
    .example = "--length 32 --layer patch=3,kernel=exp --function 'tanh(x(u)*x(u+2))' --sweep "
               "pool=dirac,box:3,global",
    .options = WITH_ARCH | WITH_FUNCTION | WITH(NTK) | WITH(EXAMPLES) | WITH(LAMBDA) | WITH(NOISE) |
               WITH(MEASURE) | WITH(SEED) | WITH(SWEEP) | WITH(THREADS) | WITH_RESULTS,
    .run = run_learning_curve,
};
