#include "cli/cli.h"
#include "report/stability.h"

static const ckn_result *ask_steps(cli *run)
{
    const int n = cli_length(run);
    const char *formula = cli_has(run, OPT_SIGNAL) ? run->values[OPT_SIGNAL] : CKN_DEFAULT_SIGNAL;
    if (run->depth != 1)
        ckn_fail(run->ctx, CKN_ERR_INPUT,
                 "steps follows one layer; give one --layer, or use cknlab operator Psi for more");

    const ckn_arch *arch = cli_arch(run, n);
    return ckn_result_of_steps(run->ctx, arch, ckn_formula_on_grid(run->ctx, formula, n, 1));
}

const cli_command cli_steps = {
    .name = "steps",
    .usage = "--length N --layer SPEC [--signal EXPR]",
    .summary = "Follow a signal through one layer's P, M and A",
    .details = "It gives the shape and the squared size of the signal after each step, and how "
               "far each moves, relative to its size, when the signal shifts by one sample. --plot "
               "shows all four, and -o saves the last with a row for each channel.",
    .example = "--length 32 --layer patch=2,kernel=power:2,pool=gauss:2 --plot steps.png",
    .options = WITH_ARCH | WITH(SIGNAL) | WITH_RESULTS,
    .run = cli_run_cases,
    .question = ask_steps,
};
