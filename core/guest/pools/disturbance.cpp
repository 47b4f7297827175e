#include "core/guest/pools/disturbance.h"

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <ctime>
#include <utility>

namespace sleuth::pools {
namespace {

constexpr int disturbedCallsOfALoop = 8;
constexpr std::int64_t mostWaitingNanoseconds = 2'000'000'000;
constexpr std::int64_t longestMeetingNanoseconds = 500'000'000;
constexpr std::int64_t longestNapNanoseconds = 30'000'000;
/// Time for threads that have met to run side by side.
constexpr long overlapNanoseconds = 400'000;
/// Each stretch between naps is a quarter longer, since the mere signal outlasts the first ones on some machines.
constexpr long shortestStretchNanoseconds = 5'000;
constexpr long longestStretchNanoseconds = 1'000'000;

std::atomic<std::int64_t> waitedNanoseconds;
thread_local int napTimer = -1;
thread_local long stretchNanoseconds = 0;
thread_local Meeting* ownMeeting = nullptr;

/// System calls throughout: libc's clocks and sleeps may be pinned.
std::int64_t realNanoseconds() {
    timespec now{};
    ::syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

void napAfter(long nanoseconds) {
    const itimerspec once{{}, {0, nanoseconds}};
    ::syscall(SYS_timer_settime, napTimer, 0, &once, nullptr);
}

/// Lasts until another thread has done a stretch of its work.
void nap(int) {
    if (!ownMeeting || !ownMeeting->isOver)
        return;
    const int error = errno;
    const std::int64_t began = realNanoseconds();
    const int naps = ++ownMeeting->naps;
    while (ownMeeting->naps == naps && ownMeeting->working > 1 && realNanoseconds() - began < longestNapNanoseconds) {
        const timespec moment{0, 50'000};
        ::syscall(SYS_nanosleep, &moment, nullptr);
    }
    waitedNanoseconds += realNanoseconds() - began;
    stretchNanoseconds += stretchNanoseconds / 4;
    if (stretchNanoseconds < longestStretchNanoseconds && ownMeeting->working > 1)
        napAfter(stretchNanoseconds);
    errno = error;
}

void makeNapTimer() {
    const int signal = SIGRTMAX - 5;
    struct sigaction action {};
    ::sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_DFL && action.sa_handler != nap) // The script has a use for it.
        return;
    action.sa_handler = nap;
    action.sa_flags = SA_RESTART;
    ::sigaction(signal, &action, nullptr);
    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = signal;
    event._sigev_un._tid = static_cast<pid_t>(::syscall(SYS_gettid));
    ::syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &napTimer);
}

/// The kernel likes to keep new threads on their parent's core. False if there is no other.
bool moveToOwnCore(int thread) {
    cpu_set_t allowed;
    if (::sched_getaffinity(0, sizeof allowed, &allowed) != 0 || CPU_COUNT(&allowed) < 2)
        return false;
    cpu_set_t own{};
    for (int core = 0, skipped = thread % CPU_COUNT(&allowed); CPU_COUNT(&own) == 0; ++core)
        if (CPU_ISSET(core, &allowed) && skipped-- == 0)
            CPU_SET(core, &own);
    ::sched_setaffinity(0, sizeof own, &own);
    ::sched_setaffinity(0, sizeof allowed, &allowed);
    return true;
}

/// Only threads that run at once can take many turns at one word within microseconds.
bool meet(Meeting& meeting, int thread) {
    constexpr int glances = 10'000;
    constexpr int enoughTurns = 10;
    const std::int64_t patience =
        waitedNanoseconds < mostWaitingNanoseconds ? longestMeetingNanoseconds : longestNapNanoseconds;
    for (std::int64_t began = realNanoseconds(), last = began; !meeting.isOver && last - began < patience;) {
        const std::int64_t now = realNanoseconds();
        waitedNanoseconds += now - std::exchange(last, now);
        napAfter(overlapNanoseconds); // Beforehand, since a system call lasts longer than a short loop.
        for (int glance = 0, turns = 0; glance < glances; ++glance)
            if (meeting.isOver || (meeting.lastSeen.exchange(thread) != thread && ++turns == enoughTurns))
                return true;
    }
    return false;
}

} // namespace

bool deservesDisturbance(const void* loop) {
    // Loops that fall into one slot share their calls.
    static std::array<std::atomic<unsigned>, 4093> calls;
    std::atomic<unsigned>& count = calls[reinterpret_cast<std::uintptr_t>(loop) % calls.size()];
    return count++ < (waitedNanoseconds < mostWaitingNanoseconds ? disturbedCallsOfALoop : 1);
}

Disturbance::Disturbance(Meeting& meeting, int thread) {
    ownMeeting = &meeting;
    stretchNanoseconds = shortestStretchNanoseconds;
    makeNapTimer();
    const bool hasMet = moveToOwnCore(thread) && meet(meeting, thread);
    meeting.isOver = true;
    if (!hasMet)
        napAfter(stretchNanoseconds);
}

Disturbance::~Disturbance() {
    --std::exchange(ownMeeting, nullptr)->working;
    if (napTimer >= 0)
        ::syscall(SYS_timer_delete, napTimer);
    napTimer = -1;
}

} // namespace sleuth::pools
