# From one version to the next, fmt moves `format` and `join` between its headers. This one has both in all.
target_compile_options(fmt::fmt INTERFACE "SHELL:-include fmt/ranges.h")

# The programs, libraries and files that the core starts or loads.
foreach(folder guest launch/keeper formats/unpickle prints)
  add_subdirectory(${folder})
endforeach()
foreach(folder lessons suppressions)
  add_subdirectory(${PROJECT_SOURCE_DIR}/resources/${folder} resources/${folder})
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "^(guest|launch/keeper|formats/unpickle|prints/catcher)/")
add_library(sleuth_core STATIC ${sources})
compile_by_folder(sleuth_core)
set_source_files_properties(tensor/differing.cpp PROPERTIES COMPILE_OPTIONS -O3)
target_include_directories(sleuth_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR} ${UTF8CPP_INCLUDE_DIR} ${MD4C_INCLUDE_DIR})
target_compile_definitions(sleuth_core PUBLIC TENSORSLEUTH_VERSION="${PROJECT_VERSION}")
target_link_libraries(sleuth_core PUBLIC fmt::fmt Threads::Threads
  PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB EXPAT::EXPAT ${ZIP_LIBRARY} ${CSV_LIBRARY}
  LibArchive::LibArchive ${DW_LIBRARY} ${MD4C_HTML_LIBRARY})
add_dependencies(sleuth_core
  tensorsleuth_heap tensorsleuth_files tensorsleuth_capture tensorsleuth_probe tensorsleuth_probe_header
  tensorsleuth-keeper tensorsleuth-supervisor tensorsleuth-unpickle tensorsleuth_catcher
  tensorsleuth_agent tensorsleuth_printers tensorsleuth_scenarios tensorsleuth_lessons tensorsleuth_suppressions)
