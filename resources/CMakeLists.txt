file(GLOB scenarios CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  scenarios/*.py scenarios/*.cpp scenarios/*.json)
add_staged_files(tensorsleuth_scenarios ${TENSORSLEUTH_SHARE_DIR} ${scenarios})
