file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(sleuth_view STATIC ${sources})
target_link_libraries(sleuth_view PUBLIC sleuth_analysis sleuth_memcheck)
