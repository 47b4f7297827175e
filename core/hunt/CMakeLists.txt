file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sleuth_hunt STATIC ${sources})
target_link_libraries(sleuth_hunt PUBLIC sleuth_report PRIVATE nlohmann_json::nlohmann_json)
