add_gtest(planning_tests)
target_sources(planning_tests PRIVATE simulation.cpp)
target_link_libraries(planning_tests PRIVATE sleuth_core)
