"""Predicted learning curves against many real fits, on random questions. CI runs this."""

import os
import random

from support import Case

SCALE = int(os.environ.get("CKN_TEST_SCALE", "1"))
ALPHABETS = ["-1,1", "-1,1", "0,1", "-1,0,1", "-3,-1,1,3", "0,1,10", "normal:3", "normal:4"]
KERNELS = ["exp", "exp:0.3", "relu", "relu --ntk", "poly:2", "poly:3", "power:2", "linear"]
POOLS = ["dirac", "dirac", "box:2", "gauss:1", "global", "box:2,stride=2"]
FUNCTIONS = [
    "x(u)",
    "x(u)*x(u+1)",
    "tanh(x(u)*x(u+1)+x(u+2))",
    "abs(x(u)-x(u+1)+0.5*x(u+2))",
    "max(x(u),x(u+1))",
    "x(0)*x(1)",
    "x(u)*x(u+1)*cos(2*pi*u/n)",
    "(x(0)>0)*(x(1)>0)*(x(2)>0)",
]


def random_question(draw: random.Random) -> str:
    return (
        f"learning-curve --length {draw.choice([4, 6, 8, 12, 16])} "
        f"--layer patch={draw.choice([2, 3])},pool={draw.choice(POOLS)},"
        f"kernel={draw.choice(KERNELS)} --alphabet {draw.choice(ALPHABETS)} "
        f"--function '{draw.choice(FUNCTIONS)}' --lambda {draw.choice([1e-3, 1e-6, 1e-6, 1e-9])} "
        f"--noise {draw.choice([0, 0, 0, 0.3])} --examples 2,4,8,16,32,64"
    )


def agree(predicted: float, measured: float) -> bool:
    return predicted / 3 <= measured <= 3 * predicted


class Predictions(Case):
    def test_a_printed_prediction_is_within_a_factor_3_of_twenty_other_fits(self) -> None:
        """The few that are not must come from rare fits that outweigh all others: many more fits
        agree with the prediction, or their mean too hangs on a few."""
        draw = random.Random(1)
        printed = withheld = missed = 0
        for _ in range(40 * SCALE):
            line = random_question(draw)
            fits = self.json(f"{line} --measure 20 --seed 2")
            for point, predicted in enumerate(self.json(line)["predicted"]):
                withheld += predicted is None
                printed += predicted is not None
                if predicted is None or agree(predicted, fits["measured"][point]):
                    continue

                missed += 1
                many = self.json(f"{line} --measure 400 --seed 3")
                mean, error = many["measured"][point], many["measured_error"][point]
                self.assertTrue(agree(predicted, mean) or error > mean / 4, line)

        self.assertGreater(printed, 4 * withheld)
        self.assertLess(missed, 0.02 * printed)
