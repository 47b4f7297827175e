#pragma once

#include "core/engine/plan/evidence.h"
#include "core/engine/plan/lab.h"
#include "core/model/request.h"

#include <algorithm>

namespace sleuth {

/// What is known of a scenario before it runs.
struct ScenarioTraits {
    bool isPython = false;
    /// It builds sets or calls hash(), so more hash seeds are worth their cost.
    bool usesHashes = false;
};

/// Called on the planner's thread.
struct PlanListener {
    /// With words such as "Poisoning the heap".
    std::function<void(const std::string&)> stageBegan;
    /// The evidence on memory is worth showing, though more is to come.
    std::function<void()> memoryTested;
};

/// How many runs go into telling an effect from chance. It buys only repeats, never another level, so a script that
/// always does the same under the same conditions gets the same findings on any budget.
struct Budget {
    /// A fault counts if it shows in this many varied runs, and as many others show that it does not come by itself.
    /// Whatever a flake's odds, it passes n of each with a chance of at most 4^-n.
    int runsForAFault = 4;
    /// The same for unseeded numbers and rounding.
    int runsForTheHarmless = 2;
    /// How often each level that may race is run, until one does.
    int runsForARace = 1;

    [[nodiscard]] static Budget forRunsOf(double seconds) { return seconds < 0.5 ? Budget{6, 4, 2} : Budget{}; }
};

/// Other levels may take other code, so the runs that vary them are poisoned too, as far as that hides nothing.
struct Poison {
    /// False once poison is known to change a result whatever is spared.
    bool isHarmless = true;
    /// Spares the sites that are known to be guilty, if there are any.
    std::optional<heap::Selection> sparing;
    /// What poison is known to change, though it reaches no result.
    Subjects scratch;

    [[nodiscard]] Conditions addedTo(const Conditions& conditions, Fill fill) const;
};

/// Makes a run under each. How long one may take follows from the baseline's time and the user's limit.
[[nodiscard]] std::vector<RunPtr> runSideBySide(Lab& lab, const std::vector<Conditions>& all, const Run& baseline,
                                                double limitSeconds);

/// Thrown when fresh processes agree with each other and not with forked runs, which then show another program.
struct ForkingMisleads {};

/// Thrown when the script fails under the pinned clock, and not under the real one.
struct PinnedClockBreaks {};

/// What all parts of the planner share: the baseline, the runs so far, and what is known to be noise.
class Experiment {
public:
    /// Runs the baseline, and beside it the first poisoned run. `pinned` lacks only the seed.
    Experiment(Lab& lab, const Request& request, ScenarioTraits traits, const PlanListener& listener,
               const Conditions& pinned);

    const Request& request;
    const ScenarioTraits traits;
    const PlanListener& listener;
    Evidence evidence;
    const Budget budget;
    Poison poison;
    /// Runs that will be asked for whatever is found before.
    std::vector<Conditions> expectedInAnyCase;

    [[nodiscard]] const RunPtr& baseline() const { return evidence.comparer.baseline(); }
    [[nodiscard]] const Conditions& pinned() const { return baseline()->conditions; }
    /// From the baseline on, by number.
    [[nodiscard]] std::vector<RunPtr> runs() const;

    /// Several run in parallel.
    RunPtr run(const Conditions& conditions) { return run(std::vector{conditions})[0]; }
    std::vector<RunPtr> run(const std::vector<Conditions>& all);
    /// The same, but an earlier run under equal conditions serves.
    RunPtr once(const Conditions& conditions) { return once(std::vector{conditions})[0]; }
    std::vector<RunPtr> once(const std::vector<Conditions>& all);

    /// Lets idle cores begin on these, in place of what was expected before. `others` guesses how many more runs
    /// the search will take.
    void expect(std::vector<Conditions> soon, int others = 0);

    [[nodiscard]] RunDifference compare(const Contrast& contrast) const { return evidence.comparer.compare(contrast); }
    [[nodiscard]] RunDifference changesIn(const RunPtr& run) const { return compare({baseline(), run}); }
    /// Whether they differ in nothing but noise and scratch.
    [[nodiscard]] bool agree(const RunPtr& one, const RunPtr& other) const;

    /// Finds out what differs by itself, as far as that may be why these runs differ. Throws ForkingMisleads.
    void learnNoise(const Contrast& contrast);
    /// The same, but only where noise is likely, so that a clear effect costs no run.
    void learnLikelyNoise(const Contrast& contrast);
    void repeatBaseline(int times);
    /// Learns beyond doubt what is a timing, from one run with a jumping clock.
    void showTimings();
    /// Throws PinnedClockBreaks.
    void checkPinnedClock();
    /// Until it has run this often in all.
    void repeatBaselineUpTo(int runs) {
        repeatBaseline(runs - 1 - static_cast<int>(evidence.comparer.repeats().size()));
    }

    /// Keeps the contrast as the cause's effect, if the runs differ.
    void addEffect(Cause cause, const Contrast& contrast);
    /// These differ in the cause's contrasts. From now on they count against no other factor.
    void claim(Cause cause, const Subjects& subjects);
    [[nodiscard]] bool hasEffect(Cause cause) const;
    /// Each is kept once.
    void note(Message message);

private:
    void checkFreshProcesses();

    Lab& lab_;
    bool knowsFreshProcesses_ = false;
    bool hasShownTimings_ = false;
};

} // namespace sleuth
