# A library that only the probe's RUNPATH leads to.
add_library(files_probe_plugin MODULE probe_plugin.cpp)
set_target_properties(files_probe_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/plugins)

add_executable(files_probe probe.cpp)
set_target_properties(files_probe PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
  BUILD_RPATH ${CMAKE_CURRENT_BINARY_DIR}/plugins)
target_compile_options(files_probe PRIVATE -O0)
target_link_options(files_probe PRIVATE -Wl,--enable-new-dtags)
target_link_libraries(files_probe PRIVATE ${CMAKE_DL_LIBS})

add_gtest(files_test)
add_dependencies(files_test tensorsleuth_files tensorsleuth-supervisor files_probe files_probe_plugin)
target_compile_definitions(files_test PRIVATE
  FILES_LIBRARY="$<TARGET_FILE:tensorsleuth_files>"
  FILES_PROBE="$<TARGET_FILE:files_probe>"
  FILES_PLUGIN="$<TARGET_FILE:files_probe_plugin>"
  FILES_SCRIPTS="${CMAKE_CURRENT_SOURCE_DIR}")
