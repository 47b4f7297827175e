file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} python/*.py)
add_staged_files(tensorsleuth_printers ${TENSORSLEUTH_SHARE_DIR}/prints ${scripts})

# Unlike the guest libraries it shares the libstdc++ that torch has loaded, since it catches torch's exceptions.
add_library(tensorsleuth_catcher SHARED catcher/catcher.cpp)
set_target_properties(tensorsleuth_catcher PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${TENSORSLEUTH_LIB_DIR})
target_compile_options(tensorsleuth_catcher PRIVATE -fno-sanitize=all)
target_link_options(tensorsleuth_catcher PRIVATE -fno-sanitize=all)
