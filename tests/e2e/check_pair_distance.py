"""The figures that docs/real-signals.md quotes from an experiment too slow for every run."""

import csv

from support import Case


class PairDistance(Case):
    def test_the_quoted_figures(self) -> None:
        self.cknlab("reproduce pair-distance --out .")
        with (self.folder / "pair-distance.csv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file))

        def ends(pool: str, signals: str, d: int) -> tuple[float, float]:
            key = (pool, signals, str(d))
            (row,) = (r for r in rows if (r["first pooling"], r["signals"][:4], r["d"]) == key)
            low = float(row["within 10%"])
            return low, low if row["up to"] == "-" else float(row["up to"])

        def ratios(above: tuple[float, float], below: tuple[float, float]) -> list[float]:
            return [float(f"{r:.2g}") for r in (above[0] / below[1], above[1] / below[0])]

        plain = {d: ends("dirac", "real", d) for d in range(1, 5)}
        pooled = {d: ends("gauss:1", "real", d) for d in range(1, 6)}
        self.assertEqual(ratios(plain[4], plain[1]), [40, 40])
        self.assertEqual(
            [ratios(pooled[d], plain[d]) for d in (1, 2, 3)], [[2.4, 2.5], [3, 3.2], [43, 76]]
        )
        self.assertEqual(ratios(ends("gauss:1", "sign", 3), ends("dirac", "sign", 3)), [17, 17])
        self.assertEqual(ratios(pooled[5], (1, 1))[0], 2.5e5)
        self.assertEqual(ratios(ends("gauss:1", "sign", 5), (1, 1))[0], 1.6e6)

        over_signs = [r for d in plain for r in ratios(plain[d], ends("dirac", "sign", d))]
        self.assertEqual([min(over_signs), max(over_signs)], [1.5, 2.3])
        self.assertEqual(ratios(pooled[3], ends("gauss:1", "sign", 3)), [6, 10])
