"""Processor time and peak memory of the questions in everyday.txt, each on one thread.

Usage: everyday.py CKNLAB [OTHER]. With a second command, such as an earlier release, each question
goes to both in turn, and the totals are compared.
"""

import os
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HEADLINE_WIDTH = 110
PEAK_UNIT = 1 if sys.platform == "darwin" else 1024  # bytes, in ru_maxrss


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    headline: str


def questions() -> list[str]:
    lines = Path(__file__).with_suffix(".txt").read_text().splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def measure(command: str, question: str) -> Run:
    """A question that the command refuses counts too, with its message for a headline."""
    with subprocess.Popen(
        [command, *shlex.split(question)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        text=True,
    ) as child:
        assert child.stdout and child.stderr
        output = child.stdout.read() or child.stderr.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)

    headline = output.partition("\n")[0][:HEADLINE_WIDTH]
    return Run(
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss * PEAK_UNIT / 1e6,
        headline if child.returncode == 0 else f"status {child.returncode}: {headline}",
    )


def main(commands: list[str]) -> None:
    totals = [0.0] * len(commands)
    print("Everyday questions, on one thread:", ", then ".join(commands))
    for number, question in enumerate(questions(), 1):
        print(f"{number:2}. {question}")
        for index, command in enumerate(commands):
            run = measure(command, question)
            totals[index] += run.seconds
            print(f"    {run.seconds:6.2f} s {run.megabytes:6.0f} MB  {run.headline}", flush=True)

    print("In all:", " and ".join(f"{total:.1f} s" for total in totals))
    if len(totals) == 2:
        print(f"The first takes {totals[0] / totals[1]:.3f} of the second's time.")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(sys.argv[1:])
