#include "cli/cli.h"

ckn_mat cli_gram_of(cli *run, const char *path, const char *other)
{
    ckn_ctx *ctx = run->ctx;
    cli_required(run, OPT_LAYER);
    const double weight = cli_invariance(run);
    const ckn_gram_kind kind = cli_gram_kind(run);

    ckn_load_options reading = cli_load_options(run, CKN_LABELS_UNSAID);
    reading.shared = other != NULL;
    const ckn_loaded first = cli_prepare(run, path, reading);
    reading.like = first.source;
    const ckn_signals x = first.data.signals;
    const ckn_signals y = other ? cli_prepare(run, other, reading).data.signals : x;
    if (y.length != x.length)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "%s has signals of length %d and %s of length %d; pass --resample N", path,
                 x.length, other, y.length);
    const ckn_arch *arch = cli_arch(run, x.length);

    return ckn_gram_invariant(ctx, arch, kind, weight, x, other ? &y : NULL);
}

static void run_gram(cli *run)
{
    const ckn_mat gram =
        cli_gram_of(run, run->arguments[0], run->argument_count > 1 ? run->arguments[1] : NULL);
    ckn_json_set(run->json, "instruction_set", json_string(ckn_instruction_set()));
    cli_give_array(run, "gram", ckn_array_of(gram));
    ckn_figure_image(
        run->figure,
        (ckn_axes){.title = "Gram matrix", .x_label = "second signal", .y_label = "first signal"},
        "kernel", gram, 0);
}

const cli_command cli_gram = {
    .name = "gram",
    .usage = "FILE [FILE2] --layer SPEC...",
    .summary = "Compute the kernel between signals",
    .details = "Rows follow FILE and columns FILE2, or FILE again. Without -o or --plot the matrix "
               "is printed as CSV. "
               "--invariance takes its representers from FILE.",
    .example =
        "train.csv --labels first --layer patch=3,kernel=exp:0.6,pool=box:5,stride=2 -o gram.npy",
    .least_arguments = 1,
    .most_arguments = 2,
    .options =
        WITH_ARCH | WITH(NTK) | WITH(INVARIANCE) | WITH(THREADS) | WITH_READING | WITH_RESULTS,
    .run = run_gram,
};
