"""run.sh turns to apt only for what it cannot find. Debian's tools here are stand-ins."""

import os
import re
import shutil
import sys

from support import ROOT, Case

STAND_INS = {
    "dpkg-query": "exit 1",
    "id": "echo 1000",
    "sudo": 'echo "$@" >> sudo.log; exit $SUDO_STATUS',
    "apt-get": "exit 1",
}


class Packages(Case):
    def setUp(self) -> None:
        super().setUp()
        for name, script in STAND_INS.items():
            self.stand_in(name, script)

    def stand_in(self, name: str, script: str) -> None:
        (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / name).chmod(0o755)

    def shell(self, line: str, status: int = 0, **variables: str) -> str:
        """Returns what sudo was asked to do."""
        log = self.folder / "sudo.log"
        log.write_text("")
        path = f"{self.folder}:{os.environ['PATH']}"
        env = {**os.environ, "PATH": path, "CONDA_PREFIX": "", "SUDO_STATUS": "0", **variables}
        script = f"set -euo pipefail; source '{ROOT}/cmake/packages.sh'; {line}"
        self.said = self.call(["bash", "-c", script], status, env=env).stderr
        return log.read_text()

    def test_what_is_present_is_not_installed(self) -> None:
        present = "cmake libgsl-dev liblapacke-dev libflint-dev libflint-arb-dev"
        self.assertEqual(self.shell(f"need_packages {present}"), "")
        self.assertRegex(
            self.shell(f"need_packages {present} python3-absent"), r"recommends python3-absent\n$"
        )

    def test_a_refused_sudo_stops_only_for_what_is_needed(self) -> None:
        self.shell("need_packages absent", 1, SUDO_STATUS="1")
        self.assertIn("environment.yml", self.said)
        self.shell("want_packages absent", SUDO_STATUS="1")
        self.assertIn("Going on without: absent", self.said)

    def test_a_conda_environment_never_turns_to_apt(self) -> None:
        (self.folder / "include" / "flint").mkdir(parents=True)
        (self.folder / "include" / "flint" / "flint.h").touch()
        line = "need_packages absent; want_packages absent"
        self.assertEqual(self.shell(line, CONDA_PREFIX=str(self.folder)), "")
        self.assertIn("not found: absent", self.said)

    def test_an_old_python_leaves_out_only_the_package(self) -> None:
        (self.folder / "copy" / "build").mkdir(parents=True)
        shutil.copytree(ROOT / "cmake", self.folder / "copy" / "cmake")
        shutil.copy(ROOT / "run.sh", self.folder / "copy")
        self.stand_in("cmake", 'echo "$@" >> cmake.log')
        self.stand_in("ctest", "echo tested >&2")
        for mode, version, package in [
            ("build", "3, 10", "OFF"),
            ("build", "3, 11", "ON"),
            ("test", "3, 10", "OFF"),
            ("test", "3, 11", "ON"),
        ]:
            claim = f"import importlib.util, sys, sysconfig; sys.version_info = ({version})"
            self.stand_in("python", f'exec "{sys.executable}" -c "{claim}; $2"')
            self.shell(f"copy/run.sh {mode}", CKN_PYTHON=str(self.folder / "python"))

            log = (self.folder / "copy" / "cmake.log").read_text()
            self.assertEqual(re.findall(r"CKN_PYTHON_PACKAGE=(\w+)", log)[-1], package)
            self.assertEqual("package is left out" in self.said, package == "OFF")
            self.assertEqual("tested" in self.said, mode == "test")

        self.stand_in("python", 'case "$2" in *cffi*) exit 1 ;; esac')
        self.shell("copy/run.sh build", CKN_PYTHON=str(self.folder / "python"))
        self.assertIn("left out, for want of: python3-cffi", self.said)
