foreach(part heap files capture probe keeper python)
  add_subdirectory_if_present(${part})
endforeach()
