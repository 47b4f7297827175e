file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sleuth_prints_report STATIC ${sources})
target_link_libraries(sleuth_prints_report PUBLIC sleuth_prints sleuth_report PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(sleuth_core INTERFACE sleuth_prints_report)
