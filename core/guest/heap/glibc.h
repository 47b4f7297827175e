#pragma once

#include <cstddef>

// glibc's allocator under the names that it keeps for wrappers. Unlike dlsym, they need no memory to look up.
extern "C" {
void* __libc_malloc(std::size_t);
void* __libc_calloc(std::size_t, std::size_t);
void* __libc_realloc(void*, std::size_t);
void* __libc_memalign(std::size_t, std::size_t);
void __libc_free(void*);
}
