#pragma once

// The clauses of which the judge makes a reason.

#include "core/model/case.h"

namespace sleuth {

/// With the line to look at, and how far it spreads. Requires a finding.
[[nodiscard]] Message tellWorstFinding(const Case& found);

/// What stayed the same, and how much that proves. Requires a run.
[[nodiscard]] Message tellAgreement(const Case& found);

/// Requires a seed that fails.
[[nodiscard]] Message tellFailingSeeds(const SeedSweep& sweep, const OriginPtr& origin);

/// That the captures of these names are right. Requires one.
[[nodiscard]] Message tellRightAnswers(const std::vector<std::string>& names);

/// "in `out` (repro.py:4), 2 of 9 elements are".
[[nodiscard]] std::string elementsAre(const Capture& capture, const ElementSet& elements);

} // namespace sleuth
