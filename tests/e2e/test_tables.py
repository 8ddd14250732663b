"""Seeded random tables in random layouts and dialects, against the same data in a clean file."""

import json
import os
import random
import re
import subprocess
from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.testing import assert_allclose

from support import COMMAND, Case

SCALE = float(os.environ.get("CKN_TEST_SCALE", 1))
FIT = ["--layer", "patch=2,kernel=exp", "--lambda", "1e-4", "--json"]
WORDS = ["cat", "#1", "%a", "//b", "a/b", "it's", 'x"y', "a,b", "two\nlines", "@home", "é−", "none"]
Rows = list[list[str]]


@dataclass
class Data:
    signals: np.ndarray  # (count, length, channels)
    labels: list[str]


@dataclass
class Form:
    place: str  # of the labels: first, middle or last
    header: str  # none, names or axis
    index: str  # none, pandas, R, numbers or ids
    layout: str
    separator: str
    decimal_comma: bool
    quote_all: bool
    preamble: list[str]
    line_end: str
    encoding: str


def random_data(rng: random.Random) -> Data:
    count, length, channels = rng.randint(6, 10), rng.randint(6, 10), rng.choice([1, 1, 1, 2])
    signals = np.random.default_rng(rng.randrange(10**9)).normal(size=(count, length, channels))
    signals = rng.choice([signals.round(3), (500 + 20 * signals).round()])
    kind = rng.choice(["numbers", "words", "targets"])
    if kind == "targets":
        return Data(signals, [f"{rng.randint(40, 60)}.{rng.randint(1, 9)}" for _ in range(count)])

    names = rng.sample(WORDS if kind == "words" else ["0", "1", "2", "7"], 2)
    labels = [names[i % 2] for i in range(count)]
    rng.shuffle(labels)
    return Data(signals, labels)


def random_form(rng: random.Random) -> Form:
    layout = rng.choice(["rows"] * 6 + ["columns", "channels-first"])
    index = rng.choice(["none"] * 4 + ["pandas", "R", "numbers", "ids"]) * (layout != "columns")
    header = rng.choice(["none", "none", "names", "names", "axis"]) * (layout != "columns")
    separator = rng.choice(",,,;\t| ")
    return Form(
        place=rng.choice(["first", "first", "last", "middle"]),
        header="names" if index in ("pandas", "R") else header or "none",
        index=index or "none",
        layout=layout,
        separator=separator,
        decimal_comma=separator == ";" and rng.random() < 0.5,
        quote_all=rng.random() < 0.2,
        preamble=rng.choice([[], [], ["# made by a script"], ["Run 3 of the trial", ""]]),
        line_end=rng.choice(["\n", "\r\n"]),
        encoding=rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"]),
    )


def label_column(form: Form, width: int) -> int:
    return {"first": 0, "middle": width // 2, "last": width}[form.place]


def cells(data: Data, form: Form, labelled: bool = True) -> Rows:
    order = (0, 2, 1) if form.layout == "channels-first" else (0, 1, 2)
    count, length, channels = data.signals.shape
    table = data.signals.transpose(order).reshape(count, -1)
    labels = data.labels
    if form.layout == "columns":
        table = data.signals.transpose(0, 2, 1).reshape(-1, length)
        labels = [label for label in labels for _ in range(channels)]

    width = table.shape[1]
    rows = [[f"{value:g}" for value in row] for row in table]
    names = [f"s{c}" if form.header == "names" else str(400 + 2 * c) for c in range(width)]
    for row, label in zip([names, *rows], ["kind", *labels], strict=True):
        if labelled:
            row.insert(label_column(form, width), label)
    if form.layout == "columns":
        return [list(column) for column in zip(*rows, strict=True)]

    for i, row in enumerate(rows):
        if form.index != "none":
            row.insert(0, {"R": str(97 - 7 * i), "ids": f"no_{i}"}.get(form.index, str(i)))
    names[:0] = {"pandas": [""], "numbers": ["row"], "ids": ["name"]}.get(form.index, [])
    return rows if form.header == "none" else [names, *rows]


def text_of(rows: Rows, form: Form) -> bytes:
    def spell(cell: str, quote: bool) -> str:
        if form.decimal_comma and re.fullmatch(r"-?\d+\.\d+", cell):
            cell = cell.replace(".", ",")
        if quote or form.quote_all or not cell or any(c in cell for c in form.separator + '"\n'):
            return '"' + cell.replace('"', '""') + '"'
        return cell

    lines = [
        form.separator.join(
            spell(cell, form.index == "R" and 0 in (r, c)) for c, cell in enumerate(row)
        )
        for r, row in enumerate(rows)
    ]
    return form.line_end.join([*form.preamble, *lines, ""]).encode(form.encoding)


def known_options(data: Data, form: Form) -> list[str]:
    """What no reader could guess."""
    channels = data.signals.shape[2]
    options = ["--channels", str(channels)] * (channels > 1)
    options += ["--encoding", "utf-16"] * (form.encoding == "utf-16")
    return options + ["--layout", form.layout] * (form.layout != "rows")


def all_options(data: Data, form: Form) -> list[str]:
    _, length, channels = data.signals.shape
    width = length if form.layout == "columns" else length * channels
    column = 1 + label_column(form, width) + (form.index != "none")
    options = known_options(data, form) + ["--labels", str(column)]
    options += ["--drop", "1"] * (form.index in ("numbers", "ids"))
    options += ["--header", "no"] * (form.layout == "columns" and not form.preamble)
    return options + ["--header", "yes"] * (form.header == "axis")


class Tables(Case):
    def run_on(self, *words: str) -> tuple[dict, str]:
        done = subprocess.run([COMMAND, *words], cwd=self.folder, capture_output=True, text=True)
        self.assertIn(done.returncode, (0, 2), done.stderr)
        return json.loads(done.stdout) if done.returncode == 0 else {}, done.stderr

    def clean_fit(self, data: Data, *options: str) -> dict:
        form = Form("first", "none", "none", "rows", ",", False, True, [], "\n", "utf-8")
        (self.folder / "clean.csv").write_bytes(text_of(cells(data, form), form))
        fit, said = self.run_on("fit", "clean.csv", *all_options(data, form), *FIT, *options)
        self.assertEqual(fit.get("examples"), len(data.labels), said)
        return fit

    def follow_advice(self, right: dict, options: list[str], depth: int = 0) -> str:
        """How the file comes out, if the user picks the advice that is true of it."""
        fit, said = self.run_on("fit", "x.csv", *options, *FIT)
        if fit == right:
            return "advised" if depth else "exact"
        self.assertFalse(fit and not depth, f"misread: {fit}\n{said}")

        for flag, value in re.findall(r"(?:\(pass| or) (--[a-z]+) ([^ )]+)", said):
            fresh = flag not in options and depth < 4
            if fresh and self.follow_advice(right, [*options, flag, value], depth + 1) == "advised":
                return "advised"
        return "refused"

    def test_each_is_exact_or_stops_with_a_remedy(self) -> None:
        outcomes: Counter[str] = Counter()
        for seed in range(int(150 * SCALE)):
            rng = random.Random(seed)
            data, form = random_data(rng), random_form(rng)
            with self.subTest(seed=seed, form=form):
                right = self.clean_fit(data)
                (self.folder / "x.csv").write_bytes(text_of(cells(data, form), form))
                outcome = self.follow_advice(right, known_options(data, form))
                outcomes[outcome] += 1
                self.assertIn(outcome, ("exact", "advised"))
                fit, said = self.run_on("fit", "x.csv", *all_options(data, form), *FIT)
                self.assertEqual(fit, right, said)
        self.assertGreater(outcomes["exact"], outcomes.total() / 3, outcomes)

    def test_predict_reads_like_fit(self) -> None:
        for seed in range(int(60 * SCALE)):
            rng = random.Random(-1 - seed)
            data, form = random_data(rng), random_form(rng)
            length = data.signals.shape[1]
            resample = rng.choice([[], ["--resample", str(length + rng.randint(-2, 1))]])
            with self.subTest(seed=seed, form=form, resample=resample):
                right = self.clean_fit(data, *resample, "--test", "clean.csv", "-o", "clean.ckn")
                expected, _ = self.run_on("predict", "clean.ckn", "clean.csv", "--json")
                (self.folder / "x.csv").write_bytes(text_of(cells(data, form), form))
                (self.folder / "bare.csv").write_bytes(text_of(cells(data, form, False), form))

                options = [*all_options(data, form), *resample, *FIT]
                fit, said = self.run_on("fit", "x.csv", *options, "--test", "x.csv", "-o", "m.ckn")
                self.assertEqual(fit, right, said)
                reading = ["--encoding", form.encoding.removesuffix("-sig"), "--json"]
                predicted, said = self.run_on("predict", "m.ckn", "x.csv", *reading)
                self.assertEqual(predicted, expected, said)
                score = "test_rmse" if fit["task"] == "regression" else "test_accuracy"
                assert_allclose(predicted[score], fit[score])

                predicted, said = self.run_on("predict", "m.ckn", "bare.csv", *reading)
                if not predicted:
                    self.assertIn("--labels none", said)
                    asked = ["predict", "m.ckn", "bare.csv", "--labels", "none", *reading]
                    predicted, said = self.run_on(*asked)
                self.assertEqual(predicted.get("predictions"), expected["predictions"], said)
