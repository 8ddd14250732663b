"""What no exact route fits gets an answer, which says in every form what kind it is."""

import math
import re

import numpy as np
from numpy.testing import assert_allclose

from support import Case

WIDE = "--length 14 --layer patch=14,stride=14,kernel=exp"
PAIRS = "--function 'x(u)*x(u+1)'"
SMALL = "--layer patch=3,kernel=exp,pool=box:2"
AT_LEAST, ESTIMATE = 128, 256


class Sampling(Case):
    def save(self, name: str, rows: np.ndarray) -> None:
        np.savetxt(self.folder / name, rows, delimiter=",", fmt="%.17g")

    def load(self, name: str) -> np.ndarray:
        return np.array(self.saved(name)[0])

    def gram(self, x: np.ndarray) -> np.ndarray:
        np.save(self.folder / "x.npy", x)
        self.cknlab(f"gram x.npy {SMALL} -o k.npy")
        return np.load(self.folder / "k.npy")

    def test_it_takes_over_and_says_why(self) -> None:
        answer = self.json(f"norm {WIDE} {PAIRS}")
        self.assertEqual((answer["route"], answer["kind"]), ("sampling", "lower-bound"))
        self.assertEqual((answer["in_rkhs"], answer["norm_squared"]), (None, None))
        self.assertIn("is too wide", answer["refusal"])
        self.assertEqual(answer["growth"][-1]["lower_bound"], answer["lower_bound"])

        # One patch: each of the 14 terms costs 1 over the kernel's Walsh coefficient of degree 2.
        flips = np.arange(15)
        odds = np.array([math.comb(14, k) for k in flips]) / 2**14
        pair = ((14 - 2 * flips) ** 2 - 14) / (14 * 13)
        exact = 14 / (odds * pair * 14 * np.exp(-2 * flips / 14 / 0.36)).sum()
        self.assertTrue(0.5 * exact < answer["lower_bound"] <= exact)

        whole = "--length 14 --layer patch=2,kernel=exp --function 'tanh(sum(x(u) for u))'"
        self.assertIn("is not local", self.json(f"learning-curve {whole} --examples 8")["refusal"])

    def test_the_bound_is_one_even_in_its_last_digit(self) -> None:
        line = "norm --length 6 --layer patch=1 --function '3*x(0)' --samples 40"
        self.assertIn(
            "f itself membership not decided; a lower bound from sampling: "
            "squared norm at least 8.99999 ",
            " ".join(self.cknlab(line).stdout.split()),
        )

    def test_an_open_verdict_leads_with_a_price(self) -> None:
        line = "norm --length 6 --layer patch=1 --function '3*x(0)'"
        headline = self.cknlab(f"{line} --samples 40").stdout.splitlines()[0]
        form = r"within 1% of f, squared norm about (\S+) to (\S+); no verdict on f itself$"
        found = re.search(form, headline)
        assert found, headline
        self.assertTrue(float(found[1]) <= 9 * 0.99**2 <= float(found[2]))
        self.assertNotIn("within", self.cknlab(line).stdout.splitlines()[0])

    def test_a_bound_that_rounding_stops_does_not_seem_to_settle(self) -> None:
        line = f"norm --length 8 {SMALL} --function 'x(0)*x(4)' --samples 300"
        self.assertIn("rounding holds the bound down", self.cknlab(line).stdout)

    def test_a_low_end_allows_for_the_errors_of_the_entries(self) -> None:
        line = "norm --length 4 --layer patch=0:2,kernel=relu,pool=gauss:2 --ntk --alphabet 0,1"
        line += " --layer patch=2,kernel=relu,pool=box:2,stride=4 --samples 16 --within 0.1"
        f = "x(u)*x(u+1)+0.3*(u==1)*x(u)+exp(sin(2*pi*u/n))*x(u)"
        self.assertLess(self.json(f"{line} --function {f}")["within"][0]["low"], 291791202)

    def test_homogeneity_decides_real_signals(self) -> None:
        line = f"norm --length 8 {SMALL} {SMALL} --alphabet real --samples 20 --function"
        self.assertIs(self.json(f"{line} 'x(u)*x(u+1)'")["in_rkhs"], False)
        self.assertIsNone(self.json(f"{line} 'abs(x(u))'")["in_rkhs"])

    def test_a_sweep_holds_cases_by_different_routes(self) -> None:
        line = f"--length 14 --layer patch={{k}},kernel=exp,stride=14 {PAIRS} --sweep k=3,14"
        text = self.cknlab(f"learning-curve {line} --examples 16 -o c.csv --plot c.svg").stdout
        rows = self.load("c.csv")
        self.assertEqual(np.isnan(rows[:, 2:]).tolist(), [[0, 0, 1, 1], [1, 1, 0, 0]])
        self.assertRegex(text, r"\n14 +16 +- +- +\d")

        small = f"--length 6 {SMALL} {PAIRS} --sweep N=8,64 --samples {{N}}"
        self.assertIn("≥ ", self.cknlab(f"norm {small} -o n.csv --plot n.svg").stdout)
        self.assertEqual(self.load("n.csv")[:, 2].tolist(), [AT_LEAST + ESTIMATE] * 2)
        self.assertIn("(at least)", (self.folder / "n.svg").read_text())

        self.assertIn("≈ ", self.cknlab(f"spectrum kernel {small} -o s.csv --plot s.svg").stdout)
        self.assertTrue((self.load("s.csv")[:, -1] >= ESTIMATE).all())
        self.assertIn("(estimate)", (self.folder / "s.svg").read_text())

    def test_given_signals_are_the_distribution(self) -> None:
        x = np.random.default_rng(1).normal(size=(30, 6))
        y = np.abs(x).sum(1)
        self.save("plain.csv", x)
        self.save("labelled.csv", np.column_stack([y, x]))
        gram = self.gram(x)

        for source in "plain.csv", "labelled.csv --length 6":
            spectrum = self.json(f"spectrum kernel {SMALL} --signals {source}")
            self.assertIs(spectrum["estimated"], True)
            assert_allclose(spectrum["eigenvalues"], np.linalg.eigvalsh(gram)[::-1] / 30, 1e-8)
            assert_allclose(spectrum["trace_error"], gram.diagonal().std(ddof=1) / 30**0.5)

        # The shifts of these signals are not among them, so they must not raise the bound.
        for source in "plain.csv --function 'abs(x(u))'", "labelled.csv":
            answer = self.json(f"norm {SMALL} --signals {source}")
            assert_allclose(answer["lower_bound"], y @ np.linalg.solve(gram, y), 1e-8)

    def test_a_labelled_file_has_a_learning_curve(self) -> None:
        x = np.random.default_rng(2).normal(size=(100, 4))
        self.save("values.csv", np.column_stack([x[:, 0] - 2 * x[:, 3], x]))
        curve = self.json("learning-curve --layer patch=1 --signals values.csv")
        self.assertEqual((curve["examples"], curve["tests"]), ([8, 16, 32, 64], 36))
        self.assertEqual(curve["predicted"], [None] * 4)
        self.assertLess(curve["measured"][-1], 1e-8)

        for classes in (x[:, 0] > 0, x[:, :3].argmax(1)):
            self.save("classes.csv", np.column_stack([classes, x]))
            curve = self.json("learning-curve --layer patch=1 --signals classes.csv --labels first")
            self.assertTrue(curve["misclassified"][0] > 0.15 > curve["misclassified"][-1] > 0)

        for line, words in [
            ("norm --signals classes.csv", "3 classes"),
            ("learning-curve --signals values.csv --examples 100", "none to test"),
            ("learning-curve --signals values.csv --labels none", "no labels"),
            ("norm --signals values.csv --alphabet real", "--alphabet has no meaning"),
            ("norm --signals values.csv --length 5 --labels first", "length 4, not 5"),
            ("norm --signals values.csv -o values.csv", "is an input"),
            ("norm --length 4 --function 'x(0)' --labels first", "without --signals"),
        ]:
            with self.subTest(line):
                self.refused(f"{line} --layer patch=1", words)

    def test_a_slow_experiment_is_listed_as_one(self) -> None:
        listed = self.json("reproduce --list")["experiments"]
        self.assertIn("five-kernels", [entry["name"] for entry in listed if entry["slow"]])
