#pragma once

// A group of findings in words that every report shares. Names stand in `backquotes`.

#include "core/model/groups.h"

namespace sleuth {

/// "uninitialized", "threads (rounding)".
[[nodiscard]] std::string titleOf(const FindingGroup& group);

/// "In `out` (repro.py:4), 5 of 9 elements depend on ...", then how far it spreads.
[[nodiscard]] std::string summaryOf(const FindingGroup& group);

/// The origin's explanation and hint, or else what to do about the cause. Empty for rounding.
[[nodiscard]] std::string adviceOn(const FindingGroup& group);

/// "`a`, `b` and 398 more": the captures after the first.
[[nodiscard]] std::string nameOtherCaptures(const FindingGroup& group, std::size_t most);

/// "[1, 2] is 0 (baseline) or nan (new blocks 0xFF)".
[[nodiscard]] std::string exampleOf(const Finding& finding, const Capture& capture);

/// What each of its two runs showed, after that run's conditions. Empty where there is nothing to set side by side.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> exampleOf(const RunFinding& finding);

/// "float32 3x2, printed at repro.py:6".
[[nodiscard]] std::string describeCapture(const Case& found, const Capture& capture);

} // namespace sleuth
