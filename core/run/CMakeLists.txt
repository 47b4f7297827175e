add_library(sleuth_run STATIC
  conditions.cpp fork_server.cpp installation.cpp interpreter.cpp kept_process.cpp machine.cpp output.cpp 
  prepare.cpp run.cpp run_folder.cpp scenario.cpp wire.cpp workspace.cpp)
target_link_libraries(sleuth_run PUBLIC sleuth_tensor Threads::Threads PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(sleuth_run
  tensorsleuth_heap tensorsleuth_files tensorsleuth_capture tensorsleuth-keeper tensorsleuth_agent tensorsleuth_scenarios)
