add_gtest(hunt_tests)
target_link_libraries(hunt_tests PRIVATE sleuth_core)
