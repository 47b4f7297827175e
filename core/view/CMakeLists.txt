add_library(sleuth_view STATIC camera.cpp grid.cpp heatmap.cpp layer.cpp metric.cpp picture.cpp shade.cpp summary.cpp)
target_link_libraries(sleuth_view PUBLIC sleuth_analysis)
