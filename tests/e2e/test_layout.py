"""The rules of docs/architecture.md."""

import re

from support import COMMAND, ROOT, Case

ORDER = "base operator kernel norm warp learn claims io plot cli".split()


class Layout(Case):
    def test_includes_point_one_way(self):
        for path in (ROOT / "src").rglob("*.[ch]"):
            own = path.relative_to(ROOT / "src").parts[0]
            allowed = ORDER[: ORDER.index(own) + 1]
            if own in ("io", "plot"):
                allowed = ["base", *allowed[ORDER.index("io") :]]
            for quoted, public in re.findall(
                r'#include (?:"(\w+)/|<cknlab/(\w+)\.h)', path.read_text()
            ):
                self.assertIn(quoted or public, allowed + ["cknlab"] * (own == "cli"), path)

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
