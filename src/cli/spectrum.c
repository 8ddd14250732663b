#include "cli/cli.h"

enum { GRAM = CKN_SPECTRUM_PATCH + 1, KERNEL };

static const cli_options FOR_PATCHES = WITH(DIMENSION) | WITH(DEGREES);
static const cli_options FOR_GRAMS = WITH(INVARIANCE);
static const cli_options FOR_KERNELS =
    WITH_FUNCTION | WITH(DIGITS) | WITH(WARP) | WITH(SIGNALS) | WITH(SAMPLES) | WITH(SEED);

static const ckn_result *of_gram(cli *run)
{
    cli_refuse(run, FOR_PATCHES | FOR_KERNELS, "for a Gram matrix");
    if (run->argument_count < 2) {
        ckn_fail(run->ctx, CKN_ERR_INPUT,
                 "there are no signals; use cknlab spectrum gram FILE --layer SPEC");
        return NULL;
    }

    const ckn_mat gram = cli_gram_of(run, run->arguments[1], NULL);
    return cli_has(run, OPT_NTK) ? ckn_result_of_ntk_spectrum(run->ctx, run->arch, gram)
                                 : ckn_result_of_gram_spectrum(run->ctx, run->arch, gram);
}

static const ckn_result *of_kernel(cli *run)
{
    if (cli_has(run, OPT_INVARIANCE))
        cli_point_to_warp(run);
    cli_refuse(run, FOR_PATCHES, "for this spectrum");
    const ckn_norm_options options = cli_norm_options(run);
    const cli_subject subject = cli_subject_of(run, false);
    return ckn_result_of_spectrum(run->ctx, subject.arch, subject.alphabet, subject.f, &options);
}

static const ckn_result *of_layers(cli *run, ckn_spectrum_kind kind)
{
    const bool patch = kind == CKN_SPECTRUM_PATCH;
    cli_refuse(run, FOR_GRAMS | FOR_KERNELS | WITH_READING | WITH(NTK) | (patch ? 0 : FOR_PATCHES),
               "for this spectrum");
    const int dimension = cli_int(run, OPT_DIMENSION, 0, 1, 256);
    const int degrees = cli_int(run, OPT_DEGREES, 16, 0, 1023) + 1;
    if (!patch || cli_has(run, OPT_LENGTH))
        return ckn_result_of_layer_spectra(run->ctx, cli_arch(run, cli_length(run)), kind,
                                           dimension, degrees);

    ckn_layer layers[CKN_MAX_LAYERS];
    for (int l = 0; l < run->depth; l++)
        layers[l] = ckn_layer_parse(run->ctx, run->layers[l]);
    return ckn_result_of_patch_spectra(run->ctx, run->depth, layers, dimension, degrees);
}

static const ckn_result *ask_spectrum(cli *run)
{
    const int choice = cli_choice(run, run->arguments[0], cli_spectrum.words, "a spectrum");
    cli_required(run, OPT_LAYER);
    if (choice != GRAM && run->argument_count > 1)
        ckn_fail(run->ctx, CKN_ERR_INPUT, "only spectrum gram reads a file; leave '%s' out",
                 run->arguments[1]);

    if (choice == GRAM)
        return of_gram(run);
    return choice == KERNEL ? of_kernel(run) : of_layers(run, (ckn_spectrum_kind)choice);
}

const cli_command cli_spectrum = {
    .name = "spectrum",
    .usage = "kernel|filter|interaction|patch|gram [FILE] [--length N] --layer SPEC...",
    .summary = "Show the spectrum of the whole kernel, of a filter, of E_pq, of a patch kernel or "
               "of a Gram matrix",
    .details =
        "kernel gives every Mercer eigenvalue for samples drawn from the alphabet, and with a "
        "function where that lies; sampling estimates them where that is out of reach. gram needs "
        "a file, and only patch does without a length.",
    .example = "filter --length 32 --layer pool=gauss:1.5 --plot -",
    .words = "filter interaction patch gram kernel",
    .least_arguments = 1,
    .most_arguments = 2,
    .options = WITH_ARCH | WITH_FUNCTION | WITH(SIGNALS) | WITH(SAMPLES) | WITH(SEED) |
               WITH(DIGITS) | WITH(SWEEP) | WITH(DIMENSION) | WITH(DEGREES) | WITH(NTK) |
               WITH(INVARIANCE) | WITH(WARP) | WITH(THREADS) | WITH_READING | WITH_RESULTS,
    .run = cli_run_cases,
    .question = ask_spectrum,
};
