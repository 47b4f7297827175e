#pragma once

#include "core/model/case.h"

namespace sleuth {

/// A source line that has a part in a finding.
struct Place {
    SourceLine at;
    /// What happens there: "printed", "the culprit; allocated".
    std::string tag;
    /// Whether the line is to blame, and does not merely show the result.
    bool guilty = false;
};

/// Each line once, the most telling first. Any of the pointers may be null.
[[nodiscard]] std::vector<Place> placesOf(const Origin* origin, const Capture* capture, const Run* run);

/// For the window. A failure that no origin explains is blamed on its own line, and then a capture without a finding
/// has no place. All but the case may be null.
[[nodiscard]] std::vector<Place> placesToMark(const Case& found, const Origin* origin, const CaptureReport* report,
                                              const Run* run);

/// Puts the line of a timeline's step first.
void leadWithStep(std::vector<Place>& places, const SourceLine& at);

} // namespace sleuth
