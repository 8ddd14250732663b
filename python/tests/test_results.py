"""Results have the command's keys, its text and its figure."""

import pickle
import sys
import typing
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import cknlab
from cknlab import Architecture, Local

Command = Callable[..., dict]
ARCH = Architecture(8, ["patch=2,kernel=relu,pool=taps:1:2:4", "patch=2,kernel=relu,pool=box:3"])
OPTIONS = {"length": 8, "layer": ARCH.layers}
F = "x(u)*x(u+1)"
X = np.sin(np.arange(40.0) ** 2).reshape(5, 8)

# The same question in Python, and as the command's words and options.
QUESTIONS = {
    "norm": (lambda: ARCH.norm(F, ntk=True), ["norm"], {"function": F, "ntk": True}),
    "curve": (lambda: ARCH.norm(F, curve=True), ["norm"], {"function": F, "curve": True}),
    "spectrum": (lambda: ARCH.spectrum(F), ["spectrum", "kernel"], {"function": F}),
    "filter": (lambda: ARCH.layer_spectra("filter"), ["spectrum", "filter"], {}),
    "interaction": (lambda: ARCH.layer_spectra("interaction"), ["spectrum", "interaction"], {}),
    "patch": (
        lambda: ARCH.layer_spectra("patch", dimension=4, degrees=5),
        ["spectrum", "patch"],
        {"dimension": 4, "degrees": 5},
    ),
    "gram": (lambda: ARCH.gram_spectrum(X, ntk=True), ["spectrum", "gram", "x.npy"], {"ntk": True}),
    "learning": (
        lambda: ARCH.learning_curve(F, [4, 8], ridge=0.01, noise=0.5, measure=2, seed=3),
        ["learning-curve"],
        {"function": F, "examples": "4,8", "lambda": 0.01, "noise": 0.5, "measure": 2, "seed": 3},
    ),
    "response": (lambda: ARCH.response(2, 0, [1, 5]), ["response"], {"p": 2, "q": 0, "at": "1,5"}),
    "stability": (lambda: ARCH.stability("u/16"), ["stability"], {"tau": "u/16"}),
    "deformation": (
        lambda: ARCH.stability(
            np.arange(8) / 4, lambda u: u * u, rounded=True, invariance=2, against="u==3"
        ),
        ["stability"],
        {"tau": "u/4", "signal": "u*u", "rounded": True, "invariance": "deform:2:u==3"},
    ),
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_result_is_the_commands(name: str, command: Command) -> None:
    ask, words, options = QUESTIONS[name]
    np.save("x.npy", X)
    result = ask()
    printed = command(*words, **OPTIONS, **options, plot="command.svg")
    for key in "shape", "by_size":  # which go with the command's ways to print and to plot
        printed.pop(key, None)

    assert set(result.to_dict()) == set(printed) - {"responses"}
    declared = typing.get_type_hints(type(result))
    for key, value in printed.items():
        assert key in declared or key == "lambda"
        np.testing.assert_equal(getattr(result, key), value)
    assert all(hasattr(result, key) for key in declared)

    copy = pickle.loads(pickle.dumps(result))
    assert repr(copy) == repr(result) and copy.to_dict() == result.to_dict()
    for drawn in result, copy:
        drawn.plot("python.svg")
        assert Path("python.svg").read_text() == Path("command.svg").read_text()


def test_a_figure_takes_a_size_and_a_font(command: Command) -> None:
    look = {"size": "5inx2in", "font": "Times,8"}
    command("spectrum", "filter", **OPTIONS, **look, plot="command.svg")
    ARCH.layer_spectra("filter").plot("python.svg", **look)
    assert Path("python.svg").read_text() == Path("command.svg").read_text()


def test_a_figure_takes_panels_a_title_and_ranges(command: Command) -> None:
    view = {"panel": "rank,2", "title": "Mine", "xrange": "1:4", "yrange": "1e-3:"}
    command("spectrum", "kernel", **OPTIONS, **view, plot="command.svg")
    spectrum = ARCH.spectrum()
    spectrum.plot("text.svg", **view)
    spectrum.plot("lists.svg", panel=["rank", 2], title="Mine", xrange=(1, 4), yrange=(1e-3, None))
    for name in "text.svg", "lists.svg":
        assert Path(name).read_text() == Path("command.svg").read_text()
    with pytest.raises(ValueError, match="is not a range"):
        spectrum.plot("wrong.svg", xrange=(4, 1))


def test_values_past_float64_are_none_or_nan() -> None:
    arch = Architecture(64, ["pool=gauss:12"])
    norm = arch.norm(weights="u==0")
    assert norm.in_rkhs and norm.norm_squared is None and norm.log10_norm_squared > 308

    spectrum = arch.spectrum(digits=6)
    assert_array_equal(np.isnan(spectrum.eigenvalues), spectrum.log10_eigenvalues < -307.6)
    assert np.isnan(spectrum.eigenvalues[-1])


def test_a_result_keeps_what_it_was_given() -> None:
    arch = Architecture(8, ["pool=box:3"])
    w = np.arange(8.0)
    norm = arch.norm(weights=w)
    norm.plot("before.svg")

    w[:] = 1
    norm.decomposition[:] = 0
    norm.plot("after.svg")
    assert Path("before.svg").read_text() == Path("after.svg").read_text()


def test_a_notebook_gets_the_text_and_the_figure() -> None:
    norm = pickle.loads(pickle.dumps(ARCH.norm(Local([0, 1], lambda a, b: a * b))))
    assert repr(norm).startswith("On signals of −1 and 1: in the RKHS, with squared norm")
    assert norm._repr_png_().startswith(b"\x89PNG")
    assert (
        "<pre>On signals of −1 and 1: in the RKHS" in norm._repr_html_()
        and "image/png" in norm._repr_html_()
    )
    assert "x(u)&lt;0" in ARCH.norm("x(u)<0")._repr_html_()


def test_without_gnuplot_the_numbers_still_come(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(sys, "prefix", ".")
    norm = ARCH.norm(F)
    assert norm._repr_png_() is None
    assert "in the RKHS" in norm._repr_html_() and "gnuplot" in norm._repr_html_()
    with pytest.raises(OSError, match="gnuplot"):
        norm.plot("norm.png")


def test_a_comparison_keeps_labels_that_are_named_like_a_column() -> None:
    prices = {error: ARCH.norm(F, within=error) for error in (0.1, 0.01)}
    rows = cknlab.compare(prices, "distance").rows
    assert [row["distance"] for row in rows] == list(prices)
    assert {"distance of the result", "within its error"} < set(rows[0])


def test_a_comparison_is_the_commands_sweep(command: Command) -> None:
    pools = ["dirac", "box:2", "global"]
    curves = {
        pool: Architecture(8, [cknlab.Layer(2, "exp", pool)]).learning_curve(F, [2.0, 4.0])
        for pool in pools
    }
    comparison = cknlab.compare(curves, "pool")
    assert [row["predicted"] for row in comparison.rows] == [
        "withheld" if np.isnan(error) else error
        for curve in curves.values()
        for error in curve.predicted
    ]

    options = {"length": 8, "layer": "patch=2,kernel=exp", "function": F, "examples": "2,4"}
    command("learning-curve", **options, sweep="pool=" + ",".join(pools), plot="command.svg")
    pickle.loads(pickle.dumps(comparison)).plot("python.svg")
    assert Path("python.svg").read_text() == Path("command.svg").read_text()


def test_claims_are_the_commands(command: Command) -> None:
    listed = command("verify", list=True)["claims"]
    assert cknlab.claims() == {claim["id"]: claim["statement"] for claim in listed}

    one = pickle.loads(pickle.dumps(cknlab.verify("prop2", seed=5, trials=2)))
    assert one.to_dict() == command("verify", "prop2", seed=5, trials=2)
    assert one and one.verdict == one.claims[0].verdict == one.claims[0]["verdict"] == "holds"
    assert one.residual <= one.tolerance and "Statement" in repr(one)

    every = cknlab.verify(arch=ARCH, trials=1)
    assert every.to_dict() == command("verify", **OPTIONS, trials=1)
    assert [claim.id for claim in every.claims] == list(cknlab.claims())


REFUSALS = {
    "no claim 'prop9'": lambda: cknlab.verify("prop9"),
    "cknlab.Architecture": lambda: cknlab.verify("prop2", arch=8),
    "not a spectrum": lambda: ARCH.layer_spectra("pool"),
    "no position 8": lambda: ARCH.response(1, 0, [8]),
    "no Dirac": lambda: ARCH.response(1, 0, []),
    "give 8 values": lambda: ARCH.stability([0.1] * 7),
    "signal has the shape": lambda: ARCH.stability("0", X),
    "NaN": lambda: ARCH.stability("0", X[0] * np.nan),
    "format of the plot": lambda: ARCH.norm(F).plot("norm.jpg"),
    "huge": lambda: ARCH.norm(F).plot("norm.png", size="huge"),
    "has no order": lambda: cknlab.Architecture(8, {"patch=2", "patch=3"}),
    "no dimension or degrees": lambda: ARCH.layer_spectra("filter", degrees=3),
    "nothing to compare": lambda: cknlab.compare({}),
    "give a dict": lambda: cknlab.compare([ARCH.norm(F)]),
    "different columns": lambda: cknlab.compare({1: ARCH.spectrum(), 2: ARCH.spectrum(F)}),
    "cannot be compared": lambda: cknlab.compare({1: ARCH.response(1, 0, [0])}),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_bad_input_is_a_value_error(words: str) -> None:
    with pytest.raises(ValueError, match=words):
        REFUSALS[words]()
