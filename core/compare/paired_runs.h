#pragma once

#include "core/compare/step_pairs.h"
#include "core/compare/value_gap.h"
#include "core/model/case.h"
#include "core/tensor/compare.h"

#include <functional>

namespace sleuth {

/// Runs the script on the older and on the newer version, each under its watch. The older is the reference.
using RunOnBoth = std::function<Contrast(const StepWatch& older, const StepWatch& newer)>;

/// The watched runs of two versions, and what is known so far of their steps' values. Steps are the newer version's.
class PairedRuns {
public:
    enum class State {
        Pending, ///< Its bits differ, and its values may still be fetched.
        Unknown, ///< It has no twin, or no values that can be compared.
        Same,
        Near,
        Far,
    };

    struct Measured {
        ValueGap gap;
        Magnitudes magnitudes;
    };

    /// Makes the first pair of runs.
    explicit PairedRuns(RunOnBoth runOnBoth);

    [[nodiscard]] const Contrast& runs() const { return runs_; }
    [[nodiscard]] const StepLog& older() const { return runs_.reference->log; }
    [[nodiscard]] const StepLog& newer() const { return runs_.varied->log; }
    [[nodiscard]] const StepPairs& pairs() const { return pairs_; }

    [[nodiscard]] State stateOf(std::uint32_t step) const;
    /// Null unless both values were had.
    [[nodiscard]] const Measured* measured(std::uint32_t step) const;
    /// In the older and the newer version. Null unless both runs looked at them.
    [[nodiscard]] const std::pair<OtherInputs, OtherInputs>* otherInputsOf(std::uint32_t step) const;
    /// Whether fetching it as a close step can tell more.
    [[nodiscard]] bool isWorthFetching(std::uint32_t step) const;

    /// For a capture, whose step has no value of its own.
    void setValues(std::uint32_t step, const ValueGap& gap) { measured_[step] = {gap}; }
    /// Runs both versions again. Of the `distant` steps, only smaller values are fetched.
    void fetch(const std::vector<std::uint32_t>& close, const std::vector<std::uint32_t>& distant);

private:
    RunOnBoth runOnBoth_;
    Contrast runs_;
    StepPairs pairs_;
    std::map<std::uint32_t, Measured> measured_;
    std::map<std::uint32_t, std::pair<OtherInputs, OtherInputs>> otherInputs_;
    std::set<std::uint32_t> tried_;
};

} // namespace sleuth
