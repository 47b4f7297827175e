find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
add_guest_library(tensorsleuth_capture store.cpp)
target_include_directories(tensorsleuth_capture SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
