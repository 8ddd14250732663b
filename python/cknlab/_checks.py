"""Comparisons that rounding cannot refute, and that use a bound only on its own side."""

import math
import numbers
import sys
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from cknlab import _values as v
from cknlab.results import Inclusion, Norm

ROUNDING = 1e-9  # a smaller relative difference never refutes
RESOLUTION = 1e-6  # a larger one never counts as a tie


class Interval(NamedTuple):
    low: v.Floats
    high: v.Floats


@dataclass(frozen=True)
class Quantity:
    """Numbers with what is known of them. They can be added, and scaled by a positive number."""

    believed: Interval  # enough for a statement to hold
    sure: Interval  # needed to refute it

    __array_ufunc__ = None  # NumPy's scalars then leave a product to this class

    def __mul__(self, factor: float) -> "Quantity":
        if not isinstance(factor, numbers.Real) or not 0 < factor < math.inf:
            raise ValueError(f"{factor!r} cannot scale a quantity; use a positive number")
        (low, high), slack = self.sure, 4 * sys.float_info.epsilon  # the product is rounded
        with np.errstate(over="ignore"):
            sure = Interval(low * (1 - slack * np.sign(low)), high * (1 + slack * np.sign(high)))
            return Quantity(*(Interval(a * factor, b * factor) for a, b in (self.believed, sure)))

    def __truediv__(self, divisor: float) -> "Quantity":
        return self * (1 / divisor)

    def __add__(self, other: "Operand") -> "Quantity":
        second = quantity(other)
        pairs = (self.believed, second.believed), (self.sure, second.sure)
        return Quantity(*(Interval(a.low + b.low, a.high + b.high) for a, b in pairs))

    __rmul__ = __mul__
    __radd__ = __add__

    def text(self, index: tuple[int, ...] = ()) -> str:
        low, high = (float(end[index] if end.ndim else end) for end in self.believed)
        if f"{low:.6g}" == f"{high:.6g}" or math.isclose(low, high, rel_tol=RESOLUTION):
            return f"{(low + high) / 2:.6g}"
        return f"(between {low:.6g} and {high:.6g})"


Operand: TypeAlias = Quantity | Norm | ArrayLike


def _interval(low: ArrayLike, high: ArrayLike) -> Interval:
    return Interval(np.asarray(low, float), np.asarray(high, float))


def _of_value(log10: float | None, digits: int, relation: str) -> Quantity:
    """One of the library's values, none of which is negative. Its logarithm is None for 0."""
    low = high = 0.0
    if log10 is not None and digits < 1:
        high = math.inf
    elif log10 is not None:
        with np.errstate(over="ignore", under="ignore"):
            value, error = float(np.power(10.0, log10)), max(ROUNDING, 10.0**-digits)
        low = min(value, sys.float_info.max) * (1 - error) if value > sys.float_info.min else 0
        high = max(value, sys.float_info.min) * (1 + error)

    believed = _interval(
        low if relation in ("exact", "within-rounding", "at-least") else 0,
        high if relation in ("exact", "within-rounding", "at-most") else math.inf,
    )
    return Quantity(believed, _interval(0, math.inf) if relation == "within-rounding" else believed)


def _of_price(price: dict[str, Any]) -> Quantity:
    if price["out_of_reach"]:
        return quantity(math.inf)
    if price["high"] is not None or price["log10_high"] is not None:
        return _of_value(price["log10_high"], price["digits"], price["relation"])

    is_bound = price["relation"] in ("exact", "at-least")
    return _of_value(price["log10_low"], price["digits"], "at-least" if is_bound else "unknown")


def _of_norm(norm: Norm) -> Quantity:
    if norm.error_asked:
        return _of_price(norm.within[0])
    if norm.in_rkhs is False:
        return quantity(math.inf)
    if norm.relation == "at-least":
        return _of_value(norm.log10_lower_bound, sys.float_info.dig, "at-least")
    if norm.in_rkhs is None:
        return _of_value(None, 0, "unknown")

    value = _of_value(norm.log10_norm_squared, norm.digits, norm.relation)
    if norm.within_rounding:  # f has this norm, unless it lies just outside
        return Quantity(value.believed, _interval(value.believed.low, math.inf))
    return value


def _rounding(given: ArrayLike) -> float:
    """ROUNDING, or more for floats that are narrower than float64."""
    kind = np.asarray(given).dtype
    return max(ROUNDING, float(np.finfo(kind).resolution) if kind.kind == "f" else 0)


def _of_numbers(given: ArrayLike) -> Quantity:
    """Whole numbers are exact. Others may be off by their rounding times the largest, or 1."""
    values = v.reals(given, "a side of the comparison")
    largest = np.abs(values[np.isfinite(values)]).max(initial=1)
    error = 0 if np.asarray(given).dtype.kind in "iub" else _rounding(given) * largest
    return Quantity(_interval(values, values), _interval(values - error, values + error))


def quantity(given: Operand | Inclusion, key: str | None = None) -> Quantity:
    """A Norm stands for the squared norm, which is infinite outside the space. One that was
    asked with `within` stands for the price of that error.

    Of an Inclusion, name the value by its key, such as "most_ratio".
    """
    if isinstance(given, Inclusion):
        keys = vars(given)
        if f"{key}_relation" not in keys:
            raise ValueError(f"an inclusion has no value {key!r}; use quantity(it, 'most_ratio')")
        return _of_value(keys[f"log10_{key}"], keys[f"{key}_digits"], keys[f"{key}_relation"])
    if key is not None:
        raise ValueError(f"only an inclusion has values to choose from; leave {key!r} out")

    if isinstance(given, Quantity):
        return given
    if given is None:
        raise ValueError("a side of the comparison is None; pass the result, not one of its keys")
    return _of_norm(given) if isinstance(given, Norm) else _of_numbers(given)


@dataclass(frozen=True)
class Check:
    """`holds` is None where the digits or the bounds leave it open."""

    holds: bool | None
    margin: float  # by which it holds, relative to the larger side; the least is the tightest
    text: str

    def __bool__(self) -> NoReturn:
        raise TypeError("a check may be undecided; return it, or a list of them, or read .holds")

    def __repr__(self) -> str:
        word = {True: "holds", False: "fails", None: "is undecided"}[self.holds]
        return f"{self.text} {word}"


def _ordered(left: Quantity, right: Quantity, sign: str, reverse: bool = False) -> Check:
    a, b = (right, left) if reverse else (left, right)
    shapes = {a.believed.low.shape, b.believed.low.shape} - {()}
    if len(shapes) > 1:
        raise ValueError(f"the sides have the shapes {sorted(shapes)}; give both the same one")
    if 0 in (a.believed.low.size, b.believed.low.size):
        return Check(None, math.inf, "a comparison of no numbers")

    ends = np.abs(np.concatenate([np.ravel(end) for end in (*a.believed, *b.believed)]))
    scale = ends[np.isfinite(ends)].max(initial=0) or 1
    with np.errstate(invalid="ignore"):
        both_infinite = (b.believed.low == math.inf) & (a.believed.high == math.inf)
        margins = np.where(both_infinite, math.inf, b.believed.low - a.believed.high)
    broken = a.sure.low > b.sure.high

    worst = np.argmin(np.where(broken | ~broken.any(), margins, math.inf))
    index = tuple(int(i) for i in np.unravel_index(worst, margins.shape))
    margin = float(margins[index] / scale)
    holds = False if broken.any() else True if margin >= -RESOLUTION else None
    place = f" at {list(index)}" if index else ""
    return Check(holds, margin, f"{left.text(index)} {sign} {right.text(index)}{place}")


def weakest(checks: list[Check]) -> Check:
    """The check that stands for all of them together."""
    return min(checks, key=lambda check: ([False, None, True].index(check.holds), check.margin))


def at_most(left: Operand, right: Operand) -> Check:
    """left <= right, for norms, numbers or arrays entry by entry."""
    return _ordered(quantity(left), quantity(right), "<=")


def equal(left: Operand, right: Operand) -> Check:
    """left == right, likewise."""
    sides = quantity(left), quantity(right)
    return weakest([_ordered(*sides, "=="), _ordered(*sides, "==", reverse=True)])


def below(left: ArrayLike, right: ArrayLike) -> Check:
    """The Loewner order of two symmetric matrices: right - left has no negative eigenvalue."""
    a, b = v.reals(left, "left"), v.reals(right, "right")
    if a.ndim != 2 or a.shape != b.shape or a.shape[0] != a.shape[1] or a.size == 0:
        raise ValueError(f"the sides have the shapes {a.shape} and {b.shape}; give two squares")
    if any(equal(side, np.transpose(side)).holds is False for side in (left, right)):
        raise ValueError("a side is not symmetric; the Loewner order needs two that are")
    if not np.isfinite([a, b]).all():
        return Check(None, math.nan, "a comparison of matrices that are not finite")

    least = float(np.linalg.eigvalsh(b - a)[0])
    scale = float(max(np.linalg.norm(a), np.linalg.norm(b)))
    broken = least < -max(_rounding(left), _rounding(right)) * max(1, scale)
    holds = False if broken else True if least >= -RESOLUTION * scale else None
    return Check(holds, least / (scale or 1), f"0 <= {least:.6g}, the least eigenvalue of the gap,")
