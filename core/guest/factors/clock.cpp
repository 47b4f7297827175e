#include "core/guest/factors/clock.h"

#include "core/guest/export.h"
#include "core/guest/factors/uses.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>

namespace sleuth::factors {
namespace {

/// A 512th of a second. Floats hold its multiples exactly, so no duration depends on when it began.
constexpr std::int64_t tick = nanosecondsPerSecond / 512;
constexpr std::int64_t fasterTick = 73'719'371;
/// No digit is round, so that it shows at every precision.
constexpr std::int64_t jump = clockJumpSeconds * nanosecondsPerSecond + 371'937'113;

struct ThreadClock {
    std::int64_t readings = 0;
    std::int64_t readingsOfImports = 0;
    std::int64_t slept = 0;
};

thread_local ThreadClock ownClock;
std::atomic<bool> wasUnpinned{false};

bool tellsTheDate(clockid_t clock) {
    return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
}

bool countsWork(clockid_t clock) {
    return clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID || clock < 0;
}

std::int64_t startOf(clockid_t clock, ClockLevel level) {
    const Orders& orders = runTable()->orders;
    const std::int64_t seconds = tellsTheDate(clock) ? orders.dateAtStart
                                 : countsWork(clock) ? 1
                                                     : orders.uptimeAtStart;
    if (level == ClockLevel::Earlier || level == ClockLevel::Nudged)
        return (seconds + (tellsTheDate(clock) ? dateShiftSeconds : uptimeShiftSeconds)) * nanosecondsPerSecond;
    return seconds * nanosecondsPerSecond;
}

std::int64_t pinnedTime(clockid_t clock, ClockLevel level) {
    const ThreadClock& own = ownClock;
    std::int64_t now = startOf(clock, level) + own.readings * (level == ClockLevel::Faster ? fasterTick : tick);
    if (!countsWork(clock))
        now += (own.slept + tick - 1) / tick * tick;
    // Else what begins in one thread and ends in another could take no time.
    if (syscall(SYS_gettid) != getpid())
        now += tick / 2;
    if (level == ClockLevel::Nudged)
        now += 371'937'113 + own.readings * own.readings % 7 * 1'009;
    return now;
}

} // namespace

std::int64_t readClock(clockid_t clock, std::int64_t real, ClockReader reader) {
    Table* table = runTable();
    if (table == nullptr)
        return real;
    const bool isScripts = !reader.isImporting && isScriptsDoing();
    const auto level = static_cast<ClockLevel>(isScripts ? use("clock") : levelOf("clock"));
    const bool isReal = level == ClockLevel::Real || wasUnpinned;
    if (!isScripts)
        return isReal ? real : pinnedTime(clock, level) + ++ownClock.readingsOfImports * 1'000;
    ++std::atomic_ref(table->readings[reader.line % table->readings.size()]);
    ++ownClock.readings;
    return (isReal ? real : pinnedTime(clock, level)) + table->orders.jumpingClock * ownClock.readings * jump;
}

void addSleep(std::int64_t nanoseconds) {
    if (isScriptsDoing())
        ownClock.slept += nanoseconds;
}

/// For a program that starts a thread, and may then wait for a time that it has read.
SLEUTH_EXPORT void tensorsleuth_clock_unpin() {
    wasUnpinned = true;
}

SLEUTH_EXPORT void tensorsleuth_clock_add_sleep(std::int64_t nanoseconds) {
    addSleep(nanoseconds);
}

SLEUTH_EXPORT std::int64_t tensorsleuth_clock_start() {
    return runTable() == nullptr ? 0 : startOf(CLOCK_REALTIME, static_cast<ClockLevel>(levelOf("clock")));
}

/// A generator was given a seed, with this digest.
SLEUTH_EXPORT void tensorsleuth_clock_note_seed(std::uint64_t line, std::uint64_t digest) {
    if (Table* table = runTable(); table != nullptr && isScriptsDoing())
        std::atomic_ref(table->seeds[line % table->seeds.size()]) += digest;
}

} // namespace sleuth::factors
