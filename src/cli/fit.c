#include "cli/cli.h"

#include "base/overall_progress.h"

#include <string.h>

static ckn_fit_options read_options(cli *run)
{
    const char *lambda = run->values[OPT_LAMBDA];
    ckn_fit_options options = {.kind = cli_gram_kind(run),
                               .fixed_lambda = lambda && strcmp(lambda, "auto") != 0,
                               .resample = cli_has(run, OPT_RESAMPLE),
                               .difference = cli_has(run, OPT_DIFFERENCE),
                               .whiten = cli_has(run, OPT_WHITEN),
                               .invariance = cli_invariance(run),
                               .seed = cli_seed(run)};
    if (options.fixed_lambda && (!ckn_parse_real(lambda, &options.lambda) || options.lambda < 0))
        ckn_fail(run->ctx, CKN_ERR_INPUT,
                 "'%.40s' is not a ridge; pass --lambda auto, or a number of 0 or more", lambda);
    const int sizes = cli_has(run, OPT_NYSTROM) ? cli_integers(run, OPT_NYSTROM, options.nystrom,
                                                               CKN_MAX_LAYERS, CKN_MAX_LENGTH)
                                                : 0;
    for (int l = 0; l < sizes; l++)
        if (options.nystrom[l] < 1)
            ckn_fail(run->ctx, CKN_ERR_INPUT,
                     "a layer cannot have %d anchors; give --nystrom sizes of 1 or more",
                     options.nystrom[l]);
    return options;
}

/* Roughly, in predictions of one signal. The exact kernel needs half of a symmetric matrix, and
 * then its eigenvectors. */
static double cost_of_fitting(const cli *run, int count)
{
    return count * (cli_has(run, OPT_NYSTROM) ? 3 : 0.8);
}

static const ckn_result *ask_fit(cli *run)
{
    ckn_ctx *ctx = run->ctx;
    const ckn_fit_options options = read_options(run);
    if (!cli_has(run, OPT_NYSTROM))
        cli_ignore(run, WITH(SEED), "without --nystrom");

    ckn_load_options reading = cli_load_options(run, CKN_LABELS_EXPECTED);
    const ckn_loaded train = cli_load(run, run->arguments[0], reading);
    const char *test_path = run->values[OPT_TEST];
    reading.like = train.source;
    const ckn_dataset test = test_path ? cli_load(run, test_path, reading).data : train.data;

    const int length = train.data.signals.length;
    const ckn_arch *arch =
        run->depth > 0 ? cli_arch(run, length) : ckn_arch_default_for(ctx, length, options.kind);

    ckn_steps steps;
    const double fitting = cost_of_fitting(run, train.data.signals.count);
    const double scoring = test_path ? test.signals.count : 0;
    ckn_steps_begin(ctx, &steps, "fit", fitting + scoring);
    ckn_steps_next(&steps, fitting);
    const ckn_model *model =
        ckn_model_remember(ctx, ckn_fit(ctx, arch, train.data, options), train.source);
    if (model && cli_has(run, OPT_OUTPUT))
        run->contents = ckn_model_encode(ctx, model);

    ckn_steps_next(&steps, scoring);
    const ckn_result *result = ckn_result_of_fit(ctx, model, test_path ? &test : NULL);
    ckn_steps_end(&steps);
    return result;
}

static void run_fit(cli *run)
{
    cli_run_cases(run);
    if (!cli_has(run, OPT_OUTPUT))
        return;

    /* Whoever passes the model on should know what goes with it. */
    const bool exact = !cli_has(run, OPT_NYSTROM);
    ckn_json_set(run->json, "holds_training_signals", json_boolean(exact));
    cli_say(run, "model file     %s, which holds %s\n", run->values[OPT_OUTPUT],
            exact ? "the training signals" : "anchors made from patches of the training signals");
}

const cli_command cli_fit = {
    .name = "fit",
    .usage = "TRAIN [--test TEST] [--layer SPEC...] [-o MODEL]",
    .summary = "Fit kernel ridge classification or regression",
    .details = "In a plain table the labels are the first column. Without --layer it picks two "
               "layers that suit the length. "
               "-o saves a model file, which remembers how TRAIN was laid out.",
    .example = "train.csv --test test.csv -o motifs.ckn",
    .least_arguments = 1,
    .most_arguments = 1,
    .options = WITH(LAYER) | WITH(TEST) | WITH(NTK) | WITH(LAMBDA) | WITH(WHITEN) |
               WITH(INVARIANCE) | WITH(NYSTROM) | WITH(TASK) | WITH(SEED) | WITH(THREADS) |
               WITH_READING | WITH(OUTPUT) | WITH(JSON),
    .own_format = true,
    .run = run_fit,
    .question = ask_fit,
};
