"""The ways to give a function. Callables are tabulated at once, so the rest is plain data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from cknlab import _values as v
from cknlab._context import CData, Context, LimitError
from cknlab._native import ffi, lib

Alphabet: TypeAlias = str | ArrayLike
Table: TypeAlias = Callable[..., object] | ArrayLike
Weights: TypeAlias = str | Table

SIGNS = "-1,1"


@dataclass(frozen=True, eq=False)
class Local:
    """The function sum_u weights[u] g(x[u + offsets[0]], x[u + offsets[1]], ...).

    g takes a number for each offset, or is a table with an axis for each. The weights are a formula
    in u, a callable of u or an array, and are all 1 unless given. With `summed=False` there is only
    the term at u = 0. A list of such parts stands for their sum.
    """

    offsets: Sequence[int]
    g: Table
    weights: v.OnCircle | None = None
    summed: bool = True


Function: TypeAlias = str | Local | Sequence[Local] | Table


class Part(NamedTuple):
    offsets: tuple[int, ...]
    table: v.Floats
    weights: v.Floats | None
    summed: bool


Tabulated: TypeAlias = str | list[Part]


def alphabet_text(alphabet: Alphabet) -> str:
    if isinstance(alphabet, str):
        return alphabet
    return ",".join(v.number_texts(alphabet, "the alphabet"))


def c_alphabet(ctx: Context, alphabet: str) -> CData:
    return ctx.call(lib.ckn_alphabet_parse, v.c_text(ctx, alphabet, "the alphabet"))


def all_signals(length: int, alphabet: Alphabet = SIGNS) -> v.Floats:
    """Every signal over the alphabet, a row each, with the last position running fastest."""
    with Context() as ctx:
        letters = lib.ckn_alphabet_letters(c_alphabet(ctx, alphabet_text(alphabet)))
        x = ctx.call(lib.ckn_signals_enumerate, v.whole(length, "length"), letters)
        return v.borrowed(x.data, x.count, x.length).copy()


def letter_count(alphabet: str) -> int:
    return len(all_signals(1, alphabet))


def words_of(samples: int, alphabet: str, remedy: str) -> v.Floats:
    letters, most = letter_count(alphabet), lib.CKN_MAX_SIGNALS_ENUMERATED
    if letters**samples > most:
        raise LimitError(
            f"{samples} samples of {letters} letters have more than {most} words; {remedy}, or use "
            "fewer letters"
        )
    return all_signals(samples, alphabet)


def cube(values: object, size: int, axes: int, name: str) -> v.Floats:
    """An array with so many axes of one size, of which neighbours may be merged."""
    array = v.exact_copy(values, name)
    powers = {size**power for power in range(axes + 1)}
    if array.size != size**axes or not powers.issuperset(array.shape):
        raise ValueError(
            f"{name} has the shape {array.shape}; give {axes} axes of {size} entries each"
        )
    return array


def part_of(local: Local, length: int, alphabet: str) -> Part:
    offsets = v.wholes(local.offsets, "offsets")
    if not offsets:
        raise ValueError("a part reads no sample; give it at least one offset")

    table = local.g
    if callable(table):
        words = words_of(len(offsets), alphabet, "read fewer samples in one part")
        table = v.tabulate(table, words, "the function")
    table = cube(table, letter_count(alphabet), len(offsets), "the function's table")

    if local.weights is None:
        return Part(offsets, table, None, local.summed)
    if not local.summed:
        raise ValueError("a part that is not summed has no weights; scale g instead")
    return Part(offsets, table, v.on_circle(local.weights, length, "weights", exact=True), True)


def tabulated(function: Function, length: int, alphabet: str) -> Tabulated:
    if isinstance(function, str):
        return function
    if isinstance(function, Local):
        return [part_of(function, length, alphabet)]
    if isinstance(function, list | tuple) and any(isinstance(f, Local) for f in function):
        if not all(isinstance(f, Local) for f in function):
            raise ValueError("the list mixes parts with other things; make each a cknlab.Local")
        return [part_of(local, length, alphabet) for local in function]

    signals = words_of(length, alphabet, "give the function as a formula or a cknlab.Local")
    if callable(function):
        function = v.tabulate(function, zip(signals), "the function")
    table = cube(function, letter_count(alphabet), length, "the function's table")
    return [Part(tuple(range(length)), table, None, False)]


def c_function(ctx: Context, function: Tabulated | None, alphabet: CData) -> CData:
    if function is None:
        return ffi.NULL
    if isinstance(function, str):
        formula = v.c_text(ctx, function, "the formula")
        return ctx.call(lib.ckn_function_of_formula, alphabet, formula)

    f = ctx.call(lib.ckn_function_new, alphabet)
    for part in function:
        common = (f, len(part.offsets), part.offsets, v.c_matrix(ctx, part.table))
        if part.summed:
            ctx.call(lib.ckn_function_add_sum, *common, v.c_matrix(ctx, part.weights))
        else:
            ctx.call(lib.ckn_function_add, *common)
    return f


def tabulated_weights(weights: Weights, length: int, order: int) -> str | v.Floats:
    if isinstance(weights, str):
        return weights
    if callable(weights):
        weights = v.tabulate(weights, np.ndindex(*[length] * order), "weights")
    return cube(weights, length, order, "weights")


def c_weights(ctx: Context, weights: str | v.Floats | None) -> CData:
    if weights is None:
        return ffi.NULL
    if isinstance(weights, str):
        return ctx.call(lib.ckn_function_of_weight_formula, v.c_text(ctx, weights, "the formula"))
    return ctx.call(lib.ckn_function_of_weights, v.c_matrix(ctx, weights))
