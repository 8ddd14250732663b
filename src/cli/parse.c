/* From words to a command, its options and its arguments. Options are never abbreviated, so that a
 * new one cannot change the meaning of a script. */
#include "cli/cli.h"

#include <string.h>

static cli_option option_named(const cli_command *command, const char *word, size_t size)
{
    cli_option option = 0;
    while (option < OPTIONS && (strlen(CLI_OPTIONS[option].name) != size ||
                                strncmp(CLI_OPTIONS[option].name, word, size) != 0))
        option++;
    if (size == 2 && (word[1] == 'o' || word[1] == 'h'))
        option = word[1] == 'o' ? OPT_OUTPUT : OPT_HELP;
    return option < OPTIONS && cli_takes(command, option) ? option : OPTIONS;
}

static void store(cli *run, cli_option option, const char *value)
{
    if ((option == OPT_LAYER && run->depth == CKN_MAX_LAYERS) ||
        (option == OPT_OTHER && run->other_depth == CKN_MAX_LAYERS))
        ckn_fail(run->ctx, CKN_ERR_LIMIT, "there are more than %d layers; give fewer",
                 CKN_MAX_LAYERS);
    else if (option == OPT_LAYER)
        run->layers[run->depth++] = value;
    else if (option == OPT_OTHER)
        run->others[run->other_depth++] = value;
    else if (option == OPT_SWEEP && run->sweep_count == CKN_MAX_VARIED)
        ckn_fail(run->ctx, CKN_ERR_LIMIT,
                 "--sweep is given more than twice; vary at most two things");
    else if (option == OPT_SWEEP)
        run->sweeps[run->sweep_count++] = value;
    else if (run->values[option] && CLI_OPTIONS[option].value)
        ckn_fail(run->ctx, CKN_ERR_INPUT, "%s is given twice; give it once",
                 CLI_OPTIONS[option].name);
    run->values[option] = value;
}

/* Returns how many words it took. */
static int take_option(cli *run, const char *word, const char *next)
{
    const size_t size = strcspn(word, "=");
    const cli_option option = option_named(run->command, word, size);
    if (option == OPTIONS) {
        const char *invariance = CLI_OPTIONS[OPT_INVARIANCE].name;
        if (cli_takes(run->command, OPT_WARP) && size == strlen(invariance) &&
            strncmp(word, invariance, size) == 0)
            cli_point_to_warp(run);
        ckn_fail(run->ctx, CKN_ERR_INPUT, "%s has no option '%.*s'; cknlab %s --help lists them",
                 run->command->name, (int)size, word, run->command->name);
        return 1;
    }
    const cli_option_info *info = &CLI_OPTIONS[option];
    const bool apart = info->value && !word[size];
    if (apart && (!next || strncmp(next, "--", 2) == 0))
        ckn_fail(run->ctx, CKN_ERR_INPUT, "%s needs a value; write %s %s", info->name, info->name,
                 info->value);
    else if (!info->value && word[size])
        ckn_fail(run->ctx, CKN_ERR_INPUT, "%s takes no value; write it alone", info->name);
    else
        store(run, option, apart ? next : word[size] ? word + size + 1 : "");
    return 1 + apart;
}

/* After the name of another command, every option but our own is that one's. */
static bool is_passed_on(const cli *run, const char *word)
{
    return run->command->takes_command && run->argument_count > 0 &&
           option_named(run->command, word, strcspn(word, "=")) == OPTIONS;
}

void cli_parse(cli *run, int count, const char *const *words)
{
    for (int i = 0; cli_command_at(i); i++)
        if (strcmp(cli_command_at(i)->name, words[0]) == 0)
            run->command = cli_command_at(i);
    const cli_command *command = run->command;
    if (!command) {
        ckn_fail(run->ctx, CKN_ERR_INPUT, "there is no command '%.60s'; cknlab --help lists them",
                 words[0]);
        return;
    }
    run->arguments = CKN_NEW(run->ctx, const char *, count);
    bool only_arguments = false;
    for (int i = 1; i < count && ckn_ok(run->ctx);) {
        if (only_arguments || words[i][0] != '-' || !words[i][1] || is_passed_on(run, words[i])) {
            run->arguments[run->argument_count++] = words[i++];
        } else if (strcmp(words[i], "--") == 0) {
            only_arguments = true;
            i++;
        } else {
            i += take_option(run, words[i], i + 1 < count ? words[i + 1] : NULL);
        }
    }
    if (!cli_has(run, OPT_HELP) && (run->argument_count < command->least_arguments ||
                                    run->argument_count > command->most_arguments))
        ckn_fail(run->ctx, CKN_ERR_INPUT, "too %s arguments; use cknlab %s %s",
                 run->argument_count < command->least_arguments ? "few" : "many", command->name,
                 command->usage);
}
