"""Layers, as text and as the library's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from cknlab import _values as v
from cknlab._context import CData, Context, string
from cknlab._native import lib

Patch: TypeAlias = int | str | Sequence[int]
Filter: TypeAlias = str | ArrayLike


def patch_text(patch: Patch) -> str:
    if isinstance(patch, str):
        return patch
    if not isinstance(patch, Iterable):
        return str(v.whole(patch, "patch"))

    offsets = v.wholes(patch, "patch")
    return ":".join(map(str, offsets)) + (":" if len(offsets) == 1 else "")


def filter_text(pool: Filter) -> str:
    return pool if isinstance(pool, str) else ":".join(["taps", *v.number_texts(pool, "pool")])


@dataclass(frozen=True)
class Layer:
    """Patches, a kernel on them, and pooling. The patch is a size or a list of offsets.

    The pooling is text such as "gauss:1", or a list of taps. The stride is 1 unless given, and the
    length under global pooling.
    """

    patch: Patch = 1
    kernel: str = "linear"
    pool: Filter = "dirac"
    stride: int | None = None

    def __post_init__(self) -> None:
        """Taps become text, so that layers can be compared and hashed."""
        object.__setattr__(self, "pool", filter_text(self.pool))

    def __str__(self) -> str:
        stride = "" if self.stride is None else f",stride={self.stride}"
        return f"patch={patch_text(self.patch)},kernel={self.kernel},pool={self.pool!s}{stride}"


Layers: TypeAlias = str | Layer | Iterable[str | Layer]


class Design(NamedTuple):
    """An architecture as plain data. Parsing it for each call takes microseconds."""

    length: int
    layers: tuple[str, ...]


def design_of(length: int, layers: Layers) -> Design:
    """Checks the layers, and spells them with every key."""
    listed = [layers] if isinstance(layers, str | Layer) or not np.iterable(layers) else layers
    if isinstance(layers, set | frozenset):
        raise ValueError("a set of layers has no order; give a list")
    for layer in (given := tuple(listed)):
        if not isinstance(layer, str | Layer):
            raise ValueError(
                f"{layer!r} is not a layer; give text like 'patch=3', or a cknlab.Layer"
            )

    with Context() as ctx:
        design = Design(v.whole(length, "length"), tuple(map(str, given)))
        return from_arch(ctx, c_arch(ctx, design))


def c_arch(ctx: Context, design: Design) -> CData:
    texts = v.c_texts(ctx, design.layers, "a layer")
    return ctx.call(lib.ckn_arch_parse, design.length, len(design.layers), texts)


def from_arch(ctx: Context, arch: CData) -> Design:
    layers = (lib.ckn_arch_layer(arch, index) for index in range(lib.ckn_arch_depth(arch)))
    texts = tuple(string(ctx.call(lib.ckn_layer_text, layer)) for layer in layers)
    return Design(lib.ckn_arch_length(arch), texts)


def default_design(length: int, ntk: bool) -> Design:
    """The layers that `cknlab fit` picks."""
    with Context() as ctx:
        arch = ctx.call(lib.ckn_arch_default_for, v.whole(length, "length"), v.c_kind(ntk))
        return from_arch(ctx, arch)
