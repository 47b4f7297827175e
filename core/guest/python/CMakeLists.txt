file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py)
add_staged_files(tensorsleuth_agent ${TENSORSLEUTH_SHARE_DIR}/python ${sources})
