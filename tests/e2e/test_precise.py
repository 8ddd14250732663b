"""No verdict of `norm` is false and no digit is wrong, also where float64 cannot tell.

CKN_TEST_SCALE multiplies the number of random cases.
"""

import functools
import itertools
import json
import math
import os
import random
import shlex
from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

import mpmath as mp

import oracle
from oracle import Layer, Truth
from support import ROOT, Case

CASES = max(1, int(20 * float(os.environ.get("CKN_TEST_SCALE", "1"))))
REFERENCE = json.loads((ROOT / "tests" / "data" / "precise.json").read_text())
SINGLE_WEIGHTS = [
    "1/(2+cos(2*pi*u/n))",
    "exp(cos(2*pi*u/n))",
    "exp(-dist(u,16)^2/18)",
    "cos(2*pi*3*u/n)",
    "u==0",
]
PAIR_WEIGHTS = ["mod(v-u,n)==2", "exp(-dist(u,v)^2/8)", "(u==0)*(v==3)"]

MAX_PRODUCTS = 2**22  # of patch offsets; --weights refuses more
FILTERS = [
    "dirac",
    "dirac",
    "box:2",
    "box:3",
    "taps:1:2:4",
    "taps:1:-0.3",
    "ckn:1",
    "ckn:2",
    "gauss:1.5:2",
    "gauss:0.7",
]
SIGMAS = ["1", "1.5", "2", "3", "4.5", "7", "12", "20"]
KERNELS = ["linear", "power:2", "poly:2", "poly:3", "exp:0.6", "exp:0.6", "exp:2", "relu"]
ALPHABETS = ["-1,1", "-1,1", "0,1", "-1,0,1", "-1,0.3,2"]
# {a} and {b} are the first and the last index, {all} is the sum of the indices, and {same} is 1
# where they are all equal.
WEIGHTS = [
    "1+0*{all}",
    "{same}",
    "{same}*({a}==0)",
    "({a}==0)*({b}==1)+({all}==0)",
    "cos(2*pi*{all}/n)",
    "1/(2+cos(2*pi*{all}/n))",
    "exp(-dist({a},{b})^2/2)",
    "0.1*{all}-0.7*{a}*{b}+0.3",
    "{same}+1e-7*({all}==1)",
    "1+1e-20*({all}==1)",
    "{same}*(3-2e-14*cos(pi*{a}))",
]
FUNCTIONS = [
    "x(0)",
    "x(u)",
    "x(0)*x(1)",
    "x(u)*x(u+1)",
    "x(u)^2",
    "x(0)*x(1)-0.1*x(2)",
    "tanh(x(u)*x(u+1)+x(u+2)+0.5)",
    "cos(2*pi*u/n)*relu(x(u)-0.3*x(u+1))",
    "x(u)*x(u+1)+(1e-7+0*u)*x(0)",
    "x(u)+(1e-20+0*u)*x(0)*x(1)",
]


def norm_line(n: int, layers: Sequence[object], option: str, formula: str) -> str:
    stack = " ".join(f"--layer {layer}" for layer in layers)
    return f"norm --length {n} {stack} --{option} {shlex.quote(formula)}"


def is_plain(answer: dict) -> bool:
    return (
        answer["in_rkhs"] is not None
        and answer["digits"] >= 6
        and not answer["zeroed_could_matter"]
    )


class Question(NamedTuple):
    line: str
    solve: Callable[[], Truth]
    digits: int  # that the oracle starts with
    work: float  # roughly, the oracle's multiplications

    @property
    def cost(self) -> float:
        """The work, with that of a Gaussian's taps, in multiplications of short numbers."""
        return (self.work + self.digits) * (1 + (self.digits / 300) ** 1.6)


def draw_layers(rng: random.Random, n: int, kernels: list[str], sigma: str) -> list[Layer]:
    """One of the layers pools with gauss:sigma, and has more than one sample to pool."""
    layers, wide = [], rng.randrange(len(kernels))
    for index, kernel in enumerate(kernels):
        pool = f"gauss:{sigma}" if index == wide else rng.choice(FILTERS)
        strided = rng.random() < 0.4 / len(kernels)
        divisors = [s for s in range(2, n + (index >= wide)) if n % s == 0]
        stride = rng.choice(divisors) if strided and divisors else 1
        layers.append(Layer(rng.randint(1, 3), kernel, pool, stride))
        n //= stride
    return layers


def draw_weights(rng: random.Random, depth: int, order: int, sigma: str) -> Question:
    n = rng.choice([[3, 4, 6, 7, 8, 9], [3, 4, 5, 6], [2, 3, 4], [2, 3, 4]][order - 1])
    powers = [2, 2] if order == 4 and depth > 2 and rng.random() < 0.7 else [order]
    above = [f"power:{power}" for power in powers] + ["linear"] * depth
    kernels = ["linear", *rng.sample(above[: depth - 1], depth - 1)]
    layers = draw_layers(rng, n, kernels, sigma)
    layers[0] = layers[0]._replace(patch=1)
    indices = [f"u{i + 1}" for i in range(order)]
    formula = rng.choice(WEIGHTS).format(
        a=indices[0],
        b=indices[-1],
        all=f"({'+'.join(indices)})",
        same="*".join(f"(u1=={index})" for index in indices),
    )
    size = math.comb(n + order - 1, order)
    products = 1
    for layer in layers:
        products = (products * layer.patch) ** layer.degree
    return Question(
        norm_line(n, layers, "weights", formula),
        functools.partial(oracle.weights_norm, n, layers, formula),
        oracle.digits_needed(n, layers),
        size**2 * depth * n**3 + 6 * size**3 if products <= MAX_PRODUCTS else math.inf,
    )


def draw_function(rng: random.Random, depth: int, sigma: str) -> Question:
    n, alphabet = rng.choice([2, 3, 4, 5]), rng.choice(ALPHABETS)
    layers = draw_layers(rng, n, rng.choices(KERNELS, k=depth), sigma)
    formula = rng.choice(FUNCTIONS)
    size = len(alphabet.split(",")) ** n
    return Question(
        norm_line(n, layers, "function", formula) + f" --alphabet={alphabet}",
        functools.partial(oracle.function_norm, n, layers, formula, alphabet),
        oracle.digits_needed(n, layers),
        size**2 * depth * (n**3 + 5 * n**2) + 2 * size**3,
    )


def draw(case: int) -> Question:
    """Cases take turns at routes, depths, orders and widths, whatever else must shrink to fit."""
    rng, turn = random.Random(case), case // 2
    depth, sigma = 1 + turn % 10, SIGMAS[(turn + turn // 8) % 8]
    order = 1 + (turn + turn // 20) % 4 if depth > 1 else 1
    budget = 300_000 if turn % 7 == 1 else 50_000
    while True:
        if case % 2:
            drawn = [draw_function(rng, depth, sigma) for _ in range(20)]
        else:
            drawn = [draw_weights(rng, depth, order, sigma) for _ in range(20)]
        if affordable := [question for question in drawn if question.cost <= budget]:
            return max(affordable, key=lambda question: question.work)
        budget *= 1.3


class Judged(Case):
    def ask(self, line: str) -> dict:
        return self.json(line, timeout=120)

    def check(self, answer: dict, truth: Truth, known_digits: float = 40) -> None:
        """Whatever the answer claims is true."""
        if answer["in_rkhs"] is False:
            self.assertTrue(truth.distance, "a member is said to be outside")
            error = abs(10 ** mp.mpf(answer["log10_distance"]) - truth.distance)
            rounding = 0 if answer["certified"] else 1e-12
            self.assertTrue(
                error <= 1e-6 * truth.distance + rounding,
                f"the distance is {mp.nstr(truth.distance, 10)}, not {answer['distance']}",
            )
        if answer["in_rkhs"]:
            allowed = 1e-9 if answer["within_rounding"] and not answer["certified"] else 0
            self.assertTrue(
                truth.distance <= allowed,
                f"said to be inside, at a distance of {mp.nstr(truth.distance, 10)}",
            )
        if answer["certified"]:
            self.assertIsNotNone(answer["in_rkhs"])
            self.assertFalse(answer["zeroed_could_matter"])
        if answer["digits"] and not answer["zeroed_could_matter"]:
            text, digits = answer["nearest_norm_squared_text"], answer["digits"]
            with mp.workdps(60):
                allowed = mp.mpf(10) ** -digits + mp.mpf(10) ** -known_digits
                self.assertTrue(
                    abs(mp.mpf(text) - truth.norm) <= allowed * truth.norm,
                    f"{digits} digits of {text} are promised; it is {mp.nstr(truth.norm, 35)}",
                )

    def check_plain(self, line: str, truth: Truth, known_digits: float = 40) -> dict:
        answer = self.ask(line)
        self.assertIs(answer["in_rkhs"], not truth.distance, answer["reason"])
        self.assertGreaterEqual(answer["digits"], 6)
        self.assertFalse(answer["zeroed_could_matter"])
        self.check(answer, truth, known_digits)
        return answer


class Reference(Judged):
    def check_all(self, option: str, digits: int) -> None:
        self.assertTrue(REFERENCE)
        for case in REFERENCE:
            source = "weights" if "weights" in case else "function"
            line = norm_line(case["length"], case["layers"], source, case[source]) + option
            text = case["nearest_norm_squared"]
            with self.subTest(line), mp.workdps(60):
                truth = Truth(mp.mpf(text), mp.mpf(case["distance"]))
                half_unit = mp.mpf(10) ** Decimal(text).as_tuple().exponent / 2
                answer = self.check_plain(line, truth, -mp.log10(half_unit / truth.norm))
                self.assertGreaterEqual(answer["digits"], digits)

    def test_to_thirty_digits(self) -> None:
        self.check_all(" --digits 30", 30)

    def test_to_the_digits_claimed(self) -> None:
        self.check_all("", 6)


class Everyday(Judged):
    def test_weights_under_gaussian_pooling(self) -> None:
        for formula, sigma in itertools.product(SINGLE_WEIGHTS, range(1, 5)):
            line = norm_line(64, [f"pool=gauss:{sigma}"], "weights", formula)
            with self.subTest(line), mp.workdps(120):
                self.check_plain(line, oracle.single_norm(64, f"gauss:{sigma}", formula))

    def test_pair_weights_under_gaussian_pooling(self) -> None:
        # The eigenvalues of a block span 140 decades under gauss:4.
        with mp.workdps(300):
            for formula in PAIR_WEIGHTS:
                spectrum = oracle.pair_spectrum(32, formula)
                for patch, sigma in itertools.product((5, 9, 17), range(1, 5)):
                    first = f"gauss:{sigma}"
                    layers = [Layer(pool=first), Layer(patch, "power:2", "gauss:2")]
                    line = norm_line(32, layers, "weights", formula)
                    with self.subTest(line):
                        self.check_plain(line, oracle.pair_norm(spectrum, first, patch, "gauss:2"))


class Pitfalls(Judged):
    def test_floor_of_an_exact_quotient(self) -> None:
        layers = ["pool=dirac", "patch=3,kernel=power:2"]
        line = norm_line(12, layers, "weights", "floor((u+1)/3)==floor((v+1)/3)")
        self.check_plain(line, Truth(mp.mpf(17), mp.mpf(0)))

    def test_a_reduction_needs_its_index(self) -> None:
        for formula, advice in [
            ("sum(x(u))^2", "sum(x(u) for u)"),
            ("max(x(u)*x(u+1))", "max(x(u)*x(u+1) for u)"),
            ("avg(x(u))", "mean(x(u) for u)"),
        ]:
            with self.subTest(formula):
                self.refused(norm_line(8, ["patch=3,kernel=exp:0.6"], "function", formula), advice)

    def test_comparisons_chain(self) -> None:
        line = norm_line(4, ["pool=dirac"], "weights", "0<u<2")
        self.check_plain(line, Truth(mp.mpf(1), mp.mpf(0)))

    def test_an_even_kernel_above_exp_keeps_odd_terms(self) -> None:
        layers = [Layer(2, "exp:0.6"), Layer(1, "poly:2")]
        with mp.workdps(100):
            truth = oracle.function_norm(3, layers, "x(u)", "-1,1")
        self.check_plain(norm_line(3, layers, "function", "x(u)"), truth)

    def test_depth_does_not_hide_a_member(self) -> None:
        line = norm_line(5, ["patch=3,kernel=exp,pool=ckn:3"] * 5, "function", "x(0)")
        self.check_plain(line, Truth(mp.mpf("1.19234615325e14"), mp.mpf(0)), 11)


class Random(Judged):
    def test_against_the_oracle(self) -> None:
        counts = Counter()
        for case in range(CASES):
            question = draw(case)
            truth = oracle.confirmed(question.solve, question.digits)
            counts["outside" if truth.distance else "inside"] += 1
            for option in ("", " --digits 30"):
                with self.subTest(question.line + option, case=case):
                    answer = self.ask(question.line + option)
                    counts["plain" + option] += is_plain(answer)
                    counts["certified" + option] += answer["certified"]
                    self.check(answer, truth)
        self.assertGreaterEqual(min(counts["inside"], counts["outside"]), CASES // 5, counts)
        self.assertGreaterEqual(counts["plain"], int(0.9 * CASES), counts)
        self.assertGreaterEqual(counts["plain --digits 30"], int(0.9 * CASES), counts)
        self.assertGreaterEqual(counts["certified --digits 30"], CASES // 4, counts)
