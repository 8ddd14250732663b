"""The ways to give a function. On an alphabet, callables are tabulated at once, so the rest is
plain data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from cknlab import _values as v
from cknlab._context import CData, Context, LimitError
from cknlab._native import ffi, lib

Alphabet: TypeAlias = str | ArrayLike
Table: TypeAlias = Callable[..., object] | ArrayLike
Weights: TypeAlias = str | Table

SIGNS = "-1,1"
REAL = "real"


@dataclass(frozen=True, eq=False)
class Local:
    """The function sum_u weights[u] g(x[u + offsets[0]], x[u + offsets[1]], ...).

    g takes a number for each offset, or is a table with an axis for each. The weights are a formula
    in u, a callable of u or an array, and are all 1 unless given. With `summed=False` there is only
    the term at u = 0. A list of such parts stands for their sum.

    On the alphabet "real", g takes an array for each offset, and returns an array of that shape.
    """

    offsets: Sequence[int]
    g: Table
    weights: v.OnCircle | None = None
    summed: bool = True


Function: TypeAlias = str | Local | Sequence[Local] | Table


class Part(NamedTuple):
    offsets: tuple[int, ...]
    table: v.Floats
    weights: v.Floats | str | None
    summed: bool


class RealPart(NamedTuple):
    offsets: tuple[int, ...]
    g: Callable[..., object]
    weights: v.Floats | None


Tabulated: TypeAlias = str | Sequence[Part | RealPart]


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


def weights_of(local: Local, length: int) -> v.Floats | None:
    if local.weights is None:
        return None
    if not local.summed:
        raise ValueError("a part that is not summed has no weights; scale g instead")
    return v.on_circle(local.weights, length, "weights", exact=True)


def real_part(offsets: tuple[int, ...], local: Local, length: int) -> RealPart:
    if not callable(local.g):
        raise ValueError(
            "a table has no values on real signals; give a formula or a callable, or an alphabet"
        )
    weights = weights_of(local, length)
    return RealPart(offsets, local.g, weights if local.summed else np.eye(1, length)[0])


def on_each_signal(function: Callable[..., object], *samples: v.Floats) -> object:
    return v.tabulate(function, zip(np.column_stack(samples)), "the function")


def part_of(local: Local, length: int, alphabet: str) -> Part | RealPart:
    offsets = v.wholes(local.offsets, "offsets")
    if not offsets:
        raise ValueError("a part reads no sample; give it at least one offset")
    if alphabet.strip() == REAL:
        return real_part(offsets, local, length)

    table = local.g
    if callable(table):
        words = words_of(len(offsets), alphabet, "read fewer samples in one part")
        table = v.tabulate(table, words, "the function")
    table = cube(table, letter_count(alphabet), len(offsets), "the function's table")
    numbers = weights_of(local, length)
    return Part(
        offsets, table, local.weights if isinstance(local.weights, str) else numbers, local.summed
    )


def tabulated(function: Function, length: int, alphabet: str) -> Tabulated:
    if isinstance(function, str):
        return function
    if isinstance(function, Local):
        return [part_of(function, length, alphabet)]
    if isinstance(function, list | tuple) and any(isinstance(f, Local) for f in function):
        if not all(isinstance(f, Local) for f in function):
            raise ValueError("the list mixes parts with other things; make each a cknlab.Local")
        return [part_of(local, length, alphabet) for local in function]

    if alphabet.strip() == REAL:
        g = partial(on_each_signal, function) if callable(function) else np.asarray(function)
        return [part_of(Local(range(length), g, summed=False), length, alphabet)]

    signals = words_of(length, alphabet, "give the function as a formula or a cknlab.Local")
    if callable(function):
        function = v.tabulate(function, zip(signals), "the function")
    table = cube(function, letter_count(alphabet), length, "the function's table")
    return [Part(tuple(range(length)), table, None, False)]


def evaluate(part: RealPart, _: CData, rows: int, samples: CData, values: CData) -> bool:
    """A ckn_callable. g gets copies, since it may keep them."""
    columns = v.borrowed(samples, rows, len(part.offsets)).T.copy()
    try:
        result = part.g(*columns)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"the function failed on arrays of samples ({error}); on real signals it must be "
            "vectorised, so use NumPy's functions or wrap it in numpy.vectorize"
        ) from error

    if np.shape(cast(ArrayLike, result)) != (rows,):
        raise ValueError(
            f"the function returned the shape {np.shape(cast(ArrayLike, result))} for arrays of "
            f"{rows} samples; return one value for each, as in np.sqrt(a**2 + b**2)"
        )
    v.borrowed(values, rows)[:] = v.exact_copy(result, "the function's values")
    return True


def c_rounded(ctx: Context, f: CData, rounding: float) -> CData:
    return ctx.call(lib.ckn_function_rounded, f, rounding) if rounding > 0 else f


def c_function(ctx: Context, function: Tabulated | None, alphabet: CData) -> CData:
    if function is None:
        return ffi.NULL
    if isinstance(function, str):
        formula = v.c_text(ctx, function, "the formula")
        return ctx.call(lib.ckn_function_of_formula, alphabet, formula)

    f = ctx.call(lib.ckn_function_new, alphabet)
    for part in function:
        if isinstance(part, RealPart):
            g = (ctx.callback("ckn_callable", partial(evaluate, part)), ffi.NULL)
            reads = (len(part.offsets), part.offsets)
            ctx.call(lib.ckn_function_add_callable, f, *reads, *g, v.c_matrix(ctx, part.weights))
            continue

        common = (f, len(part.offsets), part.offsets, v.c_matrix(ctx, part.table))
        if isinstance(part.weights, str):
            ctx.call(lib.ckn_function_add_weighted, *common, v.c_text(ctx, part.weights, "weights"))
        elif part.summed:
            ctx.call(lib.ckn_function_add_sum, *common, v.c_matrix(ctx, part.weights))
        else:
            ctx.call(lib.ckn_function_add, *common)

    tables = [part for part in function if isinstance(part, Part)]
    return c_rounded(ctx, f, max((v.rounding_of(p.table, p.weights) for p in tables), default=0))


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
    f = ctx.call(lib.ckn_function_of_weights, v.c_matrix(ctx, weights))
    return c_rounded(ctx, f, v.rounding_of(weights))
