/* From the options that give a function to the function. */
#include "cli/cli.h"

#include "base/matrix.h"

#include <math.h>

typedef struct {
    ckn_mat values;
    double rounding; /* relative to their norm; 0 where they are exact */
} given_numbers;

/* A file's array as a row, if it has `axes` axes of this size, some of which may be merged. A 6 x
 * 24 table has the 144 entries of a 12 x 12 one, and is not it. */
static given_numbers read_cube(cli *run, cli_option option, int size, int axes, const char *what,
                               const char *remedy)
{
    const char *path = cli_path(run, run->values[option]);
    const ckn_array array =
        ckn_array_read_expecting(run->ctx, path, run->values[OPT_ENCODING], pow(size, axes));
    double count = 1;
    bool whole_axes = true;
    for (int axis = 0; axis < array.axes; axis++) {
        count *= array.shape[axis];
        whole_axes &=
            size == 1 || pow(size, round(log(array.shape[axis]) / log(size))) == array.shape[axis];
    }

    if (count != pow(size, axes) || !whole_axes)
        ckn_fail(run->ctx, CKN_ERR_INPUT, "%s has %.0f values%s, and %s have %.15g; %s", path,
                 count, whole_axes ? "" : " in a shape that does not fit", what, pow(size, axes),
                 remedy);
    if (!ckn_ok(run->ctx))
        return (given_numbers){0};

    const ckn_mat values = {1, (int)count, array.data};
    if (!array.rounding || cli_has(run, OPT_EXACT) || ckn_mat_max(values) == 0)
        return (given_numbers){values, 0};
    return (given_numbers){values, ckn_mat_norm((ckn_mat){1, values.cols, array.rounding}) /
                                       ckn_mat_norm(values)};
}

const ckn_function *cli_weights(cli *run, const ckn_arch *arch)
{
    ckn_ctx *ctx = run->ctx;
    if (cli_has(run, OPT_WEIGHTS))
        return ckn_function_of_weight_formula(ctx, run->values[OPT_WEIGHTS]);

    const int n = ckn_arch_length(arch);
    const int order = ckn_weights_order(ctx, arch);
    const given_numbers weights =
        read_cube(run, OPT_WEIGHTS_FILE, n, order,
                  ckn_format(ctx, "weights of order %d on length %d", order, n),
                  "check --length and the layers' degrees");
    return ckn_function_rounded(ctx, ckn_function_of_weights(ctx, weights.values),
                                weights.rounding);
}

const ckn_alphabet *cli_alphabet(cli *run)
{
    return ckn_alphabet_parse(run->ctx,
                              cli_has(run, OPT_ALPHABET) ? run->values[OPT_ALPHABET] : "-1,1");
}

static const ckn_function *read_function(cli *run, const ckn_alphabet *alphabet, int length)
{
    enum { MOST_POSITIONS = 32 };
    ckn_ctx *ctx = run->ctx;
    const int letters = ckn_alphabet_letters(alphabet).cols;
    const bool local = cli_has(run, OPT_OFFSETS);
    int positions[MOST_POSITIONS];
    for (int u = 0; u < MOST_POSITIONS; u++)
        positions[u] = u;
    const int count =
        local ? cli_integers(run, OPT_OFFSETS, positions, MOST_POSITIONS, CKN_MAX_LENGTH) : length;

    const given_numbers table =
        read_cube(run, OPT_FUNCTION_FILE, letters, count,
                  ckn_format(ctx, "%d samples of %d letters", count, letters),
                  local ? "check --offsets and --alphabet"
                        : "check --length and --alphabet, or give a local table its --offsets");
    ckn_function *f = ckn_function_new(ctx, alphabet);
    if (local)
        ckn_function_add_sum(ctx, f, count, positions, table.values, (ckn_mat){0});
    else
        ckn_function_add(ctx, f, count, positions, table.values);
    return ckn_function_rounded(ctx, f, table.rounding);
}

static const ckn_function *given_function(cli *run, const ckn_alphabet *alphabet, int length)
{
    if (cli_has(run, OPT_FUNCTION_FILE)) {
        cli_refuse(run, WITH(FUNCTION), "with --function-file");
        return read_function(run, alphabet, length);
    }

    cli_refuse(run, WITH(OFFSETS), "without --function-file");
    return cli_has(run, OPT_FUNCTION)
               ? ckn_function_of_formula(run->ctx, alphabet, run->values[OPT_FUNCTION])
               : NULL;
}

/* A column more than --length holds the labels. */
static ckn_dataset read_signals(cli *run, bool needs_labels)
{
    ckn_load_options options =
        cli_load_options(run, needs_labels ? CKN_LABELS_EXPECTED : CKN_LABELS_UNSAID);
    if (options.labels == CKN_LABELS_UNSAID && cli_has(run, OPT_LENGTH) &&
        !cli_has(run, OPT_RESAMPLE)) {
        options.labels = CKN_LABELS_LIKELY;
        options.width = cli_length(run) * ckn_max(1, options.channels);
    }
    return cli_prepare(run, run->values[OPT_SIGNALS], options).data;
}

cli_subject cli_subject_of(cli *run, bool needs_function)
{
    if (!cli_has(run, OPT_SIGNALS)) {
        const cli_options for_table = cli_has(run, OPT_FUNCTION_FILE) ? WITH(ENCODING) : 0;
        cli_refuse(run, (WITH_READING | WITH(TASK)) & ~for_table, "without --signals");
        if (needs_function && !cli_has(run, OPT_FUNCTION_FILE))
            cli_required(run, OPT_FUNCTION);

        const int n = cli_length(run);
        const ckn_arch *arch = cli_arch(run, n);
        const ckn_alphabet *alphabet = cli_alphabet(run);
        return (cli_subject){arch, alphabet, given_function(run, alphabet, n)};
    }

    cli_refuse(run, WITH(ALPHABET) | WITH(FUNCTION_FILE) | WITH(OFFSETS), "with --signals");
    const bool by_labels = needs_function && !cli_has(run, OPT_FUNCTION);
    const ckn_dataset data = read_signals(run, by_labels);
    const ckn_arch *arch = cli_arch(run, data.signals.length);
    const ckn_alphabet *alphabet = ckn_alphabet_of_data(run->ctx, data);
    return (cli_subject){arch, alphabet,
                         by_labels ? ckn_function_of_labels(run->ctx, alphabet)
                                   : given_function(run, alphabet, data.signals.length)};
}
