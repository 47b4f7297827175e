#pragma once

#include "core/engine/plan/evidence.h"
#include "core/engine/plan/lab.h"
#include "core/model/request.h"

namespace sleuth {

class Experiment;

/// What is known of a scenario before it runs.
struct ScenarioTraits {
    bool isPython = false;
    /// It builds sets or calls hash(), so more hash seeds are worth their cost.
    bool usesHashes = false;
};

/// Decides which runs to spend, and keeps what they establish.
class Planner {
public:
    /// Called on the thread of `run`.
    struct Listener {
        /// With words such as "Poisoning the heap".
        std::function<void(const std::string&)> stageBegan;
        /// The evidence on memory is worth showing, though more is to come.
        std::function<void()> memoryTested;
    };

    Planner(Lab& lab, const Request& request, ScenarioTraits traits, Listener listener);
    ~Planner();

    /// Blocks. Throws Stopped or CannotRun, and the evidence so far still holds then.
    void run();

    /// Null until the baseline has run.
    [[nodiscard]] const Evidence* evidence() const;

private:
    void plan(Process process);
    bool testMemoryAndHashSeed();
    void addWhatWasAskedFor();
    void testMemoryUnder(const Conditions& base);

    Lab& lab_;
    const Request& request_;
    ScenarioTraits traits_;
    Listener listener_;
    std::unique_ptr<Experiment> experiment_;
};

} // namespace sleuth
