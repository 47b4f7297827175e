add_gtest(printed_tests reader_test.cpp exact_test.cpp)
target_link_libraries(printed_tests PRIVATE sleuth_core)

add_gtest(prints_tests loss_test.cpp real_printers_test.cpp)
target_link_libraries(prints_tests PRIVATE sleuth_core)
