add_gtest(hunt_tests hunt_test.cpp)
target_link_libraries(hunt_tests PRIVATE sleuth_core)
