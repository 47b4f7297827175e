find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

foreach(part guest tensor run analysis memcheck scenarios report view)
  add_subdirectory_if_present(${part})
endforeach()
