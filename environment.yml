# Everything that builds and runs cknlab and its Python package, without root. See docs/install.md.
name: cknlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The library and the command
  - c-compiler
  - cmake
  - make
  - ninja
  - pkg-config
  - fftw
  - gsl
  - jansson
  - libflint >=3
  - libutf8proc
  - openblas
  - gnuplot >=6
  - katex
  - libmicrohttpd
  # The package
  - python >=3.11
  - pip
  - scikit-build-core
  - cffi
  - numpy
  - scipy
  # What it works with
  - scikit-learn
  - hypothesis
  - distributed
  - ipykernel
  # The tests
  - pytest
  - mpmath
  - nbclient
