find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets PrintSupport)
find_package(QCustomPlotQt6 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(sleuth_ui STATIC ${sources})
set_target_properties(sleuth_ui PROPERTIES AUTOMOC ON)
compile_by_folder(sleuth_ui)
target_link_libraries(sleuth_ui PUBLIC sleuth_core Qt6::Widgets PRIVATE QCustomPlotQt6::QCustomPlotQt6 Qt6::PrintSupport)
# The loops over elements and pixels are in the core and Qt. Optimizing the rest would double the build's time.
target_compile_options(sleuth_ui PUBLIC -Og)
# As macros, `signals` and `slots` would break any header of the core that uses those words.
target_compile_definitions(sleuth_ui PUBLIC QT_NO_SIGNALS_SLOTS_KEYWORDS)
