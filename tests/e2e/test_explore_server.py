"""The server of `cknlab explore`: its answers, its guards and limits, and how it ends."""

import os
import shlex
import signal
import socket
import subprocess
import unittest
from urllib.parse import unquote, urlsplit

from explorer_support import LAYER, NORM, PATIENCE, SLOW, Server, wait_until
from support import COMMAND, Case

CURVE = f"learning-curve {LAYER} --function 'x(u)' --examples 4,8"
FORBIDDEN, UNANSWERABLE = 403, 422


def setUpModule() -> None:
    if b"MHD_start_daemon" not in COMMAND.read_bytes():
        raise unittest.SkipTest("this build has no explorer")


class Served(Case):
    server: Server

    @classmethod
    def setUpClass(cls) -> None:
        cls.server = Server()
        cls.addClassCleanup(cls.server.stop)

    def unanswered(self, line: str, words: str, **more: object) -> None:
        reply = self.server.ask(line, **more)
        self.assertEqual(reply.status, UNANSWERABLE, line)
        self.assertIn(words, reply.text)


class Answers(Served):
    def test_the_text_and_the_json_are_the_commands(self) -> None:
        for line in (
            NORM,
            CURVE,
            f"{NORM} --sweep pool=dirac,box:3",
            f"spectrum kernel {LAYER}",
            f"response {LAYER} --p 2 --at 3,9",
            f"operator A {LAYER}",
            f"verify prop2-support {LAYER}",
        ):
            with self.subTest(line):
                plot = "" if line.startswith("verify") else " --plot p.svg"
                printed = self.cknlab(line + plot).stdout
                self.assertEqual(self.server.ask(line).json()["text"], printed)
                self.assertEqual(self.server.ask(line, save="json").json(), self.json(line))

    def test_a_saved_figure_and_its_data_are_the_commands(self) -> None:
        self.cknlab(f"{NORM} --plot p.svg --script")
        for kind, name in ("svg", "p.svg"), ("csv", "p.data.csv"):
            saved = self.server.ask(NORM, save=kind).body
            self.assertEqual(saved, (self.folder / name).read_bytes())
        self.assertTrue(self.server.ask(NORM, save="pdf").body.startswith(b"%PDF"))
        self.unanswered(NORM, "use png", save="tex")
        self.unanswered("verify --list", "no figure", save="png")

    def test_pinned_curves_share_their_axes_and_other_results_stand_apart(self) -> None:
        def pinned(line: str, other: str) -> dict:
            return self.server.ask(line, pinned=shlex.split(other)).json()

        curves = pinned(CURVE, CURVE.replace("gauss:1", "dirac"))
        self.assertIn("pinned", curves["pictures"][0]["svg"])
        self.assertEqual(curves["pinned"]["pictures"], [])
        self.assertNotEqual(curves["pinned"]["summary"], curves["summary"])

        self.assertTrue(pinned(CURVE, NORM)["pinned"]["pictures"])
        mistaken = pinned(NORM, NORM.replace("tanh", "nope"))
        self.assertIn("'nope' is not known", mistaken["pinned_error"])
        self.assertTrue(mistaken["pictures"])

    def test_each_filter_has_a_picture(self) -> None:
        layers = ["pool=box:3,stride=2", "pool=taps:1:-2:1", "pool=global"]
        pictures = self.server.fetch("ask", {"length": 8, "filters": layers}).json()["pictures"]
        self.assertEqual(len({picture["svg"] for picture in pictures}), len(layers))

    def test_a_request_that_cannot_be_read_is_refused(self) -> None:
        for body in (
            b"",
            b"\xff{",
            b"[]",
            {},
            {"command": []},
            {"command": "norm"},
            {"command": ["norm", 1]},
            {"command": ["norm\0"]},
            {"command": ["verify"] * 300},
            {"filters": ["pool=dirac"], "length": 2**40},
        ):
            self.assertEqual(self.server.fetch("ask", body).status, UNANSWERABLE, body)
        self.assertEqual(self.server.fetch("ask").status, 405)
        self.assertEqual(self.server.fetch("../../etc/passwd").status, 404)


class Guards(Served):
    def test_every_path_needs_the_token(self) -> None:
        token = self.server.token
        self.assertIn("<title>cknlab", self.server.fetch(f"/?token={token}").text)
        for wrong in "", token[:-1], token + "0", "0" * len(token):
            for path in f"/?token={wrong}", f"/?once={wrong}", f"/{wrong}/main.js", "/course":
                self.assertEqual(self.server.fetch(path).status, FORBIDDEN, path)
            self.assertEqual(self.server.fetch(f"/{wrong}/ask", {}).status, FORBIDDEN)

    def test_the_host_is_loopback_on_any_port_of_a_tunnel(self) -> None:
        for host in "localhost:1", "127.0.0.1", "[::1]:8080":
            own = {"Host": host, "Origin": f"http://{host}"}
            self.assertEqual(self.server.fetch("main.js", None, own).status, 200, host)
        for host in "example.test", "localhost.example.test", "127.0.0.1:1.example.test", "":
            self.assertEqual(self.server.fetch("", None, {"Host": host}).status, FORBIDDEN, host)

    def test_another_origin_is_refused(self) -> None:
        for origin in "null", "http://example.test", f"http://127.0.0.1:{self.server.port + 1}":
            reply = self.server.fetch("ask", {"command": ["verify", "--list"]}, {"Origin": origin})
            self.assertEqual(reply.status, FORBIDDEN, origin)

    def test_it_listens_on_loopback_alone(self) -> None:
        with open("/proc/net/tcp") as table:
            own = {row.split()[1] for row in table if f":{self.server.port:04X} 00000000:" in row}
        self.assertEqual(own, {f"0100007F:{self.server.port:04X}"})

    def test_no_file_is_read_or_written(self) -> None:
        data, out = self.folder / "data.csv", self.folder / "out.csv"
        data.write_text(",".join("1" * 16) + "\n")
        for line in (
            f"norm {LAYER} --weights-file {data}",
            f"{NORM} --signals {data}",
            f"operator A {LAYER} --apply {data}",
            f"spectrum gram {data} {LAYER}",
            f"spectrum gram - {LAYER}",
            f"stability {data} {LAYER} --tau 1",
        ):
            self.unanswered(line, "reads no file")
        for option in "-o", "--terms", "--plot":
            self.unanswered(f"{NORM} {option} {out}", "writes no file")
        for command in "reproduce", "lessons", "explore", f"fit {data}", "manual man":
            self.unanswered(command, "does not run")
        self.assertEqual(list(self.folder.iterdir()), [data])

    def test_users_text_is_never_served_as_markup(self) -> None:
        reply = self.server.ask(f"norm {LAYER} --function '<script>'")
        self.assertIn("<script>", reply.text)
        self.assertEqual(reply.headers.get_content_type(), "application/json")
        self.assertEqual(reply.headers["X-Content-Type-Options"], "nosniff")
        self.assertIn(
            "script-src 'self';", self.server.fetch("").headers["Content-Security-Policy"]
        )


class Limits(Served):
    def test_size(self) -> None:
        announced = self.server.fetch("ask", b"", {"Content-Length": str(2**17 + 1)})
        in_chunks = self.server.fetch("ask", iter([b" " * 2**16] * 3))
        self.assertEqual((announced.status, in_chunks.status), (413, 413))
        self.assertIn("128 KiB", in_chunks.text)

    def test_time(self) -> None:
        reply = self.server.fetch("ask?seconds=0.2", {"command": shlex.split(SLOW)})
        self.assertEqual(reply.status, UNANSWERABLE)
        self.assertIn("limit of 0.2 s", reply.text)

    def test_memory(self) -> None:
        diracs = ",".join(["0"] * 64)
        self.unanswered(f"response --length 2048 --at {diracs}", "GB of memory")

    def test_a_figure_that_is_too_large_keeps_its_numbers(self) -> None:
        answer = self.server.ask(
            "spectrum filter --length 65536" + " --layer pool=dirac" * 4
        ).json()
        self.assertEqual(answer["pictures"], [])
        self.assertIn("draws up to", answer["undrawn"])
        self.assertTrue(answer["text"].endswith("has the rest)\n"))

    def test_closing_a_connection_frees_one_of_eight_places(self) -> None:
        running = {f"job{i}": self.server.start_slow(f"job{i}") for i in range(8)}
        self.assertEqual(self.server.ask(NORM).status, 503)
        for job, connection in running.items():
            connection.close()
            wait_until(lambda job=job: not self.server.progress(job))
        self.assertEqual(self.server.ask(NORM).status, 200)


class Process(Case):
    def start(self, line: str = "--no-browser", **variables: str) -> Server:
        server = Server(line, **variables)
        self.addCleanup(server.stop)
        return server

    def test_a_signal_ends_it_in_the_middle_of_work_and_leaves_no_process(self) -> None:
        tokens = set()
        for number in signal.SIGINT, signal.SIGTERM:
            server = self.start()
            tokens.add(server.token)
            self.addCleanup(server.start_slow("slow").close)
            self.addCleanup(server.send("ask", {"command": shlex.split(NORM)}).close)

            server.process.send_signal(number)
            server.process.communicate(timeout=PATIENCE)
            self.assertEqual(server.process.returncode, 0)
            self.assertRaises(ProcessLookupError, os.killpg, server.process.pid, 0)
        self.assertEqual(len(tokens), 2)

    def test_the_browser_gets_the_question_and_a_key_that_works_once(self) -> None:
        opener, given = self.folder / "xdg-open", self.folder / "given"
        opener.write_text(f'#!/bin/sh\necho "$1" > {given}.part; mv {given}.part {given}\n')
        opener.chmod(0o755)
        server = self.start(NORM, PATH=f"{self.folder}:{os.environ['PATH']}", BROWSER="any")
        wait_until(given.exists)

        address = urlsplit(given.read_text().strip())
        self.assertEqual(unquote(address.fragment), f"command={NORM}")
        self.assertEqual(urlsplit(server.address).fragment, address.fragment)
        self.assertNotIn(server.token, address.query)
        first, second = (server.fetch(f"/?{address.query}") for _ in range(2))
        self.assertEqual(first.headers["Location"], f"/?token={server.token}")
        self.assertEqual(second.status, FORBIDDEN)

    def test_the_numbers_come_without_gnuplot(self) -> None:
        answer = self.start(PATH=str(self.folder)).ask(NORM).json()
        self.assertEqual(answer["text"], self.cknlab(NORM).stdout)
        self.assertEqual(answer["pictures"], [])
        self.assertIn("gnuplot cannot be started", answer["undrawn"])

    def test_mistakes_are_refused_before_it_serves(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as taken:
            line = f"explore --no-browser --port {taken.getsockname()[1]}"
            self.refused(line, "in use", timeout=PATIENCE)
        for line, words in (
            ("--port 70000", "out of range"),
            ("nrom", "no command"),
            ("norm --lenght 8", "norm has no option"),
            (f"{NORM} -o F.npy", "writes no file"),
        ):
            self.refused(
                f"explore --no-browser {line}", words, stdin=subprocess.DEVNULL, timeout=60
            )
