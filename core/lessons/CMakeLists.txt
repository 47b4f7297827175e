find_path(MD4C_INCLUDE_DIR md4c-html.h REQUIRED)
find_library(MD4C_HTML_LIBRARY md4c-html REQUIRED)
add_subdirectory(${PROJECT_SOURCE_DIR}/resources/lessons lessons)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sleuth_lessons STATIC ${sources})
target_include_directories(sleuth_lessons SYSTEM PRIVATE ${MD4C_INCLUDE_DIR})
target_link_libraries(sleuth_lessons PUBLIC sleuth_report PRIVATE nlohmann_json::nlohmann_json ${MD4C_HTML_LIBRARY})
# Only words are made here, and optimizing them would double the time to compile.
target_compile_options(sleuth_lessons PRIVATE -O0)
add_dependencies(sleuth_lessons tensorsleuth_lessons)
