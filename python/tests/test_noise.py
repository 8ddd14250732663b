"""No verdict or bound on real signals rests on a callable's rounding."""

from collections.abc import Callable

import numpy as np
import pytest

from cknlab import Architecture, Local

Sample = Callable[[np.ndarray], np.ndarray]

ARCH = Architecture(8, ["patch=3,kernel=exp"])
DEEP = Architecture(8, ["patch=3,kernel=exp", "patch=2,kernel=exp"])
ZEROS: list[Sample] = [
    lambda a: np.sin(a) ** 2 + np.cos(a) ** 2 - 1,
    lambda a: np.exp(a) ** 2 - np.exp(2 * a),
    lambda a: (a + 0.1) - 0.1 - a,
    lambda a: a.astype(np.float32) - a,
]
IDENTITIES: list[Sample] = [
    *[lambda a, big=big: (a + big) - big for big in (1e4, 1e7, 1e10, 1e13, 1e14)],
    lambda a: a.astype(np.float32),
    lambda a: a.astype(np.float16),
    lambda a: np.round(a, 3),
    lambda a: np.where(a > 1, (a + 1e12) - 1e12, a),
]


@pytest.mark.parametrize("g", ZEROS)
@pytest.mark.parametrize("summed", [True, False])
def test_rounding_alone_has_no_verdict_and_no_bound(g: Sample, summed: bool) -> None:
    for arch in ARCH, DEEP:
        norm = arch.norm(Local([0], g, summed=summed), alphabet="real", samples=100)
        assert norm.in_rkhs is None and not norm.lower_bound


def test_rounding_alone_has_no_harmonics() -> None:
    norm = ARCH.norm(Local([0], ZEROS[0]), alphabet="real")
    assert norm.in_rkhs is None and not norm.up_to_degree and not norm.lower_bound


@pytest.mark.parametrize("g", IDENTITIES)
def test_a_rounded_member_stays_under_its_norm(g: Sample) -> None:
    exact = ARCH.norm("x(u)", alphabet="real").norm_squared
    sampled = ARCH.norm(Local([0], g), alphabet="real", samples=400)
    assert exact is not None and sampled.lower_bound is not None
    assert sampled.in_rkhs is None and sampled.lower_bound <= exact


@pytest.mark.parametrize("big", [1e4, 1e7, 1e10])
def test_its_harmonics_have_the_digits_that_its_rounding_leaves(big: float) -> None:
    exact = ARCH.norm("x(u)", alphabet="real").norm_squared
    norm = ARCH.norm(Local([0], lambda a: (a + big) - big), alphabet="real")
    assert exact is not None and norm.in_rkhs is None and norm.up_to_degree
    last = norm.up_to_degree[-1]
    assert last["digits"] >= 4 and abs(last["norm_squared"] / exact - 1) < 10.0 ** -last["digits"]


@pytest.mark.parametrize(
    "g", [np.sign, np.square, np.tanh, lambda a: np.sin(5 * a), lambda a: np.abs(a - 1)]
)
def test_corners_and_jumps_are_not_taken_for_rounding(g: Sample) -> None:
    assert ARCH.norm(Local([0], g), alphabet="real").in_rkhs is False
