"""Files in and out, and what a failure leaves behind."""

import resource
import signal
import subprocess

import numpy as np
from numpy.testing import assert_array_equal

from support import COMMAND, Case

COPY = "operator L --length 4 --by 0 --apply"


class Files(Case):
    def names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def test_every_kind_of_npy(self):
        x = np.arange(24).reshape(2, 4, 3) - 5
        for kind in ("<f8", ">f8", "<f4", ">f2", "<i8", ">i4", "<i2", "i1", ">u2", "?"):
            for order in "CF":
                values = np.asarray(abs(x) if "u" in kind else x, dtype=kind, order=order)
                np.save(self.folder / "x.npy", values)
                assert_array_equal(self.json(f"{COPY} x.npy")["result"], values, f"{kind} {order}")
        whole = (self.folder / "x.npy").read_bytes()
        (self.folder / "x.npy").write_bytes(whole[:-1])
        self.refused(f"{COPY} x.npy", "cut short")
        np.save(self.folder / "x.npy", x * 1j)
        self.refused(f"{COPY} x.npy", "not a real number")

    def test_encodings_and_standard_input(self):
        text = "Größe;b;c;d\r\n0,5;1;2;3\r\n"
        for encoding in ("utf-16", "utf-16be", "utf-32", "cp1252"):
            (self.folder / "x.csv").write_bytes(text.encode(encoding))
            self.refused(f"{COPY} x.csv", "(pass --encoding cp1252 or --encoding utf-16)")
            read = self.cknlab(f"{COPY} x.csv --encoding {encoding}")
            self.assertEqual(read.stdout, "0.5,1,2,3\n")
        self.refused(f"{COPY} x.csv --encoding klingon", "'klingon' is unknown")
        (self.folder / "x.csv").write_bytes(text.encode("utf-8-sig"))
        self.assertEqual(self.cknlab(f"{COPY} x.csv").stdout, "0.5,1,2,3\n")
        self.assertEqual(self.cknlab(f"{COPY} -", input=text).stdout, "0.5,1,2,3\n")

    def test_a_model_says_that_it_holds_the_signals(self):
        self.cknlab("generate --count 8 -o x.csv")
        self.assertIn("m.ckn, which holds the training", self.cknlab("fit x.csv -o m.ckn").stdout)
        self.assertTrue(self.json("fit x.csv -o m.ckn")["holds_training_signals"])
        self.assertFalse(self.json("fit x.csv --nystrom 4,4 -o m.ckn")["holds_training_signals"])

    def test_class_names_stay_text(self):
        (self.folder / "x.csv").write_text('"=1+1",0.5,1.5\n"a,""b""",2.5,-1.5\n')
        self.cknlab("fit x.csv -o m.ckn")
        self.assertEqual(self.json("predict m.ckn x.csv")["predictions"], ["=1+1", 'a,"b"'])
        self.assertEqual(self.cknlab("predict m.ckn x.csv").stdout, '"\'=1+1"\n"a,""b"""\n')

    def test_a_failed_write_keeps_the_old_file(self):
        def small_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

        (self.folder / "a.csv").write_text("0.5,1,2,3\n")
        self.refused("operator A --length 256 -o a.csv", "free some space", preexec_fn=small_disk)
        self.refused(f"{COPY} a.csv -o ./a.csv", "overwritten")
        self.refused("operator A --length 4 -o missing/a.csv", "cannot write")
        self.assertEqual((self.folder / "a.csv").read_text(), "0.5,1,2,3\n")
        self.assertEqual(self.names(), ["a.csv"])

    def test_an_interrupt_keeps_the_old_file(self):
        np.save(self.folder / "x.npy", np.random.default_rng(1).normal(size=(1500, 512)))
        (self.folder / "k.npy").write_text("old")
        words = [COMMAND, "gram", "x.npy", "--layer", "kernel=exp,pool=box:99", "-o", "k.npy"]
        with subprocess.Popen(
            words,
            cwd=self.folder,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as run:
            progress = run.stderr.readline()
            run.send_signal(signal.SIGINT)
        self.assertIn("left", progress)
        self.assertEqual((self.folder / "k.npy").read_text(), "old")
        self.assertEqual(self.names(), ["k.npy", "x.npy"])

    def test_numbers_come_without_gnuplot(self):
        done = self.cknlab("reproduce figure2 norm-distance", 2, env={"PATH": str(self.folder)})
        self.assertIn("gnuplot", done.stderr)
        self.assertIn("0.092198", done.stdout)
        self.assertIn("outside", (self.folder / "out" / "norm-distance.csv").read_text())

    def test_the_saved_script_redraws_the_plot(self):
        name = "|it's `a` plot"
        self.cknlab(f'reproduce figure2 --plot "{name}.png" --script')
        picture = self.folder / f"{name}.png"
        before = picture.read_bytes()
        picture.unlink()
        self.call(["gnuplot", "-d", f"./{name}.gp"])
        self.assertEqual(picture.read_bytes(), before)
        self.assertEqual(self.names(), [f"{name}.data.csv", f"{name}.gp", f"{name}.png"])
