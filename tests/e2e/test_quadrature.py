"""On real signals, the digits of a quadrature are true, and weights stay exact."""

import math
import os
import random
import statistics

from support import Case

SCALE = int(os.environ.get("CKN_TEST_SCALE", "1"))
R = "norm(x(u..u+2))"
# The share of the unit sphere in so many dimensions where one coordinate is above c.
CAPS = {
    2: lambda c: math.acos(c) / math.pi,
    3: lambda c: (1 - c) / 2,
    4: lambda c: (math.acos(c) - c * math.sqrt(1 - c * c)) / math.pi,
}


class Quadrature(Case):
    def answer(self, layer: str, formula: str, length: int = 8) -> dict:
        return self.json(
            f"norm --length {length} --alphabet real --layer {layer} --function '{formula}'"
        )

    def holds(self, member: dict, exact: float, note: str = "") -> None:
        if member["norm_squared"] is None:
            self.assertEqual(member["digits"], 0)
            return
        error = abs(member["norm_squared"] / exact - 1)
        self.assertLess(error, 10.0 ** -member["digits"], f"{note}: {member}, {exact}")

    def test_weights_that_are_a_formula_stay_exact(self) -> None:
        layer, weight = "patch=3,kernel=exp,pool=gauss:3", "/(2+cos(2*pi*u/n))"
        member = self.answer(layer, f"{R}*exp(x(u)/{R}){weight}", 64)["up_to_degree"][0]
        self.assertAlmostEqual(member["norm_squared"], 17817.69, 2)
        self.assertGreaterEqual(member["digits"], 10)
        self.holds(member, math.sinh(1) ** 2 * self.answer(layer, R + weight, 64)["norm_squared"])

    def test_weights_that_cancel_do_not_magnify_rounding_into_digits(self) -> None:
        layer, g = "patch=3,kernel=exp,pool=gauss:2", f"{R}*exp(x(u)/{R})"
        exact = self.answer(layer, g, 16)["up_to_degree"][0]["norm_squared"]
        split = self.answer(layer, f"(u<5)*{g}+(u>=5)*{g}/3*3", 16)
        self.holds(split["up_to_degree"][0], exact)

    def test_a_jump_is_an_estimate_in_every_form(self) -> None:
        r = "norm(x(u..u+1))"
        line = "norm --length 8 --alphabet real --layer patch=2,kernel=exp "
        line += f"--function '{r}*(x(u)>0.3*{r})'"
        answer = self.json(line)
        self.assertEqual(answer["kind"], "estimate")
        self.assertGreaterEqual(answer["up_to_degree"][0]["digits"], 2)
        self.holds(answer["up_to_degree"][0], 5.116173)
        self.assertIn("about", self.cknlab(f"{line} -o rows.csv").stdout.splitlines()[0])
        self.assertRegex(
            (self.folder / "rows.csv").read_text(), r"^0,.*,estimate; errors .* sphere\n"
        )

    def test_jumps_have_the_digits_of_their_exact_integrals(self) -> None:
        draw = random.Random(1)
        digits = []
        for _ in range(30 * SCALE):
            k = draw.choice([2, 2, 3, 4])
            layer, r = f"patch={k},kernel=exp", f"norm(x(u..u+{k - 1}))"
            along = draw.choice(["x(u)", "x(u)", "(0.6*x(u)-0.8*x(u+1))"][: 3 if k == 2 else 2])
            low, high = sorted(draw.randint(-990, 990) / 1000 for _ in range(2))
            base, height = draw.choice([0, 1]), draw.choice([1, 1e-3, 1e-7])
            formula = f"{r}*({base}+{height}*({along}>{low}*{r})-{height / 2}*({along}>{high}*{r}))"
            mean = base + height * (CAPS[k](low) - CAPS[k](high) / 2)
            exact = mean**2 * self.answer(layer, r)["norm_squared"]
            answer = self.answer(layer, formula)
            if answer["route"] == "sampling":  # no degree has a digit
                digits.append(0)
                continue

            members = answer["up_to_degree"]
            self.holds(members[0], exact, formula)
            digits.append(members[0]["digits"])

            if k == 2 and along == "x(u)":
                slope = 2 * height * (math.sqrt(1 - low**2) - math.sqrt(1 - high**2) / 2) / math.pi
                exact += slope**2 * self.answer(layer, "x(u)")["norm_squared"]
                self.holds(members[1], exact, formula)
        self.assertGreaterEqual(statistics.median(digits), 2)
