"""Hypothesis strategies for the things that a statement about kernels speaks of.

They draw small whole numbers, so that a failure is not one of rounding, and shrink towards the
first of each list. The awkward cases are among them: lengths of 1 and prime lengths, patches that
are even, gapped or longer than the circle, asymmetric and singular filters, and strides.

Where a strategy takes a length or another strategy, it also takes a fixed value.
"""

from collections.abc import Sequence
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from cknlab import _values as v
from cknlab._architecture import Architecture
from cknlab._layers import Layer, Patch

try:
    from hypothesis import strategies as st
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "propositions need Hypothesis; install python3-hypothesis, or pip install hypothesis",
        name="hypothesis",
    ) from error

__all__ = [
    "architectures",
    "filters",
    "functions",
    "kernels",
    "layers",
    "lengths",
    "patches",
    "signals",
]

T = TypeVar("T")
Drawn: TypeAlias = T | st.SearchStrategy[T]

HOMOGENEOUS_KERNELS = ["linear", "poly:2", "relu", "exp:0.6", "poly:3", "series:1:2:0.5"]
SYMMETRIC_FILTERS = ["dirac", "box:3", "ckn:1", "gauss:0.6", "gauss:0.8:2"]
SMALL = st.sampled_from([1, 0, -1, 2, -2])
NOT_ZERO = st.sampled_from([1, -1, 2, -2, 3])
USUAL_LENGTHS = (1, 6)
WAVES = ["", "cos(2*pi*u/n)*", "(-1)^u*"]


def _drawn(draw: st.DrawFn, given: Drawn[T]) -> T:
    return draw(given) if isinstance(given, st.SearchStrategy) else given


@st.composite
def _length(draw: st.DrawFn, span: tuple[int, int] | None = None) -> int:
    """Without a span, that of the case: the usual one if it was drawn, or else the first."""
    spans: list[tuple[int, int] | None] = draw(st.shared(st.builds(list), key="cknlab spans"))
    if span not in (None, USUAL_LENGTHS) and set(spans) == {None}:
        raise ValueError(f"lengths{span} comes after a strategy that needs it; give it first")

    spans.append(span)
    least, most = span or (None if USUAL_LENGTHS in spans else spans[0]) or USUAL_LENGTHS
    return draw(st.shared(st.integers(least, most), key=("cknlab length", least, most)))


def lengths(least: int = USUAL_LENGTHS[0], most: int = USUAL_LENGTHS[1]) -> st.SearchStrategy[int]:
    """Within one case, all that take their length from the same range get the same length, and so
    do the later strategies that are given none."""
    least = v.whole(least, "least", least=1)
    return _length((least, v.whole(most, "most", least=least)))


def patches() -> st.SearchStrategy[Patch]:
    """Sizes, and offsets with gaps."""
    choices: list[Patch] = [1, 2, 3, (0, 2), (-1, 0, 2)]
    return st.sampled_from(choices)


def kernels(homogeneous: bool = False) -> st.SearchStrategy[str]:
    """`homogeneous` leaves out power:2, the one that does not scale with a patch's norm."""
    return st.sampled_from(HOMOGENEOUS_KERNELS + ([] if homogeneous else ["power:2"]))


@st.composite
def filters(draw: st.DrawFn, symmetric: bool = False, averaging: bool = False) -> str:
    """Texts for pool=, but for global. `averaging` keeps to taps of at least 0 that sum to 1."""
    named = SYMMETRIC_FILTERS + ([] if symmetric else ["box:2", "taps:0.25:0.75"])
    if averaging or not draw(st.booleans()):
        return draw(st.sampled_from(named))

    taps = [draw(NOT_ZERO), *draw(st.lists(SMALL, min_size=1, max_size=1 if symmetric else 2))]
    return ":".join(map(str, ["taps", *taps, *taps[:symmetric]]))


@st.composite
def layers(
    draw: st.DrawFn,
    length: Drawn[int] | None = None,
    *,
    patch: Drawn[Patch] | None = None,
    kernel: Drawn[str] | None = None,
    pool: Drawn[str] | None = None,
    strided: bool = True,
) -> Layer:
    """A stride divides the length. Unless `pool` is given, a strided layer may pool globally."""
    n = _drawn(draw, _length() if length is None else length)
    shape = patches() if patch is None else patch
    offsets = draw(shape) if isinstance(shape, st.SearchStrategy) else shape
    kappa = _drawn(draw, kernels() if kernel is None else kernel)
    h = _drawn(draw, filters() if pool is None else pool)

    strides: list[int | None] = [s for s in (1, 2, 3) if n % s == 0 and (strided or s == 1)]
    stride = draw(st.sampled_from(strides * 2 + ([None] if strided and pool is None else [])))
    if stride is None or h == "global":
        return Layer(offsets, kappa, "global")
    return Layer(offsets, kappa, h, stride)


@st.composite
def architectures(
    draw: st.DrawFn,
    length: Drawn[int] | None = None,
    depth: Drawn[int] | None = None,
    *,
    patch: Drawn[Patch] | None = None,
    kernel: Drawn[str] | None = None,
    pool: Drawn[str] | None = None,
    strided: bool = True,
) -> Architecture:
    """Of one or two layers, unless the depth is given. The keywords are those of `layers`."""
    n = _drawn(draw, _length() if length is None else length)
    drawn, left = [], n
    for _ in range(_drawn(draw, st.integers(1, 2) if depth is None else depth)):
        layer = draw(layers(left, patch=patch, kernel=kernel, pool=pool, strided=strided))
        drawn.append(layer)
        left //= layer.stride or left
    return Architecture(n, drawn)


@st.composite
def signals(
    draw: st.DrawFn,
    length: Drawn[int] | None = None,
    count: Drawn[int] | None = None,
    letters: Sequence[int] | None = None,
) -> NDArray[np.int64]:
    """An array with a signal a row: one to four of them, of -2 to 2, unless those are given."""
    n = _drawn(draw, _length() if length is None else length)
    sample = SMALL if letters is None else st.sampled_from(letters)
    rows = _drawn(draw, st.integers(1, 4) if count is None else count)

    # Drawn position by position, so that shrinking can drop one from all the signals at once.
    position = st.lists(sample, min_size=rows, max_size=rows)
    return np.array(draw(st.lists(position, min_size=n, max_size=n))).T.copy()


@st.composite
def _parts(draw: st.DrawFn, reach: int, invariant: bool) -> str:
    summed = invariant or draw(st.booleans())
    offsets = sorted(draw(st.lists(st.integers(0, reach), min_size=1, max_size=3)))
    places = [(f"u+{p}" if p else "u") if summed else str(p) for p in offsets]
    product = "*".join(f"x({place})" for place in places)
    if summed:
        product = f"sum({'' if invariant else draw(st.sampled_from(WAVES))}{product} for u)"

    factor = draw(NOT_ZERO)
    return {1: "", -1: "-"}.get(factor, f"{factor}*") + product


def functions(reach: int = 2, invariant: bool = False) -> st.SearchStrategy[str]:
    """Formulas for any length: sums of products of samples that lie at most `reach` apart.

    A product stands at one place, or is summed around the circle, perhaps under a wave.
    `invariant` keeps to those that a shift leaves as they are.
    """
    parts = st.lists(_parts(v.whole(reach, "reach", least=0), invariant), min_size=1, max_size=3)
    return parts.map(lambda drawn: " + ".join(drawn).replace("+ -", "- "))
