file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(sleuth_run STATIC ${sources})
target_link_libraries(sleuth_run PUBLIC sleuth_tensor Threads::Threads PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(sleuth_run SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
add_dependencies(sleuth_run
  tensorsleuth_heap tensorsleuth_files tensorsleuth_capture tensorsleuth_probe tensorsleuth_probe_header
  tensorsleuth-keeper tensorsleuth_agent tensorsleuth_scenarios)
