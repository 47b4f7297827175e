# Not part of sleuth_view, on which the hunt itself depends.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sleuth_hunt_view STATIC ${sources})
target_link_libraries(sleuth_hunt_view PUBLIC sleuth_hunt sleuth_view)
