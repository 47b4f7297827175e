#include "core/guest/probe/canaries.h"

#include "core/guest/export.h"
#include "core/guest/heap/plan.h"
#include "core/guest/probe/events.h"
#include "core/guest/probe/setting.h"
#include "core/guest/probe/symbols.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace sleuth::probe {
namespace {

constexpr std::size_t canaryBytes = 24;
/// Blocks that lie closer than this have no red zones, as in an arena cut from one poisoned block.
constexpr std::intptr_t leastDistance = 512;

/// The layout of c10::DataPtr. Its destructor makes it a result that is returned through memory, as that is.
struct TorchBlock {
    void* data;
    void (*release)(void*);
    void* context;
    std::int64_t device;

    ~TorchBlock() {
        if (context)
            release(context);
    }
};

/// The first virtual functions of c10::Allocator.
struct TorchAllocator {
    struct Functions {
        void* destructors[2];
        TorchBlock (*allocate)(TorchAllocator*, std::size_t);
    };
    const Functions* functions;
};

struct PlainBlock {
    void* data;
    void (*release)(void*);

    ~PlainBlock() { release(data); }
};

bool started = false;
TorchAllocator* torchAllocatorOfProgram = nullptr;

/// Every pinned run allocates alike, whether or not its fill makes a canary.
template <typename Allocate>
void sendCanary(const char* allocator, const Allocate& allocate) {
    if (!setting().pinned || !inRunProcess() || std::getenv(heap::offVariable))
        return;
    // The canary follows a freed block of its size, which a cache would hand back.
    if (const auto used = allocate(); used.data)
        std::memset(used.data, 1, canaryBytes);
    const auto canary = allocate();
    const auto neighbour = allocate();
    if (setting().canary < 0)
        return;
    const auto* bytes = static_cast<const unsigned char*>(canary.data);
    const auto distance = reinterpret_cast<std::intptr_t>(neighbour.data) - reinterpret_cast<std::intptr_t>(bytes);
    const bool showsFill = bytes && std::abs(distance) >= leastDistance &&
                           std::all_of(bytes, bytes + canaryBytes, [](int byte) { return byte == setting().canary; });
    events::canary(allocator, showsFill);
}

void tryFunctions(const char* allocator, const char* allocateName, const char* releaseName) {
    const auto allocate = loaded<void*(std::size_t)>(allocateName);
    const auto release = loaded<void(void*)>(releaseName);
    if (allocate && release)
        sendCanary(allocator, [&] { return PlainBlock{allocate(canaryBytes), release}; });
}

void tryTorchAllocatorOfProgram() {
    if (TorchAllocator* allocator = torchAllocatorOfProgram)
        sendCanary("the allocator given to libtorch",
                   [&] { return allocator->functions->allocate(allocator, canaryBytes); });
}

} // namespace

void sendCanaries() {
    started = true;
    tryFunctions("malloc", "malloc", "free");
    tryFunctions("operator new", "_Znwm", "_ZdlPv");
    tryFunctions("operator new[]", "_Znam", "_ZdaPv");
    tryFunctions("libtorch", "_ZN3c109alloc_cpuEm", "_ZN3c108free_cpuEPv");
    tryTorchAllocatorOfProgram();
}

/// c10::SetCPUAllocator(c10::Allocator*, uint8_t)
SLEUTH_EXPORT void _ZN3c1015SetCPUAllocatorEPNS_9AllocatorEh(TorchAllocator* allocator, std::uint8_t priority) {
    using Function = void(TorchAllocator*, std::uint8_t);
    reinterpret_cast<Function*>(hiddenFrom(__builtin_return_address(0), __func__))(allocator, priority);
    torchAllocatorOfProgram = allocator;
    if (started)
        tryTorchAllocatorOfProgram();
}

} // namespace sleuth::probe
