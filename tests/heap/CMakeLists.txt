# Linking the allocator puts it in front of glibc, as preloading does.
add_gtest(heap_tests)
target_link_libraries(heap_tests PRIVATE tensorsleuth_heap)
target_compile_options(heap_tests PRIVATE -fno-builtin -Wno-use-after-free -Wno-maybe-uninitialized -Wno-alloc-size-larger-than)
