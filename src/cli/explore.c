/* The explorer's server, and the commands that its page may run. */
#include "cli/cli.h"

#include "explorer/explorer.h"

#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

enum { MOST_PORT = 65535 };

static bool may_run(const cli_command *command)
{
    static const cli_command *const allowed[] = {&cli_norm,     &cli_spectrum, &cli_learning_curve,
                                                 &cli_response, &cli_steps,    &cli_stability,
                                                 &cli_operator, &cli_verify,   &cli_inclusion};
    bool found = false;
    for (int i = 0; i < CKN_LENGTH(allowed); i++)
        found |= command == allowed[i];
    return found;
}

/* cli_path refuses every file too, so a new option that names one is safe without being listed. */
static cli prepared(ckn_ctx *ctx, ckn_words command)
{
    cli run = cli_prepare_run(ctx, command, "in the explorer");
    run.reads_no_files = true;
    if (!may_run(run.command))
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the explorer does not run %s; use norm, spectrum, inclusion, learning-curve, "
                 "response, "
                 "steps, stability, operator or verify",
                 command.items[0]);

    for (cli_option option = 0; option < OPTIONS; option++) {
        const char *value = CLI_OPTIONS[option].value;
        if (value && strcmp(value, "FILE") == 0)
            cli_refuse(&run, (cli_options)1 << option, "in the explorer, which reads no file");
    }
    cli_refuse(&run, WITH(THREADS), "in the explorer, whose questions share the cores");
    return run;
}

/* The server starts each question's process as `cknlab explore -`. */
static bool is_answerer(ckn_words question)
{
    return question.count == 1 && strcmp(question.items[0], "-") == 0;
}

#if CKN_HAS_MICROHTTPD

static ckn_outcome run_question(ckn_ctx *ctx, ckn_words command)
{
    cli run = prepared(ctx, command);
    run.keeps_json = true;
    return cli_capture(&run, command);
}

static void note_no_browser(ckn_ctx *ctx)
{
    ckn_note(ctx, "xdg-open could not start a browser; open the address in one");
}

/* Returns the process that opens it, or 0 where there is no screen to open it on. */
static pid_t open_browser(ckn_ctx *ctx, const char *address)
{
    if (!getenv("DISPLAY") && !getenv("WAYLAND_DISPLAY") && !getenv("BROWSER"))
        return 0;

    char name[] = "xdg-open";
    char *const arguments[] = {name, strdup(address), NULL};
    const pid_t child = arguments[1] ? ckn_spawn(name, arguments, -1) : 0;
    free(arguments[1]);
    if (!child)
        note_no_browser(ctx);
    return child;
}

static volatile sig_atomic_t interrupted;

static void interrupt(int number)
{
    (void)number;
    interrupted = 1;
}

static void catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = interrupt, .sa_flags = SA_RESTART};
    for (int i = 0; i < CKN_LENGTH(numbers); i++) {
        struct sigaction before;
        sigaction(numbers[i], &action, &before);
        if (numbers[i] == SIGHUP && before.sa_handler == SIG_IGN) /* under nohup */
            sigaction(SIGHUP, &before, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
}

static void serve(cli *run, int port, ckn_words question)
{
    enum { PAUSE_MS = 100 };
    static char words[][sizeof "explore"] = {"cknlab", "explore", "-"};
    static char *const answerer[] = {words[0], words[1], words[2], NULL};
    ckn_ctx *ctx = run->ctx;
    if (is_answerer(question)) {
        ckn_explorer_answer(ctx, (ckn_explorer_host){run_question, cli_course});
        return;
    }

    /* The questions' processes share the cores, so their idle threads must sleep and not spin. */
    setenv("OMP_WAIT_POLICY", "passive", 0);
    setenv("OPENBLAS_THREAD_TIMEOUT", "4", 0);

    catch_signals();
    ckn_explorer *explorer = ckn_explorer_start(ctx, answerer, port);
    if (!explorer)
        return;

    cli_say(run, "%s\n", ckn_explorer_address(ctx, explorer, question, false));
    ckn_note(ctx, "this is the page's address; Ctrl-C ends the explorer");
    const pid_t opener =
        cli_has(run, OPT_NO_BROWSER)
            ? 0
            : open_browser(ctx, ckn_explorer_address(ctx, explorer, question, true));

    while (!interrupted && ckn_ok(ctx)) {
        int status = 0;
        const pid_t ended = waitpid(-1, &status, WNOHANG);
        if (ended <= 0)
            poll(NULL, 0, PAUSE_MS);
        else if (ended == opener && status != 0)
            note_no_browser(ctx);
    }
}

#else

static void serve(cli *run, int port, ckn_words question)
{
    (void)port, (void)question;
    ckn_fail(
        run->ctx, CKN_ERR_IO,
        "this build has no explorer, because it lacked libmicrohttpd; install that (on Debian: "
        "libmicrohttpd-dev) and build again");
}

#endif

static void run_explore(cli *run)
{
    const int port = cli_int(run, OPT_PORT, 0, 0, MOST_PORT);
    const ckn_words question = {run->argument_count, run->arguments};
    if (question.count > 0 && !is_answerer(question))
        prepared(run->ctx, question);

    cli_progress_stop();
    if (ckn_ok(run->ctx))
        serve(run, port, question);
}

const cli_command cli_explore = {
    .name = "explore",
    .usage = "[--port N] [--no-browser] [COMMAND OPTION...]",
    .summary = "Ask questions on a page in the browser, and see the answers as you type",
    .details = "It serves the page on 127.0.0.1, prints its address and opens it, until Ctrl-C. A "
               "command after it is the first question. The page reads and writes no file.",
    .example = "norm --length 32 --layer patch=3,kernel=exp,pool=gauss:1 --function 'x(u)*x(u+2)'",
    .most_arguments = INT_MAX,
    .options = WITH(PORT) | WITH(NO_BROWSER),
    .takes_command = true,
    .run = run_explore,
};
