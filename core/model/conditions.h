#pragma once

#include "core/guest/factors/table.h"
#include "core/model/cause.h"
#include "core/model/steps.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sleuth {

using Fill = heap::Fill;
using Fills = heap::Fills;
using ClockLevel = factors::ClockLevel;

enum class Process {
    Forked,  ///< From the fork server, where the scenario has one.
    Fresh,   ///< Started anew, so at other addresses, but still pinned.
    Natural, ///< Started anew with nothing pinned and no allocator: what the user sees at home.
};

/// The widest instruction set that torch, MKL and oneDNN may use.
enum class CpuLevel { Native, Avx2, Sse4 };

/// A step whose value a run is to keep. See `turnsIn`.
struct WantedStep {
    std::string name;
    int line = 0;
    std::string module;
    StepLabel::Phase phase = StepLabel::Phase::Forward;
    std::uint32_t turn = 0;
    std::uint64_t mostElements = 0;

    bool operator==(const WantedStep&) const = default;
};

/// Makes a run record what each of its steps produces, for a question that captures cannot answer.
struct StepWatch {
    enum class Of {
        Timeline,
        Tags,      ///< No steps: the sites that the first tagged NaNs name.
        Recording, ///< No steps: the operators' outputs are kept for an audit.
        /// No steps, but deviations: each operator's output is compared with what it gives on one thread, or on another
        /// CPU level with the last recording. The run goes on from that reference.
        Audit,
    };

    Of of = Of::Timeline;
    /// Without this, only digests.
    bool keepsValues = false;
    /// If set, the operator's call at this step is captured with its output and rounding scale, and the run ends.
    std::optional<std::uint64_t> stopAt;
    bool findsNonFinite = false;
    /// A NaN or inf that is made at these lines is replaced by a finite number.
    std::vector<SourceLine> mendedLines;
    std::vector<WantedStep> wanted;
    /// The run ends once its own process has made them all.
    bool endsAfterWanted = false;

    bool operator==(const StepWatch&) const = default;
};

/// Gives a factor other than memory another level at the selected sites alone.
struct VariedUses {
    Cause cause = Cause::Rng;
    Level level = 0;

    bool operator==(const VariedUses&) const = default;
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

/// Makes a run hold compiled code against eager, and go on from the result of Dynamo's graph, run eagerly.
enum class CompileCheck {
    None,
    Graphs, ///< Each call of a compiled graph, forward and backward, against that graph.
    CutOut, ///< The same, and a wrong piece is written as a script.
    Calls,  ///< Each call of a compiled or scripted function, against its Python original.
};

/// What a run records or leaves out, to answer a question about a finding.
struct Instruments {
    /// Unless 0, the script's clocks jump by this many days at every reading. What grows or shrinks with that is a
    /// timing.
    int jumpingClock = 0;
    /// Follows the user's lines, and fills only the selected blocks.
    std::optional<heap::Selection> selection;
    std::optional<VariedUses> variedUses;
    std::optional<StepWatch> stepWatch;
    std::optional<OutputWatch> outputWatch;
    std::optional<Cut> cut;
    /// A new tensor gets the block that was freed last of its size, as it was left, and every use of a block is logged.
    bool reusesBlocks = false;
    /// Threads and workers run one at a time, as far as they can.
    bool takesTurns = false;
    CompileCheck compileCheck = CompileCheck::None;

    bool operator==(const Instruments&) const = default;
};

/// One level for each factor. A new one has the pinned levels.
class Levels {
public:
    Levels();

    [[nodiscard]] Level& operator[](Cause cause) { return levels_.at(static_cast<std::size_t>(cause)); }
    [[nodiscard]] Level operator[](Cause cause) const { return levels_.at(static_cast<std::size_t>(cause)); }

    auto operator<=>(const Levels&) const = default;

private:
    std::array<Level, allCauses.size()> levels_{};
};

/// All that is chosen for one run. The defaults are the baseline.
struct Conditions {
    Levels levels;
    Process process = Process::Forked;
    Instruments instruments;

    /// A copy with one factor at another level, given as a number, a Fill or a CpuLevel.
    [[nodiscard]] Conditions with(Cause cause, auto level) const {
        Conditions changed = *this;
        changed.levels[cause] = static_cast<Level>(level);
        return changed;
    }
    [[nodiscard]] Conditions with(const Instruments& other) const { return {levels, process, other}; }

    /// The level at the selected sites.
    [[nodiscard]] Level selectedLevel(Cause cause) const {
        const auto& varied = instruments.variedUses;
        return varied && varied->cause == cause ? varied->level : levels[cause];
    }

    [[nodiscard]] Fill fillOf(Cause cause) const { return static_cast<Fill>(levels[cause]); }
    [[nodiscard]] Fills fills() const {
        return {fillOf(Cause::Uninitialized), fillOf(Cause::OutOfBounds), fillOf(Cause::UseAfterFree)};
    }
    [[nodiscard]] std::uint32_t seed() const { return levels[Cause::Rng]; }
    [[nodiscard]] unsigned threads() const { return levels[Cause::Threads]; }
    [[nodiscard]] std::uint32_t hashSeed() const { return levels[Cause::HashSeed]; }
    [[nodiscard]] CpuLevel cpuLevel() const { return static_cast<CpuLevel>(levels[Cause::CpuFeatures]); }

    [[nodiscard]] ClockLevel clockLevel() const { return static_cast<ClockLevel>(levels[Cause::Clock]); }

    [[nodiscard]] Conditions eager() const { return with(Cause::Compiled, 1); }
    /// Whether the results come from compiled code, where the script asks for it.
    [[nodiscard]] bool runsCompiledCode() const {
        return levels[Cause::Compiled] == 0 && instruments.compileCheck == CompileCheck::None;
    }
    /// Under another clock or without compilation, a healthy script may give other results or end elsewhere.
    [[nodiscard]] bool isSameProgramAs(const Conditions& other) const {
        return clockLevel() == other.clockLevel() && runsCompiledCode() == other.runsCompiledCode();
    }

    /// Such a run answers a question about a finding, and is no evidence on a factor.
    [[nodiscard]] bool isAuxiliary() const { return instruments != Instruments{}; }

    bool operator==(const Conditions&) const = default;
};

/// With every kind of heap memory holding `fill`.
[[nodiscard]] inline Conditions wholeHeap(Fill fill, const Conditions& base = {}) {
    return base.with(Cause::Uninitialized, fill).with(Cause::OutOfBounds, fill).with(Cause::UseAfterFree, fill);
}

/// What sets these conditions apart, such as "new memory filled with NaN, 2 threads"; or "baseline".
[[nodiscard]] std::string describe(const Conditions& conditions);

/// As in JSON: "0xFF", "random" or "floats near 1".
[[nodiscard]] std::string describe(Fill fill);

} // namespace sleuth
