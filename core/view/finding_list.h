#pragma once

#include "core/analysis/case.h"
#include "core/view/shade.h"

namespace sleuth {

/// A line in the list of findings. Its pointers lead into the case; a note has none.
struct FindingEntry {
    Shade shade = Shade::Noted;
    std::string title;
    std::string sentence;
    const CaptureReport* report = nullptr;
    const Finding* finding = nullptr;
    const RunFinding* runFinding = nullptr;
};

/// The findings by severity, and then the notes. Past `most` findings, one entry counts the rest.
[[nodiscard]] std::vector<FindingEntry> listFindings(const Case& found, std::size_t most);

/// What happened and whose doing it is, with the hint if there is one.
[[nodiscard]] std::string explain(const Origin& origin);

/// What to do about the worst finding. May be empty.
[[nodiscard]] std::string adviceFor(const Case& found);

} // namespace sleuth
