#pragma once

#include "core/guest/heap/terms.h"
#include "core/run/source_line.h"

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

/// The widest instruction set that torch, MKL and oneDNN may use.
enum class CpuLevel { Native, Avx2, Sse4 };

/// Makes a run record what each of its steps produces, for a question that captures cannot answer.
struct StepWatch {
    enum class Of {
        Operators,
        Assignments,
        NonFinite, ///< Only the operators that make or pass on a NaN or inf.
        Recording, ///< No steps: the operators' outputs are kept for an audit.
        /// No steps, but deviations: each operator's output is compared with what it gives on one thread, or on another
        /// CPU level with the last recording. The run goes on from that reference.
        Audit,
    };

    Of of = Of::Operators;
    /// Without this, only digests.
    bool keepsValues = false;
    /// If set, this operator's output is captured with its rounding scale, and the run ends there.
    std::optional<std::uint64_t> stopAt;

    bool operator==(const StepWatch&) const = default;
};

/// Makes a run report the calls that are handed the selected block as `out=`.
struct OutputWatch {
    /// If known, the call at this line has its output cleared first.
    SourceLine clearAt;

    bool operator==(const OutputWatch&) const = default;
};

/// Ends a script as soon as it has printed or captured this much. 0 is no limit.
struct Cut {
    std::uint64_t outputLines = 0;
    std::uint64_t errorLines = 0;
    std::uint64_t captures = 0;

    bool operator==(const Cut&) const = default;
};

/// One setting of every factor. The defaults are the baseline.
struct Conditions {
    Fills fills;
    std::uint32_t seed = 0;
    unsigned threads = 1;
    std::uint32_t hashSeed = 0;
    Process process = Process::Forked;
    /// Unless 0, the script's clocks jump at every reading, further for a higher number. Text that differs between
    /// two such runs is a timing. They decide nothing else.
    int jumpingClock = 0;
    std::optional<heap::Selection> selection;
    std::optional<StepWatch> stepWatch;
    std::optional<OutputWatch> outputWatch;
    CpuLevel cpuLevel = CpuLevel::Native;
    std::optional<Cut> cut;
    /// A new tensor gets the block that was freed last of its size, as it was left, and every use of a block is logged.
    bool reusesBlocks = false;
    /// Set if the run was not made here, and its captures were read from this file or folder.
    std::string savedAs;

    /// Such a run answers a question about a finding, and is no evidence on a factor.
    [[nodiscard]] bool isAuxiliary() const {
        return jumpingClock != 0 || selection || stepWatch || cut || reusesBlocks;
    }

    bool operator==(const Conditions&) const = default;
};

/// What sets these conditions apart, such as "new blocks 0xFF, 2 threads"; or "baseline".
[[nodiscard]] std::string describe(const Conditions& conditions);

/// "0xFF", or "random".
[[nodiscard]] std::string describe(Fill fill);

} // namespace sleuth
