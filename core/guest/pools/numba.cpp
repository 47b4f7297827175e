// Stands in for Numba's threading layers. Theirs have no more threads than the machine has cores, or hand out work by
// chance, so that a correct sum would round differently each time. Here each thread gets the same share in every run.

#include "core/guest/export.h"
#include "core/guest/pools/disturbance.h"

#include <pthread.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace sleuth::pools {
namespace {

/// As NumPy's generalized ufuncs have it.
using Kernel = void (*)(char** arrays, std::size_t* sizes, std::ptrdiff_t* steps, void* data);

struct Share {
    Kernel kernel;
    std::vector<char*> arrays;
    std::vector<std::size_t> sizes;
    std::ptrdiff_t* steps;
    void* data;
    int thread;
    int threads;
    /// Null if the loop runs undisturbed.
    Meeting* meeting;
    std::optional<pthread_t> worker;
};

int runThreads = 1;
int poolThreads = 1;
int (*askedThreads)() = nullptr;
thread_local const Share* ownShare = nullptr;

void* work(void* argument) {
    Share& share = *static_cast<Share*>(argument);
    const Share* outer = std::exchange(ownShare, &share);
    std::optional<Disturbance> disturbance;
    if (share.meeting)
        disturbance.emplace(*share.meeting, share.thread);
    share.kernel(share.arrays.data(), share.sizes.data(), share.steps, share.data);
    ownShare = outer;
    return nullptr;
}

} // namespace

/// `asked` gives what the script has set, which is the whole `pool` if it has not.
SLEUTH_EXPORT void tensorsleuth_numba_start(int threads, int pool, int (*asked)()) {
    runThreads = std::min(threads, pool);
    poolThreads = pool;
    askedThreads = asked;
}

SLEUTH_EXPORT std::intptr_t tensorsleuth_numba_get_num_threads() {
    if (ownShare)
        return ownShare->threads;
    const int asked = askedThreads();
    return runThreads > 1 && asked > 0 && asked < poolThreads ? asked : runThreads;
}

SLEUTH_EXPORT std::intptr_t tensorsleuth_numba_get_thread_id() {
    return ownShare ? ownShare->thread : 0;
}

/// Splits the outermost axis. A loop within a loop runs on the thread that reached it.
SLEUTH_EXPORT void tensorsleuth_numba_parallel_for(Kernel kernel, char** arrays, std::size_t* sizes,
                                                   std::ptrdiff_t* steps, void* data, std::size_t innerAxes,
                                                   std::size_t arrayCount, int threads) {
    const std::size_t count = ownShare ? 1 : std::min<std::size_t>(std::max(threads, 1), sizes[0]);
    Meeting meeting{.working = static_cast<int>(count)};
    const bool disturbs = count > 1 && deservesDisturbance(reinterpret_cast<const void*>(kernel));
    std::vector<Share> shares;
    for (std::size_t thread = 0; thread < count; ++thread) {
        Share share{kernel,
                    {arrays, arrays + arrayCount},
                    {sizes, sizes + innerAxes + 1},
                    steps,
                    data,
                    static_cast<int>(thread),
                    threads,
                    disturbs ? &meeting : nullptr};
        const std::size_t first = sizes[0] * thread / count;
        share.sizes[0] = sizes[0] * (thread + 1) / count - first;
        for (std::size_t array = 0; array < arrayCount; ++array)
            share.arrays[array] += steps[array] * static_cast<std::ptrdiff_t>(first);
        shares.push_back(std::move(share));
    }
    for (Share& share : shares)
        if (pthread_t worker{}; share.thread > 0 && ::pthread_create(&worker, nullptr, work, &share) == 0)
            share.worker = worker;
    for (Share& share : shares)
        if (share.worker)
            ::pthread_join(*share.worker, nullptr);
        else
            work(&share);
}

} // namespace sleuth::pools
