"""Fitted models. One is held as the bytes of its file, so it pickles and threads can share it."""

from typing import NamedTuple

from cknlab import _values as v
from cknlab._context import CData, Context, string
from cknlab._layers import Design, c_arch, from_arch
from cknlab._native import ffi, lib


class FitOptions(NamedTuple):
    ridge: float | None  # None is chosen by leave-one-out
    ntk: bool
    resample: bool
    difference: bool
    whiten: bool
    invariance: float
    nystrom: tuple[int, ...]
    seed: int


class Source(NamedTuple):
    """How the training data came."""

    channels_first: bool = False
    headings: tuple[str, ...] = ()
    label_type: str | None = None  # a dtype's name; None for a model that the command fitted


class Description(NamedTuple):
    design: Design
    options: FitOptions
    channels: int
    classes: list[str]  # none for regression
    ridge: float
    norm_squared: float
    loo_error: float
    loo_score: float
    condition: float
    source: Source = Source()


def c_fit_options(ctx: Context, options: FitOptions) -> CData:
    fields = {
        "kind": v.c_kind(options.ntk),
        "fixed_lambda": options.ridge is not None,
        "lambda": options.ridge or 0,
        "resample": options.resample,
        "difference": options.difference,
        "whiten": options.whiten,
        "invariance": options.invariance,
        "nystrom": options.nystrom,
        "seed": options.seed,
    }
    return ctx.struct("ckn_fit_options", fields)


def from_fit_options(options: CData) -> FitOptions:
    return FitOptions(
        ridge=getattr(options, "lambda") if options.fixed_lambda else None,
        ntk=options.kind == lib.CKN_GRAM_TANGENT,
        resample=options.resample,
        difference=options.difference,
        whiten=options.whiten,
        invariance=options.invariance,
        nystrom=tuple(size for size in options.nystrom if size),
        seed=options.seed,
    )


def c_source(ctx: Context, source: Source) -> CData:
    fields = {
        "arrangement": lib.CKN_CHANNELS_FIRST if source.channels_first else lib.CKN_IN_ROWS,
        "columns": len(source.headings),
        "headings": v.c_texts(ctx, source.headings, "a column's name"),
        "label_type": v.c_text(ctx, source.label_type or "", "the labels' type"),
    }
    return ctx.call(lib.ckn_source_new, ctx.new("ckn_source_info *", fields))


def source_of(ctx: Context, model: CData) -> Source:
    info = ctx.call(lib.ckn_source_describe, ctx.call(lib.ckn_model_source, model))
    return Source(
        channels_first=info.arrangement == lib.CKN_CHANNELS_FIRST,
        headings=tuple(string(info.headings[c]) for c in range(info.columns)),
        label_type=string(info.label_type) if info.label_type else None,
    )


def c_bytes(ctx: Context, data: bytes) -> CData:
    return (ctx.keep(ffi.from_buffer(data)), len(data))


def fit(
    design: Design, x: v.Floats, y: list[str] | v.Floats, options: FitOptions, source: Source
) -> bytes:
    """Classifies for a list of names, and is a regression for an array."""
    with Context() as ctx:
        arch, signals = c_arch(ctx, design), v.c_signals(ctx, x)
        asked = c_fit_options(ctx, options)
        if isinstance(y, list):
            train = (signals, v.c_texts(ctx, y, "a label"), lib.CKN_CLASSIFICATION)
            model = ctx.call(lib.ckn_fit, arch, train, asked)
        else:
            model = ctx.call(lib.ckn_fit_values, arch, signals, v.c_matrix(ctx, y), asked)

        model = ctx.call(lib.ckn_model_remember, model, c_source(ctx, source))
        encoded = ctx.call(lib.ckn_model_encode, model)
        return bytes(ffi.buffer(encoded.data, encoded.size))


def describe(model: bytes) -> Description:
    with Context() as ctx:
        decoded = ctx.call(lib.ckn_model_decode, c_bytes(ctx, model))
        info = lib.ckn_model_describe(decoded)
        return Description(
            design=from_arch(ctx, info.arch),
            options=from_fit_options(info.options),
            channels=info.channels,
            classes=[string(info.class_names[i]) for i in range(info.classes)],
            ridge=getattr(info.options, "lambda"),
            norm_squared=info.norm_squared,
            loo_error=info.loo_error,
            loo_score=info.loo_score,
            condition=info.condition,
            source=source_of(ctx, decoded),
        )


def outputs(model: bytes, x: v.Floats) -> v.Floats:
    """A row for each signal: a score for each of the model's classes, or the value."""
    with Context() as ctx:
        decoded = ctx.call(lib.ckn_model_decode, c_bytes(ctx, model))
        data = ctx.struct("ckn_dataset", {"signals": v.c_signals(ctx, x)})
        prediction = ctx.call(lib.ckn_predict, decoded, data)
        return v.from_matrix(prediction.outputs)


def save(model: bytes, path: v.Path) -> None:
    with Context() as ctx:
        ctx.call(lib.ckn_file_write, v.c_path(ctx, path), c_bytes(ctx, model))
