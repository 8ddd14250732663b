"""The explorer's time from an input to its new picture, beside that of the command with --plot.

Run it with tests/e2e on PYTHONPATH. The page's time needs Chromium, its driver and Selenium.
"""

import importlib.util
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from urllib.parse import quote

from explorer_support import FACTORISATION, Server, wait_until
from support import COMMAND

REPEATS = 21
# A name, the command, the control that changes it, and the values that it takes in turn.
CASES = [
    ("Figure 2", "response --length 32 --layer pool=ckn:2 --p {} --q 0 --at 10,22", "#p", "45"),
    (
        "One-layer norm",
        "norm --length 64 --layer patch=3,kernel=exp,pool=gauss:1 --function '{}'",
        "#formula",
        ["tanh(x(u)*x(u+1)+x(u+2))", "tanh(x(u)*x(u+2)+x(u+1))"],
    ),
    (
        "A bump",
        "norm --length 32 --layer pool=gauss:1 --layer patch=9,kernel=power:2,pool=gauss:2 "
        "--within 10% --weights '(exp(-(dist(u,v)-{0})^2/8)+exp(-(dist(u,v)+{0})^2/8))"
        "*exp(-dist(u+(mod(v-u+n/2,n)-n/2)/2,16)^2/32)/sqrt(8)'",
        "#apart",
        "45",
    ),
]
# Ends when the frame with the new, decoded pictures starts.
INPUT = """
const [selector, value, done] = arguments;
const field = document.querySelector(selector), main = document.querySelector("main");
const start = performance.now();
new MutationObserver((_, observer) => {
    if (main.dataset.state !== "current") return;
    observer.disconnect();
    requestAnimationFrame(() => done((performance.now() - start) / 1000));
}).observe(main, { attributes: true });
field.value = value;
field.dispatchEvent(new Event("input"));
"""


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def measure(server: Server, browser: object, folder: str) -> None:
    def in_shell(line: str, ending: str) -> None:
        words = [COMMAND, *shlex.split(line), "--plot", f"{folder}/plot.{ending}"]
        subprocess.run(words, check=True, stdout=subprocess.DEVNULL)

    print("Median ms        --plot png  --plot svg  server  page  page / png  page / svg")
    for name, template, control, values in CASES:
        if browser and control == "#apart":
            browser.execute_script("document.querySelector(`[value='A bump']`).click()")
            browser.execute_async_script(INPUT, control, values[1])
        elif browser:
            browser.get(f"{server.address}#command={quote(template.format(values[1]))}")
            wait_until(lambda: browser.execute_script("return document.querySelector('.picture')"))

        rows = []
        for repeat in range(REPEATS):
            value = values[repeat % 2]
            line = template.format(value)
            shells = [seconds(in_shell, line, ending) for ending in ("png", "svg")]
            served = seconds(lambda line=line: server.ask(line).json())
            page = browser.execute_async_script(INPUT, control, value) if browser else float("nan")
            rows.append([*shells, served, page])

        png, svg, served, page = (
            1000 * statistics.median(each) for each in zip(*rows, strict=True)
        )
        times = f"{png:10.0f}  {svg:10.0f}  {served:6.0f}  {page:4.0f}"
        print(f"{name:15}  {times}  {page / png:10.2f}  {page / svg:10.2f}")


def measure_cancelling(server: Server) -> None:
    before = len(server.processes())
    connection = server.start_slow("slow", FACTORISATION)
    time.sleep(2)
    connection.close()
    ended = seconds(wait_until, lambda: len(server.processes()) == before)
    print(f"A cancelled factorisation of length 3,000 ends after {1000 * ended:.0f} ms")


def main() -> None:
    if b"MHD_start_daemon" not in COMMAND.read_bytes():
        print("This build has no explorer to measure.", file=sys.stderr)
        return

    browser = None
    server = Server()
    try:
        if importlib.util.find_spec("selenium") and shutil.which("chromedriver"):
            browser = importlib.import_module("explorer_browsers").chromium()
            browser.set_window_size(1280, 860)
        with tempfile.TemporaryDirectory() as folder:
            measure(server, browser, folder)
        measure_cancelling(server)
    finally:
        if browser:
            browser.quit()
        server.stop()


if __name__ == "__main__":
    main()
