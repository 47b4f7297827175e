// Our allocator for CUDA, on a runtime whose memory the host cannot touch and whose kernels wait until they are asked
// for. So a direct access crashes the test, and a missing wait shows.

#include "core/guest/heap/plan.h"

#include <gmock/gmock.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <utility>
#include <vector>

extern "C" {
int tensorsleuth_heap_start(const char* runFolder);
void tensorsleuth_heap_check();
bool tensorsleuth_heap_owns(void* data);
bool tensorsleuth_cuda_start();
void* tensorsleuth_cuda_allocate(std::size_t size, int gpu, void* stream);
void tensorsleuth_cuda_release(void* data);
}

namespace {

struct MockGpus {
    struct Allocation {
        std::vector<unsigned char> bytes;
        int gpu;
    };

    std::map<const unsigned char*, Allocation> allocations;
    std::vector<std::function<void()>> pendingKernels;
    std::size_t freeBytes = SIZE_MAX;
    int current = 0;
    int lastError = 0;

    /// Where the bytes at that address of the device are kept.
    unsigned char* at(const void* address, std::size_t count) {
        const auto* first = static_cast<const unsigned char*>(address);
        auto& [base, allocation] = *std::prev(allocations.upper_bound(first));
        EXPECT_LE(static_cast<std::size_t>(first - base) + count, allocation.bytes.size());
        return allocation.bytes.data() + (first - base);
    }
} gpus;

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
int cudaMalloc(void** data, std::size_t bytes) {
    if (bytes > gpus.freeBytes)
        return gpus.lastError = 2;
    gpus.freeBytes -= bytes;
    *data = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    gpus.allocations[static_cast<unsigned char*>(*data)] = {std::vector<unsigned char>(bytes, 0x77), gpus.current};
    return 0;
}

int cudaFree(void* data) {
    const auto freed = gpus.allocations.extract(static_cast<unsigned char*>(data));
    EXPECT_EQ(freed.mapped().gpu, gpus.current);
    gpus.freeBytes += freed.mapped().bytes.size();
    return 0;
}

int cudaMemcpy(void* to, const void* from, std::size_t bytes, int direction) {
    std::memcpy(direction == 1 ? gpus.at(to, bytes) : to, direction == 2 ? gpus.at(from, bytes) : from, bytes);
    return 0;
}

int cudaMemset(void* data, int byte, std::size_t bytes) {
    gpus.pendingKernels.emplace_back([=] { std::memset(gpus.at(data, bytes), byte, bytes); });
    return 0;
}

int cudaGetDevice(int* device) {
    *device = gpus.current;
    return 0;
}

int cudaSetDevice(int device) {
    gpus.current = device;
    return 0;
}

int cudaDeviceSynchronize() {
    for (const auto& kernel : std::exchange(gpus.pendingKernels, {}))
        kernel();
    return 0;
}

int cudaGetLastError() {
    return std::exchange(gpus.lastError, 0);
}
}
// NOLINTEND(readability-identifier-naming)

namespace {

using sleuth::heap::Fill;
using sleuth::heap::Plan;
using testing::Each;
using testing::ElementsAre;

class CudaAllocator : public testing::Test {
protected:
    static void SetUpTestSuite() {
        std::string folder = std::filesystem::temp_directory_path() / "cuda-test-XXXXXX";
        ASSERT_NE(mkdtemp(folder.data()), nullptr);
        const std::string path = folder + "/" + sleuth::heap::planFileName;
        const Plan written{.orders = {.fills = {Fill::Nan, Fill::Large, Fill::Ones16}}};
        std::ofstream(path).write(reinterpret_cast<const char*>(&written), sizeof written);
        ASSERT_EQ(tensorsleuth_heap_start(folder.c_str()), 0);
        report_.open(path);
        std::filesystem::remove_all(folder);
        ASSERT_TRUE(tensorsleuth_cuda_start());
    }

    static unsigned char* allocate(std::size_t size, int gpu = 0) {
        return static_cast<unsigned char*>(tensorsleuth_cuda_allocate(size, gpu, nullptr));
    }

    static std::vector<unsigned char> bytesAt(const unsigned char* address, std::size_t count) {
        return {gpus.at(address, count), gpus.at(address, count) + count};
    }

    /// Each as its offset, and whether the block had been freed.
    static std::vector<std::pair<std::int64_t, bool>> strayWrites() {
        tensorsleuth_heap_check();
        Plan reported{};
        report_.seekg(0).read(reinterpret_cast<char*>(&reported), sizeof reported);
        std::vector<std::pair<std::int64_t, bool>> writes;
        for (const sleuth::heap::StrayWrite& write : reported.strayWrites.entries())
            writes.emplace_back(write.offset, write.afterFree);
        return writes;
    }

    static inline std::ifstream report_;
};

TEST_F(CudaAllocator, FillsTheBlockAndBothRedZonesBeforeItReturns) {
    unsigned char* block = allocate(1000);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(block) % 512, 0U);
    EXPECT_TRUE(tensorsleuth_heap_owns(block));
    EXPECT_THAT(bytesAt(block, 1000), Each(0xFF));
    EXPECT_THAT(bytesAt(block - 512, 512), Each(0x5A));
    EXPECT_THAT(bytesAt(block + 1000, 512), Each(0x5A));
    EXPECT_EQ(allocate(0), nullptr);
}

TEST_F(CudaAllocator, AKernelInFlightEndsBeforeItsBlockGetsTheFreedFill) {
    unsigned char* block = allocate(16);
    std::vector<unsigned char> seen;
    gpus.pendingKernels.emplace_back([&] { seen = bytesAt(block, 1); });
    tensorsleuth_cuda_release(block);
    EXPECT_THAT(seen, ElementsAre(0xFF));
    EXPECT_THAT(bytesAt(block + 12, 5), ElementsAre(1, 0, 1, 0, 0x5A));
}

TEST_F(CudaAllocator, ReportsWritesPastABlockAndIntoAFreedOne) {
    unsigned char* live = allocate(16);
    unsigned char* gone = allocate(16);
    tensorsleuth_cuda_release(gone);
    EXPECT_THAT(strayWrites(), ElementsAre());
    cudaMemset(live + 20, 0, 1);
    cudaMemset(gone + 3, 9, 1);
    EXPECT_THAT(strayWrites(), testing::UnorderedElementsAre(std::pair(20, false), std::pair(3, true)));
}

TEST_F(CudaAllocator, TheQuarantineGivesWayWhenMemoryIsShort) {
    unsigned char* first = allocate(100'000, 1);
    EXPECT_EQ(gpus.current, 0);
    tensorsleuth_cuda_release(first);
    gpus.freeBytes = 1000;
    EXPECT_NE(allocate(100'000), nullptr);
    EXPECT_FALSE(tensorsleuth_heap_owns(first));
    EXPECT_EQ(gpus.lastError, 0);
    EXPECT_EQ(allocate(10'000'000), nullptr);
    gpus.freeBytes = SIZE_MAX / 2;
}

TEST_F(CudaAllocator, LeavesTheRuntimeAloneInAForkedChild) {
    unsigned char* block = allocate(16);
    const pid_t child = fork();
    if (child == 0) {
        tensorsleuth_cuda_release(block);
        _exit(bytesAt(block, 1)[0] == 0xFF ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
}

} // namespace
