// Preloaded under the name libcuda.so.1, this is one GPU whose memory is main memory. It has enough of the runtime and
// the driver for a CUDA build of torch to allocate and copy. Of kernels, it knows only the one that fills bytes.

#include <sys/mman.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

constexpr std::size_t headerBytes = 4096;
constexpr int outOfMemory = 2;
constexpr int unknownKernel = 98;

/// A kernel's handle is the address of its function on the host.
std::array<const void*, 64> fillKernels{};
std::size_t fillKernelCount = 0;
thread_local int lastError = 0;

struct Dimensions {
    unsigned x, y, z;
};

/// The first members of cudaDeviceProp.
struct Properties {
    char name[256];
    char identifiers[32];
    std::size_t memoryBytes;
    char limits[64];
    int major;
    int minor;
};

int launch(const void* kernel, void** arguments) {
    bool fillsBytes = false;
    for (const void* each : fillKernels)
        fillsBytes |= each == kernel;
    if (!fillsBytes || std::getenv("MOCK_CUDA_LOSES_FILLS"))
        return lastError = fillsBytes ? 0 : unknownKernel;
    std::memset(*static_cast<void**>(arguments[2]), *static_cast<unsigned char*>(arguments[1]),
                static_cast<std::size_t>(*static_cast<int*>(arguments[0])));
    return 0;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
extern "C" {

int cudaMalloc(void** data, std::size_t bytes) {
    void* mapping = mmap(nullptr, headerBytes + bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return outOfMemory;
    *static_cast<std::size_t*>(mapping) = headerBytes + bytes;
    *data = static_cast<char*>(mapping) + headerBytes;
    return 0;
}

int cudaFree(void* data) {
    void* mapping = data ? static_cast<char*>(data) - headerBytes : nullptr;
    return mapping ? munmap(mapping, *static_cast<std::size_t*>(mapping)) : 0;
}

int cudaMemcpy(void* to, const void* from, std::size_t bytes) {
    std::memmove(to, from, bytes);
    return 0;
}

int cudaMemset(void* data, int byte, std::size_t bytes) {
    std::memset(data, byte, bytes);
    return 0;
}

int cudaGetDeviceCount(int* count) {
    *count = 1;
    return 0;
}

int cudaGetDevice(int* device) {
    return *device = 0;
}

int cudaStreamIsCapturing(void*, int* status) {
    return *status = 0;
}

int cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    return *least = *greatest = 0;
}

int cudaGetDeviceProperties(Properties* properties) {
    *properties = {.name = "mock", .identifiers = {}, .memoryBytes = 1 << 30, .limits = {}, .major = 9, .minor = 0};
    return 0;
}

int cudaDriverGetVersion(int* version) {
    *version = 99'000;
    return 0;
}

int cudaGetLastError() {
    const int error = lastError;
    lastError = 0;
    return error;
}

int cuDevicePrimaryCtxGetState(int, unsigned* flags, int* isActive) {
    *flags = 0;
    *isActive = 1;
    return 0;
}

void __cudaRegisterFunction(void**, const void* function, char*, const char* name) {
    const std::string_view text(name);
    // The vectorized and the unrolled ones both begin with a count, a value and an address.
    if (text.find("ed_elementwise_kernel") != text.npos && text.find("FillFunctorIhE") != text.npos)
        fillKernels.at(fillKernelCount++) = function;
}

int __cudaGetKernel(const void** kernel, const void* function) {
    *kernel = function;
    return 0;
}

int __cudaLaunchKernel(const void* kernel, Dimensions, Dimensions, void** arguments) {
    return launch(kernel, arguments);
}

int succeed() {
    return 0;
}

#define SAME_AS(original, name) int name() __attribute__((alias(#original)))
SAME_AS(cudaMemcpy, cudaMemcpyAsync);
SAME_AS(cudaMemset, cudaMemsetAsync);
SAME_AS(cudaGetDeviceProperties, cudaGetDeviceProperties_v2);
SAME_AS(__cudaLaunchKernel, cudaLaunchKernel);
SAME_AS(cudaStreamIsCapturing, cudaStreamGetCaptureInfo);
SAME_AS(succeed, cudaSetDevice);
SAME_AS(succeed, cudaDeviceSynchronize);
SAME_AS(succeed, cudaStreamSynchronize);
SAME_AS(succeed, __cudaPushCallConfiguration);
SAME_AS(succeed, __cudaPopCallConfiguration);
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
