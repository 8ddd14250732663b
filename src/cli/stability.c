#include "report/stability.h"
#include "cli/cli.h"

#include <string.h>

static ckn_mat read_signal(cli *run)
{
    ckn_ctx *ctx = run->ctx;
    if (run->argument_count == 0) {
        cli_refuse(run, WITH_READING, "without a file");
        return ckn_mat_as_column(ckn_formula_on_grid(
            ctx, cli_has(run, OPT_SIGNAL) ? run->values[OPT_SIGNAL] : CKN_DEFAULT_SIGNAL,
            cli_length(run), 1));
    }
    cli_refuse(run, WITH(SIGNAL), "with a file");
    const ckn_signals x = cli_read_signals(run, run->arguments[0]);
    if (x.count > 1)
        ckn_note(ctx, "%s has %d signals; the first is used", run->arguments[0], x.count);
    return ckn_signal(x, 0);
}

/* shift:W, deform:W for the case's own tau, or deform:W:EXPR */
static void read_invariance(cli *run, ckn_stability_case *c)
{
    ckn_ctx *ctx = run->ctx;
    const char *text = cli_has(run, OPT_INVARIANCE) ? run->values[OPT_INVARIANCE] : "shift:1";
    const ckn_words words = ckn_split(ctx, text, ':');
    const bool shift = words.count == 2 && strcmp(words.items[0], "shift") == 0;
    const bool deform = words.count >= 2 && strcmp(words.items[0], "deform") == 0;
    if (!(shift || deform) || !ckn_parse_real(words.items[1], &c->invariance) ||
        c->invariance < 0) {
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "'%.40s' is not an invariance; write shift:W, deform:W or deform:W:EXPR with a "
                 "weight of 0 or more, as in shift:1",
                 text);
        return;
    }

    const char *formula = strchr(strchr(text, ':') + 1, ':');
    if (formula)
        c->against = ckn_formula_on_grid(ctx, formula + 1, c->signal.rows, 1);
    else if (deform)
        c->against = c->tau;
}

static const ckn_result *ask_stability(cli *run)
{
    cli_required(run, OPT_LAYER);
    ckn_stability_case c = {.signal = read_signal(run),
                            .sampling = cli_has(run, OPT_ROUNDED) ? CKN_ROUNDED : CKN_INTERPOLATED};
    c.arch = cli_arch(run, c.signal.rows);
    c.tau = ckn_formula_on_grid(run->ctx, cli_required(run, OPT_TAU), c.signal.rows, 1);
    read_invariance(run, &c);
    return ckn_result_of_stability(run->ctx, c.arch, c.signal, c.tau, c.sampling, c.against,
                                   c.invariance);
}

const cli_command cli_stability = {
    .name = "stability",
    .usage = "[FILE] --length N --layer SPEC... --tau EXPR",
    .summary = "Compare a warped network's change under a deformation with its bound",
    .details =
        "It prints both sides of Lemma 1 of Ma et al. term by term, the hypotheses that the "
        "architecture breaks, and both sides of Theorem 4 for each W. The signal is the file's "
        "first, --signal, or two sinusoids. W lies between layers, and damps the signal's shift by "
        "one sample with the weight 1. Here --invariance also takes deform:W, to damp the "
        "deformation by --tau, and deform:W:EXPR for another displacement. --plot scales tau from "
        "1/32 to 2 times its size. -o saves the three terms of each layer.",
    .example = "--length 32 --layer patch=3,kernel=relu,pool=gauss:1 --layer "
               "patch=3,kernel=relu,pool=gauss:3 --tau 'sin(2*pi*u/n)'",
    .most_arguments = 1,
    .options = WITH_ARCH | WITH(TAU) | WITH(ROUNDED) | WITH(SIGNAL) | WITH(INVARIANCE) |
               WITH(SWEEP) | WITH_READING | WITH_RESULTS,
    .run = cli_run_cases,
    .question = ask_stability,
};
