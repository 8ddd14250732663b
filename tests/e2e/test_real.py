"""Norms on real signals, in each form that the command gives them."""

import csv

from support import Case

R = "norm(x(u..u+2))"
LAYER = "--layer patch=3,kernel=exp,pool=gauss:1"
REAL = f"norm --length 32 {LAYER} --alphabet real"
TANH = f"--function '{R}*tanh(x(u)/{R})'"


class RealSignals(Case):
    def rows(self, name: str) -> list[list[str]]:
        return list(csv.reader((self.folder / name).read_text().splitlines()))

    def test_an_expansion_that_ends(self) -> None:
        # Under relu, mu_0 = 3/8 and mu_2 = 3/128 on the sphere of R^3, and z_0^2 has the mean 1/3
        # and the variance 4/45. So each position costs 8/27 + 512/135.
        line = (
            f"norm --length 27 --layer patch=3,kernel=relu --alphabet real --function 'x[u]^2/{R}'"
        )
        answer = self.json(f"{line} --digits 40")
        self.assertEqual(answer["nearest_norm_squared_text"][:41], "110.4" + "0" * 36)
        self.assertEqual(
            [answer[key] for key in ("route", "in_rkhs", "certified", "trend")],
            ["harmonics", True, True, "ends"],
        )
        self.assertAlmostEqual(answer["up_to_degree"][0]["norm_squared"], 8)
        self.assertAlmostEqual(answer["up_to_degree"][0]["distance"], 2 / 3)
        self.assertAlmostEqual(answer["by_degree"][0]["share"], 8 / 110.4)
        self.assertIn("by degree     92.8% at degree 2, 7.25% at 0", self.cknlab(line).stdout)

    def test_any_other_has_no_verdict(self) -> None:
        answer = self.json(f"{REAL} {TANH} --curve --digits 20")
        for key in ("in_rkhs", "norm_squared", "nearest_norm_squared"):
            self.assertIsNone(answer[key])
        self.assertEqual([row["degree"] for row in answer["up_to_degree"][:3]], [0, 1, 2])
        self.assertEqual(answer["distance"], answer["up_to_degree"][-1]["distance"])
        within = {row["error"]: row["norm_squared"] for row in answer["curve"]}
        self.assertLess(within[0.01], answer["up_to_degree"][3]["norm_squared"])

        text = self.cknlab(f"{REAL} {TANH} -o degrees.csv").stdout
        lead = f"within 1% of f on the unit sphere, squared norm about {within[0.01]:.4g};"
        self.assertTrue(text.startswith(f"On real signals: {lead} no verdict on f itself\n"), text)
        self.assertRegex(text, "f itself +no verdict; up to degree")
        degree, log10_norm_squared, distance = map(float, self.rows("degrees.csv")[5][:3])
        self.assertEqual((degree, distance), (5, answer["up_to_degree"][5]["distance"]))
        self.assertAlmostEqual(10**log10_norm_squared, 23.94904098)

    def test_a_sweep_may_mix_all_kinds_of_answer(self) -> None:
        line = "norm --length 8 --layer patch={k},kernel=relu --alphabet real --sweep k=2,3,1"
        line += " --function 'x(u)*x(u+1)/norm(x(u..u+1))'"
        cases = self.json(f"{line} -o sweep.csv")
        self.assertEqual([case["in_rkhs"] for case in cases], [True, None, False])
        self.assertEqual([case["route"] for case in cases], ["harmonics", "harmonics", "sampling"])
        self.assertIn("reads 2 of the patch's 3 samples", cases[1]["reason"])
        self.assertEqual([row[6] for row in self.rows("sweep.csv")], ["2", "32", "nan"])

    def test_each_kind_of_answer_has_a_picture(self) -> None:
        for function, words in (
            (f"--function 'x(u)^2/{R}'", "degree of the harmonic"),
            (TANH, "highest degree of the member"),
            ("--function 'sqrt(abs(x(u)))'", "constant for a member"),
        ):
            self.cknlab(f"{REAL} {function} --plot picture.svg")
            self.assertIn(words, (self.folder / "picture.svg").read_text())

    def test_the_experiment_on_smoothness(self) -> None:
        rows = [line.split() for line in self.cknlab("reproduce smoothness").stdout.splitlines()]
        costs = {tuple(row[:3]): float(row[-1]) for row in rows if row[3:4] == ["0.02"]}
        self.assertEqual(len(costs), 16)
        self.assertTrue(all(0.7 < c < 1.1 for key, c in costs.items() if "softplus" in key))
        self.assertEqual([costs["relu", "ReLU", k] for k in "25"], [1.64, 65])
        self.assertEqual([costs["exp", "ReLU", k] for k in "25"], [1.1, 2000])
