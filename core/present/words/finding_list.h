#pragma once

#include "core/model/case.h"
#include "core/present/heatmap/shade.h"

#include <set>

namespace sleuth {

/// A line in the list of findings. Its pointers lead into the case; a note has none.
struct FindingEntry {
    /// Findings with one origin are one entry. A fold under it counts the others, and opens to list them as members.
    enum class Kind { Plain, Fold, Member };

    Shade shade = Shade::Noted;
    std::string title;
    std::string sentence;
    const CaptureReport* report = nullptr;
    const Finding* finding = nullptr;
    const RunFinding* runFinding = nullptr;
    Kind kind = Kind::Plain;
    /// Its position among the case's groups of findings.
    std::size_t group = 0;
};

/// For the window: the findings by severity, and then the notes. Past `most` findings, or members of one, an entry
/// counts the rest.
[[nodiscard]] std::vector<FindingEntry> listFindings(const Case& found, std::size_t most,
                                                     const std::set<std::size_t>& unfolded = {});

/// "3 of 6 elements, from repro.py:4". Requires a finding.
[[nodiscard]] std::string briefOf(const FindingEntry& entry);

/// What happened and whose doing it is, with the hint if there is one.
[[nodiscard]] std::string explain(const Origin& origin);

/// What to do about the worst finding. May be empty.
[[nodiscard]] std::string adviceFor(const Case& found);

} // namespace sleuth
