"""Norms, spectra and learning curves of local functions, at lengths too great to enumerate."""

import json
import shlex
from itertools import compress

import numpy as np

from support import ROOT, Case

REFERENCE = json.loads((ROOT / "tests" / "data" / "local.json").read_text())
SLOW = 2  # the last norms take a minute together, so check_local.py has them
ROUNDING = 1e-9  # the reference has ten significant digits


def architecture(case: dict) -> str:
    layers = " ".join(f"--layer {layer}" for layer in case["layers"])
    return f"--length {case['length']} {layers} --alphabet={case['alphabet']}"


def question(case: dict) -> str:
    return f"{architecture(case)} --function {shlex.quote(case['function'])}"


def curve_line(case: dict, examples: list[int]) -> str:
    sizes = ",".join(map(str, examples))
    return f"learning-curve {question(case)} --lambda {case['lambda']} --examples {sizes}"


class Compared(Case):
    def close(self, actual: float | list[float], expected: float | list[float]) -> None:
        np.testing.assert_allclose(actual, expected, rtol=ROUNDING)

    def check_norms(self, cases: list[dict]) -> None:
        self.assertTrue(cases)
        for case in cases:
            with self.subTest(question(case)):
                answer = self.json(f"norm {question(case)}")
                self.assertIs(answer["in_rkhs"], case["in_rkhs"])
                if answer["digits"] == 0:  # past the budget
                    answer = self.json(f"norm {question(case)} --digits 10")
                self.assertGreater(answer["digits"], 0)
                self.assertFalse(answer["zeroed_could_matter"])
                self.close(answer["nearest_norm_squared"], case["nearest_norm_squared"])
                self.assertAlmostEqual(answer["distance"], case["distance"], delta=ROUNDING)


class Local(Compared):
    def test_norms(self) -> None:
        self.check_norms(REFERENCE["norms"][:-SLOW])

    def test_spectra(self) -> None:
        self.assertTrue(REFERENCE["curves"])
        for case in REFERENCE["curves"]:
            with self.subTest(architecture(case)):
                spectrum = self.json(f"spectrum kernel {architecture(case)}")
                values = spectrum["eigenvalues"]
                self.assertTrue(spectrum["complete"])
                self.assertEqual(len(values), case["rank"])
                self.close([spectrum["trace"], sum(values)], case["trace"])
                self.close(values[: len(case["largest"])], case["largest"])
                self.assertGreaterEqual(spectrum["digits"][-1], 3)
                np.testing.assert_allclose(
                    values[-1], case["smallest"], rtol=ROUNDING + 10 ** -spectrum["digits"][-1]
                )

    def test_predicted_curves(self) -> None:
        for case in REFERENCE["curves"]:
            with self.subTest(question(case)):
                curve = self.json(curve_line(case, case["examples"]))
                self.close(curve["trace"], case["trace"])
                printed = [value is not None for value in curve["predicted"]]
                self.close(
                    list(compress(curve["predicted"], printed)),
                    list(compress(case["predicted"], printed)),
                )
                self.assertTrue(all(printed) or (printed[0] and "normal" in case["alphabet"]))

    def test_measured_curves_follow_the_prediction(self) -> None:
        """The prediction is within 15% of the mean of 12 fits, except near the kernel's rank."""
        for case in REFERENCE["curves"][0], REFERENCE["curves"][2]:
            with self.subTest(question(case)):
                curve = self.json(curve_line(case, [8, 16, 32, 64, 128]) + " --measure 12")
                np.testing.assert_allclose(curve["predicted"], curve["measured"], rtol=0.15)
