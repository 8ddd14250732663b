/* The explorer's server, and the commands that its page may run. */
#include "cli/cli.h"

#include "explorer/explorer.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_PORT = 65535 };

static bool may_run(const cli_command *command)
{
    static const cli_command *const allowed[] = {&cli_norm,     &cli_spectrum, &cli_learning_curve,
                                                 &cli_response, &cli_steps,    &cli_stability,
                                                 &cli_operator, &cli_verify};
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
                 "the explorer does not run %s; use norm, spectrum, learning-curve, response, "
                 "steps, stability, operator or verify",
                 command.items[0]);

    for (cli_option option = 0; option < OPTIONS; option++) {
        const char *value = CLI_OPTIONS[option].value;
        if (value && strcmp(value, "FILE") == 0)
            cli_refuse(&run, (cli_options)1 << option, "in the explorer, which reads no file");
    }
    cli_refuse(&run, WITH(THREADS), "in the explorer, whose questions share the threads");
    return run;
}

#if CKN_HAS_MICROHTTPD

static ckn_outcome run_question(ckn_ctx *ctx, ckn_words command, bool whole_json)
{
    cli run = prepared(ctx, command);
    run.values[OPT_JSON] = whole_json ? "" : NULL;
    run.keeps_json = run.command == &cli_norm;
    return cli_capture(&run, command);
}

/* The browser gets a session of its own, so that Ctrl-C here leaves it open. Returns its process,
 * or 0 where there is no screen to open it on. */
static pid_t open_browser(const char *address)
{
    if (!getenv("DISPLAY") && !getenv("WAYLAND_DISPLAY") && !getenv("BROWSER"))
        return 0;

    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t streams;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    posix_spawn_file_actions_init(&streams);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);

    char name[] = "xdg-open";
    char *const arguments[] = {name, strdup(address), NULL};
    pid_t child = 0;
    if (!arguments[1] || posix_spawnp(&child, name, &streams, &attributes, arguments, environ) != 0)
        child = 0;

    free(arguments[1]);
    posix_spawn_file_actions_destroy(&streams);
    posix_spawnattr_destroy(&attributes);
    return child;
}

static volatile sig_atomic_t interrupted;

static void interrupt(int number)
{
    (void)number;
    interrupted = 1;
}

/* A factorisation cannot be cancelled, so a second signal ends the process at once. */
static void catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = interrupt,
                                     .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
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
    ckn_ctx *ctx = run->ctx;
    catch_signals();
    ckn_explorer *explorer =
        ckn_explorer_start(ctx, (ckn_explorer_host){run_question, cli_course}, port);
    if (!explorer)
        return;

    cli_say(run, "%s\n", ckn_explorer_address(ctx, explorer, question, false));
    pid_t opener = cli_has(run, OPT_NO_BROWSER)
                       ? 0
                       : open_browser(ckn_explorer_address(ctx, explorer, question, true));
    ckn_note(ctx, "%s; Ctrl-C ends the explorer",
             opener ? "a browser is opening this address" : "open this address in a browser");

    while (!interrupted && ckn_ok(ctx)) {
        ckn_explorer_watch(explorer);
        if (opener && waitpid(opener, NULL, WNOHANG) != 0)
            opener = 0;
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
    if (question.count > 0)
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
