find_package(CLI11 REQUIRED)
add_executable(tensorsleuth cli_main.cpp interrupt.cpp progress_line.cpp run_command.cpp)
target_link_libraries(tensorsleuth PRIVATE sleuth_report CLI11::CLI11)
# Parsing arguments needs no speed, and optimizing CLI11 takes half a minute.
set_source_files_properties(cli_main.cpp PROPERTIES COMPILE_OPTIONS -O0)
if(TENSORSLEUTH_WINDOW)
  include(gui.cmake)
endif()
