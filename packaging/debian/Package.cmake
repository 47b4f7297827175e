set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME ${package})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
# The project has no address, and `.invalid` says so. Whoever distributes the package sets their own.
set(CPACK_PACKAGE_CONTACT "The tensorsleuth project <tensorsleuth@example.invalid>"
  CACHE STRING "The package's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "finds which tensor elements sometimes come out wrong, and why")
set(CPACK_PACKAGE_DESCRIPTION "\
tensorsleuth runs a PyTorch or NumPy script, or a C++ program, with everything
pinned. It then varies what memory holds, seeds and threads, one at a time, and
names the elements that change, the cause, and the line to look at.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/postinst ${CMAKE_CURRENT_LIST_DIR}/postrm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# dpkg-shlibdeps adds the libraries that are linked. These are what is started or loaded later.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "python3 (>= 3.8), python3-numpy")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3-torch, valgrind, g++")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libtorch-dev, libdnnl-dev, bash-completion")
if(TENSORSLEUTH_WINDOW)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", qt6-qpa-plugins, fonts-dejavu-core, fonts-material-design-icons-iconfont")
  set(CPACK_DEBIAN_PACKAGE_CONFLICTS tensorsleuth-cli)
else()
  string(APPEND CPACK_PACKAGE_DESCRIPTION "\n\nThis package has the command line alone, and needs no Qt.")
  set(CPACK_DEBIAN_PACKAGE_CONFLICTS tensorsleuth)
endif()
set(CPACK_DEBIAN_PACKAGE_REPLACES ${CPACK_DEBIAN_PACKAGE_CONFLICTS})

configure_file(${CMAKE_CURRENT_LIST_DIR}/changelog changelog @ONLY)
execute_process(COMMAND ${GZIP} -9 --no-name --force --keep ${generated}/changelog COMMAND_ERROR_IS_FATAL ANY)
install(FILES ${generated}/changelog.gz DESTINATION share/doc/${package})

set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)
