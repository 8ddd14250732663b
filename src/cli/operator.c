#include "cli/cli.h"

#include <math.h>

typedef enum { SHIFT, PATCH, MAP, POOL, DIAG, DIAG2, INTERACTION, FEATURES } which;

static const ckn_op *interaction(cli *run, const ckn_arch *arch)
{
    ckn_ctx *ctx = run->ctx;
    const ckn_layer first = ckn_arch_layer(arch, 0);
    if (cli_has(run, OPT_ALPHA)) {
        const int *alpha = cli_alpha(run);
        if (ckn_arch_depth(arch) != 3)
            ckn_fail(ctx, CKN_ERR_INPUT, "E_alpha is not defined here; give three --layer options");
        const ckn_op *pools[3];
        for (int l = 0; l < 3; l++)
            pools[l] = ckn_layer_pool(ctx, ckn_arch_layer(arch, l));
        return ckn_op_nested_interaction(ctx, pools, alpha);
    }
    const int pq[] = {cli_int(run, OPT_P, 0, -CKN_MAX_LENGTH, CKN_MAX_LENGTH),
                      cli_int(run, OPT_Q, 0, -CKN_MAX_LENGTH, CKN_MAX_LENGTH)};
    return ckn_op_interaction(ctx, ckn_layer_pool(ctx, first), 2, pq);
}

static const ckn_op *build(cli *run, which name, const ckn_arch *arch)
{
    ckn_ctx *ctx = run->ctx;
    const ckn_layer layer = ckn_arch_layer(arch, 0);
    switch (name) {
    case SHIFT:
        return ckn_op_shift(ctx, layer.length, cli_int(run, OPT_BY, 1, -1000000000, 1000000000));
    case PATCH:
        return ckn_op_patch(ctx, layer.length, layer.patch);
    case MAP: {
        const ckn_signals patches =
            ckn_signals_enumerate(ctx, layer.patch.size, ckn_alphabet_letters(cli_alphabet(run)));
        return ckn_op_matrix(ctx, ckn_kernel_features(ctx, layer.kernel, ckn_signals_mat(patches)));
    }
    case POOL:
        return ckn_layer_pool(ctx, layer);
    case DIAG:
        return ckn_op_diag(ctx, layer.length, 2);
    case DIAG2:
        return ckn_op_diag2(ctx, layer.length);
    case INTERACTION:
    case FEATURES:
        break;
    }
    return interaction(run, arch);
}

static void give_signals(cli *run, ckn_signals y)
{
    cli_give_array(
        run, "result",
        (ckn_array){y.channels > 1 ? 3 : 2, {y.count, y.length, y.channels}, y.data, NULL});
    ckn_figure_image(
        run->figure,
        (ckn_axes){.title = "The result", .x_label = "entry", .y_label = "row of the file"},
        "value", ckn_signals_mat(y), 0);
}

static void apply(cli *run, const ckn_op *op)
{
    ckn_signals x = cli_read_signals(run, run->values[OPT_APPLY]);
    /* Pairs may come as square arrays. */
    if (x.length != ckn_op_cols(op) && x.length == x.channels &&
        x.length * x.channels == ckn_op_cols(op))
        x = ckn_mat_signals(ckn_signals_mat(x), ckn_op_cols(op));
    if (x.length != ckn_op_cols(op))
        ckn_fail(run->ctx, CKN_ERR_INPUT,
                 "the operator takes %d values and the rows of %s have %d; change --length, or "
                 "pass --resample",
                 ckn_op_cols(op), run->values[OPT_APPLY], x.length);
    give_signals(run, ckn_op_apply_each(run->ctx, op, x));
}

/* Each signal's features have the shape of a decomposition: a row for each channel. */
static const ckn_result *ask_features(cli *run)
{
    ckn_ctx *ctx = run->ctx;
    const ckn_arch *arch = run->arch;
    cli_refuse(run, WITH(TRANSPOSE) | WITH(PINV), "for Psi, which is not linear");
    const char *path = cli_required(run, OPT_APPLY);
    const ckn_signals x = cli_read_signals(run, path);
    if (x.length != ckn_arch_length(arch))
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "Psi takes %d samples and the signals of %s have %d; change --length, or pass "
                 "--resample",
                 ckn_arch_length(arch), path, x.length);
    return ckn_result_of_features(ctx, arch, x);
}

/* The array is printed in place of the result's text. */
static void give_features(cli *run)
{
    const ckn_result *result = cli_ask(run);
    if (!result)
        return;

    json_object_update(run->json, result->report.json);
    run->figure = result->report.figure;
    cli_give_array(run, "result", ckn_result_array(result));
}

static void run_operator(cli *run)
{
    ckn_ctx *ctx = run->ctx;
    const which name = (which)cli_choice(run, run->arguments[0], cli_operator.words, "an operator");
    const ckn_arch *arch = cli_arch(run, cli_length(run));
    cli_refuse(run,
               (name == SHIFT ? 0 : WITH(BY)) | (name == MAP ? 0 : WITH(ALPHABET)) |
                   (name == INTERACTION ? 0 : WITH(P) | WITH(Q) | WITH(ALPHA)),
               "for this operator");
    cli_refuse(run, cli_has(run, OPT_APPLY) ? 0 : WITH_READING, "without --apply");
    if (name == SHIFT || name == DIAG || name == DIAG2)
        cli_ignore(run, WITH(LAYER), "on this operator");
    else if (name != FEATURES && !cli_has(run, OPT_ALPHA))
        cli_ignore_upper_layers(run, "on this operator");
    if (!ckn_ok(ctx))
        return;
    ckn_json_set(run->json, "operator", json_string(run->arguments[0]));
    if (name == FEATURES) {
        give_features(run);
        return;
    }
    if (name == MAP && cli_has(run, OPT_APPLY)) {
        cli_refuse(run, WITH(TRANSPOSE) | WITH(PINV) | WITH(ALPHABET),
                   "for M on signals, which is not linear");
        const ckn_signals x = cli_read_signals(run, run->values[OPT_APPLY]);
        const ckn_layer first = ckn_arch_layer(arch, 0);
        const ckn_layer unpooled = {.patch = first.patch, .kernel = first.kernel};
        give_signals(run, ckn_feature_map(ctx, ckn_arch_new(ctx, first.length, 1, &unpooled), x));
        return;
    }
    const ckn_op *op = build(run, name, arch);
    if (cli_has(run, OPT_PINV))
        op = ckn_op_pinv(ctx, op);
    if (cli_has(run, OPT_TRANSPOSE))
        op = ckn_op_transpose(ctx, op);
    if (cli_has(run, OPT_APPLY)) {
        apply(run, op);
        return;
    }
    const ckn_mat matrix = ckn_op_dense(ctx, op);
    cli_give_array(run, "matrix", ckn_array_of(matrix));
    ckn_figure_image(run->figure,
                     (ckn_axes){.title = ckn_format(ctx, "%s%s%s", run->arguments[0],
                                                    cli_has(run, OPT_PINV) ? "⁺" : "",
                                                    cli_has(run, OPT_TRANSPOSE) ? "ᵀ" : ""),
                                .x_label = "column",
                                .y_label = "row"},
                     "entry", matrix, 0);
}

const cli_command cli_operator = {
    .name = "operator",
    .usage = "L|P|M|A|diag|diag2|E|Psi --length N [--layer SPEC...]",
    .summary = "Build an operator as a matrix, or apply it",
    .details = "P, M, A and E are those of the first layer. M is not linear: its matrix has a row "
               "of features for each patch "
               "over the alphabet, and --apply gives the features of the signals' patches. Psi is "
               "all the layers, and needs --apply: it gives each signal's features in the shape of "
               "the F that norm -o saves. Row (p,q) of both pairs with E_(-p,-q).",
    .example = "A --length 6 --layer pool=box:3,stride=2 --pinv",
    .words = "L P M A diag diag2 E Psi",
    .least_arguments = 1,
    .most_arguments = 1,
    .options = WITH_ARCH | WITH(BY) | WITH(P) | WITH(Q) | WITH(ALPHA) | WITH(ALPHABET) |
               WITH(TRANSPOSE) | WITH(PINV) | WITH(APPLY) | WITH_READING | WITH_RESULTS,
    .run = run_operator,
    .question = ask_features,
};
