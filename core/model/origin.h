#pragma once

#include "core/model/cause.h"
#include "core/model/source_line.h"
#include "core/model/stack.h"
#include "core/model/steps.h"

#include <cstdint>
#include <memory>
#include <optional>

namespace sleuth {

/// A call on the user's line that returned a block.
struct BlockCall {
    /// The callee's own name, whatever the line calls it: "empty", "Parameter".
    std::string name;
    /// With `where=`, which skips elements on purpose.
    bool masked = false;
};

/// Where a block was allocated, freed, or touched outside its bounds; or where a factor was used, or a run crashed.
struct BlockEvent {
    /// The innermost frame in the user's own code, and that line's text.
    SourceLine at;
    std::string source;
    /// The torch operator or backward function that was running, if any.
    std::string op;
    Stack pythonStack;
    Stack nativeStack;
    /// Of an allocation: the call that made the block, then those that it went through. Not saved with a case.
    std::vector<BlockCall> calls;
};

enum class FaultIn { Unknown, Script, Library };

/// The line to look at.
struct Culprit {
    SourceLine at;
    std::string source;
    std::string op;
    FaultIn faultIn = FaultIn::Unknown;
    /// A sentence, where the pattern is known.
    std::string hint;
    /// Such as "rank 1". Empty for the script's own process, and where it is not known.
    std::string process;
};

struct TrailStep {
    /// The operator, or the variable that a line assigned.
    std::string name;
    SourceLine at;
    bool backward = false;
    /// After this step. Unknown if its output was too large to keep, or changed its shape.
    std::optional<std::uint64_t> badElements;
    std::string module;
    /// For an operator: the step at which its forward call began, in the run that was watched.
    std::optional<std::uint64_t> call;
};

/// The steps through which the garbage travelled.
struct Trail {
    bool byOperator = false;
    /// The capture where it ends, or nothing if only text or the outcome changed.
    std::string to;
    std::vector<TrailStep> steps;
};

/// Where a finding begins, as a run has confirmed: an allocation, the use of another factor, or a step.
/// All blocks that one line allocates are one origin; the details are those of one of them.
struct Origin {
    Cause cause = Cause::Uninitialized;
    /// For causes other than memory, the use or the step.
    BlockEvent allocated;
    /// Unknown if no single block of the line has the effect.
    std::optional<std::uint64_t> bytes;
    /// Out of bounds: of the first byte that matters, from the block's start.
    std::optional<std::int64_t> offset;
    std::optional<BlockEvent> freed;
    std::optional<BlockEvent> touched;
    std::optional<Culprit> culprit;
    /// What happened and whose doing it is, in a sentence or two.
    std::string explanation;
    Trail trail;
    /// The capture that lies in the block, if there is one. The others with this origin were computed from it.
    std::string source;
    std::optional<Timeline> timeline;
    /// For `compiled`: see `Miscompilation::stage`.
    std::string stage;

    [[nodiscard]] const BlockEvent& decidingEvent() const { return touched ? *touched : freed ? *freed : allocated; }
};

using OriginPtr = std::shared_ptr<const Origin>;

/// The innermost frame of a library below the user's, without torch's wrappers and Python's own. Null if there is none.
[[nodiscard]] const StackFrame* decidingLibraryFrame(const Stack& pythonStack);

/// Whether a frame only passes a call on, as those around a module's `forward` do.
[[nodiscard]] bool isWrapper(const StackFrame& frame);

/// "44 bytes before a block of 400 bytes", or "right past the end of a block of 16 bytes".
[[nodiscard]] std::string describeOffset(std::int64_t offset, std::uint64_t blockBytes);

} // namespace sleuth
