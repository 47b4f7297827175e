// Leads Python's clocks to the pinned one. The C function behind each built-in is replaced, so every name that was ever
// bound to it follows, and it stays a built-in for pickle and for torch.compile.

#include "core/guest/export.h"
#include "core/guest/factors/clock.h"
#include "core/guest/factors/python_api.h"
#include "core/guest/factors/uses.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

namespace sleuth::factors {
namespace {

using python::Object;
using Function = decltype(python::MethodDefinition::function);

/// These packages read the clock to time their waits, and so get the real one.
constexpr auto waiters = std::to_array<std::string_view>({"_pytest",
                                                          "_tensorsleuth",
                                                          "aiohttp",
                                                          "anyio",
                                                          "asyncio",
                                                          "concurrent",
                                                          "dask",
                                                          "distributed",
                                                          "filelock",
                                                          "grpc",
                                                          "httpcore",
                                                          "httpx",
                                                          "joblib",
                                                          "loky",
                                                          "multiprocess",
                                                          "multiprocessing",
                                                          "psutil",
                                                          "queue",
                                                          "ray",
                                                          "requests",
                                                          "sched",
                                                          "selectors",
                                                          "socket",
                                                          "socketserver",
                                                          "ssl",
                                                          "subprocess",
                                                          "threading",
                                                          "torch.distributed",
                                                          "torch.multiprocessing",
                                                          "torch.utils.data",
                                                          "torch.utils.file_baton",
                                                          "tornado",
                                                          "trio",
                                                          "urllib3",
                                                          "zmq"});

/// These time their own work, and no result follows from that.
constexpr auto compilers = std::to_array<std::string_view>({"torch._dynamo"});

struct Release {
    void operator()(Object* object) const { python::Py_DecRef(object); }
};
using Owned = std::unique_ptr<Object, Release>;

Owned attribute(Object* owner, const char* name) {
    Owned found(owner ? python::PyObject_GetAttrString(owner, name) : nullptr);
    if (!found)
        python::PyErr_Clear();
    return found;
}

std::string_view textOf(Object* string) {
    const char* text = string ? python::PyUnicode_AsUTF8(string) : nullptr;
    if (!text)
        python::PyErr_Clear();
    return text ? text : "";
}

std::string_view moduleOf(Object* frame) {
    const Owned globals = attribute(frame, "f_globals");
    return textOf(globals ? python::PyDict_GetItemString(globals.get(), "__name__") : nullptr);
}

bool isInAny(std::span<const std::string_view> packages, Object* frame) {
    const std::string_view name = moduleOf(frame);
    return std::ranges::any_of(packages, [&](std::string_view package) {
        return name.starts_with(package) && (name.size() == package.size() || name[package.size()] == '.');
    });
}

bool isInImportOfLibrary(Object* frame) {
    Owned caller;
    while (const Owned code = attribute(frame, "f_code")) {
        if (textOf(attribute(code.get(), "co_name").get()) == "<module>")
            if (textOf(attribute(code.get(), "co_filename").get()).find("-packages/") != std::string_view::npos &&
                moduleOf(frame) != "__main__")
                return true;
        if (moduleOf(frame) == "__main__")
            return false;
        caller = attribute(frame, "f_back");
        frame = caller.get();
    }
    return false;
}

/// Nothing if the real clock is due.
std::optional<ClockReader> currentReader() {
    Object* frame = python::PyEval_GetFrame();
    if (frame == nullptr || isInAny(waiters, frame))
        return std::nullopt;
    if (isPaused()) // A compiler reads the clock all the time, from a deep stack.
        return ClockReader{};
    if (isInAny(compilers, frame))
        return ClockReader{.isImporting = true};
    const auto line = static_cast<std::uint64_t>(python::PyLong_AsLong(attribute(frame, "f_lineno").get()));
    python::PyErr_Clear(); // An instruction may have no line.
    return ClockReader{std::hash<std::string_view>()(moduleOf(frame)) + line, isInImportOfLibrary(frame)};
}

constexpr std::size_t mostReaders = 32;
std::array<Function, mostReaders> realReaders{};
std::size_t readerCount = 0;
Function realSleep = nullptr;

bool isFloat(Object* object) {
    return textOf(attribute(attribute(object, "__class__").get(), "__name__").get()) == "float";
}

/// Python makes a float of the nanoseconds before it divides them, and so misses a date's tick by its last bit at
/// times. Equal durations would then differ by when they began.
Object* onItsTick(Object* time) {
    constexpr double rounder = 0x1p42; // Its last bit is half a tick. `std::round` would load libm into every program.
    if (time == nullptr || !isFloat(time))
        return time;
    const double seconds = python::PyFloat_AsDouble(time);
    const double exact = seconds + rounder - rounder;
    if (exact == seconds || std::abs(exact - seconds) > 5e-7)
        return time;
    python::Py_DecRef(time);
    return python::PyFloat_FromDouble(exact);
}

template <std::size_t Slot>
Object* readPinned(void* self, void* second, void* third, void* fourth) {
    std::optional<ScriptsReading> reading;
    if (const std::optional<ClockReader> reader = currentReader())
        reading.emplace(*reader);
    Object* time = realReaders[Slot](self, second, third, fourth);
    return reading ? onItsTick(time) : time;
}

constexpr auto pinnedReaders = []<std::size_t... Slots>(std::index_sequence<Slots...>) {
    return std::array<Function, mostReaders>{readPinned<Slots>...};
}
(std::make_index_sequence<mostReaders>());

Object* sleepPinned(void* self, void* seconds, void* third, void* fourth) {
    Object* result = realSleep(self, seconds, third, fourth);
    if (result == nullptr)
        return nullptr;
    if (const std::optional<ClockReader> reader = currentReader(); reader && !reader->isImporting)
        addSleep(static_cast<std::int64_t>(std::max(0.0, python::PyFloat_AsDouble(static_cast<Object*>(seconds))) *
                                           nanosecondsPerSecond));
    python::PyErr_Clear();
    return result;
}

struct BuiltIn {
    std::ptrdiff_t references;
    void* type;
    python::MethodDefinition* definition;
};

} // namespace

/// Takes a built-in function that reads a clock, or `time.sleep`.
SLEUTH_EXPORT void tensorsleuth_clock_pin_builtin(BuiltIn* builtIn) {
    Function& function = builtIn->definition->function;
    if (function == sleepPinned || std::ranges::count(pinnedReaders, function) > 0 || readerCount == mostReaders)
        return;
    if (std::string_view(builtIn->definition->name) == "sleep") {
        realSleep = std::exchange(function, sleepPinned);
        return;
    }
    realReaders[readerCount] = std::exchange(function, pinnedReaders[readerCount]);
    ++readerCount;
}

} // namespace sleuth::factors
