file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sleuth_replay STATIC ${sources})
target_link_libraries(sleuth_replay PUBLIC sleuth_analysis)
