"""No lost file, no hang, no silent wait, no ignored option, and no dependence on scale."""

import os
import re
import resource
import shlex
import subprocess
import unittest
from collections.abc import Callable

import numpy as np
from numpy.testing import assert_allclose

from support import COMMAND, Case

L = "--layer kernel=linear"
SLOW_SWEEP = "learning-curve --length 32 --layer patch=3,kernel=exp --function x(u) --measure 2"
# Only an end to a hang: nothing here asserts a speed.
PATIENCE = 120


class WithData(Case):
    def setUp(self) -> None:
        super().setUp()
        self.cknlab("generate --count 30 -o a.csv")
        self.original = (self.folder / "a.csv").read_bytes()

    def shell(self, script: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        path = f"{COMMAND.parent}:{os.environ['PATH']}"
        return self.call(["bash", "-c", script], status, env={**os.environ, "PATH": path})


class Files(WithData):
    def test_a_learning_curve_takes_the_ridge_that_its_help_offers(self) -> None:
        line = "learning-curve --length 6 --layer patch=2,kernel=exp --function 'x(u)*x(u+1)'"
        self.assertIn("--lambda auto|X", self.cknlab("learning-curve --help").stdout)
        self.assertEqual(self.json(f"{line} --lambda auto"), self.json(f"{line} --lambda 1e-6"))

    def test_no_input_is_overwritten(self) -> None:
        gram = f"--labels first {L}"
        weights = "--length 4 --layer pool=dirac --weights-file w{i}.csv --sweep i=1,2"
        for name, line in (
            ("a.csv", "fit - -o a.csv < a.csv"),
            ("b.data.csv", f"gram b.data.csv {gram} --plot b.png --script"),
            ("b.gp", f"gram b.gp {gram} --plot b.png --script"),
            ("o/table5.csv", "reproduce table5 --data o/table5.csv --out o"),
            ("o/figure3.png", "reproduce figure3 --data o/figure3.png --labels 1 --out o/../o"),
            ("w2.csv", f"norm {weights} -o w2.csv"),
            ("a.csv", "fit a.csv -o link"),
        ):
            with self.subTest(line):
                self.shell(f"mkdir -p o; ln -sf a.csv link; cp -n a.csv {name}")
                done = self.shell(f"cknlab {line}", 2)
                self.assertIn("would be overwritten", done.stderr)
                self.assertEqual(done.stdout, "")
                self.assertEqual((self.folder / name).read_bytes(), self.original)

    def test_a_forgotten_output_name_costs_no_input(self) -> None:
        self.shell("echo '# One' > one.md; echo '# Two' > two.md; cp a.csv b.csv; touch empty")
        self.refused("lessons -o one.md two.md", "one.md is not a web page")
        self.refused("lessons -o one.md", "one.md is not a web page")
        self.refused("fit -o a.csv b.csv", "a.csv is not a model")
        self.assertEqual((self.folder / "one.md").read_text(), "# One\n")
        self.assertEqual((self.folder / "a.csv").read_bytes(), self.original)

        self.shell("echo old > old.ckn")
        for name in ("empty", "empty", "old.ckn"):
            self.cknlab(f"fit a.csv -o {name}")
            self.assertTrue((self.folder / name).read_bytes().startswith(b"cknlab-model"))

    def test_no_result_overwrites_another(self) -> None:
        line = f"gram a.csv --labels first {L} -o c.data.csv --plot c.png --script"
        self.refused(line, "two results")
        (self.folder / "link.csv").symlink_to("c.png")
        self.refused(f"gram a.csv --labels first {L} -o link.csv --plot ./c.png", "two results")

    def test_a_reader_that_leaves_costs_no_file(self) -> None:
        sweep = "norm --length 8 --layer pool=box:3 --weights u+{s} --sweep s=1:2:3 -o s.csv"
        for line, name in ((sweep, "s.csv"), ("reproduce norm-depth", "out/norm-depth.csv")):
            reading, writing = os.pipe()
            os.close(reading)
            done = subprocess.run([COMMAND, *line.split()], cwd=self.folder, stdout=writing)
            os.close(writing)
            self.assertEqual(done.returncode, 0)
            self.assertGreater((self.folder / name).stat().st_size, 0)

    def test_files_come_before_the_text(self) -> None:
        line = "spectrum filter --length 16384 --layer pool=box:3 -o s.csv --json"
        words = [COMMAND, *line.split()]
        with subprocess.Popen(words, cwd=self.folder, stdout=subprocess.PIPE) as run:
            run.stdout.read(1)  # the rest does not fit in the pipe
            self.assertTrue((self.folder / "s.csv").exists())
            run.stdout.read()

    def test_standard_output_keeps_its_place(self) -> None:
        for device in ("/dev/stdout", "/dev/fd/1"):
            self.shell(f"echo before > log; cknlab operator L --length 2 -o {device} >> log")
            self.assertEqual((self.folder / "log").read_text(), "before\n0,1\n1,0\n")
        self.shell("echo before > log; cknlab fit a.csv -o /dev/stdout >> log")
        self.assertTrue((self.folder / "log").read_bytes().startswith(b"before\ncknlab-model"))

    def test_a_dangling_link_stays_a_link(self) -> None:
        self.shell("mkdir far; ln -s ../end.csv far/next.csv; ln -s far/next.csv link.csv")
        self.cknlab("operator L --length 2 -o link.csv")
        self.assertTrue((self.folder / "link.csv").is_symlink())
        self.assertEqual((self.folder / "end.csv").read_text(), "0,1\n1,0\n")

        (self.folder / "loop.csv").symlink_to("loop.csv")
        self.refused("operator L --length 2 -o loop.csv", "cannot write")

    def test_standard_input_is_read_once(self) -> None:
        self.refused("fit - --test -", "only once", input=self.original.decode())


def limited(kind: int, kilobytes: int) -> Callable[[], None]:
    return lambda: resource.setrlimit(kind, (1024 * kilobytes, 1024 * kilobytes))


@unittest.skipIf("ASAN_OPTIONS" in os.environ, "the sanitizer maps terabytes")
class Limits(WithData):
    def run_limited(self, line: str, kind: int, kilobytes: int) -> subprocess.CompletedProcess[str]:
        free = {name: value for name, value in os.environ.items() if "NUM_THREADS" not in name}
        return subprocess.run(
            [COMMAND, *shlex.split(line)],
            cwd=self.folder,
            env=free,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            preexec_fn=limited(kind, kilobytes),
        )

    def test_every_limit_gives_the_answer_or_an_error(self) -> None:
        norm = "norm --length 64 --layer patch=5,kernel=exp,pool=box:3 --function u*x(u)*x(u+1)"
        for line in ("fit a.csv", "fit a.csv --threads 64", f"{norm} --threads 64"):
            right = self.cknlab(line).stdout
            for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA):
                for kilobytes in (130_000, 300_000, 450_000, 1_000_000, 6_000_000):
                    with self.subTest(line=line, kind=kind, kilobytes=kilobytes):
                        done = self.run_limited(line, kind, kilobytes)
                        if done.returncode == 2 and kilobytes < 450_000:
                            self.assertIn("raise ulimit", done.stderr)
                        else:
                            self.assertEqual((done.returncode, done.stdout), (0, right))

    def test_every_limit_lets_the_command_start_or_say_why_not(self) -> None:
        for kilobytes in range(120_000, 400_000, 20_000):
            with self.subTest(kilobytes):
                done = self.run_limited("--version", resource.RLIMIT_AS, kilobytes)
                advice = re.search(r"raise ulimit -v and -d by (\d+) MB", done.stderr)
                self.assertEqual(done.returncode, 2 if advice else 0, done.stderr)
                if advice:
                    raised = kilobytes + 1000 * int(advice[1])
                    done = self.run_limited("fit a.csv", resource.RLIMIT_AS, raised)
                    self.assertEqual(done.returncode, 0, done.stderr)


class Waiting(Case):
    def first_line(self, line: str, stream: str) -> str:
        """Of a run that would take far longer than anyone waits for it."""
        streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        streams[stream] = subprocess.PIPE
        with subprocess.Popen(
            [COMMAND, *line.split()], cwd=self.folder, text=True, **streams
        ) as run:
            text = getattr(run, stream).readline()
            self.assertIsNone(run.poll())
            run.kill()
        return text

    def test_long_runs_show_one_overall_line(self) -> None:
        rng = np.random.default_rng(1)
        np.save(self.folder / "long.npy", rng.normal(size=(2, 65536)))
        np.save(self.folder / "many.npy", rng.normal(size=(3000, 65)))
        for line, task in (
            (f"{SLOW_SWEEP} --noise {{s}} --sweep s=0:1:1000", "sweep"),
            ("verify --trials 100000", "verify"),
            ("gram long.npy --layer patch=3,kernel=exp,pool=global", "Gram matrix"),
            ("fit many.npy --labels first --nystrom 3000,3000", "fit"),
        ):
            with self.subTest(line):
                said = self.first_line(line, "stderr")
                self.assertRegex(said, rf"^{task}: (\d+%, about .* left|still working, .* so far)")

    def test_a_sweep_prints_rows_as_they_come(self) -> None:
        line = f"{SLOW_SWEEP} --examples 256 --noise {{s}} --sweep s=0:1:1000 -o s.csv"
        self.assertIn("examples", self.first_line(line, "stdout"))

    def test_rows_that_come_late_are_all_there(self) -> None:
        line = f"{SLOW_SWEEP} --examples 64,128 --noise {{s}} --sweep s=1:12:12"
        rows = re.findall(r"^(\d+) +(\d+) ", self.cknlab(line).stdout, re.M)
        self.assertEqual(rows, [(str(s), n) for s in range(1, 13) for n in ("64", "128")])


class Options(WithData):
    def test_what_cannot_be_followed_is_refused_before_any_work(self) -> None:
        (self.folder / "a.ts").write_text("@classLabel true a b\n@data\n1,2:a\n3,1:b\n")
        (self.folder / "bare.ts").write_text("@classLabel false\n@data\n1,2\n3,1\n")
        for line in (
            "fit a.ts --labels 2",
            "fit a.ts --drop 1",
            "fit a.ts --layout columns",
            f"gram bare.ts --labels first {L}",
            "reproduce table5 --plot t.png",
            f"gram a.ts {L} --size 3inx2in",
            "norm --length 4 --weights 1 --layer pool=box:2 --sweep pool=dirac,nonsense",
        ):
            with self.subTest(line):
                self.assertEqual(self.cknlab(line, 2).stdout, "")

    def test_what_changes_nothing_gets_a_note(self) -> None:
        (self.folder / "a.ts").write_text("@classLabel true a b\n@data\n1,2:a\n3,1:b\n")
        for line, extra in (
            ("fit a.ts", "--labels first"),
            ("fit a.ts", "--header no"),
            ("fit a.csv", "--seed 3"),
            ("response --length 8 --layer pool=box:3 --at 1", "--layer pool=box:2"),
            ("operator A --length 4 --layer pool=box:3", "--layer pool=box:2"),
            ("operator L --length 4", "--layer pool=box:2"),
            ("verify --list", "--trials 2"),
            ("reproduce --list", "--seed 2"),
        ):
            with self.subTest(line=line, extra=extra):
                done = self.cknlab(f"{line} {extra}")
                self.assertIn("effect", done.stderr)
                self.assertEqual(done.stdout, self.cknlab(line).stdout)


class Scale(WithData):
    def test_the_size_of_signals_changes_no_prediction(self) -> None:
        table = np.loadtxt(self.folder / "a.csv", delimiter=",")
        power = "--layer patch=2,kernel=power:2,pool=box:5,stride=5"
        for options, degree in (
            ("", 1),
            ("--whiten", 0),
            ("--nystrom 8,16", 1),
            ("--whiten --nystrom 8,16 --invariance shift:1", 0),
            (f"{power} --difference --invariance shift:1", 2),
        ):
            usual = self.json(f"fit a.csv {options} -o m.ckn")
            scores = self.json("predict m.ckn a.csv")["scores"]
            for exponent in (-300, -30, 160):
                with self.subTest(options=options, exponent=exponent):
                    np.save(self.folder / "x.npy", table * [1, *[10.0**exponent] * 40])
                    fit = self.json(f"fit x.npy {options} -o m.ckn")
                    assert_allclose(self.json("predict m.ckn x.npy")["scores"], scores, atol=1e-8)
                    shift = usual["log10_norm_squared"] - fit["log10_norm_squared"]
                    assert_allclose(shift, 2 * degree * exponent, atol=1e-7)

    def test_the_parts_of_a_norm_scale_with_it(self) -> None:
        table = np.loadtxt(self.folder / "a.csv", delimiter=",")
        np.save(self.folder / "x.npy", table * [1e60, *[1e-50] * 40])
        parts = []
        for name in ("a.csv", "x.npy"):
            self.cknlab(f"fit {name} --task regression -o m.ckn")
            parts.append([p["norm_squared"] for p in self.json("explain m.ckn")["by_position"]])
        assert_allclose(parts[1], np.array(parts[0]) * 1e220)

    def test_stability_is_linear_in_the_signal(self) -> None:
        layers = "--layer patch=3,kernel=relu,pool=gauss:1 --layer patch=2,kernel=poly:2,pool=box:3"
        line = f"stability --length 16 {layers} --tau 0.3*sin(2*pi*u/n) --signal"
        usual = self.json(f"{line} sin(u)")
        for size in (1e-200, 1e200):
            scaled = self.json(f"{line} {size}*sin(u)")
            for key in ("change", "bound"):
                assert_allclose(scaled[key], size * usual[key], rtol=1e-6)
            commutators = [case["theorem4"][0]["commutator"] for case in (scaled, usual)]
            assert_allclose(*commutators, rtol=1e-6)
