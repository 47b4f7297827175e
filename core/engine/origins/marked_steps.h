#pragma once

// Which steps of a run a fault has reached, and along which paths. No runs happen here.

#include "core/engine/difference/difference.h"

namespace sleuth {

/// One for each step.
using Marks = std::vector<bool>;

class MarkedSteps {
public:
    /// Marks the varied run's steps that differ. With `anyOrder`, the values of one label may come in another order.
    MarkedSteps(const Contrast& watched, bool anyOrder);
    /// Marks those that hold a NaN or inf.
    explicit MarkedSteps(RunPtr watched);

    [[nodiscard]] const Run& run() const { return *run_; }
    [[nodiscard]] const StepLog& log() const { return run_->log; }
    [[nodiscard]] const Marks& marks() const { return marks_; }

    /// The first marked step of a capture that has changed, or else of the line of text that has.
    [[nodiscard]] std::optional<std::uint32_t> firstResultIn(const RunDifference& changes) const;
    /// The marked steps that it was computed from, in order.
    [[nodiscard]] std::vector<std::uint32_t> feeding(std::uint32_t step) const;
    /// Threads may store the same values in another order, so that no step is marked. This is the source of `result`
    /// that is the last store of its label, if the reference's last store there is another value.
    [[nodiscard]] std::optional<std::uint32_t> lastStoreToPart(std::uint32_t result) const;
    /// The steps that were computed from one of these, by way of marked ones.
    [[nodiscard]] Marks downstreamOf(const Marks& seeds) const;
    /// The names, without their "#2", of the captures whose steps are marked and among these.
    [[nodiscard]] std::set<std::string, std::less<>> capturesAmong(const Marks& steps) const;
    /// Its value in the reference run and in the varied one. Nulls unless both were kept.
    [[nodiscard]] std::pair<const TensorValue*, const TensorValue*> valuesOf(std::uint32_t step) const;

    /// `to` is the step at which these arrive.
    [[nodiscard]] Trail trailOf(const std::vector<std::uint32_t>& steps, std::uint32_t to) const;
    /// The fault begins at the step `source`. Nothing if the run made no step that a timeline shows.
    [[nodiscard]] std::optional<Timeline> timeline(std::uint32_t source) const;

private:
    [[nodiscard]] std::span<const std::uint32_t> carriersOf(std::uint32_t step) const;
    [[nodiscard]] std::optional<std::uint64_t> badElementsIn(std::uint32_t step) const;

    RunPtr run_;
    Marks marks_;
    /// Null for NaN and inf.
    RunPtr reference_;
    /// For each step whose value was kept, the reference's step of the same label and turn.
    std::map<std::uint32_t, std::uint32_t> twins_;
};

/// Where the call began of which this step is one output.
[[nodiscard]] std::uint32_t firstOutputOf(const StepLog& log, std::uint32_t step);

} // namespace sleuth
