#pragma once

#include "core/engine/difference/text_mask.h"
#include "core/model/case.h"
#include "core/tensor/compare.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace sleuth {

/// A part of a run that can change.
struct Subject {
    enum class Kind { Capture, Text, Outcome, Test };

    Kind kind = Kind::Capture;
    /// Or the test's.
    std::string captureName;

    auto operator<=>(const Subject&) const = default;
};

using Subjects = std::set<Subject>;

/// Not for a stray write, which is no difference between runs.
[[nodiscard]] Subject subjectOf(const RunFinding& finding);

struct CaptureChange : ValueDifference {
    /// Only one of the runs has it.
    bool missing = false;
    /// The runs ended at different places, so it may differ for that reason alone.
    bool takenAtDifferentEnds = false;
};

struct RunDifference {
    std::map<std::string, CaptureChange> captures;
    std::optional<TextChange> text;
    bool outcome = false;
    /// Those that both runs reached, and that ended in another way or at another line.
    std::set<std::string> tests;

    [[nodiscard]] bool any() const { return !captures.empty() || text || outcome || !tests.empty(); }
    [[nodiscard]] Subjects subjects() const;
    /// Whether everything that changed in `other` changed here too.
    [[nodiscard]] bool covers(const RunDifference& other) const;
    /// The same, where a run that ended elsewhere, or a changed shape, does not stand for the elements.
    [[nodiscard]] bool coversEachElement(const RunDifference& other) const;
    void include(const RunDifference& other);
    void keepOnly(const Subjects& subjects);
};

/// Compares runs, leaving out the noise: what differs between repeats of the baseline, and so proves nothing.
class Comparer {
public:
    explicit Comparer(RunPtr baseline) : baseline_(std::move(baseline)) {}

    /// Takes a repeat of the baseline, or one with jumping clocks, from which it learns about text alone.
    void learnFrom(const RunPtr& repeat);

    /// A run that was cut short is compared as far as it came.
    [[nodiscard]] RunDifference compare(const Contrast& contrast) const;
    [[nodiscard]] RunDifference compareWithNoise(const Contrast& contrast) const;

    [[nodiscard]] const RunPtr& baseline() const { return baseline_; }
    /// Without those that had jumping clocks.
    [[nodiscard]] const std::vector<RunPtr>& repeats() const { return repeats_; }
    /// Threads or workers print the same lines in a varying order.
    [[nodiscard]] bool linesChangePlaces() const { return std::ranges::any_of(masks_, &TextMask::orderVaries); }
    [[nodiscard]] bool knowsTimings() const { return !retimed_.empty(); }
    [[nodiscard]] std::optional<std::string> maskedLine() const;
    /// Whether a verdict on the text alone would rest on too little: every number in it is masked, or one that
    /// looks like a result is.
    [[nodiscard]] bool masksPossibleResult() const;

private:
    /// A suite's text is pytest's account of the tests, and of how long they took.
    [[nodiscard]] bool comparesText() const { return baseline_->tests.empty(); }
    [[nodiscard]] const std::map<std::string, CaptureChange>& captureChanges(const Contrast& contrast) const;

    RunPtr baseline_;
    std::vector<RunPtr> repeats_;
    std::vector<RunPtr> retimed_;
    RunDifference noise_;
    /// Captures whose noise strikes other elements in each repeat, so that those it spared so far are merely lucky.
    std::set<std::string> whollyNoisy_;
    /// For standard output, standard error, the written files and the outcome's message.
    std::array<TextMask, 4> masks_;
    /// By run numbers. Planning asks about a pair many times, and captures can be large.
    mutable std::map<std::pair<int, int>, std::map<std::string, CaptureChange>> cache_;
};

} // namespace sleuth
