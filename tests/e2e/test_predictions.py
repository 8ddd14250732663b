"""A learning curve prints no prediction that real fits contradict."""

import json

from support import Case

RARE = (
    "learning-curve --length 12 --layer patch=3,kernel=relu --ntk --alphabet normal:4 "
    "--function 'abs(x(u)-x(u+1)+0.5*x(u+2))'"
)
FEW_SIGNALS = "learning-curve --length 4 --layer patch=3,kernel=exp --function 'x(0)*x(1)'"


class Predictions(Case):
    def test_rare_letters_are_measured_and_a_wrong_prediction_is_withheld(self) -> None:
        curve = self.json(f"{RARE} --examples 16,512")
        self.assertAlmostEqual(curve["predicted"][0], 14.54, 2)
        self.assertIsNone(curve["predicted"][1])
        self.assertAlmostEqual(curve["measured"][1], 3.3e-2, delta=0.7e-2)
        self.assertEqual(curve["checked_up_to"], 512)

    def test_a_doubtful_prediction_that_no_fit_can_check_is_withheld(self) -> None:
        curve = self.json(f"{RARE} --examples 8,20000,10000000")
        self.assertEqual([value is None for value in curve["predicted"]], [False, True, False])
        self.assertEqual(curve["measured"][1:], [None, None])

    def test_fits_that_bear_out_a_prediction_on_signs_are_not_listed(self) -> None:
        curve = self.json(f"{FEW_SIGNALS} --examples 2,4")
        self.assertEqual(curve["checked_up_to"], 4)
        self.assertNotIn("measured", curve)

    def test_every_form_shows_what_is_withheld(self) -> None:
        line = f"{FEW_SIGNALS} --examples 4,32"
        text = self.cknlab(f"{line} -o curve.csv --plot curve.svg").stdout
        self.assertRegex(text, r"\n32 +withheld ")
        self.assertIn("\n32,nan,", (self.folder / "curve.csv").read_text())
        self.assertIn("prediction withheld", (self.folder / "curve.svg").read_text())

        sweep = f"{line} --sweep kernel=linear,exp"
        self.assertRegex(self.cknlab(sweep).stdout, r"\nexp +32 +withheld ")
        cases = json.loads(self.cknlab(f"{sweep} --json").stdout)
        self.assertEqual([case["predicted"][1] is None for case in cases], [False, True])
