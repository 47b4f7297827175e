#pragma once

#include "core/analysis/case.h"

namespace sleuth {

/// A source line that has a part in a finding.
struct Place {
    SourceLine at;
    /// A word or two to stand beside the line: "printed".
    std::string tag;
    /// Whether the line is to blame, and does not merely show the result.
    bool guilty = false;
};

/// The most telling first. Any of the pointers may be null.
[[nodiscard]] std::vector<Place> placesOf(const CaptureReport* report, const Finding* finding, const Run* run);

} // namespace sleuth
