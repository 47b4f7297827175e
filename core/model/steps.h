#pragma once

// What a run logs of its steps, and the timeline that a case keeps of that.

#include "core/model/source_line.h"
#include "core/model/stack.h"
#include "core/tensor/tensor_value.h"

#include <cstdint>
#include <optional>
#include <span>

namespace sleuth {

/// What all steps have in common that one place in a script makes.
struct StepLabel {
    /// A statement assigns, changes or returns a value. Captures and lines of text are the run's results.
    enum class Kind { Operator, Statement, Capture, Text };
    enum class Phase { Forward, Backward, Optimizer };

    Kind kind = Kind::Operator;
    /// Of the operator, the variable, or the capture without its "#2".
    std::string name;
    /// In the backward pass, this and the next two are those of the forward operator.
    SourceLine at;
    /// The innermost frame of a library other than torch, if there is one below the user's.
    StackFrame library;
    /// Such as "model.layers.2".
    std::string module;
    Phase phase = Phase::Forward;
    /// In the backward pass: the forward operator.
    std::string gradientOf;
    /// "rank 1" or "a worker". Empty for the script's own process, unless it has a rank.
    std::string process;

    [[nodiscard]] bool isResult() const { return kind >= Kind::Capture; }
    /// What turns are counted by.
    [[nodiscard]] auto turnKey() const { return std::tie(name, at.line, module, phase, process); }
};

/// "aten::div", "the gradient of aten::sqrt" or "`total`". `quote` stands around a name of the script's.
[[nodiscard]] std::string nameStep(const StepLabel& label, const std::string& quote = "`");

/// One value that a run made.
struct Step {
    enum Flag : std::uint16_t {
        // These five are looked for only on request.
        HoldsNan = 1 << 0,
        HoldsInfinity = 1 << 1,
        Makes = 1 << 2,          ///< It computed that from finite inputs.
        SpoilsInfinity = 1 << 3, ///< It turned an inf into a NaN.
        Appears = 1 << 4,        ///< It read nothing of the kind, but its library may mean it, as a missing value.

        Partial = 1 << 5,   ///< It covers part of a tensor. Its first source wrote the rest.
        Unread = 1 << 6,    ///< Its value was too large to read again, so the digest says nothing.
        Repeats = 1 << 7,   ///< A statement that only names what its one source wrote.
        Continues = 1 << 8, ///< A further output of the call before it.
    };

    /// Changes when the value's bits do.
    std::uint64_t digest = 0;
    std::uint32_t label = 0;
    /// How many backward passes were over when its forward pass began.
    std::uint32_t iteration = 0;
    /// Where the label has `gradientOf`: that operator's step.
    std::uint32_t forward = 0;
    std::uint32_t firstSource = 0;
    std::uint16_t sourceCount = 0;
    std::uint16_t flags = 0;

    [[nodiscard]] bool hasAny(unsigned wanted) const { return (flags & wanted) != 0; }
};

/// What a step read besides its sources, as digests that other interpreters share.
struct OtherInputs {
    /// Of the values that no step wrote, or that have changed since one did.
    std::uint64_t untraced = 0;
    /// It read an object that cannot be seen into.
    bool isOpaque = false;
    /// If it drew random numbers: of the state that their generators were in before.
    std::optional<std::uint64_t> generators;
    /// The same for its whole statement, up to this step.
    std::optional<std::uint64_t> generatorsOfStatement;
};

/// The steps of the script's own process, and then those of each worker. A step's sources are earlier steps.
struct StepLog {
    std::vector<StepLabel> labels;
    std::vector<Step> steps;
    std::vector<std::uint32_t> sources;
    /// By step: the values of some, if they were asked for; and how some made a NaN or inf.
    std::map<std::uint32_t, TensorValue> values;
    std::map<std::uint32_t, std::string> explanations;
    /// Of the steps that were wanted.
    std::map<std::uint32_t, OtherInputs> otherInputs;
    /// A process had more steps than its file holds.
    bool isCut = false;

    [[nodiscard]] const StepLabel& labelOf(std::uint32_t step) const { return labels[steps[step].label]; }
    [[nodiscard]] std::span<const std::uint32_t> sourcesOf(std::uint32_t step) const {
        return std::span(sources).subspan(steps[step].firstSource, steps[step].sourceCount);
    }
};

/// What a step of a timeline gave.
struct StepValues {
    std::uint32_t step = 0;
    TensorValue value;
    /// In the reference run, if the timeline has one and it made this step.
    std::optional<TensorValue> reference;
};

/// How a fault spread through a run. Its steps are numbered by their entries.
struct Timeline {
    struct Entry {
        std::uint32_t label;
        std::uint32_t iteration;
        /// 1 if the step differs between the two runs, holds a NaN or inf, or crashes.
        std::uint32_t isMarked;
        /// See `turnsIn`.
        std::uint32_t turn;
    };

    std::vector<StepLabel> labels;
    /// A row of uint32 for each step: an `Entry`.
    DenseArray entries;
    /// The step at which the fault begins.
    std::uint32_t source = 0;
    /// Of steps around the source.
    std::vector<StepValues> kept;
    /// The runs' numbers. There is no reference, so 0, where NaN and inf or a crash are marked.
    int watchedRun = 0;
    int referenceRun = 0;
    bool endsInCrash = false;
    /// The runs were ended at the first result that differs.
    bool endsEarly = false;
    /// The run had more steps than a timeline holds.
    bool isCut = false;

    [[nodiscard]] std::uint64_t stepCount() const { return entries.shape.empty() ? 0 : entries.shape[0]; }
    /// Copied, since a file's bytes need not be aligned.
    [[nodiscard]] std::vector<Entry> readEntries() const;
    void setEntries(const std::vector<Entry>& all);
};

/// For each step, how many before it have the same name, line number, module, phase and process.
/// With these, the turn finds a step again in another run.
[[nodiscard]] std::vector<std::uint32_t> turnsIn(const StepLog& log);

/// The first and the end of the steps whose values are worth having along with this one's.
[[nodiscard]] std::pair<std::uint32_t, std::uint32_t> stepsAround(std::uint32_t step, std::uint64_t stepCount);

/// Larger values are kept only of the step that is asked for.
inline constexpr std::uint64_t mostElementsOfNeighbour = 1 << 16;

} // namespace sleuth
