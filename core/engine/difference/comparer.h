#pragma once

#include "core/engine/difference/timings.h"

namespace sleuth {

/// Compares runs. It leaves out timings where they may differ, and the noise: what differs without a factor's doing,
/// and so proves nothing.
class Comparer {
public:
    explicit Comparer(RunPtr baseline) : baseline_(std::move(baseline)) {}

    /// Takes a repeat of the baseline.
    void learnFrom(const RunPtr& repeat);
    /// Takes any two runs under equal conditions, and notes how they differ other than in results.
    void learnFromTwins(const Contrast& twins);
    /// Takes a run under another clock, or under a jumping one.
    void learnTimings(const RunPtr& run, Timings::Sign sign);
    /// Makes noise of some subjects, as they differ here.
    void addNoise(const Contrast& contrast, const Subjects& subjects);

    /// A run that was cut short is compared as far as it came.
    [[nodiscard]] RunDifference compare(const Contrast& contrast) const;
    [[nodiscard]] RunDifference compareWithNoise(const Contrast& contrast) const;

    [[nodiscard]] const RunPtr& baseline() const { return baseline_; }
    [[nodiscard]] const std::vector<RunPtr>& repeats() const { return repeats_; }
    /// Threads or workers may print the same lines in a varying order.
    [[nodiscard]] bool linesChangePlaces() const { return orderVaries_ || baseline_->uses.contains(Cause::Scheduling); }
    [[nodiscard]] bool hasNoisyText() const { return noise_.text.has_value(); }
    /// All that follows the clock and is no finding. While the clock is pinned, it is still compared.
    [[nodiscard]] const Timings& timings() const { return timings_; }
    /// Whether equal runs were seen to differ in timings, so that these are compared in no run.
    [[nodiscard]] bool hasUnsteadyTimings() const { return timingsVary_; }

private:
    enum class Leave { Nothing, Timings, TimingsAndNoise };

    [[nodiscard]] RunDifference compareLeaving(const Contrast& contrast, Leave leave) const;
    void compareStreams(const Contrast& contrast, TextRules rules, RunDifference& difference) const;
    [[nodiscard]] bool timingsMayDiffer(const Contrast& contrast) const;
    void dropNoise(const Contrast& contrast, RunDifference& difference) const;
    [[nodiscard]] const CaptureChanges& captureChanges(const Contrast& contrast) const;

    RunPtr baseline_;
    std::vector<RunPtr> repeats_;
    std::vector<Contrast> twins_;
    Timings timings_;
    /// Those that a jumping clock has shown to be timings, beyond the doubt that noise leaves.
    Timings shownTimings_;
    bool hasSeenAJump_ = false;
    bool timingsVary_ = false;
    bool orderVaries_ = false;
    /// Lines with a duration in them that come a varying number of times.
    TextMask progress_;

    /// The pairs of runs that show noise, each with the subjects that count. What follows is derived from them.
    std::vector<std::pair<Contrast, std::optional<Subjects>>> noisyPairs_;
    void deriveNoise();
    RunDifference noise_;
    TextMask noisyText_;
    TextMask roundedText_;
    /// Captures whose noise strikes other elements each time, so that those it spared so far are merely lucky.
    std::set<std::string> whollyNoisy_;
    /// Captures whose noise goes beyond rounding. In the others, a change that is far off still counts.
    std::set<std::string> farOff_;
    /// By run numbers. Planning asks about a pair many times, and captures can be large.
    mutable std::map<std::pair<int, int>, CaptureChanges> cache_;
};

} // namespace sleuth
