# `cknlab explore` needs libmicrohttpd. Without it the command still builds, and says what it lacks.
# The page's files become strings, by the functions of lessons.cmake.

# A compiler with a system root of its own, such as conda-forge's, cannot use every one that is found.
pkg_check_modules(MICROHTTPD QUIET IMPORTED_TARGET libmicrohttpd>=0.9.71)
if(NOT MICROHTTPD_FOUND OR NOT MICROHTTPD_WORKS)
  unset(MICROHTTPD_WORKS CACHE)
endif()
if(MICROHTTPD_FOUND AND CKN_EXPLORER)
  set(CMAKE_REQUIRED_LIBRARIES PkgConfig::MICROHTTPD)
  check_symbol_exists(MHD_start_daemon microhttpd.h MICROHTTPD_WORKS)
  unset(CMAKE_REQUIRED_LIBRARIES)
endif()

set(has_microhttpd 0)
if(MICROHTTPD_WORKS AND CKN_EXPLORER)
  set(has_microhttpd 1)
  file(GLOB page_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/explorer/page/*
       ${PROJECT_SOURCE_DIR}/src/lessons/page/report.* ${PROJECT_SOURCE_DIR}/src/lessons/page/picture.css)
  set(assets "#include \"lessons/assets.h\"\n")
  embed_list("const ckn_embedded_file ckn_explorer_files" ${page_files})
  file(CONFIGURE OUTPUT explorer_assets.c CONTENT "${assets}" @ONLY)
  set_source_files_properties(${PROJECT_BINARY_DIR}/explorer_assets.c PROPERTIES COMPILE_OPTIONS
                              -Wno-overlength-strings)

  file(GLOB explorer_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/explorer/*.c)
  target_sources(command PRIVATE ${explorer_sources} ${PROJECT_BINARY_DIR}/explorer_assets.c)
  target_link_libraries(command PRIVATE PkgConfig::MICROHTTPD)
elseif(CKN_EXPLORER)
  message(NOTICE "cknlab explore will not work in this build, which lacks libmicrohttpd "
                 "(on Debian: libmicrohttpd-dev).")
endif()
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/cli/explore.c PROPERTIES
                            COMPILE_DEFINITIONS CKN_HAS_MICROHTTPD=${has_microhttpd})
