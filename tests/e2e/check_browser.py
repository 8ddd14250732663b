"""The lessons in headless Chromium and Firefox. CI runs this. CKN_SCREENSHOTS names a folder for pictures."""

import base64
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from urllib.parse import unquote

from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.firefox.service import Service as FirefoxService
from selenium.webdriver.support.wait import WebDriverWait

from course_steps import STEPS, is_kept
from relations import RELATIONS
from support import COMMAND, ROOT

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
           --disable-component-update --disable-sync --disable-dev-shm-usage""".split()
# Every position of every slider: the pictures that the browser could draw, and the texts beside them.
SLIDE = """
const [figure, done] = arguments, seen = [];
(async () => {
    for (const input of figure.querySelectorAll("input")) {
        const steps = [];
        for (let step = 0; step <= input.max; step++) {
            input.value = step;
            input.dispatchEvent(new Event("input"));
            const images = [...figure.querySelectorAll("img")];
            await Promise.all(images.map((image) => image.decode()));
            steps.push(images.map((image) => image.src).join());
        }
        input.value = input.defaultValue;
        input.dispatchEvent(new Event("input"));
        seen.push([input.id, steps.length, new Set(steps).size]);
    }
})().then(() => done(seen), (error) => done(String(error)));
"""
# At each position of all of a block's sliders together: how much the page is too wide, and where the result and the pictures are.
VISIT = """
const figure = arguments[0], inputs = [...figure.querySelectorAll("input")], page = document.documentElement, seen = [];
const box = (selector) => figure.querySelector(selector).getBoundingClientRect();
const move = (input, value) => { input.value = value; input.dispatchEvent(new Event("input")); };
function visit([input, ...rest]) {
    if (!input) return seen.push([page.scrollWidth - page.clientWidth, box(".result").top, box(".result").bottom,
        box(".panels").top, box(innerWidth > 1000 ? ".panels" : "img").bottom]);
    for (let step = 0; step <= input.max; step++) { move(input, step); visit(rest); }
    move(input, input.defaultValue);
}
const replaceState = history.replaceState; // browsers limit how often an address may change
history.replaceState = () => {};
figure.scrollIntoView();
visit(inputs);
history.replaceState = replaceState;
return seen;
"""
SET = """
const [number, names] = arguments, figure = document.getElementById(`e${number}`);
const { sliders } = (window.blocks ??= JSON.parse(document.getElementById("frames").textContent).blocks)[number - 1];
figure.querySelectorAll("input").forEach((input, i) => {
    input.value = sliders[i].names.indexOf(names[i]);
    input.dispatchEvent(new Event("input"));
});
const shown = [...figure.querySelectorAll(".sliders b")].map((name) => name.textContent);
return [shown, figure.querySelector(".result").innerText, figure.querySelector(".output").textContent];
"""
EXTENT = """
const figure = arguments[0], box = (selector) => figure.querySelector(selector).getBoundingClientRect();
return [box(".controls").top, box(".result").bottom, box("img").bottom, box(".panels").bottom];
"""
# The mean red of the opaque pixels in the title of a picture.
INK = """
const [image, done] = arguments, canvas = document.createElement("canvas").getContext("2d");
image.decode().then(() => {
    canvas.drawImage(image, 0, 0);
    const pixels = canvas.getImageData(0, 0, 300, 20).data, inked = [];
    for (let i = 0; i < pixels.length; i += 4) if (pixels[i + 3] > 200) inked.push(pixels[i]);
    done(inked.reduce((a, b) => a + b) / inked.length);
});
"""
# The texts of an SVG that leave it or run into each other, as the browser sets them.
COLLISIONS = """
const page = document.documentElement.getBoundingClientRect(), found = [];
const texts = [...document.querySelectorAll("text")].filter((text) => text.textContent.trim());
const upright = texts.filter((text) => !/rotate\\(-35/.test(text.parentNode.getAttribute("transform")));
const slack = 2; // a box includes the room above and below the letters
for (const text of texts) {
    const a = text.getBoundingClientRect();
    if (a.left < -slack || a.top < -slack || a.right > page.right + slack || a.bottom > page.bottom + slack)
        found.push(text.textContent);
    for (const other of upright.includes(text) ? upright.slice(upright.indexOf(text) + 1) : []) {
        const b = other.getBoundingClientRect();
        if (Math.min(a.right, b.right) - Math.max(a.left, b.left) > slack &&
            Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > slack)
            found.push(text.textContent + " / " + other.textContent);
    }
}
return [texts.length, found];
"""
OWN = r"""# <script>window.ran = 1</script> $\newcommand{\R}{\mathbb{R}}$

<img src=x onerror="window.ran = 1"> [a link](javascript&colon;window.ran=1) $x \in \R$
$\href{javascript:window.ran=1}{y}$

$a^1^2$

```cknlab
slider d = 0 1
label d = </script><script>window.ran = 1</script>
names d = '<img src=x onerror="window.ran=1">' '</svg>&<!--'
norm --length 8 --layer pool=dirac --layer patch=3,kernel=power:2 --weights 'mod(v-u,n)=={d}'
```
"""
LONG = r"""# Long formulas $\newcommand{\R}{Q}$

$\R$ $Q$ and $\left(WIDE\right)$, in a line.

- $\frac{WIDE}{2}$

$$WIDE$$
""".replace("WIDE", "+".join(["x_u"] * 40))
PAPER = r"""# On $\alpha^2$

[TOC]

$\newcommand*{\mine}{z}$

## With $\mine$

> [!fold] Why *this* $x$
> Because.
>
> > [!FOLD]
> >
> > Within.

> A quote.

| Number |
|---:|
| 1 |

\begin{equation} WIDE \end{equation}
""".replace("WIDE", "+".join(["x_u"] * 20))
# Sets the two sides of a formula "a, b" in turn, each in the same place.
SIDE = """
const [formula, side] = arguments;
formula.dataset.tex ??= formula.querySelector("annotation").textContent;
formula.style = "display: block; width: 5em; height: 2em";
katex.render(formula.dataset.tex.split(", ")[side], formula);
"""
# The punctuation that a line starts with, although it follows a formula.
STRAY = """
return [...document.querySelectorAll("x-equation:not([type])")].filter((formula) => {
    if (!/^[.,]/.test(formula.nextSibling?.data ?? "")) return false;
    const sign = new Range(), end = [...formula.querySelectorAll(".katex-html > *")].at(-1);
    sign.setStart(formula.nextSibling, 0);
    sign.setEnd(formula.nextSibling, 1);
    return sign.getBoundingClientRect().left < end.getBoundingClientRect().right - 2;
}).length;
"""
OVERFLOW = "const e = document.documentElement; return e.scrollWidth - e.clientWidth"


def setUpModule():
    global FOLDER
    folder = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(folder.cleanup)
    FOLDER = Path(folder.name)
    (FOLDER / "own.md").write_text(OWN)
    (FOLDER / "paper.md").write_text(PAPER)
    (FOLDER / "twice.md").write_text("# One & two\n\n## Frames\n")
    (FOLDER / "long.md").write_text(LONG)
    blocks = [f"```cknlab\n{relation.line}\n```\n" for relation in RELATIONS.values()]
    (FOLDER / "relations.md").write_text("".join(blocks))
    fonts = ROOT / "tests" / "data" / "lessons" / "fonts.md"
    for words in (
        ["-o", "lessons.html"],
        ["relations.md", "-o", "relations.html"],
        ["twice.md", "twice.md", "-o", "twice.html"],
        ["paper.md", "-o", "paper.html"],
        ["own.md", "-o", "own.html"],
        [fonts, "long.md", "-o", "fonts.html"],
    ):
        subprocess.run([COMMAND, "lessons", *words], cwd=FOLDER, check=True, capture_output=True)


class Page:
    """What both browsers must do."""

    def setUp(self):
        """A moved slider shows in the address, so the same address needs no new load."""
        self.resize(1280, 720)
        if self.browser.current_url != (FOLDER / "lessons.html").as_uri():
            self.open("lessons.html")

    def open(self, name):
        self.browser.get((FOLDER / name).as_uri())

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def find_all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def script(self, *words):
        return self.browser.execute_script(*words)

    def press(self, slider, keys):
        self.browser.find_element(By.ID, slider).send_keys(keys)

    def test_every_step_of_every_slider_draws_a_new_picture(self):
        figures = self.find_all(".experiment")
        self.assertEqual(len(figures), 20)
        for figure in figures:
            sliders = self.browser.execute_async_script(SLIDE, figure)
            self.assertIsInstance(sliders, list)
            self.assertTrue(sliders)
            for name, steps, different in sliders:
                self.assertEqual(different, steps, name)

    def test_keys_move_a_slider_and_its_result(self):
        self.assertEqual(self.find("#e4 [role=status] .result").text, "Squared norm 2.667")
        self.press("e4.d", Keys.ARROW_RIGHT * 3)
        self.assertEqual(self.find("#e4 [role=status] .result").text, "Not in the RKHS, at distance 1")
        self.assertIn("beyond the reach", self.find("#e4 .leading + dd").text)
        self.assertIn("mod(v-u,n)==5", self.find("#e4 .command").text)

    def test_each_caveat_is_in_large_type(self):
        self.open("relations.html")
        results = self.find_all("[role=status] .result")
        for relation, result in zip(RELATIONS.values(), results, strict=True):
            self.assertIn(relation.headline, result.text.lower())

    def test_the_claims_show_their_statements_with_indices(self):
        self.assertIn("‖f‖² is the least", self.find("#claim-prop1:not([open]) summary").text)
        self.assertIn("L<sub>p</sub>A ⊗", self.find(".claims").get_property("innerHTML"))
        self.assertNotRegex(self.find(".claims").get_property("textContent"), "[_^]")

    def test_positions_survive_reload_back_and_a_copied_link(self):
        self.find("nav a[href^='#3-']").click()
        self.press("e4.d", Keys.ARROW_RIGHT)
        self.press("e8.wave", Keys.HOME)
        link = self.browser.current_url

        def check():
            self.assertEqual(self.find("#e4 [role=status] .result").text, "Squared norm 4")
            self.assertEqual(self.find("#e8 [role=status] .result").text, "Squared norm 31.71")

        self.browser.refresh()
        check()
        self.browser.back()
        check()
        self.browser.refresh()
        check()
        self.browser.get((FOLDER / "own.html").as_uri())
        self.browser.back()
        check()
        self.browser.get("about:blank")
        self.browser.get(link)
        check()
        top = "return document.getElementById('e8').getBoundingClientRect().top"
        self.assertLess(abs(self.script(top)), 40)

    def test_formulas_are_set(self):
        count = "return document.querySelectorAll(arguments[0]).length"
        self.assertGreater(self.script(count, "x-equation"), 150)
        self.assertEqual(self.script(count, ".katex-html"), self.script(count, "x-equation"))

    def pixels(self, element):
        self.browser.execute_async_script("document.fonts.ready.then(() => arguments[0]())")
        return element.screenshot_as_png

    def test_each_pair_of_letters_differs(self):
        self.open("fonts.html")
        pairs = self.find_all("section:first-of-type x-equation:not([type])")
        self.assertEqual(len(pairs), 5)
        for pair in pairs:
            pictures = []
            for side in (0, 1, 1):
                self.script(SIDE, pair, side)
                pictures.append(self.pixels(pair))
            self.assertTrue(pictures[0] != pictures[1] == pictures[2], pair.text)

        fonts = self.script("return [...document.fonts].map((f) => [f.family, f.status])")
        loaded = {family.strip('"') for family, status in fonts if status == "loaded"}
        self.assertLessEqual({"KaTeX_AMS", "KaTeX_Caligraphic", "KaTeX_Math"}, loaded)

    def test_a_box_a_comment_and_a_new_command_keep_their_meaning(self):
        self.open("fonts.html")
        self.assertNotEqual(self.find(".fbox").value_of_css_property("border-top-width"), "0px")
        shown = [e.get_property("textContent") for e in self.find_all(".katex-html")]
        self.assertIn("a=b", shown)
        self.assertEqual(shown.count("Q"), 2)

    def test_a_long_formula_does_not_widen_the_page(self):
        self.open("fonts.html")
        self.resize(375, 667)
        self.assertEqual(self.script(OVERFLOW), 0)
        paragraph = self.find("section:last-of-type p")
        self.assertGreater(paragraph.get_property("scrollWidth"), 1000)
        self.assertEqual(paragraph.value_of_css_property("overflow-x"), "auto")

    def test_focus_shows_the_picture_and_is_never_under_the_sliders(self):
        figure, slider = self.find("#e4"), self.browser.find_element(By.ID, "e4.d")
        for width, height in ((1280, 720), (375, 667)):
            self.resize(width, height)
            self.script("arguments[0].scrollIntoView(false); arguments[0].focus()", slider)
            top, _, first, last = self.script(EXTENT, figure)
            self.assertGreater(top, -1)
            self.assertLess(last if width > 1000 else first, height + 1)

            button = self.find("#e4 button")
            self.script("arguments[0].scrollIntoView(); arguments[0].focus()", button)
            self.assertGreater(
                self.script("return arguments[0].getBoundingClientRect().top", button),
                self.script(EXTENT, figure)[1],
            )

    def test_links_lead_somewhere(self):
        targets = self.script("return [...document.links].map((link) => link.getAttribute('href'))")
        self.assertGreater(len(targets), 20)
        ids = self.script("return [...document.querySelectorAll('[id]')].map((e) => '#' + e.id)")
        self.assertEqual(len(ids), len(set(ids)))
        self.assertLessEqual(set(targets), set(ids))
        self.assertEqual(len(self.find_all(".claim")), 24)
        self.find("#claim-prop2-pseudoinverse a[href='#claim-prop2']").click()
        WebDriverWait(self.browser, 10).until(lambda _: self.find("#claim-prop2 dl").is_displayed())

    def test_a_command_is_copied_by_keyboard(self):
        self.press("e2.k", Keys.TAB)
        self.browser.switch_to.active_element.send_keys(Keys.TAB)  # past the details
        button = self.browser.switch_to.active_element
        button.send_keys(Keys.ENTER)
        WebDriverWait(self.browser, 10).until(lambda _: button.text == "Copied")
        self.script("document.querySelector('#e2').append(document.createElement('textarea'))")
        self.find("textarea").send_keys(Keys.CONTROL, "v")
        self.assertEqual(
            self.find("textarea").get_property("value"), self.find("#e2 .command").text
        )

    def test_at_every_position_the_result_and_a_steady_picture_share_the_screen(self):
        for width, height in ((1280, 720), (375, 667)):
            self.resize(width, height)
            self.assertEqual(self.script(STRAY), 0)
            for number, figure in enumerate(self.find_all(".experiment"), 1):
                with self.subTest(width=width, block=number):
                    excess, tops, bottoms, starts, ends = zip(*self.script(VISIT, figure))
                    self.assertEqual(set(excess), {0})
                    self.assertGreaterEqual(min(tops), 0)
                    self.assertLessEqual(max(bottoms), min(starts) + 1)
                    self.assertLess(max(starts) - min(starts), 1)
                    self.assertLess(max(ends), height)

    def test_each_step_of_the_course_shows_what_its_text_promises(self):
        for words, number, names, promise in STEPS:
            shown, result, output = self.script(SET, number, names)
            self.assertEqual(shown, names)
            self.assertTrue(is_kept(promise, result, output), (words, result))

        self.script(SET, 20, ["ReLU", "relu"])
        self.assertNotIn("If you meant", self.find("#e20").text)
        legend = unquote(self.find("#e18 img").get_attribute("src"))
        for rival in ("no pooling", "Gaussian pooling", "warping"):
            self.assertIn(f">{rival}<", legend)

    def test_releasing_a_slider_keeps_the_picture_that_is_watched(self):
        self.resize(375, 667)
        self.script("document.querySelector('#e1 img:last-child').scrollIntoView(false)")
        before = self.script("return scrollY")
        slider = self.browser.find_element(By.ID, "e1.pool")
        ActionChains(self.browser).move_to_element_with_offset(slider, -100, 0).click().perform()
        self.assertNotEqual(slider.get_property("value"), slider.get_property("defaultValue"))
        self.assertEqual(self.script("return scrollY"), before)

    def test_folds_and_contents(self):
        def each(selector, name):
            return [element.get_property(name) for element in self.find_all(selector)]

        self.assertEqual(len(self.find_all(".fold")), 11)
        self.assertEqual(len(self.find_all("nav a")), 11)
        self.assertTrue(self.browser.title.startswith("How patches and pooling"))

        self.open("paper.html")
        self.assertEqual(each("nav a", "hash"), ["#with-mine"])
        self.assertEqual(each("blockquote", "innerText"), ["A quote."])
        self.assertRegex(self.find(".fold").text, r"^Why this\s+x$")
        self.find(".fold summary").click()
        self.assertRegex(self.find(".fold").text, r"x\s+Because.\s+Answer$")

        self.open("twice.html")
        self.assertEqual(each("main > nav:first-child a", "hash"), ["#one--two", "#one--two-1"])
        self.assertEqual(each("h1, h2", "id"), ["one--two", "frames-1", "one--two-1", "frames-2"])

    def test_a_papers_tex_and_tables_come_as_written(self):
        self.open("paper.html")
        self.resize(375, 667)
        self.assertEqual([e.text for e in self.find_all(".wrong")], [])
        self.assertEqual(self.browser.title, "On α2")
        self.assertRegex(self.find("td").value_of_css_property("text-align"), "right$")
        self.assertRegex(self.find("th").value_of_css_property("text-align"), "right$")
        formula, number = (self.find_all(f".katex-display {part}")[-1].rect for part in (".base", ".tag"))
        self.assertLessEqual(formula["x"] + formula["width"], number["x"])

    def test_a_lesson_cannot_run_script(self):
        self.open("own.html")
        self.find("main a").click()
        self.press("e1.d", Keys.END)
        self.assertEqual(self.browser.execute_async_script(SLIDE, self.find("#e1"))[0][2], 2)
        self.assertIsNone(self.script("return window.ran"))
        self.assertEqual(self.find_all("main [href], main script, main [onerror]"), [])
        self.assertIn("<script>", self.find("h1").text)
        self.assertEqual(
            [e.text[:24] for e in self.find_all(".wrong")], ["a^1^2 (own.md, line 6: K"]
        )

    def photograph(self, name, width, height):
        folder = os.environ.get("CKN_SCREENSHOTS")
        for number, section in enumerate(self.find_all("section") if folder else []):
            self.resize(width, height)
            self.resize(width, min(int(section.rect["height"]) + 50, 5000))
            self.script("arguments[0].scrollIntoView()", section)
            self.browser.save_screenshot(f"{folder}/{name}-{width}-{number:02}.png")


class Chromium(Page, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        service = Service(shutil.which("chromedriver"))
        cls.browser = webdriver.Chrome(service=service, options=options)
        cls.addClassCleanup(cls.browser.quit)

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def emulate(self, media, scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.browser.execute_cdp_cmd(
            "Emulation.setEmulatedMedia", {"media": media, "features": features}
        )

    def test_nothing_is_fetched_or_logged(self):
        for log in ("browser", "performance"):
            self.browser.get_log(log)
        self.browser.refresh()
        self.assertEqual(self.browser.get_log("browser"), [])
        events = [
            json.loads(entry["message"])["message"] for entry in self.browser.get_log("performance")
        ]
        urls = {
            e["params"]["request"]["url"]
            for e in events
            if e["method"] == "Network.requestWillBeSent"
        }
        self.assertEqual(
            {url for url in urls if not url.startswith("data:")}, {self.browser.current_url}
        )

    def test_the_dark_theme_reaches_the_pictures(self):
        self.addCleanup(self.emulate, "", "light")
        for scheme, paper in (("light", "255, 255, 255"), ("dark", "22, 24, 28")):
            self.emulate("screen", scheme)
            self.open("lessons.html")
            self.assertIn(paper, self.find("body").value_of_css_property("background-color"))
            ink = self.browser.execute_async_script(INK, self.find("#e2 img"))
            self.assertEqual(ink > 128, scheme == "dark", ink)
            self.photograph(scheme, 1280, 720)
            self.photograph(scheme, 375, 667)

    def test_no_texts_collide_in_a_column_of_a_paper(self):
        lines = [
            "reproduce figure2",
            "reproduce filter-spectra",
            "reproduce norm-position",
            "reproduce warp-stability",
            "norm --length 16 --layer pool=dirac --layer patch=3,kernel=power:2 --weights u==v",
            "norm --length 8 --layer patch=2 --function x(u) --sweep pool=dirac,box:3,gauss:1"
            " --panel all",
        ]
        for line in lines:
            for size in ("3.25inx2in", "3.25in"):
                words = [COMMAND, *line.split(), "--size", size, "--plot", "small.svg"]
                subprocess.run(words, cwd=FOLDER, check=True, capture_output=True)
                self.open("small.svg")
                count, found = self.script(COLLISIONS)
                self.assertGreater(count, 10)
                self.assertEqual(found, [], f"{line} at {size}")

    def test_print_is_light_and_gives_the_claims_room(self):
        self.addCleanup(self.emulate, "", "light")
        self.emulate("", "dark")
        folder = os.environ.get("CKN_SCREENSHOTS")
        if folder:
            Path(folder, "print.pdf").write_bytes(base64.b64decode(self.browser.print_page()))

        self.emulate("print", "dark")
        self.resize(700, 1000)
        self.script("dispatchEvent(new Event('beforeprint'))")
        self.assertIn("26, 29, 33", self.find("body").value_of_css_property("color"))
        widths = (
            "return [...document.querySelectorAll('.claim[open] dd')].map((e) => e.offsetWidth)"
        )
        self.assertEqual(len(self.find_all(".claim[open]")), 24)
        self.assertGreater(min(self.script(widths)), 450)
        self.script("dispatchEvent(new Event('afterprint'))")
        self.assertFalse(self.find("#claim-prop1 dl").is_displayed())


class Firefox(Page, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        options = webdriver.FirefoxOptions()
        options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
        options.add_argument("-headless")
        options.set_preference("layout.css.prefers-color-scheme.content-override", 0)  # dark
        service = FirefoxService(shutil.which("geckodriver"), log_path=os.devnull)
        cls.browser = webdriver.Firefox(service=service, options=options)
        cls.addClassCleanup(cls.browser.quit)

    def resize(self, width, height):
        """Its window is never narrower than about 500 pixels."""
        frame = self.script("return outerHeight - innerHeight")
        self.browser.set_window_size(width, height + frame)

    def test_the_dark_theme(self):
        self.assertIn("22, 24, 28", self.find("body").value_of_css_property("background-color"))
        self.photograph("firefox", 1280, 720)
