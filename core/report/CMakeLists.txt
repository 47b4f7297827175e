file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(sleuth_report STATIC ${sources})
target_link_libraries(sleuth_report PUBLIC sleuth_formats sleuth_view sleuth_replay sleuth_versions PRIVATE sleuth_prints nlohmann_json::nlohmann_json)
target_compile_definitions(sleuth_report PUBLIC TENSORSLEUTH_VERSION="${PROJECT_VERSION}")
