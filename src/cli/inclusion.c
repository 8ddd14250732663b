#include "cli/cli.h"

static const ckn_result *ask_inclusion(cli *run)
{
    cli_required(run, OPT_LAYER);
    cli_required(run, OPT_OTHER);
    const int length = cli_length(run);
    const ckn_arch *first = cli_arch(run, length);
    const ckn_arch *second = ckn_arch_parse(run->ctx, length, run->other_depth, run->others);
    const ckn_inclusion_options options = {
        .digits = cli_int(run, OPT_DIGITS, 0, 1, CKN_MAX_DIGITS),
        .first_kind = cli_gram_kind(run),
        .second_kind = cli_has(run, OPT_OTHER_NTK) ? CKN_GRAM_TANGENT : CKN_GRAM_KERNEL};
    return ckn_result_of_inclusion(run->ctx, first, second, cli_alphabet(run), &options);
}

const cli_command cli_inclusion = {
    .name = "inclusion",
    .usage = "--length N --layer SPEC... --other SPEC...",
    .summary = "Decide whether one architecture's RKHS lies in another's, and at what cost in norm",
    .details = "It decides for all functions on the alphabet at this length. It gives the least "
               "and the greatest ratio of the squared norms, a function that attains each, and one "
               "that only one space holds. -o and --plot give the ratios by frequency.",
    .example = "--length 16 --layer patch=5,kernel=exp --other patch=3,kernel=exp --other "
               "patch=3,kernel=exp",
    .options = WITH_ARCH | WITH(OTHER) | WITH(ALPHABET) | WITH(DIGITS) | WITH(SWEEP) | WITH(NTK) |
               WITH(OTHER_NTK) | WITH(THREADS) | WITH_RESULTS,
    .run = cli_run_cases,
    .question = ask_inclusion,
};
