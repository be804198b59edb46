include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Tuff)
install(TARGETS tuff tuff_library tuff_headers EXPORT TuffTargets FILE_SET HEADERS)
if(TARGET tuff_mpi)
  install(TARGETS tuff_mpi DESTINATION ${CMAKE_INSTALL_LIBDIR}/tuff)
endif()
install(EXPORT TuffTargets NAMESPACE Tuff:: DESTINATION ${package_folder})
write_basic_package_version_file(TuffConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/TuffConfig.cmake cmake/TuffAddWorld.cmake ${PROJECT_BINARY_DIR}/TuffConfigVersion.cmake
  DESTINATION ${package_folder})

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/tuff.pc.in tuff.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tuff.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The command describes itself, so these two cannot fall behind it.
add_custom_command(OUTPUT tuff.1 tuff.bash COMMAND tuff --manual > tuff.1 COMMAND tuff --completion > tuff.bash DEPENDS tuff)
add_custom_target(tuff_reference ALL DEPENDS tuff.1 tuff.bash)
install(FILES ${PROJECT_BINARY_DIR}/tuff.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/tuff.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME tuff)

install(DIRECTORY stdlib/ DESTINATION ${CMAKE_INSTALL_DATADIR}/tuff/lua FILES_MATCHING PATTERN *.lua)
set(manual_folder ${CMAKE_INSTALL_DATADIR}/doc/tuff)
install(DIRECTORY docs examples DESTINATION ${manual_folder})
install(FILES README.md CHANGELOG.md DESTINATION ${manual_folder})
install(FILES LICENSE DESTINATION ${manual_folder} RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME tuff)
set(CPACK_PACKAGE_CONTACT "The Tuff project")
set(CPACK_PACKAGE_DESCRIPTION "Tuff turns density functions into vector code that gives the game's own values, blocks
and biomes. This package has the command, the library and its headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)
include(CPack)
