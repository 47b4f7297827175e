add_gtest(printed_tests reader_test.cpp exact_test.cpp)
target_link_libraries(printed_tests PRIVATE sleuth_printed)
