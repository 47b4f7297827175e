foreach(part guest tensor run analysis report)
  add_subdirectory_if_present(${part})
endforeach()
