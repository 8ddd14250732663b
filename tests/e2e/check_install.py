"""A clone installed to a prefix, and the .deb. CI runs this; it builds the last commit."""

import os
import shutil

from support import ROOT, Case

PROJECT = """cmake_minimum_required(VERSION 3.18)
project(example C)
find_package(cknlab 0.3 REQUIRED)
add_executable(example norm.c)
target_link_libraries(example cknlab::cknlab m)
"""


class Install(Case):
    def shell(self, script, **options):
        return self.call(["bash", "-euc", script], **options).stdout

    def test_prefix_and_package(self):
        self.shell(f"""
            git clone -q 'file://{ROOT}' clone
            cmake -S clone -B clone/build -DCKN_WERROR=ON
            CCACHE_BASEDIR="$PWD/clone" cmake --build clone/build -j {os.cpu_count()}
            cmake --install clone/build --prefix "$PWD/prefix"
            cpack --config clone/build/CPackConfig.cmake -B packages
            dpkg-deb -x packages/*.deb unpacked
            rm -rf clone""")
        depends = self.shell("dpkg-deb -f packages/*.deb Depends")
        for name in (
            "gnuplot",
            "fftw3",
            "gsl",
            "lapacke",
            "openblas",
            "flint",
            "jansson",
            "utf8proc",
            "gomp",
            "microhttpd",
        ):
            self.assertIn(name, depends)
        for prefix in (self.folder / "prefix", self.folder / "unpacked" / "usr"):
            with self.subTest(prefix.name):
                self.use(prefix)

    def use(self, prefix):
        empty = self.folder / f"empty-{prefix.name}"
        empty.mkdir()
        self.call([prefix / "bin" / "cknlab", "verify"], cwd=empty)
        self.call([prefix / "bin" / "cknlab", "reproduce", "figure2"], cwd=empty)
        self.assertIn(b"PNG", (empty / "out" / "figure2.png").read_bytes()[:8])
        self.assertIn("\\-\\-nystrom", (prefix / "share/man/man1/cknlab.1").read_text())
        self.assertIn(
            "--nystrom", (prefix / "share/bash-completion/completions/cknlab").read_text()
        )

        shutil.copy(ROOT / "docs" / "examples" / "norm.c", empty)
        (empty / "CMakeLists.txt").write_text(PROJECT)
        library = next(prefix.rglob("libcknlab.so")).parent
        env = {
            **os.environ,
            "PKG_CONFIG_PATH": f"{library}/pkgconfig",
            "LD_LIBRARY_PATH": str(library),
        }
        printed = self.shell(
            f"""
            cc -Wall -Werror norm.c $(pkg-config --cflags --libs cknlab) -lm -o as-c
            c++ -Wall -Werror -x c++ norm.c $(pkg-config --cflags --libs cknlab) -o as-cxx
            (cmake -S . -B build -DCMAKE_PREFIX_PATH='{prefix}' && cmake --build build) >&2
            ./as-c; ./as-cxx; build/example""",
            cwd=empty,
            env=env,
        )
        self.assertEqual(printed, 3 * "squared norm 3, K(x, x) = 67\n")
