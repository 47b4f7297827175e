add_guest_library(tensorsleuth_probe)
target_link_libraries(tensorsleuth_probe PRIVATE ${CMAKE_DL_LIBS})

add_staged_files(tensorsleuth_probe_header ${PROJECT_BINARY_DIR} include/tensorsleuth/probe.h)
