find_package(GTest REQUIRED)
include(GoogleTest)

foreach(part support files heap tensor analysis cli)
  add_subdirectory_if_present(${part})
endforeach()
if(TENSORSLEUTH_WINDOW)
  add_subdirectory_if_present(ui)
endif()
