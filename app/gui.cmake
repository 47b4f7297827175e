find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets)
add_executable(tensorsleuth-gui gui_main.cpp)
target_link_libraries(tensorsleuth-gui PRIVATE sleuth_ui)
