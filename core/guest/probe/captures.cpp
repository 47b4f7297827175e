// The entry point behind <tensorsleuth/probe.h>.

#include "core/guest/probe/captures.h"

#include "core/guest/probe/events.h"
#include "core/guest/probe/setting.h"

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

using capture::limits;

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
thread_local std::optional<events::Tolerance> announcedAnswer;
/// Which use of its name this thread's last capture was; 0 if it was not kept.
thread_local int lastUse = 0;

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

void fold(const Array& array) {
    const capture::Stored both[] = {folded, store(array, nullptr)};
    folded = store({.width = sizeof both, .data = both}, nullptr);
}

void sendAnswer(const char* name, const Value& value, const events::Tolerance& tolerance) {
    const auto isValid = [](std::optional<double> given) { return !given || (*given >= 0 && std::isfinite(*given)); };
    const char* obstacle = lastUse == 0 ? "the value was not kept" : obstacleIn(value);
    if (!isValid(tolerance.relative) || !isValid(tolerance.absolute))
        obstacle = "rtol and atol must be finite and not negative";
    if (obstacle) {
        char subject[longestName + 48];
        std::snprintf(subject, sizeof subject, "the expected answer of %s", name);
        return events::omission(subject, {obstacle, std::strcspn(obstacle, "\n")});
    }
    events::answer(name, value, tolerance);
}

void record(const Value& value) {
    char name[longestName + 16];
    const std::size_t length = strnlen(value.name, longestName);
    *static_cast<char*>(mempcpy(name, value.name, length)) = '\0';
    const std::optional<events::Tolerance> answer = std::exchange(announcedAnswer, std::nullopt);
    const int use = lastUse = answer ? lastUse : countUse(name);
    if (use > 1)
        std::snprintf(name + length, sizeof name - length, "#%d", use);
    if (answer) {
        sendAnswer(name, value, *answer);
    } else if (const char* obstacle = obstacleIn(value)) {
        events::omission(name, {obstacle, std::strcspn(obstacle, "\n")});
    } else if (use > 0) {
        events::capture(name, value);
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
    events::capture("probes (the rest)", {.file = "", .layout = "strided", .device = "cpu", .values = digest});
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
        events::omission(value->name, "it is probed in a child process, and only the program's own is followed");
    }
    errno = savedError;
}

SLEUTH_EXPORT void tensorsleuth_expect_v1(const double* relative, const double* absolute) {
    const auto given = [](const double* number) { return number ? std::optional(*number) : std::nullopt; };
    sleuth::probe::announcedAnswer = {given(relative), given(absolute)};
}
