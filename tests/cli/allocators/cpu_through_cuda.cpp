// Preloaded with the mock of CUDA, this sends torch's CPU tensors through our allocator for CUDA. So real kernels run
// on that allocator's blocks.

#include <dlfcn.h>

#include <cstddef>

namespace c10 {
namespace {

template <typename Function>
Function* ours(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

} // namespace

void* alloc_cpu(std::size_t bytes) { // NOLINT(readability-identifier-naming)
    static auto* const allocate = ours<void*(std::size_t, int, void*)>("tensorsleuth_cuda_allocate");
    static const bool isStarted = ours<bool()>("tensorsleuth_cuda_start")();
    return isStarted ? allocate(bytes, 0, nullptr) : nullptr;
}

void free_cpu(void* data) { // NOLINT(readability-identifier-naming)
    static auto* const release = ours<void(void*)>("tensorsleuth_cuda_release");
    release(data);
}

} // namespace c10
