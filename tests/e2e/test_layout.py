"""The rules of docs/architecture.md."""

import re

from support import COMMAND, ROOT, Case

ORDER = "base formula operator kernel function blocks solve routes ask warp learn claims io plot report lessons explorer".split()
FOR_THE_COMMAND = ("base/context.h", "base/overall_progress.h", "base/system.h", "base/threads.h", "base/text.h", "base/matrix.h", "io/file.h", "plot/", "report/", "lessons/lessons.h", "explorer/explorer.h")
FOLDERS = [ROOT / "src", ROOT / "experiments", ROOT / "include"]


def includes(path, seen):
    """All of the project's headers that a file reaches, however they are spelled."""
    for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', path.read_text(), re.M):
        found = [(f / name).resolve() for f in (path.parent, *FOLDERS) if (f / name).is_file()]
        if found and found[0] not in seen:
            seen.add(found[0])
            includes(found[0], seen)
    return seen


class Layout(Case):
    def test_includes_point_one_way(self):
        for rank, own in enumerate(ORDER):
            allowed = ORDER[: rank + 1]
            if "function" in allowed:
                allowed = [*allowed, "norm"]  # the public header of five folders
            if "ask" in allowed:
                allowed = [*allowed, "inclusion"]
            if own in ("io", "plot"):
                allowed = ["base", "formula", *allowed[ORDER.index("io") :]]
            paths = list((ROOT / "src" / own).rglob("*.[ch]"))
            self.assertTrue(paths, own)
            for path in paths:
                for header in includes(path, set()):
                    top, part = header.relative_to(ROOT).parts[:2]
                    self.assertIn(header.stem if top == "include" else part, allowed, path)
        self.assertEqual({p.name for p in (ROOT / "src").iterdir()}, {*ORDER, "cli"})

    def test_the_command_sees_no_private_mathematics(self):
        for path in (ROOT / "src" / "cli").glob("*.[ch]"):
            for header in includes(path, set()):
                name = header.relative_to(ROOT).as_posix()
                if name.startswith("experiments/"):
                    self.assertIn(path.stem, ("reproduce", "manual"))
                elif name.startswith("src/"):
                    self.assertTrue(name[4:].startswith((*FOR_THE_COMMAND, "cli/")), (path, name))

    def test_no_message_of_the_library_names_a_flag(self):
        flags = set(re.findall(r"--[a-z][a-z-]+", self.cknlab("manual commands").stdout))
        self.assertIn("--digits", flags)
        for own in ORDER:
            for path in (ROOT / "src" / own).rglob("*.[ch]"):
                texts = "".join(re.findall(r'"(?:[^"\\\n]|\\.)*"', path.read_text()))
                self.assertFalse(flags & set(re.findall(r"--[a-z][a-z-]+", texts)), path)

    def symbols(self, option):
        listing = self.call(["nm", "-D", option, COMMAND.parent / "libcknlab.so"]).stdout
        return {line.split()[-1].split("@")[0] for line in listing.splitlines()}

    def test_only_the_public_interface_is_exported(self):
        headers = "".join(path.read_text() for path in (ROOT / "include").rglob("*.h"))
        public = set(re.findall(r"^CKN_API[^;(]*?(\w+)\(", headers, re.M))
        self.assertEqual(self.symbols("--defined-only"), public)

    def test_the_library_cannot_print_or_exit(self):
        banned = {
            "printf",
            "puts",
            "fprintf",
            "fputs",
            "stdout",
            "stderr",
            "exit",
            "abort",
            "__assert_fail",
        }
        self.assertEqual(self.symbols("--undefined-only") & banned, set())
