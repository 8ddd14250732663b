"""The figures that the manual quotes from experiments."""

import csv
import math

from support import Case

Row = dict[str, str]


class Quoted(Case):
    def rows_of(self, experiment: str) -> list[Row]:
        self.cknlab(f"reproduce {experiment} --out .")
        with (self.folder / f"{experiment}.csv").open(encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def spans(self, values: list[float], least: float, most: float) -> None:
        """As the manual rounds them, to two digits."""
        self.assertEqual([float(f"{end(values):.2g}") for end in (min, max)], [least, most])

    def test_motif_pairs(self) -> None:
        """docs/norms.md"""
        rows = {(row["panel"], row["curve"]): row for row in self.rows_of("motif-pairs")}

        def cost(panel: str, curve: str, d: int) -> float:
            return float(rows[panel, curve][f"d = {d}"])

        narrow, wide = "Second patch (σ₁ = 0.5)", "Second patch (σ₁ = 1)"
        last_cheap = {"patch 3": 2, "patch 5": 3, "patch 7": 5}
        for patch, d in last_cheap.items():
            self.assertLess(cost(narrow, patch, d), 100)
            self.assertGreater(cost(narrow, patch, d + 1), 100)
        steps = [cost(narrow, p, d + 1) / cost(narrow, p, d) for p, d in last_cheap.items()]
        self.spans(steps, 110, 1.1e6)
        self.spans([cost(wide, p, 2) / cost(narrow, p, 2) for p in last_cheap], 30, 46)

        loose = "First pooling, loose distance"
        self.assertLess(cost(loose, "σ₁ = 1", 3), cost(loose, "σ₁ = 1.5", 3))
        self.assertGreater(cost(loose, "σ₁ = 1", 4), cost(loose, "σ₁ = 1.5", 4))
        self.assertAlmostEqual(cost(loose, "σ₁ = 1.5", 5), 2400, delta=50)
        self.assertEqual(rows[loose, "σ₁ = 1"]["d = 5"], "out of reach")

        varying = "Second pooling, varying weight"
        for d in range(2, 8):
            ratio = cost(varying, "σ₂ = 2", d) / cost(varying, "σ₂ = 1", d)
            self.assertAlmostEqual(ratio, math.exp((4 - 1) * (2 * math.pi * 4 / 32) ** 2), 1)

    def test_two_invariances(self) -> None:
        """docs/warping.md"""
        rows = self.rows_of("two-invariances")

        def column(target: str, heading: str) -> list[float]:
            """Without pooling, with the Gaussian, with warping and with the best filter."""
            return [float(row[heading]) for row in rows if row["target"] == target]

        for heading in "complexity", "error at 8", "error at 128":
            none, *others = column("invariant", heading)
            self.assertGreater(none, max(others))
            none, gaussian, warping, best = column("one place", heading)
            self.assertLess(none, min(gaussian, warping))
            self.assertAlmostEqual(best / none, 1, delta=0.06)

        _, gaussian, warping, _ = column("invariant", "error at 8")
        self.assertLess(warping, gaussian)
        _, gaussian, warping, _ = column("invariant", "error at 128")
        self.assertGreater(warping, gaussian)

        none, gaussian, warping, best = column("slowly varying", "complexity")
        self.assertTrue(best < gaussian < none < warping)
        _, gaussian, warping, best = column("slowly varying", "error at 8")
        self.assertLess(gaussian, min(best, warping))
        _, gaussian, warping, _ = column("slowly varying", "error at 128")
        self.assertEqual([f"{warping:.0e}", f"{gaussian:.0e}"], ["1e-02", "3e-07"])
        none, _, _, best = column("one place", "error at 128")
        self.assertLess(none, best)

    def test_table1_costs(self) -> None:
        """docs/spectra.md"""
        rows = self.rows_of("table1-costs")

        def column(kernels: str, heading: str) -> list[float]:
            """For d = 1 to 8."""
            return [float(row[heading]) for row in rows if row["kernels"] == kernels]

        norm = "nearest member's squared norm"
        reaching = ["exp, exp", "exp, poly:3", "poly:2, exp"]
        for kernels in reaching:
            self.assertEqual(column(kernels, "distance")[:6], [0] * 6)
            self.assertAlmostEqual(column(kernels, "distance")[6], math.sqrt(0.5), delta=0.01)
        self.spans([column(k, norm)[5] / column(k, norm)[0] for k in reaching], 270, 1500)

        for kernels in "exp, poly:2", "poly:2, poly:2":
            self.assertGreater(min(column(kernels, "distance")), 0)
        self.assertLess(max(column("exp, poly:2", "distance")[:6]), 0.05)
        pairs = zip(column("exp, poly:2", norm)[:6], column("exp, exp", norm)[:6], strict=True)
        self.spans([quadratic / exponential for quadratic, exponential in pairs], 2.4, 17)
        self.assertEqual(column("exp, linear", "distance"), [0] * 2 + [1] * 6)
