// The entry point behind <tensorsleuth/probe.h>.

#include "core/guest/probe/captures.h"

#include "core/guest/capture/store.h"
#include "core/guest/probe/event.h"
#include "core/guest/probe/include/tensorsleuth/probe.h"
#include "core/guest/probe/setting.h"
#include "core/guest/probe/symbols.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <optional>
#include <utility>

namespace sleuth::probe {
namespace {

using Array = tensorsleuth_array_v1;
using Value = tensorsleuth_value_v1;

using capture::limits;

constexpr std::int64_t mostAxes = 64;
constexpr std::int64_t largestCaptureBytes = limits.gibibytes << 30;
static_assert(limits.gibibytes == 4, "a message below names it");
constexpr std::size_t longestName = 400;

struct NameUses {
    std::uint64_t hash;
    int count;
};

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
std::array<NameUses, 32768> usesByName;
static_assert(usesByName.size() > limits.captures);
int captureCount = 0;
capture::Stored folded;

/// What `tensorsleuth_expect_v1` announced of the next value that this thread sends.
struct Announcement {
    std::optional<double> relative;
    std::optional<double> absolute;
};

thread_local std::optional<Announcement> announcedAnswer;
/// Which use of its name this thread's last capture was; 0 if it was not kept.
thread_local int lastUse = 0;

std::span<const std::int64_t> shapeOf(const auto& shaped) {
    return {shaped.shape, static_cast<std::size_t>(shaped.axes)};
}

std::span<const Array> partsOf(const Value& value) {
    return {value.parts, static_cast<std::size_t>(value.part_count)};
}

/// Which use of its name this capture is, from 1; or 0 if it is past a limit.
int countUse(std::string_view name) {
    if (captureCount >= limits.captures)
        return 0;
    const std::uint64_t hash = std::hash<std::string_view>()(name);
    std::size_t slot = hash % usesByName.size();
    while (usesByName[slot].count > 0 && usesByName[slot].hash != hash)
        slot = (slot + 1) % usesByName.size();
    if (usesByName[slot].count >= limits.capturesOfAName)
        return 0;
    ++captureCount;
    usesByName[slot].hash = hash;
    return ++usesByName[slot].count;
}

const char* obstacleIn(const Array& array) {
    if (array.axes > mostAxes)
        return "it has more than 64 axes";
    const auto shape = shapeOf(array);
    if (std::ranges::any_of(shape, [](std::int64_t extent) { return extent < 0; }))
        return "its shape has a negative extent";
    if (std::ranges::count(shape, 0) > 0)
        return nullptr;
    std::int64_t bytes = array.width;
    for (const std::int64_t extent : shape)
        if (__builtin_mul_overflow(bytes, extent, &bytes) || bytes > largestCaptureBytes)
            return "it is larger than the limit of 4 GiB";
    return array.data ? nullptr : "its data pointer is null";
}

const char* obstacleIn(const Value& value) {
    if (value.unreadable)
        return value.unreadable;
    if (value.axes > mostAxes)
        return "it has more than 64 axes";
    for (const Array& part : partsOf(value))
        if (const char* obstacle = obstacleIn(part))
            return obstacle;
    return obstacleIn(value.values);
}

/// Only hashes if there is no folder.
capture::Stored store(const Array& array, const char* folder) {
    std::array<std::int64_t, mostAxes> byteStrides{};
    std::int64_t denseStride = array.width;
    for (std::int64_t axis = array.axes - 1; axis >= 0; --axis) {
        byteStrides[axis] = array.strides ? array.strides[axis] * array.width : denseStride;
        __builtin_mul_overflow(denseStride, array.shape[axis], &denseStride); // Only if there are no elements.
    }
    static const auto storeView = loaded<decltype(tensorsleuth_store)>("tensorsleuth_store");
    const capture::View view{array.data, array.width, array.axes, array.shape, byteStrides.data()};
    capture::Stored stored{};
    if (const int error = storeView(&view, folder, &stored))
        fail("cannot store a capture", error);
    return stored;
}

void fold(const Array& array) {
    const capture::Stored both[] = {folded, store(array, nullptr)};
    folded = store({.width = sizeof both, .data = both}, nullptr);
}

/// libtorch calls its types by C's names, and reports use Python's.
void addDType(Event& event, std::string_view given) {
    static constexpr std::pair<std::string_view, std::string_view> renamed[] = {{"Byte", "uint8"},
                                                                                {"Char", "int8"},
                                                                                {"Short", "int16"},
                                                                                {"Int", "int32"},
                                                                                {"Long", "int64"},
                                                                                {"Half", "float16"},
                                                                                {"Float", "float32"},
                                                                                {"Double", "float64"},
                                                                                {"ComplexHalf", "complex32"},
                                                                                {"ComplexFloat", "complex64"},
                                                                                {"ComplexDouble", "complex128"}};
    for (const auto& [torchName, name] : renamed)
        if (given == torchName)
            given = name;
    char lowered[32];
    const std::size_t length = given.copy(lowered, sizeof lowered);
    for (char& letter : std::span(lowered, length))
        if (letter >= 'A' && letter <= 'Z')
            letter += 'a' - 'A';
    event.text("dtype", {lowered, length});
}

void addArray(Event& event, const char* key, const Array& array) {
    const capture::Stored stored = store(array, setting().blobFolder);
    addDType(event.beginObject(key), array.dtype);
    event.number("width", array.width).numbers("shape", shapeOf(array));
    event.text("digest", stored.digest).text("undefined", stored.undefinedBits).endObject();
}

void sendWithValue(Event& event, const Value& value) {
    addArray(event.text("layout", value.layout).numbers("shape", shapeOf(value)), "values", value.values);
    event.beginObject("parts");
    for (const Array& part : partsOf(value))
        addArray(event, part.part, part);
    event.endObject().send();
}

void sendCapture(const char* name, const Value& value) {
    Event event("capture");
    event.text("name", name).text("role", "probed").text("file", value.file).number("line", value.line);
    sendWithValue(event.flag("repeats", false).text("device", value.device), value);
}

void sendOmission(const char* name, std::string_view reason) {
    Event("omission").text("name", name).text("role", "probed").text("reason", reason).send();
}

void sendAnswer(const char* name, const Value& value, const Announcement& tolerance) {
    const auto isValid = [](std::optional<double> given) { return !given || (*given >= 0 && std::isfinite(*given)); };
    const char* obstacle = lastUse == 0 ? "the value was not kept" : obstacleIn(value);
    if (!isValid(tolerance.relative) || !isValid(tolerance.absolute))
        obstacle = "rtol and atol must be finite and not negative";
    if (obstacle) {
        char subject[longestName + 48];
        std::snprintf(subject, sizeof subject, "the expected answer of %s", name);
        return sendOmission(subject, {obstacle, std::strcspn(obstacle, "\n")});
    }
    Event event("expected");
    if (tolerance.relative)
        event.real("rtol", *tolerance.relative);
    if (tolerance.absolute)
        event.real("atol", *tolerance.absolute);
    sendWithValue(event.text("name", name), value);
}

void record(const Value& value) {
    char name[longestName + 16];
    const std::size_t length = strnlen(value.name, longestName);
    *static_cast<char*>(mempcpy(name, value.name, length)) = '\0';
    const std::optional<Announcement> answer = std::exchange(announcedAnswer, std::nullopt);
    const int use = lastUse = answer ? lastUse : countUse(name);
    if (use > 1)
        std::snprintf(name + length, sizeof name - length, "#%d", use);
    if (answer) {
        sendAnswer(name, value, *answer);
    } else if (const char* obstacle = obstacleIn(value)) {
        sendOmission(name, {obstacle, std::strcspn(obstacle, "\n")});
    } else if (use > 0) {
        sendCapture(name, value);
    } else {
        fold(value.values);
        std::ranges::for_each(partsOf(value), fold);
    }
}

} // namespace

void sendFoldedCaptures() {
    if (folded.digest[0] == '\0')
        return;
    const Array digest{.dtype = "digest", .width = 16, .data = folded.digest};
    sendCapture("probes (the rest)", {.file = "", .layout = "strided", .device = "cpu", .values = digest});
}

} // namespace sleuth::probe

SLEUTH_EXPORT void tensorsleuth_probe_v1(const tensorsleuth_value_v1* value) {
    using namespace sleuth::probe;
    const int savedError = errno;
    if (inRunProcess()) {
        pthread_mutex_lock(&mutex);
        record(*value);
        pthread_mutex_unlock(&mutex);
    } else if (static std::atomic<bool> told{false}; setting().runFolder[0] != '\0' && !told.exchange(true)) {
        sendOmission(value->name, "it is probed in a child process, and only the program's own is followed");
    }
    errno = savedError;
}

SLEUTH_EXPORT void tensorsleuth_expect_v1(const double* relative, const double* absolute) {
    const auto given = [](const double* number) { return number ? std::optional(*number) : std::nullopt; };
    sleuth::probe::announcedAnswer = {given(relative), given(absolute)};
}
