#include "cli/cli.h"

const char CLI_ABOUT[] =
    "cknlab checks the theory of convolutional kernels on cyclic 1D domains, computes RKHS "
    "norms, and learns with the kernels on your own signals.";
const char CLI_LAYERS[] = "An architecture is one --layer for each layer. Keys left out are "
                          "patch=1,kernel=linear,pool=dirac,stride=1. "
                          "A patch is a size, or offsets such as 0:1:3. Kernels: linear, power:D, "
                          "poly:D, exp:SIGMA, relu, "
                          "series:b0:b1:... Filters: dirac, box:W, gauss:SIGMA, gauss:SIGMA:R, "
                          "ckn:R, global, taps:a:b:...";
const char CLI_EXITS[] =
    "The exit status is 0 for an answer, \"not in the RKHS\" included; 1 when a claim's check "
    "fails; and 2 for bad usage, bad input, or a failed write or plot.";

bool cli_takes(const cli_command *command, cli_option option)
{
    return (command->options | WITH(HELP)) >> option & 1;
}

static void overview(ckn_text *out)
{
    ckn_paragraph(out, "", 0, CLI_ABOUT);
    ckn_text_add(out, "\nUsage: cknlab COMMAND [OPTIONS]\n\n");
    for (int i = 0; cli_command_at(i); i++)
        ckn_paragraph(out, ckn_format(out->ctx, "  %s", cli_command_at(i)->name), 13,
                      cli_command_at(i)->summary);
    ckn_text_add(out, "\ncknlab COMMAND --help shows a command's options and an example; --version "
                      "shows the version.\n\n");
    ckn_paragraph(out, "", 0, CLI_EXITS);
}

static void help_on(ckn_text *out, const cli_command *command)
{
    ckn_text_add(out, "Usage: cknlab %s %s\n\n", command->name, command->usage);
    ckn_paragraph(out, "", 0, ckn_format(out->ctx, "%s. %s", command->summary, command->details));
    ckn_text_add(out, "\nOptions:\n");
    for (cli_option option = 0; option < OPTIONS; option++) {
        const cli_option_info *info = &CLI_OPTIONS[option];
        if (cli_takes(command, option))
            ckn_paragraph(
                out, ckn_format(out->ctx, "  %s %s", info->name, info->value ? info->value : ""),
                24, info->help);
    }
    if (cli_takes(command, OPT_LAYER)) {
        ckn_text_add(out, "\n");
        ckn_paragraph(out, "", 0, CLI_LAYERS);
    }
    ckn_text_add(out, "\nExample:\n  cknlab %s %s\n", command->name, command->example);
}

void cli_help(cli *run, const cli_command *command)
{
    ckn_text text = ckn_text_new(run->ctx);
    if (command)
        help_on(&text, command);
    else
        overview(&text);
    cli_say(run, "%s", ckn_text_bytes(&text).data);
}
