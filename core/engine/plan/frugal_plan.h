#pragma once

#include "core/engine/plan/experiment.h"

#include <functional>

namespace sleuth {

/// The plan where runs are slow. It varies several factors in each run, and settles the usual outcomes: nothing
/// moves, memory is read unwritten, the seed matters, threads round. On anything else a step returns false, and the
/// thorough experiments must follow. Take the steps in this order. It is not for a suite of tests.
class FrugalPlan {
public:
    struct Traits {
        bool isPython = false;
        bool usesHashes = false;
        bool findsOrigins = true;
    };

    FrugalPlan(Experiment& experiment, Traits traits) : experiment_(experiment), traits_(traits) {}

    /// With the origins. `onOrigin` is called as soon as the evidence has one more.
    [[nodiscard]] bool testMemory(const std::function<void()>& onOrigin);
    /// Failing this, the evidence on memory is void too: the run that failed was poisoned.
    [[nodiscard]] bool testSeeds();
    [[nodiscard]] bool testThreads();

private:
    /// The whole heap but for the new blocks of the sites known to be guilty.
    [[nodiscard]] Conditions poisoned(Fill fill) const;
    void repeatBaselineOnce();
    [[nodiscard]] bool differs(const Contrast& contrast);
    [[nodiscard]] bool chaseOrigins(RunPtr run, const std::function<void()>& onOrigin);
    [[nodiscard]] bool baselineVaries() const;
    /// Returns false.
    bool forgetMemory();

    Experiment& experiment_;
    Traits traits_;
    heap::Selection known_;
    /// The first that `testMemory` did not put on the whole heap.
    Fill nextFill_ = Fill::Large;
    /// What the runs on threads are compared with: another seed's run if seeds matter, which is so seen again.
    RunPtr reference_;
};

} // namespace sleuth
