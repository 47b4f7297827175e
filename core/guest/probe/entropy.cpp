// Pins the sources from which programs seed their generators. A seed that the program chose itself wins.

#include "core/guest/export.h"
#include "core/guest/probe/setting.h"
#include "core/guest/probe/symbols.h"

#include <pthread.h>
#include <sys/random.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <ctime>

extern "C" [[gnu::weak]] std::time_t tensorsleuth_clock_last_time();

namespace sleuth::probe {
namespace {

/// Each has a stream of its own, so that a draw from one does not shift the others.
enum class Source : std::uint8_t { Kernel, RandomDevice, Torch, Clock, Fork, Count };

std::array<std::atomic<std::uint64_t>, static_cast<std::size_t>(Source::Count)> draws;
/// Sets a forked child's streams apart from its parent's and its siblings'.
std::uint64_t lineage = 0;
thread_local std::uint64_t childLineage = 0;

std::uint64_t mix(std::uint64_t state, std::uint64_t addition) {
    state += addition + 0x9E3779B97F4A7C15;
    for (int round = 0; round < 3; ++round)
        state = (state ^ state >> 32) * 0xD6E8FEB86659FD93;
    return state ^ state >> 32;
}

std::uint64_t draw(Source source) {
    const auto stream = static_cast<std::size_t>(source);
    return mix(mix(mix(lineage, setting().seed), stream), draws[stream]++);
}

void drawBytes(void* buffer, std::size_t size) {
    for (std::size_t done = 0; done < size; done += sizeof(std::uint64_t)) {
        const std::uint64_t word = draw(Source::Kernel);
        std::memcpy(static_cast<char*>(buffer) + done, &word, std::min(sizeof word, size - done));
    }
}

/// `srand(time(nullptr))` is C's way to ask for any seed, so it counts as not seeding.
template <typename Seed>
Seed unlessTheTime(Seed seed) {
    const bool isTheTime = setting().pinned && seed != 0 && seed == static_cast<Seed>(tensorsleuth_clock_last_time());
    return isTheTime ? static_cast<Seed>(draw(Source::Clock)) : seed;
}

template <typename Result, typename Argument>
Result drawOrForward(Source source, const void* caller, const char* name, Argument argument) {
    if (setting().pinned)
        return static_cast<Result>(draw(source));
    return reinterpret_cast<Result (*)(Argument)>(hiddenFrom(caller, name))(argument);
}

[[gnu::constructor]] void followForks() {
    pthread_atfork([] { childLineage = draw(Source::Fork); }, nullptr, [] { lineage = childLineage; });
}

} // namespace
} // namespace sleuth::probe

using namespace sleuth::probe;

SLEUTH_EXPORT ssize_t getrandom(void* buffer, std::size_t size, unsigned flags) {
    if (!setting().pinned)
        return hidden<decltype(getrandom)>(__func__)(buffer, size, flags);
    drawBytes(buffer, size);
    return static_cast<ssize_t>(size);
}

SLEUTH_EXPORT int getentropy(void* buffer, std::size_t size) {
    constexpr std::size_t mostBytes = 256;
    if (!setting().pinned || size > mostBytes)
        return hidden<decltype(getentropy)>(__func__)(buffer, size);
    drawBytes(buffer, size);
    return 0;
}

SLEUTH_EXPORT void srand(unsigned seed) noexcept {
    hidden<void(unsigned)>(__func__)(unlessTheTime(seed));
}

SLEUTH_EXPORT void srandom(unsigned seed) noexcept {
    hidden<void(unsigned)>(__func__)(unlessTheTime(seed));
}

SLEUTH_EXPORT void srand48(long seed) noexcept {
    hidden<void(long)>(__func__)(unlessTheTime(seed));
}

/// std::random_device::_M_getval(), of libstdc++
SLEUTH_EXPORT unsigned _ZNSt13random_device9_M_getvalEv(void* device) {
    return drawOrForward<unsigned>(Source::RandomDevice, __builtin_return_address(0), __func__, device);
}

/// std::random_device::operator()(), of libc++
SLEUTH_EXPORT unsigned _ZNSt3__113random_deviceclEv(void* device) {
    return drawOrForward<unsigned>(Source::RandomDevice, __builtin_return_address(0), __func__, device);
}

/// c10::detail::getNonDeterministicRandom(bool)
SLEUTH_EXPORT std::uint64_t _ZN3c106detail25getNonDeterministicRandomEb(bool forCuda) {
    const auto seed = drawOrForward<std::uint64_t>(Source::Torch, __builtin_return_address(0), __func__, forCuda);
    return forCuda ? seed & ((std::uint64_t{1} << 53) - 1) : seed; // CUDA's must fit a double.
}
