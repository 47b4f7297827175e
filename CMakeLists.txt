cmake_minimum_required(VERSION 3.22)
project(tensorsleuth VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Finds which elements of a tensor sometimes come out wrong, and why")

option(TENSORSLEUTH_WINDOW "Build the window (needs Qt 6 and QCustomPlot)" ON)
option(TENSORSLEUTH_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options($<$<CONFIG:Release>:-Wno-restrict>) # It fires inside std::string: GCC's bug 105329.
endif()
include_directories(${PROJECT_SOURCE_DIR})

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Relative paths let one checkout reuse what another compiled.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

# The programs find everything else relative to themselves, so the build tree has an installed tree's shape.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(TENSORSLEUTH_LIB_DIR ${PROJECT_BINARY_DIR}/lib/tensorsleuth)
set(TENSORSLEUTH_SHARE_DIR ${PROJECT_BINARY_DIR}/share/tensorsleuth)

include(cmake/Requirements.cmake)
include(cmake/Targets.cmake)
add_subdirectory(core)
add_subdirectory(resources)
if(TENSORSLEUTH_WINDOW)
  add_subdirectory(ui)
  # For the Help menu, which cannot rely on share/doc: systems may compress it, or leave it out.
  file(GLOB_RECURSE manual CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} docs/*.md docs/*.png docs/*.py)
  add_staged_files(tensorsleuth_docs ${TENSORSLEUTH_SHARE_DIR} ${manual})
  add_dependencies(sleuth_ui tensorsleuth_docs)
endif()
add_subdirectory(app)
add_subdirectory(packaging)
if(TENSORSLEUTH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
