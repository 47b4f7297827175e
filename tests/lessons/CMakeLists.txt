add_gtest(lesson_tests lesson_test.cpp)
target_link_libraries(lesson_tests PRIVATE sleuth_core)
