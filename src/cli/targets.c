/* Every file that a run reads or writes is entered here before any work. None may be written twice,
 * or both read and written. */
#include "cli/cli.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    bool written, exists, regular;
    dev_t device;
    ino_t inode;
    size_t target; /* where its resolved name starts */
} entry;

/* Both grow where they were made, so the cases of a sweep can add to them. */
struct cli_ledger {
    ckn_text entries, names;
    bool reads_standard_input;
};

static cli_ledger *ledger_of(cli *run)
{
    if (run->ledger)
        return run->ledger;

    run->ledger = CKN_NEW(run->ctx, cli_ledger, 1);
    if (run->ledger)
        *run->ledger = (cli_ledger){ckn_text_new(run->ctx), ckn_text_new(run->ctx), false};
    return run->ledger;
}

static bool are_one_file(const cli_ledger *ledger, entry a, entry b)
{
    if (a.exists || b.exists)
        return a.regular && b.regular && a.device == b.device && a.inode == b.inode;
    return a.written && b.written &&
           strcmp(ledger->names.data + a.target, ledger->names.data + b.target) == 0;
}

static void refuse_clash(ckn_ctx *ctx, const char *output, bool both_written)
{
    if (both_written)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "two results would both be written to %s; give each its own file", output);
    else
        ckn_fail(ctx, CKN_ERR_INPUT, "%s is an input and would be overwritten; name another output",
                 output);
}

static void enter(cli *run, const char *path, bool written)
{
    ckn_ctx *ctx = run->ctx;
    cli_ledger *ledger = ledger_of(run);
    if (!ledger || !ckn_ok(ctx))
        return;

    struct stat status = {0};
    const bool is_standard_input = !written && strcmp(path, "-") == 0;
    const bool exists =
        (is_standard_input ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0;
    const entry added = {written,       exists,        S_ISREG(status.st_mode),
                         status.st_dev, status.st_ino, ledger->names.size};
    const char *target = written && !exists ? ckn_file_target(ctx, path) : path;
    ckn_text_append(&ledger->names, target, strlen(target) + 1);

    if (is_standard_input && ledger->reads_standard_input)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "standard input can be read only once; save it to a file, and name that");
    ledger->reads_standard_input |= is_standard_input;

    for (size_t at = 0; at < ledger->entries.size && ckn_ok(ctx); at += sizeof(entry)) {
        entry earlier;
        memcpy(&earlier, ledger->entries.data + at, sizeof earlier);
        if (!are_one_file(ledger, earlier, added))
            continue;
        if (!written && !earlier.written)
            return;
        refuse_clash(ctx, written ? path : ledger->names.data + earlier.target,
                     written && earlier.written);
    }
    ckn_text_append(&ledger->entries, &added, sizeof added);
}

void cli_will_read(cli *run, const char *path)
{
    enter(run, path, false);
}

void cli_will_write(cli *run, const char *path)
{
    enter(run, path, true);
    ckn_file_check(run->ctx, path);
}

void cli_check_inputs(cli *run)
{
    static const cli_option inputs[] = {OPT_WEIGHTS_FILE, OPT_DECOMPOSITION, OPT_FUNCTION_FILE,
                                        OPT_APPLY,        OPT_DATA,          OPT_TEST,
                                        OPT_SIGNALS};
    for (int i = 0; i < run->argument_count; i++)
        cli_will_read(run, cli_path(run, run->arguments[i]));
    for (int i = 0; i < CKN_LENGTH(inputs); i++)
        if (cli_has(run, inputs[i]))
            cli_will_read(run, cli_path(run, run->values[inputs[i]]));
}

/* The outputs that may have any name. Arrays and pictures must have their format's ending. */
typedef struct {
    const cli_command *command;
    const char *kind, *ending, *start;
} free_output;

static const free_output FREE_OUTPUTS[] = {
    {&cli_fit, "model", ".ckn", "cknlab-model "},
    {&cli_lessons, "web page", ".html", "<!DOCTYPE html"},
};

static bool holds_other_contents(const char *path, const char *start)
{
    struct stat status;
    const bool is_stream = strncmp(path, "/dev/", strlen("/dev/")) == 0;
    if (is_stream || stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return false;

    char first[32] = "";
    FILE *file = fopen(path, "re");
    const bool same =
        file && fgets(first, sizeof first, file) && strncasecmp(first, start, strlen(start)) == 0;
    if (file)
        fclose(file);
    return !same;
}

/* Where the output's name is forgotten, as in `lessons -o *.md`, -o takes the first input. */
static void spare_other_kinds(cli *run, const char *path)
{
    for (int i = 0; i < CKN_LENGTH(FREE_OUTPUTS); i++) {
        const free_output *output = &FREE_OUTPUTS[i];
        if (run->command == output->command && !ckn_path_ends(path, output->ending) &&
            holds_other_contents(path, output->start))
            ckn_fail(run->ctx, CKN_ERR_INPUT,
                     "%s is not a %s and would be overwritten; give -o a name that ends in %s, or "
                     "delete that file first",
                     path, output->kind, output->ending);
    }
}

void cli_check_outputs(cli *run)
{
    ledger_of(run);
    if (cli_has(run, OPT_OUTPUT)) {
        cli_will_write(run, run->values[OPT_OUTPUT]);
        spare_other_kinds(run, run->values[OPT_OUTPUT]);
    }
    if (cli_has(run, OPT_TERMS))
        cli_will_write(run, run->values[OPT_TERMS]);
    if (cli_has(run, OPT_PLOT))
        cli_will_draw(run, run->values[OPT_PLOT]);
}
