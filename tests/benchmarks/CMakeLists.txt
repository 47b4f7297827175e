add_executable(bench_compare EXCLUDE_FROM_ALL bench_compare.cpp)
set_target_properties(bench_compare PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
target_link_libraries(bench_compare PRIVATE sleuth_core)

add_executable(bench_cores EXCLUDE_FROM_ALL bench_cores.cpp ../planning/simulation.cpp)
set_target_properties(bench_cores PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
target_link_libraries(bench_cores PRIVATE sleuth_core GTest::gmock)
