"""Sampling and given signals, against the command and against NumPy."""

import pickle
from collections.abc import Callable

import numpy as np
import pytest

import cknlab

LAYER = "patch=3,kernel=exp,pool=box:2"
ARCH = cknlab.Architecture(6, [LAYER])
X = np.random.default_rng(1).normal(size=(40, 6))
F = "abs(x(u))"


def test_samples_give_the_commands_answers(command: Callable[..., dict]) -> None:
    options = {"length": 6, "layer": LAYER, "function": F, "samples": 30, "seed": 4}
    norm = ARCH.norm(F, samples=30, seed=4)
    assert norm.to_dict() == command("norm", **options)
    assert norm.in_rkhs is None and norm.lower_bound is not None and norm.decomposition is None

    spectrum = ARCH.spectrum(F, samples=30, seed=4)
    assert spectrum.estimated and spectrum.to_dict() == command("spectrum", "kernel", **options)

    curve = ARCH.learning_curve(F, [8], samples=30, seed=4)
    assert curve.to_dict() == command("learning-curve", **options, examples=8)
    assert np.isnan(curve.predicted).all()
    assert len(cknlab.compare({1: ARCH.learning_curve(F, [8]), 2: curve}).rows) == 2


def test_a_function_on_signals_is_a_formula_a_callable_or_its_values() -> None:
    y = np.abs(X).sum(1)
    wanted = y @ np.linalg.solve(ARCH.gram(X), y)
    for function in F, lambda x: np.abs(x).sum(), y:
        norm = pickle.loads(pickle.dumps(ARCH.norm(function, signals=X)))
        assert norm.lower_bound == pytest.approx(wanted, rel=1e-8)


def test_a_callable_that_compares_is_0_or_1_as_a_formula_is() -> None:
    bounds = [ARCH.norm(f, signals=X).lower_bound for f in ("x(0)>0", lambda x: x[0] > 0)]
    assert bounds[1] == pytest.approx(bounds[0], rel=1e-8)


def test_text_labels_are_classes() -> None:
    linear = cknlab.Architecture(6, ["patch=1"])
    curve = linear.learning_curve(np.where(X[:, 0] > 0, "up", "down"), [30], signals=X)
    assert curve.misclassified is not None and curve.misclassified[0] < 0.25


def test_mistakes_are_named() -> None:
    with pytest.raises(ValueError, match="one for each of the 40 signals"):
        ARCH.norm([1.0, 2.0], signals=X)
    with pytest.raises(ValueError, match="only one of them"):
        ARCH.spectrum(signals=X, alphabet="real")
    with pytest.raises(ValueError, match="not sampled"):
        ARCH.norm(weights="u", samples=5)
    with pytest.raises(ValueError, match="length 5 where 6"):
        ARCH.norm(F, signals=X[:, :5])
