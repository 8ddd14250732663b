"""`cknlab inclusion` in each of its forms. The package's tests check its numbers."""

from support import Case

LAYER = "patch=3,kernel=exp"


class Inclusion(Case):
    def test_a_sweep_reaches_the_second_architecture(self) -> None:
        line = f"inclusion --length 8 --layer {LAYER} --other {LAYER},pool=box:{{w}} --sweep w=1,2"
        rows = [row.split() for row in self.cknlab(f"{line} --plot w.svg").stdout.splitlines()]
        self.assertEqual(rows[1], "1 yes yes 1 1 33 33 33".split())
        self.assertEqual(rows[2], "2 no yes 1 6.8284271 33 29 29".split())
        self.assertIn("Ratios of the squared norms", (self.folder / "w.svg").read_text())

    def test_the_array_has_a_row_for_each_frequency(self) -> None:
        self.cknlab(f"inclusion --length 4 --layer {LAYER} --other {LAYER},pool=box:2 -o f.csv")
        rows, _ = self.saved("f.csv")
        self.assertEqual([row[3:] for row in rows], [[5, 5, 5], [6, 6, 6], [4, 0, 0]])
        self.assertAlmostEqual(10 ** rows[1][2], 2)

    def test_bad_lines(self) -> None:
        self.refused(f"inclusion --length 8 --layer {LAYER}", "--other is missing")
        self.refused(
            f"inclusion --length 8 --layer {LAYER}" + " --other patch=1" * 99, "give fewer"
        )
        self.refused(f"inclusion --length 8 --layer {LAYER} --other stride=3", "stride")
