"""Callables on real signals."""

import math
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

from cknlab import Architecture, Local

ARCH = Architecture(6, ["patch=0:1:3,kernel=exp,pool=taps:1:2:4"])
R = "norm(x(u),x(u+1),x(u+3))"


def g(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    return a * b**2 / (a**2 + b**2 + c**2) + c


@pytest.mark.parametrize(
    ("local", "weight"),
    [
        (Local([3, 0, 1], g), "1"),
        (Local([3, 0, 1], g, weights="u+1"), "(u+1)"),
        (Local([3, 0, 1], g, summed=False), "(u==0)"),
    ],
)
def test_a_callable_costs_what_its_formula_does(local: Local, weight: str) -> None:
    exact = ARCH.norm(f"{weight}*(x(u+3)*x(u)^2/{R}^2+x(u+1))", alphabet="real")
    called = pickle.loads(pickle.dumps(ARCH.norm(local, alphabet="real")))
    assert (exact.in_rkhs, exact.trend, exact.decomposition) == (True, "ends", None)
    assert (called.in_rkhs, called.route, called.norm_squared) == (None, "harmonics", None)
    assert called.up_to_degree is not None and exact.norm_squared is not None
    assert_allclose(called.up_to_degree[-1]["norm_squared"], exact.norm_squared, rtol=1e-10)

    sampled = ARCH.norm(local, alphabet="real", samples=50)
    written = ARCH.norm(exact.formula, alphabet="real", samples=50)
    assert sampled.lower_bound is not None and written.lower_bound is not None
    assert_allclose(sampled.lower_bound, written.lower_bound, rtol=1e-6)


def test_only_the_sum_of_the_parts_must_scale() -> None:
    assert ARCH.norm(Local([0, 1], np.multiply), alphabet="real").in_rkhs is False
    cancelling = [Local([0], np.square), Local([1], lambda a: a - a**2)]
    assert ARCH.norm(cancelling, alphabet="real", samples=20).in_rkhs is None


def test_a_callable_must_scale_as_all_layers_together() -> None:
    cubic = Architecture(6, ["patch=2,kernel=power:3", "patch=2,kernel=exp"])
    assert cubic.norm(Local([0], lambda a: a**3), alphabet="real", samples=20).in_rkhs is None
    assert cubic.norm(Local([0], np.abs), alphabet="real").in_rkhs is False


def test_a_callable_of_the_whole_signal_is_sampled() -> None:
    called = ARCH.norm(lambda x: float(np.max(x)), alphabet="real", samples=30, seed=1)
    assert called.route == "sampling" and called.lower_bound is not None
    assert called.lower_bound > 0


def test_a_callables_fault_reaches_the_caller() -> None:
    def interrupted(a: np.ndarray) -> np.ndarray:
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ARCH.norm(Local([0], interrupted), alphabet="real")
    for part, words in (
        (Local([0, 1], math.hypot), "must be vectorised"),
        (Local([0, 1], lambda a, b: np.linalg.norm([a, b])), "one value for each"),
        (Local([0], lambda a: a * np.nan), "NaN"),
        (Local([0], [1, 2]), "a table has no values"),
    ):
        with pytest.raises(ValueError, match=words):
            ARCH.norm(part, alphabet="real")
