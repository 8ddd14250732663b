#include "cli/cli.h"

#include "views.h"

static ckn_mat read_signal(cli *run)
{
    ckn_ctx *ctx = run->ctx;
    if (run->argument_count == 0) {
        cli_refuse(run, WITH_READING, "without a file");
        return ckn_mat_as_column(ckn_formula_on_grid(
            ctx, cli_has(run, OPT_SIGNAL) ? run->values[OPT_SIGNAL] : DEFAULT_SIGNAL,
            cli_length(run), 1));
    }
    cli_refuse(run, WITH(SIGNAL), "with a file");
    const ckn_signals x = cli_read(run, run->arguments[0], CKN_LABELS_UNSAID).signals;
    if (x.count > 1)
        ckn_note(ctx, "%s has %d signals; the first is used", run->arguments[0], x.count);
    return ckn_signal(x, 0);
}

static void say_terms(cli *run, ckn_stability s, double size)
{
    static const char *const names[CKN_TERMS] = {"‖[PA, L]‖ ‖x‖", "‖[W, L]‖ ‖x‖",
                                                 "e = ‖MLy − LMy‖"};
    ckn_ctx *ctx = run->ctx;
    ckn_table *table = ckn_table_new(ctx, "side\tlayer\tterm\tvalue");
    ckn_table_add(table, ckn_format(ctx, "left\t\t‖Ψ(Lx) − Ψ(x)‖\t%.6g", s.change));
    for (int i = 0; i < ckn_mat_size(s.terms); i++)
        if (i % CKN_TERMS != CKN_TERM_WARP || i / CKN_TERMS + 1 < s.terms.rows)
            ckn_table_add(table, ckn_format(ctx, "right\t%d\t%s\t%.6g", i / CKN_TERMS + 1,
                                            names[i % CKN_TERMS], s.terms.data[i]));
    ckn_table_add(table,
                  ckn_format(ctx, "right\t%d\t‖AL − A‖ ‖x‖\t%.6g", s.terms.rows, s.pooling_term));
    ckn_table_add(table, ckn_format(ctx, "right\t\tsum\t%.6g", s.bound));
    cli_say(run, "Lemma 1 of Ma et al., for a signal with ‖x‖ = %.6g\n\n%s\n", size,
            ckn_table_text(ctx, table));
}

static void run_stability(cli *run)
{
    ckn_ctx *ctx = run->ctx;
    cli_required(run, OPT_LAYER);
    stability_case c = {.signal = read_signal(run),
                        .sampling = cli_has(run, OPT_ROUNDED) ? CKN_ROUNDED : CKN_INTERPOLATED,
                        .invariance = cli_invariance(run, 1)};
    c.arch = cli_arch(run, c.signal.rows);
    c.tau = ckn_formula_on_grid(ctx, cli_required(run, OPT_TAU), c.signal.rows, 1);
    const ckn_stability s = stability_at(ctx, c, 1);
    const double size = ckn_mat_norm(c.signal);
    /* Features that factor a Gram matrix carry the root of its rounding error. */
    const bool within = s.change <= s.bound + 1e-7 * size;
    bool covered = false;
    const ckn_words broken = ckn_split(ctx, ckn_stability_hypotheses(ctx, c.arch, &covered), '\n');
    say_terms(run, s, size);
    cli_say(run, "The change is %s the bound, with shift representers of weight %g.\n",
            within ? "within" : "ABOVE", c.invariance);
    cli_say(run, "%s\n",
            broken.count > 1 ? "Hypotheses that the architecture breaks:"
                             : "The architecture meets every hypothesis.");
    json_t *list = json_array();
    for (int i = 0; i + 1 < broken.count; i++) {
        cli_say(run, "  %s\n", broken.items[i]);
        json_array_append_new(list, json_string(broken.items[i]));
    }
    if (broken.count > 1)
        cli_say(run, "%s\n",
                covered ? "With these changes the lemma applies."
                        : "So the lemma does not promise this bound.");
    json_object_update_new(
        run->json, json_pack("{so so sb sb so so so so}", "change", cli_real(s.change), "bound",
                             cli_real(s.bound), "within_bound", within, "lemma_applies", covered,
                             "broken_hypotheses", list, "signal_norm", cli_real(size),
                             "pooling_term", cli_real(s.pooling_term), "layers",
                             cli_json_records(ctx, s.terms, "patch_term warp_term map_term")));
    run->array = cli_array_of(s.terms);
    if (!cli_has(run, OPT_PLOT))
        return;
    const ckn_table *table = view_stability(ctx, run->figure, c);
    cli_say(run, "\n%s", ckn_table_text(ctx, table));
    cli_set(run->json, "by_size", cli_json_table(ctx, table));
}

const cli_command cli_stability = {
    .name = "stability",
    .usage = "[FILE] --length N --layer SPEC... --tau EXPR",
    .summary = "Compare a warped network's change under a deformation with its bound",
    .details = "It prints both sides of Lemma 1 of Ma et al. term by term, and the hypotheses that "
               "the architecture breaks. "
               "The signal is the file's first, --signal, or two sinusoids. The warping has the "
               "weight 1 unless --invariance "
               "says otherwise. --plot scales tau from 1/32 to 2 times its size. -o saves the "
               "three terms of each layer.",
    .example = "--length 32 --layer patch=3,kernel=relu,pool=gauss:1 --layer "
               "patch=3,kernel=relu,pool=gauss:3 --tau 'sin(2*pi*u/n)'",
    .most_arguments = 1,
    .options = WITH_ARCH | WITH(TAU) | WITH(ROUNDED) | WITH(SIGNAL) | WITH(INVARIANCE) |
               WITH_READING | WITH_RESULTS,
    .run = run_stability,
};
