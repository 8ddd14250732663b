/* The lessons' page. Each frame is made by running the very command that the page shows for it. */
#include "cli/cli.h"

#include <limits.h>
#include <string.h>

typedef struct {
    ckn_lesson_host host;
    cli *run;
} lesson_host;

static bool is_formula(const char *before, const char *word)
{
    bool found = false;
    for (cli_option option = 0; option < OPTIONS; option++) {
        const char *name = CLI_OPTIONS[option].name;
        const bool joined = strncmp(word, name, strlen(name)) == 0 && word[strlen(name)] == '=';
        found |= CLI_FORMULAS >> option & 1 && (joined || strcmp(before, name) == 0);
    }
    return found;
}

static cli parsed(const cli *run, ckn_words command)
{
    cli inner = cli_prepare_run(run->ctx, command, "in a lesson");
    inner.ledger = run->ledger;
    if (inner.command == &cli_lessons)
        ckn_fail(run->ctx, CKN_ERR_INPUT, "a lesson cannot make lessons; use another command");
    return inner;
}

static void check(ckn_lesson_host *self, ckn_words command)
{
    parsed(((lesson_host *)self)->run, command);
}

/* The page has one progress, so a frame's own is not heard. */
static ckn_outcome run_frame(ckn_lesson_host *self, const char *folder, ckn_words command)
{
    cli *run = ((lesson_host *)self)->run;
    cli inner = parsed(run, command);
    inner.folder = folder;

    ckn_listener *listener = ckn_ctx_listener(run->ctx);
    ckn_ctx_listen(run->ctx, NULL);
    const ckn_outcome outcome = cli_capture(&inner, command);
    ckn_ctx_listen(run->ctx, listener);

    if (inner.exit != EXIT_ANSWER)
        run->exit = inner.exit;
    return outcome;
}

static void will_read(ckn_lesson_host *self, const char *path)
{
    cli_will_read(((lesson_host *)self)->run, path);
}

/* The lessons that the arguments name, or else the course. */
static ckn_bytes page_of(cli *run)
{
    ckn_ctx *ctx = run->ctx;
    int count = run->argument_count;
    while (run->argument_count == 0 && ckn_course[count].path)
        count++;
    ckn_lesson *lessons = CKN_NEW(ctx, ckn_lesson, count);
    for (int i = 0; lessons && i < count; i++)
        lessons[i] = run->argument_count > 0
                         ? ckn_lesson_read(ctx, run->arguments[i], run->values[OPT_ENCODING])
                         : ckn_course[i];

    lesson_host host = {{is_formula, check, run_frame, will_read}, run};
    return ckn_ok(ctx) ? ckn_lessons_page(ctx, &host.host, count, lessons) : (ckn_bytes){"", 0};
}

ckn_bytes cli_course(ckn_ctx *ctx)
{
    cli run = {.ctx = ctx};
    return page_of(&run);
}

static void run_lessons(cli *run)
{
    ckn_lessons_check_build(run->ctx);
    cli_required(run, OPT_OUTPUT);
    run->contents = page_of(run);
}

const cli_command cli_lessons = {
    .name = "lessons",
    .usage = "[FILE.md...] -o FILE.html",
    .summary = "Write the built-in course, or your own lessons, as one interactive page",
    .details = "A lesson is Markdown with TeX between dollar signs. A fenced block of the kind "
               "cknlab holds sliders, such as slider d = 0 1 2, and one command with {d} in it. -o "
               "names the HTML file, which works offline.",
    .example = "-o lessons.html",
    .most_arguments = INT_MAX,
    .options = WITH(ENCODING) | WITH(OUTPUT),
    .own_format = true,
    .run = run_lessons,
};
