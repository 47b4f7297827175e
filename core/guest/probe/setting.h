#pragma once

// The probe library is preloaded into native programs. None of it allocates for itself, so that the program's
// heap is the same whatever is recorded.

#include <sys/types.h>

#include <climits>
#include <cstdint>

namespace sleuth::probe {

struct Setting {
    /// The process that the inspector started, if this program runs in it or was forked from it; else 0.
    pid_t runProcess;
    char runFolder[PATH_MAX];
    char blobFolder[PATH_MAX];
    bool pinned;
    std::uint32_t seed;
    /// What new blocks should hold, or -1 if this run's fill makes no canary.
    int canary;
};

/// Read on first use, because the constructors of the program's libraries run before ours.
[[nodiscard]] const Setting& setting();

/// False in the program's children: their events would arrive in no steady order.
[[nodiscard]] bool inRunProcess();

/// Ends the run, and has the inspector report this in place of an outcome.
[[noreturn]] void fail(const char* what, int error);

} // namespace sleuth::probe
