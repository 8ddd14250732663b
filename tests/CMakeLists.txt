file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.c)
add_executable(bench ${bench_sources})
set_source_files_properties(bench/exponentials.c PROPERTIES COMPILE_OPTIONS
                            "-march=native;-ffp-contract=fast")
target_link_libraries(bench PRIVATE core)

pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.c)
list(FILTER test_sources EXCLUDE REGEX "/tests/(bench|fuzz)/")
add_executable(unit ${test_sources})
target_include_directories(unit PRIVATE .)
target_compile_definitions(unit PRIVATE TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
set_source_files_properties(kernel/eight_lanes.c PROPERTIES COMPILE_OPTIONS "-Wno-psabi;-O1")
target_link_libraries(unit PRIVATE core PkgConfig::CRITERION)

# Compiled here too, so that the linters see them.
add_library(extras OBJECT fuzz/readers.c ../docs/examples/norm.c)
target_link_libraries(extras PRIVATE core)
