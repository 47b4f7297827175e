#pragma once

#include "core/model/case.h"

namespace sleuth {

/// The findings that have one cause and one origin, and so are one thing to mend, however far it has spread.
/// It points into its case.
struct FindingGroup {
    struct InCapture {
        const CaptureReport* report = nullptr;
        const Finding* finding = nullptr;
    };

    Cause cause = Cause::Unexplained;
    bool rounding = false;
    /// Null for the findings of a cause that have none.
    OriginPtr origin;
    /// The one to show comes first, and the rest in the order of capturing.
    std::vector<InCapture> captures;
    std::vector<const RunFinding*> ofRuns;

    [[nodiscard]] std::size_t size() const { return captures.size() + ofRuns.size(); }
};

/// The worst first.
[[nodiscard]] std::vector<FindingGroup> groupFindings(const Case& found);

/// What it reaches besides its first finding, as in "399 more captures and the printed text". May be empty.
[[nodiscard]] std::string describeSpread(const FindingGroup& group);

} // namespace sleuth
