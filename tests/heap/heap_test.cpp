#include "core/guest/heap/plan.h"

#include <gtest/gtest.h>
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <random>
#include <thread>

extern "C" int tensorsleuth_heap_start(const char* runFolder);

using sleuth::heap::Fill;

namespace {

constexpr Fill fresh = Fill::Nan;
constexpr Fill redZone = Fill::Large;
constexpr Fill freed = Fill::LargeNegative;

bool holds(const void* memory, std::ptrdiff_t offset, std::ptrdiff_t count, Fill fill) {
    const auto* first = static_cast<const unsigned char*>(memory) + offset;
    return std::all_of(first, first + count, [&](unsigned char byte) { return byte == static_cast<int>(fill); });
}

class Heap : public testing::Test {
protected:
    static void SetUpTestSuite() {
        early = std::malloc(40);
        std::memset(early, 0, 40);
        std::string folder = std::filesystem::temp_directory_path() / "heap-test-XXXXXX";
        ASSERT_NE(mkdtemp(folder.data()), nullptr);
        const sleuth::heap::Plan plan{.orders = {.fills = {fresh, redZone, freed}}};
        std::ofstream(folder + "/" + sleuth::heap::planFileName)
            .write(reinterpret_cast<const char*>(&plan), sizeof plan);
        ASSERT_EQ(tensorsleuth_heap_start(folder.c_str()), 0);
        std::filesystem::remove_all(folder);
    }

    static inline void* early = nullptr;
};

TEST_F(Heap, EveryEntryPointFillsTheBlockAndBothRedZones) {
    constexpr std::size_t size = 4096;
    const std::map<std::string, std::pair<std::size_t, std::function<void*()>>> entryPoints{
        {"malloc", {64, [] { return std::malloc(size); }}},
        {"realloc", {64, [] { return std::realloc(nullptr, size); }}},
        {"reallocarray", {64, [] { return reallocarray(nullptr, size / 8, 8); }}},
        {"memalign", {256, [] { return memalign(256, size); }}},
        {"aligned_alloc", {1024, [] { return std::aligned_alloc(1024, size); }}},
        {"valloc", {4096, [] { return valloc(size); }}},
        {"pvalloc", {4096, [] { return pvalloc(size); }}},
        {"new", {64, [] { return operator new(size); }}},
        {"aligned new", {512, [] { return operator new (size, std::align_val_t{512}); }}},
        {"posix_memalign",
         {1 << 21,
          [] {
              void* block = nullptr;
              return posix_memalign(&block, 1 << 21, size) == 0 ? block : nullptr;
          }}},
    };
    for (const auto& [name, entry] : entryPoints) {
        SCOPED_TRACE(name);
        void* block = entry.second();
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(block) % entry.first, 0U);
        EXPECT_EQ(malloc_usable_size(block), size);
        EXPECT_TRUE(holds(block, 0, size, fresh));
        EXPECT_TRUE(holds(block, -512, 512, redZone));
        EXPECT_TRUE(holds(block, size, 512, redZone));
        std::free(block);
        EXPECT_TRUE(holds(block, 0, size, freed));
    }
}

TEST_F(Heap, CallocStaysZero) {
    for (const std::ptrdiff_t size : {3, 40 << 20}) {
        void* block = std::calloc(static_cast<std::size_t>(size), 1);
        EXPECT_TRUE(holds(block, 0, size, Fill::Zero));
        EXPECT_TRUE(holds(block, size, 512, redZone));
        std::free(block);
    }
}

TEST_F(Heap, ReallocKeepsTheContentsAndFillsTheRestEvenOfABlockFromBeforeTheStart) {
    void* grown = std::realloc(early, 200);
    EXPECT_TRUE(holds(grown, 0, 40, Fill::Zero));
    EXPECT_TRUE(holds(grown, 64, 136, fresh));
    void* shrunk = std::realloc(grown, 10);
    EXPECT_TRUE(holds(shrunk, 0, 10, Fill::Zero));
    EXPECT_TRUE(holds(shrunk, 10, 512, redZone));
    EXPECT_TRUE(holds(grown, 0, 200, freed));
}

TEST_F(Heap, ImpossibleRequestsFail) {
    void* block = nullptr;
    EXPECT_EQ(std::malloc(SIZE_MAX - 100), nullptr);
    EXPECT_EQ(std::calloc(SIZE_MAX / 2, 4), nullptr);
    EXPECT_EQ(pvalloc(SIZE_MAX), nullptr);
    EXPECT_EQ(posix_memalign(&block, 24, 8), EINVAL);
}

TEST_F(Heap, AFreedTensorOutlastsAStreamOfSmallBlocks) {
    void* tensor = memalign(64, 100);
    std::free(tensor);
    for (int turn = 0; turn < 50'000; ++turn)
        std::free(std::malloc(100));
    EXPECT_TRUE(holds(tensor, 0, 100, freed));
}

TEST_F(Heap, TheQuarantineIsBounded) {
    for (int turn = 0; turn < 400; ++turn)
        std::free(std::malloc(1 << 20));
    EXPECT_LT(mallinfo2().uordblks, 128U << 20);
}

TEST_F(Heap, ASecondFreeAborts) {
    void* block = std::malloc(8);
    std::free(block);
    EXPECT_DEATH(std::free(block), "freed a block twice");
}

TEST_F(Heap, ThreadsAllocateWhileAnotherForks) {
    std::atomic<int> damaged = 0;
    std::vector<std::jthread> threads;
    for (unsigned seed = 0; seed < 3; ++seed) {
        threads.emplace_back([seed, &damaged](const std::stop_token& stop) {
            std::mt19937 random(seed);
            std::vector<std::pair<void*, std::ptrdiff_t>> held(500);
            while (!stop.stop_requested()) {
                auto& [block, size] = held[random() % held.size()];
                damaged += !holds(block, 0, size, Fill::Zero);
                std::free(block);
                size = static_cast<std::ptrdiff_t>(random() % 300);
                block = std::malloc(static_cast<std::size_t>(size));
                damaged += !holds(block, 0, size, fresh);
                std::memset(block, 0, static_cast<std::size_t>(size));
            }
        });
    }
    for (int turn = 0; turn < 40; ++turn) {
        const pid_t child = fork();
        if (child == 0) {
            alarm(60);
            _exit(holds(std::malloc(16), 0, 16, fresh) ? 0 : 1);
        }
        int status = -1;
        waitpid(child, &status, 0);
        ASSERT_EQ(status, 0);
    }
    threads.clear();
    EXPECT_EQ(damaged, 0);
}

} // namespace
