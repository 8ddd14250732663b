"""Applies seeded mechanical mutations to a copy of the library, and says what notices each.

usage: mutations.py COUNT [SEED [FOLDER...]]
"""

import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

FOLDERS = ["operator", "kernel", "blocks", "solve", "routes", "ask", "warp"]
# Signs, constants, bounds and dropped terms.
RULES = [
    (r" \+ ", " - "),
    (r" - ", " + "),
    (r"(?<== )-(?=[\w(])", ""),
    (r"\bconj\(", "("),
    (r"\b2 \* ", "3 * "),
    (r" / 2\b", " / 3"),
    (r"\bsqrt\(", "("),
    (r"(?<=int \w = )0(?=;)", "1"),
    (r" \+= ", " = "),
    (r" [+*] \w+(?=[;)])", ""),
]
# Comments, texts, and the estimates of time and memory, which decide no value.
SKIPPED = re.compile(r'^\s*(/\*|\*|#)|"|ckn_(spend|afford|fits|progress)|CKN_COST')
ENVIRONMENT = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# The quick ones first. Those of claims and contexts repeat what verify does.
SUITES = ["!(claims|context|window|routes)/*", "@(window|routes)/*"]
MODULES = (
    "right_numbers quadrature inclusion invariance products no_false_answer rounding real sampling "
    "prices commands explorer precise"
)
END_TO_END = [f"test_{name}" for name in MODULES.split()]
TIMED_OUT = 124

Site = tuple[Path, int, tuple[int, int], str]


def sites(folder: Path) -> list[Site]:
    found = []
    for path in sorted(folder.rglob("*.c")):
        for number, line in enumerate(path.read_text().splitlines()):
            code = "" if SKIPPED.search(line) else line.split("/*")[0]
            for pattern, wrong in RULES:
                found += [(path, number, m.span(), wrong) for m in re.finditer(pattern, code)]
    return found


def passes(words: list[str], folder: Path, seconds: int = 300) -> bool:
    command = ["timeout", str(seconds), *words]
    status = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True).returncode
    if status == TIMED_OUT:
        print(f"  over {seconds} s, by a loop or on a busy machine: {' '.join(words)}", flush=True)
    return status == 0


def judge(copy: Path) -> str:
    build = ["cmake", "--build", "build", "-t"]
    if not passes([*build, "command"], copy):
        return "invalid"
    if not passes(["build/cknlab", "verify"], copy, 40):
        return "verify"
    passes([*build, "unit"], copy)
    if not all(passes(["build/tests/unit", "-fj1", "--filter", f], copy, 120) for f in SUITES):
        return "unit"
    if not passes([sys.executable, "-m", "unittest", "-f", *END_TO_END], copy / "tests" / "e2e"):
        return "end-to-end"
    return "survived"


def try_site(copy: Path, site: Site) -> str:
    path, number, (start, end), wrong = site
    source = path.read_text()
    lines = source.splitlines(keepends=True)
    lines[number] = lines[number][:start] + wrong + lines[number][end:]
    path.write_text("".join(lines))
    outcome = judge(copy)
    path.write_text(source)
    print(f"{outcome}: {path.relative_to(copy)}:{number + 1}: {lines[number].strip()}", flush=True)
    return outcome


def main() -> None:
    count = int(sys.argv[1])
    rng = random.Random(int(sys.argv[2]) if len(sys.argv) > 2 else 1)
    folders = sys.argv[3:] or FOLDERS
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "copy"
        ignored = shutil.ignore_patterns("build*", "out", ".git")
        shutil.copytree(Path(__file__).resolve().parents[1], copy, ignore=ignored)
        configured = passes(["cmake", "-B", "build", "-DCKN_TESTS=ON"], copy)
        if not configured or judge(copy) != "survived":
            sys.exit("the tests do not pass without a mutation; run ./run.sh test")

        pools = [sites(copy / "src" / name) for name in folders]
        for pool in pools:
            rng.shuffle(pool)
        outcomes: Counter[str] = Counter()
        while (tried := outcomes.total() - outcomes["invalid"]) < count:
            outcomes[try_site(copy, pools[tried % len(pools)].pop())] += 1
    print(f"{count - outcomes['survived']} of {count} were noticed: {dict(outcomes)}")


if __name__ == "__main__":
    main()
