file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.c)
add_executable(bench ${bench_sources})
set_source_files_properties(bench/exponentials.c PROPERTIES COMPILE_OPTIONS
                            "-march=native;-ffp-contract=fast")
target_link_libraries(bench PRIVATE core)

# Tests run side by side, so each gets one thread unless it asks for more.
set(one_thread OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1)

if(CKN_UNIT_TESTS)
  pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
  file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.c)
  list(FILTER test_sources EXCLUDE REGEX "/tests/(bench|fuzz|data)/")
  add_executable(unit ${test_sources})
  target_include_directories(unit PRIVATE .)
  target_compile_definitions(unit PRIVATE TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
  set_source_files_properties(kernel/eight_lanes.c PROPERTIES COMPILE_OPTIONS "-Wno-psabi;-O1")
  find_package(Threads REQUIRED)
  target_link_libraries(unit PRIVATE core PkgConfig::CRITERION Threads::Threads)

  add_test(NAME unit COMMAND unit)
  set_tests_properties(unit PROPERTIES ENVIRONMENT "${one_thread}")
endif()

file(GLOB modules CONFIGURE_DEPENDS e2e/test_*.py)
foreach(module IN LISTS modules)
  get_filename_component(name ${module} NAME_WE)
  add_test(NAME ${name} COMMAND ${CKN_PYTHON} -m unittest ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/e2e)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${one_thread};CKNLAB=$<TARGET_FILE:command>")
endforeach()

if(CKN_PYTHON_PACKAGE)
  add_test(NAME python COMMAND ${CKN_PYTHON} -m pytest -q -p no:cacheprovider -m "not slow"
                               ${PROJECT_SOURCE_DIR}/python/tests)
  set_tests_properties(python PROPERTIES ENVIRONMENT
                       "${one_thread};CKNLAB=$<TARGET_FILE:command>;PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endif()

# The longest start first, so that no core waits at the end.
foreach(name unit python test_docs test_digits test_prices test_products test_tables)
  if(TEST ${name})
    set_tests_properties(${name} PROPERTIES COST 1)
  endif()
endforeach()

# Compiled here too, so that the linters see them.
add_library(extras OBJECT fuzz/readers.c ../docs/examples/norm.c)
target_link_libraries(extras PRIVATE core)
