#pragma once

// A race in a parallel loop shows only if its threads really overlap, which on a busy machine they seldom do.

#include <atomic>

namespace sleuth::pools {

/// Shared by the threads of one loop.
struct Meeting {
    /// How many have yet to finish.
    std::atomic<int> working;
    std::atomic<int> naps = 0;
    std::atomic<int> lastSeen = -1;
    std::atomic<bool> isOver = false;
};

/// Whether to disturb the next call of this loop: one of its first few, or only its first once the waits have grown
/// long.
[[nodiscard]] bool deservesDisturbance(const void* loop);

/// Its constructor waits until two of the threads are running at the same moment. While it lives, its thread is put to
/// sleep at arbitrary instructions, so that another can come between a load and its store, even on one core.
class Disturbance {
public:
    Disturbance(Meeting& meeting, int thread);
    Disturbance(const Disturbance&) = delete;
    Disturbance& operator=(const Disturbance&) = delete;
    ~Disturbance();
};

} // namespace sleuth::pools
