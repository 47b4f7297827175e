add_library(sleuth_run STATIC
  conditions.cpp fork_server.cpp installation.cpp interpreter.cpp kept_process.cpp machine.cpp output.cpp
  prepare.cpp run.cpp run_folder.cpp scenario.cpp wire.cpp workspace.cpp written_files.cpp
  native/build_cache.cpp native/compile.cpp native/elf_file.cpp native/file_kind.cpp native/program_runner.cpp
  native/needs.cpp native/toolchain.cpp)
target_link_libraries(sleuth_run PUBLIC sleuth_tensor Threads::Threads PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(sleuth_run SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
add_dependencies(sleuth_run
  tensorsleuth_heap tensorsleuth_files tensorsleuth_capture tensorsleuth_probe tensorsleuth_probe_header
  tensorsleuth-keeper tensorsleuth_agent tensorsleuth_scenarios)
