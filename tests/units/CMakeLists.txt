add_gtest(unit_tests planning_test.cpp source_text_test.cpp tensor_test.cpp text_mask_test.cpp)
target_link_libraries(unit_tests PRIVATE sleuth_core)
