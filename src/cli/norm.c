#include "cli/cli.h"

#include <string.h>

/* The last axis holds the positions, and those before it the channels. */
static ckn_mat read_decomposition(cli *run)
{
    const char *path = cli_path(run, run->values[OPT_DECOMPOSITION]);
    return ckn_array_rows(ckn_array_read_expecting(run->ctx, path, run->values[OPT_ENCODING], 0));
}

/* An axis for the channels and one for each index. Four indices go in pairs, to fit an array. */
static ckn_array terms_of(ckn_ctx *ctx, const ckn_arch *arch, ckn_array f)
{
    const ckn_mat terms = ckn_decomposition_terms(ctx, arch, ckn_array_rows(f));
    const int n = ckn_arch_length(arch);
    const int order = ckn_weights_order(ctx, arch);
    if (order == CKN_MAX_AXES)
        return (ckn_array){3, {terms.rows, n * n, n * n}, terms.data, NULL};
    return (ckn_array){1 + order, {terms.rows, n, n, n}, terms.data, NULL};
}

static bool is_on_alphabet(const cli *run)
{
    return cli_has(run, OPT_FUNCTION) || cli_has(run, OPT_FUNCTION_FILE) ||
           cli_has(run, OPT_SIGNALS);
}

/* 0 where none is given. */
static double error_allowed(cli *run)
{
    const char *text = run->values[OPT_WITHIN];
    if (!text)
        return 0;

    const int size = (int)strcspn(text, "%");
    const bool percent = strcmp(text + size, "%") == 0;
    double error = 0;
    ckn_parse_real(
        percent ? ckn_format(run->ctx, "%.*se-2", size - (size > 0 && text[size - 1] == ' '), text)
                : text,
        &error);
    if (!(error > 0 && error < 1))
        ckn_fail(
            run->ctx, CKN_ERR_INPUT,
            "--within cannot be '%.40s'; give a share of f between 0 and 1, such as 0.01 or 1%%",
            text);
    return error;
}

static const ckn_result *ask_norm(cli *run)
{
    const bool saves = cli_has(run, OPT_OUTPUT) || cli_has(run, OPT_TERMS);
    ckn_norm_options options = cli_norm_options(run);
    options.within = error_allowed(run);
    options.curve = cli_has(run, OPT_CURVE);
    options.prices = run->sweep_count > 0;
    options.picture = run->sweep_count == 0 && cli_has(run, OPT_PLOT);
    options.decomposition = run->sweep_count == 0 && (saves || cli_has(run, OPT_PLOT));

    if (is_on_alphabet(run)) {
        const cli_subject subject = cli_subject_of(run, true);
        return ckn_result_of_norm(run->ctx, subject.arch, subject.f, (ckn_mat){0}, &options);
    }

    const ckn_arch *arch = cli_arch(run, cli_length(run));
    const ckn_mat given = cli_has(run, OPT_DECOMPOSITION) ? read_decomposition(run) : (ckn_mat){0};
    const ckn_function *f = NULL;
    if (cli_has(run, OPT_WEIGHTS) || cli_has(run, OPT_WEIGHTS_FILE))
        f = cli_weights(run, arch);

    const ckn_result *result = ckn_result_of_norm(run->ctx, arch, f, given, &options);
    if (cli_has(run, OPT_TERMS) && ckn_result_array(result).data)
        run->terms = terms_of(run->ctx, arch, ckn_result_array(result));
    return result;
}

static void run_norm(cli *run)
{
    const int functions = cli_has(run, OPT_WEIGHTS) + cli_has(run, OPT_WEIGHTS_FILE) +
                          cli_has(run, OPT_FUNCTION) + cli_has(run, OPT_FUNCTION_FILE);
    if (functions > 1 ||
        (functions == 0 && !cli_has(run, OPT_DECOMPOSITION) && !cli_has(run, OPT_SIGNALS)))
        ckn_fail(run->ctx, CKN_ERR_INPUT,
                 "the function is missing or given twice; pass one of --weights, --weights-file, "
                 "--function and --function-file, or --decomposition alone");

    if (is_on_alphabet(run))
        cli_refuse(run, WITH(DECOMPOSITION) | WITH(TERMS) | WITH(WEIGHTS) | WITH(WEIGHTS_FILE),
                   "for a function on an alphabet, since only weights have channels");
    else
        cli_refuse(run,
                   WITH(ALPHABET) | WITH(OFFSETS) | WITH(NTK) | (WITH_SAMPLING & ~WITH(ENCODING)),
                   "without --function");
    if (run->sweep_count > 0)
        cli_refuse(run, WITH(TERMS), "with --sweep, which keeps no decomposition");
    if (run->sweep_count > 0 && cli_has(run, OPT_CURVE) && !cli_has(run, OPT_JSON))
        cli_ignore(run, WITH(WITHIN) | WITH(BEST_POOL), "on a sweep of curves, except with --json");
    cli_run_cases(run);
}

const cli_command cli_norm = {
    .name = "norm",
    .usage = "--length N --layer SPEC... (--function EXPR | --weights EXPR | a file of either)",
    .summary = "Find whether a function is in the RKHS, what it costs, and why",
    .details =
        "Formulas know n, pi, the usual functions, comparisons, mod(a,b), dist(u,v), "
        "norm(x(u..u+2)) and "
        "sum(E for i in A..B). Ball arithmetic takes over where float64 is in doubt. -o saves "
        "the optimal decomposition F, on real signals the cost up to each degree, or with --sweep "
        "a row for each case. Row (p,q) of F pairs "
        "with E_(-p,-q), because a patch reads x[u+p] where L_p gives x[u-p].",
    .example = "--length 64 --layer patch=3,kernel=exp,pool=gauss:1 --function 'tanh(x(u)*x(u+2))'",
    .options = WITH_ARCH | WITH(WEIGHTS) | WITH(WEIGHTS_FILE) | WITH(DECOMPOSITION) | WITH(TERMS) |
               WITH_FUNCTION | WITH_SAMPLING | WITH(NTK) | WITH(DIGITS) | WITH(WITHIN) |
               WITH(CURVE) | WITH(WARP) | WITH(BEST_POOL) | WITH(SWEEP) | WITH(THREADS) |
               WITH_RESULTS,
    .run = run_norm,
    .question = ask_norm,
};
