"""A function together with the signals that it is asked about, as plain data."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cknlab import _functions as functions
from cknlab import _values as v
from cknlab._context import CData, Context
from cknlab._functions import SIGNS, Alphabet, Function, Local, Tabulated
from cknlab._native import ffi, lib


class Labels(NamedTuple):
    texts: tuple[str, ...]
    are_classes: bool


class Subject(NamedTuple):
    source: str | v.Floats  # an alphabet, or the given signals
    function: Tabulated | None = None
    labels: Labels | None = None  # in place of a function on given signals


def labels_of(function: Function, signals: v.Floats) -> Labels:
    """Text and given truth values are classes. Numbers are a function's values, and so are the
    truth values of a callable, which count as 0 and 1 as they do on an alphabet."""
    if callable(function):
        rows = signals[:, :, 0] if signals.shape[2] == 1 else signals
        table = v.tabulate(function, zip(rows.copy()), "the function")
        function = table.astype(int) if table.dtype == bool else table

    labels = np.asarray(function)
    if any(isinstance(label, Local) for label in labels.flat):
        raise ValueError("a Local is not read on given signals; give a formula, or the values")
    if labels.shape != signals.shape[:1]:
        raise ValueError(
            f"the function's values have the shape {labels.shape}; give one for each of the "
            f"{len(signals)} signals"
        )

    if labels.dtype.kind in "Ub" or all(isinstance(label, str) for label in labels):
        return Labels(tuple(str(label) for label in labels), are_classes=True)
    values = v.exact_copy(labels, "the function's values")
    return Labels(tuple(repr(float(value)) for value in values), are_classes=False)


def subject_of(
    function: Function | None, length: int, alphabet: Alphabet | None, signals: ArrayLike | None
) -> Subject:
    if signals is None:
        letters = functions.alphabet_text(SIGNS if alphabet is None else alphabet)
        if function is None:
            return Subject(letters)
        return Subject(letters, functions.tabulated(function, length, letters))

    if alphabet is not None:
        raise ValueError("signals take the place of an alphabet; pass only one of them")
    given = v.signals(signals, "signals", copy=True)
    if function is None or isinstance(function, str):
        return Subject(given, function)
    return Subject(given, labels=labels_of(function, given))


def c_subject(ctx: Context, subject: Subject) -> tuple[CData, CData]:
    """The alphabet and the function."""
    source, function, labels = subject
    if isinstance(source, str):
        alphabet = functions.c_alphabet(ctx, source)
    else:
        texts = ffi.NULL if labels is None else v.c_texts(ctx, labels.texts, "a label")
        task = lib.CKN_CLASSIFICATION if labels and labels.are_classes else lib.CKN_REGRESSION
        alphabet = ctx.call(lib.ckn_alphabet_of_data, (v.c_signals(ctx, source), texts, task))

    if labels is not None:
        return alphabet, ctx.call(lib.ckn_function_of_labels, alphabet)
    return alphabet, functions.c_function(ctx, function, alphabet)
