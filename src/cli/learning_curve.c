#include "cli/cli.h"

#include <limits.h>
#include <string.h>

static const ckn_result *ask_learning_curve(cli *run)
{
    enum { MOST_SIZES = 256, MOST_REPEATS = 10000 };
    int examples[MOST_SIZES];
    const bool fixed = cli_has(run, OPT_LAMBDA) && strcmp(run->values[OPT_LAMBDA], "auto") != 0;
    ckn_learning_options options = {.kind = cli_gram_kind(run),
                                    .examples = examples,
                                    .fixed_lambda = fixed,
                                    .lambda = fixed ? cli_amount(run, OPT_LAMBDA) : 0,
                                    .noise = cli_amount(run, OPT_NOISE),
                                    .repeats = cli_int(run, OPT_MEASURE, 0, 1, MOST_REPEATS),
                                    .seed = cli_seed(run),
                                    .warp = cli_amount(run, OPT_WARP),
                                    .warped = cli_has(run, OPT_WARP),
                                    .samples = cli_int(run, OPT_SAMPLES, 0, 1, CKN_MAX_SAMPLES)};
    if (cli_has(run, OPT_EXAMPLES))
        options.count = cli_integers(run, OPT_EXAMPLES, examples, MOST_SIZES, INT_MAX);
    cli_required(run, OPT_LAYER);

    const cli_subject subject = cli_subject_of(run, true);
    return ckn_result_of_learning_curve(run->ctx, subject.arch, subject.f, &options);
}

const cli_command cli_learning_curve = {
    .name = "learning-curve",
    .usage = "--layer SPEC... (--length N --function EXPR | --signals FILE)",
    .summary = "Predict how many examples a kernel needs to learn a function",
    .details =
        "The error of ridge regression follows approximately from the kernel's exact spectrum. "
        "Real fits check it as far as they are quick, or as --measure asks, and a prediction that "
        "they "
        "contradict is withheld. Without an exact spectrum only the fits are run. -o saves the "
        "table's columns.",
    .example = "--length 32 --layer patch=3,kernel=exp --function 'tanh(x(u)*x(u+2))' --sweep "
               "pool=dirac,box:3,global",
    .options = WITH_ARCH | WITH_FUNCTION | WITH(NTK) | WITH(EXAMPLES) | WITH(LAMBDA) | WITH(NOISE) |
               WITH(MEASURE) | WITH(WARP) | WITH_SAMPLING | WITH(SWEEP) | WITH(THREADS) |
               WITH_RESULTS,
    .run = cli_run_cases,
    .question = ask_learning_curve,
};
