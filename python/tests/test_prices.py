"""The price of an error, on an alphabet and on real signals."""

from pathlib import Path

import numpy as np
import pytest

from cknlab import Architecture, Local


def test_within_gives_that_price_alone() -> None:
    (price,) = Architecture(8, ["patch=1"]).norm("x(u)", within=0.25).within
    assert price["low"] == price["high"] == pytest.approx(8 * 0.75**2)


@pytest.mark.parametrize("error", [0, 1, 10, float("nan"), "1%"])
def test_within_must_be_a_share(error: float) -> None:
    with pytest.raises(ValueError, match="between 0 and 1"):
        Architecture(8, ["patch=1"]).norm("x(u)", within=error)


def test_a_callable_gets_the_bound_of_its_formula() -> None:
    arch = Architecture(6, ["patch=2,kernel=poly:3", "patch=3,kernel=power:2,pool=gauss:0.7"])
    weights = 1 + np.cos(2 * np.pi * np.arange(6) / 6)
    norm = arch.norm(Local([0, 2], np.multiply, weights), alphabet="real")
    formula = arch.norm("(1+cos(2*pi*u/n))*x(u)*x(u+2)", alphabet="real")
    assert (norm.route, norm.in_rkhs) == ("features", None)
    assert norm.upper_bound == pytest.approx(formula.upper_bound)
    assert norm.lower_bound <= formula.up_to_degree[-1]["norm_squared"] * (1 + 1e-9)


def test_a_figure_has_the_price_and_the_map(tmp_path: Path) -> None:
    arch = Architecture(8, ["patch=2,kernel=exp,pool=gauss:1", "patch=2,kernel=power:2"])
    arch.norm("x(u)*x(u+2)").plot(tmp_path / "f.svg")
    picture = (tmp_path / "f.svg").read_text()
    assert "allowed relative error" in picture
    assert "first position u" in picture


def test_three_layers_respond_with_two_maps() -> None:
    arch = Architecture(8, ["pool=dirac"] * 3)
    maps = arch.nested_response([0, 0, 1, 2, 0, 3], [5]).responses
    assert np.argwhere(maps).tolist() == [[0, 0, 5, 4], [0, 1, 3, 0]]
