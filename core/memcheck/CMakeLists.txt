find_package(EXPAT REQUIRED)
add_subdirectory(${PROJECT_SOURCE_DIR}/resources/suppressions suppressions)

add_library(sleuth_memcheck STATIC
  capture_bits.cpp confirm.cpp errors.cpp memchecker.cpp run_evidence.cpp valgrind.cpp weigh.cpp words.cpp xml.cpp)
target_include_directories(sleuth_memcheck SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(sleuth_memcheck PUBLIC sleuth_analysis PRIVATE EXPAT::EXPAT)
add_dependencies(sleuth_memcheck tensorsleuth_suppressions)
