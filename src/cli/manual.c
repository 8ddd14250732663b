/* The man page, the reference pages and shell completion, from the tables that the command runs on.
 */
#include "cli/cli.h"
#include "report/claims.h"

#include "experiments.h"

#include <string.h>

static const char *escaped(cli *run, const char *text, const char *special)
{
    ckn_text out = ckn_text_new(run->ctx);
    for (; *text; text++)
        ckn_text_add(&out, "%s%c", strchr(special, *text) ? "\\" : "", *text);
    return ckn_text_bytes(&out).data;
}

static const char *roff(cli *run, const char *text)
{
    return escaped(run, text, "-");
}

static const char *markdown(cli *run, const char *text)
{
    return escaped(run, text, "_*|");
}

static const char *spelling(cli *run, cli_option option)
{
    const cli_option_info *info = &CLI_OPTIONS[option];
    return ckn_format(run->ctx, "%s%s%s", info->name, info->value ? " " : "",
                      info->value ? info->value : "");
}

static void man_page(cli *run)
{
    cli_say(run,
            ".TH CKNLAB 1 \"\" \"cknlab %s\" \"User Commands\"\n.SH NAME\ncknlab \\- convolutional "
            "kernels on cyclic 1D domains\n"
            ".SH SYNOPSIS\n.B cknlab\n.I command\n.RI [ options ]\n.SH "
            "DESCRIPTION\n%s\n.PP\n%s\n.SH COMMANDS\n",
            CKN_VERSION, CLI_ABOUT, roff(run, CLI_LAYERS));
    for (int i = 0; cli_command_at(i); i++) {
        const cli_command *c = cli_command_at(i);
        cli_say(run, ".SS %s\n\\fBcknlab %s\\fR %s\n.PP\n%s. %s\n", c->name, c->name,
                roff(run, c->usage), roff(run, c->summary), roff(run, c->details));
        for (cli_option option = 0; option < OPT_HELP; option++)
            if (cli_takes(c, option))
                cli_say(run, ".TP\n\\fB%s\\fR\n%s\n", roff(run, spelling(run, option)),
                        roff(run, CLI_OPTIONS[option].help));
        cli_say(run, ".PP\nExample: cknlab %s %s\n", c->name, roff(run, c->example));
    }
    cli_say(run, ".SH EXIT STATUS\n%s\n.SH SEE ALSO\n.BR gnuplot (1)\n", CLI_EXITS);
}

static void command_reference(cli *run)
{
    cli_say(run,
            "# Commands\n\n`cknlab manual commands` writes this page.\n\n%s "
            "[Definitions](definitions.md) gives "
            "their formulas, [Reading signals](input.md) the files, and [Formats and "
            "limits](formats.md) the JSON keys.\n\n%s\n",
            markdown(run, CLI_LAYERS), CLI_EXITS);
    for (int i = 0; cli_command_at(i); i++) {
        const cli_command *c = cli_command_at(i);
        cli_say(run, "\n## %s\n\n`cknlab %s %s`\n\n%s. %s\n\n", c->name, c->name, c->usage,
                markdown(run, c->summary), markdown(run, c->details));
        if (c->options)
            cli_say(run, "| Option | Meaning |\n|---|---|\n");
        for (cli_option option = 0; option < OPT_HELP; option++)
            if (cli_takes(c, option))
                cli_say(run, "| `%s` | %s |\n", escaped(run, spelling(run, option), "|"),
                        markdown(run, CLI_OPTIONS[option].help));
        cli_say(run, "%s```sh\ncknlab %s %s\n```\n", c->options ? "\n" : "", c->name, c->example);
    }
    cli_say(run, "\n## Experiments of reproduce\n\n| Name | Shows |\n|---|---|\n");
    for (int i = 0; experiment_at(i); i++)
        cli_say(run, "| `%s` | %s |\n", experiment_at(i)->name,
                markdown(run, experiment_at(i)->summary));
}

static void claim_reference(cli *run)
{
    cli_say(
        run,
        "# Claims\n\n`cknlab manual claims` writes this page, with the verdicts of a run.\n\n"
        "\"Bietti\" is A. Bietti, *On Approximation in Deep Convolutional Networks: a Kernel "
        "Perspective*.\n"
        "\"Ma\" is the supplement of Y. Ma, V. Ganapathiraman and X. Zhang, *Learning Invariant\n"
        "Representations with Kernel Warping*. Ma's statements are reconstructed from the "
        "supplement's\n"
        "proofs, without the main text. [Definitions](definitions.md) and [Warping](warping.md) "
        "give the notation.\n\n"
        "| Verdict | Meaning |\n|---|---|\n"
        "| holds | True as printed, within the scope that is given. |\n"
        "| conditional | True under a hypothesis or reading that the text leaves out, with "
        "evidence that it is needed. |\n"
        "| corrected | False as printed, and the repair holds. |\n"
        "| failed | A residual, a control or a counterexample came out wrong. The exit status is "
        "1. |\n"
        "| not-applicable | Your `--layer`s break a hypothesis, or are too large for explicit "
        "operators. |\n"
        "| undetermined | Your filters are too ill-conditioned for the check to mean anything. "
        "|\n\n"
        "A check compares two routes that share no formula, or a bound with a case that attains "
        "it, on\n"
        "seeded random architectures: asymmetric filters, even and gapped patches, strides and "
        "prime\n"
        "lengths. Polynomial identities run once more on small whole numbers, where they must be "
        "exact.\n"
        "A *control* is a wrong variant, which must miss the tolerance by a factor of 100 or more. "
        "Controls\n"
        "run on a fixed asymmetric case, also under `--layer`, because symmetry hides sign "
        "errors.\n"
        "Residuals are relative. These are numerical checks on small cases, not proofs.\n\n"
        "A counterexample meets every hypothesis that its paper states. What only our "
        "discretisation breaks is\n"
        "a note on the scope, and one slip is one erratum, however many statements inherit it.\n\n"
        "## What is left out\n\n| Statement | Why |\n|---|---|\n"
        "| Bietti's generalisation and approximation rates (§2.1, §2.3, App. A) | They are cited "
        "from other work, and are asymptotic with unknown constants. |\n"
        "| Bietti's eq. 6, on tensor products of RKHSs | It is a textbook result; `prop2` and "
        "`prop3` use it. |\n"
        "| Bietti's accuracies and Figure 3 | They are measurements on images. `reproduce` has 1D "
        "counterparts. |\n"
        "| Polynomial kernels of degree 4 and more, or four layers and more | The paper gives no "
        "formula for them. |\n"
        "| Ma's main text and experiments | Only the supplement was at hand. |\n"
        "| Ma's counts of operations in App. B | They are costs, not identities. "
        "[Performance](performance.md) has the gradient's. |\n");
    for (int i = 0; ckn_claim_at(i); i++) {
        const ckn_claim *c = ckn_claim_at(i);
        const ckn_claim_result result =
            ckn_verify_showing(run->ctx, c, (ckn_verify_options){.seed = 1, .trials = 2}, NULL);
        ckn_claim_section sections[CKN_CLAIM_SECTIONS];
        const int count = ckn_claim_sections(c, sections);
        cli_say(run, "\n## %s\n\n%s: **%s** (tolerance %g).\n\n> %s\n\n", c->id, c->where,
                ckn_verdict_name(result.verdict), c->tolerance, markdown(run, c->statement));
        for (int s = 0; s < count; s++)
            cli_say(run, "- **%s.** %s\n", sections[s].label, markdown(run, sections[s].text));
    }
}

static void say_words(cli *run, const cli_command *c)
{
    cli_say(run, "%s", c->words ? c->words : "");
    for (int i = 0; c == &cli_verify && ckn_claim_at(i); i++)
        cli_say(run, " %s", ckn_claim_at(i)->id);
    for (int i = 0; c == &cli_reproduce && experiment_at(i); i++)
        cli_say(run, " %s", experiment_at(i)->name);
}

static void completion(cli *run)
{
    cli_say(run, "_cknlab()\n{\n    local current=${COMP_WORDS[COMP_CWORD]} options words\n    "
                 "case ${COMP_WORDS[1]} in\n");
    for (int i = 0; cli_command_at(i); i++) {
        cli_say(run, "    %s) words='", cli_command_at(i)->name);
        say_words(run, cli_command_at(i));
        cli_say(run, "' options='");
        for (cli_option option = 0; option < OPTIONS; option++)
            if (cli_takes(cli_command_at(i), option))
                cli_say(run, " %s", CLI_OPTIONS[option].name);
        cli_say(run, "' ;;\n");
    }
    cli_say(run, "    esac\n    if ((COMP_CWORD == 1)); then options='--help --version' words='");
    for (int i = 0; cli_command_at(i); i++)
        cli_say(run, " %s", cli_command_at(i)->name);
    cli_say(run, "'; fi\n    case ${COMP_WORDS[COMP_CWORD-1]} in\n    -o) words= ;;\n");
    for (cli_option option = 0; option < OPTIONS; option++)
        if (CLI_OPTIONS[option].value)
            cli_say(run, "    %s) words='%s' ;;\n", CLI_OPTIONS[option].name,
                    CLI_OPTIONS[option].choices ? CLI_OPTIONS[option].choices : "");
    cli_say(run, "    esac\n    if [[ $current == -* ]]; then words=$options; fi\n"
                 "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n}\ncomplete "
                 "-o default -F _cknlab cknlab\n");
}

static void run_manual(cli *run)
{
    static void (*const writers[])(cli *) = {man_page, command_reference, claim_reference,
                                             completion};
    writers[cli_choice(run, run->arguments[0], cli_manual.words, "a part of the manual")](run);
}

const cli_command cli_manual = {
    .name = "manual",
    .usage = "man|commands|claims|bash",
    .summary = "Print the man page, a reference page in Markdown, or completion for bash",
    .details = "They are made from the tables that the command itself runs on.",
    .example = "bash",
    .words = "man commands claims bash",
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run_manual,
};
