#pragma once

#include "core/model/case.h"

namespace sleuth {

/// What became of a finding in a later case. The worst first.
enum class FixStatus {
    Remains,
    Silenced, ///< Stable now, and not the expected answer.
    New,
    Untested, ///< Gone, but not shown to be cured.
    Cured,
};

/// As in JSON: "remains", "silenced", "new", "not-tested", "cured".
[[nodiscard]] std::string_view nameOf(FixStatus status);

struct TrackedFinding {
    FixStatus status = FixStatus::Untested;
    /// How we know, or why we do not, as a clause. May be empty.
    std::string why;
    Cause cause = Cause::Unexplained;
    /// Unset for a finding in a capture.
    std::optional<RunFinding::In> in;
    /// Of the capture or the test.
    std::string name;
    OriginPtr origin;
    /// False for unseeded numbers and rounding, and for a leftover variable that is gone.
    bool matters = true;
    /// Its values were held against an expected answer.
    bool checked = false;
};

/// Each finding of `before`, then the new ones of `after`. An expected answer of either case tells cured from silenced.
[[nodiscard]] std::vector<TrackedFinding> trackFindings(const Case& before, const Case& after);

/// "`out`", "the printed text".
[[nodiscard]] std::string subjectOf(const TrackedFinding& finding);

} // namespace sleuth
