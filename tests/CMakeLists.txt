file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.c)
add_executable(bench ${bench_sources})
set_source_files_properties(bench/exponentials.c PROPERTIES COMPILE_OPTIONS
                            "-march=native;-ffp-contract=fast")
target_link_libraries(bench PRIVATE core)
