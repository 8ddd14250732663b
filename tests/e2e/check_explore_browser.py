"""The explorer in headless Chromium and Firefox, against the real server. CI runs this.

CKN_SCREENSHOTS names a folder for pictures; explorer.png there is that of the README.
"""

import json
import os
import shlex
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any
from urllib.parse import quote

from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.select import Select

from explorer_browsers import chromium, firefox
from explorer_support import LAYER, NORM, SLOW, Server, wait_until
from relations import RELATIONS
from support import COMMAND, Case

FIGURE2 = "response --length 32 --layer pool=ckn:2 --p 4 --q 0 --at 10,22"
# Records the name of each job, and what the page shows each time that it calls an answer current.
WATCH = """
const send = window.fetch, main = document.querySelector("main");
Object.assign(window, { jobs: [], currents: [] });
window.fetch = (path, options) => (jobs.push(...(path.match(/(?<=ask.job=).*/) ?? [])), send(path, options));
new MutationObserver(() => main.dataset.state === "current" && currents.push(
    [document.querySelector("#formula").value, document.querySelector("#printed pre").textContent]
)).observe(main, { attributes: true, subtree: true, childList: true });
"""  # noqa: E501
USABLE = """
return [...document.querySelectorAll("a, button, input, textarea, select, summary, pre")]
    .filter((control) => !control.disabled && control.checkVisibility());
"""
OVERFLOW = "const e = document.documentElement; return e.scrollWidth - e.clientWidth"


def setUpModule() -> None:
    global SERVER, DOWNLOADS
    SERVER = Server()
    unittest.addModuleCleanup(SERVER.stop)
    folder = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(folder.cleanup)
    DOWNLOADS = Path(folder.name)


class Page(Case):
    browser: WebDriver

    def find(self, selector: str) -> WebElement:
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def script(self, *words: object) -> Any:  # noqa: ANN401
        return self.browser.execute_script(*words)

    def text(self, selector: str) -> str:
        return self.script("return document.querySelector(arguments[0]).textContent", selector)

    def state(self) -> str:
        return self.script("return document.querySelector('main').dataset.state ?? 'working'")

    def settle(self, expected: str = "current") -> None:
        wait_until(lambda: self.state() != "working")
        self.assertEqual(self.state(), expected, self.text("#error"))

    def load(self, line: str = "", server: Server | None = None) -> None:
        self.browser.get("about:blank")
        self.browser.get((server or SERVER).address + (line and f"#command={quote(line)}"))

    def open(self, line: str = "") -> None:
        self.load(line)
        self.settle()

    def click(self, selector: str) -> None:
        self.find(selector).click()
        self.settle()

    def type(self, selector: str, text: str) -> None:
        self.find(selector).send_keys(Keys.CONTROL, "a")
        self.find(selector).send_keys(text)

    def line(self) -> str:
        return self.text("#code").removeprefix("cknlab ")

    def assert_shows_its_command(self) -> None:
        """The page's text is what its own command prints in a shell."""
        self.settle()
        plot = "" if self.line().startswith("verify") else " --plot p.svg"
        self.assertEqual(self.text("#printed pre"), self.cknlab(self.line() + plot).stdout)


class EveryBrowser:
    def test_typing_gives_the_commands_numbers_and_never_an_outdated_one(self) -> None:
        self.open(NORM)
        self.script(WATCH)
        self.type("#formula", "x(u)*12345")
        self.assert_shows_its_command()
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
        self.assertEqual(self.text("#formula-error code"), wrong)
        self.assertEqual(self.find("#formula").get_attribute("aria-invalid"), "true")
        self.assertIn("outdated", self.text("#status"))
        self.assertFalse(self.find("#save button").is_enabled())
        self.assertIsNone(self.script("return window.ran"))

        self.type("#formula", "x(u)")
        self.settle()
        self.assertFalse(self.find("#formula-error").is_displayed())

    def test_dragging_a_dirac_and_a_slider(self) -> None:
        self.open(FIGURE2)
        step = self.find(".ring").rect["x"], self.find(".picture + .picture .ring").rect["x"]
        pixels = round((step[1] - step[0] - self.find(".picture").rect["width"]) / 12 * 3)
        drag = ActionChains(self.browser).click_and_hold(self.find(".ring"))
        drag.move_by_offset(pixels, -pixels).move_by_offset(pixels, -pixels).release().perform()
        self.assert_shows_its_command()
        self.assertIn("--at 16,22", self.line())
        self.assertIn("Dirac at 16", self.find("#pictures img").get_attribute("alt"))

        ActionChains(self.browser).drag_and_drop_by_offset(self.find("#p"), -40, 0).perform()
        self.assert_shows_its_command()
        self.assertIn("--p -", self.line())

    def test_stop_and_a_newer_question_cancel_the_work(self) -> None:
        def start_slow(selector: str) -> str:
            self.find(selector).click()
            job = self.script("return jobs.at(-1)")
            wait_until(self.find("#stop").is_displayed)
            self.assertTrue(self.find("#progress").is_displayed() and SERVER.progress(job))
            return job

        self.load(SLOW)
        self.script(WATCH)
        self.click("#tabs [value=norm]")
        job = start_slow("#tabs [value=learning]")
        self.find("#stop").click()
        self.settle("stopped")
        wait_until(lambda: not SERVER.progress(job))

        job = start_slow("#again")
        self.type("#measure", Keys.BACKSPACE)
        self.assert_shows_its_command()
        wait_until(lambda: not SERVER.progress(job))

    def test_reload_back_and_forward(self) -> None:
        def seen() -> tuple[str, str]:
            self.settle()
            return self.line(), self.text("#verdicts")

        self.open(NORM)
        steps = [seen()]
        for act in (
            self.find("#pin").click,
            lambda: self.find(".pool [type=range]").send_keys(Keys.ARROW_RIGHT),
            self.find("#tabs [value=spectrum]").click,
        ):
            act()
            steps.append(seen())
        self.assertEqual(len(set(steps)), len(steps))
        self.assertIn("pool=gauss:1.05", self.line())
        self.assertIn("Pinned: pool=gauss:1", self.text(".pinned"))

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
        self.assert_shows_its_command()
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

    def test_saving(self) -> None:
        self.open(NORM)
        self.click("#save [value=json]")
        saved = DOWNLOADS / "norm.json"
        wait_until(lambda: saved.exists() and saved.read_text().endswith("}"))
        self.assertEqual(json.loads(saved.read_text()), self.json(NORM))
        saved.unlink()

    def test_it_says_when_the_server_is_gone(self) -> None:
        server = Server()
        self.addCleanup(server.stop)
        self.load(NORM, server)
        self.settle()
        server.stop()
        self.type("#formula", "1")
        self.settle("gone")
        self.assertTrue(self.find("#gone").is_displayed())


class Firefox(EveryBrowser, Page):
    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = firefox(str(DOWNLOADS))
        cls.addClassCleanup(cls.browser.quit)
        cls.browser.set_window_size(1280, 860)


class Chromium(EveryBrowser, Page):
    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = chromium()
        cls.addClassCleanup(cls.browser.quit)
        saving = {"behavior": "allow", "downloadPath": str(DOWNLOADS)}
        cls.browser.execute_cdp_cmd("Browser.setDownloadBehavior", saving)

    def setUp(self) -> None:
        super().setUp()
        self.emulate(1280, "light")

    def emulate(self, width: int, theme: str, scale: float = 1, height: int = 720) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
        media = {"features": [{"name": "prefers-color-scheme", "value": theme}]}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)

    def photograph(self, name: str) -> None:
        if folder := os.environ.get("CKN_SCREENSHOTS"):
            wait_until(lambda: self.find("#layers").get_attribute("aria-busy") == "false")
            self.browser.save_screenshot(f"{folder}/{name}.png")

    def test_every_preset_is_answered_and_fits_both_screens_in_both_themes(self) -> None:
        self.open()
        self.browser.get_log("browser")
        for index, preset in enumerate(self.browser.find_elements(By.CSS_SELECTOR, "#presets *")):
            preset.click()
            self.assert_shows_its_command()
            self.assertTrue(self.text(".result") and self.find("#pictures img").is_displayed())
            for width, theme in (375, "light"), (375, "dark"), (1280, "dark"), (1280, "light"):
                self.emulate(width, theme)
                self.assertEqual(self.script(OVERFLOW), 0)
                self.photograph(f"explorer-{index}-{width}-{theme}")
            self.assertEqual(self.script("return document.documentElement.scrollHeight"), 720)
        self.assertEqual(self.browser.get_log("browser"), [])

    def test_the_best_filter_has_the_complexity_that_was_promised(self) -> None:
        self.emulate(1280, "light", 1.5, 750)
        self.open()
        self.type("#formula", "(1+cos(6*pi*u/n))*x(u)*x(u+1)")
        self.click("#best")
        self.photograph("explorer")
        promised = self.json(self.line())["best_complexity"]
        self.click("#use-best")
        self.assertAlmostEqual(self.json(self.line())["complexity"] / promised, 1, 6)
        self.assertIn("pool=gauss:1", self.text(".pinned"))

    def test_the_python_gives_the_commands_result(self) -> None:
        programs, expected = [], []
        for line in (
            f"{NORM} --alphabet 0,1 --digits 20",
            f"spectrum kernel {LAYER} --warp 3",
            f"learning-curve {LAYER} --function 'x(u)' --examples 4,8 --lambda 1e-3",
            f"stability {LAYER} --tau 0.5 --invariance shift:2 --rounded",
            f"steps {LAYER}",
        ):
            self.open(line)
            self.assertCountEqual(shlex.split(self.line()), shlex.split(line))
            self.click("#languages [value=python]")
            programs.append(self.text("#code"))
            expected.append(self.json(line))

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

        self.assertGreater(len(blocks), 10)
        for address, output in blocks:
            self.browser.get(address)
            wait_until(lambda: self.state() != "working")
            self.assertEqual((self.state(), self.text("#printed pre")), ("current", output))
