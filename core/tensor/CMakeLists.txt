file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(sleuth_tensor STATIC ${sources})
target_link_libraries(sleuth_tensor PUBLIC fmt::fmt)
