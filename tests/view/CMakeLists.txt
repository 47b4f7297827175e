add_gtest(view_tests)
target_link_libraries(view_tests PRIVATE sleuth_core)
