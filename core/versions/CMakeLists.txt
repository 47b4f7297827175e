file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sleuth_versions STATIC ${sources})
target_link_libraries(sleuth_versions PUBLIC sleuth_analysis PRIVATE nlohmann_json::nlohmann_json)
