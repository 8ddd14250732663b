/* Errors and notes, on standard error. */
#include "cli/cli.h"

#include <stdint.h>
#include <string.h>

enum { REMEMBERED_NOTES = 64 };

typedef struct {
    ckn_listener listener;
    const cli *run;
    int notes;
    uint64_t said[REMEMBERED_NOTES]; /* hashes of the latest */
} console;

static cli_option option_for(ckn_setting setting)
{
    static const cli_option options[] = {[CKN_SETTING_NONE] = OPTIONS,
                                         [CKN_SETTING_LABELS] = OPT_LABELS,
                                         [CKN_SETTING_HEADER] = OPT_HEADER,
                                         [CKN_SETTING_CHANNELS] = OPT_CHANNELS,
                                         [CKN_SETTING_RESAMPLE] = OPT_RESAMPLE,
                                         [CKN_SETTING_TASK] = OPT_TASK,
                                         [CKN_SETTING_LAMBDA] = OPT_LAMBDA,
                                         [CKN_SETTING_NYSTROM] = OPT_NYSTROM,
                                         [CKN_SETTING_FUNCTION] = OPT_FUNCTION,
                                         [CKN_SETTING_DIGITS] = OPT_DIGITS,
                                         [CKN_SETTING_LAYOUT] = OPT_LAYOUT,
                                         [CKN_SETTING_COLUMNS] = OPT_COLUMNS,
                                         [CKN_SETTING_DROP] = OPT_DROP,
                                         [CKN_SETTING_SAMPLES] = OPT_SAMPLES,
                                         [CKN_SETTING_EXACT] = OPT_EXACT,
                                         [CKN_SETTING_ENCODING] = OPT_ENCODING,
                                         [CKN_SETTING_LABEL_CASE] = OPT_LABEL_CASE};
    return (int)setting < CKN_LENGTH(options) ? options[setting] : OPTIONS;
}

const char *cli_remedy(ckn_ctx *ctx, ckn_setting setting)
{
    const cli_option option = option_for(setting);
    if (option == OPTIONS)
        return NULL;
    return ckn_format(ctx, "pass %s%s", CLI_OPTIONS[option].name, option == OPT_DIGITS ? " 6" : "");
}

void cli_complain(const cli *run, const char *label, const char *message)
{
    cli_progress_pause();
    fprintf(stderr, "%s: %s", label, message);

    int flags = 0;
    for (int i = 0; run->command && ckn_ctx_advice(run->ctx, i).setting != CKN_SETTING_NONE; i++) {
        const ckn_advice advice = ckn_ctx_advice(run->ctx, i);
        const cli_option option = option_for(advice.setting);
        if (option == OPTIONS || !cli_takes(run->command, option))
            continue;

        const cli_option_info *info = &CLI_OPTIONS[option];
        const char *lead = *advice.value || !info->value ? " (pass " : " (see ";
        fprintf(stderr, "%s%s", flags++ ? " or " : lead, info->name);
        if (info->value)
            fprintf(stderr, " %s", *advice.value ? advice.value : info->value);
    }
    fputs(flags ? ")\n" : "\n", stderr);
    cli_progress_resume();
}

static uint64_t hash_of(const char *text)
{
    uint64_t hash = 0;
    for (; *text; text++)
        hash = 1000003 * hash + (unsigned char)*text;
    return hash;
}

/* The cases of a sweep repeat their notes, and each is said once. */
static void note(ckn_listener *self, const char *text)
{
    console *c = (console *)self;
    const uint64_t hash = hash_of(text);
    for (int i = 0; i < ckn_min(c->notes, REMEMBERED_NOTES); i++)
        if (c->said[i] == hash)
            return;

    c->said[c->notes++ % REMEMBERED_NOTES] = hash;
    cli_complain(c->run, "note", text);
}

static void progress(ckn_listener *self, const char *task, double fraction)
{
    (void)self;
    cli_progress_report(task, fraction);
}

ckn_listener *cli_listener(const cli *run)
{
    static console instance = {.listener = {note, progress}};
    instance.run = run;
    return &instance.listener;
}
