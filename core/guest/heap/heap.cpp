#include "core/guest/heap/heap.h"

#include "core/guest/heap/block_table.h"
#include "core/guest/heap/far_pages.h"
#include "core/guest/heap/faults.h"
#include "core/guest/heap/fill.h"
#include "core/guest/heap/moats.h"
#include "core/guest/heap/quarantine.h"
#include "core/guest/heap/reuse.h"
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

// glibc's allocator under the names that it keeps for wrappers. Unlike dlsym, they need no memory to look up.
extern "C" {
void* __libc_malloc(std::size_t);
void* __libc_calloc(std::size_t, std::size_t);
void* __libc_realloc(void*, std::size_t);
void* __libc_memalign(std::size_t, std::size_t);
void __libc_free(void*);
}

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

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
BlockTable blocks;
constinit Moats moats;
constinit FarPages farPages;
// Apart, so that a stream of short strings does not push out a tensor, nor one large tensor everything else.
Quarantine<32 * kibibyte, 8 * mebibyte> freedPlain;
Quarantine<16 * kibibyte, 16 * mebibyte> freedSmallTensors;
Quarantine<kibibyte, 48 * mebibyte> freedLarge;
/// See `rationQuarantine`. It fits the CPU's cache, so its blocks are cheap to check and to use again.
Quarantine<128, mebibyte> freedPastRation;
/// For other blocks, and for tensors.
std::array<std::atomic<std::int64_t>, 2> rationLeft{INT64_MAX, INT64_MAX};
constexpr std::size_t largeBytes = 256 * kibibyte;
/// How many blocks of each site and size there have been. Those that collide share a count.
std::array<std::array<std::atomic<std::uint32_t>, 64 * kibibyte>, 2> countsBySize;
/// See `Orders::keysCountBlocks`.
std::array<std::atomic<std::uint64_t>, 2> countsSinceChange;
/// Those blocks, where they have poison to check.
Log<void*, 64 * kibibyte> poisonedSinceChange;
std::span<const std::byte> lastSelected;
ReusableBlocks reusable;

/// A fault inside the allocator must not wait for the allocator.
thread_local volatile bool holdsLock = false;

struct Lock {
    Lock() {
        pthread_mutex_lock(&mutex);
        holdsLock = true;
    }
    ~Lock() {
        holdsLock = false;
        pthread_mutex_unlock(&mutex);
    }
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
};

/// Handlers registered first run last before a fork. Ours must, because other libraries' handlers allocate.
void guardForksOnce() {
    static std::atomic<bool> guarded{false};
    if (guarded.load(std::memory_order_relaxed) || guarded.exchange(true))
        return;
    const auto inChild = [] {
        adoptFaults();
        pthread_mutex_unlock(&mutex);
    };
    pthread_atfork([] { pthread_mutex_lock(&mutex); }, [] { pthread_mutex_unlock(&mutex); }, inChild);
}

void* allocateFromGlibc(const Request& request) {
    if (request.alignment != 0)
        return __libc_memalign(request.alignment, request.size);
    return request.zeroed ? __libc_calloc(1, request.size) : __libc_malloc(request.size);
}

std::uint64_t siteUnder(const Orders& orders) {
    if (!orders.selects)
        return 0;
    pause(); // The unwinder may allocate.
    const std::uint64_t site = currentSite();
    resume();
    return site;
}

/// Gives the block its site and key, and with them its place in or outside the selection.
void identify(const Orders& orders, Block& block) {
    block.site = siteUnder(orders);
    const auto nextOf = [&block](std::uint64_t kind) {
        auto& counts = countsBySize[block.holdsTensor];
        return scramble(kind + ++counts[kind % counts.size()]);
    };
    const std::uint64_t bySize = nextOf(scramble(block.size));
    const std::uint64_t bySite = orders.selects ? nextOf(scramble(scramble(~block.site) + block.size)) : bySize;
    block.seed = static_cast<std::uint32_t>(bySize);
    block.key = orders.keysCountBlocks ? countsSinceChange[block.holdsTensor]++ : bySite >> 1;
    block.key |= block.holdsTensor ? 0 : firstPlainKey;
    block.selected = orders.selection.sites.contains(block.site) && orders.selection.keys.contains(block.key);
}

bool placeInHeap(Block& block, std::size_t alignment, bool cleared) {
    const std::size_t total = alignment + block.size + 2 * std::size_t{block.redZone()};
    auto* base = static_cast<std::byte*>(cleared ? __libc_calloc(1, total) : __libc_malloc(total));
    if (!base)
        return false;
    const std::size_t misalignment = reinterpret_cast<std::uintptr_t>(base + block.redZone()) & (alignment - 1);
    block.lead = static_cast<std::uint32_t>(block.redZone() + alignment - misalignment);
    block.data = base + block.lead;
    return true;
}

bool serveFaultInMoat(void* address) {
    if (holdsLock || isBehindFence(address))
        return false;
    Plan& current = *plan.load();
    const std::uint64_t runningSite = siteUnder(current.orders);
    const Lock lock;
    const void* data = moats.blockNear(address);
    const Block* block = data ? blocks.find(data) : nullptr;
    return block && farPages.serve(current, *block, static_cast<std::byte*>(address), runningSite);
}

/// `lead` is a multiple of the alignment, unless the block is to lie against a fence.
bool placeInMoat(Plan& current, Block& block, std::size_t lead, bool cleared) {
    const int savedError = errno;
    const Lock lock;
    std::byte* island = moats.take(roundUp(lead + block.size + block.redZone(), pageBytes()), cleared, lead);
    errno = savedError;
    if (!island) {
        (moats.isAbandoned() ? current.moatLimits.unavailable : current.moatLimits.ranOut) = true;
        return false;
    }
    serveFaultsFirst(serveFaultInMoat);
    block.moated = true;
    block.lead = static_cast<std::uint32_t>(lead);
    block.data = island + lead;
    return true;
}

bool place(Plan& current, Block& block, std::size_t alignment, bool cleared) {
    const Orders& orders = current.orders;
    block.fenced = block.selected && orders.selection.fence != Selection::Fence::None;
    const std::size_t lead = block.fenced ? leadAtFence(orders.selection, block) : roundUp(block.redZone(), alignment);
    if (orders.digsMoats && block.holdsTensor && alignment <= pageBytes() && placeInMoat(current, block, lead, cleared))
        return true;
    return block.fenced ? placeAtFence(block, lead) : placeInHeap(block, alignment, cleared);
}

/// The caller locks.
void giveBack(const Block& block) {
    if (!block.moated)
        return __libc_free(block.data - block.lead);
    farPages.closeAllOf(block);
    moats.giveBack(block.data - block.lead);
}

void witness(Plan& current, bool selected, Moment moment) {
    if (!selected || !current.orders.selection.recordsStacks)
        return;
    pause();
    recordStack(current, moment);
    resume();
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

bool isSpared(const Selection& selection, const Block& block) {
    return std::ranges::count(std::span(selection.spared).first(selection.sparedCount), block.site) > 0;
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

std::uint64_t siteOfUse() {
    const Plan* current = plan.load();
    return current ? siteUnder(current->orders) : 0;
}

void witnessUse() {
    if (Plan* current = plan.load())
        witness(*current, current->orders.selects, Moment::Used);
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
    const bool zeroed =
        request.zeroed || !block.selected || orders.fills.fresh == Fill::Zero || isSpared(orders.selection, block);
    // Otherwise zeros are written as poison is, so that a script which prints its memory use sees no difference.
    const bool comesCleared = zeroed && request.size >= (request.zeroed ? mappedBytes : largestFilledBytes);
    if (!place(*current, block, alignment, comesCleared))
        return nullptr;

    fillRedZones(*current, block, block.site);
    const std::uint32_t tag = orders.selects && block.selected ? noteSelected(*current, block) : 0;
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

void abandonMoats() {
    const Lock lock;
    moats.abandon();
    farPages.forget();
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
    for (auto& count : countsSinceChange)
        count = 0;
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
        farPages.closeUnwrittenOf(*block);
    }
}

bool isInSelectedBlock(const void* address) {
    const Lock lock;
    return address >= lastSelected.data() && address < lastSelected.data() + lastSelected.size();
}

std::uint64_t keyOfSelectedBlock(void* data) {
    const Block block = lookUp(data);
    return block.selected && !block.freed ? block.key : 0;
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
