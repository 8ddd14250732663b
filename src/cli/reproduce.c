#include "cli/cli.h"

#include "base/overall_progress.h"
#include "experiments.h"

#include <limits.h>
#include <string.h>

static const experiment *chosen(cli *run, int index)
{
    if (run->argument_count == 0) {
        /* With data or layers and no names, only the experiments that use them. */
        for (int i = 0; experiment_at(i); i++) {
            const experiment *e = experiment_at(i);
            if ((!cli_has(run, OPT_DATA) || e->needs != NEEDS_NOTHING) &&
                (!run->depth || e->takes_layers) && (!e->slow || cli_has(run, OPT_LIST)) &&
                index-- == 0)
                return e;
        }
        return NULL;
    }
    for (int i = 0; index < run->argument_count && experiment_at(i); i++)
        if (strcmp(experiment_at(i)->name, run->arguments[index]) == 0)
            return experiment_at(i);
    if (index < run->argument_count)
        ckn_fail(run->ctx, CKN_ERR_INPUT,
                 "there is no experiment '%.60s'; cknlab reproduce --list names them",
                 run->arguments[index]);
    return NULL;
}

static experiment_input gather_input(cli *run)
{
    enum { GENERATED = 600, LENGTH = 40 };
    ckn_ctx *ctx = run->ctx;
    experiment_input in = {.depth = run->depth, .layers = run->layers, .seed = cli_seed(run)};
    experiment_needs needs = NEEDS_NOTHING;
    const experiment *e = NULL;
    for (int i = 0; (e = chosen(run, i)) != NULL; i++) {
        needs = e->needs > needs ? e->needs : needs;
        if (!e->takes_layers)
            cli_refuse(run, WITH(LAYER), ckn_format(ctx, "for %s", e->name));
        if (e->table_only)
            cli_refuse(run, WITH(PLOT), ckn_format(ctx, "for %s, which is a table", e->name));
        if (i > 0)
            cli_refuse(run, WITH(PLOT), "for several experiments, which draw into --out");
    }
    if (needs == NEEDS_NOTHING)
        cli_refuse(run, WITH(DATA), "for these experiments");
    if (!cli_has(run, OPT_DATA)) {
        cli_refuse(run, WITH(TEST) | WITH_READING | WITH(TASK), "without --data");
        ckn_rng *rng = ckn_rng_new(ctx, in.seed);
        in.train = ckn_dataset_motifs(ctx, rng, GENERATED, LENGTH);
        in.test = ckn_dataset_motifs(ctx, rng, GENERATED, LENGTH);
        return in;
    }
    if (needs != NEEDS_LABELS)
        cli_ignore(run, WITH(TEST) | WITH(TASK), "on these experiments");

    const ckn_labels labels = needs == NEEDS_LABELS ? CKN_LABELS_EXPECTED : CKN_LABELS_LIKELY;
    ckn_load_options reading = cli_load_options(run, labels);
    const ckn_loaded train = cli_prepare(run, run->values[OPT_DATA], reading);
    reading.like = train.source;
    in.train = train.data;
    if (cli_has(run, OPT_TEST) && needs == NEEDS_LABELS)
        in.test = cli_prepare(run, run->values[OPT_TEST], reading).data;
    return in;
}

static json_t *entry_of(const experiment *e)
{
    return json_pack("{ss ss sb s[]}", "name", e->name, "summary", e->summary, "slow", e->slow,
                     "files");
}

/* A failed plot is remembered and reported at the end, so that every table still comes. */
typedef struct {
    char message[1024];
} plot_error;

static void save(cli *run, const char *stem, const experiment_output *out, json_t *files,
                 plot_error *error)
{
    ckn_ctx *ctx = run->ctx;
    const char *table = ckn_format(ctx, "%s.csv", stem);
    const char *picture = ckn_format(ctx, "%s.png", stem);
    ckn_file_write(ctx, table, ckn_table_csv(ctx, out->table));
    if (!ckn_ok(ctx))
        return;
    json_array_append_new(files, json_string(table));
    if (out->figure->count > 0)
        cli_save_figure(run, out->figure, picture);
    const bool drawn = out->figure->count > 0 && ckn_ok(ctx);
    if (drawn)
        json_array_append_new(files, json_string(picture));
    if (!ckn_ok(ctx))
        ckn_take_error(ctx, error->message, sizeof error->message);
    cli_say(run, "Wrote %s%s%s\n\n", table, drawn ? " and " : "", drawn ? picture : "");
}

static void list(cli *run, json_t *entries)
{
    cli_ignore(run, run->command->options & ~(WITH(LIST) | WITH(JSON)), "with --list");
    const experiment *e = NULL;
    for (int i = 0; (e = chosen(run, i)) != NULL; i++) {
        json_array_append_new(entries, entry_of(e));
        cli_say(run, "%-20s  %s%s\n", e->name, e->summary,
                e->slow ? " (slow; runs only by name)" : "");
    }
}

/* Returns the number of experiments. The folder is NULL when nothing goes there. */
static int check_files(cli *run, const char *folder)
{
    ckn_ctx *ctx = run->ctx;
    if (folder && !*folder)
        ckn_fail(ctx, CKN_ERR_INPUT, "--out is empty; name a folder");
    if (folder)
        ckn_folder_make(ctx, folder);

    int count = 0;
    for (const experiment *e = NULL; (e = chosen(run, count)) != NULL; count++) {
        bool again = false;
        for (int i = 0; i < count; i++)
            again |= chosen(run, i) == e;
        if (folder && !again)
            cli_will_write(run, ckn_format(ctx, "%s/%s.csv", folder, e->name));
        if (folder && !again && !e->table_only)
            cli_will_draw(run, ckn_format(ctx, "%s/%s.png", folder, e->name));
    }
    return count;
}

static void run_one(cli *run, const experiment *e, const experiment_input *in, const char *folder,
                    json_t *entry, plot_error *error)
{
    ckn_ctx *ctx = run->ctx;
    cli_say(run, "%s  %s\n", e->name, e->summary);
    cli_flush_output(run);

    const ckn_scope scope = ckn_scope_begin(ctx);
    experiment_output out = {.figure = ckn_figure_new(ctx)};
    if (out.figure)
        e->run(ctx, in, &out);
    if (out.caption)
        cli_say(run, "The figures are the %s.\n", out.caption);
    cli_say(run, "%s", ckn_table_text(ctx, out.table));
    ckn_json_set(entry, "measure", json_string(out.caption));
    ckn_json_set(entry, "rows", ckn_table_json(ctx, out.table));

    if (folder && out.figure)
        save(run, ckn_format(ctx, "%s/%s", folder, e->name), &out, json_object_get(entry, "files"),
             error);
    if (cli_has(run, OPT_PLOT))
        run->figure = out.figure;
    else
        ckn_scope_end(ctx, scope);
}

static void run_reproduce(cli *run)
{
    ckn_ctx *ctx = run->ctx;
    json_t *entries = json_array();
    ckn_json_set(run->json, "experiments", entries);
    if (cli_has(run, OPT_LIST)) {
        cli_refuse(run, WITH(PLOT), "with --list");
        list(run, entries);
        return;
    }

    const experiment_input in = gather_input(run);
    const char *folder = run->values[OPT_OUT];
    if (!folder && !cli_has(run, OPT_PLOT))
        folder = "out";
    const int count = check_files(run, folder);

    plot_error error = {""};
    ckn_steps steps;
    ckn_steps_begin(ctx, &steps, "reproduce", count);
    for (int i = 0; i < count && ckn_ok(ctx); i++) {
        json_t *entry = entry_of(chosen(run, i));
        json_array_append_new(entries, entry);
        ckn_steps_next(&steps, 1);
        run_one(run, chosen(run, i), &in, folder, entry, &error);
    }
    ckn_steps_end(&steps);

    const bool wanted_all = run->argument_count == 0 && !cli_has(run, OPT_DATA) && !run->depth;
    for (int i = 0; wanted_all && ckn_ok(ctx) && experiment_at(i); i++)
        if (experiment_at(i)->slow)
            cli_say(run, "Left out because it is slow: cknlab reproduce %s\n",
                    experiment_at(i)->name);

    if (*error.message) {
        cli_complain(run, "cknlab", error.message);
        run->exit = EXIT_BAD_INPUT;
    }
}

const cli_command cli_reproduce = {
    .name = "reproduce",
    .usage = "[NAME...] [--out DIR] [--data TRAIN --test TEST]",
    .summary = "Draw the figures and fill the tables",
    .details = "Without names, every experiment runs but those that --list marks as slow, and each "
               "writes NAME.csv and NAME.png. "
               "--plot sends the figure of one "
               "experiment elsewhere. The experiments on data use a generated task unless --data "
               "is given; without --test "
               "they score by leave-one-out. --layer sets the architecture of learning-curves.",
    .example = "figure2 --plot figure2.pdf",
    .most_arguments = INT_MAX,
    .options = WITH(LIST) | WITH(OUT) | WITH(DATA) | WITH(TEST) | WITH(TASK) | WITH(LAYER) |
               WITH(SEED) | WITH(THREADS) | WITH_READING | WITH_PLOT | WITH(JSON),
    .run = run_reproduce,
};
