#pragma once

// Before and after a fix, as docs/reference/versions.md describes it.

#include "core/compare/fix_status.h"
#include "core/present/terminal/style.h"

namespace sleuth {

class DiffReport {
public:
    /// It refers to both.
    DiffReport(const Case& before, const Case& after);
    DiffReport(const DiffReport&) = delete;
    DiffReport& operator=(const DiffReport&) = delete;

    /// The summary, then an entry for each thing that was to mend.
    [[nodiscard]] std::string text(const Style& style) const;
    [[nodiscard]] std::string json() const;
    /// 1 if a fault remains, is silenced or is new; else 2 if one, or the later case, could not be judged; else 0.
    [[nodiscard]] int exitStatus() const;

private:
    [[nodiscard]] std::string summary() const;

    const Case& before_;
    const Case& after_;
    std::vector<TrackedFinding> tracked_;
    /// Each points into `tracked_`.
    std::vector<std::vector<const TrackedFinding*>> groups_;
};

} // namespace sleuth
