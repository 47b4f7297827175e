add_executable(tensorsleuth-supervisor main.cpp)
set_target_properties(tensorsleuth-supervisor PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${TENSORSLEUTH_LIB_DIR}
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH $ORIGIN)
target_link_options(tensorsleuth-supervisor PRIVATE -Wl,--as-needed)
target_link_libraries(tensorsleuth-supervisor PRIVATE tensorsleuth_files)
