"""Each call that gives a ckn_result. The arguments are plain data, so that a result can keep its
question through pickling."""

from typing import NamedTuple

from cknlab import _values as v
from cknlab._context import CData, Context
from cknlab._functions import c_alphabet, c_weights
from cknlab._layers import Design, c_arch
from cknlab._native import ffi, lib
from cknlab._subject import Subject, c_subject


class NormOptions(NamedTuple):
    digits: int
    ntk: bool
    curve: bool = False
    samples: int = 0
    seed: int = 1
    warp: float | None = None
    best_pool: bool = False
    exact: bool = False
    within: float = 0


class InclusionOptions(NamedTuple):
    alphabet: str
    digits: int
    ntk: bool
    other_ntk: bool


class LearningOptions(NamedTuple):
    examples: tuple[int, ...]  # none for the default
    ridge: float | None
    noise: float
    repeats: int
    seed: int
    ntk: bool
    samples: int = 0
    warp: float | None = None


class Deformation(NamedTuple):
    tau: v.Floats
    rounded: bool
    against: v.Floats | None
    invariance: float


def c_warping(warp: float | None) -> dict[str, object]:
    return {"warp": warp or 0, "warped": warp is not None}


def c_norm_options(ctx: Context, options: NormOptions) -> CData:
    fields = {"digits": options.digits, "kind": v.c_kind(options.ntk), "curve": options.curve}
    sampling = {"samples": options.samples, "seed": options.seed}
    invariance = {**c_warping(options.warp), "best_pool": options.best_pool}
    wanted = {"within": options.within, "decomposition": True}
    return ctx.new("ckn_norm_options *", {**fields, **sampling, **invariance, **wanted})


def norm(
    design: Design, f: CData, given: v.Floats | None, options: NormOptions, ctx: Context
) -> CData:
    if options.exact and f:
        f = ctx.call(lib.ckn_function_rounded, f, 0)
    asked = (v.c_matrix(ctx, given), c_norm_options(ctx, options))
    return ctx.call(lib.ckn_result_of_norm, c_arch(ctx, design), f, *asked)


def norm_of_function(design: Design, subject: Subject, options: NormOptions, ctx: Context) -> CData:
    return norm(design, c_subject(ctx, subject)[1], None, options, ctx)


def norm_of_weights(
    design: Design,
    weights: str | v.Floats | None,
    decomposition: v.Floats | None,
    options: NormOptions,
    ctx: Context,
) -> CData:
    return norm(design, c_weights(ctx, weights), decomposition, options, ctx)


def spectrum(design: Design, subject: Subject, options: NormOptions, ctx: Context) -> CData:
    asked = (*c_subject(ctx, subject), c_norm_options(ctx, options))
    return ctx.call(lib.ckn_result_of_spectrum, c_arch(ctx, design), *asked)


def inclusion(first: Design, second: Design, options: InclusionOptions, ctx: Context) -> CData:
    kinds = {"first_kind": v.c_kind(options.ntk), "second_kind": v.c_kind(options.other_ntk)}
    asked = ctx.new("ckn_inclusion_options *", {"digits": options.digits, **kinds})
    spaces = (c_arch(ctx, first), c_arch(ctx, second), c_alphabet(ctx, options.alphabet))
    return ctx.call(lib.ckn_result_of_inclusion, *spaces, asked)


def layer_spectra(design: Design, kind: int, dimension: int, degrees: int, ctx: Context) -> CData:
    return ctx.call(lib.ckn_result_of_layer_spectra, c_arch(ctx, design), kind, dimension, degrees)


def gram_spectrum(design: Design, x: v.Floats, ntk: bool, invariance: float, ctx: Context) -> CData:
    arch = c_arch(ctx, design)
    kernel = (arch, v.c_kind(ntk), invariance)
    gram = ctx.call(lib.ckn_gram_invariant, *kernel, v.c_signals(ctx, x), ffi.NULL)
    spectrum = lib.ckn_result_of_ntk_spectrum if ntk else lib.ckn_result_of_gram_spectrum
    return ctx.call(spectrum, arch, gram)


def learning_curve(
    design: Design, subject: Subject, options: LearningOptions, ctx: Context
) -> CData:
    fields = {
        "kind": v.c_kind(options.ntk),
        "count": len(options.examples),
        "examples": ctx.new("int[]", options.examples),
        "fixed_lambda": options.ridge is not None,
        "lambda": options.ridge or 0,
        "noise": options.noise,
        "repeats": options.repeats,
        "seed": options.seed,
        "samples": options.samples,
        **c_warping(options.warp),
    }
    _, f = c_subject(ctx, subject)
    asked = ctx.new("ckn_learning_options *", fields)
    return ctx.call(lib.ckn_result_of_learning_curve, c_arch(ctx, design), f, asked)


def responses(design: Design, p: int, q: int, places: tuple[int, ...], ctx: Context) -> CData:
    diracs = (len(places), ctx.new("int[]", places))
    return ctx.call(lib.ckn_result_of_responses, c_arch(ctx, design), p, q, *diracs)


def nested_responses(
    design: Design, alpha: tuple[int, ...], places: tuple[int, ...], ctx: Context
) -> CData:
    asked = (ctx.new("int[]", alpha), len(places), ctx.new("int[]", places))
    return ctx.call(lib.ckn_result_of_nested_responses, c_arch(ctx, design), *asked)


def stability(design: Design, signal: v.Floats | None, move: Deformation, ctx: Context) -> CData:
    return ctx.call(
        lib.ckn_result_of_stability,
        c_arch(ctx, design),
        v.c_matrix(ctx, signal),
        v.c_matrix(ctx, move.tau),
        v.c_sampling(move.rounded),
        v.c_matrix(ctx, move.against),
        move.invariance,
    )


def claims(
    ids: tuple[str, ...], design: Design | None, seed: int, trials: int, ctx: Context
) -> CData:
    arch = ffi.NULL if design is None else c_arch(ctx, design)
    options = ctx.struct("ckn_verify_options", {"seed": seed, "trials": trials, "arch": arch})
    return ctx.call(lib.ckn_result_of_claims, len(ids), v.c_texts(ctx, ids, "a claim"), options)
