add_guest_library(tensorsleuth_heap)
# Otherwise the compiler may turn our malloc-then-clear into a call of calloc, which is us.
target_compile_options(tensorsleuth_heap PRIVATE -fno-builtin-malloc -fno-builtin-calloc -fno-builtin-free)
