"""The search, its comparisons and its strategies."""

import math
import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from hypothesis.strategies import SearchStrategy, integers

from cknlab import Architecture, Layer, operators, strategies
from cknlab.propositions import Check, assume, at_most, below, equal, quantity, search

DOCS = Path(__file__).resolve().parents[2] / "docs"
EXAMPLES = runpy.run_path(str(DOCS / "examples" / "propositions.py"))


@pytest.mark.parametrize(("name", "manuals_length"), [("localized", 6), ("pseudoinverse", 4)])
def test_a_printed_statement_falls(name: str, manuals_length: int) -> None:
    finding = EXAMPLES[name](repaired=False)
    assert finding.holds is False and finding.case["n"] <= manuals_length


def test_the_loewner_order_falls_on_two_signals_of_one_sample() -> None:
    finding = EXAMPLES["loewner"](repaired=False)
    assert finding.holds is False and finding.case["x"].shape == (2, 1)


@pytest.mark.parametrize("name", ["localized", "loewner", "pseudoinverse"])
def test_its_repair_stands(name: str) -> None:
    finding = EXAMPLES[name](repaired=True)
    assert finding.holds and finding.held > 50 + finding.undecided


def test_the_identity_stands() -> None:
    finding = EXAMPLES["interaction_gram"]()
    assert finding.holds and finding.held > 50 and finding.undecided == 0


def test_the_manual(capsys: pytest.CaptureFixture[str]) -> None:
    """Which cases are drawn depends on the version of Hypothesis, and so do counts."""
    page = (DOCS / "propositions.md").read_text()
    (true, held), (false, refuted) = re.findall(
        r"```python\n(.*?)```\s*```text\n(.*?)```", page, re.S
    )
    names: dict[str, object] = {}
    exec(true, names)
    assert re.match(
        re.sub(r"\d+", r"\\d+", re.escape(held.splitlines()[0])), capsys.readouterr().out
    )
    exec(false, names)
    assert capsys.readouterr().out == refuted


def test_a_counterexample_can_be_pasted() -> None:
    def forgets_order(arch: Architecture, layer: Layer, x: np.ndarray) -> Check:
        x[:] = np.sort(x)[:, ::-1] + x  # a statement may change its arguments
        return equal(arch.gram(x), Architecture(arch.length, layer).gram(x))

    drawn = {"arch": strategies.architectures(), "layer": strategies.layers()}
    finding = search(forgets_order, x=strategies.signals(), **drawn)
    *lines, call = repr(finding).splitlines()
    names = {"forgets_order": forgets_order}
    exec("\n".join(lines), names)
    assert not finding and eval(call, names) == finding.check and finding.check.holds is False


def test_arrays_within_other_values_can_be_pasted() -> None:
    def statement(parts: list[object]) -> bool:
        parts.clear()
        return False

    parts = [(np.array([0.5, math.inf], np.float32),), {"g": np.tanh}, abs]
    names: dict[str, object] = {"statement": lambda parts: None}
    exec(search(statement, parts=parts).code, names)
    assert repr(names["parts"]) == repr(parts) and len(parts) == 3


def test_a_range_of_lengths_holds_for_the_whole_case() -> None:
    def agree(n: int, arch: Architecture, x: np.ndarray) -> bool:
        return n == arch.length == x.shape[1]

    n, others = strategies.lengths(7, 9), strategies.architectures()
    assert search(agree, n=n, arch=others, x=strategies.signals(), cases=10).holds
    with pytest.raises(ValueError, match="give it first"):
        search(agree, arch=others, n=n, x=strategies.signals())


def test_cases_are_counted_and_the_tightest_is_kept() -> None:
    def statement(k: int, limit: int) -> Check | None:
        assume(k > 1)
        return None if k > 6 else at_most(k, limit)

    finding = search(statement, k=integers(0, 9), limit=7)
    assert (finding.held, finding.undecided, finding.set_aside) == (5, 3, 2)
    assert finding.holds and finding.case == {"k": 6, "limit": 7}


def test_what_no_case_could_test_does_not_hold() -> None:
    cancelling = Architecture(1, ["pool=taps:1:-0.9999999999", "kernel=exp"])
    too_wide = Architecture(32, ["patch=9,kernel=exp"] * 2)
    for statement in [
        lambda k: assume(False),
        lambda k: None,
        lambda k: [],
        lambda k: [True, None],
        lambda k: equal(np.zeros(0), np.zeros(0)),
        lambda k: too_wide.inclusion(too_wide).first_in_second,
        lambda k: equal(cancelling.gram([k + 1]), 7),
    ]:
        finding = search(statement, k=integers(0, 2))
        assert finding.holds is None and not finding and "was not tested" in repr(finding)


def test_mistakes_are_not_counterexamples() -> None:
    with pytest.raises(ValueError, match="returned a float"):
        search(lambda k: k / 2, k=integers(0, 2))
    with pytest.raises(ValueError, match="unknown kernel") as caught:
        search(lambda n: Architecture(n, "kernel=exq"), n=strategies.lengths())
    assert "The case was:\nn = 1" in caught.value.__notes__
    with pytest.raises(TypeError, match="may be undecided"):
        search(lambda k: at_most(k, 1) and at_most(k, 2), k=integers(0, 2))
    with pytest.raises(ValueError, match="shapes"):
        equal(np.ones(3), np.ones((3, 1)))
    with pytest.raises(ValueError, match="not symmetric"):
        below(np.eye(2), [[1, 1], [0, 1]])


@pytest.mark.parametrize(
    ("check", "holds"),
    [
        (equal(0.1 + 0.2, 0.3), True),
        (equal(0.1 + 0.2 - 0.3, 0), None),
        (equal(1 + 1e-7, 1), False),
        (equal(10**9 + 1, 10**9), False),
        (equal([1e6, 1e-10], [1e6, 0]), True),
        (equal(2e-12, 1e-12), None),
        (equal(math.nan, 1), None),
        (equal(math.inf, math.inf), True),
        (at_most(math.nan, math.inf), None),
        (equal(quantity(49) / 49, 1), True),
        (equal(np.float32(0.1), 0.1), True),
        (below(np.eye(2, dtype=np.float32) / 10, np.eye(2) / 10), True),
        (at_most([1, 2, 3], 2), False),
        (at_most(math.inf, 1), False),
        (below(np.ones((2, 2)), 2 * np.eye(2)), True),
        (below(np.ones((2, 2)), 1.9 * np.eye(2)), False),
    ],
)
def test_rounding_refutes_nothing(check: Check, holds: bool | None) -> None:
    assert check.holds is holds


def test_a_bound_is_used_only_on_its_side() -> None:
    arch = Architecture(8, "patch=3,kernel=exp")
    lower = arch.norm("x(u)*x(u+1)", samples=10)
    upper = arch.norm(weights="1")
    assert (lower.relation, upper.relation) == ("at-least", "at-most")

    assert at_most(lower, lower.lower_bound / 2).holds is False
    assert at_most(lower, 1e9).holds is None
    assert at_most(lower.lower_bound / 2, lower).holds is True
    assert at_most(upper, upper.norm_squared * 2).holds is True
    assert at_most(upper, upper.norm_squared / 2).holds is None
    assert at_most(upper.norm_squared * 2, upper).holds is False
    assert equal(upper, upper).holds is None


def test_norms_and_ratios_keep_what_is_known_of_them() -> None:
    arch = Architecture(64, "patch=3")
    third, outside = arch.norm("x(0)"), arch.norm("x(0)*x(1)")
    assert equal(2 * quantity(third) + third, 1).holds is True
    assert equal(third, 0.3333).holds is False
    assert at_most(third, outside).holds is True and at_most(outside, 1e300).holds is False
    assert equal(arch.norm("0*x(0)"), 0).holds is True

    huge = arch.inclusion("patch=3,pool=gauss:9")
    assert huge.most_ratio is None
    assert at_most(quantity(huge, "most_ratio"), 1e300).holds is False
    assert at_most(quantity(huge, "most_ratio"), outside).holds is True
    assert equal(quantity(huge, "most_ratio"), quantity(huge, "most_ratio")).holds is None
    assert at_most(quantity(arch.inclusion("kernel=power:2"), "most_ratio"), 1).holds is None


def test_a_norm_that_was_asked_within_an_error_is_its_price() -> None:
    arch, f = Architecture(8, "patch=3,kernel=exp"), "x(u)*x(u+1) + 0.01*x(u)*x(u+3)"
    price = arch.norm(f, within=0.1)
    assert price.in_rkhs is False and equal(price, price.within[0]["high"]).holds is True
    assert at_most(arch.norm(f, within=0.001), 1e9).holds is False
    assert at_most(arch.norm(f, within=0.1, samples=64), 1e9).holds is None


def singular(layer: Layer) -> bool:
    A = operators.pool(6, layer.pool, layer.stride).toarray()
    return np.linalg.matrix_rank(A) < len(A)


@pytest.mark.parametrize(
    ("strategy", "awkward"),
    [
        (strategies.lengths(), lambda n: n == 5),
        (strategies.patches(), lambda patch: patch == (0, 2)),
        (strategies.filters(), lambda h: ":-" in h and h.count(":") == 2),
        (strategies.layers(6), singular),
        (strategies.layers(6), lambda layer: layer.stride == 3),
        (strategies.architectures(), lambda arch: "global" in arch.layers[0] and arch.layers[1:]),
        (strategies.signals(), lambda x: not x.any()),
        (strategies.functions(), lambda f: "cos" in f),
    ],
)
def test_awkward_cases_are_drawn(strategy: SearchStrategy, awkward: object) -> None:
    assert search(lambda case: not awkward(case), case=strategy, cases=300).holds is False


def test_restricted_strategies_keep_their_word() -> None:
    def statement(symmetric: str, averaging: str, f: str) -> list[Check]:
        S, A = operators.pool(7, symmetric).toarray(), operators.pool(7, averaging).toarray()
        norm = Architecture(4, "patch=3,kernel=exp").norm(f)
        moving = sum(row["share"] for row in norm.by_frequency if row["frequency"] > 0)
        return [equal(S, S.T), equal(A.sum(axis=1), 1), at_most(0, A), equal(1 + moving, 1)]

    filters = {name: strategies.filters(**{name: True}) for name in ("symmetric", "averaging")}
    finding = search(statement, f=strategies.functions(invariant=True), cases=40, **filters)
    assert finding.holds and finding.undecided == 0
