"""Warping and the best filter, against references and against the Gram matrix of all signals."""

import itertools
import json
import os
import random
import shlex

import numpy as np

from support import ROOT, Case

REFERENCE = json.loads((ROOT / "tests" / "data" / "invariance.json").read_text())
SCALE = int(os.environ.get("CKN_TEST_SCALE", "1"))
E = "--length 32 --layer patch=3,kernel=exp"
WAVE = "--function '(1+cos(6*pi*u/n))*x(u)*x(u+1)'"


def architecture(length: int, layers: list[str]) -> str:
    return f"--length {length} " + " ".join(f"--layer {layer}" for layer in layers)


def question(case: dict) -> str:
    function = f" --function {shlex.quote(case['function'])}" if "function" in case else ""
    return architecture(case["length"], case["layers"]) + function


def draw_layers(draw: random.Random, strides: tuple[int, ...]) -> list[str]:
    kernels = ["exp", draw.choice(["power:2", "exp:1", "linear"])]
    filters = ["dirac", "box:2", "taps:1:0.5", "taps:0.3:1:0.6"]
    return [
        f"patch=2,kernel={kernel},pool={draw.choice(filters)},stride={stride}"
        for kernel, stride in zip(kernels, strides, strict=False)
    ]


class Warping(Case):
    def test_references(self) -> None:
        cases = [case for case in REFERENCE if "warp" in case]
        self.assertEqual(len(cases), 5)
        for case in cases:
            line = f"{question(case)} --warp {case['warp']}"
            with self.subTest(line):
                spectrum = self.json(f"spectrum kernel {line}")
                np.testing.assert_allclose(spectrum["trace"], case["trace"], rtol=1e-8)
                np.testing.assert_allclose(spectrum["eigenvalues"][:6], case["largest"], rtol=1e-8)
                if "function" not in case:
                    continue

                answer, plain = self.json(f"norm {line}"), self.json(f"norm {question(case)}")
                np.testing.assert_allclose(
                    [answer[key] for key in ("norm_squared", "complexity", "plain_norm_squared")],
                    [
                        case["norm_squared"],
                        case["norm_squared"] * case["trace"],
                        plain["norm_squared"],
                    ],
                    rtol=1e-8,
                )
                parts = answer["plain_norm_squared"] + answer["warp_penalty"]
                self.assertAlmostEqual(parts / answer["norm_squared"], 1, 10)

    def test_it_is_the_gram_matrix_of_all_signals_under_invariance(self) -> None:
        draw = random.Random(22)
        signals = np.array(list(itertools.product([-1.0, 1.0], repeat=6)))
        np.save(self.folder / "all.npy", signals)
        x = signals.T
        functions = {
            "x(0)*x(1)-2*x(3)": x[0] * x[1] - 2 * x[3],
            "x(u)*x(u+1)": (x * np.roll(x, -1, 0)).sum(0),
            "tanh(x(0)+x(1)*x(2)+0.5)": np.tanh(x[0] + x[1] * x[2] + 0.5),
        }
        verdicts = set()
        for trial in range(14 * SCALE):
            layers = draw_layers(
                draw, draw.choice([(1,), (2,), (3,), (1, 2), (2, 1), (2, 3), (3, 1)])
            )
            arch, weight = architecture(6, layers), draw.choice([1, 30, 1000])
            formula, values = draw.choice(list(functions.items()))
            with self.subTest(f"{arch} {weight} {formula}"):
                options = " ".join(f"--layer {layer}" for layer in layers)
                self.cknlab(f"gram all.npy {options} --invariance shift:{weight / 64} -o K.npy")
                eigenvalues, vectors = np.linalg.eigh(np.load(self.folder / "K.npy") / 64)

                digits = " --digits 10" if trial % 3 == 0 else ""
                found = self.json(f"spectrum kernel {arch} --warp {weight}{digits}")["eigenvalues"]
                kept = slice(64 - len(found), None)
                np.testing.assert_allclose(found[::-1], eigenvalues[kept], rtol=1e-7, atol=1e-12)
                self.assertLess(abs(eigenvalues[: kept.start]).sum(), 1e-10 * found[0])

                answer = self.json(f"norm {arch} --warp {weight} --function '{formula}'{digits}")
                expected = ((vectors[:, kept].T @ values) ** 2 / 64 / eigenvalues[kept]).sum()
                np.testing.assert_allclose(answer["nearest_norm_squared"], expected, 1e-6, 1e-12)
                verdicts.add(answer["in_rkhs"])
        self.assertEqual(verdicts, {True, False})

    def test_measured_curves_follow_the_prediction(self) -> None:
        line = f"learning-curve {E} {WAVE} --lambda 1e-4 --examples 16,32"
        warped = self.json(f"{line} --warp 1000 --measure 8")
        np.testing.assert_allclose(warped["measured"], warped["predicted"], rtol=0.15)
        self.assertLess(warped["predicted"][1], 0.7 * self.json(line)["predicted"][1])

    def test_sweeps_and_curves(self) -> None:
        rows = self.json(f"norm {E} {WAVE} --warp {{W}} --sweep W=0,10,20")
        self.assertEqual(rows[0]["warp_penalty"], 0)
        self.assertAlmostEqual(rows[2]["warp_penalty"] / rows[1]["warp_penalty"], 2, 10)
        self.assertIn("warp penalty", self.cknlab(f"norm {E} {WAVE} --sweep warp=0,10").stdout)

        answer = self.json(f"norm {E} {WAVE} --warp 1000 --curve")
        self.assertAlmostEqual(answer["curve"][-1]["norm_squared"] / answer["norm_squared"], 1, 6)

    def test_a_price_beside_a_distance_from_balls(self) -> None:
        layers = ["kernel=relu,pool=ckn:2", "patch=0:1:3,kernel=poly:3,pool=gauss:1"]
        f = "x(u)*x(u+2)+1e-9*x(u)*x(u+1)*x(u+3)+1e-11*exp(sin(2*pi*u/n))*x(u)*x(u+3)"
        line = f"norm {architecture(6, layers)} --function {f} --warp 1e6 --within 0.9"
        (price,) = self.json(line)["within"]
        self.assertAlmostEqual(
            price["high"] / 0.4047024250408162, 1, delta=10.0 ** -price["digits"]
        )

    def test_the_complexity_has_the_digits_of_the_warped_trace(self) -> None:
        layers = [
            "patch=1:,kernel=exp:30,pool=gauss:0.3",
            "patch=2,kernel=poly:3,pool=box:3,stride=6",
        ]
        text = self.cknlab(
            f"norm {architecture(6, layers)} --function abs(x(u)) --warp 1e10"
        ).stdout
        self.assertRegex(text, r"complexity +(56|55\.9|55\.92|55\.9203)[ ,]")

    def test_eigenvalues_have_the_digits_of_the_weight(self) -> None:
        layers = ["patch=2,kernel=exp,pool=gauss:2.5", "patch=2,kernel=exp,pool=taps:1:-1"]
        found = self.json(f"spectrum kernel {architecture(4, layers)} --warp 100")
        ratio = found["eigenvalues"][0] / 3.088504873824747e-08
        self.assertAlmostEqual(ratio, 1, delta=10.0 ** -found["digits"][0])

    def test_refusals(self) -> None:
        for command in "norm", "spectrum kernel", "learning-curve":
            self.refused(f"{command} {E} {WAVE} --invariance shift:1", "--warp W")
            self.refused(f"{command} {E} {WAVE} --warp -1", "--warp")
            self.refused(f"{command} {E} {WAVE} --warp 1 --samples 50", "exact routes")
            self.refused(f"{command} {E} {WAVE} --warp 1 --alphabet real", "finite alphabet")
        self.refused(f"norm {E} --weights 1 --warp 1", "--function")
        wide = "--length 32 --layer patch=3,kernel=exp,pool=gauss:1 --layer kernel=exp"
        self.refused(f"norm {wide} {WAVE} --warp 1", "need an exact route, but the window")


class BestPool(Case):
    def test_references(self) -> None:
        cases = [case for case in REFERENCE if "best_complexity" in case]
        self.assertEqual(len(cases), 3)
        for case in cases:
            answer = self.json(f"norm {question(case)} --best-pool")
            np.testing.assert_allclose(
                answer["best_complexity"], case["best_complexity"], rtol=1e-8
            )
            np.testing.assert_allclose(answer["best_gains"], case["best_gains"], atol=1e-8)

    def test_a_filter_that_is_flat_but_for_the_mean_is_not_called_dirac(self) -> None:
        line = "norm --length 12 --function 'x(0)' --layer patch=3,kernel=exp"
        best = self.json(f"{line} --best-pool")
        fed_back = self.json(f"{line},pool={best['best_pool']}")["complexity"]
        np.testing.assert_allclose(fed_back, best["best_complexity"], rtol=1e-8)
        self.assertLess(fed_back, 0.99 * best["complexity"])

    def test_it_is_attained_and_never_beaten(self) -> None:
        draw = random.Random(10)
        formulas = [
            "sum(x(0)*x(1)+x(u) for u)",
            "x(u)/(2+cos(2*pi*u/n))",
            "(u<3)*x(u)",
            "x(u)",
            "x(0)",
        ]
        attained = 0
        for _ in range(10 * SCALE):
            layers = draw_layers(draw, draw.choice([(1,), (1, 1), (2, 1)]))
            arch = architecture(draw.choice([6, 10]), layers)
            line = f"norm {arch} --function '{draw.choice(formulas)}'"
            start = line.rindex("pool=")
            given = line[start : line.index(",", start)]

            def under(pool: str, line: str = line, start: int = start, given: str = given) -> dict:
                return self.json(f"{line[:start]}pool={pool}{line[start + len(given) :]}")

            with self.subTest(line):
                answer = self.json(f"{line} --best-pool")
                least = answer["nearest_best_complexity"]
                if least is None:
                    continue
                self.assertAlmostEqual(
                    under(answer["best_pool"])["nearest_complexity"] / least, 1, 6
                )
                attained += 1
                for _ in range(3):
                    taps = [f"{tap * draw.uniform(0.8, 1.2):.6g}" for tap in answer["best_taps"]]
                    other = under("taps:" + ":".join(taps))["nearest_complexity"]
                    self.assertGreaterEqual(other, least * (1 - 1e-9))
        self.assertGreater(attained, 7 * SCALE)

    def test_the_given_filter_is_compared(self) -> None:
        self.assertIn(
            "1.832 times that",
            " ".join(self.cknlab(f"norm {E},pool=gauss:1 {WAVE} --best-pool").stdout.split()),
        )
        pooled = self.json(f"norm {E},pool=global {WAVE} --best-pool")
        self.assertEqual((pooled["in_rkhs"], round(pooled["best_complexity"])), (False, 1955))

        outside = self.json(f"norm {E} --function 'x(u)+x(u)*x(u+5)' --best-pool")
        self.assertEqual((outside["best_complexity"], outside["best_pool"]), (None, "box:32"))
        self.assertIn("beyond the reach", outside["best_reason"])

    def test_refusals(self) -> None:
        self.refused(f"norm {E},stride=2 {WAVE} --best-pool", "stride 2 ties frequencies")
        self.refused(f"norm {E} {WAVE} --best-pool --warp 1", "one at a time")
