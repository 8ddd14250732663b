#include "cli/norm.h"

#include "experiments.h"

#include <string.h>

static ckn_mat read_weights(cli *run, int n, int order)
{
    const char *path = run->values[OPT_WEIGHTS_FILE];
    const ckn_array array = ckn_array_read(run->ctx, path);
    double size = 1;
    bool whole_axes = true; /* a 6 x 24 table has the 144 entries of a 12 x 12 one, and is not it */
    for (int axis = 0; axis < array.axes; axis++) {
        size *= array.shape[axis];
        whole_axes &= n == 1 || pow(n, round(log(array.shape[axis]) / log(n))) == array.shape[axis];
    }
    if (size != pow(n, order) || !whole_axes)
        ckn_fail(run->ctx, CKN_ERR_INPUT,
                 "%s has %.0f values%s, and weights of order %d on length %d have %.0f; check "
                 "--length and the layers' degrees",
                 path, size, whole_axes ? "" : " in a shape that does not fit", order, n,
                 pow(n, order));
    return ckn_ok(run->ctx) ? (ckn_mat){(int)size / n, n, array.data} : (ckn_mat){0};
}

static cli_norm_case compute(cli *run)
{
    ckn_ctx *ctx = run->ctx;
    const ckn_norm_request request = {!cli_has(run, OPT_SWEEP) &&
                                          (cli_has(run, OPT_OUTPUT) || cli_has(run, OPT_PLOT)),
                                      cli_has(run, OPT_CURVE)};
    const int n = cli_length(run);
    cli_norm_case c = {.arch = cli_arch(run, n)};
    if (cli_has(run, OPT_FUNCTION)) {
        const ckn_mat alphabet = cli_numbers(run, OPT_ALPHABET, "-1,1");
        c.values = ckn_formula_on_signals(ctx, run->values[OPT_FUNCTION],
                                          ckn_signals_enumerate(ctx, n, alphabet));
        c.norm = ckn_norm_of_function(ctx, c.arch, alphabet, c.values, request);
        return c;
    }
    cli_refuse(run, WITH(ALPHABET), "without --function");
    c.order = ckn_weights_order(ctx, c.arch);
    c.values = cli_has(run, OPT_WEIGHTS)
                   ? ckn_formula_on_grid(ctx, run->values[OPT_WEIGHTS], n, c.order)
                   : read_weights(run, n, c.order);
    c.norm = ckn_norm_of_weights(ctx, c.arch, c.values, request);
    return c;
}

typedef struct {
    const char *name;
    double from, to;
    int count;
} sweep;

static sweep parse_sweep(cli *run)
{
    enum { MOST = 1000 };
    const ckn_words sides = ckn_split(run->ctx, run->values[OPT_SWEEP], '=');
    const ckn_words range = ckn_split(run->ctx, sides.count == 2 ? sides.items[1] : "", ':');
    sweep s = {.name = sides.count == 2 ? sides.items[0] : ""};
    if (range.count != 3 || !*s.name || !ckn_parse_real(range.items[0], &s.from) ||
        !ckn_parse_real(range.items[1], &s.to) || !ckn_parse_int(range.items[2], &s.count) ||
        s.count < 1 || s.count > MOST)
        ckn_fail(run->ctx, CKN_ERR_INPUT,
                 "'%.60s' is not a sweep; write NAME=FROM:TO:COUNT with at most %d steps, as in "
                 "s=0.5:3:11",
                 run->values[OPT_SWEEP], MOST);
    return ckn_ok(run->ctx) ? s : (sweep){.name = ""};
}

/* The run with {name} replaced. In a formula a negative value goes in brackets, as in {s}^2. */
static cli with_value(const cli *run, const char *name, double value)
{
    static const cli_option options[] = {OPT_LENGTH, OPT_WEIGHTS, OPT_WEIGHTS_FILE, OPT_FUNCTION,
                                         OPT_ALPHABET};
    cli step = *run;
    bool used = false;
    for (int i = 0; i < CKN_LENGTH(options) + run->depth; i++) {
        const bool layer = i >= CKN_LENGTH(options);
        const char **text =
            layer ? &step.layers[i - CKN_LENGTH(options)] : &step.values[options[i]];
        const bool brackets =
            !layer && value < 0 && (options[i] == OPT_WEIGHTS || options[i] == OPT_FUNCTION);
        const char *before = *text;
        if (before) {
            *text = cli_substitute(
                run->ctx, before, name,
                ckn_format(run->ctx, "%s%.15g%s", brackets ? "(" : "", value, brackets ? ")" : ""));
            used |= strcmp(before, *text) != 0;
        }
    }
    if (!used)
        ckn_fail(run->ctx, CKN_ERR_INPUT,
                 "no option holds {%s}, so the sweep changes nothing; write it in one, as in "
                 "pool=gauss:{%s}",
                 name, name);
    return step;
}

static void run_sweep(cli *run)
{
    ckn_ctx *ctx = run->ctx;
    cli_refuse(run, WITH(CURVE), "with --sweep");
    const sweep s = parse_sweep(run);
    ckn_table *table =
        ckn_table_new(ctx, ckn_format(ctx, "%s\tsquared norm\tdigits\tdistance\tzeroed", s.name));
    const ckn_mat norms = ckn_mat_new(ctx, s.count, 2);
    const ckn_mat distances = ckn_mat_new(ctx, s.count, 2);
    ckn_mat inside = ckn_mat_new(ctx, s.count, 2);
    bool exact = true;
    bool fragile = false;
    inside.rows = 0;
    json_decref(run->json);
    run->json = json_array();
    for (int i = 0; i < s.count && ckn_ok(ctx); i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const double value = s.from + (s.to - s.from) * i / ckn_max(s.count - 1, 1);
        cli step = with_value(run, s.name, value);
        const cli_norm_case c = compute(&step);
        json_t *entry = cli_norm_json(ctx, &c);
        cli_set(entry, "sweep", json_pack("{sf}", s.name, value));
        json_array_append_new(run->json, entry);
        ckn_table_add(table, ckn_format(ctx, "%.6g\t%s\t%d\t%.3g\t%d%s", value,
                                        norm_point(ctx, norms, i, value, c.norm), c.norm.digits,
                                        c.norm.membership == CKN_INSIDE ? 0 : c.norm.distance,
                                        c.norm.zeroed, c.norm.zeroed_matter ? " *" : ""));
        set_point(distances, i, value, c.norm.membership == CKN_INSIDE ? 0 : c.norm.distance);
        if (c.norm.membership == CKN_INSIDE && isfinite(c.norm.log10_norm_squared)) {
            inside.rows++;
            set_point(inside, inside.rows - 1, value, c.norm.log10_norm_squared);
        }
        exact &= c.norm.exact;
        fragile |= c.norm.zeroed_matter;
        ckn_scope_end(ctx, scope);
    }
    cli_say(run, "%s%s%s", ckn_table_text(ctx, table), exact ? "" : "The norms are upper bounds.\n",
            fragile ? "* Coefficients under rounding level were zeroed; if they are not truly 0, "
                      "the norm is larger.\n"
                    : "");
    run->array = inside.rows ? cli_array_of(inside) : (ckn_array){0};
    ckn_figure_panel(run->figure, (ckn_axes){"Norm, where f is in the space", s.name,
                                             exact ? "squared norm" : "bound on the squared norm",
                                             CKN_LINEAR, CKN_EXPONENTS});
    ckn_figure_series(run->figure, NULL, CKN_MARKED_LINES, norms);
    if (ckn_ok(ctx) && inside.rows < s.count) {
        ckn_figure_panel(run->figure, (ckn_axes){.title = "Distance from the space",
                                                 .x_label = s.name,
                                                 .y_label = "relative distance"});
        ckn_figure_series(run->figure, NULL, CKN_MARKED_LINES, distances);
    }
}

static void run_norm(cli *run)
{
    if (cli_has(run, OPT_WEIGHTS) + cli_has(run, OPT_WEIGHTS_FILE) + cli_has(run, OPT_FUNCTION) !=
        1)
        ckn_fail(run->ctx, CKN_ERR_INPUT,
                 "the function is missing or given twice; pass one of --weights, --weights-file "
                 "and --function");
    if (cli_has(run, OPT_SWEEP)) {
        run_sweep(run);
        return;
    }
    const cli_norm_case c = compute(run);
    if (!ckn_ok(run->ctx))
        return;
    json_object_update_new(run->json, cli_norm_json(run->ctx, &c));
    cli_norm_say(run, &c);
    if (cli_has(run, OPT_PLOT))
        cli_norm_draw(run, &c);
    run->array = cli_array_of(c.norm.decomposition);
}

const cli_command cli_norm = {
    .name = "norm",
    .usage = "--length N --layer SPEC... (--weights EXPR | --weights-file FILE | --function EXPR)",
    .summary = "Find whether a function is in the RKHS, what it costs, and why",
    .details = "Formulas know n, pi, the usual functions, comparisons, mod(a,b) and dist(u,v). -o "
               "saves the optimal "
               "decomposition or, with --sweep, rows of the value and log10 of the squared norm.",
    .example =
        "--length 12 --layer pool=dirac --layer patch=3,kernel=power:2 --weights 'mod(v-u,n)==1'",
    .options = WITH_ARCH | WITH(WEIGHTS) | WITH(WEIGHTS_FILE) | WITH(FUNCTION) | WITH(ALPHABET) |
               WITH(CURVE) | WITH(SWEEP) | WITH(THREADS) | WITH_RESULTS,
    .run = run_norm,
};
