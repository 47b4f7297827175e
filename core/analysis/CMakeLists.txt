file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(sleuth_analysis STATIC ${sources})
find_library(DW_LIBRARY dw REQUIRED)
target_link_libraries(sleuth_analysis PUBLIC sleuth_run PRIVATE ${DW_LIBRARY})
