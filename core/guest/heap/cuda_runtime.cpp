#include "core/guest/heap/cuda_runtime.h"

#include <dlfcn.h>

namespace sleuth::heap::cuda {

bool Runtime::load() {
    const auto find = []<typename Function>(Function*& function, const char* name) {
        function = reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
        return function != nullptr;
    };
    return find(allocate, "cudaMalloc") && find(release, "cudaFree") && find(copy, "cudaMemcpy") &&
           find(set, "cudaMemset") && find(getDevice, "cudaGetDevice") && find(setDevice, "cudaSetDevice") &&
           find(waitForDevice, "cudaDeviceSynchronize") && find(takeLastError, "cudaGetLastError");
}

} // namespace sleuth::heap::cuda
