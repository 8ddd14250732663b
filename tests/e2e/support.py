"""What the end-to-end tests share. CKNLAB names the command, if it is not build/cknlab."""

import json
import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(os.environ.get("CKNLAB", ROOT / "build" / "cknlab")).resolve()


def reject_constant(name):
    raise AssertionError(f"{name} in the JSON")


class Case(unittest.TestCase):
    """Each test runs in an empty folder."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def call(self, words, status=0, **options):
        options.setdefault("cwd", self.folder)
        done = subprocess.run(words, capture_output=True, text=True, **options)
        self.assertEqual(done.returncode, status, f"{words}\n{done.stdout[-2000:]}{done.stderr}")
        return done

    def cknlab(self, line, status=0, **options):
        return self.call([COMMAND, *shlex.split(line)], status, **options)

    def json(self, line, **options):
        text = self.cknlab(line + " --json", **options).stdout
        return json.loads(text, parse_constant=reject_constant)

    def saved(self, name):
        """The numbers of a saved CSV, and each row's caveats in words."""
        rows = [line.split(",") for line in (self.folder / name).read_text().splitlines()]
        has_words = any(re.match(r"(?!nan|inf)[a-z]", row[-1]) for row in rows)
        words = [row.pop() if has_words else "" for row in rows]
        return [[float(cell) for cell in row] for row in rows], words

    def refused(self, line, words, **options):
        self.assertIn(words, self.cknlab(line, 2, **options).stderr)
