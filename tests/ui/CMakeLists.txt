find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Test)
find_program(XVFB_RUN xvfb-run)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(window_test ${sources})
# One folder deep like the programs, because it finds the allocator and the scenarios relative to itself.
set_target_properties(window_test PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
target_link_libraries(window_test PRIVATE sleuth_ui Qt6::Test)
target_compile_definitions(window_test PRIVATE GUI_PROGRAM="$<TARGET_FILE:tensorsleuth-gui>")
add_dependencies(window_test tensorsleuth-gui)

if(XVFB_RUN)
  add_test(NAME Window COMMAND ${XVFB_RUN} -a -s "-screen 0 1280x800x24" $<TARGET_FILE:window_test>)
else()
  add_test(NAME Window COMMAND sh -c "echo 'xvfb-run is missing'; exit 77")
endif()
set_tests_properties(Window PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT QT_QPA_PLATFORM=xcb)

add_subdirectory(../benchmarks/window benchmark)
