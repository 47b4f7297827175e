#pragma once

#include "core/guest/heap/plan.h"

#include <cstdint>
#include <optional>
#include <string>

namespace sleuth {

using Fill = heap::Fill;
using Fills = heap::Fills;

enum class Process {
    Forked,  ///< From the fork server, where the scenario has one.
    Fresh,   ///< Started anew, so at other addresses, but still pinned.
    Natural, ///< Started anew with nothing pinned and no allocator: what the user sees at home.
};

/// Makes a run record the outputs of its operators, for a question that captures cannot answer.
struct OperatorWatch {
    /// If set, this operator's output is captured with its rounding scale, and the run ends there.
    std::optional<std::uint64_t> stopAt;

    bool operator==(const OperatorWatch&) const = default;
};

/// One setting of every factor. The defaults are the baseline.
struct Conditions {
    Fills fills;
    std::uint32_t seed = 0;
    unsigned threads = 1;
    std::uint32_t hashSeed = 0;
    Process process = Process::Forked;
    /// The script's clocks jump at every reading. Such a run shows which text is a timing, and decides nothing else.
    bool jumpingClock = false;
    std::optional<OperatorWatch> operatorWatch;

    bool operator==(const Conditions&) const = default;
};

/// What sets these conditions apart, such as "new blocks 0xFF, 2 threads"; or "baseline".
[[nodiscard]] std::string describe(const Conditions& conditions);

/// "0xFF", or "random".
[[nodiscard]] std::string describe(Fill fill);

} // namespace sleuth
