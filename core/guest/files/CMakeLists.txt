add_guest_library(tensorsleuth_files
  changes.cpp copy_up.cpp landlock.cpp listing.cpp location.cpp marks.cpp view.cpp
  hooks/attributes.cpp hooks/entries.cpp hooks/folders.cpp hooks/libc.cpp hooks/names.cpp hooks/open.cpp
  hooks/programs.cpp hooks/shared_memory.cpp hooks/sockets.cpp hooks/status.cpp hooks/temporary.cpp)
# libc declares its paths non-null, yet answers a null one with EFAULT, and so must the hooks.
target_compile_options(tensorsleuth_files PRIVATE -fno-delete-null-pointer-checks)
target_link_libraries(tensorsleuth_files PRIVATE ${CMAKE_DL_LIBS})
