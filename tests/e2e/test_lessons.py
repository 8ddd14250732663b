"""The built-in course, and lessons of one's own. check_browser.py has what needs a browser."""

import base64
import html
import json
import re
import shlex
from typing import Any

from course_steps import STEPS, is_kept
from support import COMMAND, ROOT, Case

INPUTS = ROOT / "tests" / "data" / "lessons"
REACH = "norm --length 16 --layer pool=dirac --layer patch=5,kernel=power:2"
PAIRS = REACH + " --weights 'mod(v-u,n)=={d}'"


def block(*lines: str) -> str:
    """A lesson whose block starts on line 4."""
    return "# Title\n\n```cknlab\n" + "\n".join(lines) + "\n```\n"


def frame_at(data: dict[str, Any], number: int, names: list[str]) -> dict[str, Any]:
    """The frame of a block, counted from 1, with its sliders at the given names."""
    index = 0
    for slider, name in zip(data["blocks"][number - 1]["sliders"], names, strict=True):
        index = index * len(slider["names"]) + slider["names"].index(name)
    return data["blocks"][number - 1]["frames"][index]


class LessonCase(Case):
    def setUp(self) -> None:
        super().setUp()
        if "this build cannot" in self.cknlab("lessons", 2).stderr:
            self.skipTest("this build lacks md4c or KaTeX")

    def page(self, files: str) -> tuple[str, Any]:
        self.cknlab(f"lessons {files} -o page.html")
        page = (self.folder / "page.html").read_text()
        data = json.loads(page.split('id="frames">')[1].split("</script>")[0])
        return page.split("<main>")[1].split("</main>")[0], data

    def make(self, text: str) -> tuple[str, Any]:
        (self.folder / "my.md").write_text(text)
        return self.page("my.md")

    def results(self, *lines: str) -> list[str]:
        return [
            frame["report"]["summary"]
            for frame in self.make(block(*lines))[1]["blocks"][0]["frames"]
        ]


class Course(LessonCase):
    def test_the_course(self) -> None:
        main, data = self.page("")
        self.assertLess((self.folder / "page.html").stat().st_size, 10e6)
        for frames in (b["frames"] for b in data["blocks"]):
            frame = frames[len(frames) // 2]
            words = shlex.split(frame["command"])
            self.assertEqual(self.call([COMMAND, *words[1:]]).stdout, frame["output"])

        for words, number, names, promise in STEPS:
            self.assertIn(words, " ".join(main.split()))
            frame = frame_at(data, number, names)
            self.assertTrue(is_kept(promise, frame["report"]["summary"], frame["output"]), words)

        # Each word is set in bold where it is first used.
        for word in ("stride", "interaction", "ReLU", "member", "tap"):
            self.assertEqual(main.index(word), main.index(f"<strong>{word}") + len("<strong>"))
        self.assertLess(main.index("E_{pq}"), main.index("<figure>", main.index("<h1>4.")))

        claims = data["blocks"][-1]["frames"][0]["report"]["claims"]
        erratum = next(claim for claim in claims if claim["id"] == "localized")
        sections = {each["label"]: each["text"] for each in erratum["sections"]}
        self.assertIn("1/3 under K", sections["Counterexample"])
        self.assertIn("The repaired statement was", sections["Result"])
        explained = " ".join(self.cknlab("verify localized").stdout.split())
        for label, text in sections.items():
            self.assertIn(f"{label} {text}", explained)

    def test_the_gain_that_the_lesson_on_warping_quotes(self) -> None:
        spectrum = self.json("spectrum filter --length 16 --layer pool=gauss:2")["spectra"][0]
        gain = spectrum["values"][1]["value"]
        text = (ROOT / "experiments" / "lessons" / "09-warping.md").read_text()
        self.assertIn(f"{gain:.3}, so that part costs {gain**-2:.3} times", text)


class Lessons(LessonCase):
    def test_the_example_of_the_manual(self) -> None:
        manual = (ROOT / "docs" / "lessons.md").read_text()
        _, data = self.make(re.search(r"````markdown\n(.*?)````", manual, re.S)[1])
        frames = data["blocks"][0]["frames"]
        costs = [f"squared norm {16 / ways:.4g}" for ways in (5, 8, 6, 4, 2)]
        reports = [frame["report"] for frame in frames]
        outside = "not in the RKHS, at distance 1"
        self.assertEqual([report["summary"] for report in reports], [*costs, outside])
        self.assertIn("beyond the reach", reports[-1]["facts"][0]["text"])

    def test_axes_are_fixed_and_the_ring_moves(self) -> None:
        wave = "norm --length 8 --layer pool=dirac --weights '{a}*cos(u)'"
        for axes, kinds in (("fixed", 1), ("free", 3)):
            data = self.make(block("slider a = 1 4 9", f"axes {axes}", wave))[1]
            curves, weights = (
                [data["pictures"][f["panels"][p]]["svg"] for f in data["blocks"][0]["frames"]]
                for p in (0, 1)
            )
            self.assertEqual(len({tuple(re.findall("<text>.*", svg)) for svg in weights}), kinds)
            for position, svg in enumerate(curves):
                *points, ring = re.findall(r"#gpPt5' transform='translate\((.*?)\)", svg)
                self.assertEqual((len(points), ring), (3, points[position]))

    def test_a_slider_and_a_sweep_put_the_same_value_into_a_formula(self) -> None:
        for weights, values, norms in (
            ("{a}^2+1", ["-1", "1+1"], [16, 100]),
            ("u<2{a}u>0", ["||", "&&"], [4, 1]),
            ("u{a}1", ["<=", "!=", "-"], [2, 3, 6]),
        ):
            line = f"norm --length 4 --layer pool=dirac --weights '{weights}'"
            shown = self.results(f"slider a = {shlex.join(values)}", line)
            self.assertEqual(shown, [f"squared norm {norm}" for norm in norms])
            swept = self.json(f"{line} --sweep 'a={','.join(values)}'")
            self.assertEqual([round(case["norm_squared"], 9) for case in swept], norms)

    def test_any_number_of_sliders(self) -> None:
        line = "cknlab norm --length 1 --layer pool=dirac \\\n  --weights {a}+{b}+{c}"
        costs = [f"squared norm {w * w}" for w in range(1, 9)]
        self.assertEqual(
            self.results("slider a = 1 5", "slider b = 0 2", "slider c = 0 1", line), costs
        )
        self.assertEqual(self.results(REACH + " --weights u==v"), ["squared norm 3.2"])
        data = self.make(block("slider k = 3 4", PAIRS.replace("=5", "={k}") + " --sweep d=0,1"))[1]
        self.assertIn("2.6667", data["blocks"][0]["frames"][1]["output"])

    def test_caveats_and_notes_reach_the_page(self) -> None:
        line = "norm --length 8 --layer patch=2,kernel=exp --weights 1"
        self.assertEqual(self.results(line), ["squared norm at most 8"])
        (self.folder / "x.csv").write_text("1,2\n3,4\n")
        data = self.make(block("stability x.csv --layer patch=1 --tau 0"))[1]
        self.assertIn("the first is used", data["blocks"][0]["frames"][0]["report"]["notes"])

    def test_files_lie_beside_the_lesson_and_are_not_overwritten(self) -> None:
        folder = self.folder / "week 1"
        folder.mkdir()
        (folder / "w.csv").write_text("3,4\n")
        (folder / "a b.png").write_bytes(b"\x89PNG\0\xff!")
        line = "norm --length 2 --layer pool=dirac --weights-file w.csv"
        (folder / "my.md").write_text(block(line) + "![a picture](<a b.png>)")
        main, data = self.page("'week 1/my.md'")
        self.assertEqual(data["blocks"][0]["frames"][0]["report"]["summary"], "squared norm 25")
        self.assertIn("base64," + base64.b64encode(b"\x89PNG\0\xff!").decode() + '"', main)
        for name in ("my.md", "w.csv", "a b.png"):
            self.refused(f"lessons 'week 1/my.md' -o 'week 1/{name}'", "would be overwritten")

    def test_a_lesson_reads_only_in_and_under_its_folder(self) -> None:
        folder = self.folder / "week"
        (folder / "data").mkdir(parents=True)
        (self.folder / "week 2").mkdir()
        for name in ("mine.csv", "mine.png", "week 2/w.csv", "week/data/w.csv"):
            (self.folder / name).write_text("3,4\n")
        (folder / "link.csv").symlink_to("../mine.csv")
        (folder / "up").symlink_to("..")

        norm = "norm --length 2 --layer pool=dirac --weights-file"
        names = ["../mine.csv", "'../week 2/w.csv'", "link.csv", "up/mine.csv", "-", "/dev/stdin"]
        texts = [block(f"{norm} {name}") for name in [*names, self.folder / "mine.csv"]]
        texts += [block("gram ../mine.csv --layer patch=1"), "![a](../mine.png)"]
        texts += ["![a](%2E%2E/mine.png)", f"![a]({self.folder}/mine.png)"]
        for text in texts:
            (folder / "my.md").write_text(text)
            self.refused("lessons week/my.md -o p.html", "under its own folder", input="3,4\n")
        self.assertFalse((self.folder / "p.html").exists())

        (folder / "my.md").write_text(block(f"{norm} data/../data/w.csv"))
        frames = self.page("week/my.md")[1]["blocks"][0]["frames"]
        self.assertEqual(frames[0]["report"]["summary"], "squared norm 25")

    def test_a_lesson_writes_no_file(self) -> None:
        for line in (
            f"{REACH} --weights 1 -o f.csv",
            f"{REACH} --weights 1 --terms=f.npy",
            f"{REACH} --weights 1 --plot f.png",
            "reproduce figure2 --out f",
            "reproduce figure2 --script",
            "generate {o}\nslider o = '' '--output f.csv'",
            "lessons",
        ):
            (self.folder / "my.md").write_text(block(line))
            self.assertRegex(self.cknlab("lessons my.md -o p.html", 2).stderr, "line 4.*a lesson")
        self.make(block("reproduce figure2"))
        self.assertEqual({p.name for p in self.folder.iterdir()}, {"my.md", "page.html"})

    def test_text_stays_text(self) -> None:
        main, _ = self.make(
            "# <script>1</script> {data}\n\n<b onclick=1>x</b> <block> <contents>\n\n"
            "[a](JavaScript:1) [b](java&#9;script:1) <vbscript:1> [c](https://example.org/) [d](#e)"
        )
        self.assertEqual(set(re.findall(r"<(\w+)", main)), {"section", "h1", "p", "a"})
        self.assertEqual(re.findall(r'href="(.*?)"', main), ["https://example.org/", "#e"])
        self.assertIn("{data}", main)

        label = "</ScRiPt><!-- <script>"
        _, data = self.make(block("slider d = 1", f"label d = {label}", PAIRS))
        self.assertEqual(data["blocks"][0]["sliders"][0]["label"], label)
        held = (self.folder / "page.html").read_text().split('id="frames">')[1]
        self.assertNotRegex(held.split("</script>")[0], "</|<!")

    def test_files_as_people_save_them(self) -> None:
        text = "---\ntitle: x\n---\n" + block("slider d = 1", "label d = Größe", PAIRS)
        expected = self.make(text)
        self.assertEqual(expected[1]["blocks"][0]["sliders"][0]["label"], "Größe")
        self.assertNotIn("title: x", expected[0])
        for encoding, end in (("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")):
            (self.folder / "my.md").write_bytes(text.replace("\n", end).encode(encoding))
            option = "" if encoding == "utf-8-sig" else f"--encoding {encoding}"
            self.assertEqual(self.page(f"my.md {option}"), expected)
        self.refused("lessons my.md -o page.html", "my.md, line 8: this is not UTF-8")
        self.assertEqual(self.make(re.sub("(?<!:) ", "\u00a0", text)), expected)

    def formulas(self, text: str) -> tuple[list[str], str]:
        """The TeX, with $$ before what is displayed, and the words around it."""
        main = self.make(text)[0]
        element = r"<x-equation(.*?)>(.*?)</x-equation>"
        found = [
            "$$" * ("display" in attributes) + html.unescape(tex)
            for attributes, tex in re.findall(element, main)
        ]
        return found, " ".join(re.sub("<.*?>", " ", re.sub(element, "@", main)).split())

    def test_markdown_leaves_a_formula_as_it_was_written(self) -> None:
        for name, formulas, words in (
            ("bar-in-table", ["|h_k|^2"], "Gains Quantity Meaning @ gain"),
            ("prices", [], "Cost A run costs $5 on one machine and $12 on two."),
            ("lone-equals", ["$$\n\\|f\\|^2\n=\n\\frac{n}{k-d}\n"], "Some words first. @ Reach"),
            (
                "tex-brackets",
                ["f_d = \\sum_u x_u x_{u+d}", "$$\n\\|f\\|^2 = \\frac{n}{k-d}\n"],
                "Reach The pair term is @, and @",
            ),
        ):
            text = (INPUTS / f"{name}.md").read_text()
            self.assertEqual(self.formulas(text), (formulas, words))
        comment = self.formulas((INPUTS / "fonts.md").read_text())[0][-1]
        self.assertEqual(comment, "$$\na % the left side\n= b\n")

    def test_what_starts_a_formula(self) -> None:
        align = "\\begin{align}\na &= b \\\\\n- c &< d\n\\end{align}"
        for text, formulas, words in (
            ("the $k$th and 2$\\times$ $ y $", ["k", "\\times", " y "], "the @th and 2@ @"),
            ("$5, or $2k$ at $3-$4\n\n6$ or 7$.", ["2k"], "$5, or @ at $3-$4 6$ or 7$."),
            ("\\$a `$b$` \\\\(c)\n\n    $d$", [], "$a $b$ \\(c) $d$"),
            ("$5, as in `$a` or **$b$**", ["b"], "$5, as in $a or @"),
            ("x\\[u\\] \\[1, 2\\] \\[x^2\\]", ["$$x^2"], "x[u] [1, 2] @"),
            ("<https://example.org/?$a=1;$b> [c]($d$)", [], "https://example.org/?$a=1;$b c"),
            ("*$a*b$* $\\text{if $c$}$", ["a*b", "\\text{if $c$}"], "@ @"),
            ("> [!fold] $a$\n> $$b % {\n> > c$$", ["a", "$$b % {\n > c"], "[!fold] @ @"),
            (align, ["$$" + align], "@"),
        ):
            self.assertEqual(self.formulas(text), (formulas, words))
        (self.folder / "a.png").write_bytes(b"")
        self.assertIn('alt="of x&#60;y"', self.make("![of $x<y$](a.png)")[0])

    def test_a_mistake_names_its_file_and_line(self) -> None:
        (self.folder / "page.html").write_text("old")
        for text, line, words in (
            (block("slider d 0 1", PAIRS), 4, "not a slider"),
            (block("slider d = 0, 1", PAIRS), 4, "comma"),
            (block("slider d = 0 0", PAIRS), 4, "twice"),
            (block("slider d = 0", "slider d = 1", PAIRS), 5, "already"),
            (block("slider d = 0", "slider e = 1", PAIRS), 5, "has no effect"),
            (block("slider d = 0", "", "label e = E", PAIRS), 6, "no slider 'e'"),
            (block("slider d = 0 1", "names d = a", PAIRS), 5, "1 names for 2"),
            (block("slider d = 0 1", "start d = 2", PAIRS), 5, "no value '2'"),
            (block("slider d = 0", "panel Wrong", PAIRS), 5, "'Weights'"),
            (block("slider d = 0", "result cost", PAIRS), 5, "'squared norm'"),
            (block("slidr d = 0", PAIRS), 5, "line 4 is one already"),
            (block("slider d = 0 x(", PAIRS), 5, "with d = x("),
            (block("slider d = " + " ".join(map(str, range(1001))), PAIRS), 4, "use fewer"),
            (block("norm --weights 'u"), 4, "not closed"),
            (block("nrom"), 4, "no command 'nrom'"),
            (block("# nothing"), 3, "no command"),
            ("> - a\n>\n>   ```cknlab\n>   norm --no\n>   ```\n", 4, "no option"),
            ("a\nb $\\frac{1}{2$", 2, "{ and }"),
            ("a\n\n$$\n\\alhpa\n$$", 4, "\\alhpa"),
            ("a\n\n$$ 1\n\n2", 3, "$$ is not closed"),
            ("a\n$b\nc$ \\(d", 3, "\\( is not closed"),
            ("a\n\n$x + y and $z$ is", 3, "write \\$ for"),
            ("a\n\\begin{multline} x \\end{multline}", 2, "no environment"),
            ("a\n\\begin{align} x", 2, "\\end{align}"),
            ("a\nat $p = 5% + q$", 2, "\\% for a per cent"),
            ("$$\na\n$$\n\n| a |\n|---|\n| b \\| c |\n| d | e |", 8, "more cells"),
            ("a\n![](lost.png)", 2, "cannot read lost.png"),
            ("a\n![b](https://example.org/a.png)", 2, "offline"),
        ):
            with self.subTest(text=text[:80]):
                (self.folder / "my.md").write_text(text)
                message = self.cknlab("lessons my.md -o page.html", 2).stderr
                self.assertRegex(message, rf"^cknlab: my.md, line {line}\b")
                self.assertIn(words, message)
        self.assertEqual((self.folder / "page.html").read_text(), "old")
