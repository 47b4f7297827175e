find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Test)
find_program(XVFB_RUN xvfb-run)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(window_test ${sources})
# One folder deep like the programs, because it finds the allocator and the scenarios relative to itself.
set_target_properties(window_test PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
compile_by_folder(window_test)
target_link_libraries(window_test PRIVATE sleuth_ui Qt6::Test)
target_compile_definitions(window_test PRIVATE GUI_PROGRAM="$<TARGET_FILE:tensorsleuth-gui>")
add_dependencies(window_test tensorsleuth-gui)

# A test for each suite, so that they run side by side.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS suites.h)
file(STRINGS suites.h suites REGEX "^class [A-Za-z]+Test ")
list(TRANSFORM suites REPLACE "^class ([A-Za-z]+) .*" "\\1")
foreach(suite IN LISTS suites)
  if(XVFB_RUN)
    add_test(NAME Window.${suite} COMMAND ${XVFB_RUN} -a -s "-screen 0 1280x800x24" $<TARGET_FILE:window_test> ${suite})
  else()
    add_test(NAME Window.${suite} COMMAND sh -c "echo 'xvfb-run is missing'; exit 77")
  endif()
  # COST starts these long tests first.
  set_tests_properties(Window.${suite} PROPERTIES
    SKIP_RETURN_CODE 77 TIMEOUT 900 COST 60 ENVIRONMENT QT_QPA_PLATFORM=xcb)
endforeach()

add_subdirectory(../benchmarks/window benchmark)
