add_guest_library(tensorsleuth_files)
file(GLOB pins CONFIGURE_DEPENDS ../factors/*.cpp)
target_sources(tensorsleuth_files PRIVATE ${pins})
# libc declares its paths non-null, yet answers a null one with EFAULT, and so must the hooks.
target_compile_options(tensorsleuth_files PRIVATE -fno-delete-null-pointer-checks)
# Socket addresses are read through one another's types.
target_compile_options(tensorsleuth_files PRIVATE -fno-strict-aliasing)
target_link_libraries(tensorsleuth_files PRIVATE ${CMAKE_DL_LIBS})
