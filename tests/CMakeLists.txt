find_package(GTest REQUIRED)
include(GoogleTest)

foreach(part files heap units view memcheck native)
  add_subdirectory_if_present(${part})
endforeach()
if(TENSORSLEUTH_WINDOW)
  add_subdirectory_if_present(ui)
endif()
