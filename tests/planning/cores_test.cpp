#include "tests/planning/usual_scripts.h"

#include <gmock/gmock.h>

#include <atomic>

namespace sleuth {
namespace {

std::set<std::string> labelsOf(const Case& found) {
    std::set<std::string> labels;
    for (const RunPtr& run : found.runs)
        labels.insert(labelOf(*run));
    return labels;
}

TEST(Cores, RunsThatAreMadeAheadChangeNoEvidence) {
    for (const auto& [name, script] : usualScripts()) {
        const Case inTurn = simulate(slow, script);
        for (const int cores : {2, 16}) {
            const Case ahead = simulateOnCores(cores, 0.002, script);
            EXPECT_EQ(findingsOf(ahead), findingsOf(inTurn)) << name << " on " << cores;
            EXPECT_THAT(labelsOf(ahead), testing::IsSupersetOf(labelsOf(inTurn))) << name << " on " << cores;
        }
    }
}

TEST(Cores, TheCountOfRunsIncludesThoseMadeInVain) {
    std::atomic<std::size_t> made = 0;
    const Case found = simulateOnCores(16, 0, [&](Machine& m) {
        ++made;
        m.print("drawn", {static_cast<float>(m.use(Cause::Rng, 2))});
    });
    EXPECT_EQ(found.runsMade(), made);
}

} // namespace
} // namespace sleuth
