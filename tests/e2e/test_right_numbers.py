"""Formulas that could be misread, and spectra whose digits are easily lost."""

import math
import os
import random
import re

import numpy as np

from support import Case

SCALE = int(os.environ.get("CKN_TEST_SCALE", "1"))
E = "--layer patch=3,kernel=exp"
R = "norm(x(u..u+2))"
RELU_TWICE = "--length 4 --ntk " + 2 * "--layer patch=0:1,kernel=relu,stride=2 "


class Summands(Case):
    def spellings(self, formula: str) -> list[float]:
        """The squared norms of the two formulas that its refusal offers."""
        line = f"norm --length 32 {E} --function"
        message = self.cknlab(f"{line} '{formula}'", 2).stderr
        offered = re.search("once write (.*), and to count it 32 times write (.*)", message)
        self.assertTrue(offered, message)
        return [self.json(f"{line} '{text}'")["norm_squared"] for text in offered.groups()]

    def test_one_without_u_is_refused_with_both_spellings(self) -> None:
        once, always = self.spellings("x(u)*x(u+1)+x(0)")
        self.assertEqual([round(once, 1), round(always, 1)], [52.7, 858.5])

    def test_it_is_found_under_factors_signs_and_loops(self) -> None:
        plain = self.spellings("x(u)*x(u+1)+x(0)")
        for formula in [
            "-(-x(0)-x(u)*x(u+1))",
            "2*mean(x(u)*x(u+1),x(0))",
            "sum(x(u)*x(u+1)+x(j) for j in 0..0)",
            "n>1 ? (3*x(u)*x(u+1)+3*x(0))/3 : 0",
        ]:
            for value, expected in zip(self.spellings(formula), plain, strict=True):
                self.assertAlmostEqual(value, expected, 8, formula)

    def test_a_term_that_has_u_may_read_a_fixed_sample(self) -> None:
        for formula in "tanh(x(u)-x(0))", "cos(u)*(x(u)+x(0))", "x(u)*x(0)+1":
            answer = self.json(f"norm --length 4 {E} --function '{formula}'")
            self.assertEqual(answer["formula"], f"sum({formula} for u)")


class Forms(Case):
    line = f"norm --length 8 --alphabet real {E} --function"

    def test_a_tiny_exponent_is_not_0(self) -> None:
        for factor in [
            f"2^(1e10*({R}^1e-10-1))",
            f"2^(1e20*({R}^1e-20-1))",
            f"{R}^1e-10",
            f"{R}^1e-30",
            f"exp({R}^1e-10)",
            f"(1+{R}^1e-10-{R}^2e-10)",
        ]:
            self.assertIs(self.json(f"{self.line} 'x(u)*{factor}'")["in_rkhs"], False, factor)

    def test_the_power_0_keeps_what_is_undefined(self) -> None:
        for factor in "sqrt(x(u+1))^0", "log(x(u+1))^0", "sqrt(x(u+1))^(x(u)-x(u))":
            self.refused(f"{self.line} 'x(u)*{factor}'", "not finite")
        self.refused(f"{self.line} 'x(u)+0*sqrt(x(u))'", "not finite")
        plain = self.json(f"{self.line} 'x(u)'")["norm_squared"]
        self.assertEqual(self.json(f"{self.line} 'x(u)*x(u+1)^0'")["norm_squared"], plain)


class Spectra(Case):
    def test_multiplicities_are_exact(self) -> None:
        for d in 1, 2, 3, 17, 256:
            line = f"spectrum patch {E} --dimension {d} --degrees 40"
            rows = self.json(line)["spectra"][0]["values"]
            shown = [row.split()[-1] for row in self.cknlab(line).stdout.splitlines()[1:]]
            self.assertEqual(len(rows), 41)
            for k, (row, text) in enumerate(zip(rows, shown, strict=True)):
                exact = math.comb(k + d - 1, k) - (math.comb(k + d - 3, k - 2) if k > 1 else 0)
                self.assertLessEqual(abs(int(row["multiplicity"]) - exact), exact >> 52)
                self.assertAlmostEqual(float(text), exact, delta=exact * 1e-14 * (exact > 1e15))

    def test_the_tangent_kernel_keeps_its_digits(self) -> None:
        spectrum = self.json(f"spectrum kernel {RELU_TWICE} --alphabet normal:6")
        self.assertAlmostEqual(spectrum["trace"], 12, 10)
        self.assertAlmostEqual(spectrum["eigenvalues"][0], 3.7522710, 7)
        self.assertGreaterEqual(spectrum["digits"][0], 8)

    def test_the_digits_of_a_tangent_spectrum_are_those_of_balls(self) -> None:
        draw = random.Random(1)
        for _ in range(12 * SCALE):
            letters = draw.choice(["-1,1", "1,2", "0.1,0.3,-0.7", "normal:3", "1,1.0000001,-3"])
            pools = draw.choice(["dirac", "box:2", "taps:1:-1", "taps:1:1e-9"]), "stride=2"
            line = f"spectrum kernel --length 4 --ntk --alphabet {letters} "
            line += f"--layer patch={draw.choice([1, 2])},kernel=relu,pool={','.join(pools)} "
            line += draw.choice(["", "--layer patch=0:1,kernel=relu,stride=2"])
            quick, exact = self.json(line), self.json(f"{line} --digits 14")
            self.assertAlmostEqual(quick["trace"] / exact["trace"], 1, 8, line)
            for i, digits in enumerate(quick["digits"]):
                ratio = quick["eigenvalues"][i] / exact["eigenvalues"][i]
                self.assertLess(abs(ratio - 1), 10 ** -min(digits, 13), line)

    def test_a_gram_spectrum_of_the_ntk_shows_only_digits_that_it_has(self) -> None:
        # For two unit patches at the angle a, the NTK is 2 and (sin a + 2 (pi - a) cos a) / pi, so
        # the smaller eigenvalue is a / pi + a^2, up to the third order.
        line = "spectrum gram x.npy --layer patch=2,kernel=relu,stride=2 --ntk"
        for angle, resolved in [(1e-4, True), (1e-5, True), (3e-7, False), (1e-7, False)]:
            turns = np.array([1, 1 + angle])
            np.save(self.folder / "x.npy", np.stack([np.cos(turns), np.sin(turns)], axis=1))
            truth = angle / math.pi + angle**2
            answer = self.json(line)
            self.assertLess(abs(answer["eigenvalues"][1] - truth), answer["rounding_level"])

            sampled = self.json(line.replace("gram", "kernel --signals"))
            self.assertEqual(sampled["resolved"], 1 + resolved)

            _, shown, *caveat = self.cknlab(line).stdout.splitlines()[2].split()
            self.assertEqual(caveat, [] if resolved else ["(rounding)"])
            if resolved:
                digits = len(shown.split("e")[0].replace(".", ""))
                self.assertEqual(shown, f"{truth:.{digits}g}")
