add_guest_library(tensorsleuth_heap block_table.cpp entry_points.cpp fill.cpp heap.cpp hunt_hooks.cpp numpy_hooks.cpp
                  witness.cpp)
# Otherwise the compiler may turn our malloc-then-clear into a call of calloc, which is us.
target_compile_options(tensorsleuth_heap PRIVATE -fno-builtin-malloc -fno-builtin-calloc -fno-builtin-free)
