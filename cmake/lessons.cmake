# `cknlab lessons` needs md4c and KaTeX. Without them the command still builds, and says what it lacks.
# Its page, KaTeX and the built-in course become strings, so the command needs no files.
include(CheckSymbolExists)

# A compiler with a system root of its own, such as conda-forge's, cannot use every md4c that is found.
pkg_check_modules(MD4C QUIET IMPORTED_TARGET md4c-html md4c)
if(NOT MD4C_FOUND OR NOT MD4C_WORKS)
  unset(MD4C_WORKS CACHE)
endif()
if(MD4C_FOUND)
  set(CMAKE_REQUIRED_LIBRARIES PkgConfig::MD4C)
  check_symbol_exists(md_html md4c-html.h MD4C_WORKS)
  unset(CMAKE_REQUIRED_LIBRARIES)
endif()

# Debian's places, and those of npm and conda-forge.
find_file(KATEX_SCRIPT katex.min.js PATHS ${CMAKE_PREFIX_PATH} $ENV{CONDA_PREFIX} /usr/local /usr
          PATH_SUFFIXES share/javascript/katex lib/node_modules/katex/dist NO_DEFAULT_PATH)
get_filename_component(katex_folder "${KATEX_SCRIPT}" DIRECTORY)
find_file(KATEX_LICENCE NAMES LICENSE copyright NO_DEFAULT_PATH
          PATHS ${katex_folder}/.. ${katex_folder}/../../doc/libjs-katex)
set(katex_style ${katex_folder}/katex.min.css)
file(GLOB katex_fonts ${katex_folder}/fonts/*.woff2)

set(lessons_missing "")
set(has_md4c 0)
if(MD4C_WORKS)
  set(has_md4c 1)
  target_link_libraries(command PRIVATE PkgConfig::MD4C)
else()
  list(APPEND lessons_missing "md4c (on Debian: libmd4c-dev and libmd4c-html0-dev)")
endif()
if(NOT KATEX_SCRIPT OR NOT EXISTS "${katex_style}" OR NOT katex_fonts)
  set(katex_style "")
  list(APPEND lessons_missing "KaTeX with its fonts (on Debian: libjs-katex and fonts-katex)")
endif()
list(JOIN lessons_missing " and " lessons_missing)
if(lessons_missing)
  message(NOTICE "cknlab lessons will not work in this build, which lacks ${lessons_missing}.")
endif()

# Appends the definition of a string with the file's bytes to `assets`. No file gives "".
function(embed declaration source)
  set(bytes "")
  if(source)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    file(READ ${source} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  endif()
  set(assets "${assets}${declaration}[] = \"${bytes}\";\n" PARENT_SCOPE)
endfunction()

# Appends a list of the files' names and bytes, whose last entry is empty.
function(embed_list declaration)
  set(entries "")
  foreach(source IN LISTS ARGN)
    get_filename_component(name ${source} NAME)
    string(MAKE_C_IDENTIFIER "file_${name}" identifier)
    embed("static const char ${identifier}" ${source})
    string(APPEND entries "{\"${name}\", {${identifier}, sizeof ${identifier} - 1}}, ")
  endforeach()
  set(assets "${assets}${declaration}[] = {${entries}{0}};\n" PARENT_SCOPE)
endfunction()

set(assets "#include \"lessons/assets.h\"\nconst char ckn_lessons_missing[] = \"${lessons_missing}\";\n")
foreach(name page.html page.css page.js report.js report.css picture.css)
  string(MAKE_C_IDENTIFIER "ckn_${name}" identifier)
  embed("const char ${identifier}" ${PROJECT_SOURCE_DIR}/src/lessons/page/${name})
endforeach()
embed("const char ckn_katex_js" "${KATEX_SCRIPT}")
embed("const char ckn_katex_css" "${katex_style}")
embed_list("const ckn_embedded_file ckn_katex_fonts" ${katex_fonts})
# Slim images of Debian leave /usr/share/doc out, so the notice does not rest on that file alone.
if(KATEX_LICENCE)
  embed("const char ckn_katex_licence" "${KATEX_LICENCE}")
else()
  string(APPEND assets "const char ckn_katex_licence[] = \"KaTeX is copyright Khan Academy and other "
         "contributors, under the MIT licence. Its text comes with KaTeX, at katex.org.\";\n")
endif()

file(GLOB course CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/experiments/lessons/*.md)
embed_list("const ckn_lesson ckn_course" ${course})
file(CONFIGURE OUTPUT lesson_assets.c CONTENT "${assets}" @ONLY)

file(GLOB lesson_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/lessons/*.c)
target_sources(command PRIVATE ${lesson_sources} ${PROJECT_BINARY_DIR}/lesson_assets.c)
set_source_files_properties(${PROJECT_BINARY_DIR}/lesson_assets.c PROPERTIES COMPILE_OPTIONS
                            -Wno-overlength-strings)
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/lessons/markdown.c PROPERTIES
                            COMPILE_DEFINITIONS CKN_HAS_MD4C=${has_md4c})
