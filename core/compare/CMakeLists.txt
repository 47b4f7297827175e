file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sleuth_compare STATIC ${sources})
target_link_libraries(sleuth_compare PUBLIC sleuth_formats)
