# What the window's wheel holds beyond an ordinary installation. build.sh adds the libraries that these need.

# The program must share Qt's libstdc++, where the others have a static one.
find_library(SHARED_LIBSTDCXX libstdc++.so.6 REQUIRED)
target_link_libraries(tensorsleuth-gui PRIVATE ${SHARED_LIBSTDCXX})

find_package(Qt6 REQUIRED COMPONENTS Gui)
foreach(plugin platforms/libqxcb.so platforms/libqoffscreen.so
    platforminputcontexts/libcomposeplatforminputcontextplugin.so platforminputcontexts/libibusplatforminputcontextplugin.so)
  cmake_path(GET plugin PARENT_PATH folder)
  install(FILES ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_PLUGINS}/${plugin} DESTINATION lib/qt6/plugins/${folder})
endforeach()
install(FILES ${CMAKE_CURRENT_LIST_DIR}/qt.conf DESTINATION bin)

set(fonts /usr/share/fonts/truetype)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/fonts.conf ${fonts}/material-design-icons-iconfont/MaterialIcons-Regular.ttf
  ${fonts}/dejavu/DejaVuSans.ttf ${fonts}/dejavu/DejaVuSans-Bold.ttf
  ${fonts}/dejavu/DejaVuSansMono.ttf ${fonts}/dejavu/DejaVuSansMono-Bold.ttf
  DESTINATION share/fonts)
