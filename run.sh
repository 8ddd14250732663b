#!/usr/bin/env bash
# ./run.sh         installs what is missing, builds, checks the claims and draws everything into out/
# ./run.sh build   the same set-up, and nothing more
# ./run.sh test    the same set-up, then the tests
# ./run.sh bench   the same set-up, then the benchmarks; a second argument names a cknlab to compare with
set -euo pipefail
cd "$(dirname "$0")"
source cmake/packages.sh

mode=${1:-all}
packages=(build-essential cmake pkg-config libfftw3-dev libgsl-dev liblapacke-dev libopenblas-dev
    libjansson-dev libutf8proc-dev gnuplot-nox $(arb_packages))
extras=(libmd4c-dev libmd4c-html0-dev libjs-katex fonts-katex fonts-dejavu-core libmicrohttpd-dev)
for_python=(python3-{dev,cffi,numpy})
case $mode in
all | build) extras+=("${for_python[@]}") ;;
test | bench)
    packages+=("${for_python[@]}" python3-{scipy,mpmath,pytest,sklearn,hypothesis})
    extras+=(libcriterion-dev)
    ;;
*)
    echo "usage: ./run.sh [build|test|bench]" >&2
    exit 2
    ;;
esac

need_packages "${packages[@]}"
want_packages "${extras[@]}"

options=("-DCKN_PYTHON=$(find_python)" -DCKN_PYTHON_PACKAGE=OFF)
if ! python_suits_package; then
    echo "$(find_python) is not Python 3.11 or later, so the Python package is left out." >&2
elif lacking=$(missing_of "${for_python[@]}") && [[ $lacking ]]; then
    echo "The Python package is left out, for want of:" $lacking >&2
else
    options+=(-DCKN_PYTHON_PACKAGE=ON)
fi

if [[ $mode == test || $mode == bench ]]; then
    options+=(-DCKN_TESTS=ON -DCKN_UNIT_TESTS=ON)
    if ! is_present libcriterion-dev; then
        echo "Criterion was not found, so the library's unit tests are left out." >&2
        options+=(-DCKN_UNIT_TESTS=OFF)
    fi
fi

echo "Building in build/" >&2
cmake -S . -B build "${options[@]}" -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF >/dev/null
cmake --build build -j "$(getconf _NPROCESSORS_ONLN)"

case $mode in
all)
    mkdir -p out
    build/cknlab verify | tee out/claims.txt
    echo
    build/cknlab reproduce --out out
    if grep -qE '^(MD4C_\w+|KATEX_SCRIPT):.*NOTFOUND' build/CMakeCache.txt; then
        echo "The pictures and tables are in $PWD/out. The lessons need md4c and KaTeX."
    else
        build/cknlab lessons -o out/lessons.html
        echo "The pictures and tables are in $PWD/out. Start with figure2.png and lessons.html."
    fi
    echo "To ask your own questions, run build/cknlab explore."
    if [[ ${options[*]} == *PACKAGE=ON* ]]; then
        echo "For import cknlab, run PYTHONPATH=$PWD/build/python $(find_python)."
    fi
    ;;
test)
    (cd build && ctest -j "$(getconf _NPROCESSORS_ONLN)" --output-on-failure)
    ;;
bench)
    build/tests/bench
    "$(find_python)" tests/bench/everyday.py build/cknlab ${2:+"$2"}
    "${PYTHON:-$(find_python)}" tests/bench/peer.py build/cknlab
    "$(find_python)" tests/bench/features.py build/cknlab
    if python_suits_package; then
        PYTHONPATH=build/python "$(find_python)" tests/bench/binding.py
    fi
    PYTHONPATH=tests/e2e "$(find_python)" tests/bench/explorer.py
    ;;
esac
