"""Every way to give a function leads to the same norm."""

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose

import cknlab
from cknlab import Architecture, Local

# Neither the layers nor the functions are symmetric, so a swap of axes or offsets would show.
N = 5
ALPHABET = [-1, 0.3, 2]
WINDOW = Architecture(N, ["patch=0:1:3,kernel=exp:0.6,pool=taps:1:2:4"])
PAIRS = Architecture(6, ["pool=taps:1:2:4", "patch=0:1:2:3,kernel=power:2,pool=taps:1:3"])
FORMULA = "(u+1)*tanh(x(u)*x(u+1)^2)"


def g(a: float, b: float) -> float:
    return math.tanh(a * b**2)


def of_signal(x: np.ndarray) -> float:
    return sum((u + 1) * g(x[u], x[(u + 1) % N]) for u in range(N))


FORMS = {
    "callable part": Local([0, 1], g, weights=np.arange(N) + 1),
    "vectorised part": Local([1, 0], lambda b, a: np.tanh(a * b**2), weights="u+1"),
    "table": Local([0, 1], [[g(a, b) for b in ALPHABET] for a in ALPHABET], lambda u: u + 1),
    "fixed parts": [
        Local([u, u + 1], lambda a, b, u=u: (u + 1) * g(a, b), summed=False) for u in range(N)
    ],
    "callable": of_signal,
    "values": [of_signal(x) for x in cknlab.all_signals(N, ALPHABET)],
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_a_function(form: str) -> None:
    expected = WINDOW.norm(FORMULA, alphabet="-1,0.3,2")
    norm = WINDOW.norm(FORMS[form], alphabet=ALPHABET)
    assert norm.nearest_norm_squared == pytest.approx(expected.nearest_norm_squared, rel=1e-9)
    assert norm.distance == pytest.approx(expected.distance, abs=1e-9)

    curves = [WINDOW.learning_curve(f, [4, 16], alphabet=ALPHABET) for f in (FORMS[form], FORMULA)]
    assert_allclose(curves[0].predicted, curves[1].predicted, rtol=1e-9)


def test_a_callable_cannot_mix_the_words() -> None:
    """On whole columns of letters, np.sum would give one number for all words."""
    norm = WINDOW.norm(Local([0, 1], lambda a, b: a * np.sum([a, b])))
    assert norm.norm_squared == pytest.approx(WINDOW.norm("x(u)*(x(u)+x(u+1))").norm_squared)


def test_a_letter_is_its_decimal() -> None:
    norm = WINDOW.norm("x(u)==0.3", alphabet=np.array(ALPHABET))
    assert norm.to_dict() == WINDOW.norm("x(u)==0.3", alphabet="-1,0.3,2").to_dict()
    assert norm.nearest_norm_squared > 0


def test_forms_of_weights() -> None:
    expected = PAIRS.norm(weights="(u+1)*(mod(v-u,n)==1)")
    w = np.roll(np.diag(np.arange(6) + 1), 1, axis=1)
    for weights in w, w.ravel(), w.astype("f4"), lambda u, v: (u + 1) * ((v - u) % 6 == 1):
        assert PAIRS.norm(weights=weights).norm_squared == pytest.approx(expected.norm_squared)


def test_a_given_decomposition_is_priced(command: Callable[..., dict]) -> None:
    f = PAIRS.norm(weights="u==v").decomposition
    np.save("f.npy", f)
    for weights, decomposes in ("u==v", True), ("2*(u==v)", False):
        norm = PAIRS.norm(weights=weights, decomposition=f.reshape(4, 4, 6))
        assert norm.decomposes is decomposes
        assert norm.to_dict() == command(
            "norm", length=6, layer=PAIRS.layers, weights=weights, decomposition="f.npy"
        )


def test_single_precision_counts_as_rounded() -> None:
    """The filter magnifies its rounding past any use, so only a bound is left."""
    arch = Architecture(32, ["pool=gauss:3"])
    w = np.cos(2 * np.pi * np.arange(32) / 32 + 0.1) + 0.3
    true = arch.norm(weights="cos(2*pi*u/n+0.1)+0.3").norm_squared
    for rounded in (
        arch.norm(weights=w.astype(np.float32)),
        arch.norm(Local([0], lambda a: a, w.astype(np.float32))),
    ):
        assert rounded.norm_squared is None
        assert 0.999 * true < rounded.lower_bound <= true


def test_a_callables_own_error_passes_through() -> None:
    with pytest.raises(ZeroDivisionError):
        WINDOW.norm(Local([0], lambda a: 1 // 0))


REFUSALS = {
    "missing or given twice": lambda: WINDOW.norm(),
    "given twice": lambda: WINDOW.norm("x(u)", weights="1"),
    "neither alphabet": lambda: PAIRS.norm(weights="1", alphabet="0,1"),
    r"shape \(4, 9\)": lambda: PAIRS.norm(weights=np.ones((4, 9))),
    r"shape \(3,\)": lambda: WINDOW.norm(Local([0, 1], [1, 2, 3])),
    "give 5 values": lambda: WINDOW.norm(Local([0], abs, weights=[])),
    "not summed": lambda: WINDOW.norm(Local([0], abs, weights="u", summed=False)),
    "one real number": lambda: WINDOW.norm(lambda x: x),
    "holds object": lambda: WINDOW.norm(lambda x: None),
    "complex": lambda: WINDOW.norm(Local([0], lambda a: a * 1j)),
    "NaN": lambda: WINDOW.norm(Local([0], lambda a: math.nan)),
    "mixes": lambda: WINDOW.norm([Local([0], abs), "x(u)"]),
    "offsets is 0.5": lambda: WINDOW.norm(Local([0.5], abs)),
    "cknlab.Local": lambda: Architecture(64, ["patch=3"]).norm(np.sum),
    "fewer samples in one part": lambda: WINDOW.norm(Local(range(14), max)),
    "at least one offset": lambda: WINDOW.norm(Local([], [1])),
    "foo": lambda: WINDOW.norm("foo(x(u))"),
    "letter": lambda: WINDOW.norm("x(u)", alphabet=[1, math.inf]),
    "digits is 0": lambda: WINDOW.norm("x(u)", digits=0),
    "no rows": lambda: PAIRS.norm(decomposition=[]),
    "examples is empty": lambda: WINDOW.learning_curve("x(u)", []),
    "list of whole numbers": lambda: WINDOW.learning_curve("x(u)", 8),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_bad_input_is_a_value_error(words: str) -> None:
    with pytest.raises(ValueError, match=words):
        REFUSALS[words]()


def test_fractions_are_exact_letters() -> None:
    arch = Architecture(8, ["patch=2,kernel=exp"])
    norm = arch.norm("x(u)", alphabet=[Fraction(1, 3), 1], digits=30)
    assert "4.8152972351617377469" in str(norm)


def test_an_invariance_as_the_command_spells_it() -> None:
    arch, x = Architecture(4, ["patch=2,kernel=exp"]), [[1, 2, 0, 3]]
    assert arch.gram(x, invariance="shift:2") == arch.gram(x, invariance=2) < arch.gram(x)


WIDE = [
    ["patch=3,kernel=exp,pool=gauss:4"],
    ["patch=3,kernel=exp,pool=gauss:3,stride=2"],
    ["patch=3,kernel=exp,stride=2", "patch=2,kernel=exp,pool=gauss:4"],
]


@pytest.mark.parametrize("layers", WIDE)
@pytest.mark.parametrize("weights", ["cos(2*pi*u/n)", "1/(2+cos(2*pi*u/n))", "(-1)^u"])
def test_a_parts_weight_formula_stays_exact_under_a_wide_filter(
    layers: list[str], weights: str
) -> None:
    arch = Architecture(32, layers)
    formula = arch.norm(f"({weights})*tanh(x(u)*x(u+1))")
    local = arch.norm(Local([0, 1], lambda a, b: np.tanh(a * b), weights))

    assert local.digits >= 4
    assert local.norm_squared == pytest.approx(formula.norm_squared, rel=10.0**-local.digits)


def test_a_tiny_wave_in_a_parts_weights_is_not_taken_for_none() -> None:
    """The formula costs 2.9e9, nearly all of it for a wave far under the table's rounding."""
    part = Local([0, 1], lambda a, b: np.tanh(a * b), "cos(2*pi*u/n)+1e-30*(-1)^u")
    assert Architecture(32, WIDE[0]).norm(part).relation == "at-least"
