add_executable(memcheck_faulty_program faulty_program.cpp)
set_target_properties(memcheck_faulty_program PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(memcheck_faulty_program PRIVATE -O0 -gdwarf-4 -w)

add_gtest(memcheck_test)
target_link_libraries(memcheck_test PRIVATE sleuth_core)
add_dependencies(memcheck_test memcheck_faulty_program)
target_compile_definitions(memcheck_test PRIVATE FAULTY_PROGRAM="$<TARGET_FILE:memcheck_faulty_program>")

# tests/cli/test_memcheck.py compiles this as a user would; the target is for the linters.
add_library(memcheck_repro OBJECT EXCLUDE_FROM_ALL repro.cpp)
target_include_directories(memcheck_repro SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/core/guest/probe/include)
target_compile_options(memcheck_repro PRIVATE -w)
