"""A running `cknlab explore`, for its tests and its benchmark."""

import contextlib
import http.client
import json
import os
import shlex
import signal
import subprocess
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urlsplit

from support import COMMAND

PATIENCE = 120  # seconds, after which a test has hung
LAYER = "--length 16 --layer patch=3,kernel=exp:0.6,pool=gauss:1"
NORM = f"norm {LAYER} --function 'tanh(x(u)*x(u+1))'"
# Hours of real fits, which report their progress.
SLOW = f"learning-curve {LAYER} --function 'x(u)' --examples 200,400,800 --measure 10000"
# One long call to LAPACK, which no flag can stop.
FACTORISATION = "operator A --length 3000 --layer pool=box:3,stride=2 --pinv"


def asking(*lines: str) -> dict[str, Any]:
    """A request with a case for each line, named A, B and so on."""
    names = (chr(ord("A") + index) for index in range(len(lines)))
    cases = zip(names, lines, strict=True)
    return {"cases": [{"name": name, "command": shlex.split(line)} for name, line in cases]}


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")

    def json(self) -> dict[str, Any]:
        assert self.status == 200, self.text
        return json.loads(self.body)


class Server:
    """In a process group of its own, as a shell starts it."""

    def __init__(self, line: str = "--no-browser", cwd: object = None, **variables: str) -> None:
        variables["CKN_TEST_SERVER"] = uuid.uuid4().hex
        self.mark = variables["CKN_TEST_SERVER"].encode()
        self.process = subprocess.Popen(
            [COMMAND, "explore", *shlex.split(line)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            cwd=cwd,
            env={**os.environ, **variables},
            start_new_session=True,
        )
        self.address = self.process.stdout.readline().strip()
        assert self.address, self.process.communicate()[1]
        parts = urlsplit(self.address)
        self.port = parts.port
        self.token = parse_qs(parts.query)["token"][0]

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)

    def send(
        self, path: str, body: object = None, headers: dict[str, str] | None = None
    ) -> http.client.HTTPConnection:
        """A path without a leading slash gets the token. A body makes it a POST."""
        connection = self.connect()
        connection.request(
            "GET" if body is None else "POST",
            path if path.startswith("/") else f"/{self.token}/{path}",
            json.dumps(body) if isinstance(body, dict) else body,
            headers or {},
        )
        return connection

    def fetch(self, path: str, body: object = None, headers: dict[str, str] | None = None) -> Reply:
        connection = self.send(path, body, headers)
        try:
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def ask(self, line: str, **more: object) -> Reply:
        return self.fetch("ask", {**asking(line), **more})

    def processes(self) -> dict[int, str]:
        """The state of each live process that it has started, at any remove. R is running."""
        states = {}
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if self.mark in (folder / "environ").read_bytes():
                    states[int(folder.name)] = (folder / "stat").read_text().rpartition(") ")[2][0]
        states.pop(self.process.pid, None)
        return states

    def wait_for_processes(self, count: int) -> None:
        """Beside the one that waits for the next question."""
        wait_until(lambda: len(self.processes()) == count + 1)

    def stop(self) -> None:
        """Ctrl-C, after which it must have ended well. It may leave no process."""
        if self.process.returncode is not None:
            return
        os.killpg(self.process.pid, signal.SIGINT)
        try:
            said = self.process.communicate(timeout=PATIENCE)[1]
        finally:
            self.process.kill()
        assert self.process.returncode == 0 and "Sanitizer" not in said, said
        wait_until(lambda: not self.processes())
        self.said = said

    def progress(self, page: str) -> dict[str, Any]:
        """Empty unless a question of that page is running."""
        return self.fetch(f"progress?page={page}").json()

    def start_slow(self, page: str, line: str = SLOW) -> http.client.HTTPConnection:
        connection = self.send(f"ask?page={page}", asking(line))
        wait_until(lambda: self.progress(page))
        return connection


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
