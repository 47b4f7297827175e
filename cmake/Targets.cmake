# A library of all sources under the current folder, to be preloaded into scenarios.
# It must not load the system's libstdc++: conda's torch needs its own, newer one.
function(add_guest_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} SHARED ${sources})
  compile_by_folder(${name})
  set_target_properties(${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${TENSORSLEUTH_LIB_DIR}
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(${name} PRIVATE -O2 -fno-exceptions -fno-rtti -ftls-model=initial-exec -U_FORTIFY_SOURCE)
  target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc
    -Wl,--exclude-libs,ALL -Wl,--as-needed -Wl,-z,now -Wl,-z,defs)
endfunction()

# Copies files, given relative to the current folder, to the same relative paths under `destination`,
# and installs them at the same place in the installed tree.
function(add_staged_files name destination)
  foreach(file IN LISTS ARGN)
    add_custom_command(OUTPUT ${destination}/${file}
      COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${destination}/${file}
      DEPENDS ${file} COMMENT "Staging ${file}")
    list(APPEND staged ${destination}/${file})
    cmake_path(RELATIVE_PATH destination BASE_DIRECTORY ${PROJECT_BINARY_DIR} OUTPUT_VARIABLE folder)
    cmake_path(APPEND folder ${file})
    cmake_path(GET folder PARENT_PATH folder)
    cmake_path(NORMAL_PATH folder)
    install(FILES ${destination}/${file} DESTINATION ${folder})
  endforeach()
  add_custom_target(${name} ALL DEPENDS ${staged})
endfunction()

# Compiles the sources of each folder as one unit, since most of a small file's time goes to its headers.
# So two files in one folder cannot have private names in common.
function(compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # GCC takes a source that is included for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE folder)
    cmake_path(GET folder PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# A GoogleTest program of the current folder's *_test.cpp. Suites named Slow* run only in `./dev test --all`.
function(add_gtest name)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${name} ${sources})
  compile_by_folder(${name})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 900)
endfunction()

# The names of the current folder's subfolders that have a CMakeLists.txt.
function(subfolders_with_targets result)
  file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
  list(TRANSFORM lists REPLACE "/CMakeLists.txt" "")
  set(${result} ${lists} PARENT_SCOPE)
endfunction()
