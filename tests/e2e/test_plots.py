"""Figures for papers: sizes, formats, scripts and marks."""

import csv
import os
import re
import resource
import shutil
import struct
import xml.etree.ElementTree as ET

from support import Case

FIGURE2 = "reproduce figure2"
REACH = (
    "norm --length 12 --layer pool=dirac --layer patch=3,kernel=power:2 "
    "--weights 'mod(v-u,n)=={d}' --sweep d=3,0,1,2,4"
)


class Plots(Case):
    def picture(self, line: str, name: str) -> bytes:
        self.cknlab(f"{line} --plot {name}")
        return (self.folder / name).read_bytes()

    def test_every_format_has_the_size_that_was_asked_for(self) -> None:
        line = f"{FIGURE2} --size 3.25inx2in"
        self.assertEqual(struct.unpack(">II", self.picture(line, "a.png")[16:24]), (975, 600))
        self.assertIn(b'width="312" height="192"', self.picture(line, "a.svg"))
        self.assertIn(b"%%BoundingBox: 0 0 234 144", self.picture(line, "a.eps"))
        self.assertIn(b"width={234.00bp},height={144.00bp}", self.picture(line, "a.tex"))
        exact = self.picture(f"{FIGURE2} --size 640x400px", "a.png")
        self.assertEqual(struct.unpack(">II", exact[16:24]), (640, 400))

    def test_the_font(self) -> None:
        svg = self.picture(f"{FIGURE2} --size 3.25inx2in --font Times,9", "a.svg").decode()
        self.assertEqual(set(re.findall(r'font-family="(.*?)"', svg)), {"Times"})
        self.assertEqual(set(re.findall(r'font-size="(.*?)"', svg)), {"12.00"})
        self.assertIn(rb"\fontsize{7}", self.picture(f"{FIGURE2} --font 7", "a.tex"))
        self.assertIn("not used", self.cknlab(f"{FIGURE2} --font Times --plot a.tex").stderr)

    def test_latex_gets_the_text_and_the_pdf_of_the_same_name_stays(self) -> None:
        pdf = self.picture(FIGURE2, "a.pdf")
        tex = self.picture(FIGURE2, "a.tex").decode("ascii")
        self.assertIn("Dirac at 10", tex)
        self.assertIn("{a-inc.pdf}", tex)
        self.assertTrue((self.folder / "a-inc.pdf").read_bytes().startswith(b"%PDF"))
        self.assertEqual((self.folder / "a.pdf").read_bytes(), pdf)

    def test_mistakes_come_before_the_work(self) -> None:
        for options, words in (
            ("--plot a.pdf --size 3x2", "with their unit"),
            ("--plot a.pdf --font Times,huge", "is not a font"),
            ("--plot - --size 3inx2in", "for the terminal"),
            ("--size 3inx2in", "without --plot"),
            ("--title Cost", "without --plot"),
            ("--plot a.pdf --xrange 1-4", "is not a range"),
            ("--plot 100%.tex", "LaTeX cannot include"),
        ):
            done = self.cknlab(f"{REACH} {options}", 2)
            self.assertIn(words, done.stderr)
            self.assertEqual(done.stdout, "")
        self.assertEqual(list(self.folder.iterdir()), [])

    def texts(self, line: str) -> list[str]:
        return re.findall(r">([^<>\n]+)</t", self.picture(line, "a.svg").decode())

    def test_a_sweep_draws_its_main_panel_alone_in_a_column(self) -> None:
        for options, panels in (("3.25in", 1), ("3.25in --panel all", 2), ("7in", 2)):
            self.assertEqual(self.texts(f"{REACH} --size {options}").count("d"), panels)
        self.assertIn("--panel", self.cknlab(f"{REACH} --size 3.25in --plot a.svg").stderr)

    def test_a_learning_curve_draws_its_main_panel_alone_in_a_column(self) -> None:
        line = "learning-curve --length 8 --layer patch=2 --function x(u) --examples 2,4"
        for size, panels in (("3.25in", 1), ("7in", 2)):
            self.assertEqual(self.texts(f"{line} --size {size}").count("training examples"), panels)

    def test_a_prediction_between_withheld_ones_is_drawn(self) -> None:
        line = "learning-curve --length 8 --layer patch=3,kernel=exp,pool=gauss:1 --examples 4,16"
        self.assertIsNone(
            self.json(f"{line} --function x(u)*x(u+1) --plot a.svg --script")["predicted"][1]
        )
        self.assertEqual((self.folder / "a.gp").read_text().count("with vectors"), 1)

    def test_distances_are_between_what_the_first_layer_takes(self) -> None:
        line = "norm --length 8 --layer {} --layer patch=3,kernel=power:2 --weights u==v"
        line += " --panel distance"
        self.assertIn("distance between samples", self.texts(line.format("pool=dirac")))
        self.assertIn("distance between patches (samples)", self.texts(line.format("patch=2")))

    def test_a_panel_with_its_title_and_ranges(self) -> None:
        options = "--panel distance --title '50% & `x`' --xrange 1:3 --yrange=-2:2 --script"
        texts = self.texts(f"{REACH} {options}")
        self.assertLessEqual({"50% &amp; `x`", "relative distance", "−2", "3"}, set(texts))
        self.assertFalse({"squared norm", "4"} & set(texts))
        with (self.folder / "a.data.csv").open() as file:
            rows = [(row["panel"], row["x"], row["y"]) for row in csv.DictReader(file)]
        self.assertEqual(rows, [("50% & `x`", str(d), str(int(d > 2))) for d in range(5)])
        self.assertIn("Mine", self.cknlab(f"{REACH} --plot - --panel 2 --title Mine").stdout)
        self.refused(f"{REACH} --plot b.svg --panel cost", "2 'Distance")

    def test_any_title_is_text_in_svg(self) -> None:
        path = self.folder / "a.svg"
        titles = {title: title for title in ("x[p[u]]>0", "]]>]]>", "a &#x b &#x41; &lt;")}
        for title, shown in {**titles, "a\udcffb\uffff": "a\ufffdb\ufffd"}.items():
            self.cknlab(f"{FIGURE2} --title '{title}' --plot a.svg --script")
            self.assertIn(f"{shown}: Dirac at 10", ET.parse(path).getroot().itertext())
            self.call(["gnuplot", "-d", "a.gp"])
            self.assertIn(f"{shown}: Dirac at 10", ET.parse(path).getroot().itertext())

    def test_the_users_terminal_does_not_matter(self) -> None:
        right = self.picture(FIGURE2, "a.svg")
        for terminal in ("qt", "no such terminal"):
            self.cknlab(f"{FIGURE2} --plot b.svg", env={**os.environ, "GNUTERM": terminal})
            self.assertEqual((self.folder / "b.svg").read_bytes(), right)

    def test_edits_to_a_script_or_its_data_are_kept(self) -> None:
        line = f"{FIGURE2} --plot a.png --script"
        self.cknlab(f"{line} --title other")
        self.cknlab(line)
        for path in (self.folder / "a.gp", self.folder / "a.data.csv"):
            written = path.read_text()
            for edited in (written + "# mine\n", written.replace("0", "1"), "plot sin(x)"):
                path.write_text(edited)
                self.refused(line, "would be overwritten")
                self.assertEqual(path.read_text(), edited)
            path.write_text(written)

    def test_a_latex_document_is_not_replaced(self) -> None:
        picture = self.picture(FIGURE2, "paper.tex").decode()
        self.assertIn("Mine", self.picture(f"{FIGURE2} --title Mine", "paper.tex").decode())
        for text in ("\\section{Results}\n", picture + "\\begin{document}\n"):
            (self.folder / "paper.tex").write_text(text)
            self.refused(f"{FIGURE2} --plot paper.tex", "paper.tex is not a plot")
            self.assertEqual((self.folder / "paper.tex").read_text(), text)

    def test_a_cut_file_never_replaces_the_old_one(self) -> None:
        """Each limit is a little less than one of the files needs."""
        for ending in ("png", "svg", "pdf", "eps", "tex"):
            for options in ("", "--script") if ending == "png" else ("",):
                line = f"reproduce norm-pooling --plot a.{ending} {options}"
                self.cknlab(line)
                sizes = {path: path.stat().st_size for path in self.folder.iterdir()}
                for cut, size in sizes.items():
                    for path in sizes:
                        path.unlink()
                    self.cknlab(f"{line} --title old --size 5inx3in")
                    old = cut.read_bytes()
                    limit = (size - 20, size - 20)
                    done = self.cknlab(
                        line,
                        2,
                        preexec_fn=lambda n=limit: resource.setrlimit(resource.RLIMIT_FSIZE, n),
                    )
                    self.assertRegex(done.stderr, "ulimit|too large")
                    self.assertEqual(cut.read_bytes(), old)
                self.assertEqual(set(self.folder.iterdir()), set(sizes))
                for path in sizes:
                    path.unlink()

    def test_a_picture_that_gnuplot_leaves_unfinished_is_refused(self) -> None:
        short = self.folder / "gnuplot"
        short.write_text(f'#!/bin/sh\n{shutil.which("gnuplot")} "$@" | head -c 2000\n')
        short.chmod(0o755)
        env = {**os.environ, "PATH": f"{self.folder}:{os.environ['PATH']}"}
        for ending in ("png", "svg", "pdf", "eps"):
            self.refused(f"{REACH} --plot a.{ending}", "did not finish", env=env)
        self.assertEqual(list(self.folder.iterdir()), [short])

    def test_the_script_is_short_and_draws_what_its_data_say(self) -> None:
        before = self.picture(f"{FIGURE2} --script", "a.png")
        self.assertLess(len((self.folder / "a.gp").read_text().splitlines()), 60)
        data = self.folder / "a.data.csv"
        data.write_text(data.read_text().replace(",0,0,0,", ",0,0,0.09,"))
        self.call(["gnuplot", "-d", "a.gp"])
        self.assertNotEqual((self.folder / "a.png").read_bytes(), before)

    def test_a_large_image_is_saved_in_full(self) -> None:
        before = self.picture("operator L --length 260 --script", "a.png")
        self.call(["gnuplot", "-d", "a.gp"])
        self.assertEqual((self.folder / "a.png").read_bytes(), before)
        with (self.folder / "a.data.csv").open() as file:
            values = [float(r["value"]) for r in csv.DictReader(file) if r["series"] == "entry"]
        self.assertEqual((len(values), sum(values)), (260 * 260, 260))

    def test_exactly_the_points_outside_the_space_are_marked(self) -> None:
        svg = self.picture(REACH, "a.svg").decode()
        self.assertEqual(len(re.findall(r"#gpPt1'[^>]*rgb\(  0, 114, 178\)", svg)), 2)
        self.assertIn("not in the RKHS", svg)
        self.assertEqual(len(re.findall(r" x ", self.cknlab(f"{REACH} --plot -").stdout)), 2 + 1)

    def test_figure_2_has_one_colour_bar_and_names_its_diagonal(self) -> None:
        line = "response --length 32 --layer pool=ckn:2,stride=2 --p 3 --q 1 --at 5,9"
        svg = self.picture(line, "a.svg").decode()
        self.assertEqual(svg.count(">response<"), 1)
        self.assertEqual(svg.count("stride 2: the diagonal v − u = 4<"), 1)
        self.assertEqual([p["peak v"] - p["peak u"] for p in self.json(line)["peaks"]], [4, 4])


class Steps(Case):
    def test_a_dirac_through_a_layer(self) -> None:
        line = "steps --length 4 --layer patch=2,kernel=power:2,pool=global --signal '3*(u==0)'"
        steps = self.json(line)["steps"]
        self.assertEqual([s["channels"] for s in steps], [1, 2, 4, 4])
        self.assertEqual([s["positions"] for s in steps], [4, 4, 4, 1])
        for step, size, change in zip(
            steps, (9, 18, 162, 162 / 16), (2**0.5,) * 3 + (0,), strict=True
        ):
            self.assertAlmostEqual(step["squared size"], size)
            self.assertAlmostEqual(step["change under a shift"], change)
        self.refused(f"{line} --layer patch=2", "one layer")
