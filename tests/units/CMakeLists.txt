add_gtest(unit_tests)
target_link_libraries(unit_tests PRIVATE sleuth_core)
