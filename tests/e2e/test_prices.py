"""The price of an error through the command: --within, sweeps, ranges and their pictures."""

import csv
import json
import math

import numpy as np

from support import ROOT, Case

REFERENCE = json.loads((ROOT / "tests/data/features.json").read_text())
LAYERS = "--layer patch=3,kernel=exp,pool=gauss:{s} --layer patch=3,kernel=power:2,pool=gauss:2"
PAIR = f"norm --length 16 {LAYERS} --function x(u)*x(u+3)"
README = PAIR.replace("{s}", "1")


def question(entry: dict) -> str:
    layers = " ".join(f"--layer {layer}" for layer in entry["layers"])
    function = f"--function {entry['function']} --alphabet real"
    return f"norm --length {entry['length']} {layers} {function}"


class Features(Case):
    def test_the_bounds_of_members(self) -> None:
        for entry in REFERENCE[:-1]:
            answer = self.json(question(entry))
            self.assertEqual((answer["route"], answer["in_rkhs"]), ("features", None))
            bounds = [row["norm_squared"] for row in answer["up_to_degree"]]
            for degree, bound in entry["up_to_degree"].items():
                found = bounds[min(int(degree), len(bounds) - 1)]
                self.assertAlmostEqual(found / bound, 1, delta=1e-8, msg=entry)
            self.assertLess(answer["lower_bound"], min(entry["up_to_degree"].values()) * (1 + 1e-9))
            self.assertAlmostEqual(answer["upper_bound"] / bounds[-1], 1, delta=1e-8)

    def test_the_prices_of_a_function_outside(self) -> None:
        entry = REFERENCE[-1]
        answer = self.json(f"{question(entry)} --within 0.03 --curve")
        self.assertEqual(answer["features"]["degree"], entry["degree"])
        self.assertEqual((answer["in_rkhs"], answer["upper_bound"]), (False, None))

        ranges = {round(row["error"], 6): row for row in answer["curve"] + answer["within"]}
        for error, price in entry["within"].items():
            self.assertLess(ranges[float(error)]["low"], price)
            self.assertGreater(ranges[float(error)]["high"], price)
        self.assertLess(ranges[0.1]["high"] / ranges[0.1]["low"], 2)
        self.assertIsNone(ranges[0.1]["norm_squared"])

    def test_no_high_end_where_the_first_filter_magnifies_what_the_fit_misses(self) -> None:
        """The alternating part raises the squared norm from 2.57 to 3.1e13."""
        line = "norm --length 4 --layer pool=gauss:2 --layer patch=5,kernel=power:2 --alphabet real"
        answer = self.json(
            f"{line} --function 'sum(x(u) for u)^2+1e-10*sum(cos(pi*u)*x(u) for u)^2'"
        )
        self.assertEqual((answer["route"], answer["upper_bound"]), ("features", None))

    def test_a_case_past_the_limits_is_sampled(self) -> None:
        layers = "--layer patch=9,kernel=exp --layer patch=9,kernel=power:2"
        answer = self.json(f"norm --length 32 {layers} --function x(u)*x(u+1) --alphabet real")
        self.assertEqual(answer["route"], "sampling")
        self.assertIn("too many", answer["refusal"])


class Within(Case):
    def test_the_price_is_the_result(self) -> None:
        usual = self.json(README)["within"][1]
        for error in ["0.01", "1%"]:
            (price,) = self.json(f"{README} --within {error}")["within"]
            self.assertEqual((price["error"], price["low"]), (0.01, price["high"]))
            self.assertAlmostEqual(price["high"] / usual["high"], 1, delta=1e-8)

        lines = self.cknlab(f"{README} --within 1%").stdout.splitlines()
        self.assertRegex(lines[0], r"within 1% of f, squared norm 1475\.98\d+$")
        self.assertRegex(lines[1], "f itself +not in the RKHS")

    def test_a_member_has_a_price_too(self) -> None:
        """With K = <x, y>, the member (1 - e) f is the cheapest."""
        (price,) = self.json("norm --length 8 --function x(u) --within 0.25")["within"]
        self.assertAlmostEqual(price["high"], 8 * 0.75**2, places=7)

    def test_an_error_under_the_distance_is_out_of_reach(self) -> None:
        line = f"{README} --within 1e-4"
        (price,) = self.json(line)["within"]
        self.assertEqual((price["low"], price["high"], price["out_of_reach"]), (None, None, True))
        self.assertIn("no member is so near", self.cknlab(line).stdout.splitlines()[0])

    def test_a_tiny_distance_counts(self) -> None:
        line = "norm --length 6 --layer patch=2,kernel=exp --function"
        for size, error, beyond in [
            (1e-11, 1e-12, True),
            (1e-20, 1e-21, True),
            (1e-20, 1e-16, False),
        ]:
            (price,) = self.json(f"{line} x(u)+{size}*x(u)*x(u+3) --within {error}")["within"]
            self.assertEqual((price["out_of_reach"], price["high"] is None), (beyond, beyond))

    def test_an_error_that_rounding_may_put_out_of_reach_has_no_price(self) -> None:
        """The distance is 0.5 / sqrt(1.25) = 0.4472136, give or take 5e-7."""
        (self.folder / "w.csv").write_text("1.500000\n0.500000\n")
        line = "norm --length 2 --layer pool=global --weights-file w.csv --within"
        self.assertIsNone(self.json(f"{line} 0.4472137")["within"][0]["high"])
        self.assertIsNotNone(self.json(f"{line} 0.4473")["within"][0]["high"])

    def test_the_digits_of_a_price_just_beyond_the_distance(self) -> None:
        line = "norm --length 4 --layer pool=gauss:3,stride=2 --weights (u==1)*(v==2)"
        line += " --layer patch=3,kernel=power:2,pool=taps:1:-2:1 --within 0.93541435"
        (price,) = self.json(line)["within"]
        self.assertAlmostEqual(price["high"] / 6883905.862697368, 1, delta=10.0 ** -price["digits"])

    def test_a_sweep_of_the_error_names_none_in_its_heading(self) -> None:
        text = self.cknlab("norm --length 8 --function x(u) --within {e} --sweep e=0.5,0.25").stdout
        self.assertRegex(text, r"e +within its error .*\n0.5 +2 .*\n0.25 +4.5 ")

    def test_harmonics_say_how_they_measure_an_error_and_how_well(self) -> None:
        line = "norm --length 8 --layer patch=2,kernel=exp --alphabet real --within 0.8 --function"
        jump = "norm(x(u..u+1))*(x(u)>0)"
        self.assertIn("within 80% of f on the unit sphere", self.cknlab(f"{line} {jump}").stdout)

        for question in [jump, "x(u) --curve"]:
            text = self.cknlab(f"{line.replace(' --within 0.8', '')} {question}").stdout
            self.assertIn("measured on the patch's unit sphere", text)

        answer = self.json(f"{line} {jump}")
        self.assertIs(answer["errors_on_sphere"], True)
        self.assertLessEqual(answer["within"][0]["digits"], answer["up_to_degree"][1]["digits"] + 1)

    def test_harmonics_allow_for_later_degrees_that_would_be_cheap(self) -> None:
        """The wide filter makes them cheaper at frequency 1 than the first ones are at 4."""
        line = "norm --length 8 --layer patch=2,kernel=relu,pool=gauss:2 --alphabet real"
        f = "cos(2*pi*u/n)*abs(x(u)+x(u+1))+cos(pi*u)*abs(x(u))"
        (price,) = self.json(f"{line} --function {f} --within 0.01")["within"]
        self.assertAlmostEqual(price["high"] / 2.43619e18, 1, delta=10.0 ** -price["digits"])

    def test_saved_rows_by_harmonics_say_how_they_measure_an_error(self) -> None:
        line = "norm --length 6 --layer patch=2,kernel=exp --alphabet real --function 'abs(x(u))'"
        on_sphere = 4096
        for options, columns in [
            ("", [4]),
            ("--curve", [4]),
            ("--sweep n=4,6 --within 0.5", [2, -1]),
            ("--sweep n=4,6 --curve", [3]),
        ]:
            self.cknlab(f"{line} {options} -o rows.csv")
            self.cknlab(f"{line} {options} -o rows.npy")
            for words in self.saved("rows.csv")[1]:
                self.assertIn("errors measured on the unit sphere", words, options)
            codes = np.load(self.folder / "rows.npy")[:, columns].astype(int)
            self.assertTrue(np.all(codes & on_sphere), options)

        self.cknlab(f"{line} --samples 30 --sweep n=4,6 --within 0.5 -o rows.csv")
        self.assertNotIn("sphere", (self.folder / "rows.csv").read_text())

    def test_a_case_without_a_curve_keeps_its_saved_row(self) -> None:
        line = "norm --length 6 --layer patch=2,kernel=exp --layer patch=2,kernel=power:2 --curve "
        line += (
            "--function 'x(u)^3-x(u)+x(u)*x(u+3)' --alphabet {a} --sweep 'a=-1,1;real' -o rows.npy"
        )
        signs, reals = self.json(line)
        self.assertEqual(signs["curve"], [])
        self.assertTrue(any(price["high"] for price in reals["curve"]))

        rows = np.load(self.folder / "rows.npy")
        np.testing.assert_array_equal(rows[0], [0, 1, np.nan, 2, np.nan, 0])
        highs = [p["log10_high"] if p["low"] != p["high"] else None for p in reals["curve"]]
        np.testing.assert_array_equal(rows[1:, 4], np.array(highs, dtype=float))

    def test_an_error_must_be_a_share(self) -> None:
        for error in ["0", "1", "10", "100%", "-0.1", "ten", "%", "1%%", "nan"]:
            self.refused(f"{README} --within={error}", "between 0 and 1")

    def test_one_layer_on_real_signals_prices_what_is_not_homogeneous(self) -> None:
        line = "norm --length 6 --layer patch=1 --function x(u)+0.1*x(u)^3 --alphabet real"
        answer = self.json(f"{line} --within 0.5 --samples 1000")
        energy, linear = 1.3**2 + 0.06, 1.3  # x^3 is 3 x and a Hermite polynomial of norm² 6
        exact = 6 * (linear - math.sqrt(0.25 * energy - 0.06)) ** 2
        self.assertIs(answer["in_rkhs"], False)
        self.assertLess(answer["within"][0]["low"], exact)
        self.assertGreater(answer["within"][0]["high"], exact)
        self.assertIsNotNone(self.json(f"{line} --within 0.5")["within"][0]["high"])


class Pictures(Case):
    def panels(self, line: str) -> list[str]:
        """The titles, from the data that goes with a script."""
        self.cknlab(f"{line} --plot p.svg --script")
        with open(self.folder / "p.data.csv", encoding="utf-8") as data:
            titles = list(dict.fromkeys(row["panel"] for row in csv.DictReader(data)))
        for path in self.folder.iterdir():
            path.unlink()
        return titles

    def test_a_sweep_with_cases_outside_shows_the_price_of_one_percent(self) -> None:
        line = f"{PAIR} --sweep s=0.5,1,2"
        text = self.cknlab(f"{line} -o rows.csv").stdout
        self.assertRegex(text, r"s +within 1% +squared norm")
        self.assertRegex(text, r"\n1 +1476 +outside")
        self.assertRegex(text, r"\n2 +out of reach +outside")

        rows, words = self.saved("rows.csv")
        self.assertAlmostEqual(10 ** rows[1][-2], 1476, delta=0.1)
        self.assertEqual((rows[2][-1], words[2]), (2048, "outside; out of reach"))
        self.assertEqual(
            [title[:12] for title in self.panels(line)], ["The price of", "Distance fro"]
        )

    def test_a_sweep_of_members_shows_a_price_only_on_request(self) -> None:
        line = "norm --length 16 --layer pool=gauss:{s} --weights cos(2*pi*u/n) --sweep s=1,2"
        self.assertNotIn("within", self.cknlab(line).stdout)
        self.assertIn("within 10%", self.cknlab(f"{line} --within 0.1").stdout)
        self.assertEqual(self.panels(f"{line} --within 0.1")[0], "The price of an error")

    def test_the_price_leads_and_single_bars_are_left_out(self) -> None:
        titles = self.panels(README)
        self.assertIn("not in the RKHS", titles[0])
        self.assertEqual(
            titles[1:], ["Interactions of a member within 1%", "Cost by interaction distance"]
        )
        self.assertEqual(self.panels(f"{README} --panel degree"), ["Cost by degree"])

    def test_the_two_maps_of_three_layers(self) -> None:
        layers = "--length 8 --layer pool=taps:1:0.5 --layer pool=gauss:0.5 --layer pool=box:2"
        alpha = "--alpha 0,0,3,2,0,1"
        self.cknlab(f"response {layers} {alpha} --at 5 -o maps.npy")
        self.cknlab(f"operator E {layers} {alpha} -o e.npy")
        whole = np.load(self.folder / "e.npy")[:, 5].reshape(8, 8, 8, 8) ** 2
        expected = np.sqrt([whole.sum((2, 3)), whole.sum((0, 1))])
        np.testing.assert_allclose(np.load(self.folder / "maps.npy")[0], expected, atol=1e-15)
        self.refused(f"response --length 8 {alpha} --at 1", "three layers")
