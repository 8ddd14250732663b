"""The command line's contract: keys, shapes and exit statuses."""

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from support import ROOT, Case

QUADRATIC = "--layer pool=dirac --layer patch=3,kernel=power:2"


class Theory(Case):
    def load(self, line):
        self.cknlab(line + " -o out.npy")
        return np.load(self.folder / "out.npy")

    def test_verify(self):
        claims = self.json("verify prop2 localized --trials 2 --seed 5")["claims"]
        self.assertEqual([c["verdict"] for c in claims], ["holds", "corrected"])
        for claim in claims:
            self.assertTrue(claim["ok"] and claim["control_rejected"])
            self.assertLessEqual(claim["residual"], claim["tolerance"])
            self.assertEqual(claim["trials"], 2)
        self.assertIn("0.140909", self.cknlab("verify prop2-pseudoinverse").stdout)
        self.assertIn("about 3 layers", self.cknlab(f"verify prop3 --length 6 {QUADRATIC}").stdout)
        self.assertEqual(len(self.json("verify --list")["claims"]), 24)

    def test_operators(self):
        arch = "--length 6 --layer patch=2,kernel=exp:1,pool=taps:1:2:4,stride=2"
        h = np.array([2, 4, 0, 0, 0, 1])
        a = h[(2 * np.arange(3)[:, None] - np.arange(6)) % 6]
        e = np.einsum("wu,wv->uvw", np.roll(a, 1, 0), np.roll(a, -1, 0)).reshape(36, 3)
        assert_array_equal(self.load(f"operator A {arch}"), a)
        assert_array_equal(self.load(f"operator E {arch} --p 1 --q -1"), e)
        assert_array_equal(self.load("operator L --length 3 --by 1"), np.roll(np.eye(3), 1, 0))
        inverse = self.load(f"operator E {arch} --p 1 --q=-1 --pinv --transpose")
        assert_allclose(inverse, np.linalg.pinv(e).T, atol=1e-15)
        responses = self.load(f"response {arch} --p 1 --q -1 --at 2,0")
        assert_array_equal(responses, e.T[[2, 0]].reshape(2, 6, 6))
        m = self.load(f"operator M {arch}")
        assert_allclose((m @ m.T)[0], 2 * np.exp([0, -1, -1, -2]))
        x = np.arange(12).reshape(2, 6) + 0.5
        np.save(self.folder / "x.npy", x)
        assert_allclose(self.load(f"operator A {arch} --apply x.npy"), x @ a.T)
        self.assertEqual(self.json(f"operator A {arch}")["matrix"], a.tolist())
        gains = self.load(f"spectrum filter {arch}")[:, 2]
        assert_allclose(gains, abs(np.fft.rfft(h)))
        assert_allclose(self.load(f"spectrum interaction {arch}")[0, 2], np.linalg.norm(e, 2))
        relu = self.load("spectrum patch --layer patch=3,kernel=relu --degrees 3")[:, 2]
        assert_allclose(relu, [3 / 8, 1 / 6, 3 / 128, 0])

    def test_norm(self):
        line = f"norm --length 12 {QUADRATIC}"
        inside = self.json(f"{line} --weights 'mod(v-u,n)==1' --curve --plot c.svg")
        self.assertEqual((inside["in_rkhs"], inside["kind"], inside["zeroed"]), (True, "exact", 0))
        self.assertAlmostEqual(inside["norm_squared"], 3)
        self.assertAlmostEqual(inside["curve"][4]["norm_squared"], 3 / 4)
        np.savetxt(self.folder / "w.csv", np.roll(np.eye(12), 1, 1), delimiter=",")
        f = self.load(f"{line} --weights-file w.csv --plot w.png")
        assert_allclose(f, np.outer([0, 1, 0, 1, 0, 1, 0, 1, 0], np.ones(12)) / 4, atol=1e-15)
        sweep = self.json(f"{line} --weights 'mod(v-u,n)=={{d}}' --sweep d=1:3:3 --plot s.svg")
        self.assertEqual([step["in_rkhs"] for step in sweep], [True, True, False])
        self.assertEqual([sweep[2]["norm_squared"], sweep[2]["distance"]], [None, 1])
        huge = self.json("norm --length 64 --layer pool=gauss:12 --weights u==0")
        self.assertEqual([huge["in_rkhs"], huge["norm_squared"]], [True, None])
        self.assertGreater(huge["log10_norm_squared"], 600)
        self.assertEqual(self.json("norm --length 4 --weights 0")["norm_squared"], 0)
        function = self.json("norm --length 6 --layer patch=3 --function 'x(0)' --alphabet=-1,1")
        self.assertAlmostEqual(function["norm_squared"], 1 / 3)

    def test_stability(self):
        layer = "--layer patch=3,kernel=exp:0.6,pool=box:3"
        result = self.json(f"stability --length 8 {layer} {layer} --tau 1 --plot s.svg")
        self.assertFalse(result["lemma_applies"])
        self.assertIn("κ′(1)", result["broken_hypotheses"][0])
        terms = sum(sum(layer.values()) for layer in result["layers"]) + result["pooling_term"]
        self.assertAlmostEqual(terms, result["bound"])

    def test_bad_usage(self):
        for line, words in [
            ("frobnicate", "no command"),
            ("verify --bogus", "no option"),
            ("verify --seed", "needs a value"),
            ("verify --trials 0", "whole number"),
            ("reproduce figure9", "--list"),
            ("operator A", "--length is missing"),
            ("operator A --length 8 --layer pool=median", "unknown filter"),
            ("operator A --length 8 --layer pool=gauss:-1", "positive"),
            ("operator A --length 8 --layer stride=3", "does not divide"),
            ("operator A --length 0", "from 1 to 65536"),
            ("operator A --length 8 --by 2", "no meaning"),
            ("operator E --length 60000", "limit"),
            ("operator A --length 8 -o a.txt", ".csv or .npy"),
            ("response --length 8 --at 8", "0 to 7"),
            ("norm --length 8 --weights u=0", "=="),
            ("norm --length 8 --weights v", "the order is 1"),
            ("norm --length 8 --weights 1/u", "not finite"),
            ("norm --length 8 --weights 1 --sweep s=1:2:3", "{s}"),
            (f"norm --length 4096 {QUADRATIC} --weights 1", "at most 2048"),
            ("gram nowhere.csv --layer patch=3", "nowhere.csv"),
        ]:
            with self.subTest(line):
                self.refused(line, words)


class Learning(Case):
    def setUp(self):
        super().setUp()
        self.cknlab("generate --count 90 -o train.csv")
        self.cknlab("generate --count 30 --seed 2 -o test.csv")
        self.train, self.test = (
            np.loadtxt(self.folder / name, delimiter=",") for name in ("train.csv", "test.csv")
        )

    def save(self, rows):
        np.savetxt(self.folder / "other.csv", rows, delimiter=",")

    def test_fit_solves_the_stated_system(self):
        fit = self.json("fit train.csv --test test.csv --difference --lambda 1e-4 -o m.ckn")
        options = "--labels first --difference --layer " + " --layer ".join(fit["layers"])
        k = np.array(self.json(f"gram train.csv {options}")["gram"])
        across = np.array(self.json(f"gram test.csv train.csv {options}")["gram"])
        y = (self.train[:, :1] == [5, 7, 9]) - 0.1
        alpha = np.linalg.solve(k + 1e-4 * np.trace(k) * np.eye(90), y)
        assert_allclose(fit["norm_squared"], np.sum(alpha * (k @ alpha)))
        predicted = self.json("predict m.ckn test.csv")
        assert_allclose(predicted["scores"], across @ alpha, atol=1e-10)
        self.assertEqual(predicted["test_accuracy"], fit["test_accuracy"])
        self.save(self.test[:, 1:])
        self.assertEqual(
            self.cknlab("predict m.ckn other.csv").stdout.split(), predicted["predictions"]
        )
        self.json("predict m.ckn other.csv -o classes.csv")
        self.assertEqual(
            (self.folder / "classes.csv").read_text().split(), predicted["predictions"]
        )
        parts = self.json("explain m.ckn --plot e.svg")["by_position"]
        assert_allclose(sum(part["norm_squared"] for part in parts), fit["norm_squared"])
        spectrum = self.json(f"spectrum gram train.csv {options}")["eigenvalues"]
        assert_allclose(spectrum, np.linalg.eigvalsh(k)[::-1])

    def test_an_explanation_has_only_the_panels_and_caveats_of_its_layers(self):
        self.cknlab("generate --count 12 -o pairs.csv")
        for layers, caveats in (
            ("pool=dirac --layer patch=4,kernel=power:2", []),
            ("pool=box:2 --layer patch=4,kernel=power:2", ["blur"]),
            ("patch=4,kernel=poly:2", ["poly:2"]),
        ):
            self.cknlab(f"fit pairs.csv --layer {layers},pool=global -o m.ckn")
            said = self.cknlab("explain m.ckn --plot e.svg").stdout
            self.assertEqual([word for word in ("blur", "poly:2") if word in said], caveats)
            drawn = (self.folder / "e.svg").read_text()
            self.assertIn("Norm by distance", drawn)
            self.assertNotIn("Norm by position", drawn)

    def test_awkward_data(self):
        self.save(np.vstack([self.train, self.train[:3]]))
        self.assertIn("singular", self.cknlab("fit other.csv --lambda 0").stderr)
        self.save(self.train[::3])
        self.refused("fit other.csv", "two classes")
        self.save(np.vstack([self.test, [4, *self.test[0, 1:]]]))
        self.assertIn("'4'", self.cknlab("fit train.csv --test other.csv -o m.ckn").stderr)
        self.save(self.test[:, :-4])
        self.refused("fit train.csv --test other.csv", "--resample 40")
        self.refused("predict m.ckn other.csv", "--resample 40")
        self.assertIn("test_accuracy", self.json("predict m.ckn other.csv --resample 40"))
        self.assertIn(
            "test_rmse", self.json("fit train.csv --test test.csv --task regression --ntk")
        )
        cancelling = "--layer kernel=exp,pool=gauss:40 --layer pool=taps:1:-1"
        self.assertIn("cancel", self.cknlab(f"gram test.csv --labels first {cancelling}").stderr)
        self.refused("fit train.csv --nystrom 4", "each of the 2 layers")
        self.refused("predict train.csv test.csv", "not a cknlab model")

    def test_tables_run_on_given_data(self):
        done = self.cknlab("reproduce table5 --data train.csv --test test.csv --out t")
        self.assertIn("resampled to 42", done.stderr)
        self.assertEqual(len((self.folder / "t" / "table5.csv").read_text().splitlines()), 6)

    def test_figure3_takes_tables_with_and_without_labels(self):
        self.save(self.train[:, 1:])
        self.refused("reproduce figure3 --data train.csv", "--labels first")
        rows = [
            self.json(f"reproduce figure3 --data {name}")["experiments"][0]["rows"]
            for name in ("train.csv --labels first", "other.csv")
        ]
        self.assertEqual(*rows)

    def test_models_of_format_1_still_predict(self):
        data = ROOT / "tests" / "data"
        for kind in ("exact", "nystrom"):
            scores = self.json(f"predict {data}/format1-{kind}.ckn {data}/format1-input.csv")[
                "scores"
            ]
            assert_allclose(
                scores, np.loadtxt(data / f"format1-{kind}.csv", delimiter=","), atol=1e-9
            )


class Sweeps(Case):
    def test_one_sweep_cannot_undo_the_other(self) -> None:
        line = "norm --length 4 --layer pool=gauss:{s} --weights u==0 --sweep s=1,2"
        self.refused(f"{line} --sweep pool=dirac,box:3", "replaces what the sweep of s sets")
        self.assertEqual(len(self.json(f"{line} --sweep n=4,6")), 4)

    def test_close_values_keep_their_own_labels(self) -> None:
        line = "norm --length 4 --layer pool=gauss:{s} --weights u==0 --sweep s=1,1.0000001"
        self.assertIn("\n1.0000001 ", self.cknlab(line).stdout)

    def test_spectra_name_their_signals(self) -> None:
        line = "spectrum kernel --length 4 --layer patch=2,kernel=exp --samples 16 --alphabet {a}"
        text = self.cknlab(f"{line} --sweep 'a=-1,1;real'").stdout
        self.assertIn("On signals of −1 and 1.\nOn standard normal signals.\n", text)


class Forms(Case):
    def test_a_number_under_the_range_of_float64_is_not_0(self) -> None:
        self.cknlab("spectrum filter --length 8 --layer pool=gauss:15 -o gains.npy")
        gain, logarithm = np.load(self.folder / "gains.npy")[-1, 2:]
        self.assertTrue(np.isnan(gain) and logarithm < -400)

        line = "norm --length 8 --layer pool=box:2 --weights 1+1e-400*(-1)^u --digits 5"
        (case,) = self.json(f"{line} --sweep n=8:8:1 -o rows.npy")
        self.assertEqual((case["distance"], round(case["log10_distance"])), (None, -400))
        self.assertTrue(np.isnan(np.load(self.folder / "rows.npy")[0, 4]))

    def test_stability_shows_no_rounding_as_a_change(self) -> None:
        line = "stability --length 16 --layer kernel=relu --layer kernel=relu,pool=global"
        for tau in "--tau 0", "--tau 1 --invariance shift:0":
            answer = self.json(f"{line} {tau}")
            self.assertEqual((answer["change"], answer["bound"]), (0, 0))

        line = "stability --length 8 --layer kernel=power:4 --signal 1e-5*u --tau 0.5"
        self.assertGreater(self.json(line)["change"], 0)

    def test_no_option_is_lost_beside_a_curve(self) -> None:
        line = "norm --length 6 --layer patch=2,kernel=exp --function {a}*x(0) --curve --best-pool"
        self.cknlab(f"{line.format(a=1)} --plot a.svg")
        for title in "The price of accuracy", "Best filter":
            self.assertIn(title, (self.folder / "a.svg").read_text())

        done = self.cknlab(f"{line} --sweep a=0,1 --within 1% --exact")
        for option in "--within", "--best-pool", "--exact":
            self.assertIn(f"{option} has no effect", done.stderr)
        self.assertRegex(done.stdout, r"\n0 +1 +0\n")
