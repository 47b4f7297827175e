add_library(sleuth_report STATIC doctor.cpp element_map.cpp exit_status.cpp json.cpp
  memcheck_json.cpp memcheck_terminal.cpp origin_text.cpp output_file.cpp style.cpp terminal.cpp)
target_link_libraries(sleuth_report PUBLIC sleuth_memcheck PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(sleuth_report PUBLIC TENSORSLEUTH_VERSION="${PROJECT_VERSION}")
