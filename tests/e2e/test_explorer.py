"""Comparisons, function files, spectra and what reports carry to every output."""

import csv

import numpy as np
from numpy.testing import assert_allclose

from support import Case

LOCAL = "--length 16 --layer patch=3,kernel=exp"
PAIRS = "--function 'x(u)*x(u+1)'"


class Explorer(Case):
    def saved(self, line: str) -> np.ndarray:
        self.cknlab(f"{line} -o out.npy")
        return np.load(self.folder / "out.npy")

    def test_two_sweeps_give_every_pair_of_cases(self) -> None:
        line = f"norm --layer patch=3,kernel=exp {PAIRS} --sweep pool=dirac,box:3 --sweep n=16,32"
        cases = self.json(line)
        self.assertEqual(
            [(case["sweep"]["pool"], case["sweep"]["n"]) for case in cases],
            [("dirac", 16), ("box:3", 16), ("dirac", 32), ("box:3", 32)],
        )
        norms = np.array([case["norm_squared"] for case in cases])
        assert_allclose(norms / norms[0], [1, 1, 2, 2], rtol=1e-9)
        self.assertLess(cases[1]["complexity"], cases[0]["complexity"])
        assert_allclose(self.saved(line)[:, 2], np.log10(norms))

    def test_every_comparison_is_one_table_and_one_plot(self) -> None:
        for line in (
            f"norm {LOCAL} {PAIRS} --curve",
            f"spectrum kernel {LOCAL} {PAIRS}",
            f"spectrum filter {LOCAL}",
            f"learning-curve {LOCAL} {PAIRS} --examples 8,16 --measure 2",
            f"stability {LOCAL} --tau 1",
        ):
            with self.subTest(line):
                text = self.cknlab(f"{line} --sweep pool=box:3,gauss:1 --plot c.svg").stdout
                picture = (self.folder / "c.svg").read_text()
                for name in ("box:3", "gauss:1"):
                    self.assertIn(name, text)
                    self.assertIn(name, picture)

    def test_caveats_reach_the_text_the_array_and_the_plot(self) -> None:
        undetermined, upper = 1, 4
        line = (
            "norm --length 12 --layer patch=2,kernel=exp --layer patch=3,kernel=power:2 "
            "--weights 'mod(v-u,n)=={d}' --sweep d=1,5"
        )
        text = self.cknlab(f"{line} --plot s.svg").stdout
        self.assertRegex(text, r"\n1 +≤ 2.9403 +≤ 3 .*\n5 +undetermined +undetermined")
        self.assertEqual(self.saved(line)[:, 2].tolist(), [upper, undetermined + upper])
        picture = (self.folder / "s.svg").read_text()
        self.assertIn("Upper bound on the distance", picture)
        self.assertNotIn("Distance from the RKHS", picture)

    def test_a_file_keeps_the_warning_about_zeroed_coefficients(self) -> None:
        np.save(self.folder / "w.npy", 1 / (2 + np.cos(2 * np.pi * np.arange(64) / 64)))
        line = "norm --length 64 --layer 'pool=gauss:{s}' --weights-file w.npy --sweep s=1,3"
        self.assertEqual([case["zeroed_could_matter"] for case in self.json(line)], [False, True])
        zeroed, lower_bound = 16, 128
        self.assertEqual(self.saved(line)[:, 2].tolist(), [0, zeroed + lower_bound])
        self.assertIn("These are lower bounds", self.cknlab(f"{line} --plot s.svg").stdout)
        self.assertIn("lower bound", (self.folder / "s.svg").read_text())

    def test_function_files_match_their_formula(self) -> None:
        arch = "--length 6 --layer patch=3,kernel=exp,pool=taps:1:2"
        wanted = self.json(f"norm {arch} --function '(x(u)>x(u+2))+x(u)'")["norm_squared"]
        x = 2 * np.indices([2] * 6).reshape(6, -1).T - 1
        np.savetxt(self.folder / "all.csv", ((x > np.roll(x, -2, 1)) + x).sum(1))
        (self.folder / "local.csv").write_text("-1,-1,2,1\n")
        for source in ("all.csv", "local.csv --offsets 0,2"):
            found = self.json(f"norm {arch} --function-file {source}")["norm_squared"]
            assert_allclose(found, wanted, rtol=1e-10)
        self.refused(f"norm {arch} --function-file local.csv", "64")

    def test_what_cannot_be_done_is_refused_with_its_cause(self) -> None:
        for line, words in [
            (f"norm {LOCAL} {PAIRS} --digits 1000000", "5000"),
            (f"norm {LOCAL} {PAIRS} -o alpha.npy", "8192 signals"),
            (f"norm {LOCAL} {PAIRS} --sweep a=1 --sweep b=1 --sweep c=1", "sweep"),
            ("operator E --length 8 --layer pool=gauss:8 --pinv", "rank"),
        ]:
            with self.subTest(line):
                self.refused(line, words)

    def test_a_patch_spectrum_goes_past_the_range_of_float64(self) -> None:
        line = "spectrum patch --layer patch=3,kernel=exp --degrees 220"
        steps = np.diff(self.saved(line)[150:, 3])
        assert_allclose(steps, np.log10(1 / 0.36 / (2 * np.arange(150, 220) + 3)), atol=0.01)
        self.assertNotRegex(self.cknlab(line).stdout, r"\n2\d\d .* 0\b")

    def test_experiments_keep_every_digit(self) -> None:
        rows = self.json("reproduce norm-pooling --out o")["experiments"][0]["rows"]
        numbers = [value for row in rows for value in row.values() if isinstance(value, float)]
        self.assertTrue(any(abs(value / 9.13154029488e14 - 1) < 1e-11 for value in numbers))
        with (self.folder / "o" / "norm-pooling.csv").open() as file:
            self.assertEqual([list(row) for row in csv.DictReader(file)][0], list(rows[0]))
