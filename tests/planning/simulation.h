#pragma once

// Flakes and races cannot be had from a real script on demand, so here a script is a function of its conditions.

#include "core/engine/investigate.h"

#include <functional>

namespace sleuth {

/// What a simulated script runs on. Each `line` is one of repro.py, and a site of its own.
class Machine {
public:
    explicit Machine(Run& run) : conditions(run.conditions), processId(run.processId), run_(run) {}

    const Conditions& conditions;
    const int processId;

    /// A float in a block that the line allocated: never written, just outside it, and after it was freed.
    float unwritten(int line) { return memoryOf(Cause::Uninitialized, line); }
    float outside(int line) { return memoryOf(Cause::OutOfBounds, line); }
    float freed(int line) { return memoryOf(Cause::UseAfterFree, line); }

    /// The level that a factor with sites has for this line.
    Level use(Cause cause, int line);

    /// Seconds since 1970, as the run's clock shows them to the line.
    double time(int line);
    /// Notes a generator's seed, and returns its first number, between 0 and 1.
    float drawWithSeed(double seed);
    /// Starts a thread, and says what it is under.
    enum class Scheduling { Free, Delayed, InTurns };
    Scheduling startThread();

    /// Its canary shows that much.
    void useDevice(const std::string& device, Reach reach);
    /// An operator that gives 1, off by another multiple of `error` in each run.
    float kernel(const std::string& device, int line, float error);

    /// Calls compiled code, and says whether it really runs compiled. A check sees what `report` has.
    bool callCompiled(const CompileReport& report);

    void print(const std::string& name, const std::vector<float>& values);
    void leave(const std::string& name, const std::vector<float>& values);
    void say(const std::string& line);
    void writeOutside(int line);
    /// 80,000 bytes past the end of the line's block.
    void touchMoat(int line, bool writes);
    void raise(int line);

private:
    float memoryOf(Cause cause, int line);
    bool isSelected(int line, heap::Moment moment);
    [[nodiscard]] bool hasEnded() const;

    Run& run_;
    int readings_ = 0;
};

using Script = std::function<void(Machine&)>;

inline constexpr double quick = 0.01;
inline constexpr double slow = 60;

/// The whole investigation of a script whose runs claim to take `seconds`.
[[nodiscard]] Case simulate(double seconds, const Script& script, Request request = {});

/// The same on several cores, where each run really takes that long. The script must keep no state.
[[nodiscard]] Case simulateOnCores(int cores, double seconds, const Script& script, const Observer& observer = {},
                                   const std::stop_token& stop = {});

/// The same as `simulate`, stopped as soon as so many runs have ended.
[[nodiscard]] Case simulateUntil(int runs, const Script& script);

/// Each finding as "out uninitialized [0 2] line 3", "text rng" or "out threads [1] rounding", sorted.
[[nodiscard]] std::vector<std::string> findingsOf(const Case& found);

/// Checks that these are the findings, whether the runs are quick or slow.
void expectFindings(const Script& script, const std::vector<std::string>& expected, const Request& request = {});

} // namespace sleuth
