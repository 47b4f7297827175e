#include "core/guest/heap/witness.h"

#include "core/guest/heap/heap.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>

// Null in a process without Python.
extern "C" [[gnu::weak]] int Py_IsInitialized();

namespace sleuth::heap {
namespace {

int firstPythonSignal = 0;
/// A library's worker thread has no line of its own, and works for whichever thread ran a line last.
std::atomic<std::uint64_t> latestSite{0};
thread_local std::uint64_t threadSite = 0;
thread_local int standIns = 0;

struct Module {
    std::uintptr_t address = 0;
    const char* name = nullptr;
    std::uintptr_t bias = 0;
    std::uintptr_t codeBegin = 0;
    std::uintptr_t codeEnd = 0;
};

/// With address 0, the executable.
Module moduleAt(std::uintptr_t address) {
    Module found{address};
    dl_iterate_phdr(
        [](dl_phdr_info* candidate, std::size_t, void* context) {
            Module& module = *static_cast<Module*>(context);
            for (const auto& segment : std::span(candidate->dlpi_phdr, candidate->dlpi_phnum)) {
                const std::uintptr_t begin = candidate->dlpi_addr + segment.p_vaddr;
                const bool isCode = segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0;
                if (isCode && (module.address == 0 || module.address - begin < segment.p_memsz)) {
                    module = {module.address, candidate->dlpi_name, candidate->dlpi_addr, begin,
                              begin + segment.p_memsz};
                    return 1;
                }
            }
            return 0;
        },
        &found);
    return found;
}

/// `visit` gets an address inside each frame's current instruction, and returns whether to go on.
template <typename Visitor>
void walkStack(Visitor visit) {
    _Unwind_Backtrace(
        [](_Unwind_Context* context, void* visitor) {
            int interrupted = 0;
            const std::uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
            const bool goOn =
                address != 0 && (*static_cast<Visitor*>(visitor))(interrupted != 0 ? address : address - 1);
            return goOn ? _URC_NO_REASON : _URC_END_OF_STACK;
        },
        &visit);
}

std::size_t fenceBytes(const Block& block) {
    return roundUp(block.redZone() + 1, pageBytes());
}

/// Beyond any red zone, and so in the moat.
bool isFarFrom(const Block& block, std::int64_t offset) {
    return offset < -static_cast<std::int64_t>(fenceBytes(block)) ||
           offset >= static_cast<std::int64_t>(block.size + block.redZone() + pageBytes());
}

/// For the signal handlers.
Plan* watchedPlan = nullptr;
std::span<std::byte> fence;
int crashSignal = 0;

void onCrash(int number) {
    if (std::int32_t unclaimed = 0;
        std::atomic_ref(watchedPlan->crashedProcess).compare_exchange_strong(unclaimed, getpid())) {
        // Python's stack first, since unwinding a damaged native one may crash again.
        if (crashSignal != 0)
            raise(crashSignal);
        pause(); // The unwinder may allocate.
        recordStack(*watchedPlan, Moment::Crashed);
    }
    raise(number);
}

void onFault(int, siginfo_t* fault, void*) {
    if (isBehindFence(fault->si_addr))
        recordStack(*watchedPlan, Moment::Touched);
    _exit(1);
}

} // namespace

void followPython(int firstSignal) {
    firstPythonSignal = firstSignal;
}

void enterSite(std::uint64_t site) {
    threadSite = site;
    latestSite.store(site, std::memory_order_relaxed);
}

std::uint64_t currentSite() {
    if (firstPythonSignal != 0)
        return threadSite != 0 ? threadSite : latestSite.load(std::memory_order_relaxed);
    // The agent is about to join this Python. Each stack of its start-up would be a site, and fill the table of them.
    if (Py_IsInitialized != nullptr && std::getenv("TENSORSLEUTH_WORKER") != nullptr)
        return 0;
    thread_local Module executable;
    if (!executable.name)
        executable = moduleAt(0);
    std::uint64_t site = 0;
    int depth = 0;
    walkStack([&](std::uintptr_t address) {
        if (address >= executable.codeBegin && address < executable.codeEnd)
            site = scramble(site + address - executable.bias);
        return ++depth < 96;
    });
    return site >> 1;
}

Interval codeAround(std::uintptr_t address) {
    const Module module = moduleAt(address);
    return {module.codeBegin, module.codeEnd};
}

std::uint32_t noteSelected(Plan& plan, const Block& block) {
    plan.selectedBlocks.add(block.seen());
    for (std::size_t probe = 0; probe < plan.sites.size(); ++probe) {
        const auto place = static_cast<std::uint32_t>((scramble(block.site) + probe) % plan.sites.size());
        std::uint64_t held = 0;
        if (std::atomic_ref(plan.sites[place]).compare_exchange_strong(held, block.site + 1) || held == block.site + 1)
            return place;
    }
    return 0;
}

void enterStandIn() {
    ++standIns;
}

void leaveStandIn() {
    --standIns;
}

void recordStack(Plan& plan, Moment moment) {
    auto& stack = plan.stacks[static_cast<std::size_t>(moment)];
    // The first frame, which is ours and stays empty, claims the log against other threads and processes.
    if (std::uint32_t unclaimed = 0; !std::atomic_ref(stack.count).compare_exchange_strong(unclaimed, 1))
        return;
    int standInsLeft = standIns;
    bool cameThroughPython = false;
    const Interval python = standIns > 0 ? codeAround(reinterpret_cast<std::uintptr_t>(&Py_IsInitialized)) : Interval{};
    walkStack([&](std::uintptr_t address) {
        const Module module = moduleAt(address);
        if (standInsLeft > 0) {
            cameThroughPython |= python.contains(address);
            if (cameThroughPython && module.name && std::strstr(module.name, "libtorch_cpu")) {
                cameThroughPython = false;
                --standInsLeft;
            }
            if (standInsLeft > 0)
                return true;
        }
        NativeFrame& frame = stack.slots[stack.count++];
        frame.address = address - module.bias;
        if (module.name && *module.name)
            std::strncpy(frame.module.data(), module.name, frame.module.size() - 1);
        else if (module.name && readlink("/proc/self/exe", frame.module.data(), frame.module.size() - 1) < 0)
            frame.module[0] = 0;
        return stack.count < stack.slots.size();
    });
    if (firstPythonSignal != 0 && moment != Moment::Crashed)
        raise(firstPythonSignal + static_cast<int>(moment));
}

void witnessCrash(Plan& plan, int pythonSignal) {
    watchedPlan = &plan;
    crashSignal = pythonSignal;
    struct sigaction action {};
    action.sa_handler = onCrash;
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
        if (struct sigaction present{}; sigaction(number, nullptr, &present) == 0 && present.sa_handler == SIG_DFL)
            sigaction(number, &action, nullptr);
}

std::size_t leadAtFence(const Selection& selection, const Block& block) {
    // A fence before the block ends at its start, and one after it begins at the byte in question.
    const bool isAfter = selection.fenceOffset >= 0 && !isFarFrom(block, selection.fenceOffset);
    const std::size_t edge = isAfter ? static_cast<std::size_t>(selection.fenceOffset) : 0;
    return roundUp(block.redZone() + edge, pageBytes()) - edge;
}

bool placeAtFence(Block& block, std::size_t lead) {
    const std::size_t margin = 3 * fenceBytes(block);
    void* mapping =
        mmap(nullptr, lead + block.size + 2 * margin, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return false;
    block.data = static_cast<std::byte*>(mapping) + margin + lead;
    return true;
}

void raiseFence(Plan& plan, const Block& block) {
    const Selection& selection = plan.orders.selection;
    std::byte* start = block.data + selection.fenceOffset;
    if (isFarFrom(block, selection.fenceOffset)) {
        if (!block.moated)
            return;
        start -= reinterpret_cast<std::uintptr_t>(start) % pageBytes();
    } else if (selection.fenceOffset < 0) {
        start = block.data - fenceBytes(block);
    }
    watchedPlan = &plan;
    fence = {start, fenceBytes(block)};
    struct sigaction action {};
    action.sa_sigaction = onFault;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGSEGV, &action, nullptr);
    mprotect(fence.data(), fence.size(), selection.fence == Selection::Fence::Writes ? PROT_READ : PROT_NONE);
}

bool isBehindFence(const void* address) {
    return address >= fence.data() && address < fence.data() + fence.size();
}

} // namespace sleuth::heap
