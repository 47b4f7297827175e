# The folders under the prefix are fixed, not GNUInstallDirs': the programs find them relative to themselves.

# Installs every program and library that a folder, or one below it, builds into bin/ or lib/tensorsleuth/.
function(install_binaries_of folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "EXECUTABLE")
      get_target_property(output ${target} RUNTIME_OUTPUT_DIRECTORY)
    elseif(type MATCHES "^(SHARED|MODULE)_LIBRARY$")
      get_target_property(output ${target} LIBRARY_OUTPUT_DIRECTORY)
    else()
      continue()
    endif()
    file(RELATIVE_PATH destination ${PROJECT_BINARY_DIR} ${output})
    install(TARGETS ${target} DESTINATION ${destination})
  endforeach()
  get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    install_binaries_of(${subfolder})
  endforeach()
endfunction()

install_binaries_of(${PROJECT_SOURCE_DIR}/core)
install_binaries_of(${PROJECT_SOURCE_DIR}/app)

# The program writes these from its own table of commands, so they cannot drift from it.
find_program(GZIP gzip REQUIRED)
add_custom_command(OUTPUT tensorsleuth.1.gz tensorsleuth.bash _tensorsleuth
  COMMAND tensorsleuth generate man > tensorsleuth.1
  COMMAND ${GZIP} -9 --no-name --force tensorsleuth.1
  COMMAND tensorsleuth generate bash > tensorsleuth.bash
  COMMAND tensorsleuth generate zsh > _tensorsleuth
  DEPENDS tensorsleuth COMMENT "Generating the manual page and shell completion")
add_custom_target(tensorsleuth_manual ALL DEPENDS tensorsleuth.1.gz tensorsleuth.bash _tensorsleuth)
set(generated ${CMAKE_CURRENT_BINARY_DIR})
install(FILES ${generated}/tensorsleuth.1.gz DESTINATION share/man/man1)
install(FILES ${generated}/tensorsleuth.bash DESTINATION share/bash-completion/completions RENAME tensorsleuth)
install(FILES ${generated}/_tensorsleuth DESTINATION share/zsh/vendor-completions)

include(CMakePackageConfigHelpers)
# Later releases keep the probe's interface, so any newer one will do.
write_basic_package_version_file(tensorsleuthConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES tensorsleuthConfig.cmake ${generated}/tensorsleuthConfigVersion.cmake DESTINATION lib/cmake/tensorsleuth)

if(TENSORSLEUTH_WINDOW)
  set(package tensorsleuth)
  install(FILES tensorsleuth.desktop DESTINATION share/applications)
  install(FILES tensorsleuth.xml DESTINATION share/mime/packages)
  install(FILES tensorsleuth.svg DESTINATION share/icons/hicolor/scalable/apps)
  install(FILES ${generated}/tensorsleuth.1.gz DESTINATION share/man/man1 RENAME tensorsleuth-gui.1.gz)
  install(FILES ${generated}/tensorsleuth.bash DESTINATION share/bash-completion/completions RENAME tensorsleuth-gui)
else()
  set(package tensorsleuth-cli)
endif()
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE debian/copyright
  DESTINATION share/doc/${package})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/${package})

if(SKBUILD_PROJECT_NAME MATCHES "gui$")
  include(wheel/gui/Window.cmake)
elseif(NOT SKBUILD)
  include(debian/Package.cmake)
endif()
