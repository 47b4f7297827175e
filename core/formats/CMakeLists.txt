find_package(ZLIB REQUIRED)
# Debian's CMake package for libzip insists on its command line tools.
find_library(ZIP_LIBRARY zip REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp case/*.cpp torch/*.cpp)
add_library(sleuth_formats STATIC ${sources})
target_include_directories(sleuth_formats SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
set_source_files_properties(case/save.cpp PROPERTIES COMPILE_DEFINITIONS TENSORSLEUTH_VERSION="${PROJECT_VERSION}")
target_link_libraries(sleuth_formats PUBLIC sleuth_analysis PRIVATE nlohmann_json::nlohmann_json ${ZIP_LIBRARY} ZLIB::ZLIB)

subfolders_with_targets(folders)
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
  if(TARGET sleuth_${folder})
    target_link_libraries(sleuth_formats PUBLIC sleuth_${folder})
  endif()
endforeach()
