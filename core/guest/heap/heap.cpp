#include "core/guest/heap/heap.h"

#include "core/guest/heap/faults.h"
#include "core/guest/heap/fill.h"
#include "core/guest/heap/glibc.h"
#include "core/guest/heap/placement.h"
#include "core/guest/heap/quarantine.h"
#include "core/guest/heap/registry.h"
#include "core/guest/heap/reuse.h"
#include "core/guest/heap/selection.h"
#include "core/guest/heap/witness.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <gnu/lib-names.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace sleuth::heap {
namespace {

constexpr std::size_t kibibyte = 1024;
constexpr std::size_t mebibyte = kibibyte * kibibyte;

/// NumPy and MKL sum in another order at another alignment, so every block gets the widest vector's.
constexpr std::size_t leastAlignment = 64;
/// glibc maps blocks of this size anew, and clears them for free.
constexpr std::size_t mappedBytes = 32 * mebibyte;

std::atomic<Plan*> plan{nullptr};
thread_local int pauses = 0;

// Apart, so that a stream of short strings does not push out a tensor, nor one large tensor everything else.
Quarantine<32 * kibibyte, 8 * mebibyte> freedPlain;
Quarantine<16 * kibibyte, 16 * mebibyte> freedSmallTensors;
Quarantine<kibibyte, 48 * mebibyte> freedLarge;
/// See `rationQuarantine`. It fits the CPU's cache, so its blocks are cheap to check and to use again.
Quarantine<128, mebibyte> freedPastRation;
/// For other blocks, and for tensors.
std::array<std::atomic<std::int64_t>, 2> rationLeft{INT64_MAX, INT64_MAX};
constexpr std::size_t largeBytes = 256 * kibibyte;
/// The blocks since the orders were changed that have poison to check.
Log<void*, 64 * kibibyte> poisonedSinceChange;
ReusableBlocks reusable;

/// Handlers registered first run last before a fork. Ours must, because other libraries' handlers allocate.
void guardForksOnce() {
    static std::atomic<bool> guarded{false};
    if (guarded.load(std::memory_order_relaxed) || guarded.exchange(true))
        return;
    const auto inChild = [] {
        adoptFaults();
        pthread_mutex_unlock(&heapMutex);
    };
    pthread_atfork([] { pthread_mutex_lock(&heapMutex); }, [] { pthread_mutex_unlock(&heapMutex); }, inChild);
}

void* allocateFromGlibc(const Request& request) {
    if (request.alignment != 0)
        return __libc_memalign(request.alignment, request.size);
    return request.zeroed ? __libc_calloc(1, request.size) : __libc_malloc(request.size);
}

[[noreturn]] void abortOnSecondFree() {
    constexpr char message[] = "tensorsleuth: the program freed a block twice\n";
    [[maybe_unused]] const auto written = write(STDERR_FILENO, message, sizeof message - 1);
    std::abort();
}

/// A copy of the record, with null data if the block is glibc's own.
Block lookUp(void* data) {
    if (!data || !plan.load(std::memory_order_acquire))
        return {};
    const Lock lock;
    const Block* block = blocks.find(data);
    return block ? *block : Block{};
}

/// Ends a block's quarantine. The caller locks.
void evict(void* data) {
    Block* block = blocks.find(data);
    checkFills(*plan.load(), *block);
    giveBack(*block);
    blocks.erase(block);
}

template <typename AnyQuarantine>
void admit(AnyQuarantine& quarantine, const Block& block) {
    const Lock lock;
    // Marked only now that it holds the freed fill, which another thread may be about to check.
    Block* record = blocks.find(block.data);
    if (!record || std::exchange(record->freed, true))
        abortOnSecondFree();
    quarantine.push(block.data, block.footprint());
    while (void* data = quarantine.popExcess())
        evict(data);
}

bool joinsInReuse(const Orders& orders, const Block& block) {
    return orders.reusesBlocks && block.holdsTensor && block.site != 0;
}

void logUse(Plan& current, const Block& block, std::uint64_t site, bool freed) {
    current.blockUses.add({site, reinterpret_cast<std::uintptr_t>(block.data), block.size, block.redZone(), freed});
}

bool takeReusable(Plan& current, Block& block, const Request& request) {
    if (!joinsInReuse(current.orders, block) || request.alignment > leastAlignment)
        return false;
    const Lock lock;
    block.data = static_cast<std::byte*>(reusable.pop(block.size));
    if (!block.data)
        return false;
    blocks.find(block.data)->freed = false;
    if (request.zeroed)
        std::memset(block.data, 0, block.size);
    logUse(current, block, block.site, false);
    return true;
}

bool keepForReuse(Plan& current, const Block& block) {
    if (!joinsInReuse(current.orders, block))
        return false;
    pause();
    logUse(current, block, currentSite(), true);
    resume();
    const Lock lock;
    return blocks.find(block.data)->freed = reusable.push(block.data, block.size);
}

} // namespace

int start(const char* runFolder) {
    guardForksOnce();
    if (std::getenv(offVariable))
        return 0;
    char path[PATH_MAX];
    std::snprintf(path, sizeof path, "%s/%s", runFolder, planFileName);
    const int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return errno;
    void* mapped = mmap(nullptr, sizeof(Plan), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    const int error = errno;
    close(file);
    if (mapped == MAP_FAILED)
        return error;
    // Page faults cost more than fills do, so glibc keeps what it has.
    mallopt(M_MMAP_THRESHOLD, mappedBytes);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    plan.store(static_cast<Plan*>(mapped), std::memory_order_release);
    return 0;
}

void pause() {
    ++pauses;
}

void resume() {
    --pauses;
}

bool isPaused() {
    return pauses > 0;
}

void* allocate(const Request& request) {
    Plan* current = plan.load(std::memory_order_acquire);
    if (!current || pauses > 0) {
        guardForksOnce();
        return allocateFromGlibc(request);
    }
    const std::size_t alignment = std::max(request.alignment, leastAlignment);
    if (request.size > PTRDIFF_MAX / 2 || alignment > INT32_MAX) {
        errno = ENOMEM;
        return nullptr;
    }

    Block block{.size = request.size, .holdsTensor = request.holdsTensor};
    const Orders& orders = current->orders;
    identify(orders, block);
    if (takeReusable(*current, block, request))
        return block.data;
    const bool zeroed = request.zeroed || freshFillOf(orders, block) == Fill::Zero;
    // Otherwise zeros are written as poison is, so that a script which prints its memory use sees no difference.
    const bool comesCleared = zeroed && request.size >= (request.zeroed ? mappedBytes : largestFilledBytes);
    if (!place(*current, block, alignment, comesCleared))
        return nullptr;

    fillRedZones(*current, block, block.site);
    const std::uint32_t tag = enrol(*current, block);
    if (!zeroed)
        fillNewBlock(*current, block, tag);
    else if (!comesCleared)
        std::memset(block.data, 0, block.size);
    if (joinsInReuse(orders, block))
        logUse(*current, block, block.site, false);
    witness(*current, block.selected, Moment::Allocated);
    if (block.fenced)
        raiseFence(*current, block);

    const Lock lock;
    if (block.selected)
        lastSelected = {block.data, block.size};
    if (orders.keysCountBlocks && block.redZoneFill != Fill::Zero)
        poisonedSinceChange.add(block.data);
    if (blocks.insert(block))
        return block.data;
    if (!block.fenced)
        giveBack(block);
    errno = ENOMEM;
    return nullptr;
}

void* reallocate(void* data, const Request& request) {
    if (!data)
        return allocate(request);
    if (request.size == 0) {
        release(data);
        return nullptr;
    }
    const Block old = lookUp(data);
    if (old.freed)
        abortOnSecondFree();
    if (!old.data && (!plan.load() || pauses > 0))
        return __libc_realloc(data, request.size);
    // It always moves, so that a pointer kept across the call is a stale one in every run.
    const std::size_t oldSize = old.data ? old.size : usableSize(data);
    void* moved = allocate(request);
    if (moved) {
        std::memcpy(moved, data, std::min(oldSize, request.size));
        release(data);
    }
    return moved;
}

void release(void* data) {
    const Block block = lookUp(data);
    if (!block.data)
        return __libc_free(data);
    if (block.freed)
        abortOnSecondFree();
    if (block.fenced)
        return;

    const int savedError = errno;
    Plan& current = *plan.load();
    witness(current, block.selected, Moment::Freed);
    if (keepForReuse(current, block))
        return;
    fillFreedBlock(current, block);
    if (block.size >= largeBytes)
        admit(freedLarge, block);
    else if (rationLeft[block.holdsTensor].fetch_sub(1, std::memory_order_relaxed) <= 0)
        admit(freedPastRation, block);
    else if (block.holdsTensor)
        admit(freedSmallTensors, block);
    else
        admit(freedPlain, block);
    errno = savedError;
}

void rationQuarantine(std::int64_t blocks) {
    for (auto& left : rationLeft)
        left = blocks;
}

void checkAllBlocks() {
    Plan* current = plan.load();
    if (!current || current->orders.fills == Fills{})
        return;
    const Lock lock;
    for (const Block& block : blocks.slots())
        if (block.data)
            checkFills(*current, block);
}

std::uint32_t changeOrders(const Orders& orders) {
    Plan& current = *plan.load();
    const Lock lock;
    const auto evictAll = [](auto& quarantine) {
        while (void* data = quarantine.popOldest())
            evict(data);
    };
    evictAll(freedPlain);
    evictAll(freedSmallTensors);
    evictAll(freedLarge);
    evictAll(freedPastRation);
    for (void* data : poisonedSinceChange.entries())
        if (Block* survivor = blocks.find(data); survivor && !survivor->freed) {
            checkFills(current, *survivor);
            survivor->redZoneFill = Fill::Zero; // Else a later call would be blamed for it.
        }
    poisonedSinceChange.count = 0;
    current.orders = orders;
    restartKeys();
    if (orders.selection.recordsStacks) {
        lastSelected = {};
        for (auto& stack : current.stacks)
            stack.count = 0;
    }
    return std::exchange(current.strayWrites.count, 0);
}

Plan* startedPlan() {
    return plan.load();
}

void refillRedZonesFor(std::uint64_t site) {
    const Plan* current = plan.load();
    if (!current || current->orders.selection.redZoneSite == 0)
        return;
    const Lock lock;
    if (Block* block = blocks.find(lastSelected.data())) {
        fillRedZones(*current, *block, site);
        refillMoatOf(*block);
    }
}

std::uint64_t keyOfSelectedBlock(void* data) {
    const Block block = lookUp(data);
    return block.selected && !block.freed ? block.key : 0;
}

bool isOurs(void* data) {
    return lookUp(data).data != nullptr;
}

std::size_t usableSize(void* data) {
    if (!data)
        return 0;
    if (const Block block = lookUp(data); block.data)
        return block.size;
    using Function = std::size_t(void*);
    static std::atomic<Function*> fromGlibc{nullptr};
    if (!fromGlibc) {
        pause();
        fromGlibc = reinterpret_cast<Function*>(dlsym(dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD), "malloc_usable_size"));
        resume();
    }
    return fromGlibc.load()(data);
}

} // namespace sleuth::heap
