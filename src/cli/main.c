/* The driver: checks what can fail early, runs a command, and delivers its results. */

#include "cli/cli.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

/* A long computation should not end in a mistake that was plain from the start. */
static void check_early(cli *run)
{
    const char *output = run->values[OPT_OUTPUT];
    const char *plot = run->values[OPT_PLOT];
    for (int l = 0; l < run->depth && !cli_has(run, OPT_SWEEP); l++)
        ckn_layer_parse(run->ctx, run->layers[l]);
    if (output && strcmp(output, "-") == 0)
        ckn_fail(run->ctx, CKN_ERR_INPUT, "-o takes a file; leave it out to print the result");
    if (output && !run->command->own_format)
        ckn_array_path_check(run->ctx, output);
    if (cli_has(run, OPT_TERMS))
        ckn_array_path_check(run->ctx, run->values[OPT_TERMS]);

    if (!cli_has(run, OPT_WEIGHTS_FILE) && !cli_has(run, OPT_FUNCTION_FILE))
        cli_ignore(run, WITH(EXACT), "without a file of weights or of a function's values");

    const bool to_file = plot && ckn_picture_of(run->ctx, plot) != CKN_TERMINAL;
    cli_check_look(run);
    if (!cli_has(run, OPT_SWEEP)) /* whose cases name their own */
        cli_check_inputs(run);
    cli_check_outputs(run);
    if (cli_has(run, OPT_SCRIPT) && !to_file && (plot || run->command != &cli_reproduce))
        ckn_fail(run->ctx, CKN_ERR_INPUT,
                 "--script saves beside a picture; add --plot with a file's name");
    ckn_ctx_set_threads(run->ctx, cli_int(run, OPT_THREADS, 0, 1, 1024));
}

static bool writes_files(const cli *run)
{
    return cli_has(run, OPT_OUTPUT) || cli_has(run, OPT_TERMS) || cli_has(run, OPT_PLOT) ||
           run->command == &cli_reproduce;
}

/* Numbers are saved before the plot, so that they survive a missing gnuplot. */
static void save(cli *run)
{
    ckn_ctx *ctx = run->ctx;
    const char *output = run->values[OPT_OUTPUT];
    const char *unsaved = run->result ? run->result->report.unsaved : NULL;
    if (run->terms.data)
        ckn_array_write(ctx, run->values[OPT_TERMS], run->terms);
    else if (cli_has(run, OPT_TERMS))
        ckn_fail(ctx, CKN_ERR_NUMERIC,
                 "%s was not written, because there is no decomposition that can be trusted and "
                 "represented; leave --terms out",
                 run->values[OPT_TERMS]);
    if (output && run->contents.data)
        ckn_file_write(ctx, output, run->contents);
    else if (output && run->array.data)
        ckn_array_write(ctx, output, run->array);
    else if (output)
        ckn_fail(ctx, CKN_ERR_NUMERIC, "%s was not written, because %s; leave -o out", output,
                 unsaved ? unsaved : "there is no result that can be trusted and represented");
    if (cli_has(run, OPT_PLOT))
        cli_save_figure(run, run->figure, run->values[OPT_PLOT]);
}

/* Files are written before anything is printed, and a failed write does not cost the printed text.
 */
static void carry_out(cli *run)
{
    if (writes_files(run)) {
        signal(SIGPIPE, SIG_IGN);
        cli_hold_output(run);
    }
    cli_progress_start(run->command->name);

    run->command->run(run);
    if (ckn_ok(run->ctx) && cli_has(run, OPT_JSON))
        cli_print_json(run);
    if (ckn_ok(run->ctx))
        save(run);

    cli_progress_stop();
    cli_release_output(run);
}

static void dispatch(cli *run, int count, const char *const *words)
{
    if (count == 0) {
        run->out = stderr;
        run->exit = EXIT_BAD_INPUT;
        cli_help(run, NULL);
        return;
    }
    if (strcmp(words[0], "--version") == 0) {
        cli_say(run, "cknlab %s\n", CKN_VERSION);
        return;
    }
    if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 ||
        strcmp(words[0], "help") == 0) {
        if (count > 1)
            cli_parse(run, 2, (const char *const[]){words[1], "--help"});
        cli_help(run, run->command);
        return;
    }
    cli_parse(run, count, words);
    if (cli_has(run, OPT_HELP)) {
        run->values[OPT_JSON] = NULL;
        cli_help(run, run->command);
        return;
    }
    if (ckn_ok(run->ctx))
        check_early(run);
    if (ckn_ok(run->ctx))
        carry_out(run);
}

int main(int argc, char **argv)
{
    signal(SIGXFSZ, SIG_IGN); /* so that a size limit is a failed write, with a message */
    ckn_ctx *ctx = ckn_ctx_new();

    cli run = {.ctx = ctx, .out = stdout, .json = json_object(), .figure = ckn_figure_new(ctx)};
    ckn_ctx_listen(ctx, cli_listener(&run));
    if (ckn_ok(ctx))
        dispatch(&run, argc - 1, (const char *const *)argv + 1);
    /* A reader that has seen enough, as head does, is no failure. */
    const int error = fflush(stdout) != 0 ? errno : cli_output_error();
    if (error != 0 && error != EPIPE)
        ckn_fail(ctx, CKN_ERR_IO,
                 "cannot write to standard output: %s; free some space or write elsewhere",
                 strerror(error));
    if (!ckn_ok(ctx)) {
        cli_complain(&run, "cknlab", ckn_ctx_message(ctx));
        run.exit = EXIT_BAD_INPUT;
    }
    json_decref(run.json);
    ckn_ctx_free(ctx);
    return (int)run.exit;
}
