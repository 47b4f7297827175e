add_library(sleuth_view STATIC
  bits.cpp camera.cpp edit_effect.cpp finding_list.cpp grid.cpp heatmap.cpp layer.cpp metric.cpp picture.cpp places.cpp
  shade.cpp summary.cpp trace.cpp typed_text.cpp)
target_link_libraries(sleuth_view PUBLIC sleuth_analysis sleuth_memcheck)
