/* From the text of options to values. */
#include "cli/cli.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

bool cli_has(const cli *run, cli_option option)
{
    return run->values[option] != NULL;
}

const char *cli_required(cli *run, cli_option option)
{
    if (cli_has(run, option))
        return run->values[option];
    ckn_fail(run->ctx, CKN_ERR_INPUT, "%s is missing; add %s %s: %s", CLI_OPTIONS[option].name,
             CLI_OPTIONS[option].name, CLI_OPTIONS[option].value, CLI_OPTIONS[option].help);
    return "";
}

void cli_refuse(cli *run, cli_options options, const char *why)
{
    for (cli_option option = 0; option < OPTIONS; option++)
        if (options >> option & 1 && cli_has(run, option))
            ckn_fail(run->ctx, CKN_ERR_INPUT, "%s has no meaning %s; leave it out",
                     CLI_OPTIONS[option].name, why);
}

void cli_ignore(cli *run, cli_options options, const char *why)
{
    for (cli_option option = 0; option < OPTIONS; option++)
        if (options >> option & 1 && cli_has(run, option))
            ckn_note(run->ctx, "%s has no effect %s", CLI_OPTIONS[option].name, why);
}

void cli_ignore_upper_layers(cli *run, const char *why)
{
    if (run->depth > 1)
        ckn_note(run->ctx, "only the first --layer has an effect %s", why);
}

int cli_int(cli *run, cli_option option, int fallback, int least, int most)
{
    int value = fallback;
    if (!cli_has(run, option) ||
        (ckn_parse_int(run->values[option], &value) && value >= least && value <= most))
        return value;
    ckn_fail(run->ctx, CKN_ERR_INPUT,
             "%s '%.40s' is out of range; use a whole number from %d to %d",
             CLI_OPTIONS[option].name, run->values[option], least, most);
    return fallback;
}

unsigned long cli_seed(cli *run)
{
    return (unsigned long)cli_int(run, OPT_SEED, 1, 0, INT_MAX);
}

int cli_integers(cli *run, cli_option option, int *values, int most, int largest)
{
    const ckn_words words = ckn_split(run->ctx, cli_required(run, option), ',');
    for (int i = 0; i < words.count && ckn_ok(run->ctx); i++)
        if (i == most || !ckn_parse_int(words.items[i], &values[i]) || abs(values[i]) > largest)
            ckn_fail(run->ctx, CKN_ERR_INPUT,
                     "'%.40s' does not fit in %s; give at most %d whole numbers, each up to %d, "
                     "with commas between them",
                     words.items[i], CLI_OPTIONS[option].name, most, largest);
    return ckn_ok(run->ctx) ? words.count : 0;
}

int cli_choice(cli *run, const char *word, const char *choices, const char *what)
{
    const ckn_words words = ckn_split(run->ctx, choices, ' ');
    for (int i = 0; i < words.count; i++)
        if (strcmp(word, words.items[i]) == 0)
            return i;
    ckn_fail(run->ctx, CKN_ERR_INPUT, "'%.40s' is not %s; use one of: %s", word, what, choices);
    return 0;
}

double cli_invariance(cli *run)
{
    static const char prefix[] = "shift:";
    const char *text = run->values[OPT_INVARIANCE];
    double weight = 0;
    if (text && (strncmp(text, prefix, strlen(prefix)) != 0 ||
                 !ckn_parse_real(text + strlen(prefix), &weight) || weight < 0))
        ckn_fail(
            run->ctx, CKN_ERR_INPUT,
            "'%.40s' is not an invariance; write shift:W with a weight of 0 or more, as in shift:1",
            text);
    return weight;
}

void cli_point_to_warp(cli *run)
{
    ckn_fail(
        run->ctx, CKN_ERR_INPUT,
        "--invariance warps with the signals of a file, and here it is all signals; pass --warp W, "
        "which is --invariance shift:W/N on N signals");
}

const char *cli_path(const cli *run, const char *name)
{
    if (run->reads_no_files)
        ckn_fail(run->ctx, CKN_ERR_INPUT,
                 "the explorer reads no file; to use '%.60s', run the command in a shell", name);

    return run->folder ? ckn_lesson_file(run->ctx, run->folder, name) : name;
}

double cli_amount(cli *run, cli_option option)
{
    double value = 0;
    if (cli_has(run, option) && (!ckn_parse_real(run->values[option], &value) || value < 0))
        ckn_fail(run->ctx, CKN_ERR_INPUT, "%s '%.40s' is out of range; use a number of 0 or more",
                 CLI_OPTIONS[option].name, run->values[option]);
    return value;
}

const int *cli_alpha(cli *run)
{
    enum { INDICES = 6 };
    int *alpha = CKN_NEW(run->ctx, int, INDICES);
    cli_refuse(run, WITH(P) | WITH(Q), "with --alpha");
    if (alpha && cli_integers(run, OPT_ALPHA, alpha, INDICES, CKN_MAX_LENGTH) != INDICES)
        ckn_fail(run->ctx, CKN_ERR_INPUT,
                 "E_alpha is not defined here; give three --layer options and six indices");
    return alpha;
}

ckn_norm_options cli_norm_options(cli *run)
{
    return (ckn_norm_options){.digits = cli_int(run, OPT_DIGITS, 0, 1, CKN_MAX_DIGITS),
                              .kind = cli_gram_kind(run),
                              .samples = cli_int(run, OPT_SAMPLES, 0, 1, CKN_MAX_SAMPLES),
                              .seed = cli_seed(run),
                              .warp = cli_amount(run, OPT_WARP),
                              .warped = cli_has(run, OPT_WARP),
                              .best_pool = cli_has(run, OPT_BEST_POOL)};
}

ckn_gram_kind cli_gram_kind(const cli *run)
{
    return cli_has(run, OPT_NTK) ? CKN_GRAM_TANGENT : CKN_GRAM_KERNEL;
}

int cli_length(cli *run)
{
    cli_required(run, OPT_LENGTH);
    return cli_int(run, OPT_LENGTH, 1, 1, CKN_MAX_LENGTH);
}

const ckn_arch *cli_arch(cli *run, int length)
{
    if (cli_int(run, OPT_LENGTH, length, 1, CKN_MAX_LENGTH) != length)
        ckn_fail(run->ctx, CKN_ERR_INPUT,
                 "the signals have length %d, not %s; drop --length, or pass --resample %s", length,
                 run->values[OPT_LENGTH], run->values[OPT_LENGTH]);
    run->arch = run->depth > 0 ? ckn_arch_parse(run->ctx, length, run->depth, run->layers)
                               : ckn_arch_new(run->ctx, length, 1, &(ckn_layer){0});
    return run->arch;
}
