"""Four clients send the explorer 2,000 mixed requests. CI runs this under ASan and UBSan."""

import os
import random
import shlex
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from explorer_support import LAYER, NORM, SLOW, Server, asking, wait_until
from support import Case

CLIENTS, REQUESTS, ROUNDS = 4, 2000, 10
# ASan gives free memory back now and then, which moves the resident size by about 10 MB. Leaks of
# any size fail the server's exit; this bounds what it could hold on to.
MOST_GROWTH_MB = 20
QUESTIONS = [
    NORM,
    f"norm {LAYER} --function 'x(u)*x(u+5)'",
    f"norm {LAYER} --function 'x(0)' --digits 30",
    "norm --length 8 --layer pool=box:2 --layer patch=3,kernel=power:2 --weights 'u==v'",
    f"norm {LAYER} --function 'x(u)' --alphabet real",
    f"{NORM} --samples 8",
    f"{NORM} --best-pool",
    f"norm {LAYER} --layer patch=2,kernel=power:2 --function 'x(u)*x(u+3)'",
    f"spectrum kernel {LAYER} --warp 3",
    f"spectrum filter {LAYER} --sweep pool=dirac,box:3",
    f"learning-curve {LAYER} --function 'x(u)' --examples 4,8 --measure 2",
    f"response {LAYER} --p 3 --at 2,9",
    f"verify prop2-support {LAYER}",
]
MALFORMED = [b"", b"{", b"\xff\xfe", b'{"cases": [1]}', b'{"filters": ["pool=?"], "length": 8}']
# ASan holds freed memory back, and would otherwise grow until it has 256 MB of it.
SANITIZER = os.environ.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=4"


class Load(Case):
    def setUp(self) -> None:
        super().setUp()
        self.expected = {
            line: self.json(line + " --plot p.svg" * (not line.startswith("verify")))
            for line in QUESTIONS
        }
        self.server = Server(ASAN_OPTIONS=SANITIZER)
        self.addCleanup(self.server.stop)

    def numbers(self, rng: random.Random) -> None:
        line = rng.choice(QUESTIONS)
        self.assertEqual(self.server.ask(line, save="json").json(), self.expected[line], line)

    def pictures(self, rng: random.Random) -> None:
        answer = self.server.fetch("ask", asking(NORM, rng.choice(QUESTIONS))).json()
        shown = float(answer["reports"][0]["headline"].split()[-1])
        self.assertAlmostEqual(shown / self.expected[NORM]["norm_squared"], 1, 10)
        self.assertTrue(answer["pictures"][0]["svg"].endswith("</svg>"))

    def cancelled(self, rng: random.Random) -> None:
        """At any moment of the work. Its place is free again before this client goes on."""
        job = f"{rng.getrandbits(64):x}"
        request = asking(rng.choice([*QUESTIONS, SLOW, SLOW]))
        connection = self.server.send(f"ask?page={job}", {**request, "save": "csv"})
        time.sleep(rng.uniform(0, 0.01))
        connection.close()
        wait_until(lambda: not self.server.progress(job))
        self.server.fetch(f"leave?page={job}", b"")

    def mistyped(self, rng: random.Random) -> None:
        words = shlex.split(NORM)
        index = rng.randrange(len(words))
        at = rng.randrange(len(words[index]))
        words[index] = words[index][:at] + rng.choice("é$@#") + words[index][at:]
        self.assertEqual(self.server.ask(shlex.join(words)).status, 422, words)

    def malformed(self, rng: random.Random) -> None:
        self.assertEqual(self.server.fetch("ask", rng.choice(MALFORMED)).status, 422)

    def cut_short(self, rng: random.Random) -> None:
        self.server.send("ask", b"{", {"Content-Length": str(rng.randrange(2, 2**18))}).close()

    def forbidden(self, rng: random.Random) -> None:
        self.assertEqual(self.server.fetch(f"/{rng.getrandbits(128):x}/ask", {}).status, 403)

    def client(self, seed: int) -> None:
        rng = random.Random(seed)
        weights = {
            self.numbers: 40,
            self.pictures: 4,
            self.cancelled: 20,
            self.mistyped: 16,
            self.malformed: 10,
            self.cut_short: 5,
            self.forbidden: 5,
        }
        count = REQUESTS // CLIENTS // ROUNDS
        for request in rng.choices(list(weights), list(weights.values()), k=count):
            request(rng)

    def test_every_answer_is_right_and_memory_stays_flat(self) -> None:
        process = Path(f"/proc/{self.server.process.pid}")
        self.server.wait_for_processes(0)
        descriptors = len(list((process / "fd").iterdir()))
        megabytes = []
        with ThreadPoolExecutor(CLIENTS) as pool:
            for first in range(0, ROUNDS * CLIENTS, CLIENTS):
                list(pool.map(self.client, range(first, first + CLIENTS)))
                wait_until(lambda: len(list((process / "fd").iterdir())) <= descriptors)
                self.server.wait_for_processes(0)
                pages = int((process / "statm").read_text().split()[1])
                megabytes.append(round(pages * os.sysconf("SC_PAGE_SIZE") / 1e6))

        print(f"Resident MB after each {REQUESTS // ROUNDS} requests: {megabytes}")
        self.assertLess(min(megabytes[-3:]) - min(megabytes[1:4]), MOST_GROWTH_MB, megabytes)
