foreach(part heap files capture keeper python)
  add_subdirectory_if_present(${part})
endforeach()
