find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

foreach(part guest tensor run analysis report)
  add_subdirectory_if_present(${part})
endforeach()
