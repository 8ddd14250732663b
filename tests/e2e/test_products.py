"""Proposition 2's own kernel, its cubic extension and Proposition 3, from the command line."""

import json
import shlex

import numpy as np

from support import COMMAND, ROOT, Case

REFERENCE = json.loads((ROOT / "tests" / "data" / "products.json").read_text())
PAPER = "--layer patch=3,kernel=exp,pool=gauss:1 --layer patch=3,kernel=power:2,pool=gauss:2"


def architecture(case: dict) -> str:
    layers = " ".join(f"--layer {layer}" for layer in case["layers"])
    return f"--length {case['length']} {layers} --alphabet={case['alphabet']}"


class Reference(Case):
    def test_norms(self) -> None:
        for case in REFERENCE:
            for norm in case["norms"]:
                line = f"norm {architecture(case)} --function {shlex.quote(norm['function'])}"
                with self.subTest(line):
                    answer = self.json(line)
                    self.assertEqual(answer["route"], "products")
                    self.assertIs(answer["in_rkhs"], norm["in_rkhs"])
                    self.assertGreaterEqual(answer["digits"], 6)
                    self.assertAlmostEqual(answer["distance"], norm["distance"], delta=1e-9)
                    np.testing.assert_allclose(
                        [answer["nearest_norm_squared"], answer["nearest_complexity"]],
                        norm["nearest_norm_squared"] * np.array([1, case["trace"]]),
                        rtol=1e-8,
                    )

    def test_spectra_and_learning_curves(self) -> None:
        for case in REFERENCE:
            with self.subTest(architecture(case)):
                spectrum = self.json(f"spectrum kernel {architecture(case)}")
                largest = spectrum["eigenvalues"][: len(case["largest"])]
                np.testing.assert_allclose(spectrum["trace"], case["trace"], rtol=1e-8)
                np.testing.assert_allclose(largest, case["largest"], rtol=1e-8)

                curve = case["curve"]
                sizes = ",".join(map(str, curve["examples"]))
                predicted = self.json(
                    f"learning-curve {architecture(case)} --lambda {curve['lambda']} "
                    f"--examples {sizes} --function {shlex.quote(curve['function'])}"
                )["predicted"]
                np.testing.assert_allclose(predicted, curve["predicted"], rtol=1e-8)


class Answers(Case):
    def test_a_function_just_outside_gets_the_cost_of_coming_near(self) -> None:
        for question in [
            f"--length 32 {PAPER} --function 'x(u)*x(u+3)'",
            "--length 16 --layer patch=2,kernel=exp --function 'x(u)+x(u)*x(u+5)/2000'",
        ]:
            answer = self.json(f"norm {question}")
            self.assertEqual([row["error"] for row in answer["within"]], [0.1, 0.01, 0.001])
            self.assertIn("within 1%", self.cknlab(f"norm {question}").stdout)

            curve = self.json(f"norm {question} --curve")["curve"][::-1]
            errors = [row["error"] for row in curve]
            for row in answer["within"]:
                above = np.searchsorted(errors, row["error"])
                self.assertLess(curve[above]["norm_squared"], row["norm_squared"])
                self.assertLess(row["norm_squared"], curve[above - 1]["norm_squared"])

        # Σ x[u] has one eigenvalue, so the ridge solution is f scaled by 1 − error.
        along = np.sqrt(0.1**2 - answer["distance"] ** 2) / np.sqrt(1 - answer["distance"] ** 2)
        expected = answer["nearest_norm_squared"] * (1 - along) ** 2
        self.assertAlmostEqual(answer["within"][0]["norm_squared"] / expected, 1, 8)

        far = self.json(f"norm --length 32 {PAPER} --function 'x(u)*x(u+9)'")
        self.assertEqual(far["within"], [])

    def test_shares_that_cancel_are_not_shown(self) -> None:
        arch = "--length 16 --layer patch=3,kernel=relu --alphabet normal:5"
        line = f"norm {arch} --function 'tanh(x(u)*x(u+1)+x(u+2))'"
        answer, text = self.json(line), self.cknlab(line).stdout
        largest = max(abs(row["share"]) for row in answer["by_degree"] + answer["by_span"])
        self.assertEqual((largest > 1.05, answer["terms_cancel"]), (True, True))
        self.assertIn("cancel", text)
        self.assertNotIn("by degree", text)

    def test_digits_agree_and_the_length_hardly_matters(self) -> None:
        short = self.json(f"norm --length 32 {PAPER} --function 'x(u)*x(u+3)' --digits 25")
        self.assertEqual((short["route"], short["certified"]), ("products", True))
        self.assertTrue(short["nearest_norm_squared_text"].startswith("177898.424"))

        cut = PAPER.replace("gauss:1", "gauss:1:1")
        costs = [
            self.json(f"norm --length {n} {cut} --function 'x(u)*x(u+3)'")["nearest_norm_squared"]
            / n
            for n in (100, 65536)
        ]
        self.assertAlmostEqual(costs[0] / costs[1], 1, 7)

    def test_weights_past_the_limit_are_refused_with_their_size(self) -> None:
        line = "--length 2048 --layer pool=box:3 --layer patch=2048,kernel=power:2 --weights u==v"
        limit = ["bash", "-c", 'ulimit -v 8000000; exec "$@"', "-", str(COMMAND)]
        done = self.call([*limit, "norm", *line.split()], 2)
        self.assertRegex(done.stderr, r"needs 34.4 GB of memory and [\d.]+ GB are left")
