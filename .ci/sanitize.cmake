# For CMAKE_PROJECT_INCLUDE, with SANITIZERS as -fsanitize takes them. It applies to the inspector alone: the sleuth_*
# libraries and the programs that link them. What is preloaded into a scenario, or is one, must keep glibc's allocator.

function(sanitize_targets_under folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_target_property(libraries ${target} LINK_LIBRARIES)
    if(type MATCHES "EXECUTABLE|STATIC_LIBRARY|OBJECT_LIBRARY" AND ";${target};${libraries}" MATCHES ";sleuth_")
      target_compile_options(${target} PRIVATE -O0 -g1 -fsanitize=${SANITIZERS} -fno-sanitize-recover=all)
      # Else ccache could not share objects between checkouts.
      target_compile_options(${target} PRIVATE -fdebug-prefix-map=${CMAKE_BINARY_DIR}=.)
      target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
      target_link_options(${target} PRIVATE -fsanitize=${SANITIZERS})
    endif()
  endforeach()
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(subfolder IN LISTS folders)
    sanitize_targets_under(${subfolder})
  endforeach()
endfunction()

cmake_language(DEFER DIRECTORY ${CMAKE_SOURCE_DIR} CALL sanitize_targets_under ${CMAKE_SOURCE_DIR})
