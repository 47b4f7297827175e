#pragma once

#include "core/engine/plan/experiment.h"

namespace sleuth {

/// What came of looking for NaN and inf under many seeds.
struct SeedEvidence {
    SeedSweep sweep;
    /// Another seed's run, a healthy one if there is any, and that of the first failing seed. Null if none fails.
    Contrast example;
    /// What is not finite in that run: elements by capture, and the first such line of text.
    std::map<std::string, ElementSet> elements;
    std::string line;
    OriginPtr origin;
    /// Why a seed without a sighting is not cleared, or nothing.
    std::string doubt;
    std::vector<std::string> notes;
};

/// Tries `count` seeds from the baseline's on.
[[nodiscard]] SeedEvidence sweepSeeds(Experiment& experiment, std::uint32_t count, bool findsOrigin);

/// Adds the findings to a judged case, and mends its verdict.
void addSeedFindings(const SeedEvidence& evidence, Case& found);

} // namespace sleuth
