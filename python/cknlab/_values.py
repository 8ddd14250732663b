"""Python's values as the library's, and back. What would change on the way is refused."""

import contextlib
import decimal
import math
import numbers
import operator
import os
from collections.abc import Callable, Iterable
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cknlab._context import CData, Context, LimitError
from cknlab._native import ffi, lib

Floats: TypeAlias = NDArray[np.float64]
Path: TypeAlias = str | os.PathLike[str]
OnCircle: TypeAlias = str | Callable[[int], float] | ArrayLike

INT_MAX = 2**31 - 1


def whole(value: SupportsIndex, name: str, least: int = -INT_MAX, most: int = INT_MAX) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    try:
        number = operator.index(value)
    except TypeError:
        raise ValueError(f"{name} is {value!r}; give a whole number") from None
    if not least <= number <= most:
        raise ValueError(f"{name} is {number}; give a whole number from {least} to {most}")
    return number


def wholes(values: Iterable[SupportsIndex], name: str) -> tuple[int, ...]:
    if isinstance(values, str) or not np.iterable(values):
        raise ValueError(f"{name} is {values!r}; give a list of whole numbers")
    return tuple(whole(value, f"an entry of {name}") for value in values)


def flag(value: object, name: str) -> bool:
    """bool("False") would be True."""
    if not isinstance(value, int | np.integer | np.bool_) or value not in (0, 1):
        raise TypeError(f"{name} is {value!r}; give True or False")
    return bool(value)


def amount(value: object, name: str) -> float:
    number = float(reals(value, name)) if isinstance(value, numbers.Real) else math.nan
    if not 0 <= number < math.inf:
        raise ValueError(f"{name} is {value!r}; give a finite number of 0 or more")
    return number


def number_in(value: object, prefix: str = "") -> object:
    """The number in an option's text as the command takes it, such as "shift:2"."""
    if isinstance(value, str) and value.startswith(prefix):
        with contextlib.suppress(ValueError):
            return float(value.removeprefix(prefix))
    return value


def invariance(value: object) -> float:
    return amount(number_in(value, "shift:"), "invariance")


def number_texts(values: object, name: str) -> list[str]:
    """A float is the decimal that Python prints for it, so 0.3 equals a formula's 0.3.

    Integers, decimals and fractions keep their exact value.
    """
    given = np.asarray(values, dtype=object)
    if given.ndim != 1 or given.size == 0 or np.ma.is_masked(values):
        raise ValueError(f"{name} is {values!r}; give a list of numbers")

    exact = (numbers.Rational, decimal.Decimal)
    return [
        str(value)
        if isinstance(value, exact) and not isinstance(value, bool)
        else repr(float(reals(value, name)))
        for value in given
    ]


def reals(values: object, name: str, copy: bool = False) -> Floats:
    """In the library's layout. Without `copy`, an array that has it is used as it is."""
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries; fill them in")
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} has rows of different lengths; give them one length") from None

    if array.size > INT_MAX:
        raise LimitError(f"{name} has {array.size} entries, past the limit of 2^31; give fewer")
    boxed = array.dtype == object and all(isinstance(v, numbers.Real) for v in array.flat)
    if array.dtype.kind not in "biuf" and not boxed:
        raise ValueError(f"{name} holds {array.dtype}; give a dense array of real numbers")

    try:
        return array.astype(np.float64, order="C", copy=copy or not array.flags.aligned)
    except OverflowError:
        raise ValueError(f"{name} has numbers past the range of float64; scale them down") from None


def exact_copy(values: object, name: str) -> Floats:
    """The numbers that define a function. A narrower float keeps its type, for its rounding."""
    array = reals(values, name, copy=True)
    given = np.asarray(values).dtype
    is_rounded = given.kind == "f" and given.itemsize < array.itemsize
    return array.astype(given) if is_rounded and np.any(array != np.round(array)) else array


def rounding_of(*arrays: Floats | str | None) -> float:
    """How far the product of such numbers may be off, beyond the rounding of float64."""
    types = [np.finfo(array.dtype) for array in arrays if isinstance(array, np.ndarray)]
    return sum(float(kind.eps) / 2 for kind in types if kind.bits < 64)


def signals(values: ArrayLike, name: str, copy: bool = False) -> Floats:
    """With the axes signal, position and channel."""
    array = reals(values, name, copy)
    if not 1 <= array.ndim <= 3:
        raise ValueError(
            f"{name} has the shape {array.shape}; give (signals, length), "
            "(signals, length, channels) or one signal"
        )
    return np.atleast_3d(array)


def c_text(ctx: Context, text: str, name: str) -> CData:
    if not isinstance(text, str) or "\0" in text:
        raise ValueError(f"{name} is {text!r}; give text without a NUL character")
    return ctx.new("char[]", text.encode())


def c_texts(ctx: Context, texts: Iterable[str], name: str) -> CData:
    return ctx.new("char *[]", [c_text(ctx, text, name) for text in texts])


def c_path(ctx: Context, path: Path) -> CData:
    name = os.fsencode(path)
    if b"\0" in name:
        raise ValueError(f"the path {path!r} holds a NUL character; name another file")
    return ctx.new("char[]", name)


def c_numbers(ctx: Context, array: Floats) -> CData:
    return ctx.keep(ffi.from_buffer("double[]", array))


def c_matrix(ctx: Context, array: Floats | None) -> CData:
    """Any array that does not have two axes goes as a row, and None as no matrix."""
    if array is None:
        return (0, 0, ffi.NULL)
    shape = array.shape if array.ndim == 2 else (1, array.size)
    return (*shape, c_numbers(ctx, np.asarray(array, np.float64)))


def c_signals(ctx: Context, array: Floats) -> CData:
    return (*array.shape, c_numbers(ctx, array))


def c_kind(ntk: bool) -> CData:
    return lib.CKN_GRAM_TANGENT if flag(ntk, "ntk") else lib.CKN_GRAM_KERNEL


def c_sampling(rounded: bool) -> CData:
    return lib.CKN_ROUNDED if flag(rounded, "rounded") else lib.CKN_INTERPOLATED


def borrowed(data: CData, *shape: int) -> Floats:
    """A view of the library's memory, to be copied before its context is freed."""
    buffer = ffi.buffer(data, math.prod(shape) * ffi.sizeof("double"))
    return np.frombuffer(buffer, np.float64).reshape(shape)


def from_matrix(matrix: CData) -> Floats:
    return borrowed(matrix.data, matrix.rows, matrix.cols).copy()


def tabulate(function: Callable[..., object], points: Iterable[Any], name: str) -> NDArray[Any]:
    """One call for each point, so a function need not be vectorised and none can mix points."""
    values = [np.asanyarray(function(*point)) for point in points]
    for value in values:
        if value.size != 1 or np.ma.is_masked(value):
            raise ValueError(f"{name} returned {value!r}; return one real number")
    return np.array([value.reshape(()) for value in values])


def on_circle(values: OnCircle, length: int, name: str, exact: bool = False) -> Floats:
    """A formula in u, a callable of u, or a value for each position."""
    if isinstance(values, str):
        with Context() as ctx:
            row = ctx.call(lib.ckn_formula_on_grid, c_text(ctx, values, name), length, 1)
            return borrowed(row.data, length).copy()
    if callable(values):
        values = tabulate(values, np.ndindex(length), name)

    array = exact_copy(values, name) if exact else reals(values, name, copy=True)
    if array.shape != (length,):
        raise ValueError(
            f"{name} has the shape {array.shape}; give {length} values, one a position"
        )
    return array
