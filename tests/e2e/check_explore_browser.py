"""The explorer in headless Chromium and Firefox, against the real server. CI runs this.

CKN_SCREENSHOTS names a folder for pictures; explorer.png there is that of the README.
"""

import json
import os
import re
import shlex
import sys
from urllib.parse import quote

from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from explorer_page import InChromium, InFirefox
from explorer_proxy import Proxy
from explorer_support import FACTORISATION, LAYER, NORM, SLOW, Server, wait_until
from relations import RELATIONS
from support import COMMAND

FIGURE2 = "response --length 32 --layer pool=ckn:2 --p 4 --q 0 --at 10,22"
PAST_THE_MEMORY = (
    "norm --length 65536 --layer patch=12,kernel=exp "
    "--function 'tanh(1+sum(x(i)*(i+1) for i in 0..11)/20)'"
)
# Records each request's path, and what the page shows whenever it calls an answer current.
WATCH = """
const send = window.fetch, main = document.querySelector("main");
Object.assign(window, { paths: [], currents: [] });
window.fetch = (path, options) => (paths.push(path), send(path, options));
new MutationObserver(() => main.dataset.state === "current" && currents.push(
    [document.querySelector("#formula").value, document.querySelector("#printed pre").textContent]
)).observe(main, { attributes: true, subtree: true, childList: true });
"""  # noqa: E501
# Firefox also stops at a part of the page that scrolls.
USABLE = """
const scrolls = (part) => navigator.userAgent.includes("Firefox") && part.scrollHeight > part.clientHeight;
return [...document.querySelectorAll("a, button, input, textarea, select, summary, pre, aside, #stage")]
    .filter((control) => !control.disabled && control.checkVisibility())
    .filter((control) => !control.matches("aside, #stage") || scrolls(control));
"""  # noqa: E501
OVERFLOW = "const e = document.documentElement; return e.scrollWidth - e.clientWidth"


# What each step of each preset promises: words of its text, and where the page must have them.
STORIES = {
    "Figure 2": [
        {"here 4": r"diagonal v − u = 4"},
        {"moved to 16": r"\n16 +12 +16 "},
        {"v − u = 8": r"diagonal v − u = 8"},
        {"lowers it": r"(?s)\n16 +8 +16 +0\.09.*\n16 +8 +16 +0\.02"},
    ],
    "A bump": [
        {"within 10%, which costs 1.699": r"^Within 10% of f, squared norm 1.699\|"},
        {"price is 2328": r"squared norm 2328\|"},
        {"costs 1587": r"squared norm 1587\|"},
        {"costs 8383": r"squared norm 8383\|"},
        {"on a line": r"weight +exp\(-dist\(u,16\)", "costs 2108": r"squared norm 2108\|"},
    ],
    "Proposition 1": [
        {"degree 2 that takes 58.3%": r"58.3% at degree 2"},
        {"the wave takes 82%": r"82% at degree 1"},
        {"degree 2 takes 92.8%": r"92.8% at degree 2"},
    ],
    "Proposition 2": [
        {"outside the space": "not in the RKHS", "costs 156.5": r"within 10% .* 156.5\n"},
        {"costs 2.773e+06": r"within 10% .* 2.773e\+06"},
        {"falls to 8.404e+04": r"within 10% .* 8.404e\+04"},
    ],
    "Proposition 2 on reals": [
        {"less than 10": r"^Within 10% of f, squared norm about \d\.\d+ to \d\.\d+\|On real"},
        {"more than 1000": r"squared norm about \d\.\d+e\+0[3-9] "},
    ],
    "What pooling buys": [
        {"8.651e-06 with it, and 4.576 without": r"dirac\|.* 4.576 .*gauss:2\|.* 8.651e-06 "},
        {"2.993 against 0.4406": r"dirac\|.* 0.4406 .*gauss:2\|.* 2.993 "},
    ],
    "Warping": [
        {"from 4.576 to 0.1722": r"no warp\|.* 4.576 .*warp 1000\|.* 0.1722 "},
        {"from 96 to 32.82": r"no warp\|.*Trace 96\|.*warp 1000\|.*Trace 32.82"},
        {"from 1.621 to 22.45": r"no warp\|.* 1.621\|.*warp 1000\|.* 22.45"},
    ],
    "A space in another": [
        {"are the same": "hold the same functions", "4833 times": " 1 to 4833 times"},
        {"lies in the other: 5 dimensions of 129": "129 for the first, 5 for the second, and 5 "},
        {"Neither space lies in the other": "neither space lies in the other"},
    ],
}


class EveryBrowser:
    def test_each_story_shows_what_its_steps_promise(self) -> None:
        self.open()
        self.assertEqual(self.texts("#presets button"), list(STORIES))
        for preset, steps in STORIES.items():
            for number, promises in enumerate(steps):
                self.click("#next-step" if number else f"#presets [value='{preset}']")
                told = self.find("#step").text
                large = self.texts("#verdicts :is(h2, .result)")
                shown = "|".join([*large, self.text("#printed pre")])
                for words, pattern in promises.items():
                    self.assertIn(words, told)
                    self.assertRegex(shown, pattern)
                for figure in re.findall(r"\d+\.\d[\d.e+-]*\d|\d{3,}", told):
                    self.assertIn(figure, " ".join(promises))
                self.assertEqual(self.texts("#presets [aria-pressed=true]"), [preset])
                self.look(f"{preset}-{number}")
            self.assertEqual(self.text("#next-step"), "Start again")

        self.type("#length", "16")
        self.assertEqual(self.texts("#presets [aria-pressed=true]"), [])
        self.assertRegex(self.find("#step").text, "^Before your change")
        self.click("#next-step")
        self.assertEqual(self.texts("#presets [aria-pressed=true]"), [preset])

    def look(self, name: str) -> None:
        self.assertTrue(self.text(".result") and self.titles(), name)
        self.assertEqual(self.script(OVERFLOW), 0, name)

    def test_a_comparison_varies_only_the_architecture_in_every_view(self) -> None:
        self.open(f"learning-curve {LAYER} --function 'x(u)' --examples 4,8")
        self.click("#compare")
        self.type("#noise", "0.5")
        self.type("#formula", "x(0)*x(1)")
        Select(self.find(".pool select")).select_by_value("box")
        self.find("#warp").send_keys(Keys.END)
        self.assert_shows_its_commands()
        first, second = self.lines()
        self.assertEqual(second.replace("box:3", "gauss:1").replace(" --warp 10000", ""), first)
        self.assertIn("--function 'x(0)*x(1)' --examples 4,8 --noise 0.5", first)
        warped = ["A: pool=gauss:1; no warp", "B: pool=box:3; warp 10000"]
        self.assertEqual(self.texts("#verdicts h2"), warped)

        plain = ["A: pool=gauss:1", "B: pool=box:3"]
        for view, names in ("norm", warped), ("spectrum", warped), ("response", plain):
            self.click(f"#tabs [value={view}]")
            self.assertEqual(self.texts("#verdicts h2"), names)
        self.find("#save [value=json]").click()
        expected = dict(zip(plain, map(self.json, self.lines()), strict=True))
        self.assertEqual(json.loads(self.saved("response.json")), expected)

        self.click("#tabs [value=command]")
        self.type("#line", "verify prop1")
        self.assert_shows_its_commands()
        self.assertEqual((self.texts("#facts h2"), len(self.texts(".claim"))), (plain, 2))

        self.find("#tabs [value=inclusion]").click()
        self.assertIn("without warping", self.find("#error").text)
        self.find("#warp").send_keys(Keys.HOME)
        self.assert_shows_its_commands()
        self.assertEqual(
            self.line(), f"inclusion {LAYER} --other patch=3,kernel=exp:0.6,pool=box:3"
        )

        self.click("#tabs [value=norm]")
        for control in "#compare", "#add-layer", "#compare", "#architectures button", "#drop":
            self.click(control)
        deep = "2 layers; patch=3, kernel=power:2 in layer 2"
        self.assertEqual(self.texts("#verdicts h2"), ["A: 1 layer", f"B: {deep}", f"C: {deep}"])

    def test_a_mistake_is_the_commands_error_and_is_in_sight(self) -> None:
        for field, text, size, words in (
            (".patch", "0,1,3", (1280, 720), "'1'"),
            ("#digits", "1,5", (1280, 720), "'1,5'"),
            (".pool [type=text]", "gauss:0,5", (1280, 720), "'5'"),
            ("#formula", "log(x(u))", (375, 667), "formula"),
            (".stride", "3", (1280, 500), "stride"),
        ):
            self.resize(*size)
            self.open(NORM.replace("gauss:1", "taps:1:2"))
            self.script("document.querySelector('#stage').scrollTop = 1000")
            self.type(field, text)
            wait_until(lambda: self.state() == "failed")
            said = self.cknlab(self.line(), 2).stderr.lower()
            wait_until(lambda said=said: self.text("#error").lower() in said)
            self.assertIn(words, said)
            self.assertTrue(self.in_sight("#error"), text)

    def test_what_an_answer_rests_on_is_shown(self) -> None:
        outside = f"{LAYER} --function 'x(u)+x(u)*x(u+5)'"
        for line, pattern in (
            (NORM, r"(?s)kind\s+exact.*digits\s+\d+ can be trusted"),
            (f"spectrum kernel {outside} --digits 9", r"50% is outside the space"),
            (f"learning-curve {outside} --examples 8 --measure 2", r"measured\s+\d.*real fits"),
        ):
            self.open(line)
            self.assertRegex(self.find("#facts").text, pattern)
            self.assertEqual(self.find("#digits").is_displayed(), "learning" not in line)

        self.type("#measure", Keys.BACKSPACE)
        self.type("#examples", Keys.BACKSPACE)
        self.settle()
        usual = self.text("#printed pre")
        typed = f"{self.line()} --examples {self.find('#examples').get_attribute('placeholder')}"
        self.assertEqual(self.cknlab(typed).stdout, usual)

    def test_the_diracs_stay_in_range_and_their_rings_on_their_bumps(self) -> None:
        self.open(FIGURE2)
        for _ in range(2):
            self.click("#add-dirac")
        self.assertIn("--at 10,22,0,16", self.line())

        self.type("#length", "16")
        self.find(".stride").send_keys(Keys.ARROW_UP)
        self.find("#p").send_keys(Keys.END)
        self.assert_shows_its_commands()
        self.assertIn("--p 12 --q 0 --at 2,6,0,0", self.line())
        self.assertIn("v − u = 8", self.text(".headline"))
        Select(self.find(".pool select")).select_by_value("global")
        self.settle()

        self.open("response --length 16 --layer pool=box:5 --at 0,7")
        self.assertRegex(self.text("#printed pre"), r"\n0 +0 +0 .*\n7 +7 +7 ")

    def test_any_line_runs_and_help_lists_examples_that_do(self) -> None:
        self.open(f"steps {LAYER}")
        self.type("#line", f"cknlab {NORM}  # a comment")
        self.assert_shows_its_commands()
        self.assertEqual(self.line(), NORM)

        for line in "help", Keys.BACKSPACE:
            self.type("#line", line)
            self.settle()
            self.assertTrue(self.find("#commands").is_displayed())
        for index in range(len(self.texts("#commands button"))):
            self.click(f"#commands :nth-child({index + 1})")
            self.assertTrue(self.text("#printed pre"))
            if self.line().startswith("operator"):
                self.assertEqual(
                    self.find("#printed pre").text, self.cknlab(self.line()).stdout[:-1]
                )
            self.type("#line", Keys.BACKSPACE)

    def test_a_filter_that_no_request_could_hold_is_not_offered(self) -> None:
        self.open("norm --length 8192 --layer patch=1 --function 'cos(u*u)*x(u)' --best-pool")
        self.assertIn("best filter", self.find("#facts").text)
        self.assertFalse(self.find("#use-best").is_displayed())

    def test_it_says_when_its_limit_of_memory_decided_the_route(self) -> None:
        self.open(PAST_THE_MEMORY)
        self.assertIn("limit of 1 GB", self.find("#limits").text)

    def test_the_courses_claims_keep_their_verdicts_and_other_servers_cookies_fit(self) -> None:
        self.open(FIGURE2)
        self.addCleanup(self.browser.delete_all_cookies)
        for name in "abcdefgh":
            self.browser.add_cookie({"name": name, "value": "1" * 4000})

        self.open("verify")
        self.assertEqual(self.line(), "verify")
        self.assertLessEqual(set(self.texts(".claim b")), {"holds", "conditional", "corrected"})
        self.click("#random")
        self.assertIn("not-applicable", self.texts(".claim b"))

    def test_pictures_grow_with_the_window(self) -> None:
        self.resize(1000, 720)
        self.open(FIGURE2)
        width = "return document.querySelector('.picture').clientWidth"
        before = self.script(width)
        self.resize(1250, 720)
        wait_until(lambda: self.script(width) > before)

    def test_it_works_under_a_prefix_and_says_when_a_tunnel_hangs(self) -> None:
        proxy = self.enterContext(Proxy(self.server.port))
        self.visit(f"{proxy.address}?token={self.server.token}#command={quote(NORM)}")
        self.assert_shows_its_commands()
        self.assertTrue(self.titles())

        proxy.flowing.clear()
        self.type("#formula", "x(u)")
        self.settle("gone")
        self.assertTrue(self.in_sight("#gone"))
        proxy.flowing.set()
        wait_until(lambda: self.state() == "current")
        self.assert_shows_its_commands()

    def test_typing_gives_the_commands_numbers_and_never_an_outdated_one(self) -> None:
        self.open(NORM)
        self.script(WATCH)
        self.type("#formula", "x(u)*12345")
        self.assert_shows_its_commands()
        self.assertIn("x(u)*12345", self.line())
        shown = float(self.text(".headline").split()[-1])
        self.assertAlmostEqual(shown / self.json(self.line())["norm_squared"], 1, 10)

        currents = self.script("return currents")
        self.assertTrue(currents)
        for formula, printed in currents:
            self.assertIn(f"sum({formula} for u)", printed)

    def test_each_caveat_is_in_large_type(self) -> None:
        for relation in RELATIONS.values():
            self.open(relation.line)
            self.assertIn(relation.headline, self.find(".result").text.lower())

    def test_a_wrong_formula_is_marked_at_its_place_and_stays_text(self) -> None:
        self.open(NORM)
        wrong = "x(u)+<img src=x onerror='window.ran=1'>"
        self.type("#formula", wrong)
        self.settle("failed")
        self.assertEqual(self.text("#formula-error mark"), "=")
        self.assertEqual(self.text("#formula-error"), wrong)
        self.assertEqual(self.find("#formula").get_attribute("aria-invalid"), "true")
        self.assertIn("outdated", self.text("#status"))
        self.assertFalse(self.find("#save button").is_enabled())
        self.assertIsNone(self.script("return window.ran"))

        self.type("#formula", "x(u)")
        self.settle()
        self.assertFalse(self.find("#formula-error").is_displayed())

    def test_dragging_a_dirac_and_a_slider(self) -> None:
        self.open(FIGURE2)
        lefts = "return [...document.querySelectorAll('.ring')].map((ring) => ring.offsetLeft)"
        at_10, at_22 = self.script(lefts)
        pixels = round((at_22 - at_10) / 12 * 3)
        drag = ActionChains(self.browser).click_and_hold(self.find(".ring"))
        drag.move_by_offset(pixels, -pixels).move_by_offset(pixels, -pixels).release().perform()
        self.assert_shows_its_commands()
        self.assertIn("--at 16,22", self.line())
        self.assertIn("Dirac at 16", self.find("#pictures img").get_attribute("alt"))

        ActionChains(self.browser).drag_and_drop_by_offset(self.find("#p"), -40, 0).perform()
        self.assert_shows_its_commands()
        self.assertIn("--p -", self.line())

    def test_the_pointer_or_the_keyboard_alone_moves_the_bump(self) -> None:
        def price() -> float:
            self.assert_shows_its_commands()
            return float(self.text(".result").split()[-1])

        self.open()
        self.click("#presets [value='A bump']")
        self.assertEqual(
            [title.split(":")[0] for title in self.titles()],
            ["Weights", "Weights of a member within 10%"],
        )
        prices = [price()]
        for slider, key, steps in (
            ("apart", Keys.ARROW_RIGHT, 2),
            ("along", Keys.ARROW_LEFT, 4),
            ("across", Keys.ARROW_LEFT, 2),
        ):
            self.find(f"#{slider}").send_keys(key * steps)
            prices.append(price())
        self.assertEqual(prices, sorted(set(prices)))

        start = self.find(".ring").rect["x"]
        self.find("#centre").send_keys(Keys.ARROW_LEFT * 8)
        self.assertEqual(price(), prices[-1])

        cell = (start - self.find(".ring").rect["x"]) / 8
        drag = ActionChains(self.browser).click_and_hold(self.find(".ring"))
        drag.move_by_offset(round(3 * cell), -round(5 * cell)).release().perform()
        self.assertLess(price(), prices[-1])
        self.assertRegex(self.line(), r"dist\(u,v\)-4\).*/2,12\)")

        self.click(".card + .card .remove")
        ActionChains(self.browser).drag_and_drop_by_offset(self.find(".ring"), 40, 0).perform()
        self.assert_shows_its_commands()
        self.assertRegex(self.line(), r"--weights 'exp\(-dist\(u,1[5-8]\)")

    def test_stop_a_newer_question_and_leaving_end_the_work(self) -> None:
        def start_slow(selector: str) -> None:
            self.find(selector).click()
            wait_until(self.find("#stop").is_displayed)
            self.assertTrue(self.find("#progress").is_displayed())
            server.wait_for_processes(1)

        server = Server()
        self.addCleanup(server.stop)
        self.load(SLOW, server)
        self.click("#tabs [value=norm]")
        start_slow("#tabs [value=learning]")
        self.find("#stop").click()
        self.settle("stopped")
        server.wait_for_processes(0)

        start_slow("#again")
        self.type("#measure", Keys.BACKSPACE)
        self.type("#examples", "4")
        self.assert_shows_its_commands()
        self.browser.get("about:blank")
        server.wait_for_processes(0)

        self.load(FACTORISATION, server)
        for _ in range(9):  # more than there are places
            self.find(".pool [type=range]").send_keys(Keys.ARROW_RIGHT)
            wait_until(self.find("#stop").is_displayed)
        server.wait_for_processes(1)
        self.assertEqual(self.state(), "working")
        self.browser.get("about:blank")
        server.wait_for_processes(0)

    def test_reload_back_and_forward(self) -> None:
        def seen() -> tuple[str, str]:
            self.settle()
            return self.text("#code"), self.text("#verdicts")

        self.open(NORM)
        steps = [seen()]
        for act in (
            self.find("#compare").click,
            lambda: self.find(".pool [type=range]").send_keys(Keys.ARROW_RIGHT),
            self.find("#tabs [value=spectrum]").click,
        ):
            act()
            steps.append(seen())
        self.assertEqual(len(set(steps)), len(steps))
        self.assertEqual(self.texts("#verdicts h2"), ["A: pool=gauss:1", "B: pool=gauss:1.05"])

        self.browser.refresh()
        self.assertEqual(seen(), steps[-1])
        for step in reversed(steps[:-1]):
            self.browser.back()
            wait_until(lambda step=step: seen() == step)
        self.browser.forward()
        wait_until(lambda: seen() == steps[1])

    def test_layers_are_added_changed_and_removed(self) -> None:
        self.open(f"spectrum filter {LAYER}")
        self.click("#add-layer")
        Select(self.find(".card + .card .pool select")).select_by_value("other")
        self.type(".card + .card .pool [type=text]", "gauss:1:2")
        self.find(".card + .card .stride").send_keys(Keys.ARROW_UP)
        self.click(".card .remove")
        self.assert_shows_its_commands()
        layers = "--layer patch=3,kernel=power:2,pool=gauss:1:2,stride=2"
        self.assertEqual(self.line(), f"spectrum filter --length 16 {layers}")
        wait_until(lambda: self.script("return document.querySelector('.taps img')?.width"))

    def test_the_keyboard_reaches_every_control(self) -> None:
        for line in NORM, FIGURE2:
            self.open(line)
            self.script(
                "window.reached = []; addEventListener('focusin', (e) => reached.push(e.target))"
            )
            controls = self.script(USABLE)
            ActionChains(self.browser).send_keys(Keys.TAB * len(controls)).perform()
            self.assertEqual(self.script("return reached"), controls)

        self.find("#handles input").send_keys(Keys.ARROW_RIGHT)
        self.assertIn("--at 11,22", self.line())

    def test_saving_keeps_the_focus_and_outlasts_a_change_of_view(self) -> None:
        self.open(NORM)
        self.script(WATCH)
        self.find("#save [value=json]").send_keys(Keys.ENTER)
        self.assertEqual(json.loads(self.saved("norm.json")), self.json(f"{NORM} --plot p.svg"))
        self.assertEqual(self.browser.switch_to.active_element.text, "JSON")
        ring = self.browser.switch_to.active_element.value_of_css_property("outline-color")
        self.assertNotEqual(ring, self.find("#error").value_of_css_property("color"))

        self.type("#size", "3.25in")
        click = "for (const each of arguments) document.querySelector(each).click()"
        self.script(click, "#save [value=svg]", "#tabs [value=spectrum]")
        self.cknlab(f"{NORM} --plot p.svg --size 3.25in")
        self.assertEqual(self.saved("norm.svg"), (self.folder / "p.svg").read_bytes())
        self.assertEqual(sum(path.startswith("again") for path in self.script("return paths")), 2)

    def test_the_question_is_carried_to_another_server(self) -> None:
        def carry() -> None:
            self.type("#carry", self.server.address + Keys.ENTER)
            wait_until(lambda: self.server.token in self.browser.current_url)
            self.assert_shows_its_commands()
            self.assertEqual(self.line(), f"norm {LAYER} --function 1")

        server = Server()
        self.addCleanup(server.stop)
        self.load(NORM, server)
        self.settle()
        server.stop()
        self.type("#formula", "1")
        self.settle("gone")
        carry()

        self.visit(self.browser.current_url.replace(self.server.token, server.token))
        carry()


class Firefox(EveryBrowser, InFirefox):
    pass


class Chromium(EveryBrowser, InChromium):
    def setUp(self) -> None:
        super().setUp()
        self.browser.get("about:blank")
        self.browser.get_log("browser")

    def look(self, name: str) -> None:
        """The first step of each story fits both screens in both themes."""
        super().look(name)
        screens = (375, "light"), (375, "dark"), (1280, "dark"), (1280, "light")
        for width, theme in screens if name.endswith("-0") else screens[-1:]:
            self.resize(width, 720, theme)
            self.assertEqual(self.script(OVERFLOW), 0)
            self.photograph(f"explorer-{name}-{width}-{theme}")
        self.assertEqual(self.script("return document.documentElement.scrollHeight"), 720)
        if name == "A bump-0":
            self.resize(1280, 750, scale=1.5)
            self.photograph("explorer")
        self.assertEqual(self.browser.get_log("browser"), [])

    def test_the_best_filter_has_the_complexity_that_was_promised(self) -> None:
        self.open()
        self.type("#formula", "(1+cos(6*pi*u/n))*x(u)*x(u+1)")
        self.click("#best")
        promised = self.json(self.line())["best_complexity"]
        self.click("#use-best")
        self.assertAlmostEqual(self.json(self.lines()[1])["complexity"] / promised, 1, 6)
        self.assertEqual(self.text("#verdicts h2"), "A: pool=gauss:1")

    def test_the_python_gives_the_commands_result(self) -> None:
        programs, expected = [], []
        for line in (
            f"{NORM} --alphabet 0,1 --digits 20",
            f"{NORM} --within 7%",
            f"spectrum kernel {LAYER} --warp 3",
            f"learning-curve {LAYER} --function 'x(u)' --examples 4,8 --lambda 1e-3",
            f"stability {LAYER} --tau 0.5 --invariance shift:2 --rounded",
            f"steps {LAYER}",
            f"inclusion {LAYER} --other patch=3,kernel=relu",
        ):
            self.open(line)
            self.assertCountEqual(shlex.split(self.line()), shlex.split(line))
            self.click("#languages [value=python]")
            programs.append(self.text("#code"))
            expected.append(self.json(line))

        self.click("#tabs [value=norm]")
        programs.append(
            self.text("#code") + "\nresult = {k: v.to_dict() for k, v in result.items()}"
        )
        self.click("#languages [value=shell]")
        expected.append(
            dict(zip(self.texts("#verdicts h2"), map(self.json, self.lines()), strict=True))
        )

        show = "\nprint(json.dumps(result if type(result) is dict else result.to_dict()))\n"
        program = "import json\n" + "".join(each + show for each in programs)
        build = COMMAND.parent
        paths = {"PYTHONPATH": str(build / "python"), "PATH": f"{build}:{os.environ['PATH']}"}
        printed = self.call([sys.executable, "-c", program], env={**os.environ, **paths}).stdout
        self.assertEqual([json.loads(row) for row in printed.splitlines()], expected)

    def test_each_block_of_the_course_opens_with_its_own_result(self) -> None:
        self.open()
        self.find("#course").click()
        wait_until(lambda: self.script("return document.querySelector('.explore')"))
        self.find(".experiment input").send_keys(Keys.END)
        blocks = self.script("""return [...document.querySelectorAll(".experiment")].map(
            (block) => [block.querySelector(".explore").href, block.querySelector(".output").textContent])""")  # noqa: E501

        verdicts = self.texts(".claim b")
        self.find(".claims .explore").click()
        wait_until(lambda: self.script("return document.querySelector('#facts .claim')"))
        self.assertEqual(self.texts(".claim b"), verdicts)

        self.assertGreater(len(blocks), 10)
        for address, output in blocks:
            self.visit(address)
            wait_until(lambda: self.state() != "working")
            self.assertEqual((self.state(), self.text("#printed pre")), ("current", output))
