"""Python, the command and the reference files agree."""

import json
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import cknlab
from cknlab.sklearn import CKNClassifier, CKNRegressor

DATA = Path(__file__).resolve().parents[2] / "tests" / "data"
KERNELS, NORMS, LOCAL, PRECISE, PRODUCTS, INVARIANCE = (
    json.loads((DATA / f"{name}.json").read_text())
    for name in ("kernels", "norms", "local", "precise", "products", "invariance")
)
SLOWEST = 2  # the last local norms, which take a minute together
TEN_DIGITS = 1e-9  # of local.json
Command = Callable[..., dict]


def sampled(cases: list[dict]) -> list:
    """All cases. Every third one is for the quick run."""
    return [
        pytest.param(case, id=str(i), marks=pytest.mark.slow if i % 3 else [])
        for i, case in enumerate(cases)
    ]


@pytest.fixture
def peer(command: Command, request: pytest.FixtureRequest) -> Command | None:
    """The command, for the quick cases. tests/e2e runs it on all, against the same references."""
    return None if request.node.get_closest_marker("slow") else command


def without_remedy(document: dict) -> dict:
    """Each front end spells a remedy in its own way, in brackets at the end."""
    reason = document["reason"]
    return {**document, "reason": reason and reason.split(" (")[0]}


def norm_of_both(case: dict, command: Command | None, **more: int) -> cknlab.results.Norm:
    asked = {key: case[key] for key in ("weights", "function", "alphabet") if key in case} | more
    norm = cknlab.Architecture(case["length"], case["layers"]).norm(**asked)
    if isinstance(asked.get("alphabet"), list):
        asked["alphabet"] = ",".join(map(str, asked["alphabet"]))

    if command:
        printed = command("norm", length=case["length"], layer=case["layers"], **asked)
        assert without_remedy(norm.to_dict()) == without_remedy(printed)
    assert norm.in_rkhs is case["in_rkhs"]
    return norm


@pytest.mark.parametrize("case", KERNELS, ids=lambda case: case["name"])
def test_kernels(case: dict, command: Command) -> None:
    x = np.array(case["signals"])
    gram = cknlab.Architecture(x.shape[1], case["layers"]).gram(x, ntk=case["ntk"])
    tolerance = 1e-8 if case["ntk"] else 1e-12
    assert_allclose(gram, case["gram"], rtol=0, atol=tolerance * gram.max())

    np.save("x.npy", x)
    assert_array_equal(
        gram, command("gram", "x.npy", layer=case["layers"], ntk=case["ntk"])["gram"]
    )


@pytest.mark.parametrize("case", NORMS)
def test_norms(case: dict, command: Command) -> None:
    norm = norm_of_both(case, command)
    assert norm.distance == pytest.approx(case["distance"], abs=1e-8)
    if case["in_rkhs"]:
        assert norm.norm_squared == pytest.approx(case["norm_squared"], rel=1e-8)


def check_local_norm(case: dict, command: Command | None) -> None:
    norm = norm_of_both(case, command)
    if norm.digits == 0:  # past the budget
        norm = norm_of_both(case, command, digits=10)
    assert norm.nearest_norm_squared == pytest.approx(case["nearest_norm_squared"], rel=TEN_DIGITS)
    assert norm.distance == pytest.approx(case["distance"], abs=TEN_DIGITS)


@pytest.mark.parametrize("case", sampled(LOCAL["norms"][:-SLOWEST]))
def test_local_norms(case: dict, peer: Command | None) -> None:
    check_local_norm(case, peer)


@pytest.mark.slow
@pytest.mark.slowest
@pytest.mark.parametrize("case", LOCAL["norms"][-SLOWEST:])
def test_slowest_local_norms(case: dict, peer: Command | None) -> None:
    check_local_norm(case, peer)


@pytest.mark.parametrize("case", sampled(LOCAL["curves"]))
def test_spectra_and_curves(case: dict, peer: Command | None) -> None:
    arch = cknlab.Architecture(case["length"], case["layers"])
    asked = {key: case[key] for key in ("function", "alphabet")}
    options = {"length": case["length"], "layer": case["layers"], **asked}

    spectrum = arch.spectrum(**asked)
    assert not peer or spectrum.to_dict() == peer("spectrum", "kernel", **options)
    assert len(spectrum.eigenvalues) == case["rank"]
    assert_allclose(spectrum.eigenvalues[: len(case["largest"])], case["largest"], rtol=TEN_DIGITS)

    curve = arch.learning_curve(**asked, examples=case["examples"], ridge=case["lambda"])
    options |= {"examples": ",".join(map(str, case["examples"])), "lambda": case["lambda"]}
    assert not peer or curve.to_dict() == peer("learning-curve", **options)
    printed = ~np.isnan(curve.predicted)
    assert printed.all() or (printed[0] and "normal" in case["alphabet"])
    assert_allclose(curve.predicted[printed], np.array(case["predicted"])[printed], rtol=TEN_DIGITS)


@pytest.mark.parametrize("case", sampled(PRECISE))
def test_precise_norms(case: dict, peer: Command | None) -> None:
    """To 30 digits, or to the last one of a reference that has fewer."""
    expected = Decimal(case["nearest_norm_squared"])
    tolerance = max(expected.scaleb(-30), Decimal("0.5").scaleb(expected.as_tuple().exponent))
    norm = norm_of_both(case, peer, digits=30)
    assert abs(Decimal(norm.nearest_norm_squared_text) - expected) <= tolerance


def test_the_kernel_of_proposition_2() -> None:
    case = PRODUCTS[0]
    arch = cknlab.Architecture(case["length"], case["layers"])
    for expected in case["norms"]:
        norm = arch.norm(expected["function"])
        assert (norm.route, norm.in_rkhs) == ("products", expected["in_rkhs"])
        assert_allclose(norm.nearest_norm_squared, expected["nearest_norm_squared"], TEN_DIGITS)


@pytest.mark.parametrize("case", sampled(INVARIANCE))
def test_warping_and_the_best_filter(case: dict) -> None:
    arch = cknlab.Architecture(case["length"], case["layers"])
    if "warp" not in case:
        best = arch.norm(case["function"], best_pool=True)
        assert_allclose(best.best_complexity, case["best_complexity"], TEN_DIGITS)
        return

    assert_allclose(arch.spectrum(warp=case["warp"]).trace, case["trace"], TEN_DIGITS)
    if "function" not in case:
        return

    norm = arch.norm(case["function"], warp=case["warp"])
    assert_allclose(norm.norm_squared, case["norm_squared"], TEN_DIGITS)
    curve = arch.learning_curve(case["function"], [8], warp=case["warp"])
    assert_allclose(curve.trace, case["trace"], TEN_DIGITS)


@pytest.mark.parametrize("name", ["exact", "nystrom"])
def test_released_model_files(name: str, command: Command) -> None:
    path, signals = DATA / f"format1-{name}.ckn", DATA / "format1-input.csv"
    printed = command("predict", str(path), str(signals))
    estimator = (CKNClassifier if "scores" in printed else CKNRegressor).load(path)

    x = np.loadtxt(signals, delimiter=",", ndmin=2)[:, -estimator.n_features_in_ :]
    assert_array_equal(estimator.predict(x).astype(str), np.array(printed["predictions"], str))
