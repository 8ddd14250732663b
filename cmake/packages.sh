# Sourced by run.sh and the scripts of .ci/.

# True in a conda environment like that of environment.yml. Its compiler sees nothing of Debian's.
in_conda() {
    [[ -n ${CONDA_PREFIX:-} && -e $CONDA_PREFIX/include/flint/flint.h ]]
}

# Debian's Python sees Debian's NumPy; another one earlier on the PATH may not. CKN_PYTHON names
# your own.
find_python() {
    if [[ -n ${CKN_PYTHON:-} ]]; then
        echo "$CKN_PYTHON"
    elif in_conda; then
        echo "$CONDA_PREFIX/bin/python"
    elif [[ -x /usr/bin/python3 ]] && command -v apt-get >/dev/null; then
        echo /usr/bin/python3
    else
        echo python3
    fi
}

has_header() {
    echo "#include <$1>" | ${CC:-cc} ${CPPFLAGS:-} ${CFLAGS:-} \
        $(pkg-config --cflags-only-I openblas 2>/dev/null) -E -x c - >/dev/null
}

python_has() {
    "$(find_python)" -c "import importlib.util, os, sys, sysconfig; sys.exit(not ($1))"
}

# The package needs Python 3.11. The command's tests also run on 3.10, which Ubuntu 22.04 has.
python_suits_package() {
    python_has "sys.version_info >= (3, 11)"
}

# True where what this Debian package provides is at hand, from wherever it came.
is_present() {
    if ! in_conda && dpkg-query -W -f '${db:Status-Status}\n' "$1" | grep -qx installed; then
        return 0
    fi
    case $1 in
    build-essential) has_header stdio.h && command -v make ;;
    cmake | pkg-config | git | clang | ccache) command -v "$1" ;;
    gnuplot-nox) command -v gnuplot ;; # any flavour will do, and they conflict with each other
    libfftw3-dev) pkg-config --exists fftw3 ;;
    libgsl-dev) pkg-config --exists gsl ;;
    libjansson-dev) pkg-config --exists jansson ;;
    libutf8proc-dev) pkg-config --exists libutf8proc ;;
    libopenblas-dev) has_header openblas_config.h || has_header openblas/openblas_config.h ;;
    libcriterion-dev) pkg-config --exists criterion ;;
    liblapacke-dev) pkg-config --exists lapacke || has_header lapacke.h || has_header openblas/lapacke.h ;;
    libflint-dev) has_header flint/flint.h ;;
    libflint-arb-dev) has_header flint/acb.h || has_header acb.h ;;
    libmicrohttpd-dev) has_header microhttpd.h ;;
    libmd4c-dev) has_header md4c.h ;;
    libmd4c-html0-dev) has_header md4c-html.h ;;
    python3-dev) python_has "os.path.exists(sysconfig.get_path('include') + '/Python.h')" ;;
    python3-*) python_has "importlib.util.find_spec('${1#python3-}')" ;;
    *) false ;;
    esac
} >/dev/null 2>&1

missing_of() {
    local package
    for package in "$@"; do
        is_present "$package" || echo "$package"
    done
}

can_use_apt() {
    ! in_conda && command -v dpkg-query && command -v apt-get &&
        { [[ $(id -u) == 0 ]] || command -v sudo; }
} >/dev/null

apt_install() {
    local sudo=()
    [[ $(id -u) == 0 ]] || sudo=(sudo)
    echo "Installing missing packages: $*" >&2
    "${sudo[@]}" apt-get update -qq &&
        "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "$@" >&2
}

# Installs those of the named Debian packages that are missing. Where it cannot, it lists them and
# leaves the last word to the build, which may still find them.
need_packages() {
    local missing=($(missing_of "$@"))
    ((${#missing[@]})) || return 0
    if can_use_apt && apt_install "${missing[@]}"; then
        return 0
    fi

    echo "These Debian packages, or their equivalents, were not found: ${missing[*]}" >&2
    echo "Without root, use the conda environment of environment.yml; see docs/install.md." >&2
    if can_use_apt; then return 1; fi
}

# The same for packages that the build can do without, which are no reason to stop.
want_packages() {
    local missing=($(missing_of "$@"))
    if ((${#missing[@]})) && can_use_apt; then
        apt_install "${missing[@]}" || echo "Going on without: ${missing[*]}" >&2
    fi
}

# Arb is part of FLINT from version 3 on. Debian 12 and Ubuntu 22.04 have it on its own.
arb_packages() {
    local release
    release=$(. /etc/os-release 2>/dev/null && echo "${UBUNTU_CODENAME:-${VERSION_CODENAME:-}}")
    case $release in
    bullseye | bookworm | jammy) echo libflint-dev libflint-arb-dev ;;
    *) echo libflint-dev ;;
    esac
}
