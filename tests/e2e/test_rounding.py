"""Given numbers stand for all that round to them, and a formula's residual is never dismissed."""

import itertools
import math
import os
import random

import numpy as np

from support import ROOT, Case

SCALE = int(os.environ.get("CKN_TEST_SCALE", "1"))
INPUTS = ROOT / "tests" / "data" / "inputs"
E = "--layer patch=3,kernel=exp"
P2 = f"{E},pool=gauss:1 --layer patch=3,kernel=power:2,pool=gauss:2"
SMOOTH = 1 / (2 + np.cos(2 * np.pi * np.arange(64) / 64))
SMOOTH_NORM = "norm --length 64 --layer pool=gauss:2"


class GivenNumbers(Case):
    def test_six_decimals_and_float32_give_a_bound(self) -> None:
        np.save(self.folder / "single.npy", SMOOTH.astype(np.float32))
        true = self.json(f"{SMOOTH_NORM} --weights '1/(2+cos(2*pi*u/n))'")["norm_squared"]
        for path in INPUTS / "six-decimals.csv", "single.npy":
            line = f"{SMOOTH_NORM} --weights-file {path}"
            answer = self.json(line)
            self.assertEqual((answer["norm_squared"], answer["kind"]), (None, "lower-bound"))
            self.assertTrue(24.797 < answer["lower_bound"] <= true)
            self.assertIn("squared norm at least 24.798", self.cknlab(line).stdout)
            self.assertIn("--exact", self.cknlab(line).stdout)

    def test_decimals_can_be_meant_exactly(self) -> None:
        (self.folder / "tenths.csv").write_text("0.1,0.3,0.2,0.7,0.1,0.3,0.2,0.7\n")
        arch = "norm --length 8 --layer pool=gauss:3"
        formula = "0.1*(mod(u,4)==0)+0.3*(mod(u,4)==1)+0.2*(mod(u,4)==2)+0.7*(mod(u,4)==3)"
        true = self.json(f"{arch} --weights '{formula}' --digits 30")
        given = self.json(f"{arch} --weights-file tenths.csv --exact --digits 30")
        self.assertEqual(given["nearest_norm_squared_text"], true["nearest_norm_squared_text"])
        self.assertTrue(given["certified"])
        self.assertIsNone(self.json(f"{arch} --weights-file tenths.csv")["norm_squared"])

    def test_offsets_that_meet_keep_the_rounding_of_the_whole_table(self) -> None:
        (self.folder / "g.csv").write_text("0.00\n0.67\n-0.67\n0.00\n")
        line = "norm --length 3 --layer patch=2,kernel=relu --function-file g.csv --offsets 0,3"
        self.assertIsNone(self.json(line)["norm_squared"])

    def test_whole_numbers_are_exact(self) -> None:
        (self.folder / "ones.csv").write_text("1\n2\n" * 32)
        arch = "norm --length 64 --layer pool=gauss:3"
        given = self.json(f"{arch} --weights-file ones.csv")
        true = self.json(f"{arch} --weights '1+mod(u,2)'")
        self.assertEqual(given["relation"], "exact")
        self.assertAlmostEqual(given["log10_norm_squared"], true["log10_norm_squared"], 10)

    def check(self, given: dict, true: dict) -> int:
        """Returns 1 where the answer has a number for f's norm."""
        if given["in_rkhs"] is False:
            self.assertIs(true["in_rkhs"], False)
        if given["in_rkhs"] is True and true["in_rkhs"] is False:
            self.assertTrue(given["within_rounding"])
        if given["distance_relation"] == "at-most":
            self.assertGreaterEqual(given["distance"], true["distance"])

        if given["nearest_norm_squared"] is not None:
            gap = given["nearest_norm_squared"] / true["nearest_norm_squared"] - 1
            self.assertLess(abs(gap), 10.0 ** -given["digits"] + 10.0 ** -true["digits"])
            return 1
        if given.get("lower_bound") is not None and true["in_rkhs"]:
            self.assertLessEqual(given["lower_bound"], true["norm_squared"])
            return 1
        return 0

    def test_saved_weights_never_contradict_their_formula(self) -> None:
        draw = random.Random(27)
        numbers = 0
        for digits in [*range(2, 18)] * (3 * SCALE):
            n, a, k = draw.choice([6, 12, 16]), draw.choice([1.5, 2, 4]), draw.randint(1, 3)
            pool = draw.choice(
                ["dirac", "gauss:0.7", "gauss:2", "gauss:3", "box:2", "ckn:1,stride=2"]
            )
            layers, formula = f"--layer pool={pool}", f"1/({a}+cos(2*pi*{k}*u/n))"
            values = 1 / (a + np.cos(2 * np.pi * k * np.arange(n) / n))
            if draw.random() < 0.4:
                reach = draw.randint(1, 3)
                layers = f"--layer pool=dirac --layer patch=3,kernel=power:2,pool={pool}"
                formula += f"*(mod(v-u,n)=={reach})"
                values = np.roll(np.diag(values), reach, axis=1)
            style = draw.choice([f"%.{digits}f", f"%.{digits}g", f"%.{digits - 1}e"])
            np.savetxt(self.folder / "w.csv", values, style, ",")

            arch = f"norm --length {n} {layers}"
            with self.subTest(f"{arch} {formula} {style}"):
                given = self.json(f"{arch} --weights-file w.csv")
                numbers += self.check(given, self.json(f"{arch} --weights '{formula}'"))
        self.assertGreater(numbers, 30 * SCALE)

    def test_a_saved_table_never_contradicts_its_formula(self) -> None:
        words = itertools.product([-1, 1], repeat=3)
        table = [math.tanh(a * b + c / 3) for a, b, c in words]
        for length, digits in itertools.product([3, 16], [2, 5, 9]):
            arch = f"norm --length {length} {E},pool=gauss:1"
            np.savetxt(self.folder / "g.csv", table, f"%.{digits}f")
            given = self.json(f"{arch} --function-file g.csv --offsets 0,1,2")
            true = self.json(f"{arch} --function 'tanh(x(u)*x(u+1)+x(u+2)/3)'")
            self.assertEqual(self.check(given, true), 1)
            self.assertLessEqual(given["digits"], digits)


class Verdicts(Case):
    def test_a_tiny_residual_of_a_formula_is_a_miss(self) -> None:
        layers = "--layer 'patch=2,kernel=exp,pool=gauss:{s}' --layer patch=5,kernel=power:2"
        cases = self.json(f"norm --length 16 {layers} --function 'x(u)*x(u+2)' --sweep s=0.5,0.6")
        self.assertEqual([case["in_rkhs"] for case in cases], [False, False])
        self.assertAlmostEqual(cases[0]["distance"] / 2.2712e-15, 1, 4)

    def test_a_linear_function_needs_no_balls(self) -> None:
        """The linear part of relu is <z, z'> / 2, which each sample meets in 6 patches."""
        line = "norm --length 16 --layer patch=6,kernel=relu --alphabet -1,0,1 --function x(u)"
        answer = self.json(line)
        self.assertEqual((answer["in_rkhs"], answer["bits"]), (True, 53))
        self.assertAlmostEqual(answer["norm_squared"], 16 / 3)
        self.assertIs(self.json(line.replace("-1,0,1", "0,1,2"))["in_rkhs"], True)

        line = line.replace("patch=6", "patch=3")
        for letters in "-1,0,1", "0,1,2":
            for rest in "1e-20*x(u)*x(u+1)*x(u+2)", "1e-20":
                answer = self.json(f"{line.replace('-1,0,1', letters)}+{rest}")
                self.assertIs(answer["in_rkhs"], False, (letters, rest))

    def test_a_general_reason_includes_the_true_cause(self) -> None:
        """Here it is the kernel's division by the patch's norm."""
        line = "norm --layer patch=3,kernel=poly:2 --alphabet -1,0,1 --function x(u)^2 --length"
        for length in 3, 8:
            self.assertIn("a combination that the kernels", self.json(f"{line} {length}")["reason"])

    def test_signs_decide_for_more_letters(self) -> None:
        for options in "--length 32 --alphabet real", "--length 16 --alphabet=-1,0,1":
            answer = self.json(f"norm {P2} --function 'x(u)*x(u+3)' {options}")
            self.assertIs(answer["in_rkhs"], False)
            self.assertIsNone(answer["norm_squared"])

    def test_a_bound_says_that_the_ridge_holds_it_down(self) -> None:
        function = "--function 'x(u)*exp(0.01*cos(2*pi*u/n))' --samples 256"
        line = f"norm --length 8 {E},pool=gauss:3 {function}"
        self.assertTrue(self.json(line)["limited_by_rounding"])
        self.assertIn("the ridge against rounding holds the bound down", self.cknlab(line).stdout)
        self.assertFalse(self.json(f"norm --length 8 {E} {function}")["limited_by_rounding"])

    def test_labels_that_no_member_takes(self) -> None:
        (self.folder / "twice.csv").write_text("1,2,3,0.5\n2,1,5,1.5\n1,2,3,2.5\n")
        for path, cause in (INPUTS / "zero-signal.csv", "zero signal"), ("twice.csv", "1 and 3"):
            answer = self.json(
                f"norm --signals {path} --labels last --header no --task regression {E}"
            )
            self.assertIs(answer["in_rkhs"], False)
            self.assertIn(cause, answer["reason"])
