"""Inclusions against full Gram matrices, the references, and the norms of their own functions."""

import json
import os
import pickle
import random
from collections.abc import Callable
from pathlib import Path

import mpmath
import numpy as np
import pytest

import cknlab
from cknlab import Architecture

SCALE = int(os.environ.get("CKN_TEST_SCALE", "1"))
REFERENCES = json.loads((Path(__file__).parents[2] / "tests/data/inclusion.json").read_text())
LETTERS = {"-1,1": [4, 5, 6], "0,1": [4, 6], "-1,0.5,2": [3, 4]}  # with their lengths


def random_layers(draw: random.Random, length: int, ntk: bool) -> list[str]:
    layers = []
    for _ in range(draw.choice([1, 1, 2])):
        patch = draw.choice(["1", "2", "3", "0:2"])
        kernel = draw.choice(["linear", "power:2", "poly:2", "exp:0.8", "relu"])
        pool = draw.choice(["dirac", "dirac", "box:2", "taps:1:0.5", "taps:-1:3:1", "global"])
        stride = length if pool == "global" else draw.choice([1, 1, 2, 3])
        stride = stride if length % stride == 0 else 1
        length //= stride
        step = "" if pool == "global" else f",stride={stride}"
        layers.append(f"patch={patch},kernel={'relu' if ntk else kernel},pool={pool}{step}")
    return layers


def factor_of(gram: np.ndarray) -> np.ndarray | None:
    """C with K = C C^T, unless the spectrum has no clear gap."""
    values, vectors = np.linalg.eigh(gram)
    kept = values > 1e-7 * values[-1]
    return (
        None if any(values[~kept] > 1e-13 * values[-1]) else vectors[:, kept] * values[kept] ** 0.5
    )


def by_gram_matrices(first: np.ndarray, second: np.ndarray) -> tuple[list[int], np.ndarray]:
    """The dimensions, and every ratio. A shared function is first @ a = second @ b."""
    both = np.hstack([first, -second])
    _, values, rows = np.linalg.svd(both)
    shared = rows[sum(values > 1e-9 * values[0]) :].T
    a, b = shared[: first.shape[1]], shared[first.shape[1] :]
    ratios = np.linalg.svd(b @ np.linalg.pinv(a), compute_uv=False)[: shared.shape[1]] ** 2
    return [first.shape[1], second.shape[1], shared.shape[1]], ratios


def check_functions(
    result: cknlab.results.Inclusion, alphabet: str, ntks: tuple[bool, bool] = (False, False)
) -> None:
    """A rounded formula may lie a tiny distance from a space that ties its terms together."""
    archs = [Architecture(result.length, layers) for layers in (result.layers, result.other)]

    def norms(formula: str) -> list[cknlab.results.Norm]:
        return [a.norm(formula, alphabet=alphabet, ntk=k) for a, k in zip(archs, ntks, strict=True)]

    for formula, ratio in [
        (result.least_function, result.least_ratio),
        (result.most_function, result.most_ratio),
    ]:
        assert (formula is None) == (result.dimensions[2] == 0)
        if formula:
            first, second = norms(formula)
            assert max(first.distance, second.distance) < 1e-7
            found = second.nearest_norm_squared / first.nearest_norm_squared
            assert found == pytest.approx(ratio, rel=1e-6)

    outsiders = [result.only_in_first, result.only_in_second]
    assert [f is None for f in outsiders] == [result.first_in_second, result.second_in_first]
    for side, formula in enumerate(outsiders):
        if formula:
            both = norms(formula)
            assert both[1 - side].in_rkhs is False
            assert both[side].distance < 1e-7 * both[1 - side].distance


@pytest.mark.parametrize("case", REFERENCES, ids=range(len(REFERENCES)))
def test_references(case: dict) -> None:
    arch = Architecture(case["length"], case["layers"])
    result = arch.inclusion(case["other"], alphabet=case["alphabet"])
    assert result.dimensions == case["dimensions"]
    assert result.least_ratio == pytest.approx(case["least_ratio"], rel=1e-6)
    assert result.most_ratio == pytest.approx(case["most_ratio"], rel=1e-6)
    assert [result.first_trace, result.second_trace] == pytest.approx(case["traces"], rel=1e-6)
    factor = case["traces"][1] / case["traces"][0]
    assert result.least_complexity_ratio == pytest.approx(case["least_ratio"] * factor, rel=1e-6)
    assert result.most_complexity_ratio == pytest.approx(case["most_ratio"] * factor, rel=1e-6)
    check_functions(result, case["alphabet"])


@pytest.mark.parametrize("seed", range(24 * SCALE))
def test_both_arithmetics_agree_with_full_gram_matrices(seed: int) -> None:
    draw = random.Random(seed)
    factors: list[np.ndarray | None] = [None]
    while any(factor is None for factor in factors):
        alphabet = draw.choice(list(LETTERS))
        length = draw.choice(LETTERS[alphabet])
        ntks = (draw.random() < 0.15, draw.random() < 0.15)
        archs = [Architecture(length, random_layers(draw, length, ntk)) for ntk in ntks]
        signals = cknlab.all_signals(length, alphabet)
        factors = [factor_of(a.gram(signals, ntk=k)) for a, k in zip(archs, ntks, strict=True)]
    dimensions, ratios = by_gram_matrices(*factors)

    for digits in None, 20:
        options = {"alphabet": alphabet, "ntk": ntks[0], "other_ntk": ntks[1], "digits": digits}
        result = archs[0].inclusion(archs[1], **options)
        assert result.dimensions == dimensions
        assert result.first_in_second == (dimensions[0] == dimensions[2])
        assert result.second_in_first == (dimensions[1] == dimensions[2])
        found = [result.least_ratio, result.most_ratio]
        expected = [min(ratios), max(ratios)] if len(ratios) else [None, None]
        assert found == pytest.approx(expected, rel=1e-6)
        check_functions(result, alphabet, ntks)


def test_a_gaussian_past_float64() -> None:
    """The dearest wave alternates, and the filter's gain there is a ratio of theta functions."""
    with mpmath.workdps(110):
        q = mpmath.exp(-mpmath.mpf(1) / 18)
        expected = (mpmath.jtheta(3, 0, q) / mpmath.jtheta(4, 0, q)) ** 2
        arch, pooled = Architecture(64, "patch=3,kernel=exp"), "patch=3,kernel=exp,pool=gauss:3"
        precise = arch.inclusion(pooled, digits=60)
        assert precise.certified and precise.most_ratio_digits == 60
        assert abs(mpmath.mpf(precise.most_ratio_text) / expected - 1) < 1e-60

    result = arch.inclusion(pooled)
    assert result.bits == 53 and result.first_in_second and result.second_in_first
    assert result.most_ratio == pytest.approx(float(expected), rel=10.0**-result.most_ratio_digits)
    assert result.most_ratio_digits > 10
    check_functions(result, "-1,1")


@pytest.mark.parametrize(
    ("first", "second", "shared"),
    [
        ("taps:1:0.5", "taps:2:1", 32),
        ("taps:1:0.5", "taps:1:0.5" + "0" * 60 + "1", 0),
        ("gauss:1", "gauss:1:20", 1),  # at the frequency 16, symmetry ties both alike
    ],
)
def test_filters_that_float64_cannot_tell_apart(first: str, second: str, shared: int) -> None:
    result = Architecture(64, f"pool={first},stride=2").inclusion(f"pool={second},stride=2")
    assert result.dimensions == [32, 32, shared]
    assert result.first_in_second == result.second_in_first == (shared == 32)


def test_a_function_of_one_space_is_accurate_and_far_from_the_other() -> None:
    faint = "patch=2,kernel=series:1:0:1e-9,pool=gauss:1:2"
    deep = ["pool=gauss:1:2,stride=2", "patch=2,kernel=poly:2,pool=gauss:0.4"]
    check_functions(Architecture(8, faint).inclusion(deep), "-1,1")

    # At the frequency 0, these two differ by only 1e-13.
    result = Architecture(8, "pool=gauss:2.5,stride=2").inclusion("pool=global")
    assert Architecture(8, "pool=global").norm(result.only_in_first).distance > 0.5


def test_a_long_formula_gives_its_ratio() -> None:
    pooled = "patch=3,kernel=exp,pool=ckn:1"
    result = Architecture(12, [pooled, "patch=5,kernel=exp"]).inclusion("patch=9,kernel=exp")
    assert len(result.least_function) > 5000
    check_functions(result, "-1,1")


def test_the_command_and_a_pickle_agree(command: Callable[..., dict]) -> None:
    layers = ["patch=2,kernel=relu"] * 2
    result = Architecture(6, "patch=3,kernel=relu").inclusion(layers, other_ntk=True)
    asked = {"length": 6, "layer": "patch=3,kernel=relu", "other": layers, "other_ntk": True}
    assert command("inclusion", **asked) == pickle.loads(pickle.dumps(result)).to_dict()
    assert set(result.to_dict()) == {"version", *type(result).__annotations__}


def test_bad_questions() -> None:
    arch = Architecture(32, "patch=3,kernel=exp")
    with pytest.raises(ValueError, match="lengths 32 and 16"):
        arch.inclusion(Architecture(16, "patch=3"))
    with pytest.raises(ValueError, match="finite alphabet"):
        arch.inclusion(arch, alphabet="real")
    with pytest.raises(ValueError, match="second architecture: the neural tangent"):
        arch.inclusion(arch, other_ntk=True)
    with pytest.raises(cknlab.LimitError, match="none fits the second architecture: the window"):
        arch.inclusion(["patch=9,kernel=exp"] * 2)
    with pytest.raises(cknlab.LimitError, match="smaller common multiple"):
        Architecture(60000, "patch=3,kernel=exp,stride=625").inclusion(
            "patch=3,kernel=exp,stride=96"
        )


def test_an_inclusion_is_neither_true_nor_false() -> None:
    with pytest.raises(TypeError, match="two verdicts"):
        bool(cknlab.Architecture(4, "patch=2,kernel=exp").inclusion("patch=1"))
