/* Text, JSON and pictures. */
#include "cli/cli.h"

#include <errno.h>
#include <stdlib.h>

static int output_error;

int cli_output_error(void)
{
    if (output_error == 0 && ferror(stdout))
        output_error = errno ? errno : EIO;
    return output_error;
}

static void end_printing(FILE *out)
{
    fflush(out);
    cli_output_error();
    cli_progress_resume();
}

void cli_say(cli *run, const char *format, ...)
{
    if (!ckn_ok(run->ctx) || cli_has(run, OPT_JSON))
        return;

    va_list arguments;
    va_start(arguments, format);
    if (run->captured) {
        ckn_text_add_list(run->captured, format, arguments);
    } else {
        cli_progress_pause();
        vfprintf(run->out, format, arguments);
        end_printing(run->out);
    }
    va_end(arguments);
}

static struct {
    FILE *stream;
    char *text;
    size_t size, printed;
} held;

void cli_hold_output(cli *run)
{
    held.stream = open_memstream(&held.text, &held.size);
    if (held.stream)
        run->out = held.stream;
}

void cli_flush_output(cli *run)
{
    if (run->captured || run->out != held.stream || fflush(held.stream) != 0)
        return;

    cli_progress_pause();
    fwrite(held.text + held.printed, 1, held.size - held.printed, stdout);
    end_printing(stdout);
    held.printed = held.size;
}

void cli_release_output(cli *run)
{
    if (!held.stream)
        return;

    cli_flush_output(run);
    if (ferror(held.stream))
        ckn_fail(run->ctx, CKN_ERR_LIMIT,
                 "there is no memory to print the result; save it with -o");
    fclose(held.stream);
    free(held.text);
    held.stream = NULL;
    run->out = stdout;
}

void cli_print_json(cli *run)
{
    if (json_is_object(run->json))
        ckn_json_sign(run->ctx, run->json, run->arch);

    cli_progress_pause();
    json_dumpf(run->json, run->out, JSON_INDENT(2));
    fputc('\n', run->out);
    end_printing(run->out);
}

typedef struct {
    ckn_presentation presentation;
    cli *run;
} command_presentation;

/* A sweep prints its table, and not the text of its cases. */
static void print_early(const ckn_presentation *self, const char *text)
{
    cli *run = ((const command_presentation *)self)->run;
    if (run->sweep_count == 0)
        cli_say(run, "%s", text);
}

const ckn_result *cli_ask(cli *run)
{
    const bool json = cli_has(run, OPT_JSON);
    const bool alone = run->sweep_count == 0;
    const command_presentation own = {
        {.forms = {.text = alone && !json,
                   .json = json || run->keeps_json,
                   .figure = alone && cli_has(run, OPT_PLOT),
                   .without_array = alone && !cli_has(run, OPT_OUTPUT)},
         .names_rows = cli_has(run, OPT_OUTPUT) || cli_has(run, OPT_TERMS),
         .claims_hint = " cknlab verify ID explains a claim.",
         .before_layer = "--layer ",
         .remedy = cli_remedy,
         .print = print_early},
        run};

    ckn_ctx_present(run->ctx, &own.presentation);
    const ckn_result *result = ckn_ok(run->ctx) ? run->command->question(run) : NULL;
    ckn_ctx_present(run->ctx, NULL);
    return ckn_ok(run->ctx) ? result : NULL;
}

void cli_give_result(cli *run, const ckn_result *result)
{
    if (!result)
        return;

    const ckn_report *report = &result->report;
    cli_say(run, "%s", ckn_result_text(result));
    json_object_update(run->json, report->json);
    run->array = report->array;
    if (report->array_caveats && report->array.data && cli_has(run, OPT_OUTPUT) &&
        !ckn_path_ends(run->values[OPT_OUTPUT], ".npy"))
        run->contents = ckn_report_csv(report);
    run->figure = report->figure;
    run->result = result;
}

void cli_give_array(cli *run, const char *key, ckn_array array)
{
    if (!ckn_ok(run->ctx))
        return;

    json_t *shape = json_array();
    for (int axis = 0; axis < array.axes; axis++)
        json_array_append_new(shape, json_integer(array.shape[axis]));
    ckn_json_set(run->json, "shape", shape);
    run->array = array;
    run->array_key = key;

    if (cli_has(run, OPT_OUTPUT))
        return;
    if (cli_has(run, OPT_JSON))
        ckn_json_set(run->json, key, ckn_json_array(run->ctx, array));
    else if (!cli_has(run, OPT_PLOT))
        cli_say(run, "%s", ckn_array_csv(run->ctx, array).data);
}
