file(GLOB files CONFIGURE_DEPENDS LIST_DIRECTORIES false RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*)
add_staged_files(tensorsleuth_lessons ${TENSORSLEUTH_SHARE_DIR}/lessons ${files})
