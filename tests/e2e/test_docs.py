"""The manual's commands run, its printed results are true, and its generated pages are current."""

import os
import re
import sys

from support import COMMAND, ROOT, Case

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


class Docs(Case):
    def shell(self, script):
        """With the command on the PATH, and as build/cknlab."""
        if not (self.folder / "build").exists():
            (self.folder / "build").symlink_to(COMMAND.parent)
        path = f"{COMMAND.parent}:{os.environ['PATH']}"
        return self.call(["bash", "-euc", script], env={**os.environ, "PATH": path}).stdout

    def test_commands_and_their_output(self):
        """Blocks marked `sh` run; a `text` block right after one holds whole lines of its output. Blocks marked
        `bash` build or install, which check_install.py and CI do, or need the user's own data."""
        self.shell("cknlab generate -o train.csv; cknlab generate --seed 2 -o test.csv")
        ran = 0
        for page in PAGES:
            for script, shown in re.findall(
                r"```sh\n(.*?)```(?:\s*```text\n(.*?)```)?", page.read_text(), re.S
            ):
                # test_lessons runs the one, and the other serves until it is stopped.
                if "cknlab lessons" in script or "cknlab explore" in script:
                    continue
                with self.subTest(page=page.name, script=script):
                    printed = self.shell(script)
                    for line in shown.splitlines():
                        # A slow sweep widens its columns as its rows come.
                        self.assertIn(line.split(), [row.split() for row in printed.splitlines()])
                ran += 1
        self.assertGreater(ran, 20)

    def test_generated_pages(self):
        for name in ("commands", "claims"):
            current = self.cknlab(f"manual {name}").stdout
            self.assertEqual((ROOT / "docs" / f"{name}.md").read_text(), current)

    def test_links(self):
        for page in PAGES:
            for target in re.findall(r"\]\((?!http)([\w./-]+\.\w+)[#)]", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")

    def test_examples(self):
        example = ROOT / "docs" / "examples"
        printed = self.call([sys.executable, example / "gram.py", COMMAND.parent / "libcknlab.so"])
        self.assertEqual(printed.stdout, "[[42.0, 8.0], [8.0, 164.0]]\n")
        self.assertIn((example / "norm.c").read_text(), (ROOT / "docs" / "api.md").read_text())

    def test_completion(self):
        script = 'source <(cknlab manual bash); COMP_WORDS=(cknlab {}); COMP_CWORD=2; _cknlab; echo "${{COMPREPLY[@]}}"'
        self.assertEqual(self.shell(script.format("verify loe")), "loewner\n")
        self.assertEqual(self.shell(script.format("norm --wei")), "--weights --weights-file\n")
