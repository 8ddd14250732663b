/* From the options on reading to signals, and from a file to its model. */
#include "cli/cli.h"

#include <string.h>

static int choice_of(cli *run, cli_option option, const char *what)
{
    return cli_choice(run, run->values[option], CLI_OPTIONS[option].choices, what);
}

static ckn_labels labels_at(const char *where)
{
    if (strcmp(where, "first") == 0)
        return CKN_LABELS_FIRST;
    if (strcmp(where, "last") == 0)
        return CKN_LABELS_LAST;
    return strcmp(where, "none") == 0 ? CKN_LABELS_NONE : CKN_LABELS_COLUMN;
}

static void read_header_option(cli *run, ckn_load_options *options)
{
    const char *answer = run->values[OPT_HEADER];
    if (strcmp(answer, "yes") == 0)
        options->header = CKN_HEADER_YES;
    else if (strcmp(answer, "no") == 0)
        options->header = CKN_HEADER_NO;
    else if (!ckn_parse_int(answer, &options->header_lines) || options->header_lines < 1)
        ckn_fail(run->ctx, CKN_ERR_INPUT,
                 "'%.40s' is not an answer to --header; give yes, no, or the number of the "
                 "header's last line",
                 answer);
}

ckn_load_options cli_load_options(cli *run, ckn_labels fallback)
{
    static const ckn_label_case cases[] = {CKN_CASE_MERGE, CKN_CASE_KEEP};
    static const ckn_arrangement layouts[] = {CKN_IN_ROWS, CKN_IN_COLUMNS, CKN_CHANNELS_FIRST,
                                              CKN_IN_ROWS};
    const char *where = run->values[OPT_LABELS];
    ckn_load_options options = {.encoding = run->values[OPT_ENCODING],
                                .labels = where ? labels_at(where) : fallback,
                                .column = where,
                                .channels = cli_int(run, OPT_CHANNELS, 0, 1, CKN_MAX_LENGTH),
                                .resample = cli_int(run, OPT_RESAMPLE, 0, 1, CKN_MAX_LENGTH),
                                .columns = run->values[OPT_COLUMNS],
                                .drop = run->values[OPT_DROP],
                                .needs_labels = fallback == CKN_LABELS_EXPECTED,
                                .shared = cli_has(run, OPT_TEST),
                                .fixed_task = cli_has(run, OPT_TASK)};

    if (cli_has(run, OPT_HEADER))
        read_header_option(run, &options);
    if (cli_has(run, OPT_LABEL_CASE))
        options.label_case = cases[choice_of(run, OPT_LABEL_CASE, "a way with letter case")];
    if (cli_has(run, OPT_LAYOUT))
        options.arrangement = layouts[choice_of(run, OPT_LAYOUT, "a layout")];
    if (options.fixed_task)
        options.task = (ckn_task)choice_of(run, OPT_TASK, "a task");
    return options;
}

ckn_loaded cli_load(cli *run, const char *path, ckn_load_options options)
{
    const ckn_loaded *loaded = ckn_dataset_load(run->ctx, cli_path(run, path), &options);
    return loaded ? *loaded : (ckn_loaded){0};
}

ckn_loaded cli_prepare(cli *run, const char *path, ckn_load_options options)
{
    ckn_loaded loaded = cli_load(run, path, options);
    if (cli_has(run, OPT_DIFFERENCE))
        loaded.data.signals = ckn_signals_difference(run->ctx, loaded.data.signals);
    return loaded;
}

ckn_signals cli_read_signals(cli *run, const char *path)
{
    return cli_prepare(run, path, cli_load_options(run, CKN_LABELS_UNSAID)).data.signals;
}

const ckn_model *cli_load_model(cli *run, const char *path)
{
    const ckn_bytes bytes = ckn_file_read(run->ctx, cli_path(run, path));
    if (!ckn_ok(run->ctx))
        return NULL;

    const ckn_model *model = ckn_model_decode(run->ctx, bytes);
    if (!model) {
        char cause[1024];
        ckn_take_error(run->ctx, cause, sizeof cause);
        ckn_fail(run->ctx, CKN_ERR_INPUT, "%s: %s", path, cause);
    }
    return model;
}
