"""The paper's linear operators on the circle Z/n, as SciPy LinearOperators.

Pairs flatten as u * n + v. A filter is text such as "gauss:1" or "box:3", or a list of taps.
Transposes, real multiples, sums, products, powers and tensor products of these operators stay lazy,
and keep `pinv` and `toarray`.
"""

import math
import numbers
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse.linalg import LinearOperator

from cknlab import _values as v
from cknlab._context import CData, Context
from cknlab._layers import Filter, Patch, filter_text, patch_text
from cknlab._native import lib

__all__ = [
    "Operator",
    "deform",
    "diag",
    "diag2",
    "interaction",
    "matrix",
    "nested_interaction",
    "patch",
    "pool",
    "shift",
    "tensor",
    "warp",
]

if TYPE_CHECKING:
    _Base = LinearOperator[np.float64]
else:
    _Base = LinearOperator


class Operator(_Base):
    """One of the library's operators. The functions of this module make them.

    It keeps its recipe for pickling, and never changes, so threads may share it.
    """

    def __init__(self, build: Callable[..., CData], *arguments: object) -> None:
        self._recipe = (build, *arguments)
        self._owner = Context()
        self._pointer = build(self._owner, *arguments)

        shape = (lib.ckn_op_rows(self._pointer), lib.ckn_op_cols(self._pointer))
        super().__init__(np.dtype(np.float64), shape)  # type: ignore[call-arg, unused-ignore]

    def __reduce__(self) -> tuple[type["Operator"], tuple[object, ...]]:
        return Operator, self._recipe

    def _matmat(self, X: NDArray[Any]) -> NDArray[Any]:
        if np.iscomplexobj(X):  # as SciPy's eigensolvers pass them
            real, imaginary = self._matmat(X.real), self._matmat(X.imag)
            return real + 1j * imaginary

        if X.ndim > 2:  # a batch of matrices, as SciPy passes it from version 1.18 on
            stacked = np.moveaxis(X, -2, 0)
            product = self._matmat(stacked.reshape(len(stacked), -1))
            return np.moveaxis(product.reshape(len(product), *stacked.shape[1:]), 0, -2)

        columns = v.reals(X, "the operand")
        if not np.isfinite(columns).all():
            raise ValueError("the operand holds NaN or infinity; give finite numbers")
        with Context() as ctx:
            return v.from_matrix(
                ctx.call(lib.ckn_op_apply, self._pointer, v.c_matrix(ctx, columns))
            )

    def _transpose(self) -> "Operator":
        return Operator(_direct, "ckn_op_transpose", self)

    def _adjoint(self) -> "Operator":
        return self._transpose()

    def dot(self, x: Any) -> Any:  # noqa: ANN401 (SciPy takes operators, scalars and arrays)
        if isinstance(x, Operator):
            return Operator(_direct, "ckn_op_compose", self, x)
        return self._times(x) if _is_finite_real(x) else super().dot(x)

    def _times(self, factor: float) -> "Operator":
        return tensor(matrix([[factor]]), self)

    def __rmul__(self, x: Any) -> Any:  # noqa: ANN401
        return self._times(x) if _is_finite_real(x) else super().__rmul__(x)

    def __truediv__(self, x: Any) -> Any:  # noqa: ANN401
        return self.dot(1 / x) if _is_finite_real(x) else super().__truediv__(x)

    def __neg__(self) -> Any:  # noqa: ANN401
        return self._times(-1)

    def __pow__(self, p: Any) -> Any:  # noqa: ANN401
        power = v.whole(p, "the power", least=0)
        if self.shape[0] != self.shape[1]:
            raise ValueError(
                f"an operator of the shape {self.shape} has no powers; it must be square"
            )
        if power < 2:
            return self if power else shift(self.shape[0], 0)

        half = self ** (power // 2)
        return half @ half @ self if power % 2 else half @ half

    def __add__(self, x: Any) -> Any:  # noqa: ANN401
        if isinstance(x, Operator):
            return Operator(_direct, "ckn_op_sum", self, 1, x)
        return super().__add__(x)

    def __sub__(self, x: Any) -> Any:  # noqa: ANN401
        if isinstance(x, Operator):
            return Operator(_direct, "ckn_op_sum", self, -1, x)
        return super().__sub__(x)

    def pinv(self) -> "Operator":
        """The Moore-Penrose inverse. It is refused where rounding hides the rank."""
        return Operator(_direct, "ckn_op_pinv", self)

    def toarray(self) -> v.Floats:
        with Context() as ctx:
            return v.from_matrix(ctx.call(lib.ckn_op_dense, self._pointer))


def _is_finite_real(x: object) -> bool:
    return isinstance(x, numbers.Real) and math.isfinite(x)


def _c_argument(ctx: Context, argument: object) -> CData:
    if isinstance(argument, Operator):
        return argument._pointer
    if isinstance(argument, np.ndarray):
        return v.c_matrix(ctx, argument)
    if isinstance(argument, tuple):
        return [_c_argument(ctx, item) for item in argument]
    return argument


def _direct(ctx: Context, name: str, *arguments: object) -> CData:
    """The library's function goes by its name, which can be pickled."""
    return ctx.call(getattr(lib, name), *(_c_argument(ctx, argument) for argument in arguments))


def _patch(ctx: Context, n: int, text: str) -> CData:
    shape = ctx.call(lib.ckn_patch_parse, v.c_text(ctx, text, "the patch"))
    return ctx.call(lib.ckn_op_patch, n, shape)


def _pool(ctx: Context, n: int, text: str, stride: int) -> CData:
    taps = ctx.call(lib.ckn_filter_parse, v.c_text(ctx, text, "the filter"))
    return ctx.call(lib.ckn_op_pool, n, taps, stride)


def _checked(operators: Iterable[object]) -> tuple[object, ...]:
    for operator in (listed := tuple(operators)):
        if not isinstance(operator, Operator):
            raise ValueError(
                f"{operator!r} is not one of cknlab's operators; make it with pool or matrix"
            )
    return listed


def _finite_matrix(values: ArrayLike, name: str) -> v.Floats:
    array = v.reals(values, name, copy=True)
    if array.ndim != 2 or array.size == 0 or not np.isfinite(array).all():
        raise ValueError(f"{name} is not a matrix of finite numbers; give one with two axes")
    return array


def shift(n: int, by: int = 1) -> Operator:
    """L x[u] = x[u - by]"""
    return Operator(_direct, "ckn_op_shift", v.whole(n, "n"), v.whole(by, "by"))


def patch(n: int, offsets: Patch) -> Operator:
    """P x[u * size + i] = x[u + offsets[i]]. A number stands for a centred patch of that size."""
    return Operator(_patch, v.whole(n, "n"), patch_text(offsets))


def pool(n: int, filter: Filter, stride: int | None = None) -> Operator:
    """A x[u] = sum_v h[stride * u - v] x[v]. The stride is 1 unless given, and n for "global"."""
    text = filter_text(filter)
    if stride is None:
        stride = n if text == "global" else 1
    return Operator(_pool, v.whole(n, "n"), text, v.whole(stride, "stride"))


def diag(n: int, order: int = 2) -> Operator:
    """Puts x on the diagonal of a tensor of this order."""
    return Operator(_direct, "ckn_op_diag", v.whole(n, "n"), v.whole(order, "order"))


def diag2(n: int) -> Operator:
    """diag_2 M [u, u, v, v] = M[u, v]"""
    return Operator(_direct, "ckn_op_diag2", v.whole(n, "n"))


def interaction(pooling: Operator, *shifts: int) -> Operator:
    """(L_p A (x) L_q A (x) ...)^T diag, with a factor for each shift: E_pq is (A, p, q)."""
    order = (len(shifts), v.wholes(shifts, "shifts"))
    return Operator(_direct, "ckn_op_interaction", *_checked([pooling]), *order)


def nested_interaction(poolings: Sequence[Operator], alpha: Sequence[int]) -> Operator:
    """E_alpha of Proposition 3, for A_1, A_2, A_3 and alpha = (p, q, r, p', q', r')."""
    pools, indices = _checked(poolings), v.wholes(alpha, "alpha")
    if len(pools) != 3 or len(indices) != 6:
        raise ValueError("E_alpha is not defined here; give three poolings and six indices")
    return Operator(_direct, "ckn_op_nested_interaction", pools, indices)


def deform(n: int, tau: v.OnCircle, rounded: bool = False) -> Operator:
    """L x[u] = x[u - tau[u]], interpolated unless rounded. tau is a formula, callable or array."""
    displacement = v.on_circle(tau, v.whole(n, "n", 1, lib.CKN_MAX_LENGTH), "tau")
    return Operator(_direct, "ckn_op_deform", displacement, v.c_sampling(rounded))


def warp(z: ArrayLike) -> Operator:
    """W = (I + Z Z^T)^(-1/2), where the representers are the rows of z."""
    return Operator(_direct, "ckn_op_warp", _finite_matrix(z, "z"))


def matrix(values: ArrayLike) -> Operator:
    """A copy of a dense matrix, to combine with the others."""
    return Operator(_direct, "ckn_op_matrix", _finite_matrix(values, "values"))


def tensor(a: Operator, b: Operator) -> Operator:
    """The Kronecker product."""
    return Operator(_direct, "ckn_op_tensor", *_checked([a, b]))
