/* From a command line to its result in memory. Lessons and the explorer run the very command that
 * they show. */
#include "cli/cli.h"

#include <string.h>

/* A command draws only when it is asked for a plot. This one is never written. */
static const char PLOT[] = "frame.png";

/* Keeps a command's notes, and passes its progress on. */
typedef struct {
    ckn_listener listener;
    ckn_listener *outer;
    const char *folder;
    ckn_text notes;
} note_taker;

/* A note names a file as the command line does, without the folder that it was found in. */
static void take_note(ckn_listener *self, const char *text)
{
    note_taker *taker = (note_taker *)self;
    if (taker->folder && strncmp(text, taker->folder, strlen(taker->folder)) == 0)
        text += strlen(taker->folder);
    if (!strstr(ckn_text_bytes(&taker->notes).data, text))
        ckn_text_add(&taker->notes, "Note: %s\n", text);
}

static void pass_progress(ckn_listener *self, const char *task, double fraction)
{
    ckn_listener *outer = ((note_taker *)self)->outer;
    if (outer && outer->progress)
        outer->progress(outer, task, fraction);
}

/* A command that draws its array does not print it, but a page has room for both. */
static void say_array(cli *run)
{
    const int most_entries = 4096;
    const int entries = ckn_mat_size(ckn_array_rows(run->array));
    if (entries <= most_entries)
        cli_say(run, "%s", ckn_array_csv(run->ctx, run->array).data);
    else
        cli_say(run, "The array has %d entries, which are too many to list here.\n", entries);
}

cli cli_prepare_run(ckn_ctx *ctx, ckn_words command, const char *where)
{
    cli run = {.ctx = ctx};
    cli_parse(&run, command.count, command.items);
    cli_refuse(&run, WITH(OUTPUT) | WITH(TERMS) | WITH(OUT) | WITH_PLOT,
               ckn_format(ctx, "%s, which shows the picture and writes no file", where));
    cli_refuse(&run, WITH(JSON) | WITH(HELP), ckn_format(ctx, "%s, which shows the result", where));
    return run;
}

ckn_outcome cli_capture(cli *run, ckn_words command)
{
    ckn_ctx *ctx = run->ctx;
    ckn_text text = ckn_text_new(ctx);
    note_taker taker = {
        {take_note, pass_progress}, ckn_ctx_listener(ctx), run->folder, ckn_text_new(ctx)};
    if (!ckn_ok(ctx))
        return (ckn_outcome){0};

    const bool draws = cli_takes(run->command, OPT_PLOT);
    run->values[OPT_PLOT] = draws ? PLOT : NULL;
    run->captured = &text;
    run->json = json_object();
    run->figure = ckn_figure_new(ctx);

    ckn_ctx_listen(ctx, &taker.listener);
    if (run->ledger)
        cli_check_inputs(run);
    if (ckn_ok(ctx))
        run->command->run(run);
    ckn_ctx_listen(ctx, taker.outer);
    if (text.size == 0 && run->array_key)
        say_array(run);
    run->captured = NULL;

    if (json_is_object(run->json))
        ckn_json_sign(ctx, run->json, run->arch);
    const json_t *json = ckn_json_adopt(ctx, run->json);
    return (ckn_outcome){.command = ckn_format(ctx, "cknlab %s%s%s", ckn_shell_line(ctx, command),
                                               draws ? " --plot " : "", draws ? PLOT : ""),
                         .text = ckn_text_bytes(&text).data,
                         .notes = ckn_text_bytes(&taker.notes).data,
                         .figure = run->figure,
                         .result = run->result,
                         .report = run->result ? run->result->report : (ckn_report){0},
                         .json = json,
                         .array_key = run->array_key,
                         .array = run->array};
}
