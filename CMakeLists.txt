cmake_minimum_required(VERSION 3.18)
file(STRINGS include/cknlab/base.h version REGEX "define CKN_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(cknlab VERSION ${version} LANGUAGES C
        DESCRIPTION "Convolutional kernels on cyclic 1D domains: claims, norms and learning")

option(CKN_TESTS "Build the tests and benchmarks" OFF)
option(CKN_UNIT_TESTS "Among the tests, build those of the library (needs Criterion)" ON)
option(CKN_PYTHON_PACKAGE "Build the Python package (needs cffi)" OFF)
option(CKN_EXPLORER "Build the explorer, where libmicrohttpd is found" ON)
option(CKN_WERROR "Treat warnings as errors" $ENV{CKN_WERROR})
option(CKN_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(CKN_FUZZ "Build the libFuzzer harness (needs clang)" OFF)
set(CKN_PYTHON python3 CACHE STRING "The Python for the package and the end-to-end tests")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)
if(CKN_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g -O1)
  add_link_options(-fsanitize=address,undefined)
endif()
# Only gcc checks promotions to double: clang also counts NAN and INFINITY, which C makes floats.
set(warnings -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes
    -Wmissing-prototypes -Wcast-qual -Wformat=2 -Wvla -Wundef -Wwrite-strings
    $<$<C_COMPILER_ID:GNU>:-Wdouble-promotion> $<$<BOOL:${CKN_WERROR}>:-Werror>)

include(cmake/dependencies.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/(cli|lessons|explorer)/")
set(band ${PROJECT_SOURCE_DIR}/src/kernel/band)
set_source_files_properties(${band}/portable.c PROPERTIES COMPILE_OPTIONS "-ffp-contract=fast;-funroll-loops")
set_source_files_properties(${band}/avx2.c PROPERTIES COMPILE_OPTIONS
                            "-ffp-contract=fast;-funroll-loops;-mavx2;-mfma")
set_source_files_properties(${band}/avx512.c PROPERTIES COMPILE_OPTIONS
                            "-ffp-contract=fast;-funroll-loops;-mavx512f")
# gcc mistakes the size of FLINT's one-element array types where they are members of a struct.
set_source_files_properties(src/formula/number.c src/formula/special.c PROPERTIES COMPILE_OPTIONS
                            "$<$<C_COMPILER_ID:GNU>:-Wno-stringop-overflow;-Wno-stringop-overread>")
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(REMOVE_ITEM library_sources ${band}/avx2.c ${band}/avx512.c)
endif()

# The command and the tests link the objects, so they run from anywhere and see internal names.
add_library(core OBJECT ${library_sources})
target_include_directories(core PUBLIC include src)
target_compile_options(core PRIVATE ${warnings})
target_include_directories(core SYSTEM PUBLIC ${FLINT_INCLUDE_DIR})
target_link_libraries(core PUBLIC ${dependencies})

# Experiments use the public headers and report/.
file(GLOB_RECURSE experiment_sources CONFIGURE_DEPENDS experiments/*.c)
add_library(experiments OBJECT ${experiment_sources})
target_include_directories(experiments PUBLIC include src experiments)
target_link_libraries(experiments PRIVATE PkgConfig::DEPS)
target_compile_options(experiments PRIVATE ${warnings})

file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(command ${command_sources})
set_target_properties(command PROPERTIES OUTPUT_NAME cknlab)
target_compile_options(command PRIVATE ${warnings})
target_link_libraries(command PRIVATE core experiments)
include(cmake/lessons.cmake)
include(cmake/explorer.cmake)

add_library(cknlab SHARED)
target_link_libraries(cknlab PRIVATE core)
target_include_directories(cknlab INTERFACE $<INSTALL_INTERFACE:include>)
set_target_properties(cknlab PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1)
# Threads keep a destructor of the library until they end, so it must stay loaded.
target_link_options(cknlab PRIVATE LINKER:-z,nodelete)
if(NOT SKBUILD)
  include(cmake/install.cmake)
endif()
if(CKN_PYTHON_PACKAGE)
  include(cmake/python.cmake)
endif()

if(CKN_FUZZ)
  target_compile_options(core PUBLIC -fsanitize=fuzzer-no-link)
  add_executable(fuzz tests/fuzz/readers.c)
  target_link_libraries(fuzz PRIVATE core -fsanitize=fuzzer)
endif()
if(CKN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
