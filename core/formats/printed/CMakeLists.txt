file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sleuth_printed STATIC ${sources})
target_link_libraries(sleuth_printed PUBLIC sleuth_tensor)
