# The allocator looks up the mock runtime's functions in this program.
add_gtest(cuda_tests)
set_target_properties(cuda_tests PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(cuda_tests PRIVATE tensorsleuth_heap)
