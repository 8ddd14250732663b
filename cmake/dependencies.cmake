# Finds the libraries, as Debian and conda-forge lay them out. `dependencies` lists what to link.
include(CheckCSourceCompiles)
include(CheckSymbolExists)
include(CMakePushCheckState)

find_package(OpenMP REQUIRED)
find_package(PkgConfig REQUIRED)

pkg_check_modules(DEPS REQUIRED IMPORTED_TARGET fftw3 gsl jansson libutf8proc)

# Not every system has openblas.pc. Only OpenBLAS has openblas_config.h, and its cblas.h is beside it.
pkg_check_modules(OPENBLAS_PC QUIET openblas)
find_path(OPENBLAS_INCLUDE_DIR openblas_config.h PATH_SUFFIXES openblas
          HINTS ${OPENBLAS_PC_INCLUDE_DIRS} ${DEPS_INCLUDE_DIRS} REQUIRED)
find_library(OPENBLAS_LIBRARY openblas
             HINTS ${OPENBLAS_PC_LIBRARY_DIRS} ${DEPS_LIBRARY_DIRS} REQUIRED)

# conda-forge's OpenBLAS contains LAPACKE. Debian's does not, and has it as a library of its own.
cmake_push_check_state(RESET)
set(CMAKE_REQUIRED_INCLUDES ${OPENBLAS_INCLUDE_DIR})
set(CMAKE_REQUIRED_LIBRARIES ${OPENBLAS_LIBRARY})
check_symbol_exists(LAPACKE_dgesdd lapacke.h OPENBLAS_HAS_LAPACKE)
cmake_pop_check_state()
if(NOT OPENBLAS_HAS_LAPACKE)
  find_library(LAPACKE_LIBRARY lapacke HINTS ${DEPS_LIBRARY_DIRS} REQUIRED)
endif()

# OpenBLAS comes before GSL, whose own CBLAS is many times slower.
set_property(TARGET PkgConfig::DEPS PROPERTY INTERFACE_LINK_LIBRARIES
             ${OPENBLAS_LIBRARY} ${LAPACKE_LIBRARY} ${DEPS_LINK_LIBRARIES})
set_property(TARGET PkgConfig::DEPS APPEND PROPERTY INTERFACE_INCLUDE_DIRECTORIES
             ${OPENBLAS_INCLUDE_DIR})

# FLINT 3 contains Arb. With FLINT 2 it is a library of its own, and neither has a .pc file.
find_path(FLINT_INCLUDE_DIR flint/flint.h HINTS ${DEPS_INCLUDE_DIRS} REQUIRED)
find_library(FLINT_LIBRARY flint HINTS ${DEPS_LIBRARY_DIRS} REQUIRED)
find_library(GMP_LIBRARY gmp HINTS ${DEPS_LIBRARY_DIRS} REQUIRED)
if(NOT EXISTS ${FLINT_INCLUDE_DIR}/flint/acb.h)
  find_library(ARB_LIBRARY NAMES flint-arb arb HINTS ${DEPS_LIBRARY_DIRS} REQUIRED)
endif()

# The C library has iconv, but conda-forge's header hides it behind that of libiconv.
cmake_push_check_state(RESET)
set(CMAKE_REQUIRED_INCLUDES ${DEPS_INCLUDE_DIRS} ${FLINT_INCLUDE_DIR})
check_c_source_compiles("#include <iconv.h>\nint main(void) { return iconv_close(0); }"
                        ICONV_IS_IN_LIBC)
cmake_pop_check_state()
if(NOT ICONV_IS_IN_LIBC)
  find_library(ICONV_LIBRARY iconv HINTS ${DEPS_LIBRARY_DIRS} REQUIRED)
endif()

set(dependencies PkgConfig::DEPS ${ARB_LIBRARY} ${FLINT_LIBRARY} ${GMP_LIBRARY} ${ICONV_LIBRARY}
    OpenMP::OpenMP_C m)
