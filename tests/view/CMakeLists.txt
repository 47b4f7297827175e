add_gtest(view_tests drawing_test.cpp hunt_view_test.cpp wording_test.cpp)
target_link_libraries(view_tests PRIVATE sleuth_core)
