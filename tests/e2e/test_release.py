"""Programs that were written for released headers keep working.

Each folder of tests/data/released is named for a release's commit. It has that release's headers,
an example that is never edited, and what the example printed then.
"""

import re
from pathlib import Path

from support import COMMAND, ROOT, Case

RELEASES = sorted((ROOT / "tests" / "data" / "released").iterdir())
CURRENT = ROOT / "include"


def headers(release: Path) -> str:
    text = "".join(path.read_text() for path in sorted(release.rglob("*.h")))
    return re.sub(r"/\*.*?\*/", "", text, flags=re.S)


def layout_expressions(release: Path) -> tuple[list[str], list[str]]:
    """C expressions whose values must stay, and those whose values may only grow."""
    fixed, growing = [], []
    for body, name in re.findall(r"typedef struct \{(.*?)\} (\w+);", headers(release), re.S):
        fields = re.findall(r"(\w+)(?:\[\w+\])*[,;]", re.sub(r"\([^*].*?\)", "", body))
        for field in fields:
            fixed += [f"offsetof({name}, {field})", f"sizeof((({name} *)0)->{field})"]
        # The library allocates each eigenvalue, and hands out pointers to them.
        can_grow = fields[0] == "size" or name == "ckn_eigenvalue"
        (growing if can_grow else fixed).append(f"sizeof({name})")

    for body in re.findall(r"enum \{(.*?)\}", headers(release), re.S):
        fixed += re.findall(r"CKN_\w+", body)
    return fixed, growing


class Release(Case):
    def run_program(self, source: Path | str, include: Path) -> str:
        library = COMMAND.parent
        link = [f"-L{library}", f"-Wl,-rpath,{library}", "-lcknlab", "-lm"]
        self.call(["cc", "-Wall", "-Werror", f"-I{include}", source, *link, "-o", "program"])
        return self.call(["./program"]).stdout

    def values(self, expressions: list[str], include: Path) -> dict[str, int]:
        lines = "".join(f'printf("%ld\\n", (long){value});\n' for value in expressions)
        (self.folder / "values.c").write_text(
            f"#include <cknlab/cknlab.h>\n#include <stdio.h>\nint main(void) {{\n{lines}}}\n"
        )
        printed = self.run_program("values.c", include).split()
        return dict(zip(expressions, map(int, printed), strict=True))

    def test_each_example_prints_what_it_did(self) -> None:
        self.assertEqual([release.name for release in RELEASES], ["3cdfab5", "6a2d483"])
        for release in RELEASES:
            for include in (release, CURRENT):
                with self.subTest(release=release.name, headers=include.name):
                    printed = self.run_program(release / "example.c", include)
                    self.assertEqual(printed, (release / "printed.txt").read_text())

    def test_every_function_is_exported_with_its_prototype(self) -> None:
        for release in RELEASES:
            prototypes = re.findall(r"^CKN_API([^;(]*?(\w+)\(.*?);", headers(release), re.M | re.S)
            self.assertGreater(len(prototypes), 80)
            uses = ", ".join(f"(void (*)(void)){name}" for _, name in prototypes)
            (self.folder / "all.c").write_text(
                "#include <cknlab/cknlab.h>\n"
                + "".join(f"{text};\n" for text, _ in prototypes)
                + f"void (*all[])(void) = {{{uses}}};\nint main(void) {{ return !all[0]; }}\n"
            )
            with self.subTest(release.name):
                self.run_program("all.c", CURRENT)

    def test_structs_and_constants_keep_their_layout(self) -> None:
        for release in RELEASES:
            fixed, growing = layout_expressions(release)
            self.assertGreater(len(fixed), 150)
            then = self.values(fixed + growing, release)
            now = self.values(fixed + growing, CURRENT)
            with self.subTest(release.name):
                self.assertEqual([value for value in fixed if now[value] != then[value]], [])
                self.assertEqual([value for value in growing if now[value] < then[value]], [])
