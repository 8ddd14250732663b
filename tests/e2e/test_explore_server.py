"""The server of `cknlab explore`: its answers, its guards and limits, and how it ends."""

import csv
import os
import signal
import socket
import subprocess
import unittest
from pathlib import Path
from urllib.parse import unquote, urlsplit

from explorer_support import (
    FACTORISATION,
    LAYER,
    NORM,
    PATIENCE,
    SLOW,
    Server,
    asking,
    wait_until,
)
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
            f"inclusion {LAYER} --other patch=3,kernel=relu",
            f"verify prop2-support {LAYER}",
        ):
            with self.subTest(line):
                plot = "" if line.startswith("verify") else " --plot p.svg"
                printed = self.cknlab(line + plot).stdout
                self.assertEqual(self.server.ask(line).json()["reports"][0]["text"], printed)
                self.assertEqual(self.server.ask(line, save="json").json(), self.json(line + plot))

    def test_an_operator_shows_and_saves_its_matrix(self) -> None:
        line = "operator A --length 6 --layer pool=box:3"
        shown = self.server.ask(line).json()["reports"][0]["text"]
        self.assertEqual(shown, self.cknlab(line).stdout)
        self.assertEqual(self.server.ask(line, save="json").json(), self.json(line))

    def test_a_saved_figure_and_its_data_are_the_commands(self) -> None:
        self.cknlab(f"{NORM} --plot p.svg --script")
        for kind, name in ("svg", "p.svg"), ("csv", "p.data.csv"):
            saved = self.server.ask(NORM, save=kind).body
            self.assertEqual(saved, (self.folder / name).read_bytes())
        self.assertIn(b"MediaBox [ 0 0 234 ", self.server.ask(NORM, save="pdf", size="3.25in").body)
        self.unanswered(NORM, "up to 20in", save="png", size="21in")
        self.unanswered(NORM, "use png", save="tex")
        self.unanswered("verify --list", "no figure", save="png")

    def test_every_saved_file_has_each_architecture_under_its_name(self) -> None:
        for line, names in (
            (f"{CURVE} --measure 2", {"A", "B", "A: measured", "B: measured"}),
            (NORM, {"A", "B"}),
            (f"response {LAYER} --at 1,2,3,4", {"A", "B"}),
        ):
            lines = line, line.replace("gauss:1", "box:3")
            shown, picture, data, numbers = (
                self.server.fetch("again?page=1", {**asking(*lines), "save": kind})
                for kind in (None, "svg", "csv", "json")
            )
            rows = list(csv.DictReader(data.text.splitlines()))
            named = {row["series"] for row in rows} | {row["panel"].split(" — ")[0] for row in rows}
            self.assertLessEqual(names, named)
            panels = {row["panel"] for row in rows}
            self.assertEqual(len(panels), len(shown.json()["pictures"]))
            self.assertRegex(picture.text, r"(?s)>A\b.*>B\b")
            expected = [self.json(f"{each} --plot p.svg") for each in lines]
            self.assertEqual(numbers.json(), dict(zip("AB", expected, strict=True)))

    def test_a_refusal_names_its_architecture_and_its_place(self) -> None:
        wrong = self.server.fetch("ask", asking(NORM, NORM.replace("tanh", "1+nope")))
        self.assertRegex(wrong.text, '"place":3,"case":"B"')

    def test_each_filter_has_a_picture(self) -> None:
        layers = ["pool=box:3,stride=2", "pool=taps:1:-2:1", "pool=global"]
        pictures = self.server.fetch("ask", {"length": 8, "filters": layers}).json()
        self.assertEqual(len({picture["svg"] for picture in pictures}), len(layers))

    def test_a_request_that_cannot_be_read_is_refused(self) -> None:
        for body in (
            b"",
            b"\xff{",
            b"[]",
            {},
            {"cases": []},
            asking(*[NORM] * 5),
            *(
                {"cases": [{"command": words}]}
                for words in ([], "norm", ["norm", 1], ["norm\0"], ["verify"] * 300)
            ),
            {"filters": ["pool=dirac"], "length": 2**40},
        ):
            self.assertEqual(self.server.fetch("ask", body).status, UNANSWERABLE, body)
        self.assertEqual(self.server.fetch("ask").status, 405)
        self.assertEqual(self.server.fetch("../../etc/passwd").status, 404)


class Guards(Served):
    def test_every_path_needs_the_token(self) -> None:
        token = self.server.token
        self.assertEqual(self.server.fetch(f"/?token={token}").headers["Location"], f"{token}/")
        self.assertIn("<title>cknlab explorer<", self.server.fetch("").text)
        self.assertNotIn(token, self.server.fetch("/").text)
        for wrong in "", token[:-1], token + "0", "0" * len(token):
            for path in f"/?token={wrong}", f"/?once={wrong}", f"/{wrong}/main.js", "/course":
                self.assertEqual(self.server.fetch(path).status, FORBIDDEN, path)
            for name in "ask", "again", "leave":
                self.assertEqual(self.server.fetch(f"/{wrong}/{name}", {}).status, FORBIDDEN)

    def test_the_host_is_loopback_on_any_port_of_a_tunnel(self) -> None:
        for host in "localhost:1", "127.0.0.1", "[::1]:8080":
            own = {"Host": host, "Origin": f"http://{host}"}
            self.assertEqual(self.server.fetch("main.js", None, own).status, 200, host)
        for host in "example.test", "localhost.example.test", "127.0.0.1:1.example.test", "":
            self.assertEqual(self.server.fetch("", None, {"Host": host}).status, FORBIDDEN, host)

    def test_another_origin_is_refused(self) -> None:
        for origin in "null", "http://example.test", f"http://127.0.0.1:{self.server.port + 1}":
            reply = self.server.fetch("ask", asking("verify --list"), {"Origin": origin})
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

    def test_other_servers_cookies_fit(self) -> None:
        self.assertEqual(self.server.fetch("", None, {"Cookie": "a=" + "1" * 60000}).status, 200)

    def test_time(self) -> None:
        reply = self.server.fetch("ask?seconds=0.2", asking(SLOW))
        self.assertEqual(reply.status, 504)
        self.assertIn("limit of 0.2 s", reply.text)

    def test_memory(self) -> None:
        diracs = ",".join(["0"] * 64)
        self.unanswered(f"response --length 2048 --at {diracs}", "GB of memory")

    def test_a_figure_that_is_too_large_keeps_its_numbers(self) -> None:
        answer = self.server.ask(
            "spectrum filter --length 65536" + " --layer pool=dirac" * 4
        ).json()
        self.assertEqual(answer["pictures"], [])
        self.assertIn("draws up to", answer["notes"])
        self.assertTrue(answer["reports"][0]["text"].endswith("has the rest)\n"))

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
        for number, status in (signal.SIGINT, 0), (signal.SIGTERM, 0), (signal.SIGKILL, -9):
            server = self.start()
            tokens.add(server.token)
            self.addCleanup(server.start_slow("slow").close)
            self.addCleanup(server.send("ask", asking(NORM)).close)

            server.process.send_signal(number)
            server.process.communicate(timeout=PATIENCE)
            self.assertEqual(server.process.returncode, status)
            wait_until(lambda server=server: not server.processes())
        self.assertEqual(len(tokens), 3)

    def test_a_process_ends_with_its_connection_its_page_or_a_newer_question(self) -> None:
        server = self.start()
        connection = server.start_slow("1", FACTORISATION)
        server.wait_for_processes(1)
        connection.close()
        server.wait_for_processes(0)

        for page in "1", "1", "2":
            server.fetch(f"ask?page={page}", asking(NORM)).json()
        server.wait_for_processes(2)
        server.fetch("leave?page=1", b"")
        server.wait_for_processes(1)

    def test_saving_takes_the_process_that_answered(self) -> None:
        server = self.start()
        server.fetch("ask?page=1", asking(NORM)).json()
        before = set(server.processes())
        saved = server.fetch("again?page=1", {**asking(NORM), "save": "json"}).json()
        self.assertEqual(
            (saved, set(server.processes())), (self.json(f"{NORM} --plot p.svg"), before)
        )

        other = server.fetch("again?page=1", {**asking(CURVE), "save": "json"}).json()
        self.assertEqual(other, self.json(CURVE))

    def test_a_process_that_dies_costs_only_its_own_question(self) -> None:
        server = self.start()
        (first,) = server.processes()
        connection = server.start_slow("1")
        self.addCleanup(connection.close)
        os.kill(first, signal.SIGKILL)
        self.assertIn(b"ended without an answer", connection.getresponse().read())
        self.assertEqual(server.ask(NORM).status, 200)

    def test_it_says_when_no_browser_starts(self) -> None:
        opener, status = self.folder / "xdg-open", self.folder / "status"
        opener.write_text(f"#!/bin/sh\necho $(grep SigIgn /proc/$$/status) $$ > {status}; exit 3\n")
        opener.chmod(0o755)
        server = self.start("", PATH=f"{self.folder}:{os.environ['PATH']}", BROWSER="none")
        wait_until(lambda: status.exists() and len(status.read_text().split()) == 3)
        _, ignored, process = status.read_text().split()
        wait_until(lambda: not Path("/proc", process).exists())
        server.stop()
        self.assertIn("could not start a browser", server.said)
        self.assertFalse(int(ignored, 16) >> (signal.SIGPIPE - 1) & 1)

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
        self.assertEqual(first.headers["Location"], f"{server.token}/")
        self.assertEqual(second.status, FORBIDDEN)

    def test_the_numbers_come_without_gnuplot(self) -> None:
        answer = self.start(PATH=str(self.folder)).ask(NORM).json()
        self.assertEqual(answer["reports"][0]["text"], self.cknlab(NORM).stdout)
        self.assertEqual(answer["pictures"], [])
        self.assertIn("gnuplot cannot be started", answer["notes"])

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
