"""However a function is written, an answer is right or says that it is not."""

import json
import math
import os
import random
import shlex
import subprocess

from support import COMMAND, Case

SCALE = int(os.environ.get("CKN_TEST_SCALE", "1"))
E = "--length 8 --layer patch=3,kernel=exp"
TANH = "--function 'tanh(x(u)*x(u+1)+x(u+2))'"


class Domain(Case):
    def test_a_headline_says_where_it_holds(self) -> None:
        for line, start in [
            (f"norm {E} {TANH}", "On signals of −1 and 1: in the RKHS, with squared norm 4.47"),
            (f"norm {E} {TANH} --alphabet=-1,0.5,2", "On signals of −1, 0.5 and 2: not in"),
            ("norm --length 8 --layer pool=dirac --weights 1", "On real signals: in the RKHS"),
            (f"spectrum kernel {E} --alphabet normal:3", "On signals of the 3 Gauss–Hermite"),
            (f"learning-curve {E} {TANH}", "On signals of −1 and 1: "),
        ]:
            self.assertTrue(self.cknlab(line).stdout.startswith(start), line)

    def test_homogeneity_proves_a_function_outside_on_real_signals(self) -> None:
        quadratic = "--length 8 --layer pool=dirac --layer patch=3,kernel=power:2"
        long = "--length 65536 --layer patch=3,kernel=exp"
        for question, law in [
            (f"{E} {TANH}", "f(2x) = 2 f(x)"),
            (f"{long} {TANH}", "f(2x) = 2 f(x)"),
            (f"{E} --function 'x(u)+1e-30*x(u)^2'", "f(2x) = 2 f(x)"),
            (f"{quadratic} --function 'abs(x(u))'", "f(2x) = 4 f(x)"),
            (f"{quadratic} --function 'x(u)*x(u+1)'", None),
            (f"{long} --function 'relu(x(u)+0.1*x(u+1))'", None),
            (f"{E} --function 'x(x(0)+1)*0+x(1)'", None),  # undefined between the letters
        ]:
            answer = self.json(f"norm {question}")
            self.assertIs(answer["in_rkhs"], True, question)
            self.assertIs(answer["in_rkhs_on_real_signals"], False if law else None, question)
            expected = law and f"every member has {law}, and this one does not"
            self.assertEqual(answer["real_reason"], expected)

        far = self.json(f"norm {E} --function 'relu(x(u)+x(u+4))'")
        self.assertEqual((far["in_rkhs"], far["in_rkhs_on_real_signals"]), (False, False))

    def test_homogeneity_is_the_reason_where_it_is_one(self) -> None:
        for length in 4, 64:  # by enumeration and by the window
            arch = f"--length {length} --layer patch=4,kernel=exp"
            reason = self.json(f"norm {arch} {TANH} --alphabet=-2,-1,1,2")["reason"]
            self.assertIn("f(2x) = 2 f(x)", reason)
        self.assertIn("f(2x)", self.json(f"norm {E} --function 1 --alphabet 0,1")["reason"])

        odd = "--length 8 --layer patch=3,kernel=poly:3 --function 'abs(x(u))'"
        self.assertNotIn("f(2x)", self.json(f"norm {odd} --alphabet=-2,-1,1,2")["reason"])

    def test_a_table_names_its_alphabet_and_keeps_its_columns(self) -> None:
        table = self.cknlab(f"norm {E} {TANH} --sweep pool=dirac,box:3").stdout
        self.assertIn("On signals of −1 and 1", table)
        self.assertNotIn("≥", table)

    def test_a_non_member_has_no_complexity(self) -> None:
        answer = self.json(f"norm {E},pool=global --function 'x(0)'")
        self.assertEqual((answer["in_rkhs"], answer["complexity"]), (False, None))
        self.assertIsNone(answer["log10_complexity"])
        nearest = self.json(f"norm {E},pool=global --function 'x(u)/8'")
        self.assertAlmostEqual(answer["nearest_complexity"] / nearest["complexity"], 1, 10)


class Cases(Case):
    def test_the_energy_heeds_the_error_of_f(self) -> None:
        wide = "--length 32 --layer patch=11,kernel=exp,pool=global"
        for arch, large, energy in (E, "1e13+0.1", 0.08), (E, "1e20+1", 8), (wide, "1e20+1", 32):
            function = f"--function '({large})*x(u)-{large[:4]}*x(u)'"
            for command in "spectrum kernel", "learning-curve":
                answer = self.json(f"{command} {arch} {function}")
                self.assertAlmostEqual(answer["energy"] / energy, 1, 12)

    def test_measured_labels_do_not_cancel(self) -> None:
        line = f"learning-curve {E} --examples 8,16 --measure 2 --function"
        plain = self.json(f"{line} 'x(u)'")["measured"]
        for function in "(1e20+1)*x(u)-1e20*x(u)", "(1e90+1)*x(u)-1e90*x(u+1)":
            measured = self.json(f"{line} '{function}'")["measured"]
            self.assertAlmostEqual(measured[0] / plain[0], 1, 9)

    def test_an_energy_under_float64_is_refused(self) -> None:
        for command in "spectrum kernel", "learning-curve":
            for small in "1e-200", "1e-400":
                self.refused(f"{command} {E} --function '{small}*x(u)'", "underflows; scale it up")

    def test_a_decimal_that_underflows_is_refused(self) -> None:
        for given in [
            "--layer patch=2,kernel=series:1e-400:1",
            "--layer pool=taps:1:1e-400",
            "--layer pool=taps:1:1e-320",
            "--layer patch=2,kernel=exp --alphabet=1e-400,1",
        ]:
            question = f"--length 8 {given} --function '1+0*x(u)'"
            for command in "norm --digits 20", "spectrum kernel", "learning-curve":
                self.refused(f"{command} {question}", "too small for float64")
        self.json("norm --length 8 --layer patch=2,kernel=series:0e-400:1:1 --function 'x(u)'")

    def test_a_root_is_taken_only_inside_its_domain(self) -> None:
        line = "norm --length 8 --layer pool=gauss:1 --digits 10 --weights"
        for outside in "1+sqrt(cos(1e-20)-1)", "asin(2-cos(1e-20))", "acos(-1-sin(1e-50))":
            self.refused(f"{line} '{outside}'", "not finite")

        edge = self.json(f"{line} '1+sqrt(sin(1)^2+cos(1)^2-1)'")
        self.assertAlmostEqual(edge["norm_squared"], 8, 9)
        self.assertFalse(edge["certified"])
        self.assertTrue(self.json(f"{line} '1+sqrt(1-cos(1e-3))'")["certified"])

    def test_a_tiny_term_out_of_reach_is_found_under_a_stride(self) -> None:
        layers = "--length 16 --layer patch=2,kernel=exp,stride=2 --layer patch=2,kernel=exp"
        answer = self.json(f"norm {layers} --function 'x(u)+1e-18*x(u)*x(u+7)'")
        self.assertIs(answer["in_rkhs"], False)

    def test_a_float64_zero_is_no_proof(self) -> None:
        quadratic = "--length 8 --layer pool=dirac --layer kernel=power:2"
        for question in [
            f"{E} --function 'tanh(22*x(u)+x(u+1)*x(u+4))'",
            f"{E} --function 'tanh(200*x(u)+x(u+1)*x(u+4))'",
            f"{E} --function 'tanh(900*x(u)+x(u+1)*x(u+4))'",
            f"{E} --function 'x(u)+1e-400*x(u)*x(u+4)'",
            "--length 8 --layer pool=gauss:0.1 --layer kernel=power:2 --weights 'u==v'",
            f"{quadratic} --weights 'exp(-1000*dist(u,v))'",
            f"{quadratic} --weights '(u==v)+(u<v)*(1+1e-30)-(u>v)'",
        ]:
            answer = self.json(f"norm {question}")
            self.assertIs(answer["in_rkhs"], False, question)

        for question in f"{E} --function 'x(u)+0*x(u+4)*x(u)'", f"{quadratic} --weights 'u==v'":
            answer = self.json(f"norm {question}")
            self.assertEqual((answer["in_rkhs"], answer["within_rounding"]), (True, False))

    def test_a_nearest_member_is_not_rounded_to_nothing(self) -> None:
        arch = "norm --length 12 --layer pool=gauss:3,stride=3"
        answer = self.json(f"{arch} --weights '(-1)^u'")
        self.assertAlmostEqual(answer["nearest_norm_squared"] / 3.5653e-29, 1, 4)
        self.assertFalse(answer["nearest_within_rounding"])

        (self.folder / "signs.csv").write_text("1\n-1\n" * 6)
        given = self.json(f"{arch} --weights-file signs.csv")
        self.assertAlmostEqual(given["nearest_norm_squared"] / 3.5653e-29, 1, 4)

    def test_a_term_that_cancels_keeps_its_distance(self) -> None:
        function = "(1e20+1)*x(u)*x(u+12)-1e20*x(u)*x(u+12)"
        answer = self.json(f"norm --length 32 --layer patch=11,kernel=exp --function '{function}'")
        self.assertIs(answer["in_rkhs"], False)
        self.assertAlmostEqual(answer["distance"], 1, 12)


class Disguises(Case):
    """One function, written to cancel, to scale or to saturate."""

    def answer(self, line: str) -> dict | None:
        """None for a refusal that names a remedy."""
        words = [COMMAND, *shlex.split(line), "--json"]
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        if done.returncode == 2:
            self.assertRegex(done.stderr, "scale it|without large terms")
            return None
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def test_each_command_is_right_or_says_that_it_is_not(self) -> None:
        draw = random.Random(19)
        answered = 0
        for _ in range(20 * SCALE):
            layer = draw.choice(["kernel=exp", "kernel=relu,pool=box:3", "kernel=exp,stride=2"])
            arch = f"--length {draw.choice([8, 10, 20])} --layer patch=3,{layer}"
            g = draw.choice(["x(u)", "x(u)*x(u+1)", "x(u)*x(u+4)", "x(0)*x(2)-x(3)"])
            big, power = f"1e{draw.choice([8, 13, 17, 20, 60, 300])}", draw.randint(-220, 220)
            disguise, log10_scale = draw.choice(
                [
                    (f"({big}+1)*({g})-{big}*({g})", 0),
                    (f"({g})+{big}*x(u)-{big}*x(u+1)", 0),
                    (f"(({g})+{big})-{big}", 0),
                    (f"1e{power}*({g})", power),
                    (f"({g})*tanh(30*x(0)^2)/tanh(30)", 0),
                    (f"({g})*(1-tanh(25*x(0)^2))", math.log10(2 / (math.exp(50) + 1))),
                ]
            )
            if "u" not in g and "u" in disguise:  # a free u would sum g too
                log10_scale += math.log10(int(arch.split()[1]))

            with self.subTest(f"{arch} {disguise}"):
                answered += self.check(arch, g, disguise, log10_scale)
        self.assertGreater(answered, 45 * SCALE)

    def check(self, arch: str, g: str, disguise: str, log10_scale: float) -> int:
        """Returns the number of commands that gave a number."""

        def same(value: float, plain: float) -> None:
            gap = math.log10(value) - math.log10(plain) - 2 * log10_scale
            self.assertAlmostEqual(gap, 0, 7)

        answered = 0
        for command in "norm", "spectrum kernel", "learning-curve --examples 8 --measure 1":
            plain = self.json(f"{command} {arch} --function '{g}'")
            answer = self.answer(f"{command} {arch} --function '{disguise}'")
            if answer is None or (command == "norm" and answer["in_rkhs"] is None):
                continue

            answered += 1
            if command == "norm":
                self.assertIs(answer["in_rkhs"], plain["in_rkhs"])
                self.assertAlmostEqual(answer["distance"], plain["distance"], 7)
                if plain["in_rkhs"]:
                    gap = answer["log10_norm_squared"] - plain["log10_norm_squared"]
                    self.assertAlmostEqual(gap, 2 * log10_scale, min(answer["digits"], 9))
                continue

            same(answer["energy"], plain["energy"])
            for key in ("predicted", "measured") if "measured" in plain else ():
                self.assertEqual(answer[key][0] is None, plain[key][0] is None)
                if plain[key][0] is not None:  # a prediction may be withheld
                    same(answer[key][0], plain[key][0])
        return answered
