file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_gtest(format_tests ${sources})
target_link_libraries(format_tests PRIVATE sleuth_core)
