file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sleuth_expected STATIC ${sources})
target_link_libraries(sleuth_expected PUBLIC sleuth_formats)
