#include "core/guest/heap/cuda_allocator.h"

#include "core/guest/export.h"
#include "core/guest/heap/cuda_runtime.h"
#include "core/guest/heap/fill.h"
#include "core/guest/heap/heap.h"
#include "core/guest/heap/quarantine.h"
#include "core/guest/heap/registry.h"
#include "core/guest/heap/selection.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>

namespace sleuth::heap::cuda {
namespace {

/// torch's own allocator gives this much, and kernels are chosen by it.
constexpr std::size_t deviceAlignment = 512;

Runtime runtime;
/// The runtime does not work in the child of a fork.
std::atomic<pid_t> owningProcess{0};
pthread_mutex_t deviceMutex = PTHREAD_MUTEX_INITIALIZER;
constinit BlockTable deviceBlocks;
constinit Quarantine<4096, std::size_t{256} << 20> freedOnDevice;

bool isStarted() {
    const pid_t owner = owningProcess.load(std::memory_order_acquire);
    return owner != 0 && owner == getpid();
}

/// Guards the blocks, and keeps what the runtime allocates on the host out of the experiment.
struct DeviceLock {
    DeviceLock() {
        pause();
        pthread_mutex_lock(&deviceMutex);
    }
    ~DeviceLock() {
        pthread_mutex_unlock(&deviceMutex);
        resume();
    }
    DeviceLock(const DeviceLock&) = delete;
    DeviceLock& operator=(const DeviceLock&) = delete;
};

/// Makes the block's GPU the current one. Earlier kernels have ended when it begins, and our writes when it ends.
class OnGpuOf {
public:
    explicit OnGpuOf(const Block& block) : gpu_(block.gpu), previous_(block.gpu) {
        runtime.getDevice(&previous_);
        if (previous_ != gpu_)
            runtime.setDevice(gpu_);
        runtime.waitForDevice();
    }
    ~OnGpuOf() {
        runtime.waitForDevice();
        if (previous_ != gpu_)
            runtime.setDevice(previous_);
    }
    OnGpuOf(const OnGpuOf&) = delete;
    OnGpuOf& operator=(const OnGpuOf&) = delete;

private:
    int gpu_;
    int previous_;
};

/// A block's likeness in main memory, where fills are written and checked as for any block. Only the pages that are
/// used cost anything. The methods return whether they succeeded.
class Mirror {
public:
    explicit Mirror(const Block& onDevice)
        : block(onDevice), onDevice_(onDevice.data),
          mapping_(mmap(nullptr, block.footprint(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
                        -1, 0)) {
        block.data = mapping_ == MAP_FAILED ? nullptr : static_cast<std::byte*>(mapping_) + block.lead;
    }
    ~Mirror() {
        if (exists())
            munmap(mapping_, block.footprint());
    }
    Mirror(const Mirror&) = delete;
    Mirror& operator=(const Mirror&) = delete;

    [[nodiscard]] bool exists() const { return block.data != nullptr; }

    bool copyData(int direction) { return copy(0, std::min<std::size_t>(block.size, largestFilledBytes), direction); }

    bool copyRedZones(int direction) {
        return copy(-std::ptrdiff_t{block.redZone()}, block.redZone(), direction) &&
               copy(static_cast<std::ptrdiff_t>(block.size), block.redZone(), direction);
    }

    Block block;

private:
    bool copy(std::ptrdiff_t offset, std::size_t bytes, int direction) {
        std::byte* there = onDevice_ + offset;
        std::byte* here = block.data + offset;
        return (direction == Runtime::toDevice ? runtime.copy(there, here, bytes, direction)
                                               : runtime.copy(here, there, bytes, direction)) == 0;
    }

    std::byte* onDevice_;
    void* mapping_;
};

bool writeRedZones(const Plan& current, Block& block, std::uint64_t runningSite) {
    Mirror mirror(block);
    if (!mirror.exists())
        return false;
    fillRedZones(current, mirror.block, runningSite);
    block.redZoneFill = mirror.block.redZoneFill;
    return mirror.copyRedZones(Runtime::toDevice);
}

/// `write` gives a block in main memory that fill.
bool writeData(Plan& current, const Block& block, Fill fill, const auto& write) {
    if (isOneByte(fill))
        return runtime.set(block.data, static_cast<int>(fill), countFilledBytes(current, block, fill)) == 0;
    Mirror mirror(block);
    if (!mirror.exists())
        return false;
    write(mirror.block);
    return mirror.copyData(Runtime::toDevice);
}

void checkOnDevice(Plan& current, const Block& block) {
    if (!block.selected || current.orders.fills == Fills{})
        return;
    const OnGpuOf gpu(block);
    Mirror mirror(block);
    const bool hasFreedFill = block.freed && current.orders.fills.freed != Fill::Zero;
    if (mirror.exists() && mirror.copyRedZones(Runtime::toHost) && (!hasFreedFill || mirror.copyData(Runtime::toHost)))
        checkFills(current, mirror.block);
}

void evictFromDevice(Plan& current, void* data) {
    Block* block = deviceBlocks.find(data);
    checkOnDevice(current, *block);
    const OnGpuOf gpu(*block);
    runtime.release(block->data - block->lead);
    deviceBlocks.erase(block);
}

/// The quarantine gives way where memory is short.
bool placeOnDevice(Plan& current, Block& block) {
    block.lead = static_cast<std::uint32_t>(roundUp(block.redZone(), deviceAlignment));
    void* base = nullptr;
    while (runtime.allocate(&base, block.footprint()) != 0) {
        runtime.takeLastError(); // Else torch would take it for that of its next kernel.
        void* oldest = freedOnDevice.popOldest();
        if (!oldest)
            return false;
        evictFromDevice(current, oldest);
    }
    block.data = static_cast<std::byte*>(base) + block.lead;
    return true;
}

bool prepareOnDevice(Plan& current, Block& block) {
    const DeviceLock lock;
    const OnGpuOf gpu(block);
    if (!placeOnDevice(current, block))
        return false;
    const std::uint32_t tag = enrol(current, block);
    const auto writeFresh = [&](const Block& mirrored) { fillNewBlock(current, mirrored, tag); };
    if (writeRedZones(current, block, block.site) &&
        writeData(current, block, freshFillOf(current.orders, block), writeFresh) && deviceBlocks.insert(block))
        return true;
    runtime.release(block.data - block.lead);
    return false;
}

/// A copy of the record, with null data if there is none.
Block lookUpOnDevice(const void* data) {
    if (!data || !isStarted())
        return {};
    const DeviceLock lock;
    const Block* block = deviceBlocks.find(data);
    return block ? *block : Block{};
}

} // namespace

bool isOurs(void* data) {
    return lookUpOnDevice(data).data != nullptr;
}

std::uint64_t keyOfSelectedBlock(void* data) {
    const Block block = lookUpOnDevice(data);
    return block.selected && !block.freed ? block.key : 0;
}

void checkAllBlocks() {
    if (!isStarted())
        return;
    const DeviceLock lock;
    for (const Block& block : deviceBlocks.slots())
        if (block.data)
            checkOnDevice(*startedPlan(), block);
}

void refillRedZonesFor(std::uint64_t site) {
    const Plan* current = startedPlan();
    if (!current || current->orders.selection.redZoneSite == 0 || !isStarted())
        return;
    const void* selected = [] {
        const Lock lock;
        return lastSelected.data();
    }();
    const DeviceLock lock;
    if (Block* block = selected ? deviceBlocks.find(selected) : nullptr) {
        const OnGpuOf gpu(*block);
        writeRedZones(*current, *block, site);
    }
}

/// Call once torch is imported, which makes the runtime's symbols global.
SLEUTH_EXPORT bool tensorsleuth_cuda_start() {
    if (!startedPlan() || !runtime.load())
        return false;
    owningProcess.store(getpid(), std::memory_order_release);
    return true;
}

SLEUTH_EXPORT void* tensorsleuth_cuda_allocate(std::size_t size, int gpu, void* /*stream*/) {
    if (size == 0 || !isStarted())
        return nullptr;
    Plan& current = *startedPlan();
    Block block{.size = size, .gpu = static_cast<std::uint8_t>(gpu), .holdsTensor = true, .selected = false};
    if (!isPaused())
        identify(current.orders, block);
    if (size > PTRDIFF_MAX / 2 || !prepareOnDevice(current, block)) {
        // torch may not look at the result.
        std::fprintf(stderr, "tensorsleuth: --cuda-allocator could not get %zu bytes on GPU %d\n", size, gpu);
        return nullptr;
    }
    witness(current, block.selected, Moment::Allocated);
    if (block.selected) {
        const Lock lock;
        lastSelected = {block.data, block.size};
    }
    return block.data;
}

/// torch passes more arguments, which differ between its versions.
SLEUTH_EXPORT void tensorsleuth_cuda_release(void* data) {
    const Block block = lookUpOnDevice(data);
    if (!block.data || block.freed)
        return;
    Plan& current = *startedPlan();
    witness(current, block.selected, Moment::Freed);
    const DeviceLock lock;
    {
        const OnGpuOf gpu(block);
        const auto writeFreed = [&](const Block& mirrored) { fillFreedBlock(current, mirrored); };
        Block& record = *deviceBlocks.find(data);
        record.freed = true;
        // What was not filled must not be checked.
        record.selected &=
            writeData(current, block, block.selected ? current.orders.fills.freed : Fill::Zero, writeFreed);
    }
    freedOnDevice.push(data, block.footprint());
    while (void* oldest = freedOnDevice.popExcess())
        evictFromDevice(current, oldest);
}

/// For the canary. -1 if it cannot be read.
SLEUTH_EXPORT int tensorsleuth_cuda_byte_at(const void* address) {
    if (!isStarted())
        return -1;
    const DeviceLock lock;
    unsigned char byte = 0;
    return runtime.copy(&byte, address, 1, Runtime::toHost) == 0 ? byte : -1;
}

} // namespace sleuth::heap::cuda
