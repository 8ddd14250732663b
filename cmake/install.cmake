# What `cmake --install` and `cpack` deliver.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(man_page ${PROJECT_BINARY_DIR}/cknlab.1)
set(completion ${PROJECT_BINARY_DIR}/cknlab.bash)
add_custom_command(OUTPUT ${man_page} ${completion} DEPENDS command
                   COMMAND command manual man > ${man_page}
                   COMMAND command manual bash > ${completion})
add_custom_target(manual ALL DEPENDS ${man_page} ${completion})

install(TARGETS command)
install(TARGETS cknlab EXPORT cknlab)
install(DIRECTORY include/cknlab TYPE INCLUDE)
install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${completion} DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME cknlab)
install(FILES README.md LICENSE CITATION.cff TYPE DOC)
install(DIRECTORY docs figures TYPE DOC)
install(DIRECTORY python/notebooks DESTINATION ${CMAKE_INSTALL_DOCDIR}/python)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cknlab)
install(EXPORT cknlab NAMESPACE cknlab:: FILE cknlabConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(cknlabConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/cknlabConfigVersion.cmake DESTINATION ${package_folder})

# Relative to the .pc file, so that it is right under any prefix.
file(RELATIVE_PATH headers_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/cknlab.pc.in cknlab.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/cknlab.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The cknlab maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "A C library and a command that check the theory of convolutional kernels,\ncompute RKHS norms and learn with the kernels on 1D signals.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-dejavu-core, xdg-utils")
include(CPack)
