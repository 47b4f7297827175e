# find_package(tensorsleuth) gives two targets:
#   tensorsleuth::probe         link to it, and include <tensorsleuth/probe.h>
#   tensorsleuth::tensorsleuth  the command line, for add_test
if(TARGET tensorsleuth::probe)
  return()
endif()

# Through the real path, because /lib may be a link to /usr/lib.
get_filename_component(_tensorsleuth_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_tensorsleuth_prefix "${_tensorsleuth_prefix}/../../.." ABSOLUTE)

add_library(tensorsleuth::probe INTERFACE IMPORTED)
set_target_properties(tensorsleuth::probe PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${_tensorsleuth_prefix}/include"
  INTERFACE_COMPILE_FEATURES cxx_std_11
  INTERFACE_LINK_LIBRARIES "${CMAKE_DL_LIBS}")

add_executable(tensorsleuth::tensorsleuth IMPORTED)
set_target_properties(tensorsleuth::tensorsleuth PROPERTIES
  IMPORTED_LOCATION "${_tensorsleuth_prefix}/bin/tensorsleuth")

unset(_tensorsleuth_prefix)
