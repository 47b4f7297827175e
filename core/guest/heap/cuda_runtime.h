#pragma once

// The few functions of CUDA's runtime that our allocator needs, from the library that torch has loaded. So nothing of
// CUDA is needed to build.

#include <cstddef>

namespace sleuth::heap::cuda {

/// Each returns 0 or an error.
struct Runtime {
    int (*allocate)(void** data, std::size_t bytes);
    int (*release)(void* data);
    int (*copy)(void* to, const void* from, std::size_t bytes, int direction);
    int (*set)(void* data, int byte, std::size_t bytes);
    int (*getDevice)(int* device);
    int (*setDevice)(int device);
    int (*waitForDevice)();
    int (*takeLastError)();

    /// Of cudaMemcpyKind.
    static constexpr int toDevice = 1;
    static constexpr int toHost = 2;

    /// False if a function is missing.
    [[nodiscard]] bool load();
};

} // namespace sleuth::heap::cuda
