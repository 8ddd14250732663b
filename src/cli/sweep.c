/* --sweep: the same command for several values of one or two things. */
#include "cli/cli.h"

#include "base/overall_progress.h"

#include <string.h>

enum { MOST_CASES = 1000, SHOWN_DIGITS = 6 };

static const cli_options NOT_SWEPT =
    WITH(SWEEP) | WITH(LAYER) | WITH(OTHER) | WITH(OUTPUT) | WITH(PLOT) | WITH(THREADS);

typedef struct {
    const char *name;
    int count;
    const char **texts;
    const ckn_cell *values;
} sweep;

static bool read_range(ckn_ctx *ctx, const char *text, sweep *s)
{
    const ckn_words words = ckn_split(ctx, text, ':');
    double from = 0;
    double to = 0;
    if (words.count != 3 || !ckn_parse_real(words.items[0], &from) ||
        !ckn_parse_real(words.items[1], &to) || !ckn_parse_int(words.items[2], &s->count) ||
        s->count < 1 || s->count > MOST_CASES)
        return false;

    for (int i = 0; i < s->count; i++)
        s->texts[i] = ckn_format(ctx, "%.15g", from + (to - from) * i / ckn_max(s->count - 1, 1));
    return true;
}

/* Commas within brackets belong to a formula. Values that hold others are separated by semicolons.
 */
static bool read_list(ckn_ctx *ctx, const char *text, sweep *s)
{
    const char separator = strchr(text, ';') ? ';' : ',';
    bool sound = strchr(text, separator) != NULL;
    s->count = 0;
    for (int start = 0, end = 0, depth = 0; sound; end++) {
        depth += (text[end] == '(') - (text[end] == ')');
        if (text[end] && (text[end] != separator || depth > 0))
            continue;
        sound = end > start && s->count < MOST_CASES;
        if (sound)
            s->texts[s->count++] = ckn_format(ctx, "%.*s", end - start, text + start);
        if (!text[end])
            break;
        start = end + 1 + (int)strspn(text + end + 1, " ");
    }
    return sound;
}

static sweep parse_sweep(ckn_ctx *ctx, const char *text)
{
    const int size = (int)strcspn(text, "=");
    sweep s = {.name = ckn_format(ctx, "%.*s", size, text),
               .texts = CKN_NEW(ctx, const char *, MOST_CASES)};
    if (!ckn_ok(ctx))
        return (sweep){.name = ""};

    if (size == 0 || !text[size] ||
        !(read_range(ctx, text + size + 1, &s) || read_list(ctx, text + size + 1, &s))) {
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "'%.60s' is not a sweep; write NAME=FROM:TO:COUNT or NAME=A,B,... with at most %d "
                 "values, as in s=0.5:3:11 or pool=dirac,box:3",
                 text, MOST_CASES);
        return (sweep){.name = ""};
    }
    s.values = ckn_comparison_labels(ctx, (ckn_words){s.count, s.texts}, SHOWN_DIGITS);
    return s;
}

/* Returns whether the text, which may be NULL, holds the name. */
static bool replace(ckn_ctx *ctx, const char **text, const char *name, const char *value,
                    bool formula)
{
    const char *before = *text;
    if (before)
        *text = ckn_substitute(ctx, before, name, value, formula);
    return before && strcmp(before, *text) != 0;
}

/* Without {NAME}, a sweep sets the length, the warping, or a key of the last layer. */
static bool set_by_name(cli *step, const char *name, const char *value)
{
    static const char *const keys[] = {"patch", "kernel", "pool", "stride"};
    if (strcmp(name, "n") == 0 || strcmp(name, "length") == 0) {
        step->values[OPT_LENGTH] = value;
        return true;
    }

    if (strcmp(name, "warp") == 0 && cli_takes(step->command, OPT_WARP)) {
        step->values[OPT_WARP] = value;
        return true;
    }

    bool is_key = false;
    for (int i = 0; i < CKN_LENGTH(keys); i++)
        is_key |= strcmp(name, keys[i]) == 0;
    if (!is_key || step->depth == 0)
        return false;

    const ckn_words settings = ckn_split(step->ctx, step->layers[step->depth - 1], ',');
    ckn_text layer = ckn_text_new(step->ctx);
    for (int i = 0; i < settings.count; i++)
        if (strncmp(settings.items[i], name, strlen(name)) != 0)
            ckn_text_add(&layer, "%s,", settings.items[i]);
    ckn_text_add(&layer, "%s=%s", name, value);
    step->layers[step->depth - 1] = ckn_text_bytes(&layer).data;
    return true;
}

static void set_value(cli *step, const char *name, const char *value)
{
    ckn_ctx *ctx = step->ctx;
    bool used = false;
    for (cli_option option = 0; option < OPTIONS; option++)
        if (!(NOT_SWEPT >> option & 1))
            used |= replace(ctx, &step->values[option], name, value, CLI_FORMULAS >> option & 1);
    for (int l = 0; l < step->depth; l++)
        used |= replace(ctx, &step->layers[l], name, value, false);
    for (int l = 0; l < step->other_depth; l++)
        used |= replace(ctx, &step->others[l], name, value, false);

    if (!used && !set_by_name(step, name, value))
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "no option holds {%s}, so the sweep changes nothing; write it in one, as in "
                 "pool=gauss:{%s}",
                 name, name);
}

/* The first sweep runs fastest, so that each curve's rows follow each other. */
static cli case_at(const cli *run, const sweep *sweeps, int index, ckn_cell *values)
{
    cli step = *run;
    for (int i = 0; i < run->sweep_count; index /= sweeps[i++].count) {
        values[i] = sweeps[i].values[index % sweeps[i].count];
        set_value(&step, sweeps[i].name, sweeps[i].texts[index % sweeps[i].count]);
    }
    return step;
}

/* A mistake in the last case should not wait for the others. */
static void check_case(const cli *run, const sweep *sweeps, int index)
{
    const ckn_scope scope = ckn_scope_begin(run->ctx);
    ckn_cell values[CKN_MAX_VARIED];
    cli step = case_at(run, sweeps, index, values);
    if (run->ledger)
        cli_check_inputs(&step);
    for (int l = 0; l < step.depth; l++)
        ckn_layer_parse(run->ctx, step.layers[l]);
    for (int l = 0; l < step.other_depth; l++)
        ckn_layer_parse(run->ctx, step.others[l]);
    ckn_scope_end(run->ctx, scope);
}

static bool same_texts(int count, const char *const *a, const char *const *b)
{
    bool same = true;
    for (int i = 0; i < count; i++)
        same &= a[i] == b[i] || (a[i] && b[i] && strcmp(a[i], b[i]) == 0);
    return same;
}

/* A second sweep of the length or of a layer's key may replace all that the first has set. */
static void check_first_sweep_counts(const cli *run, const sweep *sweeps)
{
    if (!ckn_ok(run->ctx) || sweeps[0].count < 2 || same_texts(1, sweeps->texts, sweeps->texts + 1))
        return;

    ckn_cell values[CKN_MAX_VARIED];
    const cli a = case_at(run, sweeps, 0, values);
    const cli b = case_at(run, sweeps, 1, values);
    if (same_texts(OPTIONS, a.values, b.values) && same_texts(a.depth, a.layers, b.layers) &&
        same_texts(a.other_depth, a.others, b.others))
        ckn_fail(run->ctx, CKN_ERR_INPUT,
                 "the second sweep replaces what the sweep of %.40s sets; leave one out",
                 sweeps[0].name);
}

static void run_case(const cli *run, const sweep *sweeps, int index, ckn_comparison *comparison)
{
    ckn_ctx *ctx = run->ctx;
    const ckn_scope scope = ckn_scope_begin(ctx);
    ckn_cell values[CKN_MAX_VARIED];
    cli step = case_at(run, sweeps, index, values);

    const ckn_result *result = cli_ask(&step);
    if (result) {
        json_t *swept = json_object();
        for (int i = 0; i < run->sweep_count; i++)
            ckn_json_set(swept, sweeps[i].name, ckn_cell_json(ctx, values[i]));
        ckn_json_set(result->report.json, "sweep", swept);
        json_array_append(run->json, result->report.json);
        ckn_comparison_add(comparison, values, &result->report);
    }
    ckn_scope_end(ctx, scope);
}

/* Prints the lines of the table that are new, and at the end what stands under it. */
static void print_lines(cli *run, const ckn_comparison *comparison, int *printed, bool ended)
{
    const ckn_scope scope = ckn_scope_begin(run->ctx);
    const char *start = ckn_comparison_text(comparison);
    const char *end = start;
    const int lines = 1 + ckn_table_rows(comparison->table);
    for (int line = 0; line < lines && strchr(end, '\n'); line++) {
        end = strchr(end, '\n') + 1;
        if (line < *printed)
            start = end;
    }

    cli_say(run, "%.*s%s", (int)(end - start), start, ended ? end : "");
    *printed = lines;
    ckn_scope_end(run->ctx, scope);
}

/* It grows whenever the headings change. */
static int form_of(const ckn_comparison *comparison)
{
    return ckn_table_columns(comparison->table) - __builtin_popcount(comparison->spare_columns) +
           comparison->mixes_errors;
}

/* Rows wait a moment for each other, which gives a quick sweep even columns. */
static void run_all(cli *run, const sweep *sweeps, int cases, ckn_comparison *comparison)
{
    const double longest_wait = 0.5;
    const bool as_text = !cli_has(run, OPT_JSON);
    double last_print = cli_now();
    int printed = 0;

    ckn_steps steps;
    ckn_steps_begin(run->ctx, &steps, "sweep", cases);
    for (int index = 0; index < cases && ckn_ok(run->ctx); index++) {
        const int form = form_of(comparison);
        ckn_steps_next(&steps, 1);
        run_case(run, sweeps, index, comparison);
        if (printed > 0 && form_of(comparison) > form) {
            cli_say(run, "\nThe next case has other columns, so the table starts again.\n");
            printed = 0;
        }
        if (as_text && index + 1 < cases && cli_now() > last_print + longest_wait) {
            print_lines(run, comparison, &printed, false);
            cli_flush_output(run);
            last_print = cli_now();
        }
    }
    ckn_steps_end(&steps);

    if (as_text)
        print_lines(run, comparison, &printed, true);
}

static void compare_cases(cli *run)
{
    ckn_ctx *ctx = run->ctx;
    sweep sweeps[CKN_MAX_VARIED];
    const char *names[CKN_MAX_VARIED] = {0};
    int cases = 1;
    for (int i = 0; i < run->sweep_count; i++) {
        sweeps[i] = parse_sweep(ctx, run->sweeps[i]);
        names[i] = sweeps[i].name;
        cases *= sweeps[i].count;
        if (i > 0 && strcmp(names[i], names[0]) == 0)
            ckn_fail(ctx, CKN_ERR_INPUT, "both sweeps are of %.40s; give them different names",
                     names[0]);
    }

    for (int index = 0; index < cases && ckn_ok(ctx); index++)
        check_case(run, sweeps, index);
    if (run->sweep_count > 1)
        check_first_sweep_counts(run, sweeps);

    json_decref(run->json);
    run->json = json_array();
    ckn_comparison comparison = ckn_comparison_new(ctx, run->sweep_count, names);
    run_all(run, sweeps, cases, &comparison);
    if (!ckn_ok(ctx))
        return;

    if (cli_has(run, OPT_PLOT))
        ckn_comparison_draw(&comparison, run->figure);
    if (cli_has(run, OPT_OUTPUT) && !ckn_path_ends(run->values[OPT_OUTPUT], ".npy"))
        run->contents = ckn_table_bare_csv(ctx, ckn_comparison_saved(&comparison));
    else if (cli_has(run, OPT_OUTPUT))
        run->array = ckn_array_of(ckn_table_matrix(ctx, ckn_comparison_saved(&comparison)));
}

void cli_run_cases(cli *run)
{
    if (run->sweep_count > 0)
        compare_cases(run);
    else
        cli_give_result(run, cli_ask(run));
}
