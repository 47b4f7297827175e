add_guest_library(tensorsleuth_probe)
# In one unit, GCC takes the whole of Setting for the length of a path in it.
target_compile_options(tensorsleuth_probe PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-format-truncation>)
target_link_libraries(tensorsleuth_probe PRIVATE ${CMAKE_DL_LIBS})

add_staged_files(tensorsleuth_probe_header ${PROJECT_BINARY_DIR} include/tensorsleuth/probe.h)
